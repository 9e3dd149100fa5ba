"""Feeds input past each limit of docs/limits.md to the real `heed` command, in a subprocess.

The subprocess may take 1 GB (RLIMIT_DATA: the heap and private mappings. RLIMIT_AS would also
count the libraries' files). It has to exit with 2, name the file and the cause, and take under 2 s
of CPU, start-up included. Where a replay leaves a part of a bag out, it has to say why, as quickly,
and exit with 0. What only a running robot, team or console can be sent is left to the tests, as
are the limits of a patrol's floor and of Gazebo's world.
"""

import argparse
import gzip
import io
import os
import resource
import sqlite3
import struct
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import zstandard
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags.rosbag1 import Writer as Ros1Writer

from bench.parsers import IDL_HEADING, MAP, write_mcap
from heed.messages.types import STORED, serialise
from heed.shipped import shipped

CAP, SECONDS, GIVE_UP = 10**9, 2.0, 8
"""Bytes; s of CPU that are allowed, and after which the command is ended."""
MIB = 2**20
SCAN = "sensor_msgs/msg/LaserScan"
LEAF = "{behaviour: heed.behaviours.wait.Wait}"


class Case(NamedTuple):
    given: str
    """The file that the command is given."""
    content: Callable[[Path], str | bytes]
    """Given the folder, in which it may leave other files."""
    cause: str
    command: str = "check"
    beside: str = ""
    """The file at fault, if it is another."""
    named: bool = True
    """Whether the answer has to name that file."""
    status: int = 2

    @property
    def file(self) -> str:
        return self.beside or self.given


def _lines(form: str, count: int) -> str:
    return "".join(form.format(i=i, next=i + 1) + "\n" for i in range(count))


def _aliases(first: str, form: str, count: int) -> str:
    return f"a0: &a0 {first}\n" + _lines(f"a{{next}}: &a{{next}} {form}", count)


def _scenario(folder: Path, schemas: str, task: str) -> str:
    (folder / "schemas.yaml").write_text(f"schemas:\n{schemas}")
    return f"schemas: schemas.yaml\ntasks: ['{task}']\n"


def _doubling(folder: Path) -> str:
    """Each level passes its arguments on in two orders, so that few nodes are shared."""
    turns = "'s{next}(b,c,d,e,f,g,h,j,k,a)', 's{next}(b,a,c,d,e,f,g,h,j,k)'"
    head = "(a,b,c,d,e,f,g,h,j,k)"
    levels = _lines(f"  s{{i}}{head}: {{{{steps: [{turns}]}}}}", 38)
    schemas = f"{levels}  s38{head}: {{steps: [wait]}}\n"
    return _scenario(folder, schemas, "s0(0,1,2,3,4,5,6,7,8,9)")


def _edges(folder: Path) -> str:
    schemas = f"  many(x, ...):\n    sequence: [{'wait, ' * 2000}]\n"
    return _scenario(folder, schemas, f"many({'a,' * 4000}a)")


