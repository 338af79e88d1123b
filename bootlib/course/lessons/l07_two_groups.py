"""Exercises of lesson 7: differences, pairs, strata and tests."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from bootlib.course.mistakes import wrong_levels, wrong_se
from bootlib.course.probes import DRAWS, against_ideal, named_interval
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Between, Replicates, between, middle, proportion, replicates_with
from bootlib.data import datasets


def _mouse_ends(compare: Callable[..., np.ndarray], level: float = 0.90) -> Between:
    """The percentile interval of ``compare(treatment mean, control mean)``."""
    mouse, rng = datasets.mouse(), np.random.default_rng(1)
    groups = (mouse.days[mouse.group == name] for name in ("treatment", "control"))
    means = (rng.choice(days, (100_000, len(days))).mean(axis=1) for days in groups)
    return middle(compare(*means), level, B=10_000)


exercise(
    "ratio_interval",
    hint="""
        Resample each group on its own, as before, and divide one mean by the other. The percentile
        interval is the middle 90% of those ratios.
    """,
    explanation="""
        The interval runs from about 0.8 to 2.8. For a ratio, "no effect" is 1, and that is inside.
        The way of resampling came from the design of the experiment, so it did not change with
        the statistic.
    """,
    solution="""
        mouse, rng = bl.datasets.mouse(), np.random.default_rng(1)
        treated = mouse.days[mouse.group == "treatment"].to_numpy()
        control = mouse.days[mouse.group == "control"].to_numpy()
        top = rng.choice(treated, (10_000, 7)).mean(axis=1)
        bottom = rng.choice(control, (10_000, 9)).mean(axis=1)
        ratio_interval = np.quantile(top / bottom, [0.05, 0.95])
    """,
    expected=lambda: _mouse_ends(np.divide),
    places=1,
    probe=named_interval(0.90, "percentile"),
    mistakes={
        (lambda: _mouse_ends(np.subtract)): "That is for the difference. We want the ratio.",
        (lambda: _mouse_ends(lambda a, b: b / a)): "That is upside down: treatment goes on top.",
        **wrong_levels(lambda level: _mouse_ends(np.divide, level), 0.90),
        (lambda: _mouse_ends(lambda a, b: 2 * a.mean() / b.mean() - a / b)): """
            That looks like the basic interval. We want the percentile one.""",
        (lambda: _mouse_ends(lambda a, b: a / b.mean())): """
            You seem to hold the control mean fixed. It is uncertain too: resample both groups.""",
        (lambda: _mouse_ends(lambda a, b: np.log(a / b))): """
            Those are the ends for the logarithm of the ratio. Take them back with `np.exp`.""",
    },
)

exercise(
    "overlapping_intervals",
    hint="Each margin is 1.96 standard errors. How do two independent standard errors combine?",
    explanation=r"""
        The margin for the difference is $\sqrt{4^2 + 4^2} = 5.7$, not 8. So its interval is
        7 ± 5.7, from 1.3 to 12.7, and excludes 0 although the two intervals overlap.
    """,
    expected="C",
    mistakes={
        "A": "Overlap is not a test. Work out the interval for the difference itself.",
        "B": "That adds the two margins, as if both errors were always at their worst together.",
        "D": "That margin allows for the error in one of the means. Both are uncertain.",
    },
)


def _gap_se(variance: Callable[..., Any], months: int = 148) -> Between:
    """The se of a mean over the last months, if one month's gap has this variance."""
    returns = datasets.industries().tail(months)
    return replicates_with(0, np.sqrt(variance(returns.Manuf, returns.Mkt) / months), 2_000).sd


def _is_the_gap(answer: Any) -> str | None:
    """By chance the mean gap is about as large as its standard error, so look at every digit."""
    returns = datasets.industries().tail(148)
    if np.allclose(answer, np.mean(returns.Manuf - returns.Mkt), rtol=1e-5, atol=0):
        return "That is the difference itself. We want its standard error, `.se`."
    return None


exercise(
    "pairs_or_groups",
    hint="What was sampled: returns, or months? Do the two numbers in a row move together?",
    explanation="""
        Each month gives one return of each kind, and they rise and fall together. So these are
        pairs: bootstrap the 148 differences. Treating them as two independent groups makes the
        standard error three times too large.
    """,
    solution="""
        returns = bl.datasets.industries().tail(148)
        gap_se = bl.bootstrap(returns.Manuf - returns.Mkt, np.mean, seed=1).se
    """,
    expected=lambda: _gap_se(lambda a, b: np.var(a - b)),
    mistakes={
        (lambda: _gap_se(lambda a, b: np.var(a) + np.var(b))): """
            You resample the columns as independent groups. Does a bad month for the market tell
            you nothing about manufacturing in that month?""",
        (lambda: _gap_se(lambda a, b: 148 * np.var(a - b))): """
            That is the standard deviation of one month's gap. We want the error of their mean.""",
        (lambda: _gap_se(lambda a, b: np.var(a - b), len(datasets.industries()))): """
            That is for all the months in the table. Keep the last 148.""",
        **wrong_se(lambda: _gap_se(lambda a, b: np.var(a - b)), n=148, B=(2_000, 10_000)),
    },
    probe=_is_the_gap,
)


