"""Defining an exercise, and what a student can ask of one: a check, a hint, a solution."""

import ast
import difflib
import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from bootlib.course.answers import is_stub
from bootlib.course.feedback import Feedback, Note, Untouched, Wrong
from bootlib.course.kinds import Choice, Exercise, Function, Number, letter

EXERCISES: dict[str, Exercise] = {}


def exercise(
    name: str,
    *,
    hint: str,
    explanation: str = "",
    solution: str = "",
    expected: Any = None,
    tolerance: Any = None,
    mistakes: Mapping[Any, str] | None = None,
    cases: Any = None,
    probe: Callable[..., str | None] | None = None,
) -> None:
    """Define a checked exercise, replacing any of the same name.

    With ``cases`` the student writes a function; with a letter as ``expected`` they choose an
    option; otherwise they compute a number, or a few.

    Parameters
    ----------
    name
        What the student passes to `check`, `hint` and `solution`.
    hint, explanation
        Markdown: a nudge, and the reasoning of the worked solution.
    solution
        The worked solution's code, which may use ``np``, ``pd`` and ``bl``. Its last statement
        (a ``def``, an assignment or an expression) is the answer.
    expected
        What is right, if not just what the solution gives: a letter, numbers, or a target from
        `bootlib.course.targets`. A function that returns these is called when an answer is
        checked, with each case's arguments if there are cases.
    tolerance
        The absolute error allowed. Without it a number must be right to three significant
        figures, a function's result to six, and an integer exactly.
    mistakes
        ``{wrong answer: what to tell the student}``, each written like ``expected``.
    cases
        A list of argument tuples to call the student's function on, or a function returning one.
    probe
        A further test: it is given the student's function, and returns a complaint or None.

    Examples
    --------
    >>> exercise("die", hint="Average the faces.", expected=3.5, mistakes={21: "That is the sum."})
    >>> check("die", 21)
    Not quite. That is the sum. For a nudge, run `bl.hint("die")`.
    >>> check("die", 7 / 2).passed
    True
    """
    code = textwrap.dedent(solution).strip()
    reasons = {wrong: inspect.cleandoc(reason) for wrong, reason in (mistakes or {}).items()}
    if expected is None and not code:
        raise ValueError(f"Exercise {name!r} needs a solution or an expected answer.")
    if isinstance(expected, str):
        if not reasons or letter(expected) in map(letter, reasons):
            raise ValueError(f"In {name!r}, mistakes must explain each wrong option and no other.")
        code = code or f'answer = "{letter(expected)}"'
    defines_function = code and isinstance(ast.parse(code).body[-1], ast.FunctionDef)
    if not cases and (defines_function or probe or cases is not None):
        raise ValueError(f"Exercise {name!r} asks for a function, so it needs cases to try it on.")

    shared = (inspect.cleandoc(hint), inspect.cleandoc(explanation), code, expected, tolerance)
    if cases is not None:
        EXERCISES[name] = Function(*shared, reasons, cases, probe)
    else:
        EXERCISES[name] = (Choice if isinstance(expected, str) else Number)(*shared, reasons)


def check(name: str, answer: Any) -> Feedback:
    """Judge an answer. The feedback shows itself, and has ``.passed`` and ``.message``.

    >>> check("ecdf", lambda data, x: sum(data <= x) / len(data)).passed
    True
    """
    found = _find(name)
    offer = f'For a nudge, run `bl.hint("{name}")`.'
    try:
        if is_stub(answer):
            raise Untouched("Put your answer in place of the `...` and run the cell again.")
        return Feedback("Correct.", found.judge(answer) or "Well done.", passed=True)
    except Untouched as reason:
        return Feedback("Not attempted yet.", f"{reason} {offer}", passed=False)
    except Wrong as reason:
        return Feedback("Not quite.", f"{reason} {offer}", passed=False)


def hint(name: str) -> Note:
    """A nudge towards an exercise's answer."""
    last_resort = f'Still stuck? `bl.solution("{name}")` works it through.'
    return Note("Hint.", f"{_find(name).hint}\n\n{last_resort}")


def solution(name: str) -> Note:
    """An exercise's worked solution. Its ``.markdown`` is the same as text."""
    found = _find(name)
    if not (found.explanation or found.solution):
        return Note("Solution.", "This exercise has no worked solution.")
    code = f"\n\n```python\n{found.solution}\n```" if found.solution else ""
    return Note("Solution.", found.explanation + code)


def _find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise ValueError('Give the exercise\'s name first, in quotes: bl.check("ecdf", answer).')
    if name not in EXERCISES:
        [nearest] = difflib.get_close_matches(name.lower(), EXERCISES, n=1, cutoff=0)
        raise ValueError(f"There is no exercise called {name!r}. Did you mean {nearest!r}?")
    return EXERCISES[name]
