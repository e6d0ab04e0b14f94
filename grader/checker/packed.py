"""Read the keys that a release packs beside this module, and other records, with nothing but the standard library."""

import json
from dataclasses import is_dataclass
from enum import Enum
from importlib.resources import files
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ..judging.key import Key

T = TypeVar("T")

FIRST_KEY, SECOND_KEY = "key.json", "second_key.json"


def packed_key(name: str) -> Key:
    return rebuild(Key, (files(__package__) / name).read_bytes())


def rebuild(kind: type[T], text: bytes) -> T:
    """The reverse of `json.dumps(asdict(record))`."""
    record: T = _rebuilt(kind, json.loads(text))
    return record


def _rebuilt(kind: Any, value: Any) -> Any:
    parts = get_args(kind)
    if value is None:
        return None
    if get_origin(kind) is UnionType:
        return _rebuilt(parts[0], value)
    if get_origin(kind) is tuple:
        return tuple(map(_rebuilt, parts[:1] * len(value) if parts[-1] is ... else parts, value))
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _rebuilt(hint, value[name]) for name, hint in get_type_hints(kind).items()})
    return kind(value) if isinstance(kind, type) and issubclass(kind, Enum) else value
