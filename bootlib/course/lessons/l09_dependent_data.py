"""Exercises of lesson 9: blocks, clusters and the wild bootstrap."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bootlib.course import probes
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Replicates, near, replicates_like, replicates_with

DRAWS = 20_000

exercise(
    "repeated_rows",
    hint="The copies leave the spread of the values as it was. What else sets a standard error?",
    explanation="""
        The bootstrap sees 60 independent rows with the same spread, and so divides the standard
        error by √4 = 2. The real one has not changed, since the copies tell us nothing. Dependent
        rows are partial copies of each other, and fool the bootstrap in the same way.
    """,
    solution="claimed_se = 0.061 / np.sqrt(4)",
    tolerance=0.0015,
    mistakes={
        0.061: "That is what it *should* say. But can it tell that the rows are copies?",
        0.061 / 4: "The variance falls by that factor. This is a standard error.",
        0.061 * 2: "Do more rows make the bootstrap more sure of itself, or less?",
        0.061 / 60**0.5: "The 0.061 is already a standard error, for 15 rows. Compare 60 with 15.",
        0.061 * 4: "More rows make a standard error smaller, and by a square root.",
    },
)


def _series_cases() -> list[tuple[Any, ...]]:
    """Series with a memory. The first is high at both ends, which shows up a failure to wrap."""
    rng = np.random.default_rng(9)
    dip = np.linspace(-3, 3, 23) ** 2 + rng.normal(0, 0.3, 23)
    wave = 10 + 2 * np.sin(np.arange(40) / 3) + rng.normal(0, 0.5, 40)
    return [(dip, 5, 1000, rng), (wave, 6, 800, rng)]


def _means(
    series: np.ndarray, length: int, B: int, rng: Any, starts: np.ndarray | None = None
) -> Replicates:
    """The means of block resamples. The blocks begin anywhere, or only at `starts`."""
    n = len(series)
    first = rng.choice(n if starts is None else starts, (DRAWS, -(-n // length), 1))
    rows = (first + np.arange(length)).reshape(DRAWS, -1)[:, :n]
    return replicates_like(series[rows % n].mean(axis=1), B)


def _single_rows(values: np.ndarray, _: Any, B: int, rng: Any) -> Replicates:
    return replicates_with(values.mean(), values.std() / np.sqrt(len(values)), B)


def _count_values(block_means: Callable[..., Any]) -> str | None:
    """Seven 0s and 1s have a mean in sevenths. A lone 1 is drawn thrice only if blocks overlap."""
    series = np.array([0.0, 0, 0, 0, 1, 0, 0])
    totals = 7 * np.ravel(block_means(series, 3, 1000, np.random.default_rng(1)))
    if not np.allclose(totals, totals.round(), atol=0.04):
        return """Your resamples are not as long as the series when `length` does not divide it. \