def _strata(sizes: list[int], centres: list[int], names: list[str]) -> tuple[Any, ...]:
    """Strata of unequal size and spread, with their rows mixed."""
    rng = np.random.default_rng(sum(sizes))
    stratum = rng.permutation(np.repeat(range(len(sizes)), sizes))
    values = rng.normal(np.take(centres, stratum), 1 + stratum)
    return values, np.take(names, stratum), 1_000, rng


def _stratified(values: np.ndarray, labels: np.ndarray, B: int, equal: bool = False) -> Replicates:
    """The ideal replicates of a weighted sum of the strata's means."""
    groups = [values[labels == label] for label in np.unique(labels)]
    sizes, means, variances = np.array([(len(g), g.mean(), g.var()) for g in groups]).T
    weights = np.full(len(groups), 1 / len(groups)) if equal else sizes / len(values)
    return replicates_with(weights @ means, np.sqrt(weights**2 @ (variances / sizes)), B)


def _tiny_strata(stratified_replicates: Callable[..., Any]) -> str | None:
    values, labels = np.sqrt([2, 300, 50, 110, 900]), np.array(["a", "b", "a", "b", "b"])
    draws = product(*(values[labels == label] for label in labels))
    return against_ideal(
        stratified_replicates(values, labels, DRAWS, np.random.default_rng(4)),
        [np.mean(resample) for resample in draws],
        impossible="Your resamples do not keep the sizes of the strata. Start each one empty, "
        "visit each *distinct* label once, and draw as many of its rows as it has.",
    )


exercise(
    "stratified_replicates",
    hint="""
        `values[labels == label]` is one stratum, and `np.unique(labels)` lists the labels. Resample
        each stratum at its own size, and join the pieces with `np.concatenate`.
    """,
    explanation="""
        Each stratum keeps its size in every resample, as it would in every new survey. So the
        differences between strata add nothing to the spread of the replicates.
    """,
    solution="""
        def stratified_replicates(values, labels, B, rng):
            strata = [values[labels == label] for label in np.unique(labels)]
            totals = [rng.choice(each, (B, len(each))).sum(axis=1) for each in strata]
            return np.sum(totals, axis=0) / len(values)
    """,
    cases=lambda: [
        _strata([30, 10], [5, 20], ["town", "country"]),
        _strata([8, 25, 15], [40, 10, 22], ["north", "south", "west"]),
    ],
    expected=lambda values, labels, B, rng: _stratified(values, labels, B),
    mistakes={
        (lambda values, labels, B, rng: _stratified(values, np.zeros(len(values)), B)): """
            You resample all the rows together, so a stratum's share changes from one resample to
            the next. Draw within each.""",
        (lambda values, labels, B, rng: _stratified(values, labels, B, equal=True)): """
            You give every stratum the same weight, but their sizes differ. Take the mean of all
            the rows drawn.""",
    },
    probe=_tiny_strata,
)


def _share_reaching(null: np.ndarray, observed: float, B: int) -> Between:
    """A p-value from B draws, with or without the sample itself counted among them."""
    p = proportion(np.mean(null >= observed - 1e-9), B * 0.95)  # `null` has some error too
    return between(p.low, p.high + 1 / B)


def _shifted_p(data: np.ndarray, centre: float, observed: float, B: int) -> Between:
    """How often the mean of a resample reaches `observed`, when the data are moved to `centre`."""
    means = np.random.default_rng(1).choice(data, (50_000, len(data))).mean(axis=1)
    return _share_reaching(means - data.mean() + centre, observed, B)


def _two_sided(data: np.ndarray, claimed: float, B: int) -> Between:
    errors = np.random.default_rng(1).choice(data - data.mean(), (50_000, len(data))).mean(axis=1)
    return _share_reaching(abs(errors), abs(data.mean() - claimed), B)


def _counts_means(one_sample_p: Callable[..., Any]) -> str | None:
    """Shifted to a mean of 7, these values are all below their old mean. A t test gives 0.15."""
    p = one_sample_p(np.array([4.0, 17, 19]), 7.0, 2_000, np.random.default_rng(1))
    if between(0.01, 0.25).accepts(np.asarray(p)):
        return (
            "Your p-value is near on large samples, but not on three values. Is it a t test, or "
            "from unshifted data? Shift the data to `claimed`, resample, and count the means."
        )
    return None


def _claims() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(7)
    samples = [(rng.normal(50, 10, 20), 1.0), (rng.gamma(4, 2, 30), 0.6), (rng.random(12), -0.9)]
    return [(x, round(x.mean() - z * x.std() / len(x) ** 0.5, 2), 2_000, rng) for x, z in samples]


