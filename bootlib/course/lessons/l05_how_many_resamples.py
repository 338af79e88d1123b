"""Exercises of lesson 5: the ideal bootstrap, bias and Monte Carlo error."""

from collections.abc import Callable, Iterable
from itertools import combinations_with_replacement, permutations, product
from typing import Any

import numpy as np

from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Between, between, near, standard_error
from bootlib.inference.resampling import bootstrap

exercise(
    "ideal_median_chance",
    hint="`np.median(every, axis=1)` gives all 27 medians. What share of them equal 3.30?",
    explanation="""
        The median is the middle school's GPA if that school is drawn three times (1 way), twice
        (6 ways), or once along with each of the others (6 ways): 13 of the 27. The other two
        schools get 7 each, and no other value is possible.
    """,
    solution="""
        import itertools

        every = np.array(list(itertools.product([3.39, 3.30, 2.81], repeat=3)))
        chance = np.mean(np.median(every, axis=1) == 3.30)
    """,
    tolerance=0.002,
    mistakes={
        13: "That is the count. Divide by the number of resamples.",
        1 / 3: "The three values are not equally likely to be the *median*. Count the resamples.",
        4 / 10: "You count each set of schools once, but some can be drawn in more orders.",
        6 / 27: "That is one kind of resample. Is there another with the same median?",
        7 / 27: "You have missed some. What if each school is drawn once?",
        20 / 27: "That is the chance of 3.30 *or less*, or of 3.30 or more.",
        1: "Did you take one median of the whole array? `axis=1` takes one for each resample.",
        1 / 27: "That is one resample in 27. Did you take means, or count only three equal draws?",
    },
)

exercise(
    "infinite_resamples",
    hint="Which distribution are all those resamples drawn from?",
    explanation="""
        Infinitely many resamples give the ideal bootstrap: the exact answer for the ECDF of your
        20 households. How near that is to the answer for the town depends on the 20, and B has
        no say in it.
    """,
    expected="A",
    mistakes={
        "B": "Compare the ideal and the true standard error of the GPA mean. Were they equal?",
        "C": "What did the mean of the GPA replicates converge to? The 82 schools' mean is 3.135.",
        "D": "The ends stop wobbling, but they still rest on a sample that may be unlike the town.",
    },
)

exercise(
    "halve_the_interval",
    hint="The width is about four standard errors. What does a standard error depend on, and how?",
    explanation="""
        The width follows the standard error, which shrinks as 1/√n: half the width takes four
        times the patients. Four times the resamples would halve only the wobble of the ends from
        seed to seed. The interval would still be about 8 wide.
    """,
    expected="B",
    mistakes={
        "A": "It is Monte Carlo error that shrinks as 1/√B. Did B narrow the curve of the errors?",
        "C": "More patients will help, but does a standard error shrink as 1/n?",
        "D": """
            The interval would shrink, and it would be false: it would show the errors of a study
            four times as large as the one that you ran.""",
    },
)

exercise(
    "bias_corrected",
    hint="The replicates overshoot the estimate. So what has the estimate probably done?",
    explanation="""
        The bias is estimated as 2.55 − 2.40 = +0.15. The replicates overshoot their parameter, so
        the estimate probably overshoots too, and we take 0.15 off it.
    """,
    solution="corrected = 2.40 - (2.55 - 2.40)",
    mistakes={
        2.55: "That is the mean of the replicates, which has the bias twice over. Step back.",
        2.40: "That is the estimate as it was. Take the bias off the estimate, not off the mean.",
        0.15: "That is the bias. Now correct the estimate by it.",
        -0.15: "That is the correction. Now apply it to the estimate.",
        2.70: "That adds the bias twice. Take the bias off the estimate.",
        2.475: "That is halfway to the replicates' mean. Find the bias, and step *away* by it.",
        -2.55: "Brackets are missing: work out the bias first, and then subtract all of it.",
    },
)


def _mean_over(resamples: Iterable[Any], statistic: Callable[..., Any]) -> float:
    return float(np.mean([statistic(np.array(resample)) for resample in resamples]))


def _ideal_mean(data: np.ndarray, statistic: Callable[..., Any]) -> float:
    return _mean_over(product(data, repeat=len(data)), statistic)


def _is_exact(ideal_bias: Callable[..., Any]) -> str | None:
    """A mean's ideal bias is exactly 0. Random resamples leave a small error."""
    bias = np.abs(ideal_bias(np.array([1.0, 2.0, 5.0, 7.0]), np.mean))
    if np.all((bias > 1e-9) & (bias < 0.2)):
        return "Even a mean gets a small bias. Do you draw resamples at random? List them all."
    return None


