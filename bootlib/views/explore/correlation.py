"""The bootstrap distribution of a correlation, and what one row does to it."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bootlib.data import datasets
from bootlib.inference import statistics
from bootlib.inference.resampling import bootstrap
from bootlib.views.live import (
    Explorer,
    Frame,
    Numbers,
    controls,
    histogram_over_intervals,
    side_by_side,
)
from bootlib.views.marks import estimate_line, fit_axes, guide_line, histogram, interval_bar
from bootlib.views.style import MISS, SAMPLE, plain

MENU = 100  # rows on offer at most: those farthest from the middle


def correlation(data: ArrayLike | None = None) -> Explorer:
    """Explore the bootstrap of the correlation of two columns (default: the law schools)."""
    table = datasets.law() if data is None else data
    unit = "school" if data is None else "row"
    whole = bootstrap(table, statistics.correlation, seed=0)
    points = np.asarray(table, dtype=float)
    names = table.columns if isinstance(table, pd.DataFrame) else ["First column", "Second column"]

    def scene(figure: Figure, leave_out: int | None) -> Frame:
        kept = points if leave_out is None else np.delete(points, leave_out, axis=0)
        pilot = bootstrap(kept, statistics.correlation, seed=0)
        grid = side_by_side(figure, 1, 1.9)
        scatter = figure.add_subplot(grid[0])
        scatter.plot(*kept.T, "o", color=SAMPLE, markeredgecolor="white", markersize=8)
        if leave_out is not None:
            scatter.plot(*points[leave_out], "X", color=MISS, markersize=9, label="left out")
        scatter.set(xlabel=plain(names[0]), ylabel=plain(names[1]), title=f"{len(kept)} {unit}s")

        ax, strip = histogram_over_intervals(figure, ["basic", "percentile"], grid[1])
        widest = [*whole.interval(0.99, "basic"), *pilot.interval(0.99, "basic")]
        fit_axes(ax, whole.replicates, pilot.replicates, include=widest)
        ax.set_title("The two intervals are mirror images")
        strip.set_xlabel("Correlation")
        estimate_line(ax, pilot.estimate)
        for bound, edge in zip([-1, 1], ax.get_xlim(), strict=True):
            if edge * bound > 1:
                for part in ax, strip:
                    guide_line(part, bound)
                    part.axvspan(bound, edge, color="0.92", label="impossible values")

        def frame(B: int, seed: int, level: float) -> Numbers:
            boot = bootstrap(kept, statistics.correlation, B=B, seed=seed)
            histogram(ax, boot.replicates, label="replicates")
            numbers: Numbers = {"Estimate": boot.estimate, "Bootstrap se": boot.se}
            for row, method in enumerate(["basic", "percentile"]):
                numbers[f"{100 * level:g}% {method} interval"] = ends = boot.interval(level, method)
                interval_bar(strip, row, ends)
            if boot.undefined:
                numbers["Undefined resamples"] = boot.undefined
            return numbers

        return frame

    distance = np.hypot(*((points - points.mean(axis=0)) / points.std(axis=0)).T)
    rows = sorted(np.argsort(-distance)[:MENU].tolist())
    menu = {f"row {i}  ({points[i, 0]:g}, {points[i, 1]:g})": i for i in rows}
    return Explorer(
        scene,
        "A scatterplot of the sample beside a histogram of the correlations of its resamples, "
        "with the basic and percentile intervals as bars beneath. Impossible values are shaded.",
        B=controls.B(),
        seed=controls.seed(),
        level=controls.level(0.90),
        leave_out=controls.choice("Leave out", {f"no {unit}": None, **menu}),
    )
