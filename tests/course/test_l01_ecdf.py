import numpy as np
from scipy import stats

import bootlib as bl


def sorts_in_place(data, x):
    data.sort()
    return np.searchsorted(data, x, side="right") / len(data)


def stops_at_first_larger(data, x):
    return next((i for i, value in enumerate(data) if value > x), len(data)) / len(data)


ANSWERS = {
    "ecdf": [
        (lambda data, x: len([v for v in data if v <= x]) / len(data), True),
        (lambda data, x: np.searchsorted(np.sort(data), x, side="right") / len(data), True),
        (lambda data, x: stats.ecdf(data).cdf.evaluate(x), True),
        (lambda data, x: bl.ECDF(data)(x), True),
        (lambda data, x: data.le(x).mean(), True),
        (lambda data, x: 1 - (data > x).mean(), True),
        (lambda data, x: (data < x).mean(), "`<`"),
        (lambda data, x: np.searchsorted(np.sort(data), x) / len(data), "`<`"),
        (lambda data, x: sum(data <= x), "a count"),
        (lambda data, x: sum(data < x), "leaves out"),
        (lambda data, x: (data > x).mean(), "wrong side"),
        (lambda data, x: (data >= x).mean(), "wrong side"),
        (lambda data, x: (data == x).mean(), "cumulative"),
        (lambda data, x: sum(data <= x) / (len(data) + 1), "never reaches 1"),
        (lambda data, x: sum(data <= x) / (len(data) - 1), "above 1"),
        (lambda data, x: sum(v <= x for v in set(data)) / len(set(data)), "tied"),
        (lambda data, x: 100 * (data <= x).mean(), "percentage"),
        (lambda data, x: np.searchsorted(data, x, side="right") / len(data), "already sorted"),
        (stops_at_first_larger, "already sorted"),
        (sorts_in_place, "changes `data`"),
        (lambda data, x: data <= x, "should be a single number"),
        (lambda data, x: sum(data <= x) / 12, "length of `data`"),
        (lambda data, x: np.mean(bl.datasets.aircondit().hours <= x), "never uses the `data`"),
    ],
    "ecdf_quantile": [
        (lambda data, p: bl.ECDF(data).quantile(p), True),
        (lambda data, p: min(v for v in data if np.mean(data <= v) >= p), True),
        (lambda data, p: np.percentile(data, 100 * p), "interpolate"),
        (
            lambda data, p: min([v for v in data if np.mean(data <= v) > p] or [max(data)]),
            "too far",
        ),
        (lambda data, p: data[int(np.ceil(p * len(data))) - 1], "not sorted"),
        (lambda data, p: sorted(data)[int(p * len(data))], "too far"),
        (
            lambda data, p: next((v for v in sorted(data) if np.mean(data <= v) > p), None),
            "too far",
        ),
        (lambda data, p: [v for v in data if np.mean(data <= v) >= p][0], "smallest"),
        (lambda data, p: bl.ECDF(data).quantile(p) if p < 1 else 0, "largest observation"),
    ],
    "dkw_sample_size": [
        (lambda: next(n for n in range(1, 999) if bl.ECDF(range(n)).margin() <= 0.05), True),
        (737.776, "whole number"),
        (737, "round"),
        (37, "squared"),
        (321, "base 10"),
    ],
    "plug_in_variance": [
        (np.var, True),
        (lambda data: (data**2).mean() - data.mean() ** 2, True),
        (stats.tvar, "n − 1"),
        (np.std, "square root"),
    ],
    "ecdf_assumptions": [("c", True), ("B", "shape")],
    "left_out_chance": [
        (stats.binom.pmf(0, 12, 1 / 12), True),
        (0.35, True),
        (0.648, "at least once"),
        (0.368, "limit"),
        (0, "without replacement"),
    ],
}
