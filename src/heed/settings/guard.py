"""Settings of the guard."""

from heed.files.model import Model


class GuardSettings(Model):
    pass
