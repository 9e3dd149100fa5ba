"""Each parser that Heed has of its own, as a function of bytes, with valid samples for it."""

import gzip
import io
import re
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags.rosbag1 import Writer as Ros1Writer

from heed.bags.reading.bag import Bag
from heed.bags.reading.folder import METADATA
from heed.console import wire
from heed.curiosity.store import Knowledge, read_knowledge, write_knowledge
from heed.emotion.fear_file import read_fears
from heed.executive.executive import Executive
from heed.executive.library import Library
from heed.executive.syntax import parse_call, parse_condition
from heed.executive.vocabulary import Vocabulary
from heed.files.document import Document
from heed.files.editing import with_entry
from heed.jobs import InlineJobs
from heed.maps import load_map
from heed.perception.images import decode
from heed.pilot import Pilot
from heed.readings import Image as Picture
from heed.ros.control.journal import Journal
from heed.settings import Settings
from heed.shipped import CONFIG, shipped
from heed.site import Site
from heed.teaching.pad_profile import load_pad
from heed.teaching.takeover_file import read_takeover
from heed.teaching.weights_file import read_weights
from heed.team.bulletin import Bulletin
from heed.world.world import World

WORD = re.compile(rb"[\w.-]+")
AWKWARD = (
    *b"0 -1 1e-320 1e9 1e308 -1e308 1e999 NaN 4000000000 null true [] {} [[]] '' ~x / . ..".split(),
    *(b"9" * 400, b"x" * 300, b'"\\0"', b'"a b"', b"{a: 1}", b"&a [1]", b"*a", "é".encode(), b""),
)
"""What is put in place of a word or a number."""

LESSON = Path(__file__).parents[1] / "test" / "teaching" / "version1" / "taught.yaml"
TASKS = b"""\
signals:
  door: {topic: door, field: data, timeout: 2, hold: 0.5}
  near(thing): {timeout: 1, default: 0}
resources: [arm]
schemas:
  rest: {behaviour: heed.behaviours.wait.Wait, claims: [arm], stimuli: {door: 2.0}, priority: 1}
  visit(thing, ...):
    sequence:
      - {task: rest, until: near(thing), timeout: 30, retries: 2, else: skip}
  main:
    goal: door > 0.7 and not near(red)
    steps:
      - {task: "visit(red, blue)", when: not door, weight: 1.5}
      - rest
standing:
  - {task: main, when: door, cooldown: 60}
"""
MAP = b"""\
image: floor.png
resolution: 0.1
origin: [-2.0, -2.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""
SCENARIO = b"""\
map: floor.yaml
keepout: floor.yaml
robot: burger
start: [0.0, 0.0, 0.0]
places: {hall: [1.0, 1.0, 1.57]}
dock: [0.5, 0.0]
colours: {pink: {hue: [300, 340]}}
objects: {red: {at: [1.0, 0.0]}, box: {at: [0.0, 1.0], marker: 7, known: true}}
obstacles: [{at: [1.0, -1.0], radius: 0.15, from: 0, until: 9}]
walkers: [{path: [[-1.0, -1.0], [-1.0, 1.0]], speed: 0.4}]
faults: [{kind: pushed, at: 3}]
tasks: [fetch(red), {task: wait, at: 5}]
"""
TEAM = b"robots: {ada: {start: [0, 0]}, bo: {start: [0, -1], robot: waffle}}\n"
FEARS = b"version: 1\nplaces:\n  - {at: [1.0, 2.0], strength: 0.5, cause: a bump}\n"
BULLETIN = (
    b'{"name": "ada", "count": 3, "pose": [1.0, 2.0, 0.5], "velocity": [0.1, 0.0], "radius": 0.2,'
    b' "traffic": {"way": [[1.0, 2.0]], "leaders": ["bo"]}, "pledge": {"way": 1.0}}'
)
REQUESTS = (
    b'{"id": 1, "ask": "drive", "forward": 0.5, "turn": -1.0, "teach": true}',
    b'{"id": "a", "ask": "order", "name": "start", "arguments": {"task": "wait", "weight": 2.0}}',
    b'{"id": 2, "ask": "frame", "at": 1.5, "shape": 3}',
)
TYPE = "fuzz_msgs/msg/Note"
DEFINITION = (
    f"string text\nPart[2] pair\nPart[] more\n{'=' * 80}\nMSG: fuzz_msgs/Part\nuint8[2] xy\n"
)
IDL_HEADING = f"{'=' * 80}\nIDL: "
IDL = f"""\
{IDL_HEADING}{TYPE}
// generated
#include "fuzz_msgs/msg/Part.idl"
module fuzz_msgs {{ module msg {{
  typedef fuzz_msgs::msg::Part Part__2[2];
  module Note_Constants {{ const int32 MOST = 3; }};
  @verbatim (language="comment", text="A note (short).")
  struct Note {{ string<9> text; Part__2 pair; sequence<fuzz_msgs::msg::Part> more; }};
}}; }};
{IDL_HEADING}fuzz_msgs/msg/Part
module fuzz_msgs {{ module msg {{ typedef uint8 uint8__2[2]; struct Part {{ uint8__2 xy; }}; }}; }};
"""
LISTING = f"""\
rosbag2_bagfile_information:
  relative_file_paths: [sample.db3]
  topics_with_message_count:
    - {{topic_metadata: {{name: /note, type: {TYPE}}}, message_count: 12}}
