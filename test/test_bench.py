"""`python -m bench`, on small benchmarks of its own and a page of its own."""

import re
import sys

import pytest
from bench import __main__ as runner
from bench import page
from bench.catalogue import BENCHMARKS, Benchmark

PAGE = "Method.\n<!-- a -->\nold a\n<!-- end -->\nCaveat.\n<!-- b -->\nold b\n<!-- end -->\n"


@pytest.fixture
def manual(tmp_path, monkeypatch):
    """Return a function that runs `a` and `b`, given their code, and returns the page."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "GRACE", 0)
    monkeypatch.setattr(runner, "BENCHMARKS", {name: Benchmark(name) for name in "ab"})
    for folder in ("bench", "docs"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bench" / "__init__.py").touch()
    runner.PAGE.write_text(PAGE)

    def run(*words, **codes):
        for name, code in codes.items():
            (tmp_path / "bench" / f"{name}.py").write_text(f"import os, sys\n{code}")
        try:
            runner.main(words)
        except SystemExit as end:
            print(end, file=sys.stderr)
        return runner.PAGE.read_text("utf-8")

    return run


def test_a_run_rewrites_only_its_own_figures_and_shows_its_options(manual):
    text = manual("a", "--", "--runs", "two words", a=r"print(sys.argv[2], r'\1'); print('| x |')")
    assert "`python -m bench.a --runs 'two words'` took" in text
    assert "\n\n    two words \\1\n\n| x |\n\n<!-- end -->" in text
    assert page.part("a").sub("old a\n", text) == PAGE


def test_a_failure_keeps_the_figures_and_is_told_until_a_run_passes(manual, capsys):
    manual(a="print('1 contact'); sys.exit(3)", b="print('new b')")
    text = manual("a")
    assert "old a" in text
    assert "new b" in text
    assert text.count("exit status 3") == text.count("1 contact") == 1
    assert "again: python -m bench a\n" in capsys.readouterr().err
    assert not re.search("old a|contact|status", manual("a", a="print('new a')"))


def test_an_interrupt_passes_over_one_benchmark(manual):
    text = manual(a="print('half'); os.kill(os.getppid(), 2)", b="print('new b')")
    assert page.part("a").search(text)[0] == "old a\n"
    assert "new b" in text


def test_a_benchmark_that_needs_ros_says_so_without_it(manual):
    runner.BENCHMARKS["a"] = Benchmark("a", ros=True)
    assert re.search("(?s)old a.*could not run without ROS", manual("a"))


def test_the_page_has_a_part_for_each_benchmark_in_their_order():
    text = (runner.ROOT / runner.PAGE).read_text("utf-8")
    marks = [mark for mark in re.findall("^<!-- (.*) -->$", text, re.M) if mark != "mishap"]
    assert marks == [mark for name in BENCHMARKS for mark in (name, "end")]
