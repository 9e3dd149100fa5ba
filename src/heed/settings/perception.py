"""Settings of the perception."""

from heed.files.model import Model


class PerceptionSettings(Model):
    pass
