"""One call of a ROS service or action, from the wait for its server to its one outcome."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action.client import ClientGoalHandle
from unique_identifier_msgs.msg import UUID

from heed.executive.effects import Outcome, Request
from heed.ros.stopwatch import Stopwatch

ASK_AGAIN = 3.0
"""s after which a result or a cancel is asked for again: a restarted server has forgotten both."""
EASING = 0.01
"""Or after this share of the wait so far, if that is more. Both ends hold every request until the
goal ends, and a goal of a day makes some 700 of them."""
ERROR_TEXTS = ("error_msg", "error_message", "error_string", "message", "reason")
"""The fields in which replies and results commonly say what went wrong."""


class Call(ABC):
    """Is polled in every cycle, and never blocks."""

    def __init__(
        self, request: Request, client: Any, message: Any, waited: Stopwatch, timeout: float
    ) -> None:
        self.request = request
        self.client = client
        self.server = str(request.arguments["server"])
        self.outcome: Outcome | None = None
        self.sent = self.cancelled = False
        self._message = message
        self._waited = waited
        self._timeout = timeout

    @property
    def is_over(self) -> bool:
        """Whether there is nothing left to do for it."""
        return self.outcome is not None

    def cancel(self) -> None:
        self.cancelled = True
        if not self.sent:
            self._end(False, "cancelled")

    def advance(self, *, after: "Call | None") -> None:
        """Do what is due. Nothing is sent while there is an earlier call to come `after`."""
        if self.sent:
            self._follow()
        elif self.outcome is None and after is None and self._server_is_there():
            self.sent = True
            self._waited.restart()
            self._send()
        elif self._is_late and after:
            self._end(False, f"an earlier goal of '{after.server}' has not ended")
        elif self._is_late:
            self._end(False, f"nothing serves the {self.request.kind} '{self.server}'")

    @property
    def _is_late(self) -> bool:
        return self._waited.seconds > self._timeout

    def _end(self, succeeded: bool, reason: str = "") -> None:
        """Give the outcome, unless it has been given."""
        self.outcome = self.outcome or Outcome(self.request.id, succeeded, reason)

    def _end_by(self, answer: Any) -> None:
        if getattr(answer, "success", True) is False:
            self._end(False, f"'{self.server}' failed{_explanation(answer)}")
        else:
            self._end(True)

    @abstractmethod
    def _server_is_there(self) -> bool: ...

    @abstractmethod
    def _send(self) -> None: ...

    @abstractmethod
    def _follow(self) -> None: ...


class ServiceCall(Call):
    """Once sent it cannot be recalled, so a cancelled one still ends as its reply says."""

    def _server_is_there(self) -> bool:
        return bool(self.client.service_is_ready())

    def _send(self) -> None:
        self._reply = self.client.call_async(self._message)

    def _follow(self) -> None:
        if self._reply.done():
            self._end_by(self._reply.result())
        elif self._is_late:
            self.client.remove_pending_request(self._reply)
            self._end(False, f"'{self.server}' did not answer within {self._timeout:g} s")


class Goal(Call):
    """A goal that is given up is followed, and cancelled, for as long as it may be running."""

    running = False
    """Whether the server may be working on it."""
    accepted = False
    _results: Sequence[Any] = ()
    """The future of each request for the result."""

    @property
    def is_over(self) -> bool:
        return self.outcome is not None and not self.running and not self._results

    @property
    def drives(self) -> bool:
        return bool(self.request.arguments["drives"])

    def cancel(self) -> None:
        if self.running and not self.cancelled:
            self._waited.restart()
            self._asked = 0.0
            if self.accepted:  # otherwise, as soon as it is
                self.ask_to_cancel()
        super().cancel()

    def ask_to_cancel(self) -> None:
        """Name this goal alone, so that the cancel cannot touch a later one."""
        self._handle.cancel_goal_async()

    def _server_is_there(self) -> bool:
        return bool(self.client.server_is_ready())

    def _send(self) -> None:
        # With an id of our own, the goal can be cancelled even if the server's answer is lost.
        goal_id = UUID(uuid=list(uuid.uuid4().bytes))
        self._handle = ClientGoalHandle(self.client, goal_id, None)
        self._answer = self.client.send_goal_async(self._message, goal_uuid=goal_id)
        self._asked = 0.0
        self.running = True

    def _follow(self) -> None:
        if not self.running:
            self._let_go()
            return
        if not self.accepted and self._answer.done():
            self.accepted = self.running = self._answer.result().accepted
            if not self.accepted:
                self._end(False, f"'{self.server}' rejected the goal")
                return
            self._ask()
        # All are answered at the goal's end, so the first and the newest are enough to watch.
        watched = *self._results[:1], *self._results[-1:]
        if reply := next((each.result() for each in watched if each.done()), None):
            self.running, self._asked = False, self._waited.seconds
            self._end_with(reply.status, reply.result)
        elif not self._server_is_there():
            # If only the link is down, DDS may yet deliver this.
            self.ask_to_cancel()
            self.running = False
            self._end(False, f"the server of '{self.server}' has gone")
        elif self.outcome is None and self._is_late and (self.cancelled or not self.accepted):
            what = "end a cancelled goal" if self.accepted else "answer"
            self._end(False, f"'{self.server}' did not {what} within {self._timeout:g} s")
            self.cancelled = True
            self._ask()
        elif self._results and self._unasked > max(ASK_AGAIN, EASING * self._asked):
            self._ask()

    @property
    def _unasked(self) -> float:
        return abs(self._waited.seconds - self._asked)

    def _ask(self) -> None:
        self._asked = self._waited.seconds
        if self.cancelled:
            self.ask_to_cancel()
        self._results = [*self._results, self._handle.get_result_async()]

    def _let_go(self) -> None:
        """DDS keeps ten of the answers that come at once, and rclpy awaits the rest for ever.

        They are given a while first, since rclpy warns of an answer that it does not await.
        """
        if self._unasked > 2 * ASK_AGAIN:
            for result in self._results:
                result.cancel()
            self._results = ()

    def _end_with(self, status: int, result: Any) -> None:
        if status == GoalStatus.STATUS_SUCCEEDED:
            self._end_by(result)
        elif status == GoalStatus.STATUS_ABORTED:
            self._end(False, f"'{self.server}' aborted{_explanation(result)}")
        elif self.cancelled:
            self._end(False, "cancelled")
        elif status == GoalStatus.STATUS_CANCELED:
            self._end(False, f"someone else cancelled the goal of '{self.server}'")
        else:
            self._end(False, f"the server of '{self.server}' has forgotten the goal")


def _explanation(answer: Any) -> str:
    texts = (getattr(answer, name, None) for name in ERROR_TEXTS)
    text = next((f": {text}" for text in texts if text), "")
    code = getattr(answer, "error_code", 0)
    return f"{text} (error {code})" if code and isinstance(code, int) else text
