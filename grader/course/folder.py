"""Find a course and its assignments. The solutions are imported only when a key is asked for."""

import difflib
import hashlib
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import UserError

if TYPE_CHECKING:
    from grader.judging.judge import Deviations, FollowThrough
    from grader.judging.key import ExerciseKey, Key

    from .draws import Draw
    from .solutions import Solutions

PACKAGE = Path(__file__).resolve().parents[1]
_KEY_MAKERS = ("answers", "authoring", "course", "judging", "notebooks", "regression", "sheets")
_EVALUATING = threading.RLock()  # references share pyplot, and loading swaps entries of sys.modules


@dataclass(frozen=True)
class Course:
    root: Path
    _loaded: dict[str, "Solutions"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def assignments(self) -> tuple[str, ...]:
        return tuple(sorted(path.stem for path in (self.root / "solutions").glob("[!_.]*.py")))

    def require(self, name: str) -> None:
        if name not in self.assignments:
            alike = difflib.get_close_matches(name.casefold(), self.assignments, 1)
            advice = f"did you mean {alike[0]}?" if alike else f"it has {', '.join(self.assignments) or 'none'}."
            raise UserError(f"The course has no assignment named {name!r}; {advice}")

    def notebook_path(self, name: str) -> Path:
        return self.root / "exercises" / f"{name}.ipynb"

    def solutions_path(self, name: str) -> Path:
        return self.root / "solutions" / f"{name}.py"

    def digest(self, name: str) -> str:
        """Changes with anything that the assignment's key is made from."""
        self.require(name)
        paths = [self.notebook_path(name), *(self.root / "solutions").rglob("*.py"), *self.root.glob("datasets/**/*")]
        paths += [path for package in _KEY_MAKERS for path in (PACKAGE / package).glob("*.py")]
        digest = hashlib.sha256()
        for path in sorted(paths):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()

    def solutions(self, name: str) -> "Solutions":
        from .solutions import load_solutions

        self.require(name)
        with _EVALUATING:
            if name not in self._loaded:
                self._loaded[name] = load_solutions(self.solutions_path(name), self.notebook_path(name))
            return self._loaded[name]

    def key(self, name: str, secret: str) -> "Key":
        """The instructor's key, with the hidden cases that this secret gives."""
        from .keys import hidden_key

        with _EVALUATING:
            return hidden_key(self.solutions(name), secret)

    def public_key(self, name: str, second_draw: bool = False) -> "Key":
        """A key that is safe to hand out: on the handout's data, or on the second public draw of it."""
        from .keys import public_key

        with _EVALUATING:
            return public_key(self.solutions(name), second_draw)

    def follow_through(self, name: str, secret: str) -> "FollowThrough":
        draws: list[Draw] = []

        def follow(exercise: str, deviations: "Deviations") -> "ExerciseKey | None":
            from .draws import hidden_draw
            from .follow_through import followed_key

            with _EVALUATING:
                if not draws:
                    draws.append(hidden_draw(self.solutions(name), secret))
                return followed_key(draws[0], exercise, deviations)

        return follow


def bundled_root() -> Path:
    """A wheel carries the course inside the package; a checkout has it beside the package."""
    return PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


def find_course(path: Path | None = None) -> Course:
    if path is None:
        return Course(Path.cwd() if _is_course(Path.cwd()) else bundled_root())
    if not _is_course(path):
        raise UserError(f"{path} is not a course, which has the folders exercises and solutions; see `grader init`.")
    return Course(path.resolve())


def _is_course(path: Path) -> bool:
    return (path / "exercises").is_dir() and (path / "solutions").is_dir()
