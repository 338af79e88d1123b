"""Exercises of lesson 3: the bootstrap for a correlation."""

from functools import cache
from typing import Any

import numpy as np
import scipy

from bootlib.course.mistakes import wrong_levels, wrong_tails
from bootlib.course.probes import named_interval, whole_rows
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import (
    Between,
    Replicates,
    middle,
    near,
    replicates_like,
    replicates_with,
)
from bootlib.data import datasets
from bootlib.inference.resampling import bootstrap
from bootlib.inference.statistics import correlation, slope


def _pairs(n: int, link: float) -> tuple[np.ndarray, np.ndarray]:
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    return 10 + x, 3 + link * x + noise


def _correlations(x: np.ndarray, y: np.ndarray, B: int, *_: Any, shift: float = 0) -> Replicates:
    ideal = bootstrap(np.column_stack([x, y]), correlation, 20_000, seed=1)
    return replicates_like(ideal.replicates - shift, B)


exercise(
    "correlation_replicates",
    hint="Inside the loop, draw one array of row numbers, and index both `x` and `y` with it.",
    explanation="One set of row numbers serves both columns, so each `x` keeps its own `y`.",
    solution="""
        def correlation_replicates(x, y, B, rng):
            replicates = np.empty(B)
            for b in range(B):
                rows = rng.integers(len(x), size=len(x))
                replicates[b] = np.corrcoef(x[rows], y[rows])[0, 1]
            return replicates
    """,
    cases=lambda: [
        (*_pairs(40, 1.2), 1_000, np.random.default_rng(1)),
        (*_pairs(24, -0.8), 800, np.random.default_rng(2)),
    ],
    expected=_correlations,
    mistakes={
        (lambda x, y, B, rng: replicates_with(0, (len(x) - 1) ** -0.5, B)): """
            Your replicates scatter around zero: the columns are resampled apart, so each `x` gets
            somebody else's `y`. How many sets of row numbers do you draw for one resample?""",
        (lambda x, y, B, rng: _correlations(x, y, B, shift=np.corrcoef(x, y)[0, 1])): """
            Those are the errors. Return the replicates, without subtracting the estimate.""",
    },
    probe=whole_rows(lambda x, y: scipy.stats.pearsonr(x, y, axis=1).statistic),
)

exercise(
    "what_clipping_buys",
    hint="Could the true correlation ever lie in the part that is cut off?",
    explanation="""
        The truth is between −1 and 1, so an interval holds it after clipping exactly when it held
        it before. Clipping makes an interval look sensible, without making it any more reliable.
    """,
    expected="C",
    mistakes={
        "A": "Can cutting a piece off an interval turn a miss into a catch?",
        "B": "It would fall if the truth were ever in the piece cut off. Is it?",
        "D": "The intervals that missed had the wrong lower end. Does clipping move that end?",
    },
)


def _skewed_replicates() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(3)
    return [(rng.beta(8, 2, 2_000), 0.90), (rng.gamma(2, 30, 4_000), 0.95), (rng.random(999), 0.5)]


exercise(
    "percentile_interval",
    hint="The two tails share `1 - level` equally. `np.quantile` takes fractions, not percentages.",
    explanation="Cut half of `1 - level` from each end of the replicates. Nothing is reversed.",
    solution="""
        def percentile_interval(replicates, level):
            tail = (1 - level) / 2
            low, high = np.quantile(replicates, [tail, 1 - tail])
            return low, high
    """,
    cases=_skewed_replicates,
    expected=middle,
    mistakes={
        (lambda reps, level: middle(2 * reps.mean() - reps, level)): """
            You reverse the quantiles, as the basic interval does. Take them as they are.""",
        **wrong_tails(lambda reps, level: reps),
    },
)


