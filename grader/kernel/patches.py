"""Keep what a student does to builtins and libraries in force only while their own code runs."""

import builtins
import sys
from collections.abc import Iterable
from typing import Any

# The functions below run while the student's builtins are in force.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_DELETED = object()


class Patches:
    """A context in which the student's changes apply. Leaving it notes any new ones, and undoes them all."""

    def __init__(self, owners: Iterable[Any] = ()) -> None:
        self._pristine = [(owner, dict(vars(owner))) for owner in owners]
        self._changes: list[tuple[Any, str, object]] = []
        self._own_depth = self._depth = sys.getrecursionlimit()
        self._get_depth, self._set_depth = sys.getrecursionlimit, sys.setrecursionlimit
        self._entered = 0

    def adopt(self, owner: Any) -> None:
        """Take the owner's present state as the pristine one."""
        for known, pristine in self._pristine:
            if known is owner:
                pristine.update(vars(owner))

    def copy(self) -> "Patches":
        twin = Patches()
        vars(twin).update(vars(self), _entered=0)
        return twin

    def __enter__(self) -> None:
        self._entered += 1
        if self._entered == 1:
            self._own_depth = self._get_depth()
            try:
                self._set_depth(self._depth)
            except RecursionError:  # lower than the kernel's own stack
                self._depth = self._own_depth
            for owner, name, value in self._changes:
                if value is _DELETED:
                    delattr(owner, name)
                else:
                    setattr(owner, name, value)

    def __exit__(self, *_: object) -> None:
        self._entered -= 1
        if self._entered:
            return
        self._depth = self._get_depth()
        self._set_depth(self._own_depth)
        self._changes = []
        for owner, pristine in self._pristine:
            now = vars(owner)
            try:
                if now == pristine:
                    continue
            except Exception:  # a replacement may not compare
                pass
            for name, original in pristine.items():
                if (value := now.get(name, _DELETED)) is not original:
                    self._changes.append((owner, name, value))
                    setattr(owner, name, original)
            pristine.update(now)  # additions, such as lazily imported submodules, harm nothing
