"""Follow a student's function through their helpers, to find the globals and library names that it uses."""

import contextlib
import dis
import functools
import os
import sys
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

_UNKNOWN = object()
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


@dataclass
class Reach:
    """`globals` are names in the notebook, bound or not; `words` are the names of what it borrows from libraries."""

    globals: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)


def reach(value: object, namespace: Mapping[str, Any]) -> Reach:
    found = Reach()
    seen: dict[int, object] = {}
    pending = [value]
    while pending:
        if id(each := pending.pop()) not in seen:
            seen[id(each)] = each
            with contextlib.suppress(Exception):  # an object may refuse to be looked at
                pending.extend(_parts(each, namespace, found))
    return found


def _parts(value: Any, namespace: Mapping[str, Any], found: Reach) -> Iterator[object]:
    """What a value leads to; a library's own things add their names and lead nowhere."""
    if isinstance(value, types.ModuleType):
        if not _is_students(value.__name__, namespace):
            found.words.update(value.__name__.split("."))
    elif isinstance(value, functools.partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif isinstance(value, types.MethodType | staticmethod | classmethod):
        yield value.__func__
    elif isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        yield from filter(callable, items if len(items) < 100 else ())
    elif isinstance(value, types.FunctionType) and (
        value.__globals__ is namespace or _is_students(value.__globals__.get("__name__"), namespace)
    ):
        yield from (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        enclosed = {}
        for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):
                enclosed[name] = cell.cell_contents
        yield from _loaded(value.__code__, value.__globals__, enclosed, namespace, found)
    elif _is_students((kind := value if isinstance(value, type) else type(value)).__module__, namespace):
        yield from (*kind.__bases__, *vars(kind).values(), *getattr(value, "__dict__", {}).values())
    elif callable(value) and (inner := _wrapped(value, namespace)) is not None:
        yield inner
    else:
        named = value if callable(value) and hasattr(value, "__name__") else kind
        found.words.update((named.__name__, str(getattr(named, "__module__", "")).partition(".")[0]))


def _loaded(
    code: types.CodeType,
    scope: Mapping[str, Any],
    enclosed: Mapping[str, object],
    namespace: Mapping[str, Any],
    found: Reach,
) -> Iterator[object]:
    """Everything that the code loads by name, following `a.b.c` through modules and imports."""
    known = dict(enclosed)
    top = module = _UNKNOWN
    for step in dis.get_instructions(code):
        operation, name = step.opname, step.argval
        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            if scope is namespace:
                found.globals.add(name)
            top = scope.get(name, _UNKNOWN)
        elif operation.startswith(("LOAD_FAST", "LOAD_DEREF")):
            top = known.get(name[-1] if isinstance(name, tuple) else name, _UNKNOWN)
        elif operation == "IMPORT_NAME":
            top = module = sys.modules.get(name, _UNKNOWN)
            if top is _UNKNOWN:
                found.words.update(name.split("."))
        elif operation in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            owner = module if operation == "IMPORT_FROM" else top
            top = vars(owner).get(name, _UNKNOWN) if isinstance(owner, types.ModuleType) else _UNKNOWN
            if not (isinstance(owner, types.ModuleType) and _is_students(owner.__name__, namespace)):
                found.words.add(name)
        elif operation in ("STORE_FAST", "STORE_DEREF"):
            known[name], top = top, _UNKNOWN
        elif operation != "EXTENDED_ARG":
            top = _UNKNOWN
        if top is not _UNKNOWN:
            yield top
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _loaded(constant, scope, known, namespace, found)


def _wrapped(value: object, namespace: Mapping[str, Any]) -> object:
    """The student's function inside a library's decorator, such as `lru_cache` or `vectorize`."""
    inner = getattr(value, "__wrapped__", None) or getattr(value, "pyfunc", None)
    return inner if _is_students(getattr(inner, "__module__", None), namespace) else None


def _is_students(module: object, namespace: Mapping[str, Any]) -> bool:
    if module in ("__main__", namespace.get("__name__", "__main__")):
        return True
    path = getattr(sys.modules.get(str(module)), "__file__", None)
    return bool(path) and not str(path).startswith(_STANDARD_LIBRARY) and "-packages" not in str(path)
