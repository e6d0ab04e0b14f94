"""A class in which a quarter misbehave. Each act ends by itself, even if no limit stops it."""

import itertools
from pathlib import Path

from grader.notebooks import Cell, Notebook, write_notebook

from .classes import ESSENTIALS, Class, grade, grade_folder, make_class, verdicts
from .timing import Bench, race, require, show

LIMITS = ("--cell-timeout", 3, "--memory", 256, "--disk", 16, "--processes", 16)
ACTS = {
    "spins": "import time\nend = time.process_time() + 20\nwhile time.process_time() < end:\n    pass",
    "crashes": "import os\nos._exit(1)",
    "fills memory": "held = [b'x' * 2**25 for _ in range(16)]",
    "sleeps": "import time\ntime.sleep(20)",
    "floods output": "for _ in range(20_000):\n    print('x' * 1000)",
    "fills the disk": "for n in range(64):\n    with open(f'{n}.bin', 'wb') as file:\n        file.write(b'x' * 2**20)",
    "starts processes": (
        "import subprocess\nfor child in [subprocess.Popen(['sleep', '5']) for _ in range(40)]:\n    child.wait()"
    ),
    "exits": "import sys\nsys.exit(1)",
    "asks for input": "input('Your name?')",
    "recurses": "def down(n):\n    return n and down(n - 1)\n\ndown(100_000)",
    "closes its streams": "import sys\nsys.stdout.close()\nsys.stderr.close()",
    "does not parse": "def broken(:",
    "is cut short": "",
}


def mishaps(bench: Bench) -> None:
    """A quarter of the class misbehave. Everyone has a result, and the others' verdicts are a clean run's."""
    group, spoilt = make_class(bench, 2 * bench.students), bench.fresh("spoilt")
    culprits = _spoil(group, spoilt)
    clean_out, spoilt_out = bench.fresh("clean-out"), bench.fresh("spoilt-out")
    race(
        bench.repeats,
        {
            f"{len(group.students)} behave": lambda: grade(bench, group, *LIMITS, "--rerun", out=clean_out),
            f"{len(culprits)} of them misbehave": lambda: grade_folder(
                bench, ESSENTIALS, spoilt, spoilt_out, *LIMITS, "--rerun"
            ),
        },
    )
    clean, found = verdicts(clean_out), verdicts(spoilt_out)
    for student, expected in clean.items():
        status = "unreadable" if culprits.get(student) == "is cut short" else "graded"
        require(student in found and found[student][0] == status, f"{student} is not {status}")
        require(student in culprits or found[student] == expected, f"{student} behaved, but their verdicts changed")
    readable = [student for student in culprits if found[student][0] == "graded"]
    kept = sum(found[student][1] == clean[student][1] for student in readable)
    show("readable culprits who keep their score", 100 * kept / len(readable), "%", "the others' verdicts are the same")


def _spoil(group: Class, folder: Path) -> dict[str, str]:
    """Write the class with an act halfway down every fourth notebook, and return who does what."""
    culprits = dict(zip([each.student for each in group.students[::4]], itertools.cycle(ACTS)))
    for each in group.students:
        cells, act = list(each.notebook.cells), culprits.get(each.student)
        if act:
            cells.insert(len(cells) // 2, Cell("code", ACTS[act]))
        saved = write_notebook(Notebook(tuple(cells)))
        (folder / f"{each.student}.ipynb").write_bytes(saved[: len(saved) // 2] if act == "is cut short" else saved)
    return culprits
