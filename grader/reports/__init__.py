"""The pages and files that grading leaves behind. Nothing here writes to disk.

`class_report` and `results_json` each go over the standings once. To load each student only once for everything,
feed a `ClassTally`, which keeps summaries alone:

    tally = ClassTally(key)
    for standing in standings:
        write("feedback/" + tally.add(standing), feedback_page(key, standing))
    write("report.html", tally_report(tally, skipped))
    write("results.json", tally_json(tally, skipped))
"""

from grader.reports.class_page import class_report, tally_report
from grader.reports.names import page_name
from grader.reports.results_file import results_json, tally_json
from grader.reports.student_page import feedback_page
from grader.reports.tally import ClassTally

__all__ = ["ClassTally", "class_report", "feedback_page", "page_name", "results_json", "tally_json", "tally_report"]
