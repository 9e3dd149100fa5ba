"""Keeps heed/about up to date, from the executive's site and what each node says of itself."""

import json
from dataclasses import replace
from typing import Any

from std_msgs.msg import String

from heed.messages.about import About, about_message
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.messages.types import ROS
from heed.settings import Settings
from heed.site import Site


class Herald:
    def __init__(self, node: Host[Any]) -> None:
        self._log = node.get_logger()
        self._publisher = node.advertise(topics.ABOUT)
        self._announce(About.of(node.site, node.settings))
        node.listen(topics.SETTINGS, self._on_settings)

    def reload(self, site: Site) -> None:
        self._announce(About.of(site, self._about.settings, self._about.seed))

    def _on_settings(self, message: String) -> None:
        about = self._about
        try:
            said = {"seed": about.seed, **about.settings.model_dump(), **json.loads(message.data)}
            seed = None if (seed := said.pop("seed")) is None else int(seed)
            settings = Settings.model_validate(said)
        except (ValueError, TypeError):
            self._log.warning(f"ignored a message on {topics.SETTINGS.name}: it holds no settings")
            return
        if (seed, settings) != (about.seed, about.settings):
            self._announce(replace(about, seed=seed, settings=settings))

    def _announce(self, about: About) -> None:
        self._about = about
        self._publisher.publish(about_message(ROS, about))
