"""The small package behind a course on the bootstrap."""

from bootlib.data import datasets

__all__ = ["datasets"]
