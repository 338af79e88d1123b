"""Reading a student's answer as numbers, and running a student's function."""

import contextlib
import copy
import dis
import inspect
import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from bootlib.course.feedback import Untouched, Wrong, quoted
from bootlib.inference.results import Result, VectorResult


def is_stub(answer: Any) -> bool:
    """Whether an answer is ``...`` or None, or a tuple or list that holds one."""
    parts = answer if isinstance(answer, tuple | list) else [answer]
    return any(part is ... or part is None for part in parts)


def as_array(value: Any) -> np.ndarray:
    """An array of anything that unpacks into values, such as an interval."""
    unpack = isinstance(value, Iterable) and not isinstance(value, str)
    return np.asarray(list(value) if unpack and not hasattr(value, "__array__") else value)


def as_numbers(answer: Any, shape: tuple[int, ...], subject: str) -> np.ndarray:
    """Read an answer as finite numbers of this shape. ``subject`` opens any complaint."""
    wanted = _count(shape)
    try:
        values = as_array(answer)
        if values.dtype.kind in "US":
            raise Wrong(f"{subject} text, but it should be {wanted}, with no quotes.")
        values = values.astype(float)
    except (TypeError, ValueError, OverflowError):
        kind = quoted(type(answer).__name__)
        advice = " Pick what is asked for, such as `.se` or `.interval(...)`." * (
            isinstance(answer, Result | VectorResult)
        )
        raise Wrong(f"{subject} a {kind} that cannot be read as {wanted}.{advice}") from None
    if values.squeeze().shape != tuple(size for size in shape if size != 1):
        raise Wrong(f"{subject} {_count(values.shape)}, but it should be {wanted}.")
    if not np.isfinite(values).all():
        raise Wrong(
            f"{subject} NaN or infinite, in whole or in part. Look for a division by zero, or "
            "for a mean or standard deviation taken of too few values."
        )
    return values.reshape(shape)


def _count(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"an array of shape {shape}"
    return "a single number" if shape in [(), (1,)] else f"{shape[0]:,} numbers"


def describe(value: Any) -> str:
    """A short account of an argument or result that is the same on every run."""
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, pd.DataFrame):
        return f"<{len(value)} rows>"
    if (
        isinstance(value, np.ndarray | pd.Series | list | tuple)
        and getattr(value, "ndim", None) != 0
    ):
        if len(value) > 8:
            return f"<{len(value):,} values>"
        return "[" + ", ".join(describe(item) for item in value) + "]"
    if isinstance(value, float | np.number | np.ndarray):
        return f"{value:.6g}"
    return getattr(value, "__name__", None) or repr(value)


class Runner:
    """Calls a student's function on copies of the arguments, and notes its side effects."""

    def __init__(self, function: Callable[..., Any], parameters: list[str]) -> None:
        self.function = function
        self.parameters = parameters
        self.printed = io.StringIO()
        self.wants_series = False
        self.changed: str | None = None  # a parameter that the function altered in place

    def __call__(self, *arguments: Any) -> Any:
        self._check_signature(arguments)
        if self.wants_series:
            arguments = tuple(pd.Series(a) if _is_column(a) else a for a in arguments)
        copies = copy.deepcopy(arguments)
        try:
            with (
                contextlib.redirect_stdout(self.printed),
                contextlib.redirect_stderr(self.printed),
                warnings.catch_warnings(action="ignore"),
            ):
                result = self.function(*copies)
                if isinstance(result, Iterator):
                    result = list(result)
        except (Exception, SystemExit) as error:
            # A function tried on a column of a table may fairly use .sample or .iloc.
            lacks = error.name if isinstance(error, AttributeError) else None
            if lacks and hasattr(pd.Series, lacks) and not self.wants_series:
                self.wants_series = True
                return self(*arguments)
            if "ellipsis" in str(error).lower():
                raise Untouched("Your function still has a `...` to fill in.") from None
            raise Wrong(
                f"Given {self.given(arguments)}, your function stopped with "
                f"{quoted(f'{type(error).__name__}: {error}')}. "
                "Call it yourself in a new cell to see which line fails."
            ) from None
        if is_stub(result):
            raise Untouched("Your function does not `return` an answer so far.")
        for name, before, after in zip(self.parameters, arguments, copies, strict=False):
            if _differs(before, after):
                self.changed = name
        return result

    def given(self, arguments: tuple[Any, ...]) -> str:
        """The arguments of one call, for a message."""
        pairs = zip(self.parameters, arguments, strict=False)
        return quoted(", ".join(f"{name}={describe(value)}" for name, value in pairs))

    def _check_signature(self, arguments: tuple[Any, ...]) -> None:
        try:
            inspect.signature(self.function).bind(*arguments)
        except TypeError:
            names = ", ".join(self.parameters[: len(arguments)])
            raise Wrong(f"Your function should take the arguments `({names})`.") from None
        except ValueError:
            pass  # Some built-in functions publish no signature.


def borrowed_data(function: Callable[..., Any]) -> list[str]:
    """The notebook's numbers and arrays that a function reads, such as the lesson's ``n``."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from names(inner)

    if not inspect.isfunction(function):
        return []
    data = int | float | np.ndarray | pd.Series | pd.DataFrame
    found = dict.fromkeys(names(function.__code__))
    return [name for name in found if isinstance(function.__globals__.get(name), data)]


def _is_column(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _differs(before: Any, after: Any) -> bool:
    if isinstance(before, pd.Series | pd.DataFrame):
        return not before.equals(after)
    if isinstance(before, np.ndarray | list):
        return not pd.Series(np.ravel(before)).equals(pd.Series(np.ravel(after)))
    return False
