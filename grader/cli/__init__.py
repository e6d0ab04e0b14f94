"""The `grader` command. Each module holds one command and imports what it needs only when it runs."""

import atexit
import gc
import io
import sys

import typer

from grader.errors import UserError

from . import course, demo, export, grade, policy, pulls, release, review, setup, similar, student

# Rich's help formatting alone would take longer than the rest of `grader --help`.
app = typer.Typer(
    help="Notebook exercises on linear regression, and their autograder.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _commands() -> None:
    pass


app.command()(demo.demo)
app.command("list")(course.list_assignments)
app.command()(course.init)
app.command()(course.new)
app.command()(course.verify)
app.command()(release.release)
app.command()(grade.grade)
app.command()(review.review)
app.command()(policy.policy)
app.command()(policy.extend)
app.command()(student.override)
app.command()(student.history)
app.command()(student.forget)
app.command()(export.export)
app.command()(similar.similar)
app.command()(pulls.ci)
app.command()(pulls.pulls)
app.add_typer(setup.app, name="setup")


def main(args: list[str] | None = None) -> None:
    """Run one command and exit with its code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names go to terminals that cannot show them
    gc.set_threshold(50_000)  # by default, collections while the libraries load take a tenth of a regrade
    try:
        app(args, prog_name="grader")
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    finally:
        atexit.register(gc.freeze)  # or Python would search the libraries for garbage on its way out
