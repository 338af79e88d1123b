"""What holds for every exercise of the course."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bootlib.course import check, hint, solution
from bootlib.course.kinds import Choice, Function, Number, run_solution
from bootlib.course.lessons import SHIPPED
from bootlib.course.registry import EXERCISES

NAMES = [name for names in SHIPPED.values() for name in names]


def test_names_are_unique():
    assert sorted(NAMES) == sorted(set(NAMES))


@pytest.mark.parametrize("lesson", SHIPPED)
def test_lesson_has_a_table_of_answers(lesson):
    assert "\nANSWERS = {" in Path(__file__).with_name(f"test_{lesson}.py").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_worked_solution_passes_as_shown(name):
    code = solution(name).markdown.split("```python\n")[-1].removesuffix("```")
    feedback = check(name, run_solution(code))
    assert feedback.passed, feedback.message


@pytest.mark.parametrize("name", NAMES)
def test_untouched_is_offered_a_hint(name):
    stubs = [..., None]
    if isinstance(EXERCISES[name], Function):
        stubs += [lambda *_: ..., lambda *_: None]
    for stub in stubs:
        feedback = check(name, stub)
        assert not feedback.passed
        assert f'bl.hint("{name}")' in feedback.message


@pytest.mark.parametrize("name", NAMES)
def test_has_hint_explanation_and_known_mistakes(name):
    exercise = EXERCISES[name]
    assert exercise.hint and exercise.hint in hint(name).message
    assert exercise.explanation
    assert exercise.mistakes or getattr(exercise, "probe", None)
    if isinstance(exercise, Choice):
        options = sorted([exercise.expected, *exercise.mistakes])
        assert options == list("ABCDEFGH"[: len(options)])
        assert len(set(exercise.mistakes.values())) == len(exercise.mistakes)


@pytest.mark.parametrize("name", [name for name in NAMES if isinstance(EXERCISES[name], Number)])
def test_no_known_mistake_passes_even_when_rounded(name):
    exercise = EXERCISES[name]
    for mistake, reason in exercise.mistakes.items():
        value = exercise.target(mistake() if callable(mistake) else mistake, 3).centre
        if not reason.startswith(("That is close", "Close")):  # these surround the right answer
            assert not check(name, value), reason
            assert not check(name, value.round(max(exercise.places, 4))), reason


@pytest.mark.parametrize("name", [name for name in NAMES if isinstance(EXERCISES[name], Function)])
def test_a_function_may_round_to_four_places(name):
    model = EXERCISES[name].model
    feedback = check(name, lambda *case: np.round(model(*case), 4))
    assert feedback.passed, feedback.message


@pytest.mark.parametrize("name", [name for name in NAMES if isinstance(EXERCISES[name], Function)])
def test_a_function_may_return_a_series(name):
    model = EXERCISES[name].model
    feedback = check(name, lambda *case: pd.Series(np.ravel(model(*case))))
    assert feedback.passed, feedback.message
