"""Exercises of lesson 10: bagging, out-of-bag error and random forests."""

from typing import Any

import numpy as np

from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Between, near, replicates_like, replicates_with

exercise(
    "copying_the_noise",
    hint="The miss is one reading's noise minus the other's. What adds up for independent terms?",
    explanation="""
        The miss is a difference of two independent noises, so its variance is 12² + 12², and its
        root is 17. By fitting the old noise exactly, the tree pays for noise twice. With noise of
        20 g the same sum gives 28.3, close to the fully grown tree's test error in the table.
    """,
    solution="test_error = np.sqrt(12**2 + 12**2)",
    tolerance=0.1,
    mistakes={
        0: "That is its training error. A new reading has noise of its own.",
        12: "That is the error of the true curve. The tree also copies the old reading's noise.",
        24: "Standard deviations do not add. Variances do.",
        288: "That is the mean squared error. Take its root.",
        (12 / 2**0.5): """
            That is the noise in the *mean* of two readings. The miss is their difference.""",
    },
)


def _nearest_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(10)
    return [
        (np.array([4.0, 1, 9, 2.5, 7, 12]), np.array([50.0, 8, 3, 10, -20, 5]), 4.4, 2000, rng),
        (np.array([0.9, 0.1, 0.6, 0.35, 1.5]), np.array([3.0, 9, -6, 4, 7]), 0.55, 1500, rng),
    ]


def _bagged(x: np.ndarray, y: np.ndarray, x_new: float, B: int, _: Any) -> Between:
    """A row is a resample's nearest if it is drawn and all the nearer rows are not."""
    n, ranked = len(x), y[np.argsort(abs(x - x_new))]
    chances = -np.diff((1 - np.arange(n + 1) / n) ** n)
    mean = chances @ ranked
    return replicates_with(mean, np.sqrt(chances @ (ranked - mean) ** 2), B).mean


def _looked_up_in_sample(x: np.ndarray, y: np.ndarray, x_new: float, B: int, rng: Any) -> Between:
    positions = abs(rng.choice(x, (20_000, len(x))) - x_new).argmin(axis=1)
    return replicates_like(y[positions], B).mean


exercise(
    "bagged_nearest",
    hint="""
        `np.argmin(abs(x - x_new))` is the position of the closest `x`. Do that within each
        resample of whole rows, and take the `y` at that position *in the resample*.
    """,
    explanation="""
        The nearest row is in about 63% of the resamples. In the others the second nearest stands
        in, or the third. So bagging turns "copy one reading" into a weighted average of several,
        which is just what it does to a fully grown tree.
    """,
    solution="""
        def bagged_nearest(x, y, x_new, B, rng):
            predictions = np.empty(B)
            for b in range(B):
                rows = rng.integers(len(x), size=len(x))
                predictions[b] = y[rows][np.argmin(abs(x[rows] - x_new))]
            return predictions.mean()
    """,
    cases=_nearest_cases,
    expected=_bagged,
    mistakes={
        (lambda x, y, x_new, *_: y[np.argmin(abs(x - x_new))]): """
            That is the prediction of the plain rule. Draw rows with replacement, so that the
            nearest is sometimes absent, and take the *mean* of all `B` predictions.""",
        (lambda x, y, x_new, B, _: replicates_with(y.mean(), y.std(), B).mean): """
            You get about the mean of all the `y` values, so `x` and `y` have come apart. Use the
            same row numbers for both.""",
        _looked_up_in_sample: """
            You find the nearest position in the resample, but look it up in the original `y`.""",
        (lambda x, y, x_new, B, rng: _bagged(x, y, x.min(), B, rng)): """
            You always pick the smallest `x`. A distance needs `abs`.""",
    },
)

exercise(
    "smaller_bags",
    hint="Each draw still misses a given row with probability 1 − 1/94. How many draws are there?",
    explanation="""
        All 47 draws miss a given row with probability (93/94)⁴⁷ = 0.605, so a tree sees 39.5% of
        the rows. That is less than half, because some draws are repeats.
    """,
    solution="fraction_seen = 1 - (1 - 1 / 94) ** 47",
    tolerance=0.002,
    mistakes={
        0.5: "That would be so without replacement. Some of the 47 draws are repeats.",
        0.605: "That is the fraction that the tree does *not* see.",
        near(0.634, 0.004): "The number of draws is no longer the number of rows: 47, against 94.",
        0.317: "Half the draws find more than half as many rows: early draws repeat less often.",
    },
)


