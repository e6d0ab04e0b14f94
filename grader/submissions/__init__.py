"""Find what each student handed in, in folders and in the downloads of learning-management systems."""

from grader.submissions.accompanying import pick_accompanying
from grader.submissions.intake import find_submissions
from grader.submissions.matching import Matches, match_students
from grader.submissions.roster import HEADINGS, read_roster, students_in
from grader.submissions.submission import Contents, Intake, Sizes, Skipped, Student, Submission

__all__ = [
    "HEADINGS",
    "Contents",
    "Intake",
    "Matches",
    "Sizes",
    "Skipped",
    "Student",
    "Submission",
    "find_submissions",
    "match_students",
    "pick_accompanying",
    "read_roster",
    "students_in",
]
