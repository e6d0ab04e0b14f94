"""`python -m benchmarks [PART...]`: run the parts, and print each figure beside its target."""

import os
import platform
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from . import classroom, core, interfaces, marking, mishaps, peers
from .timing import FULL_CLASS, ROOT, Bench, Failed, compile_bytecode

PARTS = {
    "peers": peers.whole_class,
    "one": peers.one_notebook,
    "cold": classroom.cold_kernels,
    "confinement": classroom.confinement,
    "rerun": classroom.rerun,
    "scale": classroom.scale,
    "help": interfaces.help_text,
    "mishaps": mishaps.mishaps,
    "assignments": interfaces.assignments,
    "authoring": interfaces.authoring,
    "feedback": interfaces.feedback,
    "outputs": interfaces.outputs,
    "marking": marking.marking,
    "core": core.core,
}
PEERS = ROOT / ".peers"


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Default: all of {', '.join(PARTS)}.")] = None,
    students: Annotated[int, typer.Option(min=1, help="`mishaps` has twice as many, `scale` ten times.")] = FULL_CLASS,
    repeats: Annotated[int, typer.Option(min=1, help="Rounds to take the median of.")] = 1,
    cores: Annotated[int | None, typer.Option(min=1, help="Cores and workers for everyone. Default: all.")] = None,
    rows: Annotated[int, typer.Option(min=1000, help="The large table of `core`.")] = 1_000_000,
    peers_env: Annotated[Path, typer.Option(help="Where nbgrader and otter-grader are installed.")] = PEERS,
    keep: Annotated[Path | None, typer.Option(help="A new folder in which to leave classes and outputs.")] = None,
) -> None:
    """Measure the grader. Exits 1 if anyone's grades are wrong; a missed target is only printed."""
    if sys.platform != "linux":
        sys.exit("The benchmarks grade with confinement on, which needs Linux.")
    if unknown := [part for part in parts or () if part not in PARTS]:
        raise typer.BadParameter(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if keep and keep.exists():
        raise typer.BadParameter(f"{keep} exists; give --keep a new folder")
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    os.sched_setaffinity(0, allowed)
    print(f"{len(allowed)} cores, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start")
    compile_bytecode(Path(sys.executable), ROOT / "grader")
    failed = False
    with tempfile.TemporaryDirectory(prefix="benchmarks-") as scratch:
        for part in dict.fromkeys(parts or PARTS):
            print(f"\n{part}: {PARTS[part].__doc__}", flush=True)
            folder = (keep or Path(scratch)).resolve() / part
            folder.mkdir(parents=True)
            try:
                PARTS[part](Bench(folder, students, repeats, len(allowed), rows, peers_env.resolve()))
            except Failed as failure:
                print(f"  FAILED: {failure}", flush=True)
                failed = True
    raise typer.Exit(failed)


if __name__ == "__main__":
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False)
    app.command()(main)
    app()
