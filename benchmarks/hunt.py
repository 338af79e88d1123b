"""The default interval on the hard cells: python -m benchmarks.hunt"""

import argparse
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.hard_cells import cells
from benchmarks.timing import header, row

LEVELS = (0.80, 0.95, 0.99)


def measure(repeats: int, family: str, name: str) -> dict[str, float]:
    """A cell's coverage at each level, among the samples that get an interval; and, among all
    samples, how many are refused, warned about, or missed at 95% without a word."""
    bootstrap, truth = cells()[family][name]
    rng, covered, warned = np.random.default_rng(list(name.encode())), [], []
    for _ in range(repeats):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                boot = bootstrap(rng)
                boot.interval()
            except ValueError:
                continue
            warned.append(bool(caught))
            ends = [boot.interval(level) for level in LEVELS]
        covered.append([low - 1e-12 <= truth <= high + 1e-12 for low, high in ends])
    table = pd.DataFrame(covered, columns=["80", "95", "99"], dtype=bool)
    counts = {
        "refused": repeats - len(table),
        "warned": sum(warned),
        "silent": (~table["95"] & ~np.array(warned, dtype=bool)).sum(),
    }
    return dict(100 * table.mean()) | {k: 100 * count / repeats for k, count in counts.items()}


def report(table: pd.DataFrame) -> None:
    header("family", "cells", "mean at 80 / 95 / 99%", "under 90%", "worst", "most silent misses")
    for family, part in [*table.groupby(level=0, sort=False), ("all", table)]:
        means = " / ".join(f"{part[level].mean():.1f}" for level in ("80", "95", "99"))
        worst = f"{part['95'].min():.1f}", f"{part.silent.max():.1f}"
        row(family, len(part), means, (part["95"] < 90).sum(), *worst)
    header("cell under 90%", "coverage", "refused", "warned", "silent misses")
    for (_, name), cell in table[table["95"] < 90].sort_values("95").iterrows():
        row(name, *(f"{cell[k]:.1f}" for k in ("95", "refused", "warned", "silent")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1_000, help="samples in each cell")
    parser.add_argument("--only", default="", help="only the cells whose name holds this")
    options = parser.parse_args()
    keys = [(k, name) for k, family in cells().items() for name in family if options.only in name]
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        found = list(pool.map(partial(measure, options.repeats), *zip(*keys, strict=True)))
    report(pd.DataFrame(found, pd.MultiIndex.from_tuples(keys)))
