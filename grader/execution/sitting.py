"""Run one notebook and take its answers, on as many kernels as its mishaps need.

No hidden input enters a kernel until every cell has run and every public call is made, so nothing that a student
is shown can carry one. Until then the kernel holds each function as it stood at its check cell.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from ..answers.plan import Plan, Request
from ..answers.run import Failure, Outcome, Run, Take
from ..notebooks.names import checked_names, defining_cells, parse
from .connection import Connection, Stopped
from .replies import failure_in, limit_failure, outcome_in, texts_in
from .watch import MIB

MAX_RESTARTS = 16  # for cells; a function costs at most one restart each time that it is taken
MAX_NOTES = 10
REPLAY_ALLOWANCE = 3  # all passes together may take this many times the notebook's limit

_DEFINITIONS = (ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Pass)


@dataclass(eq=False)
class _Taking:
    """One take, filled in as its outcomes arrive."""

    request: Request
    after_cell: int
    slot: str
    found: str = ""  # "nothing", "value" or "function"
    held: bool = False  # a kernel held the function, and so can tell whether it changed afterwards
    forbidden: tuple[str, ...] = ()
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def missing(self, hidden: bool) -> list[int]:
        count = len(self.request.calls or ()) if self.found in ("", "function") else 0
        return [at for at in range(count) if at not in self.outcomes and (at in self.request.hidden) == hidden]

    @property
    def done(self) -> bool:
        return bool(self.found) and not self.missing(True) and not self.missing(False)

    def give_up(self, failure: Failure) -> None:
        self.found = self.found or ("value" if self.request.calls is None else "function")
        for at in [0] if self.found == "value" else self.missing(False) + self.missing(True):
            self.outcomes[at] = Outcome(failure=failure)

    def take(self) -> Take:
        outcomes = tuple(outcome for _, outcome in sorted(self.outcomes.items()))
        return Take(self.after_cell, outcomes, self.found == "function", self.forbidden)


class Sitting:
    """What is known of one notebook so far. It outlives each kernel."""

    def __init__(self, plan: Plan, code: Sequence[str]) -> None:
        self._plan, self._limits, self._code = plan, plan.limits, code
        self._checks = _at_check_cells(plan.requests, code)
        self._finals: list[_Taking] | None = None
        self._failures: dict[int, Failure] = {}
        self._notes: dict[str, None] = {}
        self._reached = 0
        self._guilty: list[int] = []
        self._crashed: set[int | str] = set()
        self._step: int | _Taking | None = None
        self._step_began = self._wasted = self._spent = 0.0
        self._out_of_time = False

    def run(self, new_kernel: Callable[[], AbstractContextManager[Connection]]) -> Run:
        for _ in range(4 * (MAX_RESTARTS + len(self._plan.requests))):
            with new_kernel() as kernel:
                try:
                    self._pass(kernel)
                    break
                except Stopped as stop:
                    self._blame(stop, kernel)
            self._spent += kernel.watch.charged
            if self._spent > REPLAY_ALLOWANCE * self._limits.notebook_timeout:
                break
        return self._result()

    def _pass(self, kernel: Connection) -> None:
        printed = False
        for cell, source in enumerate(self._code, 1):
            if self._runs(cell, kernel):
                printed = self._run_cell(kernel, cell, source, printed)
            for taking in self._checks:
                if taking.after_cell == cell:
                    self._take(kernel, taking)
        if self._finals is None:
            self._begin(None, kernel)
            kernel.ask("changed", self._limits.call_timeout)
            self._finals = self._at_end(texts_in(kernel.receive(self._limits.call_timeout), "slots"))
        for taking in self._finals:
            self._take(kernel, taking)
        for taking in self._checks + self._finals:
            if positions := taking.missing(hidden=True):
                self._begin(taking, kernel)
                kernel.ask("call", self._limits.call_timeout, slot=taking.slot, calls=_inputs(taking, positions))
                self._collect(kernel, taking, positions)

    def _runs(self, cell: int, kernel: Connection) -> bool:
        """Past the limits on restarts or time, the only new cells to run are those that just define functions."""
        if cell in self._failures and self._failures[cell].limit:
            return False
        if cell <= self._reached:
            return True
        self._out_of_time |= self._wasted + kernel.watch.charged > self._limits.notebook_timeout
        if not self._out_of_time and len(self._guilty) < MAX_RESTARTS:
            return True
        if len(self._guilty) < MAX_RESTARTS + 2 and _only_defines(self._code[cell - 1]):
            return True
        if self._out_of_time:
            self._failures[cell] = self._overtime("came after the notebook had run")
        else:
            reason = f"came after {MAX_RESTARTS} cells that each reached a limit"
            self._failures[cell] = Failure("time", reason, cell, limit=True)
        return False

    def _run_cell(self, kernel: Connection, cell: int, source: str, printed_too_much: bool) -> bool:
        self._begin(cell, kernel)
        reply = kernel.run_cell(source, cell, self._seconds(cell))
        self._failures.pop(cell, None)
        if failure := failure_in(reply):
            self._failures[cell] = failure
        self._reached = max(self._reached, cell)
        for path in texts_in(reply, "served"):
            self._notes[f"Cell {cell} reads `{path.replace('`', '')}`; the course's file of that name was used."] = None
        too_much = isinstance(size := reply.get("printed"), int) and size > self._limits.output * MIB
        if too_much and not printed_too_much:
            self._notes[f"By cell {cell} the notebook had printed over {self._limits.output} MiB; it was cut."] = None
        return too_much or printed_too_much

    def _take(self, kernel: Connection, taking: _Taking) -> None:
        if taking.done and not (taking.held and self._finals is None):
            return
        self._begin(taking, kernel)
        request, positions, seconds = taking.request, taking.missing(hidden=False), self._limits.call_timeout
        wanted = {"name": request.name, "forbid": request.forbid, "formula_data": request.formula_data}
        calls = None if request.calls is None else _inputs(taking, positions)
        kernel.ask("take", seconds, slot=taking.slot, request=wanted, calls=calls, at_check=taking in self._checks)
        reply = kernel.receive(seconds)
        if reply.get("found") == "function" and calls is not None:
            taking.found, taking.held = "function", True
            taking.forbidden = tuple(name for name in request.forbid if name in texts_in(reply, "forbidden"))
            self._collect(kernel, taking, positions)
        elif taking.done:
            taking.held = False  # this pass went differently; the answer already taken stays
        elif reply.get("found") == "nothing":
            taking.found, taking.outcomes = "nothing", {}
        else:
            taking.found, taking.outcomes = "value", {0: outcome_in(reply, self._limits)}

    def _collect(self, kernel: Connection, taking: _Taking, positions: list[int]) -> None:
        for at in positions:
            reply = kernel.receive(self._limits.call_timeout)
            taking.outcomes[at] = outcome_in(reply, self._limits, hidden=at in taking.request.hidden)

    def _at_end(self, changed: list[str]) -> list[_Taking]:
        settled = {
            taking.request.name
            for taking in self._checks
            if taking.held and taking.slot not in changed and not _raised(taking)
        }
        requests = [request for request in self._plan.requests if request.name not in settled]
        return [_Taking(request, len(self._code), f"{request.name} at the end") for request in requests]

    def _begin(self, step: int | _Taking | None, kernel: Connection) -> None:
        self._step, self._step_began = step, kernel.watch.charged

    def _seconds(self, step: int | _Taking) -> float:
        limits = self._limits
        return min(limits.cell_timeout, limits.notebook_timeout) if isinstance(step, int) else limits.call_timeout

    def _blame(self, stop: Stopped, kernel: Connection) -> None:
        if (step := self._step) is None:
            self._finals = self._at_end([taking.slot for taking in self._checks])
            return
        place = step if isinstance(step, int) else step.slot
        if stop.limit == "crash" and place not in self._crashed:
            self._crashed.add(place)  # once may be the machine's doing
            return
        failure = limit_failure(stop.limit, self._limits, self._seconds(step), stop.reported)
        if isinstance(step, int):
            self._wasted += kernel.watch.charged - self._step_began
            self._failures[step] = replace(failure, cell=failure.cell or step)
            self._guilty.append(step)
        elif step.done:
            step.held = False
        else:
            step.give_up(failure)

    def _overtime(self, verb: str) -> Failure:
        return Failure("time", f"{verb} for more than {self._limits.notebook_timeout:g} s", limit=True)

    def _result(self) -> Run:
        takes: dict[str, tuple[Take, ...]] = {}
        for taking in self._checks + (self._at_end([]) if self._finals is None else self._finals):
            if not taking.done:
                taking.give_up(self._overtime("was not graded, as the notebook had run"))
            take, earlier = taking.take(), takes.get(taking.request.name, ())
            if not earlier:
                takes[taking.request.name] = (take,)
            elif replace(take, after_cell=earlier[0].after_cell) != earlier[0]:
                takes[taking.request.name] = (*earlier, take)
        ordered = {request.name: takes[request.name] for request in self._plan.requests}
        return Run(ordered, dict(sorted(self._failures.items())), tuple(self._notes)[:MAX_NOTES])


def _at_check_cells(requests: Sequence[Request], code: Sequence[str]) -> list[_Taking]:
    last: dict[str, int] = {}
    for cell, source in enumerate(code, 1):
        names = checked_names(source)
        last |= dict.fromkeys([request.name for request in requests] if names is None else names, cell)
    for request in requests:
        if request.name not in last and request.calls is not None and (at := _before_reuse(request.name, code)):
            last[request.name] = at
    return [_Taking(each, last[each.name], each.name) for each in requests if each.name in last and not each.last_only]


def _before_reuse(name: str, code: Sequence[str]) -> int | None:
    """Where a function with no check cell last stands, if the notebook goes on to use its name for something else."""
    binding = defining_cells(code, name)
    defined = max((cell for cell in binding if f"def {name}(" in code[cell - 1]), default=len(code))
    return next((cell - 1 for cell in binding if cell > defined), None)


def _inputs(taking: _Taking, positions: list[int]) -> list[object]:
    return [(taking.request.calls or ())[at] for at in positions]


def _raised(taking: _Taking) -> bool:
    return any(each.failure and not each.failure.limit for each in taking.outcomes.values())


def _only_defines(source: str) -> bool:
    tree = parse(source)
    return tree is None or all(isinstance(node, _DEFINITIONS) for node in tree.body)
