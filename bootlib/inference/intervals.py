"""The confidence intervals, each a short function that reads like its formula.

Replicates and t statistics arrive sorted, so that a quantile is a look-up.
"""

import math
from statistics import NormalDist

import numpy as np
import scipy

Ends = tuple[float, float]
PHI, Z = NormalDist().cdf, NormalDist().inv_cdf


def tails(level: float) -> Ends:
    """The probabilities below an interval's two ends."""
    return (1 - level) / 2, (1 + level) / 2


def quantile(ordered: np.ndarray, p: float) -> float:
    """NumPy's default quantile, for values that are sorted and may be infinite.

    >>> quantile(np.array([1.0, 2.0, 4.0, np.inf]), 0.5)
    3.0
    """
    place = p * (len(ordered) - 1)
    below, above = float(ordered[math.floor(place)]), float(ordered[math.ceil(place)])
    if math.isinf(below) or math.isinf(above):
        return below if math.isinf(below) else above
    return below + (above - below) * (place % 1)


def normal(estimate: float, se: float, level: float) -> Ends:
    """The estimate, plus and minus z standard errors."""
    z = -Z(tails(level)[0])
    return estimate - z * se, estimate + z * se


def percentile(replicates: np.ndarray, level: float) -> Ends:
    """The middle of the replicates."""
    low, high = tails(level)
    return quantile(replicates, low), quantile(replicates, high)


def basic(estimate: float, replicates: np.ndarray, level: float) -> Ends:
    """The estimate less the bootstrap errors' quantiles; the high error sets the low end."""
    low, high = percentile(replicates, level)
    return estimate - (high - estimate), estimate - (low - estimate)


def studentized(estimate: float, se: float, t: np.ndarray, level: float) -> Ends:
    """Bootstrap-t: the basic interval, with each error measured in its own standard errors."""
    low, high = percentile(t, level)
    return (estimate - high * se, estimate - low * se) if se else (estimate, estimate)


def bca(replicates: np.ndarray, z0: float, a: float, z: float) -> Ends:
    """The percentile interval, its tails at -z and z moved for bias (z0) and skewness (a)."""

    def end(z: float) -> float:
        room = 1 - a * (z0 + z)
        # The formula's tail reaches 0 or 1 as `room` reaches 0, and means nothing beyond.
        return quantile(replicates, PHI(z0 + (z0 + z) / room) if room > 0 else float(a > 0))

    return end(-z), end(z)


def expanded_z(level: float, n: int, df: int) -> float:
    """Hesterberg's stand-in for z, which undoes the narrowness of a small sample's bootstrap."""
    return -math.sqrt(n / df) * float(scipy.special.stdtrit(df, tails(level)[0]))


def bias_correction(estimate: float, replicates: np.ndarray, tie: float) -> float:
    """z0: the normal quantile of the share of replicates below the estimate. Ties count half."""
    below = np.searchsorted(replicates, estimate - tie, "left")
    not_above = np.searchsorted(replicates, estimate + tie, "right")
    halves = 2 * len(replicates)
    return Z(min(max(int(below + not_above), 1), halves - 1) / halves)


def acceleration(influence: np.ndarray, tie: float) -> float:
    """a: a sixth of the skewness of the jackknife's influence values; 0 if they have no spread."""
    largest = abs(influence).max()
    if largest <= tie:
        return 0.0
    u = influence / largest
    return float((u * u) @ u / (6 * (u @ u) ** 1.5))


def t_statistics(errors: np.ndarray, se: np.ndarray, least_se: float, tie: float) -> np.ndarray:
    """t* = error / se*, sorted. With no spread it is infinite, or 0 if it ties the estimate."""
    with np.errstate(all="ignore"):
        t = errors / np.where(se > least_se, se, 0.0)
    t[abs(errors) <= tie] = 0
    t.sort()
    return t