""".encode()
NOTE = b"\0\1\0\0" + b"\4\0\0\0abc\0" + b"\1\2\3\4" + b"\1\0\0\0\5\6"


class Parser(NamedTuple):
    samples: Callable[[Path], list[bytes]]
    """Given a scratch folder, in which it may leave files that the samples name."""
    read: Callable[[bytes, Path], object]
    modules: tuple[str, ...]
    """Whose coverage guides the fuzzer."""


def write_mcap(
    rows: list[bytes], definition: str = DEFINITION, kind: str = TYPE, **options: object
) -> bytes:
    writer = McapWriter(file := io.BytesIO(), **options)
    writer.start("ros2")
    schema = writer.register_schema(kind, "ros2msg", definition.encode())
    channel = writer.register_channel("/note", "cdr", schema)
    for i, row in enumerate(rows):
        writer.add_message(channel, i * 10**8, row, 0)
    writer.finish()
    return file.getvalue()


def _saved(data: bytes, folder: Path, name: str = "input.yaml") -> Path:
    (path := folder / name).write_bytes(data)
    return path


def _yaml(samples: list[bytes], read: Callable[[Path], object], *modules: str) -> Parser:
    def beside_a_map(folder: Path) -> list[bytes]:
        _images(folder)
        return samples

    return Parser(beside_a_map, lambda *it: read(_saved(*it)), ("heed.files", *modules))


def _condition(data: bytes, _: Path) -> None:
    condition = parse_condition(data.decode(errors="replace"))
    str(condition.bind({"x": "1"}))


def _tasks(path: Path) -> None:
    library = Library([path])
    Executive(library, Settings().executive, Vocabulary())


def _world(site: Site) -> None:
    site.check_start()
    World(site.members()[0].briefing(), Settings(), InlineJobs())


def _images(folder: Path) -> list[bytes]:
    _saved(MAP, folder, "floor.yaml")
    image = Image.fromarray(np.pad(np.full((38, 38), 254, np.uint8), 1))
    kinds = {"floor.png": "L", "a.pgm": "L", "b.png": "RGBA", "c.png": "P", "d.bmp": "1"}
    for name, mode in kinds.items():
        image.convert(mode).save(folder / name)
    return [b"P2 2 2 65535 0 1 300 65535\n", *((folder / name).read_bytes() for name in kinds)]


def _image(data: bytes, folder: Path) -> None:
    _saved(data, folder, "floor.png")
    load_map(folder / "floor.yaml")


def _mcaps(_: Path) -> list[bytes]:
    layouts = [{"compression": it, "enable_crcs": False} for it in CompressionType]
    whole = [write_mcap([NOTE] * 6, chunk_size=200, **it) for it in layouts]
    return [*whole, whole[0][:700], write_mcap([NOTE] * 3, use_chunking=False)]


def _databases(folder: Path) -> list[bytes]:
    with closing(sqlite3.connect(path := folder / "sample.db3")) as database:
        database.executescript(f"""
            PRAGMA page_size = 512;
            CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
            CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);
            CREATE TABLE message_definitions(topic_type, encoded_message_definition);
            CREATE INDEX timestamp_idx ON messages(timestamp);
            INSERT INTO topics VALUES (1, '/note', '{TYPE}', 'cdr');
            INSERT INTO message_definitions VALUES ('{TYPE}', '{DEFINITION}');
        """)
        rows = [(i * 10**8, NOTE) for i in range(12)]
        database.executemany("INSERT INTO messages VALUES (NULL, 1, ?, ?)", rows)
        database.commit()
    return [path.read_bytes()]


def _ros1_bags(folder: Path) -> list[bytes]:
    with Ros1Writer(path := folder / "sample.bag") as writer:
        connection = writer.add_connection("/note", TYPE, msgdef=DEFINITION, md5sum="0" * 32)
        for i in range(12):
            writer.write(connection, i * 10**8, NOTE[4:])
    return [path.read_bytes()]


def _bag(data: bytes, folder: Path, *, decode: bool = False) -> None:
    _read_all(_saved(data, folder, "input.bag"), decode=decode)


def _read_all(path: Path, *, decode: bool = False) -> None:
    with Bag(path) as bag:
        list((bag.decoded if decode else bag.read)(bag.topics))
        for topic in bag.topics:
            bag.last_before(topic, bag.duration / 2)
        list(bag.warnings)


def _message(data: bytes, folder: Path) -> None:
    definition, _, message = data.partition(b"\xff")
    _bag(write_mcap([message], definition.decode(errors="replace")), folder, decode=True)


def _listings(folder: Path) -> list[bytes]:
    _databases(folder)
    return [LISTING]


def _pictures(_: Path) -> list[bytes]:
    pixels = np.arange(192, dtype=np.uint8).reshape(8, 8, 3)
    return [cv2.imencode(kind, pixels)[1].tobytes() for kind in (".jpg", ".png")]


def _picture(data: bytes, _: Path) -> None:
    decode(Picture(0.0, "compressed", np.frombuffer(data, np.uint8)))


def _edit(path: Path) -> None:
    """As `heed mark place` does, to a scenario that loads."""
    Site.load(path)
    with_entry(path.read_bytes().decode(), "places", "hall", "[2.0, 1.0]")


def _pilot() -> Pilot:
    return Pilot(Site.load("blank"), Settings(), InlineJobs())


def _journals(folder: Path) -> list[bytes]:
    pilot = _pilot()
    pilot.executive.start("patrol(home, home)", 2.0)
    pilot.executive.start("fetch(red)", mode="queue")
    pilot.step(0.0, None, {}, ())
    Journal(path := folder / "tasks.json", pilot, "run").save()
    return [path.read_bytes()]


def _journal(data: bytes, folder: Path) -> None:
    Journal(_saved(data, folder, "tasks.json"), pilot := _pilot(), "run").restore("auto")
    pilot.step(0.0, None, {}, ())


def _takeovers(_: Path) -> list[bytes]:
    packed = min(map(Path.read_bytes, LESSON.with_suffix(".lessons").glob("*.gz")), key=len)
    return [packed, gzip.decompress(packed)]


def _takeover(data: bytes, folder: Path) -> None:
    """JSON is packed first, or the checksum would turn every change away."""
    packed = gzip.compress(data, 0) if data.startswith(b"{") else data
    read_takeover(_saved(packed, folder, "input.json.gz"))


def _archives(folder: Path) -> list[bytes]:
    known = Knowledge("burger", "", {"body": {"gain": np.eye(2)}}, {"body": ("It is slow.",)})
    write_knowledge(path := folder / "sample.npz", known)
    with zipfile.ZipFile(path) as archive:
        return [path.read_bytes(), archive.read("findings/body.npy")]


def _curiosity(data: bytes, folder: Path) -> None:
    """An array is put in a sound archive first, or the checksum would turn every change away."""
    if data.startswith(b"PK"):
        path = _saved(data, folder, "input.npz")
    else:
        path = _saved((folder / "sample.npz").read_bytes(), folder, "input.npz")
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("findings/gaze.npy", data)
    read_knowledge(path)


def _request(data: bytes, _: Path) -> None:
    if isinstance(request := wire.request(wire.opened(data)[1]), wire.Order):
        wire.arguments(request)


def _shipped(kind: str) -> list[bytes]:
    return [path.read_bytes() for path in shipped(kind).values()]


_SYNTAX, _BAGS = ("heed.executive.syntax", "heed.executive.terms"), ("heed.bags.reading",)
_TASKS = tuple(f"heed.executive.{it}" for it in ("schemas", "library", "audit", "twist_mux"))
PARSERS = {
    "condition": Parser(
        lambda _: [b'not (a(x, "b c") or 0 < x <= 6e1) and true'], _condition, _SYNTAX
    ),
    "call": Parser(
        lambda _: [b'say("a \\" b", \'c\', -1.5)'],
        lambda data, _: parse_call(data.decode(errors="replace")),
        _SYNTAX,
    ),
    "yaml": _yaml([b"a: &a {b: [1, 'c', ~]}\nD:\n  <<: *a\n  e: |\n    f\n"], Document),
    "tasks": _yaml([TASKS], _tasks, *_TASKS),
    "twist_mux": _yaml([(CONFIG / "examples/twist_mux.yaml").read_bytes()], _tasks, *_TASKS),
    "scenario": _yaml(
        [SCENARIO, SCENARIO + TEAM], lambda it: _world(Site.load(it)), "heed.scenario", "heed.site"
    ),
    "map": _yaml([MAP], lambda path: load_map(path).fingerprint, "heed.maps"),
    "image": Parser(_images, _image, ("heed.maps",)),
    "robot": _yaml(
        _shipped("robots"), lambda it: _world(Site.load("blank", robot=str(it))), "heed.robot"
    ),
    "pad": _yaml(_shipped("pads"), lambda path: load_pad(str(path)), "heed.teaching.pad_profile"),
    "weights": _yaml([LESSON.read_bytes()], read_weights, "heed.teaching.weights_file"),
    "fears": _yaml([FEARS], read_fears, "heed.emotion.fear_file"),
    "mcap": Parser(_mcaps, _bag, _BAGS),
    "sqlite": Parser(_databases, _bag, _BAGS),
    "ros1": Parser(_ros1_bags, _bag, _BAGS),
    "message": Parser(lambda _: [DEFINITION.encode() + b"\xff" + NOTE], _message, _BAGS),
    "idl": Parser(lambda _: [IDL.encode() + b"\xff" + NOTE], _message, _BAGS),
    "metadata": Parser(_listings, lambda *it: _read_all(_saved(*it, METADATA)), _BAGS),
    "picture": Parser(_pictures, _picture, ("heed.perception.images",)),
    "editing": _yaml([SCENARIO, b"places:\n  a: [1, 2]  # b\n", b"{dock: [1, 0]}"], _edit),
    "journal": Parser(_journals, _journal, ("heed.ros.control.journal", "heed.executive.progress")),
    "takeover": Parser(_takeovers, _takeover, ("heed.teaching.takeover_file",)),
    "curiosity": Parser(_archives, _curiosity, ("heed.curiosity.store",)),
    "bulletin": Parser(
        lambda _: [BULLETIN], lambda data, _: Bulletin.decoded(data), ("heed.team.bulletin",)
    ),
    "request": Parser(lambda _: list(REQUESTS), _request, ("heed.console.wire",)),
}
