"""Dataclasses as JSON text. Reading ignores fields that it does not know, and fills in those that have a default."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


def dump(value: object) -> str:
    # Unlike pydantic's writer, json carries the NaNs and lone surrogates that a student's code can produce.
    return json.dumps(value, default=_plain, separators=(",", ":"))


def load(kind: type[T], text: str) -> T:
    return cast(T, _reader(cast(Any, kind)).validate_python(json.loads(text)))


def digest(*parts: object) -> str:
    return hashlib.sha256(dump(parts).encode()).hexdigest()


def now() -> str:
    return datetime.now(UTC).isoformat()


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind))


@cache
def _reader(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
