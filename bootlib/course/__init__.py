"""Checked exercises, a student's progress in them, and the command that starts the course."""

from bootlib.course import lessons
from bootlib.course.registry import check, exercise, hint, solution
from bootlib.course.standing import progress

__all__ = ["check", "exercise", "hint", "lessons", "progress", "solution"]