Draw enough blocks to go past the end, and cut off what is left over."""
    if totals.max() < 2.5:
        return "Some starting points never come up. Any row may start a block, again and again."
    series = np.sqrt([900, 2, 3, 5, 7, 11, 500])
    rows = np.array(list(product(range(7), repeat=3)))[:, :, None] + np.arange(3)
    return probes.against_ideal(
        block_means(series, 3, probes.DRAWS, np.random.default_rng(2)),
        series[rows.reshape(-1, 9)[:, :7] % 7].mean(axis=1),
        impossible="Some of your blocks are not `length` neighbours in a row. A slice stops short "
        "at the end of the series: use row numbers, and wrap them round with `% len(series)`.",
        unit="starting point",
    )


exercise(
    "block_means",
    hint="""
        Round the number of blocks *up*, with `np.ceil`. Lay their row numbers out in one line with
        `.ravel()`, and keep the first `len(series)` of them.
    """,
    explanation="""
        Each resample joins blocks that start at random and wrap round the end, and is then cut to
        the length of the series. As always, a resample must be as large as the sample, because we
        want the error that comes with this much data.
    """,
    solution="""
        def block_means(series, length, B, rng):
            n = len(series)
            means = np.empty(B)
            for b in range(B):
                starts = rng.integers(n, size=int(np.ceil(n / length)))
                rows = np.array([start + np.arange(length) for start in starts]) % n
                means[b] = series[rows.ravel()[:n]].mean()
            return means
    """,
    cases=_series_cases,
    expected=_means,
    mistakes={
        _single_rows: "Your means vary as if the rows were drawn one at a time. Keep neighbours.",
        (lambda x, length, B, rng: _means(x, length, B, rng, np.arange(len(x) - length + 1))): """
            Your blocks never wrap round, so the rows near each end are drawn too seldom. Let a
            block start at any row, and use `% len(series)`.""",
    },
    probe=_count_values,
)

exercise(
    "choose_a_length",
    hint="In which direction do blocks that are too short err? And blocks that are too long?",
    explanation="""
        Blocks that are too short and blocks that are too long both understate the standard error,
        so the level stretch between them is the best guide. At length 25 there are still 24
        blocks. Report the length with the result.
    """,
    expected="C",
    mistakes={
        "A": "The figure more than doubles when neighbours stay together. What does that tell you?",
        "B": "How many blocks of 300 make a resample, and how much can such resamples differ?",
        "D": "Averaging helps when errors fall on both sides of the truth. Do these?",
    },
)


def _cluster_cases() -> list[tuple[Any, ...]]:
    """The larger clusters have the higher values, and the rows are shuffled."""
    rng, cases = np.random.default_rng(10), []
    for sizes, names in [([2, 3, 3, 5, 8, 9, 14], "ABCDEFG"), ([3, 2, 12, 4, 7], [3, 8, 5, 11, 2])]:
        order = rng.permutation(sum(sizes))
        values = np.repeat(sizes, sizes) + rng.normal(0, 3, sum(sizes))
        cases.append((values[order], np.repeat(list(names), sizes)[order], 1000, rng))
    return cases


def _clusters(values: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    return [values[labels == label] for label in np.unique(labels)]


def _pooled(
    values: np.ndarray, labels: np.ndarray, B: int, rng: Any, most: int | None = None
) -> Replicates:
    """The mean of the rows of the clusters drawn, each cluster counting at `most` times."""
    totals, sizes = np.transpose([(each.sum(), len(each)) for each in _clusters(values, labels)])
    counts = rng.multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), DRAWS).clip(0, most)
    return replicates_like(counts @ totals / (counts @ sizes), B)


def _mean_of_means(values: np.ndarray, labels: np.ndarray, B: int, rng: Any) -> Replicates:
    return _single_rows(np.array([each.mean() for each in _clusters(values, labels)]), 1, B, rng)


def _within_clusters(values: np.ndarray, labels: np.ndarray, B: int, rng: Any) -> Replicates:
    variance = sum(len(each) * each.var() for each in _clusters(values, labels))
    return replicates_with(values.mean(), np.sqrt(variance) / len(values), B)


def _count_resamples(cluster_means: Callable[..., Any]) -> str | None:
    """Three clusters have ten different resamples, of which seven differ in more than repeats."""
    values, labels = np.sqrt([2, 3, 5, 70, 11, 130, 17]), np.array([0, 1, 1, 1, 1, 1, 2])
    means = cluster_means(values, labels, probes.DRAWS, np.random.default_rng(2))
    if len(np.unique(np.round(means, 8))) == 7:
        return _TWICE
    clusters = _clusters(values, labels)
    return probes.against_ideal(
        means,
        [np.concatenate(drawn).mean() for drawn in product(clusters, repeat=3)],
        impossible="Given three clusters, some of your replicates are not the mean of three whole "
        "ones. Draw as many clusters as there are distinct labels, and take each as it "
        "is, with no resampling inside the clusters.",
        unit="distinct label",
    )


_TWICE = """A cluster that is drawn twice must bring its rows twice. `np.isin` and `.isin` \
keep only one copy."""

exercise(
    "cluster_means",
    hint="""
        Start with a list that holds one array for each label in `np.unique(labels)`. Draw positions
        in that list with replacement, and join those arrays with `np.concatenate`.
    """,
    explanation="""
        A resample has as many *clusters* as the sample, so its number of rows varies, as it would
        in a new sample of clusters. The statistic is still the mean of all the rows, in which a
        large cluster counts for more.
    """,
    solution="""
        def cluster_means(values, labels, B, rng):
            clusters = [values[labels == label] for label in np.unique(labels)]
            means = np.empty(B)
            for b in range(B):
                drawn = rng.integers(len(clusters), size=len(clusters))
                means[b] = np.concatenate([clusters[k] for k in drawn]).mean()
            return means
    """,
    cases=_cluster_cases,
    expected=_pooled,
    mistakes={
        _single_rows: """
            Your means vary as little as if you resampled single rows. Draw as many clusters as
            there are distinct labels, and let each bring all its rows.""",
        _within_clusters: """
            You keep every cluster and resample inside it, which treats them as strata. Here the
            clusters themselves were sampled.""",
        _mean_of_means: """
            You average the clusters' means, so a small cluster counts as much as a large one. Pool
            the rows of the clusters drawn, and then take one mean.""",
        partial(_pooled, most=1): _TWICE,
    },
    probe=_count_resamples,
)

exercise(
    "more_clusters",
    hint="Suppose that you tested every pupil in the 8 schools. What would you still not know?",
    explanation="""
        Most of the error comes from which schools happened to be chosen. Twice as many schools
        divide the standard error by √2. More pupils in the same schools shrink only the small part
        that comes from within them.
    """,
    expected="B",
    mistakes={
        "A": "You would know those 8 schools very well. Would they be any more typical?",
        "C": "The interval would get narrower. Would the estimate be any nearer the truth?",
        "D": "That treats these 8 as the only schools in the country. Has the estimate changed?",
    },
)

exercise(
    "exact_wild_se",
    hint="""
        Fit the line once. For each pattern in `itertools.product([-1, 1], repeat=6)`, make the new
        `y` and refit. Those 64 slopes are the whole bootstrap distribution, not a sample from it.
    """,
    explanation=r"""
        The slope is a weighted sum of the $y$ values, with weights
        $w_i = (x_i - \bar x) / \sum_j (x_j - \bar x)^2$. The coins are independent, so a replicate
        has variance $\sum w_i^2 e_i^2$. Its root, 0.2299, is what regression software calls White's
        *robust* standard error (HC0).
    """,
    solution="""
        import itertools

        x = np.array([1, 2, 3, 4, 5, 6])
        y = np.array([1.1, 1.9, 3.4, 3.2, 6.5, 4.4])
        fitted = np.polyval(np.polyfit(x, y, 1), x)
        patterns = np.array(list(itertools.product([-1, 1], repeat=6)))
        slopes = [np.polyfit(x, fitted + signs * (y - fitted), 1)[0] for signs in patterns]
        exact_se = np.std(slopes)
    """,
    tolerance=0.0001,
    places=4,
    mistakes={
        0.23167: "That is what `ddof=1` gives. The 64 slopes are the whole distribution: use 0.",
        0.22351: "That is the residual bootstrap's. Here each residual stays with its own `x`.",
        0.27374: "That is the OLS standard error, which assumes equal variances.",
        0.05283: "That is the variance. Take its square root.",
        0.49593: "That is for the intercept. `np.polyfit` gives the slope first.",
        0.88007: "You flip the signs of `y`. Flip the residuals, and add them to the line.",
        0.11493: "Your coins show 0 and 1. They should show −1 and +1.",
        near(0.22985, 0.005): "Close, but not exact. Use each of the 64 patterns once.",
    },
)
