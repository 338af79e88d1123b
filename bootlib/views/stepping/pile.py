"""The replicates as a pile of dots, which turns into a histogram as it grows."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from bootlib.views.marks import Histogram, estimate_line, fit_axes
from bootlib.views.stepping.moment import (
    IN_RESAMPLE,
    LATEST,
    Look,
    Moment,
    Place,
    link,
    ranks,
    title,
)
from bootlib.views.style import BOOTSTRAP

# The heights that the axis takes, as the pile grows.
TOPS = (10, 20, 40, 80, 150, 300, 600, 1_200, 2_500, 5_000, 12_000)
DOTS_UP_TO = 40  # in a stack; taller ones are bars alone


class Pile:
    """The axes into which each replicate drops, with room for those of some pilot runs."""

    def __init__(self, ax: Axes, label: str, estimate: float, *pilots: np.ndarray) -> None:
        fit_axes(ax, *pilots, include=[estimate])
        self.ax, self.usual_limits = ax, ax.get_xlim()
        self.width = 72 * ax.bbox.width / ax.figure.dpi  # in points, roughly, before the layout
        ax.set(ylim=(0, TOPS[0]), ylabel="Resamples", title=" ")
        ax.set_xlabel(label[:1].upper() + label[1:])
        ax.locator_params(axis="x", nbins=6)
        ax.locator_params(axis="y", integer=True, nbins=4)
        estimate_line(ax, estimate, "estimate")

    def line_up(self, above: Axes) -> None:
        """Take the scale of the data, so that dots fall straight down, unless that cramps them."""
        if 1 / 3 < np.ptp(self.usual_limits) / np.ptp(above.get_xlim()) <= 1:
            self.ax.set_xlim(above.get_xlim())

    def edges(self, thousand: np.ndarray) -> np.ndarray:
        """The bins of a lesson's histogram of these replicates, carried on across the axis."""
        low, high = self.ax.get_xlim()
        first, second = Histogram(thousand, *self.usual_limits).get_data()[1][:2]
        width = second - first
        steps = np.arange(math.floor((low - first) / width), math.ceil((high - first) / width) + 1)
        return first + width * steps

    def draw(self, moment: Moment, thousand: np.ndarray, source: Place | None, fall: float) -> int:
        """Draw the pile, with its newest dot falling from `source`. Count those off the axis."""
        ax, values, edges = self.ax, moment.replicates[:, -1], self.edges(thousand)
        title(ax, f"{len(values):,} replicate{'s' * (len(values) != 1)}")
        low, high = ax.get_xlim()
        shown = (low <= values) & (values <= high)
        bins = (np.searchsorted(edges, values[shown], "right") - 1).clip(0, len(edges) - 2)
        counts = np.bincount(bins, minlength=len(edges) - 1)
        top = next(top for top in TOPS if top > counts.max())
        ax.set_ylim(0, top)

        if top > TOPS[0]:
            tint = to_rgba(BOOTSTRAP, 0.15 if top <= DOTS_UP_TO else 0.35)
            look: Look = {"facecolor": tint, "edgecolor": to_rgba(BOOTSTRAP, 0.6), "linewidth": 1}
            ax.stairs(counts, edges.clip(low, high), fill=True, **look)
        x, y = _centres(edges, thousand)[bins].clip(low, high), ranks(bins) + 0.5
        size = min(9, 115 / top, 1.3 * self.width / len(counts))
        is_new = moment.is_whole and shown[-1]
        if top <= DOTS_UP_TO:
            old = slice(-1 if is_new else None)
            ax.plot(x[old], y[old], "o", markersize=size, markeredgewidth=0, color=BOOTSTRAP)
        if is_new:
            height = top + fall * (y[-1] - top)
            end = (values[-1] + fall * (x[-1] - values[-1]), height)
            entry = ((values[-1], top), ax.transData)
            for way in (source or entry, entry), (entry, (end, ax.transData)):
                link(ax, *way, color=BOOTSTRAP, linestyle=":", linewidth=1.5)
            look = IN_RESAMPLE | {"markeredgecolor": LATEST, "markeredgewidth": 1.5}
            ax.plot(*end, "o", markersize=max(size, 7) + 1, clip_on=False, zorder=4, **look)
        return int(np.sum(np.isfinite(values) & ~shown))


def _centres(edges: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where each bin's dots stand: in its middle, unless its values all but coincide."""
    centres, width = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
    for k, centre in enumerate(centres):
        inside = values[abs(values - centre) < width / 2]
        if len(inside) > 1 and np.ptp(inside) < width / 10:
            centres[k] = inside.mean()
    return centres
