"""The examples that are meant for ROS, in the embedded simulator."""

from floors import frames
from heed import Simulation
from heed.shipped import shipped


def test_the_simulator_drives_in_nav2_s_place_beside_the_other_examples(write):
    files = [str(shipped("examples")[name]) for name in ("nav2", "turtlebot4", "twist_mux")]
    scenario = f"""
        map: "{shipped("maps")["flat"]}"
        start: [1.0, 0.9, 0.0]
        places: {{hall: [1.8, 0.9, 1.0]}}
        schemas: {files}
        tasks: [goto(hall)]
        """
    sim = Simulation.load(write("site.yaml", scenario))
    assert any(frame.activations.get("navigate(hall)") for frame in frames(sim))
    assert sim.result().success
