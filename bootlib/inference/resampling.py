"""The calls that start a bootstrap, and their choice of estimator."""

from typing import Any

import numpy as np

from bootlib.inference import estimators, statistics, validate
from bootlib.inference.engine import Estimator
from bootlib.inference.estimators import Statistic
from bootlib.inference.least_squares import LeastSquares
from bootlib.inference.methods import Run
from bootlib.inference.regression_schemes import Slope
from bootlib.inference.results import Result, UndefinedError, VectorResult
from bootlib.inference.schemes import Parametric, Scheme
from bootlib.inference.units import Units


def bootstrap(
    data: Any,
    statistic: Statistic,
    B: int = 10_000,
    *,
    seed: validate.Seed = None,
    scheme: Scheme | None = None,
    se: Statistic | None = None,
    vectorized: bool = False,
) -> Any:
    """Resample the rows of `data` B times, and compute `statistic` on each resample.

    Parameters
    ----------
    data : list, array, Series or DataFrame
        One row for each observation. A table's rows stay whole.
    statistic : function
        Takes a sample like `data`, and returns a number or several. ``np.mean``,
        ``np.median``, ``np.std``, ``np.var``, `sd`, `correlation` and `slope` are fastest.
    B : int
        The number of resamples.
    seed : int, Generator or None
        One seed gives one result, and a larger B extends the smaller run.
    scheme : Strata, Clusters, Blocks or Parametric, optional
        How to resample, if the rows are not independent draws from one population.
    se : function, optional
        The statistic's standard error on a sample. It makes bootstrap-t possible.
    vectorized : bool
        Call ``statistic(batch, axis=-1)`` on many resamples at once, as SciPy does. For a
        table, ``batch[j]`` is column j.

    Returns
    -------
    Result, or VectorResult if the statistic returns several numbers.

    Examples
    --------
    >>> boot = bootstrap([2, 4, 4, 5, 7, 8], np.mean, seed=1)
    >>> boot.estimate, round(boot.se, 1)  # the ideal standard error is 2 / sqrt(6)
    (5.0, 0.8)
    """
    return result(Run(make_estimator(data, statistic, scheme, se, vectorized), B, seed))


def bootstrap_difference(
    first: Any,
    second: Any,
    statistic: Statistic,
    B: int = 10_000,
    *,
    seed: validate.Seed = None,
    se: Statistic | None = None,
    vectorized: bool = False,
) -> Any:
    """Bootstrap ``statistic(first) - statistic(second)`` for two independent samples.

    Each sample is resampled on its own. The options are those of `bootstrap`. If the samples
    are paired, bootstrap the differences instead.

    >>> bootstrap_difference([5, 7, 9], [1, 2, 2, 3], np.mean, seed=1).estimate
    5.0
    """
    return result(Run(make_difference(first, second, statistic, se, vectorized), B, seed))


def result(run: Run) -> Result | VectorResult:
    """The run, as the kind of result that suits its statistic."""
    return VectorResult(run) if run.estimator.vector else Result(run)


def make_difference(
    first: Any, second: Any, statistic: Statistic, se: Statistic | None, vectorized: bool
) -> Estimator:
    """The estimator of a difference between two samples."""
    return estimators.Difference(
        make_estimator(first, statistic, None, se, vectorized, "the first sample"),
        make_estimator(second, statistic, None, se, vectorized, "the second sample"),
    )


def make_estimator(
    data: Any,
    statistic: Statistic,
    scheme: Scheme | None,
    se: Statistic | None,
    vectorized: bool,
    name: str = "the data",
) -> Estimator:
    """Check the arguments, and pick the fastest estimator that serves them."""
    for role, function in (("statistic", statistic), ("se", statistic if se is None else se)):
        if not callable(function):
            raise ValueError(
                f"{role} must be a function, not {function!r:.60}. Pass its name without calling "
                "it: np.mean, not np.mean(x)."
            )
    if not isinstance(scheme, Scheme | None):
        raise ValueError(
            "scheme must be Strata(...), Clusters(...), Blocks(...) or Parametric(...), "
            f"not {scheme!r:.60}."
        )
    data = validate.sample(data, name)
    parametric = isinstance(scheme, Parametric)
    units = Units(len(data)) if isinstance(scheme, Parametric | None) else scheme.units(data)
    formula = next((kind for f, kind in statistics.SMOOTH.items() if f is statistic), None)
    if formula or statistic in statistics.ONE_COLUMN:
        table = validate.floats(data, formula.columns if formula else 1, statistic.__name__)

    base: estimators.Function | estimators.Smooth
    if se is None and formula:
        base = estimators.Smooth(table, units, formula(table))
    elif se is None and statistic is np.median and not (parametric or units.ragged):
        return estimators.Median(table[:, 0], units)
    elif se is None and statistic is statistics.slope and scheme is None:
        x, y = validate.floats(data, 2, "slope").T
        if np.ptp(x) == 0:
            raise UndefinedError("The slope is undefined, because the first column is constant.")
        return Slope(LeastSquares(np.column_stack([np.ones(len(x)), x]), y, ["intercept", "slope"]))
    else:
        base = (estimators.Vectorized if vectorized else estimators.Function)(
            data, units, statistic, se
        )
        if formula:  # the user's standard error, within the built-in statistic's range
            base.components = [formula(table).component()]
    return estimators.Simulated(base, data, scheme.draw) if isinstance(scheme, Parametric) else base
