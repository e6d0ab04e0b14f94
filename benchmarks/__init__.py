"""Measure the grader against its targets and its peers; docs/performance.md gives the method."""
