"""`check`, as a notebook calls it."""

import contextlib
import difflib
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..answers.models import remember_training_data
from ..answers.run import Run
from ..feedback import score_table_text, verdict_html, verdict_text
from ..judging.causes import failed_definition
from ..judging.judge import TYPED
from ..judging.key import ExerciseKey, request_for
from ..judging.verdict import Kind, Status, Verdict
from ..notebooks import Cell, Notebook
from ..notebooks.names import checked_names
from .packed import FIRST_KEY, packed_key
from .saved import rerun_saved
from .session import Session
from .verdicts import CELL_NUMBER, public_verdicts, reworded, undecided

HIDDEN_CASES = "Hidden cases remain: the grader also calls this with other inputs."
FRESH_DRAW = "A fresh draw remains: the grader also runs this on other rows of data."
WRITTEN = "A person marks this answer. `check.before_submitting()` tells you whether it is found in the saved notebook."


class Check:
    """`check("name")` checks one answer on the public cases, and `check()` checks them all.

    `check.before_submitting()` reruns the saved notebook from the top.
    """

    def __init__(self, loader: Path) -> None:
        self._loader, self._session = loader, Session()
        self._key = packed_key(FIRST_KEY)
        self._exercises = {exercise.name: exercise for exercise in self._key.exercises}
        if any(map(_takes_scikit_learn, self._key.exercises)):
            with contextlib.suppress(ImportError):
                remember_training_data()
        verdict_html(Verdict("", Kind.VALUE, Status.CORRECT, 0, 0))  # so that the first check is as quick as the rest

    def __repr__(self) -> str:
        return f'Call it with a name, as in check("{next(iter(self._exercises))}"), or with none to check them all.'

    def __call__(self, *answers: object) -> None:
        shell = self._session.shell
        namespace = shell.user_ns if shell else sys._getframe(1).f_globals
        names = [] if answers else list(self._exercises)
        for answer in answers:
            names += (found := self._names_for(answer, namespace))
            if not found:
                print(self._unknown(answer))
        verdicts = self._verdicts(names, namespace) if names else []
        for verdict in verdicts:
            if answers or verdict.status not in (Status.CORRECT, Status.NOT_ATTEMPTED):
                self._show(verdict)
        if not answers:
            print(f"{score_table_text(verdicts)}\nThese are the public cases. The grader also uses hidden ones.")

    def before_submitting(self, notebook: str | Path | None = None) -> None:
        """Rerun the saved notebook from the top in a fresh kernel, and print a score table."""
        rerun_saved(self._loader, self._key, self._session, notebook, self._show)

    def _names_for(self, answer: object, namespace: dict[str, Any]) -> list[str]:
        if isinstance(answer, str) and answer in self._exercises:
            return [answer]
        bound = [name for name in self._exercises if name in namespace and namespace[name] is answer]
        # Several names may hold one object, such as the `...` of their stubs.
        written = checked_names(code[-1]) if (code := self._session.code) else None
        return [name for name in bound if name in (written or ())] or bound

    def _unknown(self, answer: object) -> str:
        if not isinstance(answer, str):
            return f"That is not one of your answers. {self!r}"
        names = {name.casefold(): name for name in self._exercises}
        alike = difflib.get_close_matches(answer.casefold(), names, 1)
        advice = f'Did you mean check("{names[alike[0]]}")?' if alike else f"They are {', '.join(names.values())}."
        return f"No exercise is named {answer!r}. {advice}"

    def _verdicts(self, names: Sequence[str], namespace: dict[str, Any]) -> list[Verdict]:
        session = self._session
        needed = {*names, *(earlier for name in names for earlier in self._exercises[name].depends)}
        with self._nothing_shown():
            takes = {
                name: (session.take(namespace, request_for(each)),) if name in needed else ()
                for name, each in self._exercises.items()
                if each.kind != Kind.WRITTEN
            }
        run, history = Run(takes, session.failures), Notebook(tuple(Cell("code", each) for each in session.code))
        verdicts = {verdict.name: verdict for verdict in public_verdicts(self._key, history, run)}
        return [reworded(self._in_context(verdicts[name], run), _in_session) for name in dict.fromkeys(names)]

    def _in_context(self, verdict: Verdict, run: Run) -> Verdict:
        exercise, code = self._exercises[verdict.name], self._session.code
        if exercise.kind == Kind.WRITTEN:
            return undecided(verdict, WRITTEN)
        missed = verdict.status in (Status.WRONG, Status.MISTAKE) and verdict.message != TYPED
        if exercise.kind == Kind.VALUE and missed and (changed := self._changed_file()):
            return undecided(
                verdict,
                f"Your `{changed}` is not the handout's any more, so this cannot be checked here. "
                "Put the handout's copy back and run the notebook from the top. The grader brings its own copy.",
            )
        if not verdict.cases and verdict.score is not None:
            return verdict
        notes = [*verdict.notes, *self._what_remains(exercise, verdict)]
        if cell := failed_definition(code, run, verdict.name, len(code)):
            notes.insert(0, f"Cell {cell} ended in an error, so this may be an earlier version of `{verdict.name}`.")
        return replace(verdict, notes=tuple(notes))

    def _what_remains(self, exercise: ExerciseKey, verdict: Verdict) -> list[str]:
        if exercise.kind == Kind.FUNCTION:
            return [HIDDEN_CASES]
        return [FRESH_DRAW] if exercise.kind == Kind.VALUE and verdict.cases and self._key.files else []

    def _changed_file(self) -> str | None:
        for name, text in self._key.files.items():
            path = Path(name) if Path(name).is_file() else self._loader.with_name(name)
            try:
                if path.is_file() and not pd.read_csv(path).equals(pd.read_csv(io.StringIO(text))):
                    return name
            except (OSError, ValueError):
                return name
        return None

    def _nothing_shown(self) -> contextlib.AbstractContextManager[Any]:
        """A function may call `plt.show()` or `display`."""
        if not self._session.shell:
            return contextlib.nullcontext()
        from IPython.utils.capture import capture_output

        return capture_output(stdout=False, stderr=False)

    def _show(self, verdict: Verdict) -> None:
        if not self._session.shell:
            print(verdict_text(verdict))
            return
        from IPython.display import display

        display({"text/html": verdict_html(verdict), "text/plain": verdict_text(verdict)}, raw=True)


def _takes_scikit_learn(exercise: ExerciseKey) -> bool:
    """The grader accepts its models whether or not the notebook suggests them."""
    may_be_model = exercise.form_only or any(case.expected["kind"] == "model" for case in exercise.cases)
    return may_be_model and exercise.rule.library != "statsmodels"


def _in_session(text: str) -> str:
    """The judge speaks of a whole notebook, but here it has seen only the cells that were run, in that order."""
    return CELL_NUMBER.sub(r"\1 [\2]", text).replace("No cell defines", "No cell that you have run defines")
