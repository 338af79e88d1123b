"""Categories that a resample can lack."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from bootlib.inference.support.validate import Data

CURE = (
    "To keep every group in a comparison of groups, resample within them with bl.Strata, "
    "merging any that has one row."
)


def repeating(data: Data) -> dict[int, pd.Series]:
    """The columns in which some value repeats, by position. Only those can be categories."""
    found = {}
    for j, (_, values) in enumerate(pd.DataFrame(data).items()):
        with suppress(TypeError):  # a column of lists, say
            if not values.is_unique:
                found[j] = values
    return found


def what_is_lacking(data: Data, resample: Data, clue: str) -> str:
    """Say what a resample has lost, preferring a category named in the `clue`, and what helps."""
    drawn, lost = pd.DataFrame(resample), []
    for j, values in sorted(repeating(data).items(), key=lambda each: each[1].nunique()):
        kept = values.isin(drawn.iloc[:, j]) | values.isna()
        if kept.any() and values.nunique() <= len(values) / 2:
            where = f"{values.name} = " if isinstance(data, pd.DataFrame) else "the value "
            lost += [
                (repr(x) not in clue, f"{where}{x!r}") for x in values[~kept].unique().tolist()
            ]
    if lost and "ZeroDivision" not in clue:
        return (
            f"That resample has no rows with {min(lost, key=lambda each: each[0])[1]}. For its "
            "count or share, have the function use 0, as with .get(name, 0). For what is then "
            f"undefined, such as its mean, return np.nan. {CURE}"
        )
    return (
        "A resample repeats some rows and lacks others. Have the function return np.nan where it "
        "is undefined, and divide with np.divide, which gives infinity for a divisor of 0."
    )


def baselines(
    data: Data, probe: Callable[[Data], Any], ignores: Callable[[Data], bool]
) -> dict[Any, Any]:
    """The columns whose first category a function treats as a baseline, with that category.

    A regression compares each category with the first. A resample without the first gets
    another baseline, so the same coefficient would then answer a different question. We know
    such a function because it minds where that category sorts, and not what it is called.
    """
    found: dict[Any, Any] = {}
    if not isinstance(data, pd.DataFrame) or not data.columns.is_unique:
        return found
    for values in repeating(data).values():
        if not 3 <= values.nunique() <= len(values) / 2:
            continue
        levels = pd.Categorical(values).remove_unused_categories().categories.tolist()
        if all(isinstance(each, str) for each in levels):
            first, last, others = "\1", "\uffff", [each + " " for each in levels]
        elif all(isinstance(each, int | float) for each in levels):
            first, last, others = min(levels) - 1, max(levels) + 1, [x + 0.25 for x in levels]
        else:
            continue
        if ignores(_renamed(data, values, [last, *levels[1:]], move_first=True)):
            continue
        if ignores(_renamed(data, values, [first, *levels[1:]])):
            # A median of numbers or of grades minds their order too, but looks up no names.
            plain_text = values.dtype.kind == "O" and values.dtype != "category"
            if plain_text or probe(_renamed(data, values, others)) is None:
                found[values.name] = levels[0]
    return found


def _renamed(table: pd.DataFrame, values: pd.Series, names: Any, move_first: bool = False) -> Data:
    """The table, with new names for one column's categories."""
    column = pd.Categorical(values).remove_unused_categories().rename_categories(names)
    if move_first:
        column = column.reorder_categories([*names[1:], names[0]])
    table = table.copy()
    table[values.name] = column if values.dtype == "category" else np.asarray(column)
    return table
