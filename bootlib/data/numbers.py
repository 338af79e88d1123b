"""Turn a column of text into numbers, however they are written, or say which cell is not one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

MISSING = {"", "na", "n/a", "#n/a", "n.a.", "<na>", "nan", "null", "none", "missing"}
MISSING |= {".", "..", "-", "--", "–", "—", "?"}
_CURRENCIES = "$€£¥₹₩₽₺"
_GAPS = " \xa0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+"
    if thousands == ",":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Indian grouping: 1,08,24,350
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    sign, money, gap = "[-+−–]", f"[{_CURRENCIES}]", "[ \xa0\u202f]*"
    signed = rf"(?:{sign}?(?:{money}{gap})?|{money}{gap}{sign}){digits}"
    bracketed = rf"{money}?{gap}\({money}?{digits}%?\)"  # An accountant's negative
    return re.compile(rf"{signed}(?:[eE][-+]?\d+|{gap}(?:%|{money}))?|{bracketed}")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SHAPE = str.maketrans("0123456789\1", "11111111110")


def is_number(cell: str) -> bool:
    """Whether the text is a number, with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _PATTERNS.values())


def _shapes(cells: Iterable[str]) -> list[str]:
    """Each cell with its digits made 1, bar a leading 0: a million numbers have few shapes."""
    # \0 parts the cells, and \1 stands in for a leading 0 while the other digits change.
    marked = re.sub(r"0(?<![\d.,]0)", "\1", "\0".join(cells).replace("\1", "\2"))
    return marked.translate(_SHAPE).split("\0")


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell shows beyond doubt, as 1,5 does and 1,500 does not."""
    fits = ([m for m in ".," if _PATTERNS[m].fullmatch(shape)] for shape in set(_shapes(cells)))
    return {marks[0] for marks in fits if len(marks) == 1}


@dataclass(frozen=True)
class Notation:
    """What is known of a file's decimal mark, for a column that does not settle it."""

    stated: str | None
    proven: set[str]
    separator: str | None

    def decimal(self, seen: str, hundreds: bool) -> str | None:
        """The mark for a column of 1.234s or of 1,234s (`seen`), perhaps beside plain 987s."""
        if self.stated:
            return self.stated
        if seen == "." and self.proven == {"."}:
            return "."
        if seen == "." and not self.proven:
            return None if self.separator == ";" or (self.separator != "," and hundreds) else "."
        usual = {",": {"."}, ";": {","}}.get(self.separator or "", set())
        hints = self.proven | usual
        return hints.pop() if len(hints) == 1 else None


class Column:
    """A column of text cells, indexed by row number, and which of them are numbers."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells = cells
        self._codes, self._shapes = pd.factorize(np.array(_shapes(cells.to_numpy()), dtype=object))
        self.missing = self._each(shape.lower() in MISSING for shape in self._shapes)
        self._fits = {mark: self._like(pattern) for mark, pattern in _PATTERNS.items()}
        self._number = self._fits["."] | self._fits[","]

    def _each(self, flags: Iterable[object]) -> np.ndarray:
        """Spread one flag for each shape over the cells."""
        return np.fromiter(map(bool, flags), dtype=bool)[self._codes]

    def _like(self, pattern: str | re.Pattern[str]) -> np.ndarray:
        return self._each(map(re.compile(pattern).fullmatch, self._shapes))

    def is_numeric(self) -> bool:
        """Whether it is meant as numbers: half its cells or values are, and they are not IDs."""
        words = ~self._number & ~self.missing
        if not self._number.any():
            return not words.any()
        if self._like(r"\d+")[self._number].all():
            padded = self._like(r"0\d").any() and self._like(r"\d\d")[self._number].all()
            if padded or self._like(r"0\d{2,}|\d{16,}").any():
                return False
        if self._number.sum() >= words.sum():
            return True
        return self.cells[self._number].nunique() > self.cells[words].nunique()

    def numbers(self, notation: Notation, advice: str = "") -> pd.Series:
        """The values, NaN where missing. `advice` follows the message about a stray word."""
        self._refuse(~self._number & ~self.missing, "is not a number", advice)
        mark = self._decimal(notation)
        self._refuse(~self._fits[mark] & self._number, f"lacks the others' decimal mark {mark!r}")
        plain = dict.fromkeys(_CURRENCIES + _GAPS + ".,)", "") | dict.fromkeys("−–(", "-")
        table = str.maketrans(plain | {mark: ".", "%": "e-2"})
        values = np.full(len(self.cells), np.nan)
        if self._number.any():
            text = "\0".join(self.cells.to_numpy()[self._number]).translate(table)
            values[self._number] = np.array(text.split("\0"), dtype=float)
        self._refuse(np.isinf(values), "is too large")
        self._check_units(values)
        whole = np.all((values % 1 == 0) & (abs(values) < 2**53))
        return pd.Series(values, self.cells.index, dtype=int if whole else float)

    def _decimal(self, notation: Notation) -> str:
        point, comma = self._fits["."].sum(), self._fits[","].sum()
        if point != comma or point < self._number.sum():
            return "." if point >= comma else ","
        doubtful = self.cells[self._like(".*[.,].*") & self._number]
        if doubtful.empty:
            return "."
        cell = doubtful.iloc[0]
        hundreds = bool(self._like(r"\D?\d{3}").any())
        mark = notation.decimal("." if "." in cell else ",", hundreds)
        if mark is None:
            raise ValueError(
                f"{locate(doubtful)} could be a decimal or a number of thousands. Say which mark "
                'the file uses for decimals, with decimal="." or decimal=",".'
            )
        return mark

    def _check_units(self, values: np.ndarray) -> None:
        """5% beside 5, or £5 beside $5, cannot go on one scale."""
        percent = self._like(".*%.*")
        if percent.any():
            self._refuse(self._number & ~percent & (values != 0), "has no % sign, unlike others")
        signs = [self._each(sign in shape for shape in self._shapes) for sign in _CURRENCIES]
        for rarer in sorted(signs, key=np.sum)[:-1]:
            self._refuse(rarer, "is in a different currency from others")

    def _refuse(self, wrong: np.ndarray, reason: str, advice: str = "") -> None:
        if wrong.any():
            cells = self.cells[wrong]
            count = f" ({len(cells):,} such cells)" if len(cells) > 1 else ""
            advice = advice.format(value=cells.iloc[0][:60], row=cells.index[0], name=cells.name)
            raise ValueError(f"{locate(cells)} {reason}{count}. Correct the cell{advice}.")


def locate(cells: pd.Series) -> str:
    """The start of a message about the first of these cells."""
    return f"Column {cells.name!r}, row {cells.index[0]}: {cells.iloc[0][:60]!r}"
