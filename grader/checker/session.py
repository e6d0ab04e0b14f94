"""What the student has run in this kernel. Cells go by the numbers that the notebook shows beside them."""

import linecache
import sys
import traceback
from dataclasses import replace
from typing import Any

from ..answers.plan import Request
from ..answers.run import Failure, Take
from ..kernel import probe
from ..kernel.failures import describe
from ..kernel.patches import Patches


class Session:
    """Outside IPython there is no history, and verdicts are printed."""

    def __init__(self) -> None:
        self.shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self.failures: dict[int, Failure] = {}
        if self.shell:
            self.shell.events.register("post_run_cell", self._note_failure)

    @property
    def code(self) -> tuple[str, ...]:
        return tuple(self.shell.history_manager.input_hist_raw[1:]) if self.shell else ()

    def take(self, namespace: dict[str, Any], request: Request) -> Take:
        """As the grader takes it, except that a failed call is placed among this session's cells."""
        if request.calls is None or not callable(namespace.get(request.name)):
            return probe.take(namespace, request, len(self.code))
        witness = _Witness()
        held = probe.hold(namespace, namespace, request, witness)
        outcomes = [
            replace(each, failure=self._placed(witness.error)) if each.failure and witness.error else each
            for each in held.call(request.calls)
        ]
        return Take(len(self.code), tuple(outcomes), True, held.forbidden)

    def _note_failure(self, result: Any) -> None:
        # Editors run cells of their own, which are kept out of the history.
        if result and result.info.store_history and (error := result.error_before_exec or result.error_in_exec):
            failure = self._placed(error)
            if result.error_before_exec and isinstance(error, SyntaxError) and error.lineno:
                failure = replace(failure, cell=len(self.code), line=error.lineno + _blank_lines(self.code[-1]))
            self.failures[len(self.code)] = failure

    def _placed(self, error: BaseException) -> Failure:
        """Each front end names its cells' files differently, so a cell is known by its text."""
        sources = self.shell.history_manager.input_hist_parsed if self.shell else []
        cells = {source.strip(): cell for cell, source in enumerate(sources) if source}
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if cell := cells.get("".join(linecache.getlines(frame.f_code.co_filename)).strip()):
                return replace(describe(error), cell=cell, line=line + _blank_lines(self.code[cell - 1]))
        return describe(error)


class _Witness(Patches):
    """Surrounds each call of the student's function, and so sees what it raised."""

    error: BaseException | None = None

    def __exit__(self, *raised: Any) -> None:
        self.error = raised[1]
        super().__exit__(*raised)


def _blank_lines(source: str) -> int:
    """IPython drops those that open a cell before it counts lines."""
    return source[: len(source) - len(source.lstrip())].count("\n")
