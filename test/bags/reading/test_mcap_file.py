import random
import struct
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap.writer import CompressionType, IndexType

from bagged import STORE, STRING, said, text, write_mcap
from heed.bags.reading import mcap_file
from heed.bags.reading.bag import Bag
from heed.errors import InputError

TALK = [("/rare" if n == 41 else f"/{'ab'[n % 2]}", n / 4, f"message {n}") for n in range(60)]
LAYOUTS = {
    "zstd": {},
    "lz4": {"compression": CompressionType.LZ4},
    "plain": {"compression": CompressionType.NONE},
    "unchunked": {"use_chunking": False},
    "unindexed": {"index_types": IndexType.NONE},
    "no message index": {"index_types": IndexType.CHUNK},
    "no statistics": {"use_statistics": False},
    "bare summary": {"repeat_channels": False, "repeat_schemas": False},
    "no crc": {"compression": CompressionType.NONE, "enable_crcs": False},
}
layouts = st.sampled_from(list(LAYOUTS))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return {name: write_mcap(folder / f"{name}.mcap", TALK, **it) for name, it in LAYOUTS.items()}


def chunks_of(path):
    with path.open("rb") as file:
        return make_reader(file).get_summary().chunk_indexes


def changed(path, data):
    copy = path.with_name("changed.mcap")
    copy.write_bytes(data)
    return copy


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_read_without_a_warning(whole, layout):
    bag = Bag(whole[layout])
    assert said(bag) == TALK
    assert [topic.count for topic in bag.topics] == [30, 29, 1]
    assert bag.warnings == []


def test_a_summary_with_an_impossible_count_is_done_without(whole):
    data = whole["no crc"].read_bytes()
    before, _, after = data.rpartition(struct.pack("<HQ", 2, 29))
    bag = Bag(changed(whole["no crc"], before + struct.pack("<HQ", 2, 2**63) + after))
    assert said(bag) == TALK
    assert [topic.count for topic in bag.topics] == [30, 29, 1]


@settings(max_examples=150)
@given(layouts, st.integers(8, 10**6), st.sampled_from([0, 4096]))
def test_a_file_cut_at_any_byte_is_read_up_to_the_cut(whole, layout, cut, zeros):
    data = whole[layout].read_bytes()
    data = data[: 8 + cut % (len(data) - 8)]
    bag = Bag(changed(whole[layout], data + bytes(zeros)))
    read = said(bag)
    assert read == TALK[: len(read)]
    assert sum(topic.count for topic in bag.topics) == len(read)
    assert bag.duration == (read[-1][1] if read else 0)
    [warning] = bag.warnings
    assert "is cut off" in warning
    kept = data.rstrip(b"\0") if zeros else data
    if layout in ("plain", "unchunked"):
        assert len(read) == sum(
            bytes(STORE.serialize_cdr(text(it[2]), STRING)) in kept for it in TALK
        )
    elif layout in ("zstd", "lz4"):
        chunks = chunks_of(whole[layout])
        ends = [
            it.message_end_time
            for it in chunks
            if it.chunk_start_offset + it.chunk_length <= len(kept)
        ]
        assert bag.start + round(bag.duration * 1e9) >= max(ends, default=0)


@settings(max_examples=300)
@given(layouts, st.integers(0, 10**6), st.binary(min_size=1, max_size=8))
def test_damage_anywhere_gives_messages_or_a_refusal(whole, layout, place, noise):
    data = bytearray(whole[layout].read_bytes())
    place %= len(data)
    data[place : place + len(noise)] = noise
    with suppress(InputError):
        bag = Bag(changed(whole[layout], data))
        assert len(list(bag.decoded(bag.topics))) <= len(TALK)


def test_a_damaged_chunk_is_left_out_and_reported(whole):
    data, chunk = bytearray(whole["plain"].read_bytes()), chunks_of(whole["plain"])[2]
    data[chunk.chunk_start_offset + chunk.chunk_length - 3] ^= 1
    bag = Bag(changed(whole["plain"], data))
    lost = range(chunk.message_start_time - bag.start, chunk.message_end_time - bag.start + 1)
    assert said(bag) == [it for it in TALK if round(it[1] * 1e9) not in lost]
    assert f"damaged chunk at byte {chunk.chunk_start_offset}" in bag.warnings[0]


def test_a_chunk_of_absurd_size_is_refused(whole):
    data = bytearray(whole["zstd"].read_bytes())
    struct.pack_into("<Q", data, chunks_of(whole["zstd"])[0].chunk_start_offset + 25, 2**60)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        said(Bag(changed(whole["zstd"], data)))


def test_a_file_that_grows_is_read_as_it_was_when_opened(whole):
    data = whole["plain"].read_bytes()
    bag = Bag(changed(whole["plain"], data[:2000]))
    before = said(bag)
    changed(whole["plain"], data)
    assert TALK[:5] == before[:5]
    assert said(bag) == before != TALK


@given(st.integers(0, 1000), st.floats(0, 20))
def test_chunks_that_overlap_are_merged_by_time_and_then_as_written(whole, seed, time):
    draw = random.Random(seed)
    messages = [("/a", 0.0, "")] + [("/a", draw.randrange(20), f"{n}") for n in range(40)]
    bag = Bag(write_mcap(whole["zstd"].with_name("shuffled.mcap"), messages))
    ordered = sorted(messages, key=lambda message: message[1])
    assert said(bag) == ordered
    expected = [words for _, at, words in ordered if at <= round(time, 9)][-1]
    assert bag.last_before("/a", time).decode().data == expected


@pytest.mark.parametrize("cut", [False, True])
def test_a_rare_topic_is_found_without_unpacking_the_rest(tmp_path, monkeypatch, cut):
    messages = [("/rare" if n == 500 else "/a", n, "words") for n in range(2000)]
    path = write_mcap(tmp_path / "a.mcap", messages)
    if cut:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    unpacked, unpack = [], mcap_file.unpack
    monkeypatch.setattr(mcap_file, "unpack", lambda *given: unpacked.append(1) or unpack(*given))
    bag = Bag(path)
    assert bag.last_before("/rare", 1999).time == 500
    assert bag.last_before("/a", 700.5).time == 700
    assert len(unpacked) <= (6 if cut else 2)


def test_a_bag_ten_times_as_long_is_read_in_the_same_memory(tmp_path):
    peaks = []
    for count in (600, 6000):
        messages = [("/a", n, "x" * 1000) for n in range(count)]
        path = write_mcap(tmp_path / "a.mcap", messages, chunk_size=2**18)
        tracemalloc.start()
        assert sum(1 for _ in Bag(path).read(["/a"])) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
