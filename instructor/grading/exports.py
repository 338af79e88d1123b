"""Read the gradebook that a website exported, and write it back in the same dress."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import chardet

from instructor.grading.sites import BLACKBOARD, CANVAS, MOODLE

LARGEST_MB = 50
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
CANVAS_COLUMN = re.compile(r".*\(\d+\)\s*", re.S)
BLACKBOARD_COLUMN = re.compile(r".*\[(?P<about>[^\[\]]*)\]\s*\|\d+\s*", re.S)


@dataclass
class Line:
    """One student's line in the export."""

    cells: list[str]
    account: str
    name: str
    ids: list[str]  # the cells that may hold the ID in their notebook
    groups: list[str] = field(default_factory=list)  # the cells that may hold their group
    locked: bool = False


@dataclass
class Export:
    site: str
    table: list[list[str]]  # the header first
    lines: list[Line]
    column: int  # of the marks
    maximum: str  # as the export writes it, or "" if it does not say
    feedback: int | None = None  # the column for feedback; its format is in the next
    has_groups: bool = False
    path: Path = Path()
    encoding: str = ""
    separator: str = ""

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        dialect = "unix" if self.site == BLACKBOARD else "excel"  # "unix" quotes every field
        writer = csv.writer(text, dialect, delimiter=self.separator, lineterminator="\r\n")
        writer.writerows(self.table)
        return text.getvalue().encode(self.encoding, errors="xmlcharrefreplace")


def read(path: Path, column: str | None = None) -> Export:
    """The site is known by the table's shape, since its headers may be in any language."""
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise ValueError(f"{path} is larger than {LARGEST_MB} MB. Is it the exported gradebook?")
    raw = path.read_bytes()
    encoding = chardet.detect(raw, max_bytes=len(raw) + 1)["encoding"]
    if not encoding:
        raise ValueError(f"{path} is not a text file. Export the gradebook as CSV.")
    text = raw.decode(encoding)
    csv.field_size_limit(LARGEST_MB * 10**6)
    for separator, title_rows in product(",;\t", range(5)):
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        table = [row for row in rows if "".join(row).strip()][title_rows:]
        if len(table) < 2 or max(map(len, table)) > len(table[0]):
            continue
        table = [row + [""] * (len(table[0]) - len(row)) for row in table]
        for site in (_blackboard, _moodle, _canvas):
            if export := site(table, column):
                export.path, export.encoding, export.separator = path, encoding, separator
                if export.maximum and not number(export.maximum):
                    raise ValueError(
                        f"{path} gives {export.maximum!r} as the maximum mark. "
                        "Set the assignment's points on the website, and export it again."
                    )
                return export
    raise ValueError(
        f"{path} is not a Moodle grading worksheet, or a Canvas or Blackboard gradebook with a "
        "column for an assignment. Export it again, and keep its headers as they are."
    )


def number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell.strip()) else None


def _find(header: list[str], name: str) -> int | None:
    names = [cell.strip().casefold() for cell in header]
    return names.index(name.casefold()) if name.casefold() in names else None


def _choose(header: list[str], columns: list[int], wanted: str | None) -> int:
    """The only assignment's column, or the one that `wanted` names in whole or in part."""
    if wanted:
        titles = {i: re.split(r" \(\d+\)\s*$| \[", header[i])[0].casefold() for i in columns}
        exact = [i for i in columns if titles[i] == wanted.casefold()]
        chosen = exact or [i for i in columns if wanted.casefold() in header[i].casefold()]
    else:
        chosen = columns
    if len(chosen) != 1:
        choices = "".join(f"\n  {header[i]}" for i in chosen or columns)
        raise ValueError(f"Say which column is this assignment's, with --column TITLE:{choices}")
    return chosen[0]


def _moodle(table: list[list[str]], wanted: str | None) -> Export | None:
    header, *rows = table
    identifier = _find(header, "Identifier") or 0
    numbers = [re.fullmatch(r"(\D+)(\d+)", row[identifier].strip()) for row in rows]
    if len(header) < 3 or not all(numbers) or len({each[1] for each in numbers if each}) > 1:
        return None
    column, maximum = _find(header, "Grade"), _find(header, "Maximum Grade")
    group = _find(header, "Group")
    groups = [] if group is None else [group]
    if column is None:  # another language: the marks come just before a column of equal maxima
        equal = [i for i in range(3, len(header)) if len({row[i] for row in rows}) == 1]
        maximum = max((i for i in equal if re.fullmatch(r"\d+[.,]\d+", rows[0][i])), default=None)
        if maximum is None:
            return None
        column, groups = maximum - 1, list(range(2, maximum - 1))
    elif _find(header, "Scale") is not None:
        raise ValueError("This Moodle assignment is graded on a scale. Set its type to Point.")
    name, unlocked = _find(header, "Full name"), _find(header, "Grade can be changed")
    lines = []
    for row, found in zip(rows, numbers, strict=True):
        assert found
        ids = [cell.partition("@")[0] for i, cell in enumerate(row) if i not in (column, maximum)]
        shown = row[name] if name is not None else row[identifier]
        locked = unlocked is not None and row[unlocked] == "No"
        lines.append(Line(row, found[2], shown, ids, [row[i] for i in groups], locked))
    points = "" if maximum is None else rows[0][maximum]
    return Export(MOODLE, table, lines, column, points, has_groups=group is not None)


def _canvas(table: list[list[str]], wanted: str | None) -> Export | None:
    header = table[0]
    columns = [i for i, title in enumerate(header) if CANVAS_COLUMN.fullmatch(title)]
    account = _find(header[:3], "ID")
    if not columns or not account:
        return None
    section = _find(header, "Section")
    width = columns[0] if section is None else section + 1
    column = _choose(header, columns, wanted)
    # Importing the other assignments would put back their marks as they were at the export.
    table = [[*row[:width], row[column]] for row in table]
    lines = [
        Line(row, row[account].strip(), ", ".join(row[:account]), row[account + 1 : width - 1])
        for row in table[1:]
        if row[account].strip()
    ]
    points = (row[-1] for row in table[1:] if not row[account].strip())
    maximum = next((cell for cell in points if number(cell) is not None), "")
    return Export(CANVAS, table, lines, width, maximum)


def _blackboard(table: list[list[str]], wanted: str | None) -> Export | None:
    header, *rows = table
    titles = {
        i: found for i, title in enumerate(header) if (found := BLACKBOARD_COLUMN.fullmatch(title))
    }
    if not titles:
        return None
    column = _choose(header, list(titles), wanted)
    if re.search("Percentage|Letter|Text|Complete", titles[column]["about"]):
        raise ValueError(f"{header[column]} does not hold scores. Set its display to Score.")
    user = _find(header, "Username")
    if user is None:  # another language: it comes third, after the names, or alone
        user = 2 if min(titles) > 2 else 0
    lines = [
        Line(row, row[user].strip(), row[user].strip(), row[user : min(user + 2, *titles)])
        for row in rows
    ]
    maximum = NUMBER.search(re.sub(r"[.,](?=\d{3}\b)", "", titles[column]["about"]))  # as in 1,000
    # A download of one column can end with notes, their format, feedback and its format.
    feedback = _find(header, "Feedback to Learner")
    if feedback is None and len(titles) == 1 and len(header) == column + 5:
        feedback = column + 3
    return Export(BLACKBOARD, table, lines, column, maximum[0] if maximum else "", feedback)
