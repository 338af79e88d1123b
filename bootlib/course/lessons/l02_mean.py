"""Exercises of lesson 2: the bootstrap for a mean."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bootlib.course.mistakes import wrong_se, wrong_tails
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.running import Runner
from bootlib.course.targets import (
    Between,
    middle,
    near,
    proportion,
    replicates_like,
    standard_error,
)
from bootlib.data import datasets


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
    if len(resamples) == 1:
        return "You draw just one resample. Is the `return` inside your loop, or the loop missing?"
    if distinct == 1:
        return (
            "Every resample is the same. Is the seed reset inside the loop, or the resample "
            "drawn outside it?"
        )
    if len(np.unique(resamples)) < len(data):
        return "Some observations are never drawn. Can the first and the last appear?"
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


def _normal(estimate: float, se: float, level: float) -> Between:
    return near(scipy.stats.norm.interval(level, estimate, se), se / 50)


def _interval_cases() -> list[tuple[Any, ...]]:
    """Skewed replicates, off centre, so that no other interval looks like the basic one."""
    rng = np.random.default_rng(4)
    return [
        (4.0, 2.5 + rng.gamma(2.0, size=2000), 0.90),
        (-0.3, 0.1 - rng.gamma(3.0, 0.2, size=5000), 0.95),
        (120.0, 100 + rng.gamma(1.5, 20.0, size=1000), 0.60),
    ]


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
    expected=lambda estimate, reps, level: middle(2 * estimate - reps, level),
    mistakes={
        (lambda estimate, reps, level: middle(2 * estimate - reps, -level)): """
            Your lower end is above your upper end: the quantiles are not reversed. Subtracting
            the larger error gives which end?""",
        (lambda estimate, reps, level: middle(reps, level)): """
            That is the percentile interval: the quantiles of the replicates, not reversed about
            the estimate. If estimates tend to overshoot, which way should the interval lean?""",
        (lambda estimate, reps, level: middle(estimate - reps, level)): """
            You subtract quantiles of the replicates from the estimate. Subtract quantiles of
            their errors.""",
        (lambda estimate, reps, level: middle(reps - estimate, level)): """
            Those are the quantiles of the errors. Now turn them into values of the parameter.""",
        (lambda estimate, reps, level: middle(estimate + reps.mean() - reps, level)): """
            You measure the errors from the mean of the replicates, not from `estimate`.""",
        **wrong_tails(lambda estimate, reps, level: 2 * estimate - reps, reversed_ends=True),
        (lambda estimate, reps, level: _normal(estimate, reps.std(), level)): """
            That is the estimate ± a multiple of the standard error, which assumes a bell. Use the
            quantiles of the errors themselves.""",
    },
)


def _watch_draws(resample: Runner) -> str | None:
    """Ask for many resamples of five values, and count what comes."""
    data, rngs = np.array([2.0, 3.0, 7.0, 19.0, 50.0]), np.random.default_rng(7).spawn(200)
    drawn = np.array([np.asarray(resample(data, rng), dtype=float) for rng in rngs])
    if not np.isin(drawn, data).all():
        return "Your resample holds values that are not in `data`. Look up the rows that you pick."
    if (np.sort(drawn) == data).all():
        return "You draw without replacement, so every resample holds exactly the original values."
    if (drawn == drawn[0]).all():
        return "Every call gives the same resample. Is the seed reset inside your function?"
    if not resample.drew:
        return "You draw nothing from `rng`. Use it, so that whoever calls you chooses the seed."
    if not proportion(np.full(5, 0.2), drawn.size).accepts((drawn[..., None] == data).mean((0, 1))):
        return "Some observations are drawn less often than others. Can the first and last appear?"
    distinct = np.mean([len(set(each)) for each in drawn])
    if abs(distinct - 5 * (1 - 0.8**5)) > 5 * 0.72 / np.sqrt(len(drawn)):  # 0.72 is their sd
        return "Your resamples repeat values too seldom or too often. Make each draw afresh."
    return None


exercise(
    "resample",
    hint="`rng.integers(k, size=m)` gives `m` whole numbers from 0 to `k - 1`, repeats allowed.",
    explanation="""
        Draw as many row numbers as there are rows, and look them up. `rng.choice(data,
        size=len(data))` does both steps at once, but row numbers will serve for tables too.
    """,
    solution="""
        def resample(data, rng):
            rows = rng.integers(len(data), size=len(data))
            return data[rows]
    """,
    cases=lambda: [(np.arange(n) + 0.5, np.random.default_rng(n)) for n in (4, 23)],
    expected=lambda data, rng: near(data, np.inf),  # any n numbers: the probe does the judging
    probe=_watch_draws,
)

exercise(
    "se_or_sd",
    hint="One describes how schools differ. The other describes how means of n schools differ.",
    explanation="""
        The standard deviation describes how much schools differ, and sampling more of them does
        not make them more alike. The standard error describes how much the *mean* varies between
        samples, and it shrinks with the square root of n: four times the data halves it.
    """,
    expected="B",
    mistakes={
        "A": "Would looking at more schools make the schools themselves more alike?",
        "C": """
            A standard error is the standard deviation of an *estimate*, over many samples. Is a
            mean of 60 schools as erratic as a mean of 15?""",
        "D": "The direction is right. Recall from lesson 1 how accuracy grows with n.",
    },
)

exercise(
    "interval_is_for_the_mean",
    hint="Which unknown number did we solve the inequality for?",
    explanation="""
        The interval locates one number, the population mean. With thousands of schools it would
        be very narrow and hold hardly any of them, and it would be doing its job perfectly.
    """,
    expected="D",
    mistakes={
        "A": "The 90% was a share of errors in the *mean*. Do means vary as much as schools do?",
        "B": "With more data this interval would shrink towards a point. Would the schools?",
        "C": "A larger B makes the interval's ends steadier, and leaves its width alone.",
    },
)


def _gpa_se(statistic: Callable[..., Any], column: str = "GPA") -> Between:
    return _se(datasets.law()[column].to_numpy(), statistic, 2_000, np.random.default_rng(8))


exercise(
    "median_se",
    hint="Pass `np.median`, with no brackets, as the statistic.",
    explanation="""
        It is about 0.10, against 0.06 for the mean. The median of 15 values is one of them, so it
        jumps from school to school, while the mean averages over them all.
    """,
    solution="median_se = bl.bootstrap(bl.datasets.law().GPA, np.median, seed=1).se",
    expected=lambda: _gpa_se(np.median),
    mistakes={
        (lambda: _gpa_se(np.mean)): "That is the standard error of the mean.",
        (
            lambda: _se(
                datasets.law82().GPA.to_numpy(), np.median, 50_000, np.random.default_rng(8)
            )
        ): """
            That is for all 82 schools. Resample our 15.""",
        **wrong_se(lambda: _gpa_se(np.median), n=15, B=(2_000, 10_000)),
        (lambda: _gpa_se(np.median, "LSAT")): "That is for the LSAT column.",
        near(3.075, 0.02): "That is the centre of the medians. How much do they *vary*?",
        (lambda: near(0.24, 0.006)): "That is the spread of the schools, not of their median.",
    },
)

exercise(
    "three_distributions",
    hint="Each value in the histogram is a mean of 15. Look again at the last figure.",
    explanation="""
        Each replicate is a mean of 15, so the histogram imitates the sampling distribution, which
        is far narrower than the population or the sample. It is centred on our estimate, so it
        tells us how large the errors are, and never which way ours went.
    """,
    expected="A",
    mistakes={
        "B": """
            It is the *sample* that estimates the population. Schools' GPAs run from about 2.6 to
            3.5: is the histogram that wide?""",
        "C": "In the last figure, are the two distributions centred at the same place?",
        "D": "We have the sample, and need not estimate it. What is each value in the histogram?",
    },
)
