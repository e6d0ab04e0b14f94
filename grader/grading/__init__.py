"""Join the stages: take submissions in, run and judge what changed, and write the outputs."""

from .outputs import Published, publish
from .running import Options, Runner, can_confine
from .single import grade_contents
from .whole_class import Graded, Progress, grade_intake, grade_paths

__all__ = [
    "Graded",
    "Options",
    "Progress",
    "Published",
    "Runner",
    "can_confine",
    "grade_contents",
    "grade_intake",
    "grade_paths",
    "publish",
]