def _png(folder: Path, side: int) -> bytes:
    """Write a whole, black image, of a thousandth of its size."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(bytes((side // 8 + 1) * side), 1)
    image = b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, pixels, b"IEND")))
    (folder / "floor.png").write_bytes(image)
    return MAP


def _thread(folder: Path) -> bytes:
    (folder / "floor.png").write_bytes(b"P2 1 60000000 1")
    return MAP


def _false_length(folder: Path) -> bytes:
    _png(folder, 40)
    image = (folder / "floor.png").read_bytes()
    at = image.index(b"IDAT") - 4
    (folder / "floor.png").write_bytes(image[:at] + b"\x7f" + image[at + 1 :])
    return MAP


def _vast(folder: Path) -> str:
    Image.new("L", (500, 500), 254).save(folder / "floor.png")
    (folder / "floor.yaml").write_bytes(MAP.replace(b"0.1\n", b"10\n"))
    return "map: floor.yaml\n"


def _zeros(mebibytes: int) -> bytes:
    return zstandard.compress(bytes(MIB)) * mebibytes


def _record(opcode: int, body: bytes) -> bytes:
    return struct.pack("<BQ", opcode, len(body)) + body


def _chunk(packed: bytes, size: int, last: int = 0) -> bytes:
    head = struct.pack("<QQQII4sQ", 0, last, size, 0, 4, b"zstd", len(packed))
    return _record(6, head + packed)


def _mcap(*chunks: bytes) -> bytes:
    """Return a file with no summary, which declares the scan as channel 1."""
    whole = write_mcap([], "", SCAN, use_chunking=False)
    return whole[: whole.index(struct.pack("<BQ", 15, 4))] + b"".join(chunks)


def _message(time: int, size: int) -> bytes:
    return struct.pack("<BQHIQQ", 5, 22 + size, 1, 0, time, time)


def _overlapping(_: Path) -> bytes:
    packed = zstandard.compress(_message(0, 0) + _message(9, 32 * MIB)) + _zeros(32)
    index = _record(7, struct.pack("<HI", 1, 32) + bytes(32))
    return _mcap(*[_chunk(packed, 62 + 32 * MIB, last=9) + index] * 64)


def _listed(folder: Path, metadata: str) -> str:
    (folder / "a.mcap").write_bytes(write_mcap([b""], "", SCAN))
    return metadata


def _photographed(folder: Path) -> bytes:
    _png(folder, 25_000)
    image = np.fromfile(folder / "floor.png", np.uint8)
    sent = {"/scan": STORED.LaserScan(), "/image/compressed": STORED.CompressedImage(data=image)}
    writer = McapWriter(file := io.BytesIO())
    writer.start("ros2")
    for topic, message in sent.items():
        schema = writer.register_schema(message.__msgtype__, "ros2msg", b"")
        channel = writer.register_channel(topic, "cdr", schema)
        for i in range(3):
            writer.add_message(channel, i * 10**8, serialise(message), 0)
    writer.finish()
    return file.getvalue()


def _ros1(folder: Path) -> bytes:
    with Ros1Writer(path := folder / "sound.bag") as writer:
        writer.write(writer.add_connection("/scan", SCAN, msgdef="", md5sum="0"), 0, b"")
    before, _, after = path.read_bytes().partition(b"size=")
    return before + b"size=\xff\xff\xff\xff" + after[4:]


def _database(folder: Path, messages: str) -> bytes:
    with closing(sqlite3.connect(path := folder / "made.db3")) as database:
        topics = f"SELECT 1 id, '/scan' name, '{SCAN}' type, 'cdr' serialization_format"
        database.executescript(f"CREATE TABLE topics AS {topics}; {messages}")
    return path.read_bytes()


def _endless(folder: Path) -> bytes:
    count = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
    rows = "SELECT i id, 1 topic_id, i timestamp, '' data FROM n"
    return _database(folder, f"CREATE VIEW messages AS {count} {rows}")


def _npz(members: dict[str, bytes], *, stated: int | None = None) -> bytes:
    """Return a sound archive with further members, the last of which may lie about its size."""
    np.savez(file := io.BytesIO(), version=1, robot="", map="")
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        if stated:
            archive.infolist()[-1].file_size = stated
    return file.getvalue()


def _npy(kind: str, length: int) -> bytes:
    header = {"descr": kind, "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


def _takeover(folder: Path) -> str:
    (folder / "input.lessons").mkdir()
    (folder / "input.lessons" / "00001.json.gz").write_bytes(gzip.compress(bytes(MIB)) * 4000)
    return "version: 1\nfactors: {}\nnumber: 1\n"


def _mux(part: str) -> str:
    handles = _lines("      h{i}: {{topic: t{i}, timeout: 1, priority: 9}}", 2000)
    return f"twist_mux:\n  ros__parameters:\n    {part}:\n{handles}"


def _yaml(content: Callable[[Path], str | bytes], cause: str, beside: str = "") -> Case:
    return Case("input.yaml", content, cause, beside=beside)


def _bag(content: Callable[[Path], bytes], cause: str) -> Case:
    return Case("input.bag", content, cause, "replay --robot burger")


def _left_out(content: Callable[[Path], str | bytes], cause: str, given: str = "a.mcap") -> Case:
    return Case(given, content, cause, "replay --robot waffle_pi", named=False, status=0)


def _defined(definition: str, cause: str) -> Case:
    return _left_out(lambda _: write_mcap([b""], definition, SCAN), cause)


def _metadata(text: Callable[[], str]) -> Case:
    return _left_out(lambda folder: _listed(folder, text()), "read without it", "metadata.yaml")


def _option(command: str, cause: str) -> Case:
    return Case("input.yaml", lambda _: "tasks: [wait]", cause, command, named=False)


def _profile(old: str, new: str, cause: str) -> Case:
    return _yaml(lambda _: shipped("robots")["waffle_pi"].read_text().replace(old, new), cause)


def _goal(condition: str) -> Callable[[Path], str]:
    return lambda _: f"schemas:\n  a: {{goal: {condition}, steps: [wait]}}\n"


CASES = {
    "YAML: bytes": _yaml(lambda _: "#" * 50_000_000, "4,000,000 bytes"),
    "YAML: values": _yaml(lambda _: f"a: [{'1,' * 1_900_000}]", "500,000 values"),
    "YAML: nesting": _yaml(lambda _: "[\n" * 1_000_000, "32 levels"),
    "YAML: alias bomb": _yaml(lambda _: _aliases("[x]", "[*a{i}, *a{i}, *a{i}]", 25), "values"),
    "YAML: nesting by aliases": _yaml(lambda _: _aliases("x", "{{k: *a{i}}}", 5000), "32 levels"),
    "YAML: text by aliases": _yaml(
        lambda _: f"a: &a {'x' * 10**6}\ntasks: [{'*a,' * 100_000}]", "4,000,000 characters"
    ),
    "YAML: a long key": _yaml(
        lambda _: f"? {'K' * 2_000_000}\n: [{'1,' * 100_000}]", "unknown key"
    ),
    "YAML: an open call": _yaml(lambda _: f"tasks: [f({'a,' * 1_900_000}]", "')' is missing"),
    "condition: length": _yaml(_goal("a or " * 500_000 + "a"), "10,000 characters"),
    "condition: nesting": _yaml(_goal("(" * 4000 + "a" + ")" * 4000), "32 levels"),
    "schemas: nesting": _yaml(
        lambda _: "schemas:\n" + _lines("  s{i}: {{steps: [s{next}]}}", 3000) + f"  s3000: {LEAF}",
        "40 levels",
    ),
    "schemas: nodes": _yaml(_doubling, "50,000 nodes", "schemas.yaml"),
    "schemas: edges": _yaml(_edges, " edges", "schemas.yaml"),
    "schemas: a weight": _yaml(
        lambda _: "schemas: {a: {steps: [{task: wait, weight: 1e7}]}}", "equal to 1000000"
    ),
    "weights: a factor": _yaml(
        lambda _: "version: 1\nnumber: 1\nfactors: {a: {stimuli: {b: 1e5}}}", "equal to 10000"
    ),
    "scenario: a position": _yaml(lambda _: "dock: [1e7, 0]", "equal to 1000000"),
    "scenario: entries": _yaml(lambda _: "tasks:\n" + _lines("- say(a{i})", 100_000), "is 10,000"),
    "scenario: objects": _yaml(
        lambda _: "objects:\n" + _lines("  o{i}: {{at: [1, 1], known: true}}", 9000), "is 2,500"
    ),
    "twist_mux: topics": _yaml(lambda _: _mux("topics"), "at most 32"),
    "twist_mux: locks": _yaml(lambda _: _mux("locks"), "at most 32"),
    "team: robots": _yaml(lambda _: "robots:\n" + _lines("  r{i}:", 5000), "at most 32"),
    "team: a name": _yaml(lambda _: f"robots: {{{'a' * 33}: }}", "up to 32"),
    "team: tasks": _yaml(
        lambda _: (
            f"robots: {{a: {{start: [0, 0]}}, b: {{start: [2, 0]}}}}\ntasks: [{'wait,' * 500}]"
        ),
        "at most 128",
    ),
    "map: cells": _yaml(lambda folder: _png(folder, 10_000), "64,000,000 cells"),
    "map: image bomb": _yaml(lambda folder: _png(folder, 40_000), "64,000,000 cells"),
    "map: a side": _yaml(_thread, "100,000 along a side"),
    "map: false length": _yaml(_false_length, "cannot be read"),
    "map: area": _yaml(_vast, "40,000 m²"),
    "map: resolution": _yaml(lambda _: MAP.replace(b"0.1\n", b"1e-9\n"), "equal to 0.001"),
    "map: origin": _yaml(lambda _: MAP.replace(b"[-2.0", b"[1e9"), "equal to 10000000"),
    "robot: speed": _profile("forward: 0", "forward: 100", "equal to 30"),
    "robot: beams": _profile("beams: 360", "beams: 1000000000", "equal to 10000"),
    "robot: pixels": _profile("width: 640", "width: 1000000", "equal to 4096"),
    "fears: places": _yaml(
        lambda _: "version: 1\nplaces:\n" + _lines("- at: [{i}, 0]", 10_000), "at most 1000"
    ),
    "takeover: gzip bomb": _yaml(_takeover, "128 MiB", "input.lessons/00001.json.gz"),
    "curiosity: bytes": Case("a.npz", lambda _: _npz({"a.npy": b"0"}, stated=2**31), "256 MiB"),
    "curiosity: false size": Case(
        "a.npz", lambda _: _npz({"a.npy": bytes(64 * MIB)}, stated=100), "damaged"
    ),
    "curiosity: arrays": Case(
        "a.npz", lambda _: _npz(dict.fromkeys(map(str, range(5000)), b"")), "4096 arrays"
    ),
    "curiosity: false shape": Case(
        "a.npz", lambda _: _npz({"a.npy": _npy("<f8", 10**12)}), "damaged"
    ),
    "curiosity: open header": Case(
        "a.npz", lambda _: _npz({"a.npy": _npy("<f8", 1).replace(b"}", b"{")}), "damaged"
    ),
    "curiosity: findings": Case(
        "a.npz", lambda _: _npz({"findings/body.npy": _npy("|V0", 10**12)}), "10,000 lines"
    ),
    "bag: file bomb": _bag(lambda _: _zeros(10_000), "1000 times"),
    "bag: chunk bomb": _bag(lambda _: _mcap(_chunk(_zeros(4000), 4000 * MIB)), "256 MiB"),
    "bag: message bomb": _bag(lambda _: write_mcap([_zeros(4000)], "", SCAN), "256 MiB"),
    "bag: records": _bag(
        lambda _: _mcap(_chunk(zstandard.compress(_message(0, 0) * 10**5) * 80, 31 * 8 * 10**6)),
        "500,000 records",
    ),
    "bag: overlap": _bag(_overlapping, "overlap in time"),
    "bag: ROS 1 chunk": _bag(_ros1, "256 MiB"),
    "bag: endless view": _bag(_endless, "not a bag"),
    "bag: image bomb": _left_out(_photographed, "36,000,000 pixels"),
    "metadata: values": _metadata(lambda: f"a: [{'1,' * 2_000_000}]"),
    "metadata: nesting": _metadata(lambda: "[" * 1_000_000),
    "definition: length": _defined("#" * 300_000, "262144 characters"),
    "definition: fields": _defined(_lines("int8 a{i}", 20_000), "10,000 fields"),
    "definition: IDL's fields": _defined(
        f"{IDL_HEADING}a\nstruct A {{{_lines('int8 a{i};', 20_000)}}};", "10,000 fields"
    ),
    "definition: IDL's brackets": _defined(
        f"{IDL_HEADING}a\nconst int8 A = (((1)));", "brackets within"
    ),
    "eval: runs": _option(f"eval --seeds {10**20}", "100,000"),
    "tune: minutes": _option("tune --minutes 1e9", "1440"),
}


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (GIVE_UP, GIVE_UP))


def write_case(case: Case, folder: Path) -> Path:
    """Write a case's files, and return the one that the command is given."""
    content = case.content(folder)
    path = folder / case.given
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def run(case: Case, folder: Path) -> tuple[float, str]:
    """Return the command's s of CPU, and what was wrong with its answer."""
    given = write_case(case, folder).name
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "heed", *case.command.split(), given],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=_confine,
    )
    after = os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])
    expected = (case.cause, case.file) if case.named else (case.cause,)
    if done.returncode != case.status or not all(each in done.stderr for each in expected):
        return seconds, f"exit {done.returncode}: {done.stderr.strip()[-200:]}"
    return seconds, "too slow" if seconds >= SECONDS else ""


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("words", nargs="*", help="run only the cases with one in their name")
    words = arguments.parse_args().words or [""]
    results = []
    for name, case in CASES.items():
        if any(word in name for word in words):
            with TemporaryDirectory() as folder:
                results.append(run(case, Path(folder)))
            print(f"{name:28}{results[-1][0]:5.2f} s  {results[-1][1] or 'refused'}", flush=True)
    good, slowest = sum(not fault for _, fault in results), max(results)[0]
    print(f"{good} of {len(results)} refused as they should be (target: all)")
    print(f"The slowest took {slowest:.2f} s of CPU (target: under {SECONDS:g} s)")
    sys.exit(good < len(results))


if __name__ == "__main__":
    main()
