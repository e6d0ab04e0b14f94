"""Find the pairs of submissions that are most alike. It is evidence for a person, and never changes a grade."""

from grader.similarity.page import similar_json, similar_page, summary
from grader.similarity.ranking import Pair, Ranking, rank
from grader.similarity.work import Work, work_of

__all__ = ["Pair", "Ranking", "Work", "rank", "similar_json", "similar_page", "summary", "work_of"]
