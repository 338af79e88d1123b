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


CLUSTERS = np.repeat(np.arange(20), np.arange(20) % 4 + 2)
STRATA = np.arange(30) % 3


def clustered(rng, n):
    return rng.normal(size=20)[CLUSTERS] + rng.normal(size=n) / 2


def autoregressive(rng, n):
    return signal.lfilter([1], [1, -0.5], rng.normal(size=n + 50))[50:]


def leverage(rng, n):
    x = rng.lognormal(size=n)
    return np.column_stack([x, x + np.sqrt(x) * rng.normal(size=n)])


@pytest.mark.parametrize(
    ("draw", "statistic", "n", "truth", "scheme"),
    [
        (clustered, np.mean, len(CLUSTERS), 0, bl.Clusters(CLUSTERS)),
        (autoregressive, np.mean, 200, 0, bl.Blocks(20)),
        (lambda rng, n: rng.normal(10 * STRATA, 1 + STRATA), np.mean, 30, 10, bl.Strata(STRATA)),
        (lambda rng, n: (rng.normal(1, 3, 7), rng.normal(size=n)), np.mean, 30, 1, None),
        (lambda rng, n: rng.normal(size=n), bl.sd, 15, 1, None),
        (leverage, bl.slope, 20, 1, None),
        (
            lambda rng, n: rng.exponential(size=n),
            np.mean,
            20,
            1,
            lambda x: bl.Parametric(lambda rng, n: rng.exponential(x.mean(), n)),
        ),
    ],
)
def test_each_default_keeps_its_promise(draw, statistic, n, truth, scheme):
    study = bl.coverage(
        draw, statistic, n, REPEATS, 499, seed=1, truth=truth, scheme=scheme, methods="auto"
    )
    assert study.table.coverage["auto"] == pytest.approx(0.95, abs=margin(0.95))


@pytest.mark.parametrize("scheme", ["residual", "wild"])
def test_fixed_design_defaults_keep_their_promise(scheme):
    rng = np.random.default_rng(1)
    x = np.linspace(-1, 2, 30)
    sd = abs(x) if scheme == "wild" else 1
    fits = (bl.capm(x + sd * rng.normal(size=30), x) for _ in range(REPEATS))
    covered = [1 in fit.bootstrap(scheme, 499, seed=rng)["beta"].interval() for fit in fits]
    assert np.mean(covered) == pytest.approx(0.95, abs=margin(0.95))
