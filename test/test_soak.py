from bench.soak.campaign import Campaign, Order
from bench.soak.checks import STALL, Findings, StallWatch
from bench.soak.life import Life

from heed.geometry import Pose

GOTO = Order(0.0, "goto(hall)", "alongside", 1.0, True, None, None)


def test_a_short_soak_ends_every_task_once_and_touches_nothing(tmp_path):
    # A seed that asks for nothing that trains, which takes seconds to import.
    campaign = Campaign.draw(30.0, 24, seed=38)
    life = Life(campaign, tmp_path, seed=0)
    life.live(campaign.seconds)
    life.executive.stop()
    life.drain(campaign.seconds + 1)
    assert life.findings.clean
    assert life.findings.endings.total() == len(campaign.orders)
    assert life.findings.endings["done"]
    assert life.sim.physics.distance > 1


def test_a_robot_that_stands_while_a_task_wants_the_wheels_has_stalled_unless_it_charges():
    for charging, stalls in ((0.0, 1), (1e-3, 0)):
        findings = Findings()
        watch = StallWatch(findings)
        for second in range(2 * int(STALL)):
            watch.step(second, 1.0, Pose(yaw=second), 0.5 + charging * second, [GOTO])
        assert len(findings.stalls) == stalls


def test_steady_growth_or_a_step_is_found_and_a_warm_up_or_a_swelling_is_not():
    findings = Findings()
    findings.weigh("leak", [300.0 + hour for hour in range(24)], 5.0)
    findings.weigh("step", [300.0] * 20 + [310.0] * 4, 5.0)
    findings.weigh("training", [100.0] * 4 + [300.0] * 18 + [350.0, 300.0], 5.0)
    assert [each.split()[0] for each in findings.grown] == ["leak", "step"]
