"""A simulated gripper. It takes requests and cancels, and answers each request with one outcome."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from heed.executive.effects import Outcome, Request
from heed.geometry import Pose
from heed.scenario import PICK_RANGE
from heed.sim.arena import Arena, Cube
from heed.site import Site

SPAN = 1.6
"""m between their centres up to which two robots bear a load together."""


class Gripper:
    """Does one thing at a time, and judges it by the truth at the moment when it finishes."""

    def __init__(self, arena: Arena, site: Site, duration: float) -> None:
        self.load: list[Cube] = []
        self.brought_home: Counter[Cube] = Counter()
        """How often it has put each object down at the robot's home."""
        self._arena, self._home = arena, site.briefing().places["home"].position
        self._capacity, self._names = site.scenario.capacity, site.scenario.objects.keys()
        self._picked_as: dict[Cube, str] = {}
        self._duration = duration
        self._queue: deque[Request] = deque()
        self._worked = 0.0

    def serve(self, requests: Iterable[Request], cancels: Iterable[int] = ()) -> list[Outcome]:
        """Begin the picks and drops, and return the outcomes of all else, which ends at once."""
        outcomes = []
        for request in requests:
            if request.kind in ("pick", "drop"):
                self._queue.append(request)
            elif request.kind == "say":
                outcomes.append(Outcome(request.id, True))
            else:
                reason = f"the simulator can pick, drop and say, but not '{request.kind}'"
                outcomes.append(Outcome(request.id, False, reason))
        return outcomes + [ended for cancel in cancels for ended in self._cancel(cancel)]

    def give_up(self) -> None:
        """Forget all requests, and keep hold of the load."""
        self._queue.clear()
        self._worked = 0.0

    def hurry(self) -> Request | None:
        """Let the request in hand, if there is one, finish with the next step, and return it."""
        if not self._queue:
            return None
        self._worked = self._duration
        return self._queue[0]

    def advance(self, pose: Pose, seconds: float, *, jammed: bool) -> list[Outcome]:
        """Work on, and return the outcome of the request that this finishes, if any."""
        if not self._queue:
            return []
        self._worked = round(self._worked + seconds, 9)
        if self._worked < self._duration:
            return []
        request, self._worked = self._queue.popleft(), 0.0
        act = self._pick if request.kind == "pick" else self._drop
        name = str(request.arguments.get("object"))
        failure = "the gripper is jammed" if jammed else act(name, pose)
        return [Outcome(request.id, not failure, failure)]

    def is_held_fast(self, pose: Pose, load: Sequence[Cube]) -> bool:
        """Return whether some cube takes more robots than are within SPAN, this one included."""
        needed = max(cube.look.carriers for cube in load)
        near = (body.pose.distance_to(pose.position) <= SPAN for body in self._arena.bodies)
        return needed > 1 and sum(near) < needed

    def _cancel(self, request: int) -> list[Outcome]:
        """Return the outcome of a cancelled request; none if it had ended already."""
        for place, waiting in enumerate(self._queue):
            if waiting.id == request:
                del self._queue[place]
                if place == 0:
                    self._worked = 0.0
                return [Outcome(request, False, "cancelled")]
        return []

    def _pick(self, name: str, pose: Pose) -> str:
        if len(self.load) >= self._capacity:
            return f"the gripper is full: it holds {', '.join(cube.name for cube in self.load)}"
        near = {
            cube: cube.pose.position
            for cube in self.called(name, self._arena.cubes)
            if cube.pose and pose.distance_to(cube.pose.position) <= PICK_RANGE
        }
        if not near:
            return f"{name} is not within {PICK_RANGE:g} m"
        clear = [cube for cube in near if not self._arena.walls.separate(pose.position, near[cube])]
        if not clear:
            return f"a wall is between the robot and {name}"
        cube = min(clear, key=lambda cube: pose.distance_to(near[cube]))
        if self.is_held_fast(pose, [cube]):
            return f"it takes two robots to lift {name}"
        cube.pose = None
        self.load.append(cube)
        self._picked_as[cube] = name
        return ""

    def _drop(self, name: str, pose: Pose) -> str:
        held = self.called(name, self.load)
        if not held:
            return f"the gripper does not hold {name}"
        cube = min(held, key=lambda cube: self._picked_as[cube] != name)
        self.load.remove(cube)
        cube.pose = pose
        self.brought_home[cube] += pose.distance_to(self._home) <= PICK_RANGE
        return ""

    def called(self, name: str, cubes: list[Cube]) -> list[Cube]:
        """Return the cubes that a name may mean: the object of that name, or else that colour's."""
        named = name in self._names
        return [cube for cube in cubes if name == (cube.name if named else cube.look.colour)]
