from functools import partial

import numpy as np
from scipy import stats


def bound(data, level, B, rng, own_se=True, add=False):
    resamples = data[rng.integers(len(data), size=(B, len(data)))]
    t = stats.ttest_1samp(resamples, data.mean(), axis=1).statistic
    errors = t * stats.sem(data) if own_se else resamples.mean(axis=1) - data.mean()
    if add:
        return data.mean() + np.quantile(errors, 1 - level)
    return data.mean() - np.sort(errors)[int(level * B)]


def left_out(data, statistic):
    return np.array([statistic(data[keep]) for keep in ~np.eye(len(data), dtype=bool)])


def from_pseudovalues(data, statistic):
    return stats.sem(len(data) * statistic(data) - (len(data) - 1) * left_out(data, statistic))


def covered(statistic, logs=10_000):
    """The percentile interval's coverage, by NumPy alone. `statistic` takes `axis`."""
    rng = np.random.default_rng(5)
    replicates = (
        statistic(log[rng.integers(12, size=(300, 12))], axis=1)
        for log in rng.gamma(1, 100, (logs, 12))
    )
    low, high = np.quantile(list(replicates), [0.025, 0.975], axis=1)
    return np.mean((low <= 100) & (high >= 100))


ANSWERS = {
    "miss_rates": [
        (lambda lo, hi, t: [sum(h < t for h in hi) / len(hi), 1 - np.mean(lo <= t)], True),
        (lambda lo, hi, t: (np.mean(lo < t), np.mean(hi > t)), "wrong ends"),
        (lambda lo, hi, t: (np.mean(hi <= t), np.mean(lo >= t)), "equals the truth"),
        (lambda lo, hi, t: (sum(hi < t), sum(lo > t)), "counts"),
        (lambda lo, hi, t: (np.mean(lo > t), np.mean(hi < t)), "wrong order"),
    ],
    "what_95_promises": [("c", True), ("A", "what is random"), ("D", "New seeds")],
    # The jackknife's exact value is -0.0756716.
    "law_acceleration": [
        (-0.0757, True),
        (-0.076, True),
        (0.0757, "sign"),
        (-0.454, "the 6"),
        (0.0938, "aircraft"),
    ],
    "t_lower_bound": [
        (bound, True),
        (lambda x, level, B, rng: bound(x, (1 + level) / 2, B, rng), "two-sided"),
        (lambda x, level, B, rng: bound(x, 1 - level, B, rng), "upper bound"),
        (lambda *case: bound(*case, add=True), "quantiles reverse"),
        (lambda *case: bound(*case, own_se=False), "basic bound"),
        (lambda x, level, B, rng: bound(x, 0.95, B, rng), "never uses the `level`"),
        (
            lambda x, level, B, rng: np.quantile(rng.choice(x, (B, len(x))).mean(1), 1 - level),
            "percentile bound",
        ),
        (
            lambda x, level, B, rng: x.mean() - stats.t.ppf(level, len(x) - 1) * stats.sem(x),
            "t table",
        ),
    ],
    "read_a_study": [("d", True), ("A", "add up its misses"), ("B", "upper end")],
    "jackknife_se": [
        (from_pseudovalues, True),
        (lambda x, f: left_out(x, f).std(), "far too small"),
        (lambda x, f: from_pseudovalues(x, f) ** 2, "variance"),
        (lambda x, f: stats.sem(x), "never uses the `f`"),
        (lambda x, f: np.linalg.norm(left_out(x, f) - f(x)) * (1 - 1 / len(x)) ** 0.5, "Nearly"),
        (lambda x, f: from_pseudovalues(x, f) * len(x) / (len(x) - 1), "upside down"),
    ],
    "sd_coverage": [
        (lambda: covered(partial(np.std, ddof=1)), True),
        (lambda: covered(np.mean, 1_000), "too high"),
        (lambda: covered(np.std), "divides by n"),
        *[(coverage, "normal, basic and BCa") for coverage in (0.677, 0.69)],
        (0.52, "is not the answer"),
        (0.6, "close"),
        (0.0, "true sd"),
        (0.95, "the promise"),
    ],
}
