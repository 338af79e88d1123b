"""Adjust prices for share splits, and stop at a jump that may be one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

# A price that changes by this factor, up or down, may have split. 1.4 catches three-for-two.
JUMP_WITHIN_A_WEEK = 1.4
JUMP_OVER_LONGER = 1.8


def adjust(prices: pd.Series, splits: Mapping[str, float], adjusted: bool) -> pd.Series:
    """Divide the prices before each split by its ratio. `adjusted` prices may jump freely."""
    dates = prices.index
    ratios = np.ones(len(prices))
    suspect = np.full(len(prices), not adjusted)
    if not isinstance(splits, Mapping):
        raise ValueError('Give splits as dates and ratios: splits={"2024-01-23": 2}.')
    for day, ratio in splits.items():
        date = pd.to_datetime(str(day)[:10], format="%Y-%m-%d", errors="coerce")
        if not dates[0] < date <= dates[-1]:
            raise ValueError(
                f"The split date {day!r} must be written as year-month-day, and lie after "
                f"{dates[0]:%Y-%m-%d} and no later than {dates[-1]:%Y-%m-%d}."
            )
        if not (pd.api.types.is_number(ratio) and 0 < ratio < np.inf):
            raise ValueError(f"A split's ratio is a positive number, such as 2, not {ratio!r}.")
        at = dates.searchsorted(date)
        ratios[at] *= ratio
        suspect[at] = ratio != 1  # A wrong ratio leaves a jump, or makes one.

    later_splits = np.append(np.cumprod(ratios[:0:-1])[::-1], 1)
    result = prices / later_splits
    fall = (result.shift() / result).to_numpy()
    limit = np.where(dates.diff().days <= 7, JUMP_WITHIN_A_WEEK, JUMP_OVER_LONGER)
    jumps = np.flatnonzero(suspect & (np.maximum(fall, 1 / fall) >= limit))
    if len(jumps):
        at, days = jumps[0], list(dates[jumps].strftime("%Y-%m-%d"))
        given = f", which the ratio {ratios[at]:g} does not explain" if ratios[at] != 1 else ""
        more = f" It also jumps on {', '.join(days[1:10])}." if len(days) > 1 else ""
        raise ValueError(
            f"The price goes from {prices.iloc[at - 1]:g} to {prices.iloc[at]:g} on {days[0]}"
            f"{given}. That may be a share split. If so, give the new shares for each old one: "
            f'splits={{"{days[0]}": 2}} for two-for-one, 0.1 for one-for-ten. If the move is real, '
            f'use splits={{"{days[0]}": 1}}.{more}'
        )
    return result
