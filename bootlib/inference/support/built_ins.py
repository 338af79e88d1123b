"""The fast estimator for each built-in statistic."""

import numpy as np

from bootlib.inference.estimator import Estimator
from bootlib.inference.plug_in import PlugIn
from bootlib.inference.regression.least_squares import LeastSquares
from bootlib.inference.regression.refits import Refit
from bootlib.inference.statistics import FORMULAS, slope
from bootlib.inference.support import validate
from bootlib.inference.support.calls import Statistic
from bootlib.inference.support.shortcuts import Median
from bootlib.inference.units import Units

# Given a table, these would pool its columns into one meaningless number.
ONE_COLUMN = (np.median, np.min, np.max, np.sum, np.ptp, np.average)
SKIP_GAPS = (np.nanmean, np.nanmedian)


def estimator(
    data: validate.Data, statistic: Statistic, units: Units, name: str = "the data"
) -> Estimator | None:
    """The estimator of a built-in statistic, or None if the statistic needs the loop."""
    formula = next((each for f, each in FORMULAS.items() if f is statistic), None)
    purpose = getattr(statistic, "__name__", "")
    if statistic in SKIP_GAPS:
        validate.width(data, 1, purpose)
    if not (formula or statistic is slope or statistic in ONE_COLUMN):
        return None
    width = formula.columns if formula else 1 + (statistic is slope)
    table = validate.floats(validate.complete(data, name), width, purpose)
    if formula:
        return PlugIn(table, units, formula)
    if statistic is np.median and not units.ragged:
        return Median(table[:, 0], units)
    if statistic is slope and len(table) > 2 and np.ptp(table[:, 0]) > 0:
        X = np.column_stack([np.ones(len(table)), table[:, 0]])
        return Refit(LeastSquares(X, table[:, 1], ["intercept", "slope"]), units, only=1)
    return None
