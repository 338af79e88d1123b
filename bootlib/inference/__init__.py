"""The statistics behind the lessons. All of it grows from the loop of lesson 2:

>>> import numpy as np
>>> sample, rng = np.array([2, 4, 4, 5, 7, 8]), np.random.default_rng(1)
>>> replicates = []
>>> for _ in range(10_000):
...     rows = rng.integers(len(sample), size=len(sample))  # the scheme
...     replicates.append(np.mean(sample[rows]))  # the statistic
>>> np.quantile(replicates, [0.05, 0.95]).round(1)  # the interval
array([3.7, 6.3])

The package keeps those three things apart. To follow ``bl.bootstrap(x, f).interval()`` from
start to end, read these files in order:

1. `loop`: the loop above, for any function.
2. `resampling`: `bootstrap` itself, which joins a statistic to its data and its scheme.
3. `schemes` and `units`: which rows form a unit, and how units are drawn.
4. `distribution` and `jackknife`: the replicates, and what lesson 6 computes from them.
5. `intervals`: each interval as a formula, and the default.
6. `results`: what you get back.

Then, if you like, `statistics` and `plug_in` show how a built-in statistic is computed without
the loop, and `regression` does the same for least squares. You can skip `support`: it holds the
input checks, the speed tricks and the printing.
"""
