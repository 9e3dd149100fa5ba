"""Every parser reads damaged input or refuses it, and does so quickly past its limits."""

import math
import re
import time
from contextlib import suppress

import numpy as np
import pytest
from bench.limits import CASES, run, write_case
from bench.parsers import AWKWARD, IDL, NOTE, PARSERS, TYPE, WORD, write_mcap
from hypothesis import given, settings
from hypothesis import strategies as st
from rosbags.rosbag1 import Writer

from heed.bags.reading import mcap_file, ros1_file
from heed.bags.reading.bag import Bag
from heed.checking import check_files
from heed.errors import InputError
from heed.executive.library import Library
from heed.files.document import Document
from heed.messages.maps import read_map
from heed.messages.types import STORED
from heed.perception.scans import Lidar
from heed.readings import Scan
from heed.robot import load_robot

NEXT_TYPE = f"\n{'=' * 80}\nMSG: fuzz_msgs/"


@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_sample_is_read_or_refused(tmp_path, name):
    parser = PARSERS[name]
    samples = parser.samples(tmp_path)
    for sample in samples:
        parser.read(sample, tmp_path)

    @settings(max_examples=20)
    @given(st.randoms(use_true_random=True), st.sampled_from(AWKWARD) | st.binary(max_size=4))
    def damage(random, new):
        sample = random.choice(samples)
        start, end = random.choice([word.span() for word in WORD.finditer(sample)])
        with suppress(InputError):
            parser.read(sample[:start] + new + sample[end:], tmp_path)

    damage()


@pytest.mark.parametrize(
    "name",
    [
        "YAML: nesting by aliases",
        "YAML: text by aliases",
        "YAML: an open call",
        "twist_mux: locks",
        "map: a side",
        "map: area",
        "robot: speed",
        "takeover: gzip bomb",
        "curiosity: open header",
        "curiosity: findings",
        "schemas: edges",
        "scenario: objects",
    ],
)
def test_a_file_past_a_limit_is_refused_by_its_name(tmp_path, name):
    case = CASES[name]
    [verdict] = check_files([write_case(case, tmp_path)]).values()
    assert case.file in str(verdict)
    assert case.cause in str(verdict)


@pytest.mark.parametrize(("name", "module"), [("mcap", mcap_file), ("ros1", ros1_file)])
def test_a_chunk_of_too_many_records_is_refused(tmp_path, monkeypatch, name, module):
    monkeypatch.setattr(module, "MOST_RECORDS", 2)
    with pytest.raises(InputError, match="records"):
        PARSERS[name].read(PARSERS[name].samples(tmp_path)[0], tmp_path)


def test_an_image_that_claims_gigabytes_is_refused_or_read_under_a_cap(tmp_path):
    """Its pixels are whole, and Pillow 13.1 reads them without asking for the gigabytes."""
    assert run(CASES["map: false length"], tmp_path)[1] in ("", "too slow", "exit 0: ")


@pytest.mark.parametrize(
    "name", ["bag: image bomb", "metadata: values", "definition: IDL's brackets", "eval: runs"]
)
def test_a_command_says_what_it_will_not_take_on(tmp_path, name):
    assert run(CASES[name], tmp_path)[1] in ("", "too slow")


def test_the_brackets_of_annotations_and_of_prose_do_not_count_as_nested(tmp_path):
    definition = IDL.replace("// generated", "// in (0, 1] or (2, 3]").replace("(short)", "((a))")
    (path := tmp_path / "a.mcap").write_bytes(write_mcap([NOTE], definition))
    assert Bag(path).last_before("/note", 0).decode().text == "abc"


@pytest.mark.parametrize(("cell", "x"), [(math.inf, 0.0), (0.0, 0.0), (0.05, math.nan)])
def test_a_map_in_a_message_has_the_limits_of_one_in_a_file(cell, x):
    message = STORED.OccupancyGrid(data=[0])
    info = message.info
    info.width, info.height, info.resolution, info.origin.position.x = 1, 1, cell, x
    with pytest.raises(InputError, match=r"cells of 0\.001 to 10 m"):
        read_map(message)


@pytest.mark.parametrize(("beams", "taken"), [(100_000, True), (100_001, False)])
def test_a_scan_of_too_many_beams_is_not_read(beams, taken):
    scan = Scan(0.0, 0.0, math.tau / beams, 0.1, 3.5, np.ones(beams, np.float32))
    assert bool(Lidar(load_robot("burger").lidar).read(scan)) == taken


def test_a_view_is_not_taken_for_a_bags_table(tmp_path):
    with pytest.raises(InputError, match="not a bag"):
        Bag(write_case(CASES["bag: endless view"], tmp_path))


@pytest.mark.parametrize(
    "definition",
    [
        "string[4000000000] words",
        "T0 t" + "".join(f"{NEXT_TYPE}T{i}\nT{i + 1}[9] t" for i in range(6)) + f"{NEXT_TYPE}T6\n",
    ],
    ids=["long", "nested"],
)
def test_a_type_that_comes_to_too_many_fields_does_not_decode(tmp_path, definition):
    (path := tmp_path / "a.mcap").write_bytes(write_mcap([b"\0\1\0\0"], definition))
    bag = Bag(path)
    assert list(bag.decoded(bag.topics)) == []
    assert "over 10,000 fields" in bag.warnings[0]


def test_four_bytes_do_not_decode_as_billions_of_empty_messages(tmp_path):
    with Writer(path := tmp_path / "a.bag") as writer:
        definition = f"Void[] voids{NEXT_TYPE}Void\n"
        writer.write(
            writer.add_connection("/a", TYPE, msgdef=definition, md5sum="0"), 0, b"\xff" * 4
        )
    bag = Bag(path)
    assert list(bag.decoded(bag.topics)) == []
    assert "hold nothing" in bag.warnings[0]


def test_merging_takes_time_in_proportion_and_the_first_wins(tmp_path):
    def seconds(count):
        rows = "".join(f"- {{k{i}: 1, same: {i}}}\n" for i in range(count))
        (path := tmp_path / "a.yaml").write_text(f"<<:\n{rows}")
        began = time.process_time()
        assert Document(path).data["same"] == 0
        return time.process_time() - began

    assert seconds(10_000) < 40 * seconds(1000)


def test_twist_mux_files_share_their_limit(tmp_path):
    for name in "ab":
        locks = ", ".join(f"{name}{i}: {{topic: t, timeout: 0, priority: 1}}" for i in range(20))
        (tmp_path / name).write_text(f"mux: {{ros__parameters: {{locks: {{{locks}}}}}}}")
    with pytest.raises(InputError, match="b:1: the twist_mux files together"):
        Library([tmp_path / "a", tmp_path / "b"])


@pytest.mark.parametrize("name", ["pad", "weights", "fears"])
def test_whole_numbers_may_be_in_quotes(tmp_path, name):
    parser = PARSERS[name]
    sample = parser.samples(tmp_path)[0]
    quoted = re.sub(rb": (\d+)$", rb': "\1"', sample, flags=re.MULTILINE)
    assert quoted != sample
    assert parser.read(quoted, tmp_path) == parser.read(sample, tmp_path)


@pytest.mark.parametrize("key", ["map", "robot"])
@pytest.mark.parametrize("path", ["~nobody-has-this-name/a", "x" * 300], ids=["home", "long"])
def test_an_impossible_path_is_refused_at_its_line(tmp_path, key, path):
    with pytest.raises(InputError, match=r"input\.yaml:2"):
        PARSERS["scenario"].read(f"time_limit: 1\n{key}: {path}".encode(), tmp_path)
