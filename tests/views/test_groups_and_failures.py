"""The numbers of the explorers of lessons 7 and 8.

The mice's ideal standard error and exact p-value come from theory and enumeration, and the real
errors from each population's theory. A tolerance is four Monte Carlo standard errors.
"""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bootlib as bl
from bootlib.views.explore.failures import SAMPLES
from bootlib.views.marks import Histogram

B = 100_000
SHARE = 4 * np.sqrt(0.25 / SAMPLES)  # for a share of the real errors, or of 10,000 resamples


def test_difference_draws_the_ideal_bootstrap_and_the_exact_test():
    explorer = bl.explore.difference()
    assert explorer.numbers["Shuffles"] == 2_000
    explorer.controls["B"].value = B
    numbers = explorer.numbers
    assert numbers["Estimate"] == approx(30.634921)
    assert numbers["Bootstrap se"] == approx(26.898930, rel=4 / np.sqrt(2 * B))
    assert (numbers["Shuffles"], numbers["One-sided p"]) == approx((11_440, 0.140559), rel=1e-5)
    resampled, shuffled = (m for m in explorer.canvas.foreground if isinstance(m, Histogram))
    assert resampled.values.mean() == approx(30.634921, abs=4 * 26.9 / np.sqrt(B))
    assert shuffled.values.mean() == approx(0, abs=1e-9)
    [bar] = (m for m in explorer.canvas.foreground if not isinstance(m, Histogram))
    assert tuple(bar.get_xdata()) == tuple(numbers["95% default interval"])


@pytest.mark.parametrize(
    ("name", "statistic"),
    [("mean", np.mean), ("median", np.median), ("standard deviation", stats.tstd)],
)
def test_difference_of_own_data_matches_enumeration(name, statistic):
    values = np.array([9.0, 4.5, 20.0, 7.25, 1.0, 6.0, 3.5, 8.0, 2.0])
    gaps = [
        statistic(values[list(rows)]) - statistic(np.delete(values, rows))
        for rows in combinations(range(9), 4)
    ]
    explorer = bl.explore.difference(values[:4], list(values[4:]))
    explorer.controls["statistic"].value = name
    assert explorer.numbers["Estimate"] == approx(gaps[0])
    assert explorer.numbers["One-sided p"] == approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9))


def test_difference_refuses_bad_samples():
    with pytest.raises(ValueError, match="two samples"):
        bl.explore.difference([1, 2, 3])
    with pytest.raises(ValueError, match="second sample"):
        bl.explore.difference([1, 2, 3], [4, np.nan, 6])


def failing(failure, n=50):
    explorer = bl.explore.failures()
    explorer.controls["failure"].label = failure
    explorer.controls["n"].value = n
    return explorer


def curve(explorer, label):
    [line] = (line for line in explorer.canvas.figure.axes[0].lines if line.get_label() == label)
    return line.get_data()


@pytest.mark.parametrize(
    ("failure", "n", "cdf"),
    [
        ("none", 50, stats.norm(0, 15 / np.sqrt(50)).cdf),
        ("maximum", 50, stats.beta(50, 1, loc=-1000, scale=1000).cdf),
        ("tiny sample", 5, stats.gamma(5, loc=-100, scale=20).cdf),
    ],
)
def test_real_errors_follow_theory(failure, n, cdf):
    x, shares = curve(failing(failure, n), "real errors")
    assert shares == approx(cdf(x), abs=SHARE)


def test_maximum_piles_up_at_zero_and_misses():
    explorer = failing("maximum")
    x, shares = curve(explorer, "bootstrap of this sample")
    assert shares[x < 0][-1] == approx((49 / 50) ** 50, abs=SHARE)
    assert explorer.numbers["95% percentile interval"].high == explorer.numbers["Estimate"]
    assert explorer.numbers["Holds the truth"] == "no"
    assert "hard edge" in explorer.warnings[0]


def test_tied_median_falls_short_as_often_as_the_binomial_says():
    explorer = failing("tied median", 15)
    x, shares = curve(explorer, "real errors")
    assert explorer.numbers["Truth"] == 4
    assert shares[x < 0][-1] == approx(stats.binom.sf(7, 15, 0.45), abs=SHARE)


def test_claims_are_pareto():
    world = failing("infinite variance").controls["failure"].value
    assert world.truth == approx(stats.pareto(1.5).mean())
    claims = world.draw(np.random.default_rng(1), SAMPLES)
    assert stats.kstest(claims, stats.pareto(1.5).cdf).statistic < SHARE


def test_bias_moves_the_real_errors_and_not_the_bootstrap():
    gpa = bl.datasets.law82().GPA
    bias = np.average(gpa, weights=1 + 2 * (gpa > gpa.median())) - gpa.mean()
    explorer = failing("biased sample", 1_000)
    assert explorer.numbers["Truth"] == approx(3.134878)
    assert explorer.numbers["Holds the truth"] == "no"
    for label, centre in [("real errors", bias), ("bootstrap of this sample", 0)]:
        x, shares = curve(explorer, label)
        assert x[np.searchsorted(shares, 0.5)] == approx(centre, abs=2 * (x[1] - x[0]))


def test_B_leaves_the_sample_alone_and_the_seed_does_not():
    explorer = bl.explore.failures()
    estimate = explorer.numbers["Estimate"]
    explorer.controls["B"].value = 500
    assert explorer.numbers["Estimate"] == estimate
    explorer.controls["seed"].value = 2
    assert explorer.numbers["Estimate"] != estimate


@pytest.mark.parametrize(("name", "n"), [("tiny sample", 5), ("infinite variance", 50)])
def test_the_first_seed_is_a_typical_sample_at_the_settings_that_the_lesson_names(name, n):
    explorer = failing(name, n)
    world = explorer.controls["failure"].value
    samples = world.draw(np.random.default_rng(1), (SAMPLES, n))
    low, high = np.quantile(samples.std(axis=1) / np.sqrt(n), [0.25, 0.75])
    assert low < explorer.numbers["Bootstrap se"] < high and not explorer.notes
