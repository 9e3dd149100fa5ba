"""The manual: its snippets run, its links lead somewhere, and its lists are whole."""

import asyncio
import re
import shlex
import shutil
from contextlib import nullcontext
from itertools import filterfalse
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from typer.main import get_command
from typer.testing import CliRunner

from bagged import make, odometry, scan, write_bag
from heed import Simulation
from heed.checking import check_files
from heed.cli.main import app
from heed.console import server
from heed.evaluation import workers
from heed.jobs import InlineJobs
from heed.settings import Settings
from heed.sim.tally import Tally
from manual import FENCED, LINES, PAGES, ROOT, UNTRIED, begins, blocks, commands, furnish, needs_ros

HEED = get_command(app)
BRIEF = 0.5
"""Simulated seconds to which a run is cut, unless its page looks at a later time."""
LONGER = {"README.md": 3.1, "explain.md": 12.5, "bags.md": 13.0}
SHORTER = {
    "eval": ["--seeds", "2"],
    "tune": ["--minutes", "0.001"],
    "console": ["--port", "0", "--no-browser"],
    "teach": ["--port", "0", "--no-browser"],
}
MAY_FAIL = re.compile(r"heed (sim|mark body|learn .*--task|replay .*--(weights|set))")
"""These exit with 1 when a run is cut short, finds nothing, or parts from its recording."""


def lesson(bag=None):
    """Teach `lesson` for a moment, and return the simulation."""
    with Simulation.load("lesson", teach=True, record=bag) as sim:
        for cycle in range(50):
            sim.step(joy=(0.0, 1.5) if 10 < cycle < 40 else None)
    return sim


def taught(name):
    lesson().save_weights(name)


def recorded(name):
    Simulation.load("lesson", record=name).run()


def team(name):
    Path("pair.yaml").write_text(
        "map: floor.yaml\nrobots: {robot1: {}, robot2: {start: [1, 0]}}\ntasks: [wait]"
    )
    Simulation.load("pair.yaml", record=name).run()


def foreign(name):
    """A bag of a robot that never ran Heed."""
    ahead = make("geometry_msgs/Twist", *(make("geometry_msgs/Vector3", x, 0, 0) for x in (0.1, 0)))
    messages = [
        (topic, time, message)
        for time in (i / 4 for i in range(10))
        for topic, message in [
            ("/odom", odometry(time, time / 10)),
            ("/front/scan", scan([3.0] * 63)),
            ("/cmd_vel", ahead),
        ]
    ]
    write_bag(Path(name), messages)


def copied(source):
    return lambda name: shutil.copy(source, name)


