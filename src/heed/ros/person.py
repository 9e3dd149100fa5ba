"""Speaks, and asks a person to do what the robot has no arm for."""

from collections.abc import Callable
from typing import Any

from sensor_msgs.msg import Joy
from std_msgs.msg import String
from std_srvs.srv import Trigger

from heed.executive.effects import Outcome, Request
from heed.ros import topics
from heed.ros.host import Host

FAVOURS = {
    "pick": "Please put {} on me, and then confirm.",
    "drop": "Please take {} off me, and then confirm.",
}


class Person:
    """A confirmation answers the oldest request, and never one that has yet to be made."""

    def __init__(self, node: Host[Any], finish: Callable[[Outcome], None]) -> None:
        self.asked: dict[int, Request] = {}
        self._node = node
        self._finish = finish
        self._pressed = True  # until it is seen up, so that a held or stuck button confirms nothing
        self._speech = node.advertise(topics.SPEECH)
        node.listen(topics.JOY, self._on_pad)
        node.create_service(Trigger, topics.CONFIRM, self._on_confirm)

    def tell(self, text: str) -> None:
        self._node.get_logger().info(f"says: {text}")
        self._speech.publish(String(data=text))

    def ask(self, request: Request) -> None:
        self.asked[request.id] = request
        self.tell(FAVOURS[request.kind].format(request.arguments.get("object")))

    def _confirm(self) -> str:
        """Return what was confirmed, if anything."""
        if not self.asked:
            return ""
        request = self.asked.pop(next(iter(self.asked)))
        self._finish(Outcome(request.id, True))
        confirmed = f"confirmed {request.kind}({request.arguments.get('object')})"
        self._node.get_logger().info(confirmed)
        return confirmed

    def _on_confirm(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        confirmed = self._confirm()
        reply.success, reply.message = bool(confirmed), confirmed or "nothing has been asked"
        return reply

    def _on_pad(self, message: Joy) -> None:
        button = self._node.options.confirm_button
        pressed = button < len(message.buttons) and bool(message.buttons[button])
        if pressed and not self._pressed:
            self._confirm()
        self._pressed = pressed
