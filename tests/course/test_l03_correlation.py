import numpy as np
from scipy import stats

import bootlib as bl

LAW = bl.datasets.law()


def pearson(x, y):
    return stats.pearsonr(x, y, axis=-1).statistic


def weighted(x, y, B, rng):
    counts = rng.multinomial(len(x), np.ones(len(x)) / len(x), size=B)
    return [np.corrcoef(x.repeat(c), y.repeat(c))[0, 1] for c in counts]


def apart(x, y, B, rng):
    return pearson(rng.choice(x, (B, len(x))), rng.choice(y, (B, len(y))))


def shuffled(x, y, B, rng):
    return [np.corrcoef(rng.permutation(np.column_stack([x, y])).T)[0, 1] for _ in range(B)]


def slope_interval(method, unit=100):
    def slope(x, y, axis):
        return unit * stats.linregress(x, y, axis=axis).slope

    options = {"paired": True, "confidence_level": 0.9, "method": method, "rng": 4}
    return stats.bootstrap((LAW.LSAT, LAW.GPA), slope, **options).confidence_interval


ANSWERS = {
    "correlation_replicates": [
        (weighted, True),
        (apart, "resampled apart"),
        (shuffled, "without replacement"),
        (lambda x, y, B, rng: weighted(x, y, B, rng) - pearson(x, y), "the errors"),
    ],
    "what_clipping_buys": [("c", True), ("A", "miss into a catch")],
    "percentile_interval": [
        (
            lambda r, level: np.percentile(r, [50 - 50 * level, 50 + 50 * level], method="lower"),
            True,
        ),
        (lambda r, level: np.quantile(r, [1 - level, level]), "share it"),
        (lambda r, level: np.quantile(r, [0.05, 0.95]), "ignore `level`"),
        (lambda r, level: np.percentile(r, [(1 - level) / 2, (1 + level) / 2]), "percentages"),
    ],
    "leave_one_out": [
        (lambda x, y: [pearson(x[k], y[k]) for k in ~np.eye(len(x), dtype=bool)], True),
        (lambda x, y: [pearson(x, y) for _ in x], "Nothing is being left out"),
        (lambda x, y: [pearson(x[x != v], y[x != v]) for v in x], "by position"),
    ],
    "skew_is_real": [("d", True), ("A", "smoothness")],
    "slope_interval": [
        (lambda: slope_interval("percentile"), True),
        (lambda: slope_interval("percentile", unit=1), "one point"),
        (
            lambda: 100 * np.array(tuple(bl.bootstrap(LAW, bl.slope, seed=2).interval(0.9))),
            "by name",
        ),
    ],
}
