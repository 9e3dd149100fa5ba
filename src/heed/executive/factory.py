"""Makes the py_trees behaviour that a concrete schema names."""

import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import py_trees

from heed.errors import InputError, Origin, unknown
from heed.executive.library import SHIPPED, Entry
from heed.executive.relays import RemoteCall, VelocityRelay
from heed.executive.terms import Bindings, text_of, value_of, with_arguments

_signature = cache(inspect.signature)


def check_leaf(entry: Entry) -> None:
    """Refuse a behaviour that cannot be imported, or that does not take its `params`."""
    schema = entry.schema
    bindings = {parameter: parameter for parameter in entry.head.arguments}
    _remote(entry, bindings)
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


def make_leaf(
    entry: Entry, name: str, bindings: Bindings, caller: Origin | None
) -> py_trees.behaviour.Behaviour:
    """Return a new leaf. If it refuses its arguments, the blame goes to `caller`."""
    schema = entry.schema
    topic = schema.velocity.topic if schema.velocity else None
    if remote := _remote(entry, bindings):
        return RemoteCall(*remote, topic, schema.claims, _handling(entry, bindings))
    if topic:
        return VelocityRelay(topic, schema.claims)
    make = _resolve(entry)
    arguments = _arguments(make, entry, name, bindings)
    try:
        leaf = make(**arguments)
    except Exception as error:
        detail = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        cause = f"{schema.behaviour} cannot be made for '{name}': {detail}"
        raise InputError(cause, caller or entry.origin("behaviour")) from error
    if not isinstance(leaf, py_trees.behaviour.Behaviour):
        cause = f"{schema.behaviour} gave a {type(leaf).__name__}, not a py_trees behaviour"
        raise InputError(cause, entry.origin("behaviour"))
    if not hasattr(leaf, "children"):
        cause = f"{schema.behaviour}.__init__ has to call super().__init__()"
        raise InputError(cause, entry.origin("behaviour"))
    return leaf


def _remote(entry: Entry, bindings: Bindings) -> tuple[str, dict[str, Any]] | None:
    for kind in ("action", "service"):
        if call := getattr(entry.schema, kind):
            return kind, _filled(call.model_dump(), bindings, entry, kind)
    return None


def _handling(entry: Entry, bindings: Bindings) -> tuple[str, str] | None:
    """Return the pick or the drop that a schema replaces, or is `like`, with its object."""
    for call in filter(None, (entry.head, entry.schema.like)):
        name, arguments = call.bind(bindings)
        if (kind := name.removeprefix(SHIPPED)) in ("pick", "drop") and arguments:
            return kind, text_of(arguments[0])
    return None


def _resolve(entry: Entry) -> Callable[..., Any]:
    path = str(entry.schema.behaviour)
    try:
        return _imported(path, entry.folder)
    except Exception as error:
        cause = f"cannot import the behaviour '{path}': {type(error).__name__}: {error}"
        hint = "Write module.Class, with the module installed or beside this file."
        raise InputError(f"{cause}. {hint}", entry.origin("behaviour")) from error


@cache
def _imported(path: str, folder: str) -> Callable[..., Any]:
    """Import a class or function from `folder`, or else from the installed packages."""
    top = re.split("[.:]", path)[0]
    beside, loaded = PathFinder.find_spec(top, [folder]), sys.modules.get(top)
    if beside and beside.origin and loaded and beside.origin != getattr(loaded, "__file__", None):
        # Another folder's module has taken the name, so this one is loaded under a package.
        package = ModuleType(f"heed_leaves_{len(sys.modules)}")
        package.__path__ = [folder]
        sys.modules[package.__name__], path = package, f"{package.__name__}.{path}"
    sys.path.insert(0, folder)
    try:
        make: Callable[..., Any] = resolve_name(path)
    except AttributeError as error:
        # `resolve_name` takes a submodule that fails to import for one that is not there.
        if hasattr(error.obj, "__path__") and isinstance(error.obj, ModuleType):
            submodule = f"{error.obj.__name__}.{error.name}"
            if find_spec(submodule):
                import_module(submodule)
        raise
    finally:
        sys.path.remove(folder)
    _signature(make)
    return make


def _arguments(make: Callable[..., Any], entry: Entry, name: str, bindings: Bindings) -> Any:
    """Return the keyword arguments. A parameter that is annotated `str` gets text, even "101"."""
    parameters = _signature(make).parameters
    arguments = {"name": name} if "name" in parameters else {}
    for key, value in entry.schema.params.items():
        wants_text = key in parameters and parameters[key].annotation in (str, "str")
        as_text = wants_text and isinstance(value, str)
        filled = _filled(value, bindings, entry, "params")
        arguments[key] = with_arguments(value, bindings) if as_text else filled
    return arguments


def _filled(value: Any, bindings: Bindings, entry: Entry, key: str) -> Any:
    """Return a value with each `$parameter` in it replaced by its argument."""
    if isinstance(value, dict):
        return {name: _filled(item, bindings, entry, key) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, bindings, entry, key) for item in value]
    if not isinstance(value, str):
        return value
    if not (value.startswith("$") and value[1:].isidentifier()):
        return with_arguments(value, bindings)
    if value[1:] not in bindings:
        known = (f"${parameter}" for parameter in bindings)
        raise unknown("parameter", value, known, entry.origin(key), where=f"'{entry.key}'")
    return value_of(bindings[value[1:]])
