"""The marks that plots and explorers share: histograms, intervals and ECDFs."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike

from bootlib.inference.ecdf import ECDF
from bootlib.views.style import BOOTSTRAP, GUIDE, MISS, POPULATION, SAMPLE

ENDLESS = 1e5  # lengths of its axis, at which an infinite end is drawn


def bin_edges(values: np.ndarray, span: float, coarser: float = 1) -> np.ndarray:
    """Equal bins that suit `values` on an axis of length `span`, even if few values are possible.

    A mean of rounded data moves in steps. Bins that held two steps and three by turns would
    draw a comb, so each bin holds a whole number of them. A median skips about, so its bins
    widen until they bridge the gaps between its common values.
    """
    least, widest, tie = values.min(), span / 15, 1e-7 * span
    width = coarser * span / round(9 * len(values) ** 0.2)
    some = np.sort(values[:5000])
    first = np.flatnonzero(np.diff(some, prepend=-np.inf) > tie)  # of each run of equal values
    distinct, counts = some[first], np.diff(first, append=len(some))
    step = np.diff(distinct).min(initial=widest if len(distinct) > 1 else width)
    central = (first + counts > 0.05 * len(some)) & (first < 0.95 * len(some))
    gap = np.diff(distinct[central & (counts >= counts.max() / 8)]).max(initial=0)
    steps = round((values.max() - least) / step) + 1
    bins = math.ceil(steps / max(1, round(max(width, min(gap, widest)) / step)))
    return least - step / 2 + step * math.ceil(steps / bins) * np.arange(bins + 1)


class Histogram(StepPatch):
    """A density histogram of `values` between two limits; `beyond` counts those outside."""

    def __init__(self, values: ArrayLike, low: float, high: float, **style: Any) -> None:
        self.values = np.asarray(values, dtype=float)
        self.values = self.values[~np.isnan(self.values)]
        super().__init__([0], [low, high], **style)
        self._limits = (np.nan, np.nan)
        self.fit(low, high)

    def fit(self, low: float, high: float, top: float = np.inf) -> None:
        """Sort the values into bins: wider ones, if a bar that is tall by luck would pass `top`."""
        if (low, high) == self._limits and self.heights.max() <= top:
            return
        inside = self.values[(self.values >= low) & (self.values <= high)]
        self._limits, self.beyond = (low, high), len(self.values) - len(inside)
        for coarser in (1, 1.3, 1.7, 2.2):
            edges = bin_edges(inside, high - low, coarser) if len(inside) else np.array([low, high])
            counts, _ = np.histogram(inside, len(edges) - 1, (edges[0], edges[-1]))
            self.heights: np.ndarray = counts / (max(len(self.values), 1) * np.diff(edges))
            if self.heights.max() <= top:
                break
        self.set_data(self.heights, edges)


def histogram(
    ax: Axes, values: ArrayLike, *, color: str = BOOTSTRAP, fill: bool = True, label: str = ""
) -> Histogram:
    """Draw a density histogram across the present x limits, and leave the limits alone."""
    face, edge = to_rgba(color, 0.35), to_rgba(color, 0.6 if fill else 1)
    bars = Histogram(values, *ax.get_xlim(), label=label, fill=fill)
    bars.set(facecolor=face, edgecolor=edge, linewidth=1 if fill else 2)
    ax.add_artist(bars)
    return bars


def padded(values: Iterable[float]) -> tuple[float, float]:
    """Limits that hold the finite `values`, with a little room on each side."""
    finite = [value for value in values if np.isfinite(value)] or [0]
    low, high = min(finite), max(finite)
    constant = high - low <= 1e-12 * abs(high)
    margin = (abs(high) / 10 or 1) if constant else (high - low) / 20
    return low - margin, high + margin


def fit_axes(
    ax: Axes, *samples: ArrayLike, include: Iterable[float] = (), headroom: float = 1.4
) -> None:
    """Set limits that hold a histogram of each sample, bar far outliers, and `include` too."""
    ends = list(include)
    for sample in samples:
        values = np.asarray(sample, dtype=float)
        values = values[np.isfinite(values)]
        least, low, high, most = np.quantile(values, [0, 0.01, 0.99, 1])
        reach = 0.75 * (high - low) or np.inf
        ends += [max(least, low - reach), min(most, high + reach)]
    ax.set_xlim(padded(ends))
    tallest = max(Histogram(sample, *ax.get_xlim()).heights.max() for sample in samples)
    ax.set_ylim(0, headroom * tallest)
    ax.set_ylabel("Density")


def estimate_line(ax: Axes, x: float, label: str = "estimate") -> None:
    """Mark what the sample gave."""
    ax.axvline(x, color=SAMPLE, linewidth=2, label=label)


def truth_line(ax: Axes, x: float, label: str = "truth") -> None:
    """Mark the parameter of the population."""
    ax.axvline(x, color=POPULATION, linewidth=1.5, label=label)


def guide_line(ax: Axes, x: float, label: str = "") -> Line2D:
    """Mark a value to compare with, such as 0."""
    return ax.axvline(x, color=GUIDE, linestyle="--", linewidth=1.5, label=label)


def name_rows(ax: Axes, names: list[str]) -> None:
    """Give `ax` one named row for each interval, with row 0 on top."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def _drawable(ax: Axes, ends: ArrayLike) -> np.ndarray:
    left, right = ax.get_xlim()
    far = ENDLESS * (right - left)
    return np.nan_to_num(ends, nan=np.nan, neginf=left - far, posinf=right + far)


def interval_bar(
    ax: Axes, row: float, interval: Iterable[float], *, color: str = BOOTSTRAP, label: str = ""
) -> Line2D:
    """Draw an interval as a level bar. An infinite end runs off the axis."""
    ends = _drawable(ax, list(interval))
    bar = Line2D(ends, [row, row], color=color, linewidth=3, label=label, solid_capstyle="butt")
    bar.set(marker="|", markersize=11, markeredgewidth=2)
    ax.add_artist(bar)
    return bar


def stack(ax: Axes, table: pd.DataFrame) -> None:
    """Draw the rows of `study.intervals(method)` at heights 1, 2, ..., and cross the misses."""
    rows, hit = np.arange(1, len(table) + 1), table.covers.to_numpy()
    low, high = _drawable(ax, table.low), _drawable(ax, table.high)
    ax.hlines(rows[hit], low[hit], high[hit], color=BOOTSTRAP, linewidth=1, label="holds the truth")
    ax.hlines(rows[~hit], low[~hit], high[~hit], color=MISS, linewidth=2)
    ax.plot(table.estimate.to_numpy()[~hit], rows[~hit], "x", color=MISS, label="misses")


def staircase(
    ax: Axes,
    F: ECDF,
    low: float,
    high: float,
    band: float | None = None,
    *,
    color: str = SAMPLE,
    label: str = "ECDF",
) -> None:
    """Draw an ECDF from x = `low` to `high` and, at the level `band`, its DKW band."""
    x = np.unique(np.clip([low, *F.values, high], low, high))
    ax.plot(x, F(x), drawstyle="steps-post", color=color, label=label)
    if band is not None:
        lower, upper = np.clip([F(x) - F.margin(band), F(x) + F.margin(band)], 0, 1)
        name = f"{100 * band:g}% DKW band"
        ax.fill_between(x, lower, upper, step="post", color=color, alpha=0.2, lw=0, label=name)
