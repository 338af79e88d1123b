"""Slips that can happen in any exercise. Each function names one, or returns None."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from bootlib.course import bytecode
from bootlib.course.answers import describe
from bootlib.course.feedback import quoted
from bootlib.course.running import notebook_of
from bootlib.course.targets import Between, Replicates, Target
from bootlib.inference.regression.fit import Fit
from bootlib.inference.results import Result, VectorResult

DATA = np.ndarray | pd.Series | pd.DataFrame | Fit | Result | VectorResult


# What would put a value right, and what that says of it. `n` is the length of the data.
REPAIRS: list[tuple[Callable[[np.ndarray, float], np.ndarray], str]] = [
    (lambda x, n: x[::-1] if x.shape == (2,) else x, "Your two numbers are in the wrong order."),
    (lambda x, n: x / 100, "That is 100 times too large. Give a fraction, not a percentage."),
    (lambda x, n: -x, "That has the right size, but the wrong sign."),
    (lambda x, n: 1 - x, "That is 1 minus the answer."),
    (lambda x, n: np.sqrt(x), "That is the square of the answer. Is a square root missing?"),
    (lambda x, n: x * abs(x), "That is the square root of the answer."),
    (lambda x, n: x / n, "That is n times too large, for n values. Is a sum meant to be a mean?"),
    (lambda x, n: x * n, "That is n times too small, for n values. You divide once too often."),
    (lambda x, n: x / n**0.5, "That is √n times too large, for n values."),
    (lambda x, n: x * n**0.5, "That is √n times too small, for n values."),
]


def in_values(values: list[np.ndarray], rights: list[Target], sizes: list[float]) -> str | None:
    """A slip that explains every one of these values, of which some are wrong."""
    tries = list(zip(values, rights, sizes, strict=True))
    for value, right, _ in tries:
        if isinstance(right, Replicates) and not right.accepts(value):
            return _in_replicates(value, right)
    with np.errstate(all="ignore"):
        for repair, reason in REPAIRS:
            if all(right.accepts(repair(value, n)) for value, right, n in tries):
                return reason
    if all(_is_rounded(value, right) for value, right, _ in tries):
        return "That is close, but rounded too far. Keep more decimal places."
    if all(value.shape == (2,) and np.isclose(*value) for value in values):
        return "Your two numbers are the same. Does anything change from one resample to the next?"
    return None


def _in_replicates(value: np.ndarray, right: Replicates) -> str:
    if np.allclose(value, value[0], rtol=1e-9):
        return (
            "All your replicates are the same. Perhaps the seed is reset inside the loop, or one "
            "resample is used every time, or each is drawn without replacement or without a `size`."
        )
    if not right.mean.accepts(value.mean()):
        return "Your replicates are centred in the wrong place. What does each one estimate?"
    how = "little" if value.std() < right.sd.low else "much"
    return (
        f"Your replicates are centred in the right place, but they vary too {how}. "
        "Check what you resample, and how many values each resample holds."
    )


def _is_rounded(value: np.ndarray, right: Target) -> bool:
    if not isinstance(right, Between) or not value.all():
        return False
    return any(np.all(right.centre.round(k) == value) for k in range(1, 6))


def direction(value: np.ndarray, right: Target) -> str:
    """Which way a value is out, if that is simple to say."""
    if not isinstance(right, Between) or value.size > 2:
        return ""
    too = np.where(value > right.high, "too high", np.where(value < right.low, "too low", "right"))
    if value.size == 1:
        return f" It is {too.item()}."
    return f" The first number is {too.flat[0]}, and the second is {too.flat[1]}."


def borrowed(function: Any, kind: Any) -> dict[str, Any]:
    """The notebook's variables of one kind that a function uses."""
    notebook = notebook_of(function)
    names = bytecode.outside_names(function)
    return {name: notebook[name] for name in names if isinstance(notebook.get(name), kind)}


def ignoring(function: Any, model: Callable[..., Any]) -> str:
    """Name any argument that a right answer uses and this function does not, apart from `rng`."""
    needless = bytecode.ignored_arguments(model)
    needed = [name != "rng" for name in inspect.signature(model).parameters]
    ignored = " or ".join(
        quoted(name)
        for position, name in bytecode.ignored_arguments(function).items()
        if position < len(needed) and needed[position] and position not in needless
    )
    return ignored and f"Your function never uses the {ignored} that it is given."


def in_code(function: Any, model: Callable[..., Any]) -> str | None:
    """A fault in the code that spoils its results so that they could mimic any other mistake."""
    if bytecode.returns_in_loop(function) == "always":
        return (
            "Your `return` is inside the loop, so the function ends on the first pass. Move the "
            "`return` left, until it lines up with the `for`."
        )
    if borrowing(function) and (ignored := ignoring(function, model)):
        return f"{ignored} {borrowing(function)}"
    return None


def borrowing(function: Any) -> str:
    """Name any of the notebook's arrays, tables or results that a function reads."""
    data = " and ".join(map(quoted, borrowed(function, DATA)))
    return data and (
        f"Your function reads {data} from the notebook. Whatever depends on the data must come "
        "from its arguments instead."
    )


def suspects(function: Any) -> list[str]:
    """What may lie behind a wrong result that nothing else explains."""
    said = [
        f"It reads {quoted(name)} from the notebook, where it is {quoted(describe(value))}: should "
        "that come from its arguments, or be made afresh inside it?"
        for name, value in borrowed(function, int | float | np.number | list).items()
    ]
    if bytecode.returns_in_loop(function):
        said.append("It can `return` before its loop is finished: is that what you mean?")
    return said
