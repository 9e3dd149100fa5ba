import shutil
import sqlite3
import tempfile
from contextlib import closing

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from rosbags import rosbag1
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from bagged import EPOCH, STRING, said, text, write_bag, write_mcap
from heed.bags.reading.bag import Bag, Topic, UndecodableError
from heed.errors import InputError
from heed.messages.types import typestore

TALK = [("/latched", 0.0, "once"), *((f"/{'ab'[n % 2]}", n // 3 / 4, f"{n}") for n in range(60))]
KINDS = [(storage, mode) for storage in ("MCAP", "SQLITE3") for mode in ("NONE", "FILE", "MESSAGE")]


def talk(path, *how, messages=TALK):
    return write_bag(path, [(topic, time, text(words)) for topic, time, words in messages], *how)


def only(folder, pattern="*.db3"):
    [path] = folder.glob(pattern)
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def write_ros1(path, compression=None):
    store, writer = get_typestore(Stores.ROS1_NOETIC), rosbag1.Writer(path)
    writer.chunk_threshold = 300
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    with writer:
        names = ("/latched", "/a", "/b")
        connections = {it: writer.add_connection(it, STRING, typestore=store) for it in names}
        for topic, time, words in TALK:
            data = store.serialize_ros1(text(words), STRING)
            writer.write(connections[topic], EPOCH + round(time * 1e9), data)
    return path


def assert_holds_the_talk(bag):
    assert bag.topics == [Topic(*it) for it in (("/a", STRING, 30), ("/b", STRING, 30))] + [
        Topic("/latched", STRING, 1)
    ]
    assert (bag.start, bag.duration) == (EPOCH, 4.75)
    assert said(bag) == TALK
    assert said(bag, 1.0, 2.0) == [it for it in TALK if 1.0 <= it[1] <= 2.0]
    assert bag.last_before("/a", 1.5).decode().data == "20"
    assert bag.last_before("/latched", 99).decode().data == "once"
    assert bag.last_before("/a", -0.1) is None
    assert bag.last_before(None, 1.0) is None


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_every_kind_reads_alike_by_its_folder_its_metadata_or_its_file(tmp_path, kind):
    folder = talk(tmp_path / "bag", *kind).rename(tmp_path / "a bag #1?")
    for path in (folder, *folder.iterdir()):
        with Bag(path) as bag:
            assert_holds_the_talk(bag)
            assert bag.warnings == []


@pytest.mark.parametrize("compression", [None, "BZ2", "LZ4"])
def test_a_ros1_bag_reads_like_any_other(tmp_path, compression):
    assert_holds_the_talk(Bag(write_ros1(tmp_path / "old.bag", compression)))


def test_a_ros1_bag_that_is_cut_off_is_refused_with_the_cure(tmp_path):
    path = write_ros1(tmp_path / "old.bag")
    path.write_bytes(path.read_bytes()[:6000])
    with pytest.raises(InputError, match="rosbag reindex"):
        Bag(path)


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_reading_leaves_nothing_behind(tmp_path, monkeypatch, kind):
    folder = talk(tmp_path / "bag", *kind)
    if kind == ("SQLITE3", "NONE"):
        execute(only(folder), "PRAGMA journal_mode = WAL")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with Bag(folder) as bag:
        for _ in bag.read(bag.topics):
            assert set(folder.iterdir()) == before.keys()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert list(tmp_path.iterdir()) == [folder]


def test_messages_that_are_still_in_the_write_ahead_log_are_read(tmp_path):
    folder = talk(tmp_path / "bag", "SQLITE3")
    with closing(sqlite3.connect(only(folder), isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(
            "INSERT INTO messages SELECT id + 99, topic_id, timestamp, data FROM messages"
        )
        crashed = shutil.copytree(folder, tmp_path / "crashed")
    with Bag(crashed) as bag:
        assert len(said(bag)) == 2 * len(TALK)
        assert "was not closed" in bag.warnings[0]


def test_split_files_without_metadata_are_read_in_natural_order(tmp_path):
    for number in range(12):
        write_mcap(tmp_path / f"run_{number}.mcap", [("/a", 0, f"{number}")])
    bag = Bag(tmp_path)
    assert [words for _, _, words in said(bag)] == [f"{number}" for number in range(12)]
    assert bag.last_before("/a", 0).decode().data == "11"
    assert "no metadata.yaml" in bag.warnings[0]


def test_stale_metadata_hides_no_file_and_a_missing_or_empty_one_is_reported(tmp_path):
    folder = talk(tmp_path / "run")
    first = only(folder, "*.mcap").rename(folder / "run_0.mcap")
    metadata = folder / "metadata.yaml"
    metadata.write_text(
        "rosbag2_bagfile_information: {relative_file_paths: [run/run_0.mcap, run_1.mcap],"
        " topics_with_message_count: []}"
    )
    write_mcap(folder / "run_2.mcap", [("/a", 9.0, "late")])
    (folder / "run_3.mcap").touch()
    shutil.copy(first, folder / "backup.mcap")
    bag = Bag(folder)
    assert said(bag) == [*TALK, ("/a", 9.0, "late")]
    for words in ("run_1.mcap is listed", "run_2.mcap is not listed", "run_3.mcap: this file is"):
        assert words in " ".join(bag.warnings)


@pytest.mark.parametrize(
    "metadata", ["", "a: [", "[" * 10**6, "rosbag2_bagfile_information: 3"], ids=len
)
def test_unreadable_metadata_is_done_without(tmp_path, metadata):
    folder = talk(tmp_path / "bag", "SQLITE3")
    (folder / "metadata.yaml").write_text(metadata)
    bag = Bag(folder)
    assert_holds_the_talk(bag)
    assert "metadata.yaml cannot be read" in bag.warnings[0]


def test_what_is_no_bag_is_refused_with_a_way_on(tmp_path):
    talk(tmp_path / "monday")
    (tmp_path / "notes.db3").write_text("not a database at all")
    execute(tmp_path / "monday" / "other.sqlite", "CREATE TABLE people (name)")
    write_mcap(tmp_path / "tuesday.mcap", TALK)
    for name, words in [
        ("mondy", "Did you mean 'monday'"),
        ("notes.db3", "this is not a bag"),
        ("monday/other.sqlite", "this database is not a bag"),
        ("", r"several recordings. Name one: notes.db3, tuesday.mcap"),
    ]:
        with pytest.raises(InputError, match=words):
            Bag(tmp_path / name)


def test_a_topic_or_a_time_that_is_no_whole_number_counts_as_damage(tmp_path):
    path = only(talk(tmp_path / "bag", "SQLITE3"))
    execute(path, "UPDATE messages SET timestamp = id + (id = 5) / 2.0")
    bag = Bag(path)
    assert len(list(bag.read(bag.topics))) == 4
    assert "is read up to the damage" in bag.warnings[0]
    execute(path, "ALTER TABLE topics RENAME id TO former")
    execute(path, "ALTER TABLE topics ADD id")
    with pytest.raises(InputError, match="cut off or damaged"):
        Bag(path)


@pytest.mark.parametrize("lost", [1, 4096, 5000, 12288])
def test_a_database_that_is_cut_off_is_refused(tmp_path, lost):
    path = only(talk(tmp_path / "bag", "SQLITE3"))
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(InputError, match=r"cut off or damaged.*\.recover"):
        Bag(path.parent)


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_recorder_whose_clock_goes_back_is_reported_and_time_still_runs_on(tmp_path, storage):
    looped = [("/clock", time, "") for time in (100.0, 100.1, 0.0, 0.1)]
    bag = Bag(talk(tmp_path / "bag", storage, messages=looped))
    assert [time for _, time, _ in said(bag)] == [0.0, 0.1, 100.0, 100.1]
    assert "clock went back" in bag.warnings[0]


@given(st.integers(0, 10**18), st.integers(0, 999))
def test_a_message_is_found_again_by_its_own_time(tmp_path_factory, late, extra):
    messages = [("/a", 0, "first")] * 9 + [("/a", (late + extra) / 1e9, "last")]
    bag = Bag(write_mcap(tmp_path_factory.mktemp("bag") / "a.mcap", messages))
    *_, (_, time, _) = said(bag)
    assert said(bag, time, time)[-1][2] == bag.last_before("/a", time).decode().data == "last"


def test_a_bag_without_definitions_decodes_standard_types_and_heeds_own(tmp_path):
    store = get_typestore(Stores.ROS2_HUMBLE)
    store.register(get_types_from_msg("string data", "acme/msg/Secret"))
    store.register(get_types_from_msg("string data", "heed_ros/msg/Signals"))
    heeds = typestore()
    blank = bytes([0, 1, 0, 0]) + bytes(256)
    size = next(n for n in range(4, 256) if _decodes(heeds, blank[:n]))
    messages = [
        ("/a", 0, text("hello")),
        ("/heed/signals", 1, ("heed_ros/msg/Signals", blank[:size])),
        ("/secret", 2, ("acme/msg/Secret", blank[:9])),
    ]
    folder = write_bag(tmp_path / "bag", messages, "SQLITE3", store=store)
    execute(only(folder), "DROP TABLE message_definitions")
    bag = Bag(folder)
    hello, signals = (message.decode() for message in bag.decoded(bag.topics))
    assert hello.data == "hello"
    assert isinstance(signals, heeds.types["heed_ros/msg/Signals"])
    assert "does not define acme/msg/Secret" in bag.warnings[0]


def _decodes(store, data):
    try:
        return store.deserialize_cdr(data, "heed_ros/msg/Signals")
    except Exception:
        return None


IDL = "module std_msgs { module msg { struct String { string words; }; }; };"


@pytest.mark.parametrize(
    "definition",
    [("ros2msg", "string words"), ("ros2idl", f"{'=' * 80}\nIDL: std_msgs/msg/String\n{IDL}")],
    ids=["msg", "idl"],
)
def test_a_definition_inside_the_bag_comes_first(tmp_path, definition):
    bag = Bag(write_mcap(tmp_path / "a.mcap", TALK, definition))
    assert bag.last_before("/latched", 0).decode().words == "once"


def test_an_idl_definition_may_include_another(tmp_path):
    outer = IDL.replace("string words", "acme::msg::Inner inner")
    modules = {
        "std_msgs/msg/String": f'// generated\n#include "acme/msg/Inner.idl"\n\n{outer}',
        "acme/msg/Inner": IDL.replace("std_msgs", "acme").replace("String", "Inner"),
    }
    text = "".join(f"{'=' * 80}\nIDL: {name}\n{idl}\n" for name, idl in modules.items())
    bag = Bag(write_mcap(tmp_path / "a.mcap", TALK, ("ros2idl", text)))
    assert bag.last_before("/latched", 0).decode().inner.words == "once"


def test_messages_that_do_not_decode_are_counted_once(tmp_path):
    bad = [
        ("/a", 1, (STRING, b"\0\1\0\0\xff\xff\xff\x7f")),
        ("/a", 2, (STRING, b"\x28\xb5\x2f\xfd?")),
    ]
    bag = Bag(write_bag(tmp_path / "bag", [("/a", 0, text("good")), *bad]))
    assert [message.time for message in bag.decoded(["/a"])] == [0]
    with pytest.raises(UndecodableError, match=r"/a at 2\.00 s does not decode"):
        bag.last_before("/a", 5).decode()
    [warning] = bag.warnings
    assert warning.startswith("2 of the messages on /a did not decode, the first at 1.00 s")


def test_a_file_or_a_message_that_unpacks_to_too_much_is_refused(tmp_path):
    packer = zstandard.ZstdCompressor(level=1).compressobj(size=300 * 2**20)
    bomb = b"".join(packer.compress(bytes(2**20)) for _ in range(300)) + packer.flush()
    (tmp_path / "bomb.mcap.zstd").write_bytes(bomb)
    with pytest.raises(InputError, match="over 1000 times its size"):
        Bag(tmp_path / "bomb.mcap.zstd")
    with pytest.raises(InputError, match="limit of 256 MiB"):
        said(Bag(write_bag(tmp_path / "bag", [("/a", 0, (STRING, bomb))])))
