"""Settings of the sim."""

from heed.files.model import Model


class SimSettings(Model):
    pass
