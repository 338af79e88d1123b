"""What the assignments need: each student's own data, the checks, and how to hand in."""

import hashlib
import sys
import textwrap
import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd

from bootlib.course import handing_in
from bootlib.course.sanity import sanity
from bootlib.data import datasets

__all__ = ["incomes", "budgets", "holding", "sanity", "hand_in", "plain_id"]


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


def hand_in(student_id: str | int, assignment: str = "") -> None:
    """List what is unanswered or failing, and then say what to call the file."""
    notebook_variables = sys._getframe(1).f_globals
    left, note = handing_in.report(assignment, notebook_variables)
    print("Still to do:" if left else "No unanswered or failing task was found.")
    for line in left:
        print(textwrap.indent(line, "  "))
    print(note, end="\n\n")
    if plain_id(student_id):
        save = "When you are ready, save" if left else "Save"
        print(f"{save} this notebook as {plain_id(student_id)}.ipynb and hand in that file.")
    else:
        print("Not ready to hand in: type your STUDENT_ID at the top, then run every cell again.")
