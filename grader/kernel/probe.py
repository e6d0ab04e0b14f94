"""Take an answer from a student's namespace, and leave the namespace as it was."""

import contextlib
import copy
import inspect
import random
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..answers.capture import capture
from ..answers.inputs import decode
from ..answers.plan import Plain, Request
from ..answers.run import Outcome, Take
from .failures import describe
from .output import Output
from .patches import Patches
from .reach import reach

SEED = 0

_CHANGEABLE = (list, dict, set, np.ndarray, pd.DataFrame, pd.Series, np.random.Generator, np.random.RandomState)


@dataclass(frozen=True)
class Held:
    """A function with its globals as they stood at one moment, so that it can be called later as if it were then."""

    name: str
    namespace: dict[str, Any]
    bindings: Mapping[str, Any]
    uses: frozenset[str]
    forbidden: tuple[str, ...]
    patches: Patches

    def changed(self) -> bool:
        """Whether the function may now give other results than it did."""
        return any(self.namespace.get(name) is not self.bindings.get(name) for name in self.uses)

    def call(self, calls: Iterable[Plain]) -> Iterator[Outcome]:
        with _undisturbed(), _bound(self.namespace, self.bindings):
            for call in calls:
                yield _outcome(lambda call=call: self._call(call))  # type: ignore[misc]

    def _call(self, call: Plain) -> Plain:
        function, arguments = self.bindings[self.name], decode(call)
        by_name = {name: arguments.pop(name) for name in _keyword_only(function) if name in arguments}
        seed_randomness()
        with self.patches:
            result = function(*arguments.values(), **by_name)
        return capture(result)


def take(namespace: dict[str, Any], request: Request, after_cell: int = 0) -> Take:
    """The answer as it stands now, with every call made at once."""
    if request.name not in namespace:
        return Take(after_cell)
    if request.calls is None or not callable(namespace[request.name]):
        return Take(after_cell, (read(namespace, request),))
    held = hold(namespace, namespace, request, Patches())
    return Take(after_cell, tuple(held.call(request.calls)), True, held.forbidden)


def read(bindings: Mapping[str, Any], request: Request) -> Outcome:
    with _undisturbed():
        return _outcome(lambda: capture(bindings[request.name], request.formula_data, bindings))


def hold(namespace: dict[str, Any], bindings: Mapping[str, Any], request: Request, patches: Patches) -> Held:
    held = dict(bindings)
    with _bound(namespace, held):
        found = reach(held[request.name], namespace)
    copies: dict[int, Any] = {}
    for name in found.globals:
        if isinstance(held.get(name), _CHANGEABLE):  # a later cell may change it in place, and so may a call
            with contextlib.suppress(Exception):
                held[name] = copy.deepcopy(held[name], copies)
    forbidden = tuple(name for name in request.forbid if name.rpartition(".")[2] in found.words)
    return Held(request.name, namespace, held, frozenset({request.name, *found.globals}), forbidden, patches)


def seed_randomness() -> None:
    random.seed(SEED)
    np.random.seed(SEED)


def close_figures() -> None:
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        pyplot.close("all")


def _keyword_only(function: Callable[..., object]) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # some built-in functions have no signature
        return []
    return [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]


def _outcome(produce: Callable[[], Plain]) -> Outcome:
    streams = sys.stdout, sys.stderr
    sys.stdout = printed = Output()
    sys.stderr = Output()
    try:
        with warnings.catch_warnings(action="ignore"):
            return Outcome(produce(), printed=printed.size > 0)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Outcome(failure=describe(error), printed=printed.size > 0)
    finally:
        sys.stdout, sys.stderr = streams
        close_figures()


@contextlib.contextmanager
def _bound(namespace: dict[str, Any], bindings: Mapping[str, Any]) -> Iterator[None]:
    now = dict(namespace)
    _rebind(namespace, bindings)
    try:
        yield
    finally:
        _rebind(namespace, now)


def _rebind(namespace: dict[str, Any], bindings: Mapping[str, Any]) -> None:
    namespace.update(bindings)
    for name in namespace.keys() - bindings.keys():
        del namespace[name]


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Set the student's open figures and random state aside, and put them back."""
    states = random.getstate(), np.random.get_state()
    registry = sys.modules.get("matplotlib._pylab_helpers")
    figures = registry.Gcf.figs if registry else {}
    aside = dict(figures)
    figures.clear()
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        figures.update(aside)
        random.setstate(states[0])
        np.random.set_state(states[1])
