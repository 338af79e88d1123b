"""Targets are wide enough for Monte Carlo error, by exact theory, and not much wider."""

import numpy as np
import pytest
from scipy import stats

from bootlib.course import targets


@pytest.mark.parametrize("B", [50, 1000, 100_000])
@pytest.mark.parametrize("ddof", [0, 1])
def test_sd_of_normal_replicates(B, ddof):
    sd = targets.replicates_with(0, 2, B).sd
    squares = stats.chi2(B - 1, scale=4 / (B - ddof))
    assert 1e-13 < squares.cdf(sd.low**2) + squares.sf(sd.high**2) < 1e-6


@pytest.mark.parametrize(("p", "B"), [(0.5, 100), (0.025, 1000), (0.005, 2000), (0.95, 10_000)])
def test_proportion(p, B):
    target, count = targets.proportion(p, B), stats.binom(B, p)
    assert 1e-9 < count.cdf(np.ceil(target.low * B) - 1) + count.sf(target.high * B) < 2e-6


def test_skewed_replicates_pass_and_a_wider_spread_does_not():
    rng = np.random.default_rng(1)
    draws, tries = rng.exponential(size=20_000), rng.exponential(size=(500, 2000))
    like, ends = targets.replicates_like(draws, 2000), targets.quantiles(draws, [0.05, 0.95], 2000)
    for replicates in tries:
        assert like.accepts(replicates) and ends.accepts(np.quantile(replicates, [0.05, 0.95]))
        wider = 1 + 1.5 * (replicates - 1)
        assert not like.accepts(wider) and not ends.accepts(np.quantile(wider, [0.05, 0.95]))


@pytest.mark.parametrize("method", ["inverted_cdf", "hazen", "weibull", "lower", "higher"])
def test_quantiles_by_any_convention(method):
    values, p = np.arange(37.0) ** 2, np.linspace(0, 1, 101)
    assert targets.quantiles(values, p).accepts(np.quantile(values, p, method=method))
    assert not targets.quantiles(values, 0.5).accepts(np.quantile(values, 0.6, method=method))
