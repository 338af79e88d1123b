"""Built-in statistics, and the smooth ones as functions of a few column means."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bootlib.inference import validate
from bootlib.inference.engine import Component

ROUNDING = 1e-12  # a difference this small, next to the numbers subtracted, is zero


def sd(data: Any) -> float:
    """The sample standard deviation, with divisor n - 1.

    >>> sd([1, 3, 5])
    2.0
    """
    return float(np.std(validate.column(data, "sd"), ddof=1))


def correlation(data: Any) -> float:
    """Pearson's correlation between the two columns of a table; NaN if either is constant.

    >>> round(correlation([[1, 2], [2, 1], [3, 4], [4, 3]]), 6)
    0.6
    """
    x, y = _deviations(data, "correlation")
    scale = np.sqrt(x @ x) * np.sqrt(y @ y)
    return float(np.clip(x @ y / scale, -1, 1)) if scale else np.nan


def slope(data: Any) -> float:
    """The least-squares slope of a table's second column on its first.

    >>> slope([[0, 1], [1, 3], [2, 5]])
    2.0
    """
    x, y = _deviations(data, "slope")
    return float(x @ y / (x @ x)) if x.any() else np.nan


def _deviations(data: Any, purpose: str) -> np.ndarray:
    table = validate.floats(validate.sample(data), 2, purpose)
    table = table - table[0]  # makes a constant column exactly 0
    return (table - table.mean(axis=0)).T


def _variance(mean: np.ndarray, mean_square: np.ndarray) -> np.ndarray:
    variance = mean_square - mean**2
    return variance * (variance > ROUNDING * mean_square)


class Mean:
    """A statistic written as a function of the means of some `features` of each row.

    Resampling it needs only sums, and its `gradient` in those means gives a standard error.
    """

    columns = 1
    undefined_cause = "The values are missing, or too large to compute with."

    def __init__(self, table: np.ndarray) -> None:
        # Measuring from a middle value keeps the sums accurate when the data sit far from 0.
        ordered = np.sort(table, axis=0)
        self.low, self.origin, self.high = ordered[0], ordered[len(table) // 2], ordered[-1]

    def component(self) -> Component:
        return Component("mean", bounds=(self.low[0], self.high[0]))

    def features(self, table: np.ndarray) -> np.ndarray:
        return (table - self.origin).T

    def value(self, means: Any, rows: Any) -> np.ndarray:
        return self.origin[0] + means[0]

    def gradient(self, means: Any, value: np.ndarray) -> list[Any] | None:
        """None if the statistic is the mean of its one feature."""
        return None


class Variance(Mean):
    """``np.var``: the mean square less the squared mean."""

    name, power, ddof = "variance", 1.0, 0

    def component(self) -> Component:
        span = self.high[0] - self.low[0]
        return Component(self.name, "log", (0.0, span ** (2 * self.power)))

    def features(self, table: np.ndarray) -> np.ndarray:
        (x,) = super().features(table)
        return np.array([x, x * x])

    def value(self, means: Any, rows: Any) -> np.ndarray:
        return (_variance(*means) * (rows / np.float64(rows - self.ddof))) ** self.power

    def gradient(self, means: Any, value: np.ndarray) -> list[Any]:
        scale = np.where(value > 0, self.power * value / _variance(*means), 0)
        return [-2 * means[0] * scale, scale]


class PlugInSd(Variance):
    """``np.std``."""

    name, power = "standard deviation", 0.5


class SampleSd(PlugInSd):
    """`sd`."""

    ddof = 1


class Correlation(Mean):
    """`correlation`."""

    columns = 2
    undefined_cause = "A correlation needs both columns to vary, and one was constant."

    def component(self) -> Component:
        return Component("correlation", "bca", (-1.0, 1.0))

    def features(self, table: np.ndarray) -> np.ndarray:
        x, y = super().features(table)
        return np.array([x, y, x * x, y * y, x * y])

    def value(self, means: Any, rows: Any) -> np.ndarray:
        x, y, xx, yy, xy = means
        scale = np.sqrt(_variance(x, xx)) * np.sqrt(_variance(y, yy))
        r = np.where(scale > 0, (xy - x * y) / scale, np.nan)
        return np.where(abs(r) > 1 - ROUNDING, np.sign(r), r)

    def gradient(self, means: Any, value: np.ndarray) -> list[Any]:
        x, y, xx, yy, _ = means
        var_x, var_y = _variance(x, xx), _variance(y, yy)
        d_xx, d_yy, d_xy = -value / (2 * var_x), -value / (2 * var_y), (var_x * var_y) ** -0.5
        return [-2 * x * d_xx - y * d_xy, -2 * y * d_yy - x * d_xy, d_xx, d_yy, d_xy]


SMOOTH: dict[Callable[..., Any], type[Mean]] = {
    np.mean: Mean,
    np.var: Variance,
    np.std: PlugInSd,
    sd: SampleSd,
    correlation: Correlation,
}
# Given a table, these would pool its columns into one meaningless number.
ONE_COLUMN = (np.median, np.min, np.max, np.sum, np.ptp, np.average, np.nanmean, np.nanmedian)
