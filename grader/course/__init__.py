"""A course on disk, and the answer keys worked out from its solutions."""

from .folder import Course, bundled_root, find_course

__all__ = ["Course", "bundled_root", "find_course"]
