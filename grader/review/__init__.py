"""A local web page for marking one question across the class."""

from .server import serving

__all__ = ["serving"]
