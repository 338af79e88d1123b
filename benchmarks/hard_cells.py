"""Cells chosen to embarrass the default interval. Each is a way to bootstrap, and its truth."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal, stats

import bootlib as bl

Rng = np.random.Generator
Cell = tuple[Callable[[Rng], Any], float]
B = 2_000

POPULATIONS = {
    "normal": stats.norm(),
    "tied ratings": stats.rv_discrete(values=([1, 2, 3, 4, 5], [0.05, 0.05, 0.15, 0.35, 0.4])),
    "rare events": stats.bernoulli(0.05),
    "t with 5 df": stats.t(5),
    "lognormal": stats.lognorm(1),
}


def rows(n: int, rng: Rng) -> np.ndarray:
    return rng.normal(size=n)


def stratified(rng: Rng) -> np.ndarray:
    """Four rows from the top tenth of the population, and 36 from the rest."""
    return stats.norm.ppf(np.append(rng.uniform(0.9, 1, 4), rng.uniform(0, 0.9, 36)))


def clustered(labels: np.ndarray, rng: Rng) -> np.ndarray:
    return (rng.normal(size=labels.max() + 1)[labels] + rng.normal(size=len(labels))) / 2**0.5


def series(n: int, rho: float, rng: Rng) -> np.ndarray:
    return signal.lfilter([(1 - rho**2) ** 0.5], [1, -rho], rng.normal(size=n + 100))[100:]


FEW, UNEQUAL = np.repeat(range(8), 6), np.repeat(range(15), [60, 30] + [4] * 13)
# Each makes standard normal values that are dependent in the way that its scheme allows for.
DESIGNS: dict[str, tuple[Callable[[Rng], np.ndarray], Any]] = {
    "8 rows": (partial(rows, 8), None),
    "60 rows": (partial(rows, 60), None),
    "strata of 4 and 36": (stratified, bl.Strata(np.arange(40) < 4)),
    "8 clusters": (partial(clustered, FEW), bl.Clusters(FEW)),
    "15 unequal clusters": (partial(clustered, UNEQUAL), bl.Clusters(UNEQUAL)),
    "120 rows in blocks of 8": (partial(series, 120, 0.5), bl.Blocks(8)),
}
STATISTICS: dict[str, tuple[Any, Callable[[Any], float]]] = {
    "mean": (np.mean, lambda F: F.mean()),
    "median": (np.median, lambda F: F.median()),
    "sd": (bl.sd, lambda F: F.std()),
    "variance": (np.var, lambda F: F.var()),
    "correlation": (bl.correlation, lambda F: 0.5**0.5),  # of x with x plus a like error
    "slope": (bl.slope, lambda F: 1.0),
}


def crossed(statistic: Any, population: Any, design: str, rng: Rng) -> Any:
    make, scheme = DESIGNS[design]
    data = population.ppf(stats.norm.cdf(make(rng)))
    if statistic in (bl.correlation, bl.slope):
        errors = rows(len(data), rng) if make is stratified else make(rng)
        data = np.column_stack([data, data + population.ppf(stats.norm.cdf(errors))])
    return bl.bootstrap(data, statistic, B, seed=rng, scheme=scheme)


POSITIVE = {"gamma(4)": stats.gamma(4), "lognormal": stats.lognorm(1)}
OWN: dict[str, tuple[Any, Callable[[Any], float]]] = {  # functions that are not built in
    "geometric mean": (stats.gmean, lambda F: np.exp(F.expect(np.log))),
    "upper quartile": (partial(np.quantile, q=0.75), lambda F: F.ppf(0.75)),
    "coefficient of variation": (stats.variation, lambda F: F.std() / F.mean()),
}


def own(statistic: Any, population: Any, n: int, rng: Rng) -> Any:
    data = population.rvs(size=n, random_state=rng)
    return bl.bootstrap(data, statistic, B, seed=rng, vectorized=True)


def difference(statistic: Any, population: Any, rng: Rng) -> Any:
    small, large = (population.rvs(size=n, random_state=rng) for n in (8, 80))
    return bl.bootstrap_difference(small, large, statistic, B, seed=rng)


def parametric(statistic: Any, rng: Rng) -> Any:
    data = rng.exponential(size=8)
    model = bl.Parametric(lambda rng, n: rng.exponential(scale, n))
    scale = data.mean()
    return bl.bootstrap(data, statistic, B // 2, seed=rng, scheme=model)


def regression(x: Callable[[Rng], Any], errors: Any, term: str, how: Any, rng: Rng) -> Any:
    """y = x + errors. `how` is a scheme, or the labels of wild clusters."""
    column = x(rng)
    fit = bl.ols("y ~ x", pd.DataFrame({"x": column, "y": column + errors(column, rng)}))
    if isinstance(how, np.ndarray):
        return fit.bootstrap("wild", B, seed=rng, clusters=how)[term]
    return fit.bootstrap(how, B, seed=rng)[term]


def fixed_effects(wild: bool, rng: Rng) -> Any:
    x, slopes = clustered(UNEQUAL, rng), rng.normal(1, 0.5, size=15)[UNEQUAL]
    table = pd.DataFrame({"g": UNEQUAL, "x": x, "y": slopes * x + clustered(UNEQUAL, rng)})
    fit = bl.ols("y ~ x + C(g)", table)
    how: dict[str, Any] = (
        {"scheme": "wild", "clusters": "g"} if wild else {"scheme": bl.Clusters("g")}
    )
    return fit.bootstrap(B=B, seed=rng, **how)["x"]


def r_squared(truth: float, n: int, p: int, scheme: str, rng: Rng) -> Any:
    table = pd.DataFrame(rng.normal(size=(n, p))).add_prefix("x")
    formula = "y ~ " + " + ".join(table)
    table["y"] = truth**0.5 * table.x0 + (1 - truth) ** 0.5 * rng.normal(size=n)
    return bl.ols(formula, table).bootstrap(scheme, B, seed=rng)["r_squared"]


def first(ones: int, labels: np.ndarray, rng: Rng) -> np.ndarray:
    """A dummy that marks the first few rows or clusters."""
    return 1.0 * (labels < ones)


def cells() -> dict[str, dict[str, Cell]]:
    """The cells, family by family."""
    found: dict[str, dict[str, Cell]] = {name: {} for name in STATISTICS}
    for (name, (statistic, truth)), (kind, F) in product(STATISTICS.items(), POPULATIONS.items()):
        for design in DESIGNS:
            cell = partial(crossed, statistic, F, design), truth(F)
            found[name][f"{name}, {kind}, {design}"] = cell
        if name in ("mean", "median", "sd"):
            cell = partial(difference, statistic, F), 0.0
            found.setdefault("difference", {})[f"difference of {name}s, {kind}, 8 and 80"] = cell
    found["own function"] = {
        f"{name}, {kind}, {n} rows": (partial(own, f, F, n), truth(F))
        for (name, (f, truth)), (kind, F), n in product(OWN.items(), POSITIVE.items(), (15, 60))
    }
    found["parametric"] = {
        f"parametric {name}, 8 exponential rows": (partial(parametric, f), truth(stats.expon()))
        for name, (f, truth) in list(STATISTICS.items())[:4]
    }

    errors = {
        "normal": lambda x, rng: rows(len(x), rng),
        "lognormal": lambda x, rng: rng.lognormal(size=len(x)) - np.exp(0.5),
        "fanning": lambda x, rng: (0.2 + abs(x)) * rows(len(x), rng),
    }
    predictors: dict[str, Callable[[Rng], Any]] = {
        "8 rows": partial(rows, 8),
        "30 lognormal x": lambda rng: rng.lognormal(size=30),
        **{f"a dummy of {k} in 40": partial(first, k, np.arange(40)) for k in (2, 3, 5)},
    }
    found["fixed design"] = {
        f"{how} slope, {name}, {kind} errors": (partial(regression, x, errors[kind], "x", how), 1.0)
        for how, (name, x), kind in product(["residual", "wild"], predictors.items(), errors)
        if (how, kind) != ("residual", "fanning")  # which the residual bootstrap assumes away
    }

    found["clustered regression"] = {}
    for wild, (name, g) in product([False, True], {"8": FEW, "15 unequal": UNEQUAL}.items()):
        label, how = (
            f"{'wild' if wild else 'paired'}, {name} clusters",
            g if wild else bl.Clusters(g),
        )
        xs = {f"{k} treated": partial(first, k, g) for k in (2, 3, 4)} | {
            "x": partial(clustered, g)
        }
        for kind, x in xs.items():
            cell = partial(regression, x, lambda _, rng, g=g: clustered(g, rng), "x", how), 1.0
            found["clustered regression"][f"{label}, {kind}"] = cell
        if g is UNEQUAL:
            found["clustered regression"][f"{label}, fixed effects"] = (
                partial(fixed_effects, wild),
                1,
            )

    found["R²"] = {
        f"R² = {truth}, n = {n}, {p} predictors, {how}": (
            partial(r_squared, truth, n, p, how),
            truth,
        )
        for truth, (n, p), how in product(
            [0.0, 0.3, 0.9], [(12, 1), (40, 8), (200, 3)], ["paired", "residual", "wild"]
        )
    }
    return found
