"""Guilt: for giving a partner less than it expected. Floats or arrays, as in `mind`."""

import numpy as np

from heed.team.mind import Game, Mind, Values


def expected_payoff(game: Game, mind: Mind[Values]) -> Values:
    """Return what I think the partner expects to get: u(its likely deed, what it expects of me)."""
    return game.payoff(mind.forecast(game), mind.expectation)


def guilt(game: Game, mind: Mind[Values], *, own: Values, other: Values) -> Values:
    """Return how far my deed left the partner short, in units of payoff.

    g = max(0, min(expected, u(other, 1)) - u(other, own)), with the beliefs from before the deeds.
    I answer only for what my cooperating would have given it, so whoever cooperates feels none.
    """
    owed = np.minimum(expected_payoff(game, mind), game.helped(other))
    shortfall: Values = np.maximum(0.0, owed - game.payoff(other, own))
    return shortfall
