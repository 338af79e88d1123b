from itertools import combinations_with_replacement

import numpy as np
from scipy import stats


def weighted_mean(data, statistic, weight=True):
    """Over the distinct resamples, each with its multinomial probability."""
    n = len(data)
    picks = [list(rows) for rows in combinations_with_replacement(range(n), n)]
    chances = stats.multinomial.pmf([np.bincount(p, minlength=n) for p in picks], n, [1 / n] * n)
    return np.average([statistic(data[p]) for p in picks], weights=chances if weight else None)


def ses(data, statistic, B, runs, rng):
    return statistic(data[rng.integers(len(data), size=(runs, B, len(data)))], axis=2).std(axis=1)


def reseeded(data, statistic, B, runs, rng):
    return np.std([ses(data, statistic, B, 1, np.random.default_rng(1)) for _ in range(runs)])


ANSWERS = {
    "ideal_median_chance": [
        (stats.binom.sf(1, 3, 2 / 3) - stats.binom.sf(1, 3, 1 / 3), True),
        (0.48, True),
        (0.333, "not equally likely"),
        (0.4, "more orders"),
        (13, "the count"),
        (1.0, "`axis=1`"),
    ],
    "infinite_resamples": [("a", True), ("C", "converge to"), ("B", "Were they equal")],
    "halve_the_interval": [("b", True), ("A", "Monte Carlo error"), ("D", "would be false")],
    "bias_corrected": [
        (2 * 2.4 - 2.55, True),
        (2.55, "twice over"),
        (0.15, "the bias"),
        (2.7, "adds the bias"),
    ],
    "ideal_bias": [
        (lambda x, f: weighted_mean(x, f) - f(x), True),
        (lambda x, f: weighted_mean(x, f), "mean of the replicates"),
        (lambda x, f: f(x) - weighted_mean(x, f), "sign is reversed"),
        (lambda x, f: weighted_mean(x, f, weight=False) - f(x), "more orders"),
        (lambda x, f: 0.0, "a value twice"),
    ],
    "resamples_needed": [(72_000, True), (70_000, True), (12_000, "√6"), (36, "the factor")],
    "se_wobble": [
        (lambda *case: ses(*case).std(), True),
        (lambda *case: ses(*case).mean(), "standard error itself"),
        (lambda *case: ses(*case).var(), "a variance"),
        (lambda x, f, B, runs, rng: ses(x, f, B, 1, rng)[0] / np.sqrt(2 * B), "rule"),
        (lambda x, f, B, runs, rng: ses(x, f, B, runs, rng).mean() / np.sqrt(2 * B), "too low"),
        (lambda x, f, *rest: ses(x, np.mean, *rest).std(), "never uses the `f`"),
        (reseeded, "seed reset"),
        (lambda *case: stats.variation(ses(*case)), "before you divide"),
    ],
}
