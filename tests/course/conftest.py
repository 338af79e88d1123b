"""The harness for the tables of answers in test_l01_ecdf.py and its siblings.

A lesson's test file holds ``ANSWERS = {exercise: [(answer, verdict), ...]}``. The verdict is True
for a right answer, or else words that the feedback must contain. Each row becomes one test.
"""

import pytest

from bootlib.course import check
from bootlib.course.kinds import Function
from bootlib.course.lessons import SHIPPED
from bootlib.course.registry import EXERCISES


def pytest_pycollect_makeitem(collector, name, obj):
    if name != "ANSWERS":
        return None
    lesson = collector.path.stem.removeprefix("test_")
    tests = {"test_every_exercise_has_right_and_wrong_answers": lambda: _complete(lesson, obj)}
    for exercise, rows in obj.items():
        for number, row in enumerate(rows):
            tests[f"test_{exercise}_{number}"] = _row_test(exercise, *row)
    return [pytest.Function.from_parent(collector, name=k, callobj=v) for k, v in tests.items()]


def _row_test(exercise, answer, verdict):
    def test():
        # A number that takes work to find is written as a lambda, to keep collection quick.
        deferred = callable(answer) and not isinstance(EXERCISES[exercise], Function)
        feedback = check(exercise, answer() if deferred else answer)
        assert feedback.passed is (verdict is True), feedback.message
        if verdict is not True:
            assert verdict and verdict in " ".join(feedback.message.split())

    return test


def _complete(lesson, table):
    assert set(table) == set(SHIPPED[lesson])
    for exercise, rows in table.items():
        assert {verdict is True for _, verdict in rows} == {True, False}, exercise
