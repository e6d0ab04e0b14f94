"""`grader release`: write what students get."""

from pathlib import Path
from typing import Annotated

import typer

from . import options
from .course import Secrets, show_proof

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to hand out.")]
Worked = Annotated[bool, typer.Option("--solutions", help="Write the worked notebook instead, to a folder of its own.")]


def release(
    assignment: options.Assignment,
    out: Out,
    solutions: Worked = False,
    course: options.CourseDir = None,
    secrets: Secrets = 20,
) -> None:
    """Verify an assignment, then write its handout. Exits 1 on a flaw."""
    from grader.course import find_course
    from grader.handout.folder import require_place, write_handout, write_solutions
    from grader.verification.verify import verify

    found = find_course(course)
    require_place(found, out, solutions)
    (proof,) = verify(found, [assignment], secrets)
    show_proof(proof)
    if proof.flaws:
        print("Nothing was released. Mend the flaws and run again.")
        raise typer.Exit(1)
    for path in (write_solutions if solutions else write_handout)(found, assignment, out):
        print(f"Wrote {path}")
    print(f"{out} holds every answer; keep it from students." if solutions else f"Hand out {out} as it is.")
