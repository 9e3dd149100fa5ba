"""Who picks, drops and speaks: a person, a node of effects, or the user's own server."""

from heed_ros.msg import Outcome
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from heed.ros import topics
from ros.servers import Tasks, logged, repeat, start_executive

SCENARIO = """
objects: {red: {at: [0.3, 0.0], known: true}}
schemas: tasks.yaml
"""
CARRY = """
schemas:
  grab(object):
    goal: holding(object)
    steps: [pick(object)]
  release(object):
    goal: not holding(object)
    steps: [drop(object)]
"""


def test_a_person_lends_a_hand_until_a_server_does(graph, write):
    def asked(task, words):
        speech.clear()
        handle = tasks.start(task)
        graph.until(lambda: speech, "the robot spoke")
        assert words in speech[0].data
        return handle

    write("tasks.yaml", CARRY)
    pad = Joy(buttons=[0, 1])
    repeat(graph, Joy, "joy", lambda: pad)
    speech = graph.record(topics.SPEECH)
    requests = graph.record(topics.REQUESTS)  # as a bag recorder does, which serves nothing
    node = start_executive(graph, write("site.yaml", SCENARIO), confirm_button=1, effect_timeout=3)
    tasks = Tasks(graph)
    assert not graph.call(Trigger, topics.CONFIRM).success

    held = asked("grab(red)", "Please put red on me")
    assert "nobody confirmed within 3 s" in tasks.ending(held), "a held button confirms nothing"
    pad.buttons[1] = 0
    heard = graph.record(topics.JOY)
    graph.until(lambda: len(heard) > 3, "the button was seen up")
    task = asked("grab(red)", "Please put red on me")
    pad.buttons[1] = 1
    assert tasks.ending(task) == "done"

    tasks.stop(asked("release(red)", "Please take red off me"))
    assert not graph.call(Trigger, topics.CONFIRM).success
    task = asked("release(red)", "Please take red off me")
    graph.call(Trigger, topics.CONFIRM)
    assert tasks.ending(task) == "done"

    assert tasks.ending(asked('say("100 % {done}")', "100 % {done}")) == "done"
    logged(graph, node, "says: 100 % {done}")
    assert not requests

    task = asked("grab(red)", "Please put red on me")
    outcomes = graph.publisher(topics.OUTCOMES)
    graph.until(lambda: requests, "the server was asked instead")
    outcomes.publish(Outcome(id=requests.pop().requests[0].id, succeeded=False, reason="jammed"))
    assert "jammed" in tasks.ending(task)
    task = tasks.start("grab(red)")
    graph.until(lambda: requests, "the server was asked again")
    graph.node.destroy_publisher(outcomes)
    assert "the node that served 'pick' has gone" in tasks.ending(task)


def test_the_world_learns_what_the_user_s_own_servers_pick_and_drop(graph, write):
    own = """
  pick(object):
    service: {name: close, type: std_srvs/srv/Trigger}
  drop(object):
    sequence: [let_go(object)]
  let_go(thing):
    service: {name: open, type: std_srvs/srv/Trigger}
    like: heed.drop(thing)
"""
    called = []
    for name in ("close", "open"):
        graph.node.create_service(
            Trigger, name, lambda *_, n=name: called.append(n) or Trigger.Response(success=True)
        )
    write("tasks.yaml", CARRY + own)
    start_executive(graph, write("site.yaml", SCENARIO))
    tasks = Tasks(graph)
    assert [tasks.run("grab(red)"), tasks.run("release(red)")] == ["done", "done"]
    assert called == ["close", "open"]
