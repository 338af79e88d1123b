"""Read a column of dates, with one format for the whole column."""

import re

import pandas as pd

from bootlib.data.numbers import locate

# Formats as they look once every separator is a space and every month has three letters.
_DAY_FIRST = ["%d %m %Y", "%d %m %y"]
_MONTH_FIRST = ["%m %d %Y", "%m %d %y"]
_PLAIN = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y"]
_MONTHS_AND_YEARS = ["%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y", "%Y"]
_TIME = re.compile(r"[T\s,]+\d{1,2}:\d\d.*")
_FRILLS = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W*|(?<=\d)(st|nd|rd|th)")
_START = re.compile(
    r"\d+[-/. ]\w+[-/. ]+\d|\d{4}-\d\d|(jan|feb|ma|apr|ju|aug|sep|oct|nov|dec)\w*\W+\d"
)


def looks_like_date(cell: str) -> bool:
    """Whether the text begins as a date does. Plain numbers do not count."""
    return bool(_START.match(_FRILLS.sub("", cell.lower())))


def read_dates(cells: pd.Series, dayfirst: bool | None) -> pd.DatetimeIndex:
    """The dates as written, which are the exchange's own: times and zones are cut off."""
    if cells.str.fullmatch(r"\d{9,10}|\d{12,13}").all():  # Unix time
        seconds = cells.where(cells.str.len() < 12, cells.str[:-3]).astype(int)
        cells = pd.to_datetime(seconds, unit="s", utc=True).astype(str)
    codes, days = pd.factorize(cells.str.replace(_TIME, "", regex=True))
    parts = pd.Index([_tidy(day) for day in days])
    orders = {None: _DAY_FIRST + _MONTH_FIRST, True: _DAY_FIRST, False: _MONTH_FIRST}[dayfirst]
    readings = {form: _parse(parts, form) for form in _PLAIN + orders + _MONTHS_AND_YEARS}
    best = max(readings, key=lambda form: readings[form].notna().sum())
    dates = readings[best]
    if dates.hasnans:
        order = "" if dayfirst is None else f" with dayfirst={dayfirst}"
        raise ValueError(
            f"{locate(cells[dates.isna()[codes]])} is not a date{order}, or is not written like "
            "the others. Correct or delete that row. The form 2024-01-31 always works."
        )
    if best in orders and dayfirst is None:
        rivals = [readings[form] for form in orders]
        year_first = _parse(parts, "%y %m %d")
        if _span(year_first) < _span(dates) and _in_order(year_first):
            raise ValueError(
                f"{locate(cells)} may begin with a two-digit year. If so, save the dates with "
                "four-digit years. If not, use dayfirst=True or dayfirst=False."
            )
        for rival in rivals:
            if not rival.hasnans and not rival.equals(dates):
                row = (rival != dates)[codes]
                raise ValueError(
                    f"{locate(cells[row])} could be {dates[codes][row][0]:%d %B %Y} or "
                    f"{rival[codes][row][0]:%d %B %Y}, and no date in the file decides. Use "
                    "dayfirst=True if the day comes first, or dayfirst=False if the month does."
                )
    _refuse_shifted(cells, dates)
    return dates[codes]


def _tidy(day: str) -> str:
    if re.fullmatch(r"\d{5}(\.\d+)?", day):  # A spreadsheet's count of days
        return f"{pd.Timestamp('1899-12-30') + pd.Timedelta(days=int(day[:5])):%Y %m %d}"
    if re.fullmatch(r"\d{6}|\d{8}", day):
        return f"{day[:4]} {day[4:6]} {day[6:]}".strip()
    return " ".join(re.findall(r"\d+|(?<![a-z])[a-z]{1,3}", _FRILLS.sub("", day.lower())))


def _parse(parts: pd.Index, form: str) -> pd.DatetimeIndex:
    dates = pd.to_datetime(parts, format=form, errors="coerce").as_unit("us")
    if "%y" in form:  # Prices lie in the past, so 62 is 1962.
        future = dates.year > pd.Timestamp.now().year + 1
        dates = dates.where(~future, dates - pd.DateOffset(years=100))
    return dates.where((dates.year >= 1600) & (dates.year < 2200))


def _span(dates: pd.DatetimeIndex) -> pd.Timedelta:
    return pd.Timedelta.max if dates.hasnans else dates.max() - dates.min()


def _in_order(dates: pd.DatetimeIndex) -> bool:
    return dates.is_monotonic_increasing or dates.is_monotonic_decreasing


def _refuse_shifted(cells: pd.Series, dates: pd.DatetimeIndex) -> None:
    """Midnight in Asia or Europe is the evening before in UTC, so weeks run Sunday to Thursday."""
    late_utc = re.search(r"[T ][12]\d:\d\d[:.\d]* ?(Z|UTC|\+00:?00)$", cells.iloc[0])
    if late_utc and 6 in dates.day_of_week and not dates.day_of_week.isin([4, 5]).any():
        raise ValueError(
            f"{locate(cells)} is in UTC, and the file has Sundays but no Fridays, so its dates "
            "seem a day behind the exchange's. Save it again with the exchange's local dates."
        )
