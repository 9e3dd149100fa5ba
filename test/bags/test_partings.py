from heed.bags.partings import MOST, Parting, Partings


def test_the_same_difference_is_one_parting_until_a_lull():
    partings = Partings()
    for time in (1.0, 1.05, 1.3, 5.0):
        partings.add(time, {"forward": "a", "turn": "a"}, {"forward": "b", "turn": "b"})
    partings.add(5.05, {}, {"voice": "say"})
    assert partings.listed == [
        Parting(1.0, 1.3, ("forward", "turn"), "a", "b", 3),
        Parting(5.0, 5.0, ("forward", "turn"), "a", "b"),
        Parting(5.05, 5.05, ("voice",), "nobody", "say"),
    ]


def test_partings_beyond_the_limit_are_counted():
    partings = Partings()
    for time in range(MOST + 5):
        partings.add(time, {"turn": "a"}, {})
    assert (len(partings.listed), partings.count) == (MOST, MOST + 5)