exercise(
    "one_sample_p",
    hint="""
        Add one constant to every value, so that their mean becomes `claimed`. Resample those, and
        compare each resample's mean with the mean of the *original* data.
    """,
    explanation="""
        The shifted data are a population with the sample's shape, in which the null hypothesis is
        true. The p-value is how often that population gives a mean as large as ours.
    """,
    solution="""
        def one_sample_p(data, claimed, B, rng):
            shifted = data - data.mean() + claimed
            means = rng.choice(shifted, (B, len(data))).mean(axis=1)
            return (np.sum(means >= data.mean()) + 1) / (B + 1)
    """,
    cases=_claims,
    expected=lambda x, claimed, B, rng: _shifted_p(x, claimed, x.mean(), B),
    mistakes={
        (lambda x, claimed, B, rng: _shifted_p(x, x.mean(), x.mean(), B)): """
            Your p-value is always near a half: the resamples are centred on the very value that
            you compare them with. Resample from a world where the null hypothesis is true, and
            compare with the mean that was observed.""",
        (lambda x, claimed, B, rng: _shifted_p(-x, -claimed, -x.mean(), B)): """
            That is the other tail. Shift the data to a mean of `claimed`, and then count the
            resamples whose mean is at least as large as ours.""",
        (lambda x, claimed, B, rng: _shifted_p(x, 0, x.mean(), B)): """
            You move the data to a mean of 0. The null hypothesis says that it is `claimed`.""",
        (lambda x, claimed, B, rng: _two_sided(x, claimed, B)): """
            That is the two-sided p-value. Count only the means at least as *large* as ours.""",
    },
    probe=_counts_means,
)

exercise(
    "what_p_means",
    hint="In which world were the shuffles made? What did we count there?",
    explanation="""
        A p-value is worked out by supposing that the null hypothesis is true, so it cannot be the
        chance that it is true. Nor does a large one show that there is no effect: the interval
        holds 0, and it holds a gain of three months too.
    """,
    expected="A",
    mistakes={
        "B": "Every shuffle took it for granted that the treatment does nothing.",
        "C": "Look at the interval for the difference. Does it rule out a large benefit?",
        "D": "The p-value counts shuffles of the whole experiment, not mice.",
    },
)


def _flipped_p(changes: np.ndarray, B: int, fold: Callable[..., Any] = np.asarray) -> Between:
    signs = np.array(list(product([-1, 1], repeat=len(changes))))
    return _share_reaching(fold(signs @ changes), fold(changes.sum()), B)


def _paired_cases() -> list[tuple[Any, ...]]:
    """Whole numbers, in 8 pairs or 4, so that every mean is exact and rounding breaks no tie."""
    rng = np.random.default_rng(8)
    changes = [[6, -2, 1, 5, -5, 3, 2, -1], [1, 4, 2, 3], [-4, 3, -2, 1]]
    befores = [rng.normal(500, 200, len(change)).round() for change in changes]
    return [(x, x + change, 4_000, rng) for x, change in zip(befores, changes, strict=True)]


exercise(
    "paired_permutation_p",
    hint="""
        Swapping a pair's two values changes the sign of its difference.
        `rng.choice([-1, 1], size=(B, n))` tosses a coin for every pair in every shuffle.
    """,
    explanation="""
        Labels may be swapped only within a pair, which flips the sign of its difference. SciPy does
        the same with `permutation_type="samples"`. With n pairs there are only $2^n$ shuffles, so
        three pairs can never give a p-value below 1/8.
    """,
    solution="""
        def paired_permutation_p(before, after, B, rng):
            changes = after - before
            signs = rng.choice([-1, 1], size=(B, len(changes)))
            means = (signs * changes).mean(axis=1)
            return (np.sum(means >= changes.mean()) + 1) / (B + 1)
    """,
    cases=_paired_cases,
    expected=lambda before, after, B, rng: _flipped_p(after - before, B),
    mistakes={
        (lambda before, after, B, rng: _flipped_p(before - after, B)): """
            That is the other tail. We ask whether `after` is the larger.""",
        (lambda before, after, B, rng: _flipped_p(after - before, B, np.abs)): """
            That is the two-sided p-value. Count only the shuffles at least as large as ours.""",
        (
            lambda before, after, B, rng: _flipped_p(before - after, B).map(lambda p: 1 - p)
        ): "A shuffle that ties with the observed mean counts too: use `>=`, not `>`.",
        (lambda *case: between(0.35, 0.65)): """
            Your p-value is always near a half. Do you shuffle across the pairs, or resample the
            differences as they are? Swap only within a pair.""",
        (lambda *case: between(0.999, 1)): """
            Every shuffle ties with the observed mean. Reordering the differences leaves their mean
            alone: swapping within a pair changes a difference's *sign*.""",
        (lambda before, after, *_: between(0.45, 0.55) if sum(after - before) > 0 else 1): """
            You toss one coin for the whole sample. Each pair needs a coin of its own.""",
    },
)
