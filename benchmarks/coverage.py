"""The default interval against SciPy's BCa on the same samples: python -m benchmarks.coverage"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import signal, stats

import bootlib as bl
from benchmarks.peers import pearson, slope
from benchmarks.timing import header, row

Draw = Callable[[np.random.Generator, int], Any]
Case = tuple[Any, Draw, float]  # the statistic, the population, the truth
B = 1_999
LAW, ENGEL = bl.datasets.law82()[["LSAT", "GPA"]].to_numpy(), bl.datasets.engel().to_numpy()


def of(distribution: Any) -> Draw:
    return lambda rng, n: distribution.rvs(n, random_state=rng)


def rows_of(table: np.ndarray) -> Draw:
    return lambda rng, n: table[rng.integers(len(table), size=n)]


def line(x_from: Any, error_sd: Callable[[np.ndarray], Any]) -> Draw:
    """y = x + error."""

    def draw(rng: np.random.Generator, n: int) -> np.ndarray:
        x = of(x_from)(rng, n)
        return np.column_stack([x, x + error_sd(x) * rng.normal(size=n)])

    return draw


def groups(first: Any, second: Any, size: int) -> Draw:
    return lambda rng, n: (of(first)(rng, size), of(second)(rng, n))


NORMAL, EXPONENTIAL, LOGNORMAL = stats.norm(), stats.expon(), stats.lognorm(1)
RATINGS = np.repeat([1.0, 2, 3, 4, 5], [1, 1, 3, 7, 8])
SCIPY_FORMS: dict[Any, Any] = {
    bl.sd: partial(np.std, ddof=1),
    bl.correlation: pearson,
    bl.slope: slope,
}

STANDARD: dict[str, Case] = {
    "mean, normal": (np.mean, of(NORMAL), 0),
    "mean, exponential": (np.mean, of(EXPONENTIAL), 1),
    "mean, lognormal": (np.mean, of(LOGNORMAL), np.exp(0.5)),
    "correlation, normal, ρ = 0.5": (bl.correlation, line(NORMAL, lambda x: 3**0.5), 0.5),
    "correlation, `law82`": (bl.correlation, rows_of(LAW), bl.correlation(LAW)),
    "sd, normal": (bl.sd, of(NORMAL), 1),
    "sd, exponential": (bl.sd, of(EXPONENTIAL), 1),
    "slope, error sd = abs(x)": (bl.slope, line(NORMAL, abs), 1),
    "median, exponential": (np.median, of(EXPONENTIAL), np.log(2)),
}
FURTHER: dict[str, Case] = {
    "mean, Poisson(0.5) counts": (np.mean, of(stats.poisson(0.5)), 0.5),
    "mean, geometric counts": (np.mean, of(stats.geom(0.25)), 4),
    "mean, 0/1 with p = 0.5": (np.mean, of(stats.bernoulli(0.5)), 0.5),
    "mean, 0/1 with p = 0.25": (np.mean, of(stats.bernoulli(0.25)), 0.25),
    "mean, 0/1 with p = 0.1": (np.mean, of(stats.bernoulli(0.1)), 0.1),
    "mean, ratings 1 to 5": (np.mean, rows_of(RATINGS), RATINGS.mean()),
    "mean, t with 3 df": (np.mean, of(stats.t(3)), 0),
    "median, ratings 1 to 5": (np.median, rows_of(RATINGS), 4),
    "sd, ratings 1 to 5": (bl.sd, rows_of(RATINGS), RATINGS.std()),
    "sd, 0/1 with p = 0.25": (bl.sd, of(stats.bernoulli(0.25)), 0.1875**0.5),
    "sd, uniform": (bl.sd, of(stats.uniform()), 12**-0.5),
    "slope, lognormal x": (bl.slope, line(LOGNORMAL, lambda x: 1), 1),
    "slope, lognormal x, error sd = x": (bl.slope, line(LOGNORMAL, abs), 1),
    "slope, `engel`": (bl.slope, rows_of(ENGEL), bl.slope(ENGEL)),
    "difference of means, exponential, 7 and n": (
        np.mean,
        groups(stats.expon(0, 3), EXPONENTIAL, 7),
        2,
    ),
    "difference of means, 0/1, 10 and n": (
        np.mean,
        groups(stats.bernoulli(0.3), stats.bernoulli(0.5), 10),
        -0.2,
    ),
    "difference of medians, exponential, 7 and n": (
        np.median,
        groups(stats.expon(0, 3), EXPONENTIAL, 7),
        2 * np.log(2),
    ),
}


def both_intervals(sample: Any, statistic: Any, rng: np.random.Generator) -> list[float]:
    """Our default's ends, then SciPy's."""
    theirs = SCIPY_FORMS.get(statistic, statistic)
    if isinstance(sample, tuple):
        boot = bl.bootstrap_difference(sample[0], sample[1], statistic, B, seed=rng)
        peer = stats.bootstrap(
            sample, lambda a, b, axis: theirs(a, axis) - theirs(b, axis), n_resamples=B, rng=rng
        )
    else:
        boot = bl.bootstrap(sample, statistic, B, seed=rng)
        columns = tuple(np.atleast_2d(sample.T))
        peer = stats.bootstrap(columns, theirs, n_resamples=B, paired=len(columns) > 1, rng=rng)
    return [*boot.interval(), *peer.confidence_interval]


def score(ends: np.ndarray, truth: float) -> tuple[np.ndarray, float]:
    """Two intervals' coverage in percent (a NaN end is a miss), and their median width ratio."""
    low, high = ends[:, ::2], ends[:, 1::2]
    covered = 100 * ((low <= truth + 1e-12) & (truth - 1e-12 <= high)).mean(axis=0)
    return covered, np.nanmedian((high - low)[:, 0] / (high - low)[:, 1])


