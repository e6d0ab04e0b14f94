"""How and where notebooks run: the options of a run, and the seam behind which the kernels stand."""

import hashlib
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from grader.answers.plan import Plan
from grader.answers.run import Run
from grader.errors import UserError
from grader.gradebook.stored import digest
from grader.judging.key import Key
from grader.submissions.submission import Sizes

if TYPE_CHECKING:
    from grader.course import Course
    from grader.execution import Settings

_SOURCES = (".py", ".html", ".css")


class Runner(Protocol):
    """Runs one notebook and waits for it. It is called from `jobs` threads at once."""

    def run(self, plan: Plan, code: tuple[str, ...], files: Mapping[str, bytes], /) -> Run: ...


@dataclass(frozen=True)
class Options:
    """How a run is made."""

    jobs: int | None = None  # one per core
    limits: Mapping[str, Any] = field(default_factory=dict)  # fields of `Limits` that replace the assignment's
    sizes: Sizes = field(default_factory=Sizes)
    confined: bool = True
    warm: bool = True
    hidden: tuple[Path, ...] = ()  # kept from kernels, besides the solutions and the output folder
    rerun: bool = False  # even what has not changed
    replace: bool = False  # these attempts count even where later ones are on record
    simulated: bool = False
    runner: "Callable[[Settings], AbstractContextManager[Runner]] | None" = None  # kernels on this machine

    @property
    def workers(self) -> int:
        return self.jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def can_confine() -> bool:
    """For commands that run one's own code, and so carry on unconfined where they must."""
    from grader.execution import confinement_problem

    return confinement_problem() is None


def require_confinement(options: Options) -> None:
    """Another runner answers for the machines that it runs on."""
    from grader.execution import confinement_problem

    if options.confined and options.runner is None and (problem := confinement_problem()):
        raise UserError(
            f"Students' code cannot be confined here ({problem.rstrip('.')}); grade in WSL 2 or a Linux container, "
            "or pass --unconfined if you trust every notebook."
        )


def open_runner(course: "Course", options: Options, *hidden: Path) -> AbstractContextManager[Runner]:
    from grader.execution import Kernels, Settings

    paths = (course.root / "solutions", course.root / "datasets", *hidden, *options.hidden)
    settings = Settings(confined=options.confined, warm=options.warm, hidden=tuple(path.resolve() for path in paths))
    return (options.runner or Kernels)(settings)


def plan_within(key: Key, limits: Mapping[str, Any]) -> Plan:
    return replace(key.plan, limits=replace(key.limits, **limits))


def conditions(options: Options) -> str:
    """A digest of what can change a run besides its plan: confinement, our own probe and the installed packages."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    installed = sorted({path.name for folder in folders for path in folder.glob("*.dist-info")})
    return digest(options.confined, source_digest("answers", "execution", "kernel"), installed)


def source_digest(*stages: str) -> str:
    """Changes when an upgrade changes these parts of the grader."""
    package = Path(__file__).parent.parent
    paths = sorted(path for stage in stages for path in (package / stage).rglob("*.*") if path.suffix in _SOURCES)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
