"""Every benchmark, by the name of its figures in docs/performance.md, in the order of that page."""

from typing import NamedTuple


class Benchmark(NamedTuple):
    call: str
    """What follows `python -m bench.` in a shell, at the root of the checkout."""
    ros: bool = False
    gazebo: bool = False


BAGS = "../shared/data/bags/tb3_real_0[2-7]* ../shared/data/bags/tb3_gazebo_*"
"""The public bags of a TurtleBot3 that have scans and their metadata."""

BENCHMARKS = {
    "executive": Benchmark("executive"),
    "clocks": Benchmark("clocks"),
    "large_map": Benchmark("large_map"),
    "simulator": Benchmark("simulator"),
    "mission": Benchmark("mission"),
    "startup": Benchmark("startup"),
    "scaling": Benchmark("scaling"),
    "stack": Benchmark("stack", ros=True),
    "latency": Benchmark("latency --rounds 300", ros=True),
    "node_overhead": Benchmark("node_overhead", ros=True),
    "gazebo": Benchmark("gazebo", ros=True, gazebo=True),
    "soak": Benchmark("soak"),
    "soak.dds": Benchmark("soak.dds", ros=True),
    "soak.small": Benchmark("soak.dds small:=true", ros=True),
    "limits": Benchmark("limits"),
    "fuzz": Benchmark("fuzz"),
    "fetch": Benchmark("fetch --first-seed 1000"),
    "goto": Benchmark("goto"),
    "barn": Benchmark("barn"),
    "order": Benchmark("order"),
    "teaching": Benchmark("teaching --picture docs/teaching-curves.png"),
    "energy": Benchmark("energy"),
    "energy.full": Benchmark("energy --full 0.26 --runs 36"),
    "energy.long": Benchmark("energy --runtime 9000"),
    "fear": Benchmark("fear"),
    "traps": Benchmark("traps"),
    "hope": Benchmark("hope"),
    "feelings": Benchmark("feelings"),
    "overhead": Benchmark("overhead"),
    "curiosity.body": Benchmark("curiosity.body --first-seed 7000"),
    "curiosity.false_alarms": Benchmark("curiosity.body --false-alarms --first-seed 9000"),
    "curiosity.babbling": Benchmark("curiosity.babbling --first-seed 7000"),
    "curiosity.calibration": Benchmark(f"curiosity.calibration {BAGS}"),
    "curiosity.patrol": Benchmark("curiosity.patrol"),
    "curiosity.gaze": Benchmark("curiosity.gaze"),
    "curiosity.appeal": Benchmark("curiosity.appeal"),
    "curiosity.faces": Benchmark("curiosity.appeal --pictures --runs 3 --tries 150"),
    "curiosity.tune": Benchmark("curiosity.tune"),
    "team.fetches": Benchmark("team.fetches"),
    "team.faults": Benchmark("team.faults"),
    "team.traffic": Benchmark("team.traffic"),
    "team.joint": Benchmark("team.joint"),
    "team.stag_hunt": Benchmark("team.stag_hunt"),
    "team.intercept": Benchmark("team.intercept"),
    "team.scaling": Benchmark("team.scaling"),
    "team.arena": Benchmark("team.arena"),
    "replay": Benchmark(f"replay {BAGS}"),
    "console": Benchmark("console"),
    "console_graph": Benchmark("console_graph"),
    "viewers": Benchmark("viewers --pairs 6", ros=True),
}
