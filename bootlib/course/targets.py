"""Targets: the values that count as right, with room for rounding and Monte Carlo error.

``draws`` below is a long simulation of the right replicates (20,000 or more) and ``B`` is the
number that the student takes. The Monte Carlo error of both is allowed for.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

#: Standard errors allowed in one comparison. Five are passed once in 1.7 million tries, so a
#: check of up to 17 comparisons rejects a right answer less than once in 100,000.
Z = 5.0


@dataclass(frozen=True, eq=False)
class Between:
    """A number, or an array of them, each within its own bounds."""

    low: np.ndarray
    high: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape

    def accepts(self, value: np.ndarray) -> bool:
        return bool(np.all((self.low <= value) & (value <= self.high)))

    @property
    def centre(self) -> np.ndarray:
        return (self.low + self.high) / 2

    def accepts_rounded(self, value: np.ndarray, places: int) -> bool:
        """Whether ``value`` is a right answer rounded to ``places`` decimals or more.

        However small it is, its largest number must keep two significant figures.

        >>> third = near(1 / 3, 0)
        >>> third.accepts_rounded(0.333, 3), third.accepts_rounded(0.33, 3)
        (True, False)
        """
        largest = np.abs(value).max()
        if largest == 0:
            return False
        fewest = max(places, 1 - int(np.floor(np.log10(largest))))
        return any(
            np.allclose(value, np.round(value, k), rtol=1e-12, atol=0)
            and between(self.low.round(k), self.high.round(k)).accepts(value)
            for k in range(fewest, fewest + 6)
        )

    def map(self, function: Callable[[np.ndarray], ArrayLike]) -> "Between":
        """The target after a monotone function: ``se.map(np.square)`` is the variance."""
        return between(function(self.low), function(self.high))


@dataclass(frozen=True, eq=False)
class Replicates:
    """``B`` random values whose mean and standard deviation are each within bounds."""

    B: int
    mean: Between
    sd: Between

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.B,)

    def accepts(self, value: np.ndarray) -> bool:
        return self.mean.accepts(value.mean()) and self.sd.accepts(value.std())

    def accepts_rounded(self, value: np.ndarray, places: int) -> bool:
        return False  # rounding each value moves neither their mean nor their spread


Target = Between | Replicates


def between(one: ArrayLike, other: ArrayLike) -> Between:
    """Anything from one value to the other, such as the results with ``ddof`` 0 and 1."""
    ends = np.array(np.broadcast_arrays(one, other), dtype=float)
    rounding = 1e-9 * np.where(ends.any(axis=0), np.abs(ends).max(axis=0), 1)
    return Between(ends.min(axis=0) - rounding, ends.max(axis=0) + rounding)


def near(value: ArrayLike, tolerance: ArrayLike) -> Between:
    """``value``, give or take ``tolerance``.

    >>> near(3.0, 0.1).accepts(3.05), near(3.0, 0.1).accepts(3.2)
    (True, False)
    """
    return between(np.subtract(value, tolerance), np.add(value, tolerance))


def proportion(p: ArrayLike, B: float) -> Between:
    """The fraction of ``B`` tries that succeed, when each does with probability ``p``."""
    # On the arcsine scale the error is the same for every p. The 1 / B allows for whole counts.
    angle, error = np.arcsin(np.sqrt(p)), Z / (2 * np.sqrt(B))
    low, high = (np.sin(np.clip(angle + step, 0, np.pi / 2)) ** 2 for step in (-error, error))
    return between(np.maximum(low - 1 / B, 0), np.minimum(high + 1 / B, 1))


def quantiles(draws: ArrayLike, p: ArrayLike, B: int | None = None) -> Between:
    """The ``p`` quantiles of ``draws`` by any convention, or of ``B`` new values like them."""
    values = np.asarray(draws, dtype=float)
    levels = near(p, 2 / values.size) if B is None else proportion(p, _combined(B, values.size))
    return levels.map(lambda level: np.quantile(values, np.clip(level, 0, 1)))


def middle(draws: ArrayLike, level: float, B: int | None = None) -> Between:
    """The two `quantiles` that enclose the central share ``level``: a percentile interval."""
    return quantiles(draws, [(1 - level) / 2, (1 + level) / 2], B)


def standard_error(draws: ArrayLike, B: int) -> Between:
    """The standard deviation of ``B`` values like ``draws``, with either divisor."""
    return replicates_like(draws, B).sd


def replicates_like(draws: ArrayLike, B: int) -> Replicates:
    """``B`` values with the mean and standard deviation of ``draws``."""
    values = np.asarray(draws, dtype=float)
    mean, sd = values.mean(), values.std()
    kurtosis = np.mean(((values - mean) / sd) ** 4) if sd > 0 else 1.0
    bounds = replicates_with(mean, sd, _combined(B, values.size), kurtosis)
    return Replicates(B, bounds.mean, bounds.sd)


def replicates_with(mean: float, sd: float, B: int, kurtosis: float = 3.0) -> Replicates:
    """``B`` values whose ideal mean and standard deviation are known from theory."""
    # The first term is the error of log(sd); the second covers its bias and either divisor.
    factor = np.exp(Z * np.sqrt(max(kurtosis - 1, 0) / (4 * B)) + Z**2 / (2 * B))
    return Replicates(B, near(mean, Z * sd / np.sqrt(B)), between(sd / factor, sd * factor))


def _combined(B: int, draws: int) -> int:
    """The size of one simulation that is as noisy as the gap between these two."""
    return B * draws // (B + draws)
