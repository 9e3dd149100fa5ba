"""Long-term memory: the schemas, signals and standing tasks of a set of task files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from heed.errors import InputError, Origin, unknown
from heed.executive.relays import SELF, velocity_signals
from heed.executive.schemas import (
    LEVELS,
    Action,
    Level,
    Need,
    Needs,
    Schema,
    Service,
    Signal,
    Standing,
    Step,
    TaskFile,
)
from heed.executive.syntax import parse_call
from heed.executive.terms import Call
from heed.executive.twist_mux import MAX_TOPICS, Mux, as_tasks, read_mux
from heed.files.document import Document
from heed.shipped import CONFIG

SHIPPED = "heed."
"""The prefix that names a shipped schema even where a user's has replaced it."""
NEED = Signal(timeout=2.0)
"""A need lapses to 0 when the motivation stage falls silent."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A schema with its head, and the place where it was written."""

    head: Call
    variadic: bool
    schema: Schema
    document: Document
    key: str

    @cached_property
    def folder(self) -> str:
        """Where a behaviour is looked for first."""
        return str(self.document.path.parent.resolve())

    def origin(self, *keys: str | int) -> Origin:
        return self.document.origin("schemas", self.key, *keys)


@dataclass(frozen=True)
class Declaration:
    """A fed signal, or a family of them such as `holding(object)`."""

    head: Call
    signal: Signal
    origin: Origin


class Library:
    def __init__(
        self,
        files: Iterable[str | Path],
        *,
        shipped: Iterable[Path] = (),
        aloof: Iterable[Path] = (),
    ) -> None:
        """Read task files. A schema, standing task or need replaces an earlier, shipped one.

        Args:
            aloof: shipped files whose schemas and signals have nothing to do with a user's of the
                same name. Shipped tasks go on calling the shipped schema; the signal is the user's.
        """
        self.entries: dict[str, Entry] = {}
        self.signals: dict[str, Declaration] = {}
        self.standing: dict[Call, list[tuple[Standing, Origin]]] = {}
        self.resources: list[str] = []
        self._needs: dict[str, tuple[Level, Need, Origin]] = {}
        self.taken: set[str] = set()
        """The names of the aloof files that a user's files have for their own."""
        self._free_signals: set[str] = set()
        for path in aloof:
            self._read([path])
        self._free_signals = {name for name in self.signals if not name.startswith("need.")}
        free_schemas = set(self.entries)
        for path in shipped:
            self._read([path])
        originals = dict(self.entries)
        self.entries |= {SHIPPED + name: entry for name, entry in originals.items()}
        standing = dict(self.standing)
        self._read(files)
        self.taken |= {name for name in free_schemas if self.entries[name] is not originals[name]}
        if self.taken:
            self._keep_aloof(originals, standing)

    @property
    def names(self) -> list[str]:
        return [name for name in self.entries if not name.startswith(SHIPPED)]

    @property
    def needs(self) -> Needs:
        return {
            level: {name: need for name, (own, need, _) in self._needs.items() if own == level}
            for level in LEVELS
        }

    @property
    def reported(self) -> list[tuple[Call, Origin]]:
        """The signals that every decision has to hold, since the needs are read from them."""
        needs = self._needs.values()
        return [(s, origin) for _, need, origin in needs for s in (need.signal, need.during) if s]

    @property
    def velocity_topics(self) -> list[str]:
        """For each, the host feeds TOPIC.forward, TOPIC.turn and TOPIC.live."""
        velocities = (entry.schema.velocity for entry in self.entries.values())
        return list(dict.fromkeys(v.topic for v in velocities if v and v.topic != SELF))

    @property
    def has_self_driving(self) -> bool:
        """Whether some action drives the base itself, and so needs none of Heed's sensors."""
        velocities = (entry.schema.velocity for entry in self.entries.values())
        return any(velocity and velocity.topic == SELF for velocity in velocities)

    @property
    def remotes(self) -> list[tuple[str, Action | Service, Origin]]:
        """The actions and services that the host may be asked to call."""
        return [
            (kind, remote, entry.origin(kind))
            for entry in dict.fromkeys(self.entries.values())
            for kind in ("action", "service")
            if (remote := getattr(entry.schema, kind))
        ]

    def declaration_of(self, signal: str) -> Declaration | None:
        """Return the declaration of a fed signal such as "door(lab)", if it has one."""
        call = Call(signal) if "(" not in signal else parse_call(signal)
        declared = self.signals.get(call.name)
        fits = declared and len(declared.head.arguments) == len(call.arguments)
        return declared if fits else None

    def entry_for(self, call: Call, origin: Origin | None, *, where: str = "") -> Entry:
        """Return the schema that a call names, or refuse its name or its number of arguments."""
        entry = self.entries.get(call.name)
        if entry is None:
            raise unknown("schema", call.name, self.names, origin, where=where)
        check_arity(call, entry.head, origin, variadic=entry.variadic)
        return entry

    def _keep_aloof(
        self, entries: dict[str, Entry], standing: dict[Call, list[tuple[Standing, Origin]]]
    ) -> None:
        """Turn these shipped schemas and standing tasks, and the needs, from the taken names."""

        def own(call: Call) -> Call:
            return call._replace(name=SHIPPED + call.name) if call.name in self.taken else call

        def turned(step: Step) -> Step:
            fallback = step.fallback and own(step.fallback)
            return step.model_copy(update={"task": own(step.task), "fallback": fallback})

        for name, entry in entries.items():
            steps = {entry.schema.children_key: tuple(map(turned, entry.schema.children))}
            self.entries[SHIPPED + name] = replace(
                entry, schema=entry.schema.model_copy(update=steps)
            )
            if self.entries[name] is entry:
                self.entries[name] = self.entries[SHIPPED + name]
        for call, same in standing.items():
            if self.standing[call] is same and own(call) != call:
                self.standing[own(call)] = [
                    (task.model_copy(update={"task": own(call)}), origin)
                    for task, origin in self.standing.pop(call)
                ]
        self._needs = {
            name: (level, need, origin)
            for name, (level, need, origin) in self._needs.items()
            if not (need.signal.name in self.taken and origin.file.is_relative_to(CONFIG))
        }

    def _read(self, paths: Iterable[str | Path]) -> None:
        entries: dict[str, Entry] = {}
        standing: dict[Call, list[tuple[Standing, Origin]]] = {}
        for document, file in _task_files(paths):
            self.resources += file.resources
            for i, (key, signal) in enumerate(file.signals.items()):
                origin = max(document.origin("signals", key), document.origin("signals", i))
                head = _head(key, origin)[0]
                if head.name in self._free_signals - self.taken:
                    self.taken.add(head.name)
                    del self.signals[head.name]
                self._declare(Declaration(head, signal, origin))
            for key, schema in file.schemas.items():
                origin = document.origin("schemas", key)
                entry = Entry(*_head(key, origin), schema, document, key)
                if (first := entries.setdefault(entry.head.name, entry)) is not entry:
                    cause = f"the schema '{entry.head.name}' is already defined at {first.origin()}"
                    raise InputError(f"{cause}. Remove or rename one.", origin)
                for name, signal in velocity_signals(schema.velocity).items():
                    self._declare(Declaration(Call(name), signal, entry.origin("velocity")))
            for i, task in enumerate(file.standing):
                standing.setdefault(task.task, []).append((task, document.origin("standing", i)))
            self._read_needs(document, file)
        self.entries |= entries
        self.standing |= standing

    def _read_needs(self, document: Document, file: TaskFile) -> None:
        for level, features in file.needs.items():
            for name, need in features.items():
                origin = document.origin("needs", level, name)
                if name in LEVELS:
                    raise InputError(f"'{name}' is a level. Choose another name.", origin)
                self._needs[name] = level, need, origin
                for each in (name, *LEVELS):
                    self._declare(Declaration(Call(f"need.{each}"), NEED, origin))

    def _declare(self, new: Declaration) -> None:
        first = self.signals.setdefault(new.head.name, new)
        if first.signal != new.signal or len(first.head.arguments) != len(new.head.arguments):
            cause = f"the signal '{new.head.name}' is declared differently at {first.origin}"
            raise InputError(f"{cause}. A signal has one provider.", new.origin)


