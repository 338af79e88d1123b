"""The numbers of the explorers of lessons 5 and 6. A tolerance is four Monte Carlo errors."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bootlib as bl

IDEAL_SE = 0.0607426  # of the mean GPA, by convolution
POPULATION = bl.datasets.law82().GPA.to_numpy()


def move(explorer, **settings):
    for name, value in settings.items():
        explorer.controls[name].value = value
    return explorer.numbers


def curves(explorer):
    return {line.get_label(): line.get_data() for line in explorer.canvas.figure.axes[0].lines}


def test_resamples_converge_to_the_ideal_and_not_the_truth():
    explorer, B = bl.explore.resamples(), 1_000_000
    numbers = move(explorer, B=B)
    true_se = np.sqrt(stats.moment(POPULATION, 2) / 15)
    assert (numbers["Ideal se"], numbers["True se"]) == approx((IDEAL_SE, true_se))
    assert numbers["Bootstrap se"] == approx(IDEAL_SE, rel=4 / np.sqrt(2 * B))
    assert numbers["Sampling error"].startswith(f"{IDEAL_SE / true_se - 1:+.1%}")
    gap = (numbers["Bootstrap se"] - IDEAL_SE) / true_se
    assert numbers["Monte Carlo error"].startswith(f"{gap:+.1%}")
    drawn = curves(explorer)
    assert drawn["B resamples"][1] == approx(drawn["ideal bootstrap"][1], abs=2 / np.sqrt(B))


def test_true_curve_is_the_cdf_of_the_errors_of_fresh_samples():
    x, cdf = curves(bl.explore.resamples())["truth"]
    means = np.random.default_rng(1).choice(POPULATION, (100_000, 15)).mean(axis=1)
    simulated = stats.ecdf(means - POPULATION.mean()).cdf.evaluate(x)
    assert cdf == approx(simulated, abs=2 / np.sqrt(100_000))


def test_running_standard_error_is_that_of_the_first_resamples():
    explorer = bl.explore.resamples()
    counts, ratios = explorer.canvas.figure.axes[1].lines[1].get_data()
    replicates = bl.bootstrap(bl.datasets.law().GPA, np.mean, B=200, seed=1).replicates
    assert counts[-1] == 200
    expected = [replicates[:count].std(ddof=1) for count in counts]
    assert ratios * explorer.numbers["True se"] == approx(expected)


def test_only_the_sample_and_its_size_move_the_ideal():
    explorer = bl.explore.resamples()
    assert move(explorer, seed=7, B=500)["Ideal se"] == approx(IDEAL_SE)
    assert move(explorer, sample=3)["Ideal se"] != approx(IDEAL_SE)
    numbers = move(explorer, n=500)
    error = np.sqrt((stats.kurtosis(POPULATION, fisher=False) - 1) / (4 * 500))
    assert numbers["Ideal se"] == approx(numbers["True se"], rel=4 * error)


def test_intervals_counts_what_it_draws():
    explorer = bl.explore.intervals()
    numbers = move(explorer, population="law schools (correlation)", method="bca")
    truth = stats.pearsonr(bl.datasets.law82().LSAT, POPULATION).statistic
    segments = [
        each for c in explorer.canvas.figure.axes[0].collections for each in c.get_segments()
    ]
    low, high = np.array(segments)[:, :, 0].T
    assert len(low) == 100
    assert (numbers["Too low"], numbers["Too high"]) == (sum(high < truth), sum(low > truth))
    assert numbers["Hold the truth"] == sum((low <= truth) & (truth <= high))
    assert numbers["Median width"] == approx(np.median(high - low), rel=0.02)


@pytest.mark.parametrize(
    ("population", "sd"),
    [
        ("normal (symmetric)", 20),
        ("exponential (skewed)", 100),
        ("lognormal (very skewed)", 100 * np.sqrt(np.e - 1)),
    ],
)
def test_large_samples_agree_with_the_central_limit_theorem(population, sd):
    numbers = move(bl.explore.intervals(), population=population, n=200)
    assert numbers["Hold the truth"] == approx(95, abs=4 * np.sqrt(100 * 0.95 * 0.05))
    # The median of a lognormal sample's sd is still about 7% below the population's.
    assert numbers["Median width"] == approx(2 * 1.96 * sd / np.sqrt(200), rel=0.15)


def test_changing_the_method_keeps_the_samples():
    explorer = bl.explore.intervals()
    basic = move(explorer, method="basic")["Median width"]
    assert move(explorer, method="percentile")["Median width"] == approx(basic)
    assert move(explorer, seed=2)["Median width"] != approx(basic)
