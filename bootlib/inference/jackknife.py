"""The jackknife of lesson 6: leave out each unit in turn, and see how the statistic moves.

References
----------
Efron and Tibshirani (1993), *An Introduction to the Bootstrap*, chapters 11 and 14.
Künsch (1989), "The jackknife and the bootstrap for general stationary observations".
"""

import math
from collections.abc import Callable

import numpy as np

from bootlib.inference.units import Units

MOST_RUNS = 1_000  # of a costly statistic


def pulls(without: Callable[[np.ndarray], np.ndarray], units: Units, costly: bool) -> np.ndarray:
    """How hard each unit pulls the estimate up: a row per unit, and a column per component.

    ``without(places)`` computes the statistic with some units left out. In a stratum of m
    units, the pulls are lesson 6's u times (m - 1) / m, so that they add up as errors do: for
    a mean, a row's pull is its distance from the mean, over n.

    A `costly` statistic of many units has them left out in small random teams, so that the
    time taken stays in proportion to the sample.
    """
    found = []
    for places in np.split(np.arange(units.count), units.starts[1:]):
        team = min(math.ceil(units.count / MOST_RUNS), len(places) // 2) if costly else 1
        if team > 1:
            places = np.random.default_rng(0).permutation(places)
        teams = places[: len(places) // team * team].reshape(-1, team)
        left_out = without(teams)
        share_kept = 1 - team * units.overlap / len(places)
        found.append((left_out.mean(axis=0) - left_out) * share_kept)
    return np.vstack(found)


def standard_error(pulls: np.ndarray, units: Units) -> float:
    """The jackknife's standard error. A row is in several blocks, so each counts as a fraction."""
    return float(units.standard_error(pulls, np.full(len(pulls), 1 / units.overlap)))


def acceleration(pulls: np.ndarray, rounding: float) -> float:
    """BCa's a: a sixth of the skewness of the pulls' sum. It is 0 if no unit pulls at all.

    >>> round(acceleration(np.array([-1.0, -1.0, 2.0]), 0), 4)  # 6 / (6 * 6 ** 1.5)
    0.068
    """
    largest = abs(pulls).max()
    if largest <= rounding:
        return 0.0
    u = pulls / largest  # so that the powers cannot overflow
    return float((u * u) @ u / (6 * (u @ u) ** 1.5))
