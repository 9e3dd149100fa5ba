"""Settings of the search."""

from heed.files.model import Model


class SearchSettings(Model):
    pass
