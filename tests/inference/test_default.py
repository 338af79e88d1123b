"""What the default interval promises on any one sample."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from statsmodels.stats.proportion import confint_proportions_2indep

import bootlib as bl

pytestmark = pytest.mark.filterwarnings("ignore::bootlib.BootstrapWarning")
RNG = np.random.default_rng(1)
TABLE = pd.DataFrame(
    {"g": list("abcdef") * 4, "x": RNG.normal(size=24), "y": RNG.lognormal(size=24)}
)
SCHEMES = [None, bl.Strata(TABLE.g), bl.Clusters(TABLE.g), bl.Blocks(3)]


def default(data, statistic, **options):
    return bl.bootstrap(data, statistic, 300, seed=1, **options).interval()


def assert_same(a, b):
    assert a.method == b.method and tuple(a) == pytest.approx(tuple(b))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    ("built_in", "data", "spelling"),
    [
        (bl.sd, TABLE.y, lambda d: d.y.std()),
        (bl.sd, TABLE.y, lambda d: np.std(d.y, ddof=1)),
        (np.var, TABLE.y, lambda d: ((d.y - d.y.mean()) ** 2).mean()),
        (np.mean, TABLE.y, lambda d: d.y.sum() / len(d)),
        (np.mean, TABLE.y - TABLE.x, lambda d: (d.y - d.x).mean()),
        (np.mean, TABLE.y > 3, lambda d: (d.y > 3).mean()),
        (bl.sd, 12**0.5 * TABLE.y, lambda d: d.y.std() * 12**0.5),
        (np.median, TABLE.y, lambda d: d.y.quantile(0.5)),
        (bl.correlation, TABLE[["x", "y"]], lambda d: d.y.corr(d.x)),
        (bl.slope, TABLE[["y", "x"]], lambda d: np.polyfit(d.y, d.x, 1)[0]),
    ],
)
def test_one_statistic_gets_one_interval(built_in, data, spelling, scheme):
    assert_same(default(TABLE, spelling, scheme=scheme), default(data, built_in, scheme=scheme))


def test_a_spelling_is_recognised_in_every_kind_of_call():
    y, model = TABLE.y, bl.Parametric(lambda rng, n: rng.exponential(size=n))
    assert_same(default(y, pd.Series.std, scheme=model), default(y, bl.sd, scheme=model))
    assert_same(default(y, lambda x, axis: x.mean(axis), vectorized=True), default(y, np.mean))
    several = bl.bootstrap(y, lambda x: x.agg(["max", "std"]), 300, seed=1)
    assert_same(several["std"].interval(), default(y, bl.sd))
    both = (bl.bootstrap_difference(y[:9], y[9:], f, 300, seed=1) for f in (pd.Series.std, bl.sd))
    assert_same(*(boot.interval() for boot in both))
    assert_same(default([0] * 40, lambda x: x.mean()), default([0] * 40, np.mean))


def test_a_share_is_exact_in_any_spelling_and_with_any_options():
    ratings = pd.Series([1, 2, 2, 3, 5] * 6 + [4] * 3)
    right = default(ratings == 4, np.mean)
    shares = bl.bootstrap(ratings, lambda s: s.value_counts(normalize=True), 300, seed=1)
    assert_same(shares["4"].interval(), right)
    assert_same(default(ratings == 4, np.mean, se=stats.sem), right)
    assert (
        default(ratings == 4, np.mean, scheme=bl.Parametric(lambda r, n: r.random(n) < 0.1)).low
        == 0
    )


def test_a_rare_event_is_recognised_in_a_large_sample_without_trying_each_row():
    x, calls = np.random.default_rng(1).normal(size=60_000), []
    ours = default(x, lambda s: calls.append(1) or np.mean(s > 3.8))
    assert tuple(ours) == pytest.approx(stats.binomtest((x > 3.8).sum(), 60_000).proportion_ci())
    assert len(calls) < 2_000


def test_a_given_standard_error_works_in_a_large_stratified_sample():
    table, strata = (
        np.random.default_rng(1).normal(size=(1_200, 2)),
        bl.Strata(np.arange(1_200) % 3),
    )
    interval = default(table, bl.correlation, se=lambda d: 0.03, scheme=strata)
    assert bl.correlation(table) in interval


def test_an_equal_estimate_is_not_enough_to_be_recognised():
    x = np.arange(11.0)  # its mean, median and midrange are all 5
    for statistic in (lambda s: np.median(s), lambda s: (s.min() + s.max()) / 2):
        assert "studentized" not in bl.bootstrap(x, statistic, 300, seed=1).methods
    assert tuple(default([0] * 40, lambda x: x.max())) == (0, 0)


@pytest.mark.parametrize(("events", "n"), [(0, 100), (1, 10), (29, 30), (7, 7), (400, 1000)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_a_share_gets_the_exact_interval(events, n, level):
    exact = np.array(stats.binomtest(events, n).proportion_ci(level))
    x = np.arange(n) < events
    np.testing.assert_allclose(bl.bootstrap(x, np.mean, 50, seed=1).interval(level), exact)
    if 0 < events < n:  # coded as 1 and 3
        coded = bl.bootstrap(1 + 2 * x, np.mean, 50, seed=1)
        np.testing.assert_allclose(coded.interval(level), 1 + 2 * exact)


@pytest.mark.parametrize("counts", [(0, 20, 9, 200), (0, 10, 0, 10), (56, 70, 48, 80)])
def test_a_difference_of_shares_gets_newcombes_interval(counts):
    a, b = np.arange(counts[1]) < counts[0], np.arange(counts[3]) < counts[2]
    ours = bl.bootstrap_difference(a, b, np.mean, 50, seed=1).interval()
    assert ours.method == "newcombe"
    assert tuple(ours) == pytest.approx(confint_proportions_2indep(*counts, method="newcomb"))


@pytest.mark.parametrize("events", [0, 2, 9])
def test_the_spread_of_a_share_follows_from_its_exact_interval(events):
    x = np.arange(20) < events
    shares = np.linspace(*stats.binomtest(events, 20).proportion_ci(), 100_001)
    variances = shares * (1 - shares)
    np.testing.assert_allclose(default(x, np.var), (variances.min(), variances.max()))
    np.testing.assert_allclose(default(x, np.std), np.sqrt([variances.min(), variances.max()]))


def test_a_share_of_identical_rows_counts_clusters_and_not_rows():
    labels = np.repeat(range(40), 25)
    for events in (0, 10):
        ours = default(labels < events, np.mean, scheme=bl.Clusters(labels))
        assert tuple(ours) == pytest.approx(stats.binomtest(events, 40).proportion_ci(), abs=0.015)


@pytest.mark.parametrize(
    "boot",
    [
        bl.bootstrap(TABLE.y, bl.sd, 300, seed=1),
        bl.bootstrap(TABLE.y > 1, np.mean, 300, seed=1),
        bl.bootstrap_difference(TABLE.y > 1, TABLE.x > 1, np.mean, 300, seed=1),
        bl.ols("y ~ x", TABLE).bootstrap("wild", 300, seed=1)["r_squared"],
    ],
)
def test_the_default_can_be_asked_for_by_its_name(boot):
    assert boot.interval(0.9, boot.interval().method) == boot.interval(0.9)


def test_the_span_holds_the_intervals_that_it_is_made_of():
    boot = bl.bootstrap(bl.datasets.aircondit().hours, np.mean, seed=1)
    ends = np.array([boot.interval(0.9, m) for m in ("percentile", "expanded-bca", "studentized")])
    assert tuple(boot.interval(0.9)) == pytest.approx((ends.min(), ends.max()), rel=0.01)


@pytest.mark.parametrize("sales", [[5, 9, 12, 400], [1, 1e6], [3, 3, 80, 2, 7]])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_large_sale_gives_no_absurd_end(sales, sign):
    x = np.array(sales + [0] * 196)
    low, high = sorted(sign * np.array(bl.bootstrap(sign * x, np.mean, seed=1).interval()))
    # One event is consistent with a Poisson mean of up to 5.6.
    assert 0 <= low < x.mean() < high < 1.3 * stats.chi2.ppf(0.975, 4) / 2 * x.mean()


def test_a_biased_statistic_holds_its_estimate_and_says_so():
    boot = bl.bootstrap(TABLE.y, lambda x: x.nunique(), 500, seed=1)
    with pytest.warns(bl.BootstrapWarning):
        assert 24 in boot.interval()
    wide = np.random.default_rng(1).normal(size=(30, 20))
    with pytest.warns(bl.BootstrapWarning, match="strongly biased"):
        default(wide, lambda x: np.linalg.eigvalsh(np.cov(x.T))[-1])


def test_an_autocorrelation_by_blocks_holds_its_estimate_and_stays_below_one():
    x = signal.lfilter([1], [1, -0.97], np.random.default_rng(1).normal(size=200))
    boot = bl.bootstrap(pd.Series(x), pd.Series.autocorr, 500, seed=1, scheme=bl.Blocks(5))
    assert boot.interval().low < boot.estimate < boot.interval().high <= 1


def test_the_width_changes_smoothly_with_the_block_length():
    hormone = bl.datasets.hormone().level
    boots = (bl.bootstrap(hormone, np.mean, scheme=bl.Blocks(k), seed=1) for k in range(3, 13))
    widths = np.array([np.ptp(boot.interval()) for boot in boots])
    assert abs(np.diff(np.log(widths))).max() < 0.15


def test_a_variances_interval_reaches_as_far_as_the_square_of_the_sds():
    np.testing.assert_allclose(
        default(TABLE.y, np.var).high, default(TABLE.y, np.std).high ** 2, 0.1
    )


def test_what_no_method_can_mend_is_said():
    with pytest.warns(bl.BootstrapWarning, match="long tail"):
        default(np.random.default_rng(1).lognormal(size=60), bl.sd)
    with pytest.warns(bl.BootstrapWarning, match="One sample is constant"):
        bl.bootstrap_difference([2, 2, 2, 2, 2], TABLE.x, bl.sd, seed=1).interval()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        bl.bootstrap(
            np.random.default_rng(1).exponential(size=5_000), bl.sd, 500, seed=1
        ).interval()
