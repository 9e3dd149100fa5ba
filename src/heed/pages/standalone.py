"""Packs a page's styles, modules and data into one file that can load nothing else."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def standalone(page: str, styles: Sequence[str], module: str, data: object) -> str:
    """Return the HTML of a template in `STATIC`.

    The data is JSON, gzipped and in base 64: small, and no name in it can be taken for markup.
    The modules become one, so their top-level names must differ.
    """
    style = "\n".join(map(_read, styles))
    script = "\n".join(IMPORT.sub("", _read(name)) for name in _imported_first(module))
    packed = gzip.compress(
        json.dumps(data, separators=(",", ":"), allow_nan=False).encode(), 6, mtime=0
    )
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return Template(_read(page)).substitute(
        policy=policy, style=style, script=script, data=base64.b64encode(packed).decode()
    )


def _imported_first(module: str) -> list[str]:
    needed = [name for each in IMPORT.findall(_read(module)) for name in _imported_first(each)]
    return list(dict.fromkeys([*needed, module]))


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
