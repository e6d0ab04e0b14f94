"""Write what students get: the notebook, its data and its checker."""

from .folder import write_handout, write_solutions

__all__ = ["write_handout", "write_solutions"]
