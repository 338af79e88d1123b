import numpy as np
import pandas as pd
import statsmodels.api as sm

import bootlib as bl


def blocks(count=np.ceil, cut=True, starts=lambda n, length: range(n)):
    """A block_means, right by default."""

    def block_means(series, length, B, rng):
        n, twice = len(series), np.tile(series, 2)
        first = rng.choice(starts(n, length), (B, int(count(n / length))))
        resamples = (np.hstack([twice[s : s + length] for s in row]) for row in first)
        return [(each[:n] if cut else each).mean() for each in resamples]

    return block_means


def by_scheme(scheme):
    def means(values, setting, B, rng):
        return bl.bootstrap(values, np.mean, B, seed=rng, scheme=scheme(setting)).replicates

    return means


def clusters(mean):
    """A cluster_means that applies mean(groups drawn, rng)."""

    def cluster_means(values, labels, B, rng):
        groups = [group.to_numpy() for _, group in pd.Series(values).groupby(labels)]
        draws = rng.integers(len(groups), size=(B, len(groups)))
        return [mean([groups[k] for k in drawn], rng) for drawn in draws]

    return cluster_means


def once_each(values, labels, B, rng):
    names = np.unique(labels)
    return [values[np.isin(labels, rng.choice(names, len(names)))].mean() for _ in range(B)]


def two_stages(groups, rng):
    return np.hstack([rng.choice(group, len(group)) for group in groups]).mean()


def fit():
    return sm.OLS([1.1, 1.9, 3.4, 3.2, 6.5, 4.4], sm.add_constant(np.arange(1, 7))).fit()


ANSWERS = {
    "repeated_rows": [
        (0.03, True),
        (lambda: bl.bootstrap(np.tile(bl.datasets.law().GPA, 4), np.mean, seed=1).se, True),
        (0.061, "copies"),
        (0.015, "variance"),
    ],
    "block_means": [
        (blocks(), True),
        (by_scheme(bl.Blocks), True),
        (by_scheme(lambda length: None), "one at a time"),
        (blocks(cut=False), "not as long"),
        (blocks(count=np.floor), "not as long"),
        (blocks(starts=lambda n, length: range(n - length + 1)), "never wrap"),
        (blocks(starts=lambda n, length: range(0, n, length)), "starting points"),
    ],
    "choose_a_length": [("c", True), ("B", "How many blocks")],
    "cluster_means": [
        (clusters(lambda groups, _: sum(map(sum, groups)) / sum(map(len, groups))), True),
        (by_scheme(bl.Clusters), True),
        (by_scheme(lambda labels: None), "single rows"),
        (by_scheme(bl.Strata), "strata"),
        (clusters(lambda groups, _: np.mean([g.mean() for g in groups])), "clusters' means"),
        (clusters(two_stages), "inside the clusters"),
        (once_each, "drawn twice"),
    ],
    "more_clusters": [("b", True), ("A", "more typical")],
    "exact_wild_se": [
        (lambda: fit().HC0_se[1], True),
        (0.2299, True),
        (lambda: fit().HC0_se[1] * np.sqrt(64 / 63), "`ddof=1`"),
        (lambda: fit().bse[1], "OLS"),
        (lambda: fit().bse[1] * np.sqrt(4 / 6), "residual bootstrap"),
        (lambda: fit().HC0_se[1] ** 2, "variance"),
        (0.2289, "not exact"),
    ],
}
