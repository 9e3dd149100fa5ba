"""What the executive accepts from the learner."""

from pydantic import ValidationError

from heed.errors import InputError
from heed.executive.weights import Weights
from heed.files.document import describe
from heed.messages.keyframes import read_taught
from heed.messages.types import Message
from heed.teaching.weights_file import WeightsFile


def read_snapshot(message: Message) -> Weights:
    """Refuse what a weights file may not hold either."""
    try:
        return WeightsFile.of(read_taught(message)).weights
    except ValidationError as error:
        raise InputError(describe(error.errors()[0])[1]) from None
