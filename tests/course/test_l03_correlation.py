import numpy as np
from scipy import stats

import bootlib as bl
from bootlib.course.registry import EXERCISES

LAW = bl.datasets.law()


def pearson(x, y):
    return stats.pearsonr(x, y, axis=-1).statistic


def weighted(x, y, B, rng):
    counts = rng.multinomial(len(x), np.ones(len(x)) / len(x), size=B)
    return [np.corrcoef(x.repeat(c), y.repeat(c))[0, 1] for c in counts]


def from_rows(draw, places=15):
    def replicates(x, y, B, rng):
        rows = np.array([draw(len(x), rng) for _ in range(B)])
        return pearson(x[rows], y[rows]).round(places)

    return replicates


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
        (from_rows(lambda n, rng: rng.integers(n, size=n)), True),
        (from_rows(lambda n, rng: rng.integers(n, size=n), places=3), True),
        (from_rows(lambda n, rng: rng.integers(n - 1, size=n)), "the first and the last"),
        (from_rows(lambda n, rng: rng.integers(1, n, size=n)), "the first and the last"),
        (from_rows(lambda n, rng: rng.integers(n, size=n + 1)), "`len(x)` whole rows"),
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
        (lambda r, level: np.quantile(r, [0.05, 0.95]), "never uses the `level`"),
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
        ((0.30, 0.57), True),
        (lambda: slope_interval("basic"), "basic interval"),
        (lambda: bl.bootstrap(LAW * [1, 100], bl.slope, seed=1).interval(0.9, "bca"), "90% bca"),
        (lambda: slope_interval("percentile", unit=1), "one point"),
        (
            lambda: 100 * np.array(tuple(bl.bootstrap(LAW, bl.slope, seed=2).interval(0.9))),
            "by name",
        ),
    ],
}


def test_the_normal_interval_for_the_slope_passes_for_no_seed_and_the_percentile_one_for_all():
    right = EXERCISES["slope_interval"].expected()
    for seed in range(200):
        hasty, full = (
            bl.bootstrap(LAW * [1, 100], bl.slope, B, seed=seed) for B in (2_000, 10_000)
        )
        for boot in hasty, full:
            normal = boot.estimate + np.array([-1.645, 1.645]) * boot.se
            assert not right.accepts(normal) and not right.accepts_rounded(normal.round(2), 2)
        assert right.accepts(np.quantile(full.replicates, [0.05, 0.95]))