def _left_out(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    table = np.column_stack([x, y])
    return np.array([correlation(np.delete(table, i, axis=0)) for i in range(len(x))])


exercise(
    "leave_one_out",
    hint="`np.delete(x, i)` is a copy of `x` without row `i`.",
    explanation="""
        Delete the same row from both columns, starting from the full data each time. For the law
        schools, leaving out row 0 moves the correlation by 0.12, and no other row moves it by as
        much as 0.05. These values are the *jackknife* replicates, which return in lesson 6.
    """,
    solution="""
        def leave_one_out(x, y):
            rows = range(len(x))
            return np.array([np.corrcoef(np.delete(x, i), np.delete(y, i))[0, 1] for i in rows])
    """,
    cases=lambda: [_pairs(6, 1.0), tuple(column.round() for column in _pairs(12, -2.0))],
    mistakes={
        (lambda x, y: np.full(len(x), np.corrcoef(x, y)[0, 1])): """
            Nothing is being left out. `np.delete` returns a new array: do you use it?""",
        (lambda x, y: _left_out(x, y) - np.corrcoef(x, y)[0, 1]): """
            Those are the changes in the correlation. Return the correlations themselves.""",
        (lambda x, y: [np.corrcoef(x[x != v], y[x != v])[0, 1] for v in x]): """
            You leave out every row that ties with row `i`. Remove rows by position.""",
        np.nan: "A correlation needs two rows or more. Do you remove more than row `i`?",
    },
)

exercise(
    "skew_is_real",
    hint="The central limit theorem is about a growing sample. Is that n, or B?",
    explanation="""
        Our invented populations were perfectly normal, and the real errors of their correlations
        were lopsided all the same. A much larger n would make the histogram more like a bell. A
        larger B only draws the same skewed shape more smoothly.
    """,
    expected="D",
    mistakes={
        "A": "Try it in the explorer. Does B change the shape, or only its smoothness?",
        "B": "Resamples of the GPAs held repeats too, and their means made a fine bell.",
        "C": "Look back at the three invented populations. They were normal: were their errors?",
    },
)


@cache
def _slopes() -> np.ndarray:
    return 100 * bootstrap(datasets.law(), slope, 200_000, seed=1).replicates


def _slope_ends(level: float = 0.90, B: int = 10_000) -> Between:
    return middle(_slopes(), level, B)


def _normal_ends() -> Between:
    return near(100 * slope(datasets.law()) + np.array([-1.645, 1.645]) * _slopes().std(), 0.008)


exercise(
    "slope_interval",
    hint="""
        Write a function of a table `d` that returns `100 * np.polyfit(d.LSAT, d.GPA, 1)[0]`, and
        give it to `bl.bootstrap`. Ask the result for an interval by level and method.
    """,
    explanation="""
        Resample whole schools, and refit the line each time: about 0.30 to 0.57 grade points for
        100 points of LSAT. You have just invented the *paired bootstrap* of lesson 4.
    """,
    solution="""
        def slope(d):
            return 100 * np.polyfit(d.LSAT, d.GPA, 1)[0]


        boot = bl.bootstrap(bl.datasets.law(), slope, B=10_000, seed=1)
        slope_interval = boot.interval(0.90, "percentile")
    """,
    expected=_slope_ends,
    places=2,
    probe=named_interval(0.90, "percentile"),
    mistakes={
        (lambda: _slope_ends(B=1_000).map(lambda end: end / 100)): """
            That is for one point of LSAT, not 100.""",
        _normal_ends: """
            That looks like the estimate ± 1.645 standard errors. Take quantiles of the slopes.""",
        (lambda: middle(200 * slope(datasets.law()) - _slopes(), 0.90, 5_000)): """
            That looks like the basic interval. We want the percentile one.""",
        **wrong_levels(_slope_ends, 0.90),
        near([-0.26, 0.26], 0.06): """
            Your slopes scatter around zero. Are the columns resampled apart?""",
        near([0.23, 0.595], 0.035): """
            That looks like `bootlib`'s default method. Ask for the percentile one by name.""",
        (lambda: _slope_ends(B=1_000)): """
            That is close. Check that it is the percentile interval, and take at least 10,000
            resamples: with fewer, it cannot be told from other methods.""",
    },
)