def compare(cases: dict[str, Case], repeats: int) -> None:
    """Print a row per case, then the summary."""
    header("statistic, population", "bootlib, n = 15 / 40", "SciPy BCa", "median width ratio")
    distances, ratios = [], []
    for name, (statistic, draw, truth) in cases.items():
        cells = []
        for n in (15, 40):
            rng = np.random.default_rng([n, *name.encode()])
            ends = np.array([both_intervals(draw(rng, n), statistic, rng) for _ in range(repeats)])
            covered, ratio = score(ends, truth)
            ratios.append(ratio)
            distances.append(abs(covered - 95))
            cells.append([f"{covered[0]:.1f}", f"{covered[1]:.1f}", f"{ratios[-1]:.2f}"])
        row(name, *map(" / ".join, zip(*cells, strict=True)))
    ours, theirs = np.mean(distances, axis=0)
    print(
        f"\nMean distance from 95%: {ours:.2f} points against {theirs:.2f}, a ratio of "
        f"{ours / theirs:.2f}. Median of the width ratios: {np.median(ratios):.2f}."
    )


def scheme_cases() -> dict[str, tuple[Callable[[np.random.Generator], Any], float]]:
    """Bootstraps of data with a structure, which SciPy does not offer, and their truths."""
    firms, strata = np.repeat(np.arange(11), np.arange(11) * 2 + 2), np.arange(30) % 3
    x = np.linspace(-1, 2, 20)

    def mean(data: np.ndarray, scheme: Any, rng: np.random.Generator) -> Any:
        return bl.bootstrap(data, np.mean, B, seed=rng, scheme=scheme)

    def clusters(rng: np.random.Generator) -> Any:
        return mean(
            rng.normal(size=11)[firms] + rng.normal(size=len(firms)), bl.Clusters(firms), rng
        )

    def blocks(rng: np.random.Generator) -> Any:
        return mean(signal.lfilter([1], [1, -0.5], rng.normal(size=98))[50:], bl.Blocks(6), rng)

    def stratified(rng: np.random.Generator) -> Any:
        return mean(rng.exponential(1 + strata), bl.Strata(strata), rng)

    def parametric(rng: np.random.Generator) -> Any:
        data = rng.exponential(size=12)
        scale = data.mean()
        return mean(data, bl.Parametric(lambda rng, n: rng.exponential(scale, n)), rng)

    def fixed(scheme: str, sd: Any, rng: np.random.Generator) -> Any:
        errors = sd * (rng.exponential(size=20) - 1)
        return bl.capm(x + errors, x).bootstrap(scheme, B, seed=rng)["beta"]

    def r_squared(rng: np.random.Generator) -> Any:
        market, noise = rng.normal(size=(2, 20))
        return bl.capm(market + noise, market).bootstrap("paired", B, seed=rng)["r_squared"]

    return {
        "mean, 11 clusters of 2 to 22 rows": (clusters, 0),
        "mean, AR(1) series of 48 with ρ = 0.5, blocks of 6": (blocks, 0),
        "mean, 3 exponential strata of 10": (stratified, 2),
        "mean, parametric, 12 exponential values": (parametric, 1),
        "slope, residual, n = 20, skewed errors": (partial(fixed, "residual", 1), 1),
        "slope, wild, n = 20, skewed errors with sd = abs(x)": (partial(fixed, "wild", abs(x)), 1),
        "R², paired, n = 20, normal": (r_squared, 0.5),
    }


def compare_schemes(repeats: int) -> None:
    header("statistic, scheme", "default", "percentile", "median width ratio")
    for name, (bootstrap, truth) in scheme_cases().items():
        rng = np.random.default_rng(list(name.encode()))
        boots = (bootstrap(rng) for _ in range(repeats))
        ends = np.array([[*boot.interval(), *boot.interval(method="percentile")] for boot in boots])
        covered, ratio = score(ends, truth)
        row(name, *(f"{each:.1f}" for each in covered), f"{ratio:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=4_000, help="samples in each cell")
    warnings.simplefilter("ignore")
    repeats = parser.parse_args().repeats
    compare(STANDARD, repeats)
    compare(FURTHER, repeats)
    compare_schemes(repeats)
