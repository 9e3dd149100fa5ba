import pytest

from heed import InputError
from heed.executive.effects import Outcome
from heed.geometry import Pose, Velocity
from heed.jobs import InlineJobs
from heed.perception.percepts import Percepts
from heed.pilot import Pilot, PilotState
from heed.settings import Settings
from heed.site import Site

TASKS = """
signals: [go]
schemas:
  speech:
    sequence: [say(one), {task: wait, until: go, timeout: 5}, say(%s)]
  grab: {behaviour: heed.executive.behaviour.Effect, params: {kind: grab}, claims: [forward]}
"""
SITE = "{schemas: [tasks.yaml], tasks: [speech], places: {%s}}"


class Host:
    """Answers every request at once."""

    def __init__(self, site):
        self.pilot, self.now, self.said = Pilot(site, Settings(), InlineJobs()), 0.0, []
        self._outcomes = []

    def run(self, seconds, **options):
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            decision = self.pilot.step(self.now, None, outcomes=self._outcomes, **options)
            speeches = [request for request in decision.requests if request.kind == "say"]
            self.said += [request.arguments["text"] for request in speeches]
            self._outcomes = [Outcome(request.id, True) for request in speeches]
        return decision


@pytest.fixture
def site(write):
    def site(tasks=TASKS % "two", places=""):
        write("tasks.yaml", tasks)
        return Site.load(write("site.yaml", SITE % places))

    return site


def test_a_reload_keeps_the_tasks_their_progress_and_the_signals(site):
    host = Host(site())
    host.run(1, signals={"go": 0.3})
    (task,) = host.pilot.executive.tasks
    host.pilot.reload(site(TASKS % "new", "hall: [1, 1]"))
    assert host.run(1).signals["go"] == 0.3
    assert host.pilot.executive.step_of(task) == "wait"
    host.run(1, signals={"go": 1})
    assert (host.said, task.status) == (["one", "new"], "done")
    host.pilot.executive.check("goto(hall)")


@pytest.mark.parametrize("tasks", ["schemas: [", "schemas: {other: {steps: [wait]}}"])
def test_a_reload_that_is_refused_changes_nothing(site, tasks):
    host = Host(site())
    host.run(1)
    with pytest.raises(InputError):
        host.pilot.reload(site(tasks, "hall: [1, 1]"))
    host.run(1, signals={"go": 1})
    assert host.said == ["one", "two"]
    with pytest.raises(InputError, match="unknown place"):
        host.pilot.executive.check("goto(hall)")


def test_a_new_pilot_restores_the_tasks_paused_and_goes_on_where_they_were(site):
    old, new = Host(site(places="hall: [1, 1]")), Host(site())
    old.pilot.executive.start("goto(hall)")
    old.pilot.world.objects.held = ("red",)
    old.run(1)
    state = PilotState.model_validate_json(old.pilot.state().model_dump_json())
    (refusal,) = new.pilot.restore(state)
    assert refusal.startswith("goto(hall): unknown place")
    assert new.run(10, signals={"go": 1}).winners == {}
    new.pilot.executive.resume()
    new.run(1)
    assert (new.said, new.pilot.world.objects.held) == (["two"], ("red",))


def test_while_overruled_timeouts_stand_still_and_nothing_acts_on_the_wheels(site):
    host = Host(site())
    host.pilot.executive.start("grab", 5)
    host.run(1)
    assert len(host.run(0.05, overruled=True).cancels) == 1
    assert host.run(20, overruled=True).requests == ()
    assert [request.kind for request in host.run(0.05).requests] == ["grab"]
    assert host.pilot.report()[0].status == "running"


def test_a_task_can_fail_on_a_hazard_that_the_base_reports(site):
    tasks = "schemas: {speech: {steps: [wait], fails_when: reports(backup_limit), reason: limit}}"
    pilot = Pilot(site(tasks), Settings(), InlineJobs())
    for hazard, status in (("bump", "running"), ("backup_limit", "failed")):
        pilot.step(0.0, Percepts(0.0, Pose(), Pose(), Velocity(), hazards=frozenset([hazard])))
        assert pilot.report()[0].status == status


def test_a_task_that_is_called_off_never_starts(site):
    host = Host(site())
    assert host.pilot.call_off() == ["speech"]
    host.run(1)
    assert (host.said, host.pilot.jobs_done) == ([], True)
