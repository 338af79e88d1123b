"""Mistakes that several exercises share. Each function gives entries for `mistakes=`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bootlib.course.targets import Between, quantiles

PERCENTILE = "`np.percentile` takes percentages, and you gave it fractions. Try `np.quantile`."

# The two probabilities that a student takes for a level, and what is wrong with them.
_TAILS: list[tuple[Callable[[float], list[float]], str]] = [
    (
        lambda level: [1 - level, level],
        "Each of your tails holds all of `1 - level`. The two should share it.",
    ),
    (
        lambda level: [level / 2, 1 - level / 2],
        "You treat `level` as the share left outside the interval. It is the share inside.",
    ),
    (
        lambda level: [(1 - level) / 2, level],
        "One of your quantiles is at `level`. Leave half of `1 - level` beyond *each* end.",
    ),
    (lambda level: [(1 - level) / 200, (1 + level) / 200], PERCENTILE),
]


def wrong_tails(values: Callable[..., np.ndarray], reversed_ends: bool = False) -> dict[Any, str]:
    """For a function whose last argument is a level, and that takes quantiles of `values(*case)`.

    With `reversed_ends`, as in the basic interval, the student's upper tail sets the lower end.
    """

    def ends(tails: Callable[[float], list[float]], *case: Any) -> Between:
        p = np.array(tails(case[-1]))
        return quantiles(values(*case), 1 - p[::-1] if reversed_ends else p)

    return {partial(ends, tails): reason for tails, reason in _TAILS}


def wrong_levels(interval: Callable[[float], Between], level: float) -> dict[Any, str]:
    """For an interval at `level`: the same interval at the levels that slip in instead."""
    return {
        partial(interval, other): f"That is too {'wide' if other > level else 'narrow'}, like "
        f"an interval at {100 * other:g}%. Leave {50 * (1 - level):.3g}% beyond each end."
        for other in (0.80, 0.90, 0.95)
        if other != level
    }


def wrong_se(se: Callable[[], Between], n: int, B: tuple[int, ...]) -> dict[Any, str]:
    """For a bootstrap standard error of `n` values, likely to come from one of these `B`."""

    def divided(count: int) -> Between:
        return se().map(lambda each: each / np.sqrt(count))

    again = "You seem to divide by √{}. The spread of the replicates is already the standard error."
    return {
        (lambda: se().map(np.square)): "That is the variance of the replicates.",
        partial(divided, n): again.format("n"),
        **{partial(divided, count): again.format("B") for count in B},
    }
