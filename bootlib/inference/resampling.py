"""The calls that start a bootstrap. They join a statistic to its data and its scheme."""

from typing import Any

from bootlib.inference.difference import Difference
from bootlib.inference.distribution import Run
from bootlib.inference.estimator import Estimator
from bootlib.inference.loop import Function
from bootlib.inference.parametric import Simulated
from bootlib.inference.plug_in import PlugIn
from bootlib.inference.results import result
from bootlib.inference.schemes import Parametric, Rows, Scheme, units_of
from bootlib.inference.support import built_ins, validate
from bootlib.inference.support.calls import Statistic
from bootlib.inference.support.shortcuts import Vectorized


def bootstrap(
    data: Any,
    statistic: Statistic,
    B: int = 10_000,
    *,
    seed: validate.Seed = None,
    scheme: Scheme | Parametric | None = None,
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

    Raises
    ------
    ValueError
        If the statistic is undefined on the sample, or on over a tenth of the resamples.

    See Also
    --------
    bootstrap_difference : for two independent samples.
    Fit.bootstrap : for a regression.

    References
    ----------
    Efron (1979), "Bootstrap methods: another look at the jackknife".

    Examples
    --------
    >>> import numpy as np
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

    Examples
    --------
    >>> import numpy as np
    >>> bootstrap_difference([5, 7, 9], [1, 2, 2, 3], np.mean, seed=1).estimate
    5.0
    """
    return result(Run(make_difference(first, second, statistic, se, vectorized), B, seed))


def make_estimator(
    data: Any,
    statistic: Statistic,
    scheme: Scheme | Parametric | None = None,
    se: Statistic | None = None,
    vectorized: bool = False,
    name: str = "the data",
) -> Estimator:
    """Check the arguments, and make the estimator that serves them."""
    validate.function(statistic, "statistic")
    if se is not None:
        validate.function(se, "se")
    data = validate.rows(data, name)
    units = units_of(data, Rows() if isinstance(scheme, Parametric | None) else scheme)
    built_in = built_ins.estimator(data, statistic, units, name)
    loop = Vectorized if vectorized else Function

    if isinstance(scheme, Parametric):  # new data from a model, in place of picks
        if se is None and isinstance(built_in, PlugIn):
            return Simulated(built_in, data, scheme.draw)
        return Simulated(loop(data, units, statistic, se), data, scheme.draw)
    if se is None and built_in is not None:  # a formula, which is quicker than the loop
        return built_in
    return loop(data, units, statistic, se)


def make_difference(
    first: Any, second: Any, statistic: Statistic, se: Statistic | None, vectorized: bool
) -> Estimator:
    """The estimator of a difference between two samples."""
    return Difference(
        make_estimator(first, statistic, None, se, vectorized, "the first sample"),
        make_estimator(second, statistic, None, se, vectorized, "the second sample"),
    )
