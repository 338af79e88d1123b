import numpy as np
import pandas as pd
from scipy import stats

import bootlib as bl

MOUSE = bl.datasets.mouse()
TREATED, CONTROL = (MOUSE.days[MOUSE.group == name] for name in ("treatment", "control"))
RETURNS = bl.datasets.industries().tail(148)


def ratio_interval(top, bottom, level=0.9):
    def ratio(x, y, axis):
        return x.mean(axis) / y.mean(axis)

    options = {"confidence_level": level, "method": "percentile", "rng": 4}
    return stats.bootstrap((top, bottom), ratio, **options).confidence_interval


def log_ratio_interval():
    def log_mean(x, axis):
        return np.log(x.mean(axis))

    boot = bl.bootstrap_difference(TREATED, CONTROL, log_mean, seed=3, vectorized=True)
    return list(boot.interval(0.9, "percentile"))


def gap_se(paired):
    def gap(x, y, axis):
        return x.mean(axis) - y.mean(axis)

    options = {"paired": paired, "n_resamples": 2000, "method": "basic", "rng": 4}
    return stats.bootstrap((RETURNS.Manuf, RETURNS.Mkt), gap, **options).standard_error


def with_strata(values, labels, B, rng):
    return bl.bootstrap(values, np.mean, B, seed=rng, scheme=bl.Strata(labels)).replicates


def mean_of_means(values, labels, B, rng):
    groups = pd.Series(values).groupby(labels)
    return np.mean([rng.choice(g, (B, len(g))).mean(axis=1) for _, g in groups], axis=0)


def means(data, B, rng):
    return rng.choice(data, (B, len(data))).mean(axis=1)


def by_errors(data, claimed, B, rng):
    return np.mean(bl.bootstrap(data, np.mean, B, seed=rng).errors >= data.mean() - claimed)


def scipy_p(kind="samples", alternative="greater"):
    def p(before, after, B, rng):
        return stats.permutation_test(
            (after, before),
            lambda x, y, axis: x.mean(axis) - y.mean(axis),
            permutation_type=kind,
            alternative=alternative,
            n_resamples=B,
            rng=rng,
        ).pvalue

    return p


def swapping(compare):
    def p(before, after, B, rng):
        swap = rng.random((B, len(before))) < 0.5
        gaps = np.where(swap, before, after).mean(1) - np.where(swap, after, before).mean(1)
        return np.mean(compare(gaps, after.mean() - before.mean()))

    return p


ANSWERS = {
    "ratio_interval": [
        ((0.8, 2.9), True),
        (lambda: ratio_interval(TREATED, CONTROL), True),
        (lambda: np.exp(log_ratio_interval()), True),
        (log_ratio_interval, "logarithm"),
        (lambda: ratio_interval(CONTROL, TREATED), "upside down"),
        (lambda: ratio_interval(TREATED, CONTROL, 0.95), "too wide"),
        (lambda: ratio_interval(TREATED, [CONTROL.mean()] * 2), "both groups"),
    ],
    "overlapping_intervals": [("c", True), ("A", "not a test"), ("B", "adds the two margins")],
    "pairs_or_groups": [
        ((RETURNS.Manuf - RETURNS.Mkt).mean(), "the difference itself"),
        (lambda: gap_se(paired=True), True),
        (lambda: gap_se(paired=False), "independent groups"),
        (lambda: (RETURNS.Manuf - RETURNS.Mkt).std(), "one month's gap"),
        (lambda: bl.datasets.industries().eval("Manuf - Mkt").sem(), "last 148"),
    ],
    "stratified_replicates": [
        (with_strata, True),
        (lambda values, labels, B, rng: means(values, B, rng), "all the rows together"),
        (mean_of_means, "same weight"),
    ],
    "one_sample_p": [
        (by_errors, True),
        (
            lambda x, claimed, *_: stats.ttest_1samp(x, claimed, alternative="greater").pvalue,
            "t test",
        ),
        (lambda x, claimed, B, rng: np.mean(means(x, B, rng) >= x.mean()), "near a half"),
        (lambda *case: 1 - by_errors(*case), "other tail"),
        (lambda x, claimed, B, rng: by_errors(x, 0, B, rng), "mean of 0"),
    ],
    "what_p_means": [("a", True), ("B", "for granted"), ("C", "large benefit")],
    "paired_permutation_p": [
        (scipy_p(), True),
        (swapping(np.greater_equal), True),
        (swapping(np.greater), "ties"),
        (scipy_p(alternative="less"), "other tail"),
        (scipy_p(alternative="two-sided"), "two-sided"),
        (scipy_p("independent"), "within a pair"),
    ],
}
