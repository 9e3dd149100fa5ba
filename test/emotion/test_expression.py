from heed.emotion.expression import LIGHTS, LOOKS
from heed.emotion.mood import COLOURINGS


def test_every_mood_has_a_look():
    assert LOOKS.keys() == {"calm", "content", *COLOURINGS}


def test_no_two_moods_share_a_colour_or_a_pattern_however_the_robot_is_turned():
    def turns(lit):
        return frozenset(frozenset((i + by) % LIGHTS for i in lit) for by in range(LIGHTS))

    assert len({turns(look.lit) for look in LOOKS.values()}) == len(LOOKS)
    assert len({look.colour for look in LOOKS.values()}) == len(LOOKS)
