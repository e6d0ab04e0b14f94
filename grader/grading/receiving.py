"""Enter a download in the gradebook."""

from grader.gradebook import Register, counting, skipped_files
from grader.gradebook.attempts import hand_in
from grader.gradebook.book import storable
from grader.gradebook.stored import dump
from grader.gradebook.students import enrol
from grader.submissions.submission import Intake, Skipped

from .recognising import recognised
from .running import Options


def receive(register: Register, intake: Intake, options: Options) -> tuple[set[str], tuple[Skipped, ...]]:
    """The students whom this run's options are for, and the files that it passes over."""
    named, superseded = set(), []
    with register.transaction():
        intake = recognised(register, intake)
        for submission in intake.earlier:
            hand_in(register, submission, counts=False)
        for submission in intake.submissions:
            if hand_in(register, submission, counts=options.replace or None):
                named.add(storable(submission.student.id))
            elif later := counting(register, submission.student.id):
                reason = f"A later attempt is on record ({later.source}); pass --replace to count this one."
                superseded.append(Skipped(submission.source, reason))
        for absentee in intake.missing:
            enrol(register, absentee)
        everyone = {row[0] for row in register.select("students", "student, attempt") if row[1] is not None}
        skipped = (*intake.skipped, *superseded)
        whole_class = bool(intake.submissions) and everyone <= {each.student.id for each in intake.submissions}
        seen = {each.source for each in (*intake.submissions, *intake.earlier)} | {each.source for each in skipped}
        kept = () if whole_class else tuple(each for each in skipped_files(register) if each.source not in seen)
        register.set(skipped=dump(kept + skipped))
        if intake.submissions:
            register.set(simulated=options.simulated)
        elif options.limits or options.rerun:
            named = everyone
        for student in named if intake.submissions or options.limits else ():
            register.update("students", {"student": student}, limits=dump(options.limits))
    return named, skipped
