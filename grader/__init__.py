"""Notebook exercises on linear regression, and their autograder."""
