"""What the learner reads in a decision, and what the executive accepts from the learner."""

from pydantic import ValidationError

from heed.errors import InputError
from heed.executive.outline import Outline
from heed.executive.weights import Weights
from heed.files.document import describe
from heed.messages.decisions import read_proposals
from heed.messages.fields import read_stamp, read_values
from heed.messages.keyframes import read_taught
from heed.messages.types import Message
from heed.teaching.moments import Moment, situation_of
from heed.teaching.weights_file import WeightsFile


def read_moment(decision: Message, outline: Outline) -> Moment:
    opened = [edge.open for edge in decision.edges]
    return Moment.within(
        situation_of(outline, read_values(decision.activations), opened),
        read_stamp(decision.stamp),
        read_values(decision.signals),
        read_proposals(decision),
        dict(zip(decision.resources, decision.winners, strict=True)),
    )


def read_snapshot(message: Message) -> Weights:
    """Refuse what a weights file may not hold either."""
    try:
        return WeightsFile.of(read_taught(message)).weights
    except ValidationError as error:
        raise InputError(describe(error.errors()[0])[1]) from None
