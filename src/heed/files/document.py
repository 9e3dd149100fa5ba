"""A YAML file that can say where each of its values was written."""

import reprlib
from functools import cached_property, reduce
from operator import getitem
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from heed.errors import InputError, Origin
from heed.files.model import BadKey, Model
from heed.files.parser import Keys, parse
from heed.files.paths import meant

M = TypeVar("M", bound=Model)

_EXPECTED = {
    "model_type": "keys with values",
    "dict_type": "keys with values",
    "tuple_type": "a list",
    "list_type": "a list",
    "float_parsing": "a number",
    "float_type": "a number",
    "string_type": "text",
}


class Document:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.data: Any
        self.data, self._lines = parse(self.path)

    @cached_property
    def _folded_lines(self) -> dict[Keys, int]:
        """Each key is folded once, and shared by all the values under it."""
        folded: dict[Keys, Keys] = {(): ()}
        for keys in filter(None, self._lines):
            folded[keys] = folded[keys[:-1]] + _folded(keys[-1:])
        return {folded[keys]: line for keys, line in self._lines.items()}

    def origin(self, *keys: str | int) -> Origin:
        """Return where a value was written or, if it was left out, the nearest one around it."""
        while keys:
            if line := self._lines.get(keys) or self._folded_lines.get(_folded(keys)):
                return Origin(self.path, line)
            keys = keys[:-1]
        return Origin(self.path, self._lines.get((), 1))

    def beside(self, written: str, *keys: str | int) -> Path:
        """Return the path that this file means by `written`, which stands under some keys."""
        return meant(written, self.path.parent, self.origin(*keys))

    def validate(self, model: type[M], *section: str | int) -> M:
        """Return the whole file, or the part under some keys, as a record."""
        data = reduce(getitem, section, self.data)
        try:
            return model.model_validate({} if data is None else data)
        except ValidationError as error:
            keys, cause = describe(error.errors(include_url=False)[0])
            raise InputError(cause, self.origin(*section, *keys)) from None


def describe(error: ErrorDetails) -> tuple[Keys, str]:
    """Return the keys of the value that failed validation, and the cause in a sentence."""
    keys = error["loc"]
    where = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
    if error["type"] == "missing":
        return keys, f"'{where}' is missing"
    if error["type"] == "value_error":
        cause = error["ctx"]["error"]
        keys = (*keys, cause.key) if isinstance(cause, BadKey) else keys
    elif error["input"] is None:
        cause = "the value is missing"
    elif error["type"] in _EXPECTED:
        cause = f"expected {_EXPECTED[error['type']]}, got {reprlib.repr(error['input'])}"
    else:
        rule = error["msg"].removeprefix("Input ").removeprefix("Tuple ")
        cause = f"{rule.replace(' after validation', '')}, got {reprlib.repr(error['input'])}"
    return keys, f"{where}: {cause}" if where else str(cause)


def _folded(keys: Keys) -> Keys:
    return tuple(key.lower() if isinstance(key, str) else key for key in keys)