exercise(
    "ideal_bias",
    hint="""
        `itertools.product(data, repeat=len(data))` lists every resample. Average the statistic
        over them all, and compare with the statistic of `data`.
    """,
    explanation="""
        The mean of all the replicates, less the estimate. For `np.mean` it is exactly 0, so any
        bias that a random bootstrap reports for a mean is pure Monte Carlo error.
    """,
    solution="""
        import itertools


        def ideal_bias(data, statistic):
            every = itertools.product(data, repeat=len(data))
            return np.mean([statistic(np.array(each)) for each in every]) - statistic(data)
    """,
    cases=[
        (np.array([1.0, 2.0, 9.0]), np.median),
        (np.array([4.0, 0.0, 7.0, 4.0]), np.var),
        (np.array([3.0, 5.0, 6.0, 11.0, 20.0]), np.max),
    ],
    mistakes={
        _ideal_mean: "That is the mean of the replicates. The bias is its gap from the estimate.",
        (lambda x, f: f(x) - _ideal_mean(x, f)): """
            The sign is reversed. A statistic that tends to fall short has a negative bias.""",
        (lambda x, f: _mean_over(combinations_with_replacement(x, len(x)), f) - f(x)): """
            You count each set of values once, but some can be drawn in more orders than others.""",
        (lambda x, f: _mean_over(permutations(x), f) - f(x)): """
            You get 0 for every statistic. Either no resample holds a value twice, or `statistic`
            is given the whole table of resamples at once, and not one resample at a time.""",
        (lambda x, f: _mean_over(product(x, repeat=3), f) - f(x)): """
            Your resamples always hold three values. They should be as long as `data`.""",
    },
    probe=_is_exact,
)

exercise(
    "resamples_needed",
    hint="By what factor must the error shrink? It shrinks as 1/√B.",
    explanation="""
        A sixth of the error takes 6² = 36 times the resamples. That will settle which side of zero
        the ideal end lies on. It will still be a close call: another sample could go either way.
    """,
    solution="needed = 2_000 * (0.012 / 0.002) ** 2",
    tolerance=2_000,
    mistakes={
        12_000: "Six times the resamples would divide the error by only √6.",
        (lambda: near(2_000 * 6**0.5, 150)): "You took a square root. Undo the one in 1/√B.",
        (lambda: near(36, 0.5)): "That is the factor. How many resamples does it make?",
        125_000: "The 1/√(2B) rule is for a standard error. Scale up from the error you have.",
        (lambda: near(2_000 / 36, 1)): "Your ratio is upside down. A smaller error takes more.",
        50_000: "Start from the Monte Carlo error, 0.012, and not from the end itself.",
    },
)


def _wobble(data: np.ndarray, statistic: Callable[..., Any], B: int, runs: int, _: Any) -> Between:
    replicates = bootstrap(data, statistic, 4_000 * B, seed=1).replicates
    return standard_error(replicates.reshape(-1, B).std(axis=1, ddof=1), runs)


def _se(data: np.ndarray, statistic: Callable[..., Any]) -> float:
    return bootstrap(data, statistic, seed=1).se


def _as_share(data: np.ndarray, statistic: Callable[..., Any], *rest: Any) -> Between:
    """The wobble over the standard error, which from few resamples is a little small."""
    wobble, se = _wobble(data, statistic, *rest), _se(data, statistic)
    return between(wobble.low / se, 1.3 * wobble.high / se)


def _count_runs(se_wobble: Callable[..., Any]) -> str | None:
    """Pass in a statistic that counts the resamples that it is given."""
    data, B, runs, seen = np.sqrt(np.arange(20.0)), 30, 12, []

    def mean(sample: Any, **options: Any) -> Any:
        seen.append(np.size(sample) / len(data))
        return np.mean(sample, **options)

    se_wobble(data, mean, B, runs, np.random.default_rng(5))
    if seen and sum(seen) < B * (runs - 1):
        return (
            f"Asked for {runs} runs of {B} resamples, you take too few. Measure the wobble, with a "
            "whole bootstrap in each run: the 1/√(2B) rule is what you are to test."
        )
    return None


exercise(
    "se_wobble",
    hint="""
        Copy in your `bootstrap_se` from lesson 2, and call it `runs` times with the same data and
        the same `rng`. How spread out are its answers?
    """,
    explanation="""
        The data stay fixed and only the resamples change, so the spread of the standard errors is
        pure Monte Carlo error. For the mean of `gpa` with B = 200 it is about 0.003, or 5% of the
        standard error, as the rule says. For the minimum it is three times that share: the rule
        is too hopeful when the replicates have a long tail.
    """,
    solution="""
        def se_wobble(data, statistic, B, runs, rng):
            ses = np.empty(runs)
            for run in range(runs):
                resamples = rng.choice(data, size=(B, len(data)))
                ses[run] = np.std([statistic(each) for each in resamples], ddof=1)
            return ses.std(ddof=1)
    """,
    cases=lambda: [
        (np.random.default_rng(1).normal(50, 20, 10), np.mean, 50, 400, np.random.default_rng(2)),
        # Long-tailed replicates, for which the 1/√(2B) rule is far out.
        (
            np.array([2.0, 2.1, 2.2, 2.3, 2.4, 2.5, 2.6, 9, 9.9]),
            np.median,
            25,
            400,
            np.random.default_rng(4),
        ),
    ],
    expected=_wobble,
    mistakes={
        (lambda *case: near(0, 1e-9)): """
            Every run gives the same standard error. Is the seed reset for each run?""",
        (lambda x, f, *_: near(_se(x, f), 0.3 * _se(x, f))): """
            That is the standard error itself. We want how much it varies from run to run.""",
        (lambda *case: _wobble(*case).map(np.square)): "That is a variance. Take its square root.",
        _as_share: """
            That is the wobble as a share of the standard error, which you will need to test the
            rule. Return it before you divide.""",
    },
    probe=_count_runs,
)
