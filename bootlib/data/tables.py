"""Read your own table from a CSV, TSV or xlsx file."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from bootlib.data.layout import read_cells
from bootlib.data.numbers import Column, Notation

_STRAY_ADVICE = (
    ", or use missing=[{value!r}] if it marks a missing value, text=[{name!r}] if the column is "
    "text, skip_rows=[{row}] if the row is not data, or header_row={row} if it holds the names"
)
_FOOTER = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|median)\W*$|total \(|(source|notes?)\s*:|```",
    re.IGNORECASE,
)


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Sequence[int] | None = None,
    decimal: str | None = None,
    missing: Sequence[str | float] = (),
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file into a DataFrame.

    Columns of numbers become numbers, and missing values stay, as NaN. Start with the path
    alone: where the file leaves a doubt, a ValueError names the argument that settles it.
    Rows are numbered as in a spreadsheet, from 1.

    Parameters
    ----------
    sheet
        The name of the sheet, in a workbook that has several.
    header_row
        The row that holds the column names, or 0 if there is none.
    skip_rows
        Rows that are not data, such as units or totals. ``[]`` says that every row is data.
    decimal
        The decimal mark, "." or ",", for columns that hold only numbers such as 1,234.
    missing
        Further marks of a missing value, such as ``["absent", -999]``.
    text
        Columns to keep exactly as written.
    """
    skip = [] if skip_rows is None else _listed(skip_rows)
    cells, notation = read_cells(path, sheet, header_row, decimal, skip)
    text, missing = _listed(text), _listed(missing)
    if unknown := [name for name in text if name not in cells]:
        raise ValueError(f"There is no column {unknown[0]!r}. The columns are {list(cells)}.")
    all_data = skip_rows is not None and not skip
    if not all_data:
        _refuse_footer(cells)
    if missing:
        cells = cells.mask(cells.isin([str(mark) for mark in missing]), "")
    table = pd.DataFrame(
        {
            name: _text(column, [""]) if name in text else _convert(column, notation)
            for name, column in cells.items()
        }
    )
    if codes := [mark for mark in missing if not isinstance(mark, str)]:
        table = table.mask(table.isin(codes))  # -999 may be written -999.00
    if not all_data:
        _refuse_sum(table)
    return table.reset_index(drop=True)


def _listed(values: object) -> list:
    """Take text="id" to mean text=["id"]."""
    return list(values) if pd.api.types.is_list_like(values) else [values]  # type: ignore[call-overload]


def _convert(cells: pd.Series, notation: Notation) -> pd.Series:
    column = Column(cells)
    if column.is_numeric():
        return column.numbers(notation, _STRAY_ADVICE)
    values = cells.unique()
    if all(value.lower() in ("true", "false") for value in values):
        return cells.str.lower() == "true"
    # Among words, "None" and "-" are answers; among codes such as EU and APAC, so is NA.
    blanks = ["", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"]
    codes = all(value in blanks or re.fullmatch("[A-Z]{2,5}", value) for value in values)
    return _text(cells, blanks if codes else [*blanks, "NA"])


def _text(cells: pd.Series, blanks: list[str]) -> pd.Series:
    return cells.mask(cells.isin(blanks)).astype("str")


def _refuse_footer(cells: pd.DataFrame) -> None:
    """Stop at a label such as Total, unique in its column, that opens one of the last rows."""
    for row, values in cells.tail(5).iterrows():
        for name, label in values[values != ""].head(1).items():
            if _FOOTER.match(label) and (cells[name] == label).sum() == 1:
                raise _not_data(row, f"it begins with {label[:60]!r}")


def _refuse_sum(table: pd.DataFrame) -> None:
    """Stop at a last row that adds up the others, whatever its label."""
    for name, column in table.select_dtypes("number").items():
        above, last = column.iloc[:-1], column.iloc[-1]
        if (above > 0).sum() >= 5 and last > above.max() and np.isclose(last, above.sum(), 1e-9, 0):
            raise _not_data(table.index[-1], f"its {name!r} is the sum of the rows above")


def _not_data(row: int, reason: str) -> ValueError:
    return ValueError(
        f"Row {row} looks like a summary or a note, not data: {reason}. Delete it or use "
        f"skip_rows=[{row}]. If every row is data, use skip_rows=[]."
    )
