"""Serve the course's data files by base name, whichever folder or URL a notebook reads them from.

What a notebook saves to a folder of its author's machine is kept in its own, where it can be read back.
"""

import builtins
import functools
import io
import os
import pathlib
import re
import sys
import urllib.parse
import urllib.request
import urllib.response
from collections.abc import Callable, Iterable
from email.message import Message
from typing import Any

import numpy as np
import pandas as pd

from .stand_ins import is_own_folder

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_open = builtins.open


class DataFiles:
    """`originals` holds the course's files, and `work`, the notebook's own folder, a copy of each."""

    def __init__(self, names: Iterable[str], originals: str, work: str) -> None:
        self._names = {name.casefold(): name for name in names}
        self._originals, self._work = originals, work
        self._libraries = tuple(os.path.join(each, "") for each in sys.path if os.path.isabs(each) and each != work)
        self._written: set[str] = set()
        self._moved: dict[str, str] = {}
        self.served: list[str] = []  # the foreign paths asked for since this was last emptied

    def contents(self) -> dict[str, bytes]:
        return {name: pathlib.Path(self._work, name).read_bytes() for name in self._names.values()}

    def install(self) -> None:
        builtins.open = io.open = self._opening(_open)
        self._keep_saved(pd.core.generic.NDFrame, "to_csv", "path_or_buf")
        if figures := sys.modules.get("matplotlib.figure"):
            self._keep_saved(figures.Figure, "savefig", "fname")
        np.lib._datasource.open = self._opening(np.lib._datasource.open)
        urllib.request.urlopen = self._fetching(urllib.request.urlopen)
        for owner, name in (
            (os.path, "exists"),
            (os.path, "isfile"),
            (pathlib.Path, "exists"),
            (pathlib.Path, "is_file"),
        ):
            setattr(owner, name, self._finding(getattr(owner, name)))
        if adapters := sys.modules.get("requests.adapters"):
            adapters.HTTPAdapter.send = self._sending(adapters.HTTPAdapter.send)

    def _keep_saved(self, owner: type, method: str, parameter: str) -> None:
        real = getattr(owner, method)

        @functools.wraps(real)
        def saving(saved: object, *given: Any, **options: Any) -> Any:
            target, *rest = given or [options.pop(parameter, None)]
            if isinstance(target, str | os.PathLike):
                full = os.path.abspath(os.path.expanduser(target))
                if not is_own_folder(os.path.dirname(full)):
                    name = f"saved-{len(self._moved)}-{os.path.basename(full)}"
                    target = self._moved.setdefault(full, os.path.join(self._work, name))
            return real(saved, target, *rest, **options)

        setattr(owner, method, saving)

    def _saved_file(self, path: object) -> str | None:
        return self._moved.get(os.path.abspath(path)) if self._moved and isinstance(path, str | os.PathLike) else None

    def _course_file(self, path: object) -> str | None:
        """The course's file that a path stands for, unless the path is good as it is."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        text = os.fsdecode(path)
        where = urllib.parse.unquote(re.split("[?#]", text)[0]) if _URL.match(text) else text
        name = self._names.get(where.replace("\\", "/").rpartition("/")[2].casefold())
        if name is None:
            return None
        full = os.path.abspath(text)
        if full in self._written or full == os.path.join(self._work, name) or full.startswith(self._libraries):
            return None
        return os.path.join(self._originals, name)

    def _serve(self, path: Any) -> str | None:
        if (original := self._course_file(path)) and original != os.fsdecode(path):
            self.served.append(os.fsdecode(path))
        return original

    def _opening(self, real: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real)
        def opening(file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
            file = self._saved_file(file) or file
            if "r" in mode and "+" not in mode:
                return real(self._serve(file) or file, mode, *rest, **options)
            opened = real(file, mode, *rest, **options)
            if self._course_file(file):
                self._written.add(os.path.abspath(os.fsdecode(file)))
            return opened

        return opening

    def _finding(self, real: Callable[..., bool]) -> Callable[..., bool]:
        return lambda path, **options: real(path, **options) or bool(self._saved_file(path) or self._course_file(path))

    def _fetching(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def fetching(url: Any, *rest: Any, **options: Any) -> Any:
            address = getattr(url, "full_url", url)
            if original := self._serve(address):
                return urllib.response.addinfourl(_in_memory(original), Message(), address, 200)
            return real(url, *rest, **options)

        return fetching

    def _sending(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def sending(adapter: Any, request: Any, *rest: Any, **options: Any) -> Any:
            if not (original := self._serve(request.url)):
                return real(adapter, request, *rest, **options)
            response = sys.modules["requests"].Response()
            response.status_code, response.url, response.encoding = 200, request.url, "utf-8"
            response.request, response.raw = request, _in_memory(original)
            return response

        return sending


def _in_memory(path: str) -> io.BytesIO:
    with _open(path, "rb") as file:
        return io.BytesIO(file.read())
