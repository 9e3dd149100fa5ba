"""Makes the py_trees behaviour that a concrete schema names."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from string import Template
from typing import Any

import py_trees

from heed.errors import InputError, unknown
from heed.executive.library import Entry
from heed.executive.relays import SELF, VelocityRelay, remote_call
from heed.executive.terms import Bindings, text_of, value_of

_signature = cache(inspect.signature)


def check_leaf(entry: Entry) -> None:
    """Refuse a behaviour that cannot be imported, or that does not take its `params`."""
    schema = entry.schema
    bindings = {parameter: parameter for parameter in entry.head.arguments}
    for key in ("action", "service"):
        if remote := getattr(schema, key):
            _filled(remote.model_dump(), bindings, entry, key)
    if schema.behaviour is None:
        return
    make = _resolve(entry)
    signature = _signature(make)
    arguments = _arguments(make, entry, entry.key, bindings)
    if all(p.kind != p.VAR_KEYWORD for p in signature.parameters.values()):
        for key in arguments.keys() - signature.parameters.keys():
            origin = entry.origin("params", key)
            raise unknown("parameter", key, signature.parameters, origin, where=schema.behaviour)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        cause = f"{schema.behaviour} is {error}. Give it under 'params:'."
        raise InputError(cause, entry.origin("behaviour")) from None


def make_leaf(entry: Entry, name: str, bindings: Bindings) -> py_trees.behaviour.Behaviour:
    schema = entry.schema
    if schema.service:
        service = _filled(schema.service.model_dump(), bindings, entry, "service")
        return remote_call("service", *service.values(), drives=False)
    topic = schema.velocity.topic if schema.velocity else None
    if schema.action:
        action = _filled(schema.action.model_dump(), bindings, entry, "action")
        call = remote_call("action", *action.values(), drives=topic == SELF)
        if topic is None or topic == SELF:
            return call
        policy = py_trees.common.ParallelPolicy.SuccessOnOne()
        return py_trees.composites.Parallel(
            name, policy, [VelocityRelay(topic, schema.claims), call]
        )
    if topic:
        return VelocityRelay(topic, schema.claims)
    make = _resolve(entry)
    arguments = _arguments(make, entry, name, bindings)
    try:
        leaf = make(**arguments)
    except Exception as error:
        cause = f"{schema.behaviour} cannot be made for '{name}': {type(error).__name__}: {error}"
        raise InputError(cause, entry.origin("behaviour")) from error
    if not isinstance(leaf, py_trees.behaviour.Behaviour):
        cause = f"{schema.behaviour} gave a {type(leaf).__name__}, not a py_trees behaviour"
        raise InputError(cause, entry.origin("behaviour"))
    return leaf


def _resolve(entry: Entry) -> Callable[..., Any]:
    path, folder = str(entry.schema.behaviour), str(entry.document.path.parent.resolve())
    try:
        return _imported(path, folder)
    except Exception as error:
        cause = f"cannot import the behaviour '{path}': {type(error).__name__}: {error}"
        hint = "Write module.Class, with the module installed or beside this file."
        raise InputError(f"{cause}. {hint}", entry.origin("behaviour")) from error


@cache
def _imported(path: str, folder: str) -> Callable[..., Any]:
    """Import a class or function, from the installed packages or else from `folder`."""
    sys.path.append(folder)
    try:
        make: Callable[..., Any] = resolve_name(path)
    finally:
        sys.path.remove(folder)
    _signature(make)
    return make


def _arguments(make: Callable[..., Any], entry: Entry, name: str, bindings: Bindings) -> Any:
    named = {"name": name} if "name" in _signature(make).parameters else {}
    return named | _filled(entry.schema.params, bindings, entry, "params")


def _filled(value: Any, bindings: Bindings, entry: Entry, key: str) -> Any:
    """Return a value with each `$parameter` in it replaced by its argument."""
    if isinstance(value, dict):
        return {name: _filled(item, bindings, entry, key) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, bindings, entry, key) for item in value]
    if not isinstance(value, str):
        return value
    if not (value.startswith("$") and value[1:].isidentifier()):
        return Template(value).safe_substitute({p: text_of(a) for p, a in bindings.items()})
    if value[1:] not in bindings:
        known = (f"${parameter}" for parameter in bindings)
        raise unknown("parameter", value, known, entry.origin(key), where=f"'{entry.key}'")
    return value_of(bindings[value[1:]])