def _task_files(paths: Iterable[str | Path]) -> Iterator[tuple[Document, TaskFile]]:
    """Yield each file's tasks. twist_mux's topics and locks may be spread over several files."""
    muxes: dict[Document, Mux] = {}
    for path in {Path(path).resolve(): path for path in paths}.values():
        document = Document(path)
        if mux := read_mux(document):
            muxes[document] = mux
        else:
            yield document, document.validate(TaskFile)
    if muxes:
        topics = {name: topic for mux in muxes.values() for name, topic in mux.topics.items()}
        locks = {name: lock for mux in muxes.values() for name, lock in mux.locks.items()}
        if max(len(topics), len(locks)) > MAX_TOPICS:
            cause = f"the twist_mux files together pass the limit of {MAX_TOPICS} topics or locks"
            raise InputError(cause, next(reversed(muxes)).origin())
        yield next(iter(muxes)), as_tasks(Mux.model_construct(topics=topics, locks=locks))


def check_arity(call: Call, head: Call, origin: Origin | None, *, variadic: bool = False) -> None:
    given, wanted = len(call.arguments), len(head.arguments)
    if given < wanted or (given > wanted and not variadic):
        form = Call(call.name, (*head.arguments, "...")) if variadic else head
        count = f"{'at least ' if variadic else ''}{wanted} argument{'' if wanted == 1 else 's'}"
        raise InputError(
            f"'{call.name}' takes {count}, but '{call}' has {given}. Write {form}.", origin
        )


def _head(text: str, origin: Origin) -> tuple[Call, bool]:
    """Return a name with its parameters, and whether the last repeats: `patrol(place, ...)`."""
    name, parameters = parse_call(text, origin)
    variadic = len(parameters) > 1 and parameters[-1] == "..."
    parameters = parameters[:-1] if variadic else parameters
    if len(set(parameters)) < len(parameters) or any(p[0] in '".' for p in parameters):
        raise InputError(f"the parameters of '{text}' must be distinct names", origin)
    return Call(name, parameters), variadic
