"""Open a CSV, TSV or xlsx file as a grid of text cells, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bootlib.data.numbers import is_number

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 16_384
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAVE_AGAIN = "Open it in a spreadsheet and save it as .xlsx or as CSV UTF-8."


def read_grid(path: str | Path, sheet: str | None) -> tuple[pd.DataFrame, str | None]:
    """Trimmed text cells, indexed by row number from 1, and the separator (None for xlsx)."""
    if "://" in str(path):
        raise ValueError("That is a web address. Download the file, then give its name.")
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(f"There is no file {str(path)!r}. The current folder is {Path.cwd()}.")
    _check_bytes(file.stat().st_size, "The file holds")
    raw = file.read_bytes()
    if raw.startswith(b"PK\x03\x04"):
        return _grid(_workbook_rows(raw, sheet)), None
    lines = _lines(raw)
    separator = _separator([line.strip("\n ") for line in islice(lines, 200) if line.strip()])
    lines.seek(0)
    return _grid(_text_rows(lines, separator)), separator


def _check_bytes(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{subject} {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save just the rows and columns that you need, as CSV."
        )


def _grid(rows: Iterator[list[str]]) -> pd.DataFrame:
    """The rows that hold anything, padded to one width. Batches keep the loops out of Python."""
    cells: list[str] = []
    lengths: list[int] = []
    filled: list[bool] = []
    width = 1
    while batch := list(islice(rows, 200)):
        filled += map(any, batch)
        kept = list(filter(any, batch))
        lengths += map(len, kept)
        width = max([width, *map(len, kept)])
        if len(filled) > MAX_ROWS or width > MAX_COLUMNS or width * len(lengths) > MAX_CELLS:
            raise ValueError(
                f"The table is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
                f"{MAX_CELLS:,} cells. Save just the rows and columns that you need."
            )
        cells += map(str.strip, chain.from_iterable(kept))
    grid = np.full((len(lengths), width), "", dtype=object)
    grid[np.arange(width) < np.c_[lengths]] = np.fromiter(cells, dtype=object)
    return pd.DataFrame(grid, index=np.flatnonzero(filled) + 1, dtype=object, copy=False)


def _lines(raw: bytes) -> io.TextIOWrapper:
    import chardet

    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    text = raw.decode(encoding, errors="replace") if encoding else "\0"
    if "\0" in text:
        raise ValueError(f"The file is not CSV, TSV or xlsx (an old .xls, perhaps). {_SAVE_AGAIN}")
    if re.match(r"\s*(<!doctype|<html|<\?xml|\[?\s*\{\s*\")", text, re.IGNORECASE):
        raise ValueError("The file holds a web page or JSON, not a table. Download it as CSV.")
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n")
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")


def _separator(lines: list[str]) -> str:
    """The mark that splits the most lines alike. One column counts as tab-separated."""
    numbers = [is_number(line) for line in lines]
    if sum(numbers) >= len(lines) / 2 > 0:
        above = lines[: numbers.index(True)]
        if above and not re.search("[,;\t|]", above[-1]):
            return "\t"  # Under a single name, 1,75 is one number.
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines]

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in unquoted if mark in line)
        return max(counts.values()) if counts.total() > len(lines) / 3 else 0

    return max("\t;|,", key=agreement)


def _text_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield row
            done += 1
    except csv.Error as error:
        raise ValueError(
            f'Row {done + 1} has a quotation mark (") that is unclosed or out of place: {error}.'
        ) from None


def _workbook_rows(raw: bytes, sheet: str | None) -> Iterator[list[str]]:
    import openpyxl

    def text(value: object) -> str:
        if isinstance(value, float):  # Written 1.2340, it cannot be taken for thousands.
            return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value)).removesuffix(".0")
        return "" if value is None else str(value).removesuffix(" 00:00:00")

    try:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        _check_bytes(sum(part.file_size for part in parts), "The workbook unzips to")
        with warnings.catch_warnings(action="ignore"):  # They concern styles, not values.
            book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            for row in _sheet(book, sheet).values:
                cells = [text(value) for value in row]
                while cells and not cells[-1]:  # Formatting alone makes rows long.
                    cells.pop()
                yield cells
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, TypeError) as error:
        raise ValueError(f"The file is damaged, or is not an xlsx file. {_SAVE_AGAIN}") from error


def _sheet(book: Any, name: str | None) -> Any:
    """The sheet asked for, or else the only visible one that holds more than lines of text."""
    for page in book.worksheets:
        page.reset_dimensions()  # Some programs record the wrong size.
    if name is None:
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        pages = [page for page in pages if any(map(_holds_data, page.values))] or pages[:1]
        if len(pages) == 1:
            return pages[0]
    elif name in book.sheetnames:
        return book[name]
    raise ValueError(f"The workbook has the sheets {book.sheetnames}. Name one with sheet=.")


def _holds_data(row: tuple[object, ...]) -> bool:
    values = [str(value) for value in row if value is not None]
    return len(values) > 1 or any(map(is_number, values))
