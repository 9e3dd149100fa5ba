"""Fuzzes each parser that Heed has of its own, with atheris: `pip install -e '.[bench]'`.

Each runs in a process of its own for some seconds of CPU, starting from the valid samples of
`bench.parsers`. Half of the mutations are libFuzzer's. The others put an awkward value in place of
a word or a number, since few random bytes get past the syntax. An input is a finding if it raises
anything but InputError, takes over 2 s of CPU, or takes the process past 500 MB.
"""

import argparse
import hashlib
import inspect
import multiprocessing
import os
import random
import resource
import signal
import sys
import time
import traceback
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

from bench.parsers import AWKWARD, PARSERS, WORD
from heed.errors import InputError

SLOW = 2.0
"""s of CPU."""
HUGE, CAP = 500 * 10**6, 2 * 10**9
"""Bytes in memory that are a finding, and the RLIMIT_DATA that protects the machine."""


class Slow(BaseException):
    """Passes through any `except Exception`."""


def _interrupt(*_: object) -> None:
    raise Slow


def _mutate(samples: list[bytes], data: bytes, most: int, seed: int) -> bytes:
    generator = random.Random(seed)
    if generator.random() < 0.5:  # most of what libFuzzer keeps is refused at its first fault
        data = generator.choice(samples)
    if generator.random() < 0.5 or not (words := list(WORD.finditer(data))):
        return atheris.Mutate(data, most)
    word = generator.choice(words)
    new = generator.choice([generator.choice(words)[0], *generator.sample(AWKWARD, 2)])
    return (data[: word.start()] + new + data[word.end() :])[:most]


def _instrument(modules: tuple[str, ...]) -> None:
    """Trace only the parser's own functions, since tracing is slow to set up."""
    for name, module in list(sys.modules.items()):
        if name.startswith(modules):
            own = [it for it in vars(module).values() if getattr(it, "__module__", "") == name]
            methods = [each for it in own if isinstance(it, type) for each in vars(it).values()]
            for function in (*own, *methods):
                if inspect.isfunction(function) and function.__module__ == name:
                    atheris.instrument_func(function)


def fuzz(name: str, folder: Path, options: argparse.Namespace) -> None:
    """Print a line, and end the process with the number of findings: libFuzzer never returns."""
    parser, found = PARSERS[name], dict[str, str]()
    counts = {"read": 0, "refused": 0}
    (corpus := folder / "corpus").mkdir()
    for i, sample in enumerate(samples := parser.samples(folder)):
        parser.read(sample, folder)
        (corpus / str(i)).write_bytes(sample)
    _instrument(parser.modules)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    signal.signal(signal.SIGPROF, _interrupt)
    end = time.process_time() + options.seconds

    def note(what: str, data: bytes) -> None:
        if what not in found:
            options.findings.mkdir(parents=True, exist_ok=True)
            path = options.findings / f"{name}-{hashlib.sha256(data).hexdigest()[:8]}"
            path.write_bytes(data)
            found[what] = f"\n    {what}: {path}"

    def attempt(data: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, SLOW)
        try:
            parser.read(data, folder)
            counts["read"] += 1
        except InputError:
            counts["refused"] += 1
        except (Exception, Slow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frames[0], *(it for it in frames if "/heed/" in it.filename)][-1]
            note(f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}", data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 > HUGE:
            note("too much memory", data)
        if time.process_time() > end:
            row = f"{name:12}{counts['read']:9}{counts['refused']:9}{len(found):10}"
            print(row + "".join(found.values()), flush=True)
            os._exit(min(len(found), 100))

    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # libFuzzer's progress
    flags = [f"-seed={options.seed}", "-max_len=65536", f"-artifact_prefix={options.findings}-"]
    atheris.Setup([name, *flags, str(corpus)], attempt, custom_mutator=partial(_mutate, samples))
    atheris.Fuzz()


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("parsers", nargs="*", help=f"default: all of {', '.join(PARSERS)}")
    arguments.add_argument("--seconds", type=float, default=15, help="of CPU, for each parser")
    arguments.add_argument("--seed", type=int, default=1)
    arguments.add_argument("--findings", type=Path, default=Path("fuzz-findings"))
    options = arguments.parse_args()
    print(f"{'parser':12}{'read':>9}{'refused':>9}{'findings':>10}", flush=True)
    failed = []
    for name in options.parsers or PARSERS:
        with TemporaryDirectory() as folder:
            context = multiprocessing.get_context("fork")
            process = context.Process(target=fuzz, args=(name, Path(folder), options))
            process.start()
            process.join()
        failed += [name] * bool(process.exitcode)
    print(f"Parsers with findings: {', '.join(failed) or 'none'} (target: none)")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
