"""bootlib beside SciPy, foostrap and arch, in one run: python -m benchmarks.engine"""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from arch.bootstrap import IIDBootstrap
from foostrap import foostrap
from scipy import stats

import bootlib as bl
from benchmarks.peers import pearson, slope
from benchmarks.timing import header, ms, race, row

SIZES = [(15, 10_000), (15, 1_000_000), (148, 10_000), (2_500, 10_000)]


# name: ours, SciPy's vectorised form, foostrap's name for it, number of columns
STATISTICS: dict[str, tuple[Any, Any, str | None, int]] = {
    "mean": (np.mean, np.mean, "mean", 1),
    "sd": (np.std, np.std, "std", 1),
    "median": (np.median, np.median, "quantile", 1),
    "correlation": (bl.correlation, pearson, "pearson", 2),
    "slope": (bl.slope, slope, None, 2),
}


def sample(n: int, columns: int) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """Data as one array, and as separate columns."""
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    return (x, (x,)) if columns == 1 else (np.column_stack([x, x + noise]), (x, x + noise))


def ours(data: np.ndarray, statistic: Any, B: int, method: str = "percentile") -> bl.Interval:
    return bl.bootstrap(data, statistic, B, seed=1).interval(0.95, method)


def scipy_call(columns: Any, statistic: Any, B: int, **options: Any) -> Callable[[], Any]:
    options |= {"n_resamples": B, "paired": len(columns) > 1, "rng": 1}
    return partial(stats.bootstrap, columns, statistic, **options)


def arch_call(columns: Any, statistic: Any, B: int) -> Callable[[], Any]:
    return lambda: IIDBootstrap(*columns, seed=1).conf_int(statistic, B, method="percentile")


def percentile_intervals() -> None:
    header("statistic", "n", "B", "bootlib", "SciPy", "foostrap", "arch", "× SciPy", "× fastest")
    gains = []
    for name, (statistic, vectorised, foo, width) in STATISTICS.items():
        for n, B in SIZES:
            data, columns = sample(n, width)
            calls: dict[str, Any] = {"ours": partial(ours, data, statistic, B)}
            for batch in {min(B, draws // n) for draws in (2**15, 2**17, 2**19, 2**22)}:
                options = {"method": "percentile", "batch": batch}
                calls[f"scipy {batch}"] = scipy_call(columns, vectorised, B, **options)
            if B <= 10_000:  # at a million, arch takes too long to repeat
                calls["arch"] = arch_call(columns, vectorised, B)
            if foo:
                options = {"boot_samples": B, "ci_method": "percentile", "random_state": 1}
                calls["foostrap"] = partial(foostrap, data, statistic=foo, **options)
            times = race(calls)
            own = times.pop("ours")
            scipy = min(time for peer, time in times.items() if peer.startswith("scipy"))
            gains.append(min(times.values()) / own)
            shown = map(ms, (own, scipy, times.get("foostrap"), times.get("arch")))
            row(name, f"{n:,}", f"{B:,}", *shown, f"{scipy / own:.1f}", f"{gains[-1]:.1f}")
    print(f"\nGeometric mean against each cell's fastest peer: {stats.gmean(gains):.2f}×")


def default_intervals() -> None:
    header("default interval, × SciPy's default call", *(f"n = {n:,}" for n in (15, 148, 2_500)))
    for name, (statistic, vectorised, _, width) in STATISTICS.items():
        gains = []
        for n in (15, 148, 2_500):
            data, columns = sample(n, width)
            own = partial(ours, data, statistic, 9_999, "auto")
            times = race({"ours": own, "scipy": scipy_call(columns, vectorised, 9_999)})
            gains.append(f"{times['scipy'] / times['ours']:.1f}")
        row(name, *gains)


def plain_function() -> None:
    def midrange(x: np.ndarray) -> float:
        return (x.min() + x.max()) / 2

    header("plain function, n", "bootlib", "SciPy", "arch", "× fastest")
    for n in (15, 148, 2_500):
        data, columns = sample(n, 1)
        scipy = scipy_call(columns, midrange, 10_000, method="percentile", batch=2**17 // n)
        calls: dict[str, Any] = {"ours": partial(ours, data, midrange, 10_000), "scipy": scipy}
        own, *peers = race(calls | {"arch": arch_call(columns, midrange, 10_000)}).values()
        row(f"{n:,}", ms(own), *map(ms, peers), f"{min(peers) / own:.1f}")


def coverage_study() -> None:
    population, methods = bl.datasets.law82().GPA.to_numpy(), ["percentile", "basic", "bca"]

    def scipy_loop() -> None:
        rng = np.random.default_rng(1)
        for _ in range(1_000):  # the second and third methods reuse the first one's resamples
            data, result = (rng.choice(population, 15),), None
            for method in methods:
                options = {"n_resamples": 0 if result else 2_000, "bootstrap_result": result}
                result = stats.bootstrap(data, np.mean, method=method, rng=rng, **options)

    study = partial(bl.coverage, population, np.mean, 15, seed=1, methods=methods)
    own, scipy = race({"ours": study, "scipy": scipy_loop}).values()
    header("coverage study", "bootlib", "SciPy loop", "× SciPy")
    row("1,000 samples, n = 15, B = 2,000", ms(own), ms(scipy), f"{scipy / own:.1f}")


def large_samples() -> None:
    header("default interval, B = 10,000", "ms, n = 10,000", "ms, n = 100,000", "peak MB there")
    for name, (statistic, _, _, width) in STATISTICS.items():
        calls = {
            str(n): partial(ours, sample(n, width)[0], statistic, 10_000, "auto")
            for n in (10_000, 100_000)
        }
        times = race(calls, runs=1)
        tracemalloc.start()
        calls["100000"]()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(name, *map(ms, times.values()), f"{peak / 1e6:.0f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    percentile_intervals()
    default_intervals()
    plain_function()
    coverage_study()
    large_samples()
