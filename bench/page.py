"""The generated parts of docs/performance.md. All else on the page is written by hand, and stays.

A benchmark's part lies between the lines `<!-- NAME -->` and `<!-- end -->`. It holds the figures
of the last run that passed, and after them what went wrong in a later run, if anything did.
"""

import os
import platform
import re
from itertools import groupby
from pathlib import Path
from textwrap import indent

from heed.files.atomic import write_atomically

MISHAP = "<!-- mishap -->\n"


def part(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=^<!-- {re.escape(name)} -->\n)(?:(?!<!-- end -->$).*\n)*", re.M)


def machine() -> str:
    """Return the cores, the Python and how busy the machine has been for the last minute."""
    said = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    # A virtual machine may give every generation of a processor the same name.
    family = f" (family {said['cpu family']})" if "cpu family" in said else ""
    return (
        f"{os.cpu_count()} cores of {said.get('model name', platform.machine())}{family},"
        f" Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}"
    )


def markdown(output: str) -> str:
    """Return what a benchmark printed: its Markdown tables as they are, and the rest verbatim."""
    lines = map(str.rstrip, output.splitlines())
    runs = groupby(lines, key=lambda line: line.startswith("|"))
    texts = (indent("\n".join(run).strip("\n"), "" if table else "    ") for table, run in runs)
    return "".join(f"\n{text}\n" for text in texts if text)


def record(page: Path, name: str, caption: str, output: str, *, passed: bool) -> None:
    """Replace a benchmark's figures, or keep them and tell of a run that did not pass."""

    def rewritten(old: re.Match[str]) -> str:
        kept = "" if passed else old[0].partition(MISHAP)[0] + MISHAP
        return f"{kept}{caption}\n{markdown(output)}\n"

    text = part(name).sub(rewritten, page.read_text("utf-8"))
    write_atomically(page, text, durable=True)
