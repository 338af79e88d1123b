"""What the assignments need: each student's own data, and the visible sanity checks."""

import hashlib
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from bootlib.data import datasets


def plain_id(student_id: str | int) -> str:
    """The letters and digits of an ID, so that case, spaces and punctuation do not matter.

    >>> plain_id(" S-0001 ")
    's0001'
    """
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    return "".join(filter(str.isalnum, text))


def _picker(student_id: str | int, assignment: str) -> Callable[[str, int], int]:
    """A function `pick(what, count)` giving a number below `count`, fixed by the ID.

    It is a hash and not a random generator, so no version of NumPy can change a student's data.
    """
    if not plain_id(student_id):
        print("STUDENT_ID is empty, so these are practice data. Type your ID, then run again.")

    def pick(what: str, count: int) -> int:
        digest = hashlib.sha256(f"{assignment}/{plain_id(student_id)}/{what}".encode()).digest()
        return int.from_bytes(digest) % count

    return pick


def _survey(student_id: str | int, assignment: str) -> pd.DataFrame:
    """30 to 45 households, drawn with replacement from Engel's 235."""
    pick, population = _picker(student_id, assignment), datasets.engel()
    rows = [pick(f"row {i}", len(population)) for i in range(30 + pick("size", 16))]
    return population.iloc[rows]


def incomes(student_id: str | int) -> np.ndarray:
    """Assignment 1: the incomes in your own survey of households."""
    return np.array(_survey(student_id, "incomes").income)


def budgets(student_id: str | int) -> tuple[np.ndarray, np.ndarray]:
    """Assignment 2: each household's income, and the share of it that goes on food."""
    survey = _survey(student_id, "budgets")
    return np.array(survey.income), np.array(survey.foodexp / survey.income)


def holding(student_id: str | int) -> pd.DataFrame:
    """Assignment 3: five to eight years of raw monthly returns: your industry, `Mkt` and `RF`."""
    pick, table = _picker(student_id, "holding"), datasets.industries().set_index("month")
    industries = table.columns.drop(["Mkt", "RF"])
    months = 60 + 2 * pick("length", 19)
    start = pick("start", len(table) - months + 1)
    industry = industries[pick("industry", len(industries))]
    return table[[industry, "Mkt", "RF"]].iloc[start : start + months]


def unanswered(answer: Any) -> bool:
    """Whether an answer is still the notebook's `...`, or came from a function with no `return`."""
    parts = answer if isinstance(answer, tuple) else (answer,)
    return any(part is None or part is ... for part in parts)


def sanity(claim: str, answer: Any, holds: Callable[[Any], Any]) -> None:
    """Say whether `claim` holds of `answer`. Passing does not show that the answer is right.

    >>> sanity("a share lies between 0 and 1", 1.2, lambda share: 0 <= share <= 1)
    ✗ Not true of your answer: a share lies between 0 and 1.
      Yours: 1.2
    """
    if unanswered(answer):
        print(f"… Not answered yet. This will check that {claim}.")
        return
    passed, shown = False, ""
    with suppress(TypeError, ValueError, IndexError, KeyError):  # an answer of the wrong form
        passed = bool(np.all(holds(answer)))
        values = list(answer) if np.iterable(answer) else [answer]
        shown = ", ".join(f"{value:.5g}" for value in values) if len(values) <= 4 else ""
    print(f"✓ Passed: {claim}." if passed else f"✗ Not true of your answer: {claim}.")
    if shown:
        print(f"  Yours: {shown}")


def hand_in(student_id: str | int) -> None:
    """Say what to call the file, or that the ID is still missing."""
    if plain_id(student_id):
        print(f"Save this notebook as {plain_id(student_id)}.ipynb and hand in that file.")
    else:
        print("Not ready to hand in: type your STUDENT_ID at the top, then run every cell again.")
