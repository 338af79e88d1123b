"""The three kinds of exercise: choose a meaning, compute a number, write a function."""

import ast
import copy
import inspect
import string
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import bootlib
from bootlib.course import slips
from bootlib.course.answers import as_array, as_numbers, describe
from bootlib.course.feedback import Stopped, Undefined, Unexplained, Untouched, Wrong, quoted
from bootlib.course.running import Runner, variables_kept
from bootlib.course.targets import Target, near

Case = tuple[Any, ...]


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
    places: int | None
    mistakes: Mapping[Any, str]
    if_nan: str  # what to say of a NaN, if it has a usual cause here
    probe: Callable[[Any], str | None] | None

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

    def matches(self, target: Target, value: np.ndarray) -> bool:
        """Whether a value is on target, or is what rounding would make of one that is."""
        if target.accepts(value):
            return True
        return self.places is not None and target.accepts_rounded(value, self.places)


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
        answer = list(answer) if isinstance(answer, Iterator) else answer  # it is read twice
        value = as_numbers(answer, right.shape, "Your answer is", self.if_nan)
        if self.probe and (reason := self.probe(answer)):
            raise Wrong(reason)
        if self.matches(right, value):
            return self.explanation
        for mistake, reason in self.mistakes.items():
            if self.matches(self._target(mistake), value):
                raise Wrong(reason)
        raise Wrong(
            slips.in_values([value], [right], [np.nan])
            or f"{quoted(describe(value))} is not the answer.{slips.direction(value, right)}"
        )

    def _target(self, value: Any) -> Target:
        return self.target(value() if callable(value) else value, figures=3)


@dataclass(frozen=True, eq=False)
class Function(Exercise):
    """Write a function: it is called on each case, and its results are judged."""

    cases: Any

    @property
    def model(self) -> Callable[..., Any]:
        """A right answer."""
        return run_solution(self.solution) if self.solution else self.expected

    def judge(self, answer: Any) -> str:
        if not callable(answer):
            raise Wrong("Pass the function itself to `bl.check`: its name, with no brackets.")
        try:
            with variables_kept(answer):
                return self._try_cases(answer)
        except Wrong as wrong:
            raise Wrong(self._explain(answer, wrong)) from None

    def _explain(self, answer: Callable[..., Any], wrong: Wrong) -> str:
        """Put what the results showed together with what the code shows."""
        if reason := slips.in_code(answer, self.model) or self._borrowed_length(answer):
            return reason
        ignoring = slips.ignoring(answer, self.model)
        hunches = slips.suspects(answer) if isinstance(wrong, Unexplained) else []
        return " ".join(filter(None, [ignoring, slips.borrowing(answer), str(wrong), *hunches]))

    def _try_cases(self, answer: Callable[..., Any], length_in: str = "") -> str:
        run = Runner(answer, list(inspect.signature(self.model).parameters), length_in)
        listed = self.cases() if callable(self.cases) else self.cases
        cases = [case if isinstance(case, tuple) else (case,) for case in listed]

        values, rights, misses = [], [], []
        for case in cases:
            result = run(*case)
            rights.append(right := self._target(self.expected or self.model, case))
            subject = f"Given {run.given(case)}, your result is"
            values.append(value := as_numbers(result, right.shape, subject, self.if_nan))
            if not self.matches(right, value):
                way = slips.direction(value, right)
                misses.append(f"{subject} {quoted(describe(value))}, which is wrong.{way}")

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
            sizes = [float(np.size(case[0])) if case else np.nan for case in cases]
            reason = slips.in_values(values, rights, sizes)
            raise Wrong(reason) if reason else Unexplained(misses[0])
        if run.drew is not None and slips.ignoring(answer, self.model):
            raise Wrong("Its results are near enough here, but it should do as it is asked.")
        return _praise(run)

    def _name_mistake(self, cases: list[Case], values: list[np.ndarray]) -> None:
        """Raise the first known mistake that explains the results of all the cases."""
        for mistake, reason in self.mistakes.items():
            pairs = zip(cases, values, strict=True)
            if all(self.matches(self._target(mistake, case), value) for case, value in pairs):
                raise Wrong(reason)

    def _borrowed_length(self, answer: Callable[..., Any]) -> str | None:
        """Blame a number such as the lesson's `n`, if the data's own length would put all right."""
        for name, number in slips.borrowed(answer, int).items():
            with variables_kept(answer), suppress(Wrong, Stopped, Undefined, Untouched):
                self._try_cases(answer, length_in=name)
                data = next(iter(inspect.signature(answer).parameters))
                return (
                    f"Your function reads {quoted(name)} from the notebook, where it is always "
                    f"{number:,}. Use {quoted(f'len({data})')}, to fit the data that it is given."
                )
        return None

    def _target(self, function: Callable[..., Any], case: Case) -> Target:
        return self.target(function(*copy.deepcopy(case)), figures=6, floor=1e-9)


def _praise(run: Runner) -> str:
    """What to say of a function whose results are right."""
    praise = "Your function gave the right result on every input tried."
    if lines := run.printed.lines:
        praise += f" It also printed {lines:,} line(s), hidden here: take the printing out."
    if run.drew is False:
        praise += (
            " But it draws nothing from the generator that it is given. Take your random numbers "
            "from `rng`, so that whoever calls it can choose the seed."
        )
    return praise
