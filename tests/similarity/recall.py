"""Print how many disguised copies are found: `python -m tests.similarity.recall [FIRST_SEED]`."""

import sys

from grader.similarity import rank
from tests.similarity import classes

FURTHER = ("padded", "restructured", "partly_own", "wrapped", "half_own", "respelled")


def found(seed, disguises):
    """How many of the 10 copies are among the top 15 pairs."""
    authors, planted = classes.simulated_class(seed, 200, disguises=disguises)
    pairs = rank(classes.KEY, (author.work() for author in authors), top=15).pairs
    return len(planted & {tuple(student.id for student in pair.students) for pair in pairs})


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 300
    trials = {"usual": classes.USUAL, "merged": (*classes.USUAL, classes.merged)}
    trials |= {name: (getattr(classes, name), *classes.USUAL) for name in FURTHER}
    for name, disguises in trials.items():
        counts = [found(seed, disguises) for seed in range(first, first + 10)]
        print(f"{name}: {sum(counts)} of 100; worst class {min(counts)} of 10")
