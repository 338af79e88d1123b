"""Read one series of prices from a file downloaded from an exchange or a finance site."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from bootlib.data.dates import looks_like_date, read_dates
from bootlib.data.layout import read_cells
from bootlib.data.numbers import Column, locate
from bootlib.data.splits import adjust

# Patterns for column names, reduced to their lower-case letters. The first that matches wins.
_ADJUSTED = r"adj(usted)?(clos|price).*|(clos|price).*(?<!un)adj(usted)?|adjusted"
_PRICES = [_ADJUSTED, "close|closelast|clos(e|ing)price", "clos(e|ing).*", "price|last(price)?|nav"]
_NOT_PRICES = "open|high|low|vol|volume|change|returns?|dividends?|column"
_DATES = ["date", ".*date|date.*|datum|fecha", "time|timestamp|month|period|year"]
_STRAY_ADVICE = ", delete the row, or use header_row={row} if it holds the column names"


class _Choice(NamedTuple):
    column: str
    field: str
    ticker: str

    @property
    def name(self) -> str:
        return f"{self.field} {self.ticker}" if self.ticker else self.column


def read_prices(
    path: str | Path,
    *,
    column: str | None = None,
    dayfirst: bool | None = None,
    splits: Mapping[str, float] | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
) -> pd.Series:
    """Read a CSV, TSV or xlsx file of prices as a float Series by date, oldest first.

    Takes the adjusted close if there is one, else the close. A day with no price is left out,
    with a warning if it is a weekday. Where the file leaves a doubt, a ValueError names the
    argument that settles it.

    Parameters
    ----------
    column
        The column to read, the ticker in a file that has several, or both: ``"Open MSFT"``.
    dayfirst
        Whether 01/02/2024 is 1 February (True) or 2 January (False).
    splits
        New shares for each old one, by the first date at the new price: ``{"2024-01-23": 2}``.
        Earlier prices are divided by the ratio. A ratio of 1 confirms that a jump is real.
    sheet, header_row, decimal
        As for `read_table`.
    """
    if dayfirst not in (None, True, False):
        raise ValueError(f"dayfirst must be True or False, not {dayfirst!r}.")
    cells, notation = read_cells(path, sheet, header_row, decimal, skip_rows=[])
    cells, choices, from_yfinance = _choices(cells)
    date_column = _date_column(cells)
    choice = _choose(cells, [c for c in choices if c.column != date_column], column)
    if choice.ticker and (ticker_column := _ticker_column(cells)):
        cells = cells[cells[ticker_column] == choice.ticker]

    values = Column(cells[choice.column]).numbers(notation, _STRAY_ADVICE)
    if values.isna().all():
        raise ValueError(f"Column {choice.name!r} holds no prices.")
    if (values <= 0).any():
        raise ValueError(
            f"{locate(cells.loc[values.index[values <= 0], choice.column])} is not positive, so "
            "it is not a price. Correct or delete that row. For returns, use read_table."
        )
    days = cells[date_column]
    notes = [row for row, day in days[values.isna()].items() if not looks_like_date(day)]
    dates = read_dates(days.drop(notes), dayfirst)
    prices = _one_a_day(values.drop(notes), dates).rename(choice.name)
    unpriced = dates[dates.day_of_week < 5].difference(prices.index)
    if len(unpriced):
        warnings.warn(
            f"Left out {len(unpriced)} weekday(s) with no price, such as {unpriced[0]:%Y-%m-%d}. "
            "That is normal if the market was closed.",
            stacklevel=2,
        )
    adjusted = from_yfinance or bool(re.fullmatch(_ADJUSTED, _key(choice.field)))
    return adjust(prices, splits or {}, adjusted)


def _key(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _ticker_column(cells: pd.DataFrame) -> str | None:
    return next((name for name in cells if _key(name) in ("ticker", "symbol", "tic")), None)


def _choices(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[_Choice], bool]:
    """The rows of data, each series on offer, and whether yfinance (which adjusts) saved them."""
    corner = (cells.columns[0].lower(), cells.iloc[0, 0].lower())
    if set(corner) == {"price", "ticker"} and len(cells) > 1:  # yfinance's two rows of names
        upper = [re.sub(r" \(\d+\)$", "", name) for name in cells.columns[1:]]
        lower = list(cells.iloc[0, 1:])
        fields, tickers = (upper, lower) if corner[0] == "price" else (lower, upper)
        choices = list(map(_Choice, cells.columns[1:], fields, tickers))
        return cells.iloc[1:].rename(columns={cells.columns[0]: "Date"}), choices, True
    name = _ticker_column(cells)
    tickers = [ticker for ticker in cells[name].unique() if ticker] if name else []
    tickers = tickers if len(tickers) > 1 else [""]
    choices = [_Choice(field, field, t) for field in cells if field != name for t in tickers]
    return cells, choices, "Stock Splits" in cells


def _date_column(cells: pd.DataFrame) -> str:
    middle = cells.iloc[len(cells) // 2]
    named = [[name for name in cells if re.fullmatch(like, _key(name))] for like in _DATES]
    dated = [name for name in cells if looks_like_date(middle[name])]
    if found := named[0] or named[1] or dated or named[2]:
        return found[0]
    raise ValueError(f"None of the columns {list(cells)} holds whole dates. Name one 'Date'.")


def _choose(cells: pd.DataFrame, choices: list[_Choice], wanted: str | None) -> _Choice:
    found = choices
    if wanted is not None:
        asked = str(wanted).strip().lower()
        found = [c for c in choices if asked in (c.name.lower(), c.field.lower(), c.ticker.lower())]
        if len(found) == 1:
            return found[0]
    for like in _PRICES:
        if matches := [c for c in found if re.fullmatch(like, _key(c.field))]:
            found = matches
            break
    else:
        numeric = {name for name in cells if Column(cells[name].head(200)).is_numeric()}
        found = [
            c for c in found if c.column in numeric and not re.fullmatch(_NOT_PRICES, _key(c.field))
        ]
    if len(found) == 1:
        return found[0]
    names = [c.name for c in found or choices]
    if not names:
        raise ValueError("The file has dates but no column of prices.")
    sought = "closing price" if wanted is None else repr(wanted)
    problem = "The file has several series" if found else f"The file has no {sought}"
    raise ValueError(f"{problem}. Choose from {names[:20]}, as in column={names[0]!r}.")


def _one_a_day(values: pd.Series, dates: pd.DatetimeIndex) -> pd.Series:
    """Sort by date. A row that is repeated exactly counts once."""
    rows = pd.DataFrame({"Date": dates, "price": values.astype(float)}).dropna().drop_duplicates()
    clashes = rows[rows.duplicated("Date", keep=False)].sort_values("Date", kind="stable")
    if len(clashes):
        raise ValueError(
            f"Rows {clashes.index[0]} and {clashes.index[1]} give different prices for "
            f"{clashes.Date.iloc[0]:%Y-%m-%d}: {clashes.price.iloc[0]} and {clashes.price.iloc[1]}."
            " Keep one row for each date. If these are intraday prices, download daily ones."
        )
    return rows.set_index("Date").price.sort_index()
