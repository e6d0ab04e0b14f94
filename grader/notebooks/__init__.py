"""Notebooks as plain cells. The students' checker carries a copy, so nothing here imports the rest of the package."""

from .reading import MAX_BYTES, Cell, Notebook, Unreadable, read_notebook, write_notebook

__all__ = ["MAX_BYTES", "Cell", "Notebook", "Unreadable", "read_notebook", "write_notebook"]
