"""Short digests that are equal for answers which behave alike."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np

from .values import Array, Group, Model, Numbers, Other, Plot, Value


def fingerprint(values: Iterable[Value | str]) -> str:
    digest = hashlib.sha256()
    for value in values:
        for part in _parts(value):
            digest.update(part + b"|")
    return digest.hexdigest()[:16]


def _parts(value: Value | str) -> Iterator[bytes]:
    match value:
        case str():
            yield value.encode(errors="replace")
        case Array():
            yield _coarse(value.numbers)
            yield b"" if value.texts is None else repr(value.texts.ravel().tolist()).encode()
        case Group():
            yield from (part for item in value.items for part in _parts(item))
        case Model():
            yield _coarse(value.design.numbers if value.fitted is None else value.fitted)
        case Plot():
            yield from (_coarse(rows) for panel in value.panels for mark, rows in panel.layers if mark != "guide")
        case Other():
            yield value.type.encode()


def _coarse(numbers: Numbers) -> bytes:
    """Six digits of the largest element, so that two routes to one result agree."""
    scale = np.abs(numbers[np.isfinite(numbers)]).max(initial=0) or 1
    return f"{scale:.5e}".encode() + bytes((np.round(numbers / scale, 6) + 0.0).tobytes())
