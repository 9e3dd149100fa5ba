from gazebo.mission import fetch_red


def test_the_robot_finds_the_red_object_and_brings_it_home(graph, monkeypatch, tmp_path):
    verdict = fetch_red(graph, monkeypatch, tmp_path)
    assert verdict.success, verdict
