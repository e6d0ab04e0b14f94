"""`grader review`: mark written answers, and groups of wrong ones, in a browser."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from . import options


def review(
    assignment: options.Assignment,
    out: options.Out = options.DEFAULT_OUT,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 0,
    names: Annotated[bool, typer.Option("--names", help="Show whose answer it is.")] = False,
    course: options.CourseDir = None,
) -> None:
    """Mark written answers, and groups of wrong ones, in a browser."""
    from grader.review import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(out, assignment, port=port, names=names) as address, suppress(KeyboardInterrupt):
        typer.echo(f"Open {address}")
        typer.echo("Each mark is saved at once. Press Ctrl-C here when you have finished.")
        while True:
            time.sleep(3600)
    typer.echo(f"The outputs in {out / assignment} hold every mark.")
