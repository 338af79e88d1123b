"""The three kinds of exercise: choose a meaning, compute a number, write a function."""

import ast
import copy
import inspect
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import bootlib
from bootlib.course.answers import Runner, as_array, as_numbers, borrowed_data, describe
from bootlib.course.feedback import Wrong, quoted
from bootlib.course.targets import Between, Replicates, Target, near


def run_solution(code: str) -> Any:
    """Run a worked solution, and return what its last statement defines, assigns or evaluates."""
    namespace: dict[str, Any] = {"np": np, "pd": pd, "bl": bootlib}
    tree = ast.parse(code)
    match tree.body[-1]:
        case ast.FunctionDef(name=name):
            answer = name
        case ast.Assign(targets=[target, *_]):
            answer = ast.unparse(target)
        case ast.Expr(value=value):
            answer = ast.unparse(value)
            tree.body.pop()
        case _:
            raise ValueError("A solution must end with a def, an assignment or an expression.")
    exec(compile(tree, "<solution>", "exec"), namespace)
    return eval(answer, namespace)


def letter(text: str) -> str:
    """The option that a student means: ``"B"`` for ``" b)"``, ``"(B)"`` or ``"b."``."""
    return text.strip(string.whitespace + string.punctuation).upper()


@dataclass(frozen=True, eq=False)
class Exercise:
    """What every kind has. The fields are the arguments of `bootlib.exercise`."""

    hint: str
    explanation: str
    solution: str
    expected: Any
    tolerance: Any
    mistakes: Mapping[Any, str]

    def judge(self, answer: Any) -> str:
        """Return what to say of a right answer, or raise `Wrong`."""
        raise NotImplementedError

    def target(self, value: Any, figures: int, floor: float = 0) -> Target:
        """What matches ``value``: within the tolerance, else to so many significant figures."""
        if isinstance(value, Target):
            return value
        numbers = as_array(value)
        if self.tolerance is not None:
            return near(numbers.astype(float), self.tolerance)
        if numbers.dtype.kind in "biu":
            return near(numbers.astype(float), 0)
        magnitude = np.floor(np.log10(np.where(numbers == 0, 1e-7, np.abs(numbers))))
        return near(numbers, np.maximum(0.5 * 10 ** (magnitude + 1 - figures), floor))


class Choice(Exercise):
    """Choose a meaning: the answer is a letter."""

    def judge(self, answer: Any) -> str:
        reasons = {letter(option): reason for option, reason in self.mistakes.items()}
        chosen = letter(answer) if isinstance(answer, str) else None
        if chosen == letter(self.expected):
            return self.explanation
        if chosen in reasons:
            raise Wrong(reasons[chosen])
        options = ", ".join(f'`"{option}"`' for option in sorted([*reasons, letter(self.expected)]))
        raise Wrong(f"Answer with one letter, in quotes: one of {options}.")


class Number(Exercise):
    """Compute a number, or a few of them."""

    def judge(self, answer: Any) -> str:
        right = self._target(
            run_solution(self.solution) if self.expected is None else self.expected
        )
        value = as_numbers(answer, right.shape, "Your answer is")
        if right.accepts(value):
            return self.explanation
        for mistake, reason in self.mistakes.items():
            if self._target(mistake).accepts(value):
                raise Wrong(reason)
        raise Wrong(_slip(value, right) or f"{quoted(describe(value))} is not the answer.")

    def _target(self, value: Any) -> Target:
        return self.target(value() if callable(value) else value, figures=3)


@dataclass(frozen=True, eq=False)
class Function(Exercise):
    """Write a function: it is called on each case, and its results are judged."""

    cases: Any
    probe: Callable[[Runner], str | None] | None

    def judge(self, answer: Any) -> str:
        if not callable(answer):
            raise Wrong("Pass the function itself to `bl.check`: its name, with no brackets.")
        try:
            return self._try_cases(answer)
        except Wrong as wrong:
            if not (borrowed := borrowed_data(answer)):
                raise
            raise Wrong(
                f"{wrong} Your function also reads {', '.join(map(quoted, borrowed))} from the "
                "notebook, which may not fit the data that it is given. Use its own arguments."
            ) from None

    def _try_cases(self, answer: Callable[..., Any]) -> str:
        model = run_solution(self.solution) if self.solution else self.expected
        run = Runner(answer, list(inspect.signature(model).parameters))
        listed = self.cases() if callable(self.cases) else self.cases
        cases = [case if isinstance(case, tuple) else (case,) for case in listed]

        values, misses = [], []
        for case in cases:
            result = run(*case)
            right = self._target(self.expected or model, case)
            subject = f"Given {run.given(case)}, your result is"
            values.append(as_numbers(result, right.shape, subject))
            if not right.accepts(values[-1]):
                misses.append((subject, values[-1], right))

        if misses:
            self._name_mistake(cases, values)
        if self.probe and (reason := self.probe(run)):
            raise Wrong(reason)
        if run.changed:
            raise Wrong(
                f"Your function changes `{run.changed}` in place, so whoever calls it loses their "
                "data. Work on a copy: `np.sort(a)` makes one, but `a.sort()` does not."
            )
        if misses:
            subject, value, right = misses[0]
            raise Wrong(
                _slip(value, right) or f"{subject} {quoted(describe(value))}, which is wrong."
            )
        praise = "Your function gave the right result on every input tried."
        if lines := len(run.printed.getvalue().splitlines()):
            praise += f" It also printed {lines:,} line(s), hidden here: take the printing out."
        return praise

    def _name_mistake(self, cases: list[tuple[Any, ...]], values: list[np.ndarray]) -> None:
        """Raise the first known mistake that explains the results of all the cases."""
        for mistake, reason in self.mistakes.items():
            pairs = zip(cases, values, strict=True)
            if all(self._target(mistake, case).accepts(value) for case, value in pairs):
                raise Wrong(reason)

    def _target(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Target:
        return self.target(function(*copy.deepcopy(case)), figures=6, floor=1e-9)


def _slip(value: np.ndarray, right: Target) -> str | None:
    """Name a slip that can happen in any exercise, if one explains this wrong value."""
    if isinstance(right, Replicates):
        return _replicates_slip(value, right)
    if value.shape == (2,) and right.accepts(value[::-1]):
        return "Your two numbers are in the wrong order."
    if right.accepts(value / 100) and np.all(right.low > 0):
        return "That is 100 times too large. Give a fraction, not a percentage."
    if _is_rounded(value, right):
        return "That is close, but rounded too far. Keep more decimal places."
    return None


def _replicates_slip(value: np.ndarray, right: Replicates) -> str:
    if np.allclose(value, value[0], rtol=1e-9):
        return (
            "All your replicates are the same. Either the seed is reset inside the loop, or each "
            "resample is drawn without replacement, or one resample is drawn and used every time."
        )
    if not right.mean.accepts(value.mean()):
        return "Your replicates are centred in the wrong place. What does each one estimate?"
    how = "little" if value.std() < right.sd.low else "much"
    return (
        f"Your replicates are centred in the right place, but they vary too {how}. "
        "Check what you resample, and how many values each resample holds."
    )


def _is_rounded(value: np.ndarray, right: Between) -> bool:
    centre = (right.low + right.high) / 2
    return bool(value.all()) and any(np.all(centre.round(k) == value) for k in range(1, 6))
