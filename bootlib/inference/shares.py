"""Intervals for a share, and for a difference of two.

No resample can hold an event that the sample lacks, so resampling fails for rare events. But a
count of events is binomial, and that can be worked out exactly.

References
----------
Clopper and Pearson (1934), "The use of confidence or fiducial limits illustrated in the case of
the binomial".
Korn and Graubard (1998), "Confidence intervals for proportions with small expected number of
positive counts estimated from survey data".
Newcombe (1998), "Interval estimation for the difference between independent proportions".
"""

import math

import numpy as np
import scipy

from bootlib.inference.distribution import Distribution, DoesNotApply
from bootlib.inference.plug_in import PlugIn
from bootlib.inference.statistics import MEAN

ENOUGH = 10  # rows, to show that a column has just two values, if they are not 0 and 1


def find(boot: Distribution) -> list[tuple[float, int, float, float]]:
    """The shares that make up a statistic: one for a mean of two values, two for a difference.

    Each is given as the share, its number of rows, and the values that stand for no and yes.
    """
    sides = boot.estimator.sides
    columns = [s.table for s in sides if isinstance(s, PlugIn) and s.formula is MEAN]
    if not columns or not boot.estimator.units.independent:
        return []
    values = np.concatenate(columns)
    no, yes = values.min(), values.max()
    if {no, yes} <= {0, 1}:
        no, yes = 0.0, 1.0
    elif no == yes or len(values) < ENOUGH:
        return []
    if not ((values == no) | (values == yes)).all():
        return []
    return [(float(np.mean(x == yes)), len(x), no, yes) for x in columns]


def clopper_pearson(boot: Distribution, p: float) -> float:
    """The true share that would make a count as extreme as ours just as rare as the tail.

    Rows in strata, clusters or blocks count as the number of independent rows that would give
    the same standard error, as Korn and Graubard propose.
    """
    if len(found := find(boot)) != 1:
        raise DoesNotApply("it is for a share: the mean of a column of 0s and 1s")
    [(share, rows, no, yes)], units = found, boot.estimator.units
    n, df = boot.estimator.freedom
    if (units.groups or units.stratum is not None) and boot.jackknife_se > boot.tie:
        n = share * (1 - share) * ((yes - no) / boot.jackknife_se) ** 2
        n = min(n, rows) if units.groups else n
        tail = min(p, 1 - p, 0.49)
        n *= (scipy.special.stdtrit(rows - 1, tail) / scipy.special.stdtrit(df, tail)) ** 2
    events, others = share * n, (1 - share) * n
    if p < 0.5:
        end = scipy.special.betaincinv(events, others + 1, p) if events else 0
    else:
        end = scipy.special.betaincinv(events + 1, others, p) if others else 1
    return no + (yes - no) * end


def newcombe(boot: Distribution, p: float) -> float:
    """Each share's margin comes from Wilson's interval, and the two add as standard errors do."""
    if len(found := find(boot)) != 2:
        raise DoesNotApply("it is for the difference between two shares")
    (first, m, no, yes), (second, n, _, _) = found
    z = scipy.special.ndtri(p)
    margin = math.hypot(wilson(first, m, z) - first, wilson(second, n, -z) - second)
    return (yes - no) * (first - second + math.copysign(margin, z))


def wilson(share: float, n: int, z: float) -> float:
    """The true share that lies z of its own standard errors from the share seen in n rows.

    >>> wilson(0.0, 12, 2.0)
    0.25
    """
    return (share + z * z / 2 / n + z * math.sqrt(share * (1 - share) / n + (z / 2 / n) ** 2)) / (
        1 + z * z / n
    )
