"""Checked exercises, and the command that starts the course."""

from bootlib.course import lessons
from bootlib.course.registry import check, exercise, hint, solution

__all__ = ["check", "exercise", "hint", "lessons", "solution"]
