"""Exercises of lesson 2: the bootstrap for a mean."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bootlib.course.registry import exercise
from bootlib.course.targets import Between, quantiles, replicates_like, standard_error


def _ideal(data: np.ndarray, statistic: Callable[..., Any], rng: Any) -> np.ndarray:
    """Enough replicates to stand for the ideal bootstrap."""
    return statistic(rng.choice(data, (20_000, len(data))), axis=1)


def _se(data: np.ndarray, statistic: Callable[..., Any], B: int, rng: Any) -> Between:
    """What ``B`` resamples may give for the ideal bootstrap standard error."""
    return standard_error(_ideal(data, statistic, rng), B)


def _se_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(2)
    return [
        (np.array([12.0, 3.0, 40.0, 7.0, 21.0, 9.0]), np.mean, 1500, rng),
        (np.array([5.1, 0.2, 9.3, 0.5, 1.4, 8.6, 0.1, 7.7, 2.0]), np.median, 1000, rng),
    ]


def _watch_resamples(bootstrap_se: Callable[..., Any]) -> str | None:
    """Pass in a statistic that keeps what it is given, and see whether those are resamples."""
    data, B = np.sqrt(np.arange(2.0, 25.0)), 60
    seen: list[np.ndarray] = []

    def mean(sample: Any, axis: int | None = None, **options: Any) -> Any:
        values = np.array(sample, dtype=float)
        if axis is None:
            seen.append(values.ravel())
        else:
            seen.extend(np.moveaxis(values, axis, -1).reshape(-1, values.shape[axis]))
        return np.mean(values, axis=axis, **options)

    bootstrap_se(data, mean, B, np.random.default_rng(3))
    drawn = [sample for sample in seen if not np.array_equal(sample, data)]
    # A library may also take a jackknife, so a minority of other sizes is no fault.
    resamples = [sample for sample in drawn if len(sample) == len(data)]
    distinct = len({sample.tobytes() for sample in resamples})
    if not seen:
        return "Your function never calls `statistic`. It should work for any statistic."
    if not drawn:
        return "You apply `statistic` to the original data only. Apply it to each resample."
    if len(resamples) < len(drawn) / 2:
        return (
            "Your resamples are the wrong size. A standard error depends on the sample size, so "
            "how many values should `statistic` be given each time?"
        )
    if not all(np.isin(sample, data).all() for sample in resamples):
        return "Your resamples hold values that are not in `data`. Draw from the data themselves."
    if all(len(np.unique(sample)) == len(data) for sample in resamples):
        return "You draw without replacement, so each resample is only the data in a new order."
    if distinct == 1:
        return (
            "Every resample is the same. Is the seed reset inside the loop, or the resample "
            "drawn outside it?"
        )
    if not B - 1 <= distinct <= 2 * B:
        return f"Asked for `B={B}` resamples, your function drew {distinct:,} different ones."
    return None


exercise(
    "bootstrap_se",
    hint="""
        `rng.choice(data, size=len(data))` draws one resample. Collect the statistic of `B` of
        them, then ask how much those values vary.
    """,
    explanation="""
        Each resample is as large as the sample and is drawn from it with replacement, so it stands
        in for a new sample from the population. The standard error is the standard deviation of
        the replicates. There is no further division: each replicate is already a statistic of
        $n$ values.
    """,
    solution="""
        def bootstrap_se(data, statistic, B, rng):
            replicates = [statistic(rng.choice(data, size=len(data))) for _ in range(B)]
            return np.std(replicates, ddof=1)
    """,
    cases=_se_cases,
    expected=_se,
    mistakes={
        (lambda *case: _se(*case).map(np.square)): """
            That is the variance of the replicates. A standard error is in the data's own units.""",
        (lambda data, *rest: _se(data, *rest).map(lambda se: se / np.sqrt(len(data)))): """
            You seem to divide by the square root of n. Each replicate is already a statistic of
            n values, so their spread has the sample size built in.""",
        (lambda data, f, B, rng: _se(data, f, B, rng).map(lambda se: se / np.sqrt(B))): """
            You seem to divide by the square root of `B`. More resamples measure the standard
            error more precisely; they do not make it smaller.""",
        (lambda data, f, B, rng: replicates_like(_ideal(data, f, rng), B).mean): """
            That looks like the centre of the replicates. You want their spread.""",
    },
    probe=_watch_resamples,
)


def _interval_cases() -> list[tuple[Any, ...]]:
    """Skewed replicates, off centre, so that no other interval looks like the basic one."""
    rng = np.random.default_rng(4)
    return [
        (4.0, 2.5 + rng.gamma(2.0, size=2000), 0.90),
        (-0.3, 0.1 - rng.gamma(3.0, 0.2, size=5000), 0.95),
        (120.0, 100 + rng.gamma(1.5, 20.0, size=1000), 0.60),
    ]


def _middle(values: np.ndarray, level: float) -> Between:
    """The ends of the central share ``level`` of the values."""
    return quantiles(values, [(1 - level) / 2, (1 + level) / 2])


_LEVEL_IGNORED = "Your interval is the same whatever `level` is. Work out the tails from `level`."

exercise(
    "basic_interval",
    hint="""
        Find the two quantiles that cut off the tails of the errors, `replicates - estimate`. The
        parameter is the estimate minus its error: which quantile then gives the lower end?
    """,
    explanation=r"""
        The bootstrap errors $\hat\theta^* - \hat\theta$ stand in for the real error
        $\hat\theta - \theta$. If that error lies between two quantiles, then $\theta$ lies between
        the estimate minus each of them. Subtracting reverses their order: the largest error gives
        the lower end.
    """,
    solution="""
        def basic_interval(estimate, replicates, level):
            tail = (1 - level) / 2
            errors = np.asarray(replicates) - estimate
            small, large = np.quantile(errors, [tail, 1 - tail])
            return estimate - large, estimate - small
    """,
    cases=_interval_cases,
    expected=lambda estimate, reps, level: _middle(2 * estimate - reps, level),
    mistakes={
        (lambda estimate, reps, level: _middle(2 * estimate - reps, -level)): """
            Your lower end is above your upper end: the quantiles are not reversed. Subtracting
            the larger error gives which end?""",
        (lambda estimate, reps, level: _middle(reps, level)): """
            That is the percentile interval: the quantiles of the replicates, not reversed about
            the estimate. If estimates tend to overshoot, which way should the interval lean?""",
        (lambda estimate, reps, level: _middle(2 * estimate - reps, 2 * level - 1)): """
            Your interval is too narrow: each tail holds all of `1 - level`. The two tails should
            share it.""",
        (lambda estimate, reps, level: _middle(2 * estimate - reps, 0.90)): _LEVEL_IGNORED,
        (lambda estimate, reps, level: _middle(2 * estimate - reps, 0.95)): _LEVEL_IGNORED,
        (lambda estimate, reps, level: _middle(2 * estimate - reps, 1 - level)): """
            You treat `level` as the share left outside the interval. It is the share inside.""",
        (lambda estimate, reps, level: _middle(estimate - reps, level)): """
            You subtract quantiles of the replicates from the estimate. Subtract quantiles of
            their errors.""",
        (lambda estimate, reps, level: _middle(reps - estimate, level)): """
            Those are the quantiles of the errors. Now turn them into values of the parameter.""",
        (lambda estimate, reps, level: _middle(2 * reps.mean() - reps, level)): """
            You use the mean of the replicates in place of `estimate`.""",
        (lambda estimate, reps, level: _middle(estimate + reps.mean() - reps, level)): """
            You measure the errors from the mean of the replicates, not from `estimate`.""",
    },
)