READER_HAS = {
    "bags.md": {"fleet": team, "robots_bag": foreign, "run": recorded},
    "evaluation.md": {"taught.yaml": taught},
    "explain.md": {"robots_bag": foreign},
    "learn.md": {"monday": lesson, "tuesday": lesson, "teleop": foreign},
    "replay.md": {
        "taught.yaml": taught,
        "my_tasks.yaml": copied("config/examples/delivery.yaml"),
        "robots_bag": foreign,
    },
    "report.md": {"run": recorded},
    "tuning.md": {"taught.yaml": taught},
    "tutorial.md": {"taught.yaml": taught},
}
"""The files that a page speaks of as the reader's own, and how to make each."""


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A scratch folder, in which trials run in this process and a console ends once it is up."""
    furnish(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    inline = nullcontext(workers.Workers(InlineJobs(), 1))
    monkeypatch.setattr(workers, "hire", lambda scheduler: inline)
    serve = server.serve

    async def briefly(source, **options):
        await serve(source, **options | {"on_ready": lambda _: asyncio.current_task().cancel()})

    monkeypatch.setattr(server, "serve", briefly)
    return tmp_path


def subcommand(words):
    """Return the command that the words after `heed` name, and the words that are left."""
    command = HEED
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def run_heed(words):
    line = shlex.join(["heed", *words])
    ran = CliRunner().invoke(app, [*words, *SHORTER.get(words[0], ())], catch_exceptions=False)
    assert ran.exit_code in ((0, 1) if MAY_FAIL.match(line) or words == ["demo"] else (0,)), (
        f"{line}\n{ran.output}"
    )


def check(file):
    assert isinstance(verdict := check_files([file])[file], str), verdict


def run_command(words):
    if Path(words[0]).name == "heed":
        run_heed(words[1:])
    elif words[0] == "make":
        rules = "".join(file.read_text() for file in [ROOT / "Makefile", *ROOT.glob("*.mk")])
        assert re.search(rf"^\.PHONY:.* {words[1]}\s", rules, re.MULTILINE), words
    elif words[0] == "cd":
        assert Path(words[1]).is_dir()
    elif words[0] == "echo" and words[2] == ">":
        (written := Path(f"echoed-{words[3]}")).write_text(words[1])
        check(written)
    else:
        assert begins(words, *UNTRIED), f"no test tries `{shlex.join(words)}`"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_the_snippets_of_a_page_work_in_their_order(page, desk, monkeypatch):
    """A block whose first line is a file's name is saved as that. Other Python is run."""
    limit = LONGER.get(page.name, BRIEF)
    monkeypatch.setattr(Tally, "out_of_time", property(lambda self: self._physics.time >= limit))
    for name, provide in READER_HAS.get(page.name, {}).items():
        provide(name)
    for block in blocks(page):
        file = desk / (block.file or "snippet.yaml")
        if block.file or block.language == "yaml":
            file.write_text(block.text, "utf-8")
        match block.language:
            case "yaml":
                check(file)
            case "python":
                exec(compile(block.text, page.name, "exec"), {"__name__": "__main__"})
            case "sh":
                for words in filterfalse(needs_ros, commands(block)):
                    run_command(words)
            case "xml":
                assert ElementTree.fromstring(block.text).tag == "launch"
            case language:
                assert language == "text", "a block is python, yaml, sh, xml or text"
                assert not re.search(r"^(heed|ros2|make) ", block.text, re.MULTILINE)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def test_no_fence_is_overlooked():
    assert [page.name for page in PAGES if re.search("```|~~~", prose(page))] == []


def test_every_excuse_is_needed():
    assert [start for start in UNTRIED if not any(begins(words, start) for words in LINES)] == []


def test_the_commands_in_running_text_exist_with_their_options():
    wrong = []
    for page in PAGES:
        for line in re.findall(r"`heed ([a-z][^`]*)`", prose(page)):
            command, rest = subcommand(line.split())
            known = [command, *getattr(command, "commands", {}).values()]
            options = {name for each in known for option in each.params for name in option.opts}
            if command is HEED or set(re.findall(r"--[\w-]+", " ".join(rest))) - options:
                wrong.append(f"{page.name}: heed {line}")
    assert wrong == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    index = prose(ROOT / "README.md").partition("## Docs")[2]
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in index] == []


def test_the_settings_page_lists_every_setting():
    rows = [
        f"| `{name}` | {'' if field.default is None else field.default} | {field.description} |"
        for name, field in Settings.catalogue()
    ]
    listed = re.findall(r"^\| `.*", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE)
    assert listed == rows, "the table should read:\n" + "\n".join(rows)


def named_in(heading):
    """Return the names in the first column of a table of the architecture page."""
    section = prose(ROOT / "docs" / "architecture.md").split(f"## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\|(.*?)\|", section, re.MULTILINE)
    return re.findall(r"`(\w+)`", "".join(cells))


def test_the_architecture_page_lists_the_packages_in_the_order_of_their_layers():
    """import-linter holds the code to these layers, and to their being all that there is."""
    layers = (ROOT / "pyproject.toml").read_text().partition("\nlayers = ")[2].partition("]")[0]
    depth = {
        name: i
        for i, layer in enumerate(yaml.safe_load(f"{layers}]"))
        for name in layer.split(" | ")
    }
    present = {path.stem for path in (ROOT / "src" / "heed").glob("[a-z]*") if path.stem != "py"}
    listed = named_in("Packages")
    assert sorted(listed) == sorted(present)
    assert listed == sorted(listed, key=depth.get)


def test_the_architecture_page_lists_every_ros_executable():
    nodes = [path.stem for path in (ROOT / "src" / "heed" / "ros" / "nodes").glob("[a-z]*.py")]
    others = re.findall(r"install_entry_point\((\w+) heed", (ROOT / "CMakeLists.txt").read_text())
    assert sorted(named_in("Processes on ROS")) == sorted(nodes + others)
