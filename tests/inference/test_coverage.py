"""Coverage studies, and through them each scheme's default interval."""

import numpy as np
import pytest
from scipy import signal, stats

import bootlib as bl

REPEATS = 500


def margin(p, *repeats):
    return 4 * np.sqrt(p * (1 - p) * sum(1 / r for r in repeats or [REPEATS]))


def test_a_study_reproduces_an_independent_simulation():
    population = bl.datasets.law82()[["LSAT", "GPA"]]
    study = bl.coverage(population, bl.correlation, 15, REPEATS, 999, seed=1)
    assert study.truth == pytest.approx(0.759998, abs=1e-6)
    # From 2,000 samples, by a separate implementation.
    for method, p in {"basic": 0.809, "percentile": 0.911, "bca": 0.926, "auto": 0.952}.items():
        assert study.table.coverage[method] == pytest.approx(p, abs=margin(p, REPEATS, 2_000))
    table = study.table
    np.testing.assert_allclose(table[["coverage", "too_low", "too_high", "failed"]].sum(axis=1), 1)
    assert table.coverage_error["bca"] == pytest.approx(
        stats.sem(study.intervals("bca").covers, ddof=0)
    )


def test_normal_intervals_match_theory():
    study = bl.coverage(
        lambda rng, n: rng.normal(size=n), np.mean, 6, 2_000, 999, seed=1, truth=0, methods="normal"
    )
    row, shrink = study.table.loc["normal"], np.sqrt(5 / 6)
    miss = stats.t.sf(1.959964 * shrink, 5)
    assert [row.too_low, row.too_high] == pytest.approx([miss] * 2, abs=margin(miss, 2_000))
    width = 2 * 1.959964 * np.sqrt(stats.chi2.median(5)) / 6
    assert row.width == pytest.approx(width, abs=4 * row.width_error)


def test_misses_are_on_the_side_named():
    study = bl.coverage([1, 2, 3], np.mean, 10, 5, 200, seed=1, truth=9)
    assert (study.table.too_low == 1).all()


def test_the_truth_for_sd_is_the_populations():
    assert bl.coverage([0, 2], bl.sd, 10, 2, 200, seed=1).truth == 1


def test_a_sample_with_no_interval_counts_as_a_miss():
    study = bl.coverage([[0, 0], [0, 1], [0, 3], [1, 2]], bl.correlation, 8, 50, 200, seed=1)
    assert 0 < study.table.failed["auto"] < 1 and "gave no interval" in repr(study)


CLUSTERS = np.repeat(np.arange(6), 5)
DOMINANT = np.repeat(np.arange(10), [100] + [5] * 9)
STRATA = np.arange(9) % 3


def clustered(labels, rng):
    return rng.normal(size=labels.max() + 1)[labels] + rng.normal(size=len(labels))


def autoregressive(n, rho, rng):
    return signal.lfilter([1], [1, -rho], rng.normal(size=n + 50))[50:]


def one(draw, statistic=np.mean, scheme=None, B=499):
    return lambda rng: bl.bootstrap(draw(rng), statistic, B, seed=rng, scheme=scheme)


def two(first, second):
    return lambda rng: bl.bootstrap_difference(first(rng), second(rng), np.mean, 499, seed=rng)


def line(x, errors, term="beta", **how):
    def bootstrap(rng):
        market = x(rng)
        return bl.capm(market + errors(market, rng), market).bootstrap(B=499, seed=rng, **how)[term]

    return bootstrap


def parametric(rng):
    x = rng.exponential(size=5)
    model = bl.Parametric(lambda rng, n: rng.exponential(scale, n))
    scale = x.mean()
    return bl.bootstrap(x, np.mean, 199, seed=rng, scheme=model)


def autocorrelation(x, axis):
    x = x - x.mean(axis, keepdims=True)
    return (x[..., 1:] * x[..., :-1]).sum(axis) / (x * x).sum(axis)


def by_blocks(rng):
    x = autoregressive(200, 0.7, rng)
    return bl.bootstrap(x, autocorrelation, 499, seed=rng, scheme=bl.Blocks(6), vectorized=True)


def normal(n):
    return lambda rng: rng.normal(size=n)


def fanning(x, rng):
    return abs(x) * rng.normal(size=len(x))


SLOPES = [lambda rng: clustered(CLUSTERS, rng), lambda x, rng: clustered(CLUSTERS, rng)]
CELLS = {
    "few rows": (one(normal(5)), 0),
    "share": (one(lambda rng: rng.random(100) < 0.01), 0.01),
    "shares": (two(lambda rng: rng.random(20) < 0.05, lambda rng: rng.random(200) < 0.05), 0),
    "difference": (two(lambda rng: rng.normal(1, 3, 5), normal(30)), 1),
    "sd": (one(normal(10), bl.sd), 1),
    "variance": (one(normal(10), np.var), 1),
    "strata": (one(lambda rng: rng.normal(STRATA, 1 + STRATA), scheme=bl.Strata(STRATA)), 1),
    "clusters": (one(lambda rng: clustered(CLUSTERS, rng), scheme=bl.Clusters(CLUSTERS)), 0),
    "one giant": (one(lambda rng: clustered(DOMINANT, rng), scheme=bl.Clusters(DOMINANT)), 0),
    "blocks": (one(lambda rng: autoregressive(60, 0.5, rng), scheme=bl.Blocks(12)), 0),
    "autocorrelation": (by_blocks, 0.7),
    "parametric": (parametric, 1),
    "paired": (line(lambda rng: rng.lognormal(size=15), fanning), 1),
    "residual": (line(normal(6), lambda x, rng: rng.normal(size=6), scheme="residual"), 1),
    "wild": (line(normal(12), fanning, scheme="wild"), 1),
    "wild clusters": (line(*SLOPES, scheme="wild", clusters=CLUSTERS), 1),
    "R²": (line(normal(30), lambda x, rng: rng.normal(size=30) - x, "r_squared"), 0),
}


@pytest.mark.filterwarnings("ignore::bootlib.BootstrapWarning")
@pytest.mark.parametrize(("bootstrap", "truth"), CELLS.values(), ids=CELLS)
def test_the_default_keeps_its_promise_where_the_percentile_interval_does_not(bootstrap, truth):
    rng, repeats = np.random.default_rng(1), 800
    boots = [bootstrap(rng) for _ in range(repeats)]
    default, percentile = (
        np.mean([truth in boot.interval(method=method) for boot in boots])
        for method in ("auto", "percentile")
    )
    assert percentile < 0.95 - margin(0.95, repeats) <= default
    assert np.mean([truth in boot.interval(0.5) for boot in boots]) < 0.95  # not just vast
