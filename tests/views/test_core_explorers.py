"""The numbers of the four core explorers.

Ideal values (B = infinity) are exact, by convolution for the mean and enumeration for the
correlation. The CAPM's come from statsmodels. A tolerance is four Monte Carlo standard errors.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import bootlib as bl
from bootlib.views.marks import Histogram

B = 100_000


def histograms(explorer):
    return [mark for mark in explorer.canvas.foreground if isinstance(mark, Histogram)]


def bars(explorer):
    return [tuple(m.get_xdata()) for m in explorer.canvas.foreground if hasattr(m, "get_xdata")]


def se_tolerance(kurtosis):
    return 4 * np.sqrt((kurtosis - 1) / (4 * B))


def quantile_tolerance(density):
    return 4 * np.sqrt(0.05 * 0.95 / B) / density


def test_mean_draws_the_ideal_bootstrap_and_the_clt():
    explorer = bl.explore.mean()
    explorer.controls["B"].value = B
    numbers = explorer.numbers
    assert numbers["Estimate"] == approx(3.0946667)
    assert numbers["Bootstrap se"] == approx(0.0607426, rel=se_tolerance(3))
    basic, clt = tuple(numbers["90% basic interval"]), tuple(numbers["90% CLT interval"])
    assert basic == approx((2.99400, 3.19467), abs=quantile_tolerance(1.7))
    assert clt == approx((2.9912473, 3.1980861))
    assert bars(explorer) == [basic, clt]
    expected = bl.bootstrap(bl.datasets.law().GPA, np.mean, B=B, seed=1).replicates
    np.testing.assert_array_equal(histograms(explorer)[0].values, expected)
    explorer.controls["level"].value = 0.5
    z = stats.norm.interval(0.5, 3.0946667, stats.sem(bl.datasets.law().GPA))
    assert tuple(explorer.numbers["50% CLT interval"]) == approx(z)


def test_correlation_draws_both_intervals_and_leaves_a_school_out():
    explorer = bl.explore.correlation()
    explorer.controls["B"].value = B
    numbers = explorer.numbers
    assert numbers["Estimate"] == approx(0.7763745)
    assert numbers["Bootstrap se"] == approx(0.133560, rel=se_tolerance(4.5))
    basic, percentile = (tuple(numbers[f"90% {m} interval"]) for m in ["basic", "percentile"])
    assert basic == approx((0.60522, 1.02968), abs=quantile_tolerance(0.5))
    assert percentile == approx((0.52306, 0.94753), abs=quantile_tolerance(0.5))
    assert bars(explorer) == [basic, percentile]
    explorer.controls["leave_out"].value = 0
    assert explorer.numbers["Estimate"] == approx(bl.datasets.law()[1:].corr().iloc[0, 1])


@pytest.mark.parametrize(
    ("industry", "alpha", "beta", "ols_se", "residual_se"),
    [
        ("Enrgy", -0.000635, 0.984185, 0.089385, 0.088779),
        ("Durbl", -0.004809, 1.623361, 0.078641, 0.078108),
    ],
)
def test_capm_matches_statsmodels(industry, alpha, beta, ols_se, residual_se):
    explorer = bl.explore.capm()
    explorer.controls["industry"].value = industry
    explorer.controls["B"].value = B
    numbers = explorer.numbers["beta"]
    assert explorer.numbers["alpha"]["Estimate"] == approx(alpha, abs=1e-6)
    assert (numbers["Estimate"], numbers["OLS se"]) == approx((beta, ols_se), abs=1e-6)
    assert numbers["Residual se"] == approx(residual_se, rel=se_tolerance(3.5))
    assert [len(bars.values) for bars in histograms(explorer)] == [B] * 4
    for drawn, ends in zip(histograms(explorer), bars(explorer), strict=True):
        assert ends == approx(np.quantile(drawn.values, [0.025, 0.975]))
    # HC0, which the paired bootstrap approaches, is 0.91 times OLS for Enrgy and 1.57 for Durbl.
    assert (numbers["Paired se"] > 1.25 * ols_se) == (industry == "Durbl")


@pytest.mark.parametrize("n", [5, 50, 5000])
def test_ecdf_reports_the_kolmogorov_distance_and_the_dkw_margin(n):
    explorer = bl.explore.ecdf()
    explorer.controls["n"].value = n
    draws = explorer.canvas.foreground[0].get_xdata()[1:-1]
    assert len(draws) + explorer.numbers.get("Draws beyond the axis", 0) == n
    distance = stats.kstest(draws, "norm").statistic
    assert explorer.numbers["Largest gap"] == approx(distance, abs=(n - len(draws)) / n + 1e-9)
    assert explorer.numbers["Half-width of the band"] == approx(np.sqrt(np.log(40) / (2 * n)))


def test_ecdf_gap_from_a_population_with_ties():
    explorer = bl.explore.ecdf([0, 0, 0, 1])
    steps = explorer.canvas.foreground[0]
    assert explorer.numbers["Largest gap"] == approx(abs(steps.get_ydata()[1] - 0.75))


def test_each_takes_the_users_data_with_awkward_names():
    rng = np.random.default_rng(1)
    x, y = r"$\oops$", "<b>y</b>"
    table = pd.DataFrame(rng.normal(size=(300, 2)), columns=[x, y], index=range(300, 0, -1))
    assert bl.explore.mean(table[x]).numbers["Estimate"] == approx(table[x].mean())
    assert bl.explore.mean([1, 2, 6]).numbers["Estimate"] == approx(3)
    assert bl.explore.ecdf(table[x]).controls["population"].value == "your data"
    for data in table, table.to_numpy():
        assert bl.explore.correlation(data).numbers["Estimate"] == approx(table.corr().iloc[0, 1])
    slope = stats.linregress(table[y], table[x]).slope
    for asset in table[x], table[[x]]:
        assert bl.explore.capm(asset, table[y]).numbers["beta"]["Estimate"] == approx(slope)


def test_constant_data_warn_in_the_readout():
    explorer = bl.explore.mean([4.0] * 6)
    assert tuple(explorer.numbers["90% basic interval"]) == (4, 4)
    assert explorer.warnings


@pytest.mark.parametrize("name", ["ecdf", "mean", "correlation", "capm"])
def test_bad_data_are_refused_at_once(name):
    with pytest.raises(ValueError):
        getattr(bl.explore, name)([1, 2, np.nan])
