"""What a site and its task files give a person to name."""

from heed.console.source import Cast
from heed.executive.library import SHIPPED, Library
from heed.scenario import Colour
from heed.site import Site

PLAIN = "#8b949e"
"""The colour of an object that is known by a marker or by its place."""


def cast_of(site: Site, library: Library) -> Cast:
    briefing = site.briefing()
    return Cast(
        sorted(
            entry.key for name, entry in library.entries.items() if not name.startswith(SHIPPED)
        ),
        {
            name: _css(briefing.colours[item.colour]) if item.colour in briefing.colours else PLAIN
            for name, item in briefing.objects.items()
        },
        {name: place.position for name, place in briefing.places.items()},
        {name: level for level, needs in library.needs.items() for name in needs},
    )


def _css(colour: Colour) -> str:
    low, high = colour.hue
    return f"hsl({(low + (high - low) % 360 / 2) % 360:.0f} 75% 50%)"
