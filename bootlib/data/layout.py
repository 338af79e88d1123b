"""Find the table in a grid of cells: its row of names, and the rows of data below."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from bootlib.data.files import read_grid
from bootlib.data.numbers import MISSING, Notation, is_number, proven_marks

_TOP = 200  # The rows that are studied to find the header and the decimal mark


def read_cells(
    path: str | Path,
    sheet: str | None,
    header_row: int | None,
    decimal: str | None,
    skip_rows: list[int],
) -> tuple[pd.DataFrame, Notation]:
    """The table as text, with named columns and the file's row numbers, and its notation."""
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    grid, separator = read_grid(path, sheet)
    grid = grid.drop(skip_rows, errors="ignore")
    filled = grid.to_numpy() != ""
    rows = grid.index[filled.any(axis=1)]
    if rows.empty:
        raise ValueError("The file is empty.")
    if header_row is None:
        header_row = _find_header(grid.loc[rows[:_TOP], filled.any(axis=0)])
    if header_row != 0 and header_row not in rows:
        raise ValueError(f"header_row={header_row!r} is not a row that holds anything.")
    below = rows[rows > header_row]
    if len(below) and grid.shape[1] > 1 and not "".join(grid.loc[below[0]]).strip("-="):
        below = below[1:]  # Dashes that underline the names
    if below.empty:
        raise ValueError(f"There are no rows of data below the names in row {header_row}.")

    used = filled[grid.index >= header_row].any(axis=0)
    grid = grid.loc[:, used]
    if used.sum() == 1:  # Here an empty line cannot be told from a missing value, so it stays.
        first = header_row + 1 if header_row else below[0]
        below = pd.RangeIndex(first, below[-1] + 1).difference(skip_rows)
    cells = grid.reindex(below, fill_value="")
    names = list(grid.loc[header_row]) if header_row else [""] * used.sum()
    if header_row and not names[-1]:
        extra = cells.iloc[:, -1][lambda column: column != ""]
        raise ValueError(
            f"Row {extra.index[0]} has more cells than row {header_row} has names: "
            f"{extra.iloc[0][:60]!r} is left over. Name that column, or put quotes round a value "
            "that holds the separator. If the names are in another row, give it as header_row=."
        )
    proven = proven_marks(cells.head(_TOP).to_numpy().ravel())
    if separator is None:  # A workbook's true numbers say nothing about those it holds as text.
        proven.discard(".")
    return cells.set_axis(_distinct(names), axis=1), Notation(decimal, proven, separator)


def _find_header(top: pd.DataFrame) -> int:
    """The number of the row of names among these non-empty rows, or 0 if there is none."""
    cells, rows = top.to_numpy(), top.index
    filled = cells != ""
    number = np.vectorize(is_number, otypes=[bool])(cells)
    word = ~number & np.vectorize(lambda cell: cell.lower() not in MISSING, otypes=[bool])(cells)
    lower = slice(len(top) // 2, None)
    numeric = number[lower].sum(axis=0) > word[lower].sum(axis=0)
    names_numbers = (word & numeric).any(axis=1)

    # Titles are narrower than the table. The first column, an index, may lack a name.
    widths = filled.sum(axis=1)
    at = int(np.argmax(widths + ~filled[:, 0] >= np.median(widths[lower]).astype(int)))
    # Notes as wide as the table end at an empty row, before the numbers begin. Several rows
    # must show a colon or a year, or they could be data with stray words.
    for i in range(at + 1, int(np.argmax((number & numeric).any(axis=1)))):
        notes = i == at + 1 or re.search(r":|\b(19|20)\d\d\b", " ".join(cells[at:i].ravel()))
        names = word[i, numeric].all() and widths[i] >= widths[at]
        if notes and names and rows[i] > rows[i - 1] + 1:
            at = i
    if names_numbers[at] or not number[at].any():
        return int(rows[at])
    if at and names_numbers[at - 1] and rows[at - 1] == rows[at] - 1:
        return int(rows[at - 1])
    if top.shape[1] == 1 and not re.fullmatch(r"(19|20)\d\d", cells[at, 0]):
        return 0
    raise ValueError(
        f"Row {rows[at]} holds numbers, such as {cells[at][number[at]][0]!r}, where the column "
        f"names should be. If they are names, use header_row={rows[at]}. If they are data, add a "
        "row of names above them or use header_row=0."
    )


def _distinct(names: list[str]) -> list[str]:
    """Number the blank names and every copy of a repeated one, so that none is taken by mistake."""
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names, 1)]
    counts = Counter(names)
    names = [f"{name} ({i})" if counts[name] > 1 else name for i, name in enumerate(names, 1)]
    return names if len(set(names)) == len(names) else _distinct(names)
