from gazebo.mission import fetch_red
from replays import replayed


def test_the_robot_brings_the_red_object_home_and_its_bag_replays(graph, monkeypatch, tmp_path):
    verdict = fetch_red(graph, monkeypatch, tmp_path, bag=tmp_path / "bag")
    assert verdict.success, verdict
    summary = replayed(tmp_path / "bag")
    assert summary["agreement"] == 1.0
    assert summary["duration"] > verdict.time / 2
