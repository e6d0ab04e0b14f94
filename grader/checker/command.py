"""`python <assignment>_checker.py`, for a terminal or a student's CI."""

import argparse
import io
import json
import sys
from dataclasses import asdict
from pathlib import Path

from ..execution import KernelFault
from ..feedback import verdict_text
from ..judging.verdict import Status
from ..notebooks import Unreadable, read_notebook
from .packed import SECOND_KEY, packed_key
from .rerun import rehearse


def main(loader: Path) -> int:
    key = packed_key(SECOND_KEY)
    usual = loader.with_name(f"{key.assignment}.ipynb")
    parser = argparse.ArgumentParser(
        description="Rerun a saved notebook from the top in a fresh kernel, and score it on the public cases.",
        epilog="Exits 0 when nothing fails, 1 when something does, 2 for a bad file and 3 if the checker failed.",
    )
    parser.add_argument("notebook", nargs="?", type=Path, default=usual, help=f"default: {usual.name}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the verdicts to this file")
    parser.add_argument(
        "--files", type=Path, metavar="DIR", help="where your own files are; default: with the notebook"
    )
    arguments = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        notebook = read_notebook(arguments.notebook.read_bytes())
        rehearsal = rehearse(key, notebook, arguments.files or arguments.notebook.parent)
        print("\n\n".join([*map(verdict_text, rehearsal.to_show), rehearsal.summary()]))
        if arguments.json:
            arguments.json.write_text(json.dumps(asdict(rehearsal), indent=1), encoding="utf-8")
    except OSError as error:
        return _stop(2, f"{error.filename} cannot be opened ({error.strerror}); save it, or give its right path.")
    except Unreadable as error:
        return _stop(2, f"{arguments.notebook}: {error}")
    except KernelFault as fault:
        return _stop(3, f"The checker failed ({fault}). Is everything in requirements.txt installed?")
    return 3 if any(each.status == Status.GRADER_FAULT for each in rehearsal.exercises) else int(not rehearsal.passed)


def _stop(status: int, message: str) -> int:
    print(message, file=sys.stderr)
    return status
