"""The settings of one assignment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.answers.plan import Limits

DataSource = Callable[[Any], Any] | str
"""A function from a random generator to a DataFrame, or the name of a CSV file in `datasets/`."""


@dataclass(frozen=True)
class Assignment:
    """Optional in a solutions file. `data` maps the file names that students read to their sources."""

    data: Mapping[str, DataSource] = field(default_factory=dict)
    fresh: bool = True  # grade on a fresh draw of the data, not on the handout's
    limits: Limits = field(default_factory=Limits)
    packages: Sequence[str] = ()  # modules that students need beyond the usual ones
