"""Settings of the navigation."""

from heed.files.model import Model


class NavigationSettings(Model):
    pass
