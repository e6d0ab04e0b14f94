"""`grader similar`: list the pairs of submissions that are most alike."""

from typing import Annotated

import typer

from grader.errors import UserError

from . import options

Top = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many pairs to show.")]


def similar(
    assignment: options.Assignment,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
    top: Top = 20,
) -> None:
    """Rank the most alike pairs of graded submissions. Changes no grade."""
    from grader.feedback.wording import counted
    from grader.gradebook import is_simulated, open_gradebook, read_key
    from grader.similarity import rank, similar_json, similar_page, summary
    from grader.similarity.stored import stored_works

    from .summary import say

    with open_gradebook(out) as book:
        register = book.graded(assignment)
        key, simulated = read_key(register), is_simulated(register)
        ranking = rank(key, stored_works(register), top)
    page = out / assignment / "similar.html"
    try:
        page.parent.mkdir(exist_ok=True)
        page.write_text(similar_page(key, ranking, simulated), encoding="utf-8")
        page.with_suffix(".json").write_text(similar_json(key, ranking), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write to {page.parent} ({error.strerror}); mend that and try again.") from None
    say(f"{assignment}: {counted(ranking.compared, 'simulated submission' if simulated else 'submission')} compared.")
    if ranking.pairs:
        say("Rank  Score  Pair")
        for place, pair in enumerate(ranking.pairs, 1):
            say(f"{place:4}  {pair.score:5.0f}  {pair.students[0].id} and {pair.students[1].id}: {summary(pair)}")
        say(f"A typical student scores {ranking.typical:.0f} with their closest classmate. A ranking is not a finding.")
    else:
        say("No two share anything beyond the handout and what most of the class wrote.")
    say(f"Side by side: {page}")
