"""A bag is data that people pass around, so it must not choose what code runs."""

from pathlib import Path

from heed.executive.library import Entry
from heed.pilot import library_of
from heed.shipped import CONFIG
from heed.site import Site


def unvouched(site: Site, folder: Path, users: Site) -> Entry | None:
    """Return a schema of `site` that came from a bag and would run code that nobody else names.

    A bag may name the behaviours of the shipped tasks, with any `params`. It may name those in the
    user's own task files with the same `params` only, since they may do anything with theirs.

    Args:
        folder: where the bag's files were unpacked.
        users: the site that holds the user's own task files.
    """
    own = [it for it in library_of(users).entries.values() if it.document.path.parent != folder]
    shipped = {it.schema.behaviour for it in own if it.document.path.is_relative_to(CONFIG)}
    named = [(it.schema.behaviour, it.schema.params) for it in own]
    for entry in library_of(site).entries.values():
        behaviour, params = entry.schema.behaviour, entry.schema.params
        if behaviour and behaviour not in shipped and (behaviour, params) not in named:
            return entry
    return None
