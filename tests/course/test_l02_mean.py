import random

import numpy as np
from scipy import stats

import bootlib as bl


def se_from(draw, spread=np.std):
    """A bootstrap_se that draws each resample with draw(data, rng)."""
    return lambda data, f, B, rng: spread([f(draw(data, rng)) for _ in range(B)])


def resample(data, rng):
    return data[rng.integers(len(data), size=len(data))]


def scipy_se(data, f, B, rng):
    return stats.bootstrap((data,), f, n_resamples=B, method="basic", rng=rng).standard_error


def ends(values, level, method="linear"):
    return np.percentile(values, [50 - 50 * level, 50 + 50 * level], method=method)


def basic(method):
    return lambda t, reps, level: 2 * t - ends(reps, level, method)[::-1]


def basic_by_index(t, reps, level):
    k = int(len(reps) * (1 - level) / 2)
    return [2 * t - sorted(reps)[-k], 2 * t - sorted(reps)[k]]


se = se_from(resample)
own, legacy, python = np.random.default_rng(1), np.random.RandomState(1), random.Random(1)

GPA = bl.datasets.law().GPA

ANSWERS = {
    "bootstrap_se": [
        (se, True),
        (se_from(lambda d, rng: own.choice(d, len(d))), True),
        (se_from(lambda d, rng: legacy.choice(d, len(d))), True),
        (se_from(lambda d, rng: python.choices(d, k=len(d))), True),
        (se_from(lambda d, rng: d.sample(frac=1, replace=True, random_state=rng)), True),
        (
            se_from(lambda d, rng: np.repeat(d, rng.multinomial(len(d), [1 / len(d)] * len(d)))),
            True,
        ),
        (lambda d, f, B, rng: f(rng.choice(d, (B, len(d))), axis=1).std(ddof=1), True),
        (lambda d, f, B, rng: np.apply_along_axis(f, 0, rng.choice(d, (len(d), B))).std(), True),
        (scipy_se, True),
        (lambda d, f, B, rng: bl.bootstrap(d, f, B=B, seed=rng).se, True),
        (se_from(lambda d, rng: rng.choice(d, len(d), replace=False)), "without replacement"),
        (se_from(lambda d, rng: resample(d, np.random.default_rng(1))), "seed reset"),
        (se_from(lambda d, rng: rng.choice(d, len(d) - 1)), "wrong size"),
        (se_from(lambda d, rng: rng.choice(d, 15)), "wrong size"),
        (se_from(lambda d, rng: rng.choice(d)), "wrong size"),
        (se_from(lambda d, rng: rng.normal(d.mean(), d.std(), len(d))), "not in `data`"),
        (se_from(lambda d, rng: d[rng.integers(len(d) - 1, size=len(d))]), "never drawn"),
        (se_from(lambda d, rng: d), "original data only"),
        (se_from(resample, np.var), "variance"),
        (se_from(resample, np.mean), "centre"),
        (se_from(resample, stats.sem), "root of `B`"),
        (lambda d, f, B, rng: se(d, f, B, rng) / len(d) ** 0.5, "root of n"),
        (lambda d, f, B, rng: se(d, np.mean, B, rng), "never calls `statistic`"),
        (lambda d, f, B, rng: stats.sem(d), "never calls `statistic`"),
        (lambda d, f, B, rng: se(d, f, 1000, rng), "drew 1,000"),
    ],
    "basic_interval": [
        *[(basic(m), True) for m in ("linear", "lower", "higher", "weibull", "inverted_cdf")],
        (basic_by_index, True),
        (lambda t, reps, level: 2 * t - ends(reps, level), "quantiles are not reversed"),
        (lambda t, reps, level: t + ends(reps - t, level), "percentile interval"),
        (lambda t, reps, level: 2 * t - np.quantile(reps, [level, 1 - level]), "share it"),
        (lambda t, reps, level: 2 * t - np.quantile(reps, [0.95, 0.05]), "never uses the `level`"),
        (
            lambda t, reps, level: 2 * t - np.quantile(reps, [0.975, 0.025]),
            "never uses the `level`",
        ),
        (lambda t, reps, level: ends(2 * t - reps, 1 - level), "share inside"),
        (lambda t, reps, level: t - ends(reps, level)[::-1], "their errors"),
        (lambda t, reps, level: ends(reps - t, level), "values of the parameter"),
        (lambda t, reps, level: ends(2 * reps.mean() - reps, level), "never uses the `t`"),
        (lambda t, reps, level: t - ends(reps - reps.mean(), level)[::-1], "measure the errors"),
        (lambda t, reps, level: stats.norm.interval(level, t, reps.std()), "assumes a bell"),
        (lambda t, reps, level: np.round(basic("linear")(t, reps, level), 3), True),
        (lambda t, reps, level: 2 * t - np.quantile(reps, [1 - level / 2, level / 2]), "inside"),
        (
            lambda t, reps, level: 2 * t - np.percentile(reps, [0.5 + level / 2, 0.5 - level / 2]),
            "fractions",
        ),
    ],
    "resample": [
        (lambda data, rng: rng.choice(data, len(data)), True),
        (lambda data, rng: [data[int(rng.random() * len(data))] for _ in data], True),
        (lambda data, rng: rng.permutation(data), "without replacement"),
        (lambda data, rng: np.random.default_rng(1).choice(data, len(data)), "seed reset"),
        (lambda data, rng: rng.permutation(data)[[0, *range(len(data) - 1)]], "too seldom"),
        (lambda data, rng: legacy.choice(data, len(data)), "nothing from `rng`"),
        (lambda data, rng: rng.choice(data, 15), "should be 4 numbers"),
        (lambda data, rng: data[rng.integers(1, len(data), len(data))], "less often"),
        (lambda data, rng: rng.integers(len(data), size=len(data)), "not in `data`"),
    ],
    "se_or_sd": [("b", True), ("C", "estimate")],
    "interval_is_for_the_mean": [("d", True), ("A", "mean")],
    "median_se": [
        (lambda: stats.bootstrap((GPA,), np.median, n_resamples=2000, rng=5).standard_error, True),
        (0.1, True),
        (0.061, "of the mean"),
        (0.097 / 15**0.5, "divide by √n"),
        (GPA.std(), "spread of the schools"),
    ],
    "three_distributions": [("a", True), ("C", "centred")],
}
