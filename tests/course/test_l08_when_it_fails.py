import numpy as np
from scipy import stats

import bootlib as bl

STARS = np.repeat([1, 2, 3, 4, 5], [18, 22, 49, 71, 40])


def simulated_top_three():
    return np.mean(np.random.default_rng(5).integers(50, size=(10_000, 50)).max(axis=1) >= 47)


def subsampled(power):
    def se(data, m, B, rng):
        shuffled = rng.permuted(np.tile(data, (B, 1)), axis=1)
        return shuffled[:, :m].mean(axis=1).std() * (m / len(data)) ** power

    return se


def with_replacement(data, m, B, rng):
    return rng.choice(data, (B, m)).mean(axis=1).std() * np.sqrt(m / len(data))


def fitted(spread):
    def replicates(data, statistic, B, rng):
        model = bl.Parametric(lambda rng, n: rng.normal(data.mean(), spread(data), n))
        return bl.bootstrap(data, statistic, B, seed=rng, scheme=model).replicates

    return replicates


def interval(values, level=0.95):
    options = {"confidence_level": level, "method": "percentile", "rng": 4}
    return stats.bootstrap((values,), np.mean, **options).confidence_interval


ANSWERS = {
    "top_three_chance": [
        (lambda: stats.binom.sf(0, 50, 0.06), True),
        (simulated_top_three, True),
        (lambda: stats.binom.pmf(0, 50, 0.06), "missing all three"),
        (0.06, "one draw"),
    ],
    "subsample_se": [
        (subsampled(-0.5), "upside down"),
        (subsampled(0.5), True),
        (subsampled(0), "Rescale"),
        (subsampled(1), "rate for a maximum"),
        (with_replacement, "without replacement"),
    ],
    "small_sample_cure": [("a", True), ("D", "not new patients")],
    "normal_replicates": [
        (fitted(bl.sd), True),
        (fitted(np.var), "the variance"),
        (fitted(stats.sem), "standard error"),
        (lambda x, f, B, rng: bl.bootstrap(x, f, B, seed=rng).replicates, "data themselves"),
        (lambda x, f, B, rng: fitted(np.std)(x, np.mean, B, rng), "never uses the `f`"),
    ],
    "share_interval": [
        (lambda: interval(1.0 * (STARS >= 4)), True),
        ((0.485, 0.625), True),
        (stats.norm.interval(0.95, 0.555, np.sqrt(0.555 * 0.445 / 200)), "a formula"),
        (lambda: interval(1.0 * (STARS > 4)), "Four itself"),
        (lambda: interval(1.0 * (STARS >= 4), 0.9), "too narrow"),
        (lambda: interval(STARS), "mean rating"),
        (stats.binom.ppf([0.025, 0.975], 51, 24 / 51) / 51, "first shop"),
    ],
    "centred_on_what": [("b", True), ("A", "did not reply"), ("C", "zero too")],
    "reach_the_tail": [
        (lambda: stats.geom.ppf(0.95, 0.01), True),
        (298, "Round up"),
        (59, "95% quantile"),
    ],
}