def _tree_cases() -> list[tuple[Any, ...]]:
    """So few trees that some rows are in every resample."""
    rng, cases = np.random.default_rng(11), []
    for B, n in [(3, 10), (4, 25)]:
        y = rng.normal(10, 3, n)
        cases.append((y, y + rng.normal(0, 2, (B, n)), rng.integers(n, size=(B, n))))
    return cases


def _unseen(resamples: np.ndarray) -> np.ndarray:
    """For each tree and row, whether the row is out of bag."""
    return (resamples[:, :, None] != np.arange(resamples.shape[1])).all(axis=1)


def _error(y: np.ndarray, predictions: np.ndarray, votes: np.ndarray) -> float:
    """The error of the average of the trees that have a vote, on the rows where any has."""
    averages = np.ma.array(predictions, mask=~votes).mean(axis=0)
    return float(np.sqrt(np.mean((averages - y) ** 2)))


def _tree_errors(y: np.ndarray, predictions: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean((predictions - y) ** 2, axis=1, where=_unseen(resamples)))


_ONE_BY_ONE = "That scores the trees one by one. Average their predictions for a row first."

exercise(
    "oob_error",
    hint="""
        Go row by row. For row `i`, collect `predictions[b, i]` from each tree with
        `i not in resamples[b]`. If there are none, move on to the next row.
    """,
    explanation="""
        Average first and square afterwards: we are scoring the ensemble, and not its trees. A row
        is in all $B$ resamples with probability about $0.632^B$, so with 30 trees or more there is
        hardly ever one to leave out.
    """,
    solution="""
        def oob_error(y, predictions, resamples):
            misses = []
            for i in range(len(y)):
                unseen = [b for b, rows in enumerate(resamples) if i not in rows]
                if unseen:
                    misses.append(predictions[unseen, i].mean() - y[i])
            return np.sqrt(np.mean(np.square(misses)))
    """,
    cases=_tree_cases,
    mistakes={
        (lambda y, p, rows: _error(y, p, np.ones(p.shape, bool))): """
            That is the training error: every tree votes on every row.""",
        (lambda y, p, rows: _error(y, p, ~_unseen(rows))): """
            You use the trees that *did* see each row. Use the others.""",
        (lambda y, p, rows: _error(y, p, _unseen(rows)) ** 2): """
            That is the mean squared error. Take its root.""",
        (lambda y, p, rows: np.sqrt(np.mean((p - y)[_unseen(rows)] ** 2))): _ONE_BY_ONE,
        (lambda y, p, rows: _error(y, p, _unseen(rows)) * _unseen(rows).any(0).mean() ** 0.5): """
            You count the rows that are in every resample as if they had no error. Divide by the
            number of rows that you scored.""",
        np.nan: "A row that is in every resample has no trees to average. Leave it out.",
        (lambda y, p, rows: np.mean(_tree_errors(y, p, rows))): _ONE_BY_ONE,
        (lambda y, p, rows: np.mean(_tree_errors(y, p, rows) ** 2) ** 0.5): _ONE_BY_ONE,
    },
)

exercise(
    "oob_leak",
    hint="An out-of-bag row is a fair test only if it is really new to the tree. Is it?",
    explanation="""
        The chance that all nine of a patient's other scans are also out of bag is about 0.368⁹, or
        1 in 8,000. So the trees are tested on patients whom they already know. Resample *patients*,
        as clusters (lesson 9), and test each tree on the patients that it never saw.
    """,
    expected="C",
    mistakes={
        "A": "What did raising `B` do to the error in the explorer?",
        "B": "That is true of all bagging. Why would it flatter the out-of-bag error here?",
        "D": "In the invented crashes the two were far apart. What is different about these rows?",
    },
)

exercise(
    "enough_trees",
    hint="Unlimited trees leave only the first term. The second must be at most 5% of that.",
    explanation=r"""
        We need $(1 - \rho)/B \le 0.05\rho$, so $B \ge 0.7/0.015 = 46.7$, whatever $\sigma^2$ is.
        The less alike the trees are, the lower the limit and the more trees it takes to get there:
        at $\rho = 0.05$ it takes 380.
    """,
    solution="enough_trees = int(np.ceil((1 - 0.3) / (0.05 * 0.3)))",
    mistakes={
        near(46.4, 0.4): "Nearly. You need a whole number of trees that meets the target.",
        near(14.5, 0.6): "That is within 5% of one tree's variance. Compare with the limit.",
        near(66.5, 0.6): "The second term has a factor of 1 − ρ.",
        near(8.8, 0.3): "ρ and 1 − ρ have changed places. The limit is the term without B.",
    },
)
