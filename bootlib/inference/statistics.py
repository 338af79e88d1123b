"""The built-in statistics, each as a plug-in formula.

Lesson 1 wrote a statistic as θ(F): a function of a distribution. A resample is a distribution
too, an ECDF that weights each row by how often it was drawn. So one formula in F's means and
covariances serves for thousands of resamples at once, with no loop.

A formula returns its value, and a function that gives each unit's pull on that value. The pulls
follow from those on the means and covariances by the chain rule, and give the standard errors
that bootstrap-t needs, for every scheme.

References
----------
Davison and Hinkley (1997), *Bootstrap Methods and their Application*, section 2.7.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bootlib.inference.estimator import ANYWHERE, Component
from bootlib.inference.plug_in import ECDFs, Formula, Value
from bootlib.inference.support import validate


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

    It is bootstrapped as a regression's coefficient is.

    >>> slope([[0, 1], [1, 3], [2, 5]])
    2.0
    """
    x, y = _deviations(data, "slope")
    return float(x @ y / (x @ x)) if x.any() else np.nan


def _deviations(data: Any, purpose: str) -> np.ndarray:
    table = validate.floats(validate.sample(data), 2, purpose)
    table = table - table[0]  # makes a constant column exactly 0
    return (table - table.mean(axis=0)).T


def mean_of(F: ECDFs) -> Value:
    return F.mean(0), lambda: F.pull_on_mean(0)


def variance_of(F: ECDFs, ddof: int) -> Value:
    factor = F.n / (F.n - ddof)
    return factor * F.variance(0), lambda: factor * F.pull_on_covariance(0, 0)


def sd_of(F: ECDFs, ddof: int) -> Value:
    variance, pulls = variance_of(F, ddof)
    value = np.sqrt(variance)
    return value, lambda: pulls() * np.where(value > 0, 0.5 / value, 0)


def correlation_of(F: ECDFs) -> Value:
    xx, yy = F.variance(0), F.variance(1)
    scale = np.sqrt(xx) * np.sqrt(yy)
    r = np.where(scale > 0, F.covariance(0, 1) / scale, np.nan)
    r = np.where(abs(r) > 1 - 1e-12, np.sign(r), r)  # a perfect line, but for rounding

    def pulls() -> np.ndarray:
        on_spreads = F.pull_on_covariance(0, 0) / xx + F.pull_on_covariance(1, 1) / yy
        return F.pull_on_covariance(0, 1) / scale - r / 2 * on_spreads

    return r, pulls


MEAN = Formula(Component("mean", ANYWHERE), mean_of, covariances=False)
SD = Component("standard deviation", (0.0, np.inf), is_spread=True)
VARIANCE = Component("variance", (0.0, np.inf), is_spread=True, is_variance=True)
# Each function, and its formula. A function of your own that gives the same replicates as one
# of these is treated as that one.
FORMULAS: dict[Callable[..., Any], Formula] = {
    np.mean: MEAN,
    np.std: Formula(SD, partial(sd_of, ddof=0)),
    sd: Formula(SD, partial(sd_of, ddof=1)),
    np.var: Formula(VARIANCE, partial(variance_of, ddof=0)),
    partial(np.var, ddof=1): Formula(VARIANCE, partial(variance_of, ddof=1)),  # pandas' .var()
    correlation: Formula(Component("correlation", (-1.0, 1.0)), correlation_of, columns=2),
}
