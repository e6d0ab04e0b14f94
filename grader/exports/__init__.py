"""Grades and feedback in the forms that leave the gradebook: an LMS's own sheet, plain tables, a zip of pages."""

from grader.exports.feedback import write_feedback_zip
from grader.exports.filling import Filled, fill_sheet
from grader.exports.lms import SYSTEMS
from grader.exports.tables import grades_csv, write_course, write_grades

__all__ = ["SYSTEMS", "Filled", "fill_sheet", "grades_csv", "write_course", "write_feedback_zip", "write_grades"]
