"""Verdicts from plain data. Nothing here runs a student's code."""
