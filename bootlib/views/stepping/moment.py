"""What is on show at one step, and the marks that every kind of data uses to show it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import ConnectionPatch

from bootlib.views.live.layout import is_narrow
from bootlib.views.live.readout import written
from bootlib.views.style import BOOTSTRAP, GUIDE, SAMPLE

Point = tuple[float, float]
Place = tuple[Point, Any]  # a point, and the transform that says what its coordinates mean
Look = dict[str, Any]  # how to draw a mark

LATEST = "#003A5C"  # the bootstrap's blue, darkened: the row just drawn, and the newest replicate
IN_SAMPLE: Look = {"color": SAMPLE, "markeredgecolor": "white"}
LEFT_OUT: Look = {"color": "0.88", "markeredgecolor": "0.6"}
IN_RESAMPLE: Look = {"color": BOOTSTRAP, "markeredgecolor": "white"}


@dataclass(frozen=True)
class Moment:
    """The resample on show, and the replicates of all that are complete."""

    number: int  # of this resample, from 1; or 0 before the first draw
    rows: np.ndarray  # those drawn so far, in order
    n: int
    replicates: np.ndarray  # a row for each complete resample; the statistic is the last column

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.n

    @property
    def is_drawing(self) -> bool:
        return 0 < len(self.rows) < self.n

    @property
    def counts(self) -> np.ndarray:
        """How many times each row has been drawn."""
        return np.bincount(self.rows, minlength=self.n)

    @property
    def lacking(self) -> np.ndarray:
        """Whether each row is absent from the resample. Before the first draw, none is."""
        return (self.counts == 0) & (self.number > 0)

    @property
    def replicate(self) -> float:
        """The statistic of the last complete resample."""
        return float(self.replicates[-1, -1])

    def caption(self, name: str) -> str:
        """A title for the resample."""
        if not self.number:
            return "A resample: nothing drawn yet"
        if not self.is_whole:
            return f"Resample {self.number:,}: draw {len(self.rows):,} of {self.n:,}"
        value = written(self.replicate) if np.isfinite(self.replicate) else "undefined"
        name = name.replace("standard deviation", "sd")
        return f"Resample {self.number:,}: {name if len(name) < 13 else 'statistic'} {value}"


def ranks(bins: np.ndarray) -> np.ndarray:
    """For each dot, how many earlier ones fell in the same bin: its place in the stack.

    >>> ranks(np.array([4, 2, 4, 4, 2]))
    array([0, 0, 1, 2, 1])
    """
    order = np.argsort(bins, kind="stable")
    places = np.empty(len(bins), dtype=int)
    places[order] = np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
    return places


def name_dots(ax: Axes) -> None:
    """Put the three kinds of dot in the legend, once, so that it holds still."""
    kinds = {"sample": IN_SAMPLE, "not drawn from it": LEFT_OUT, "resample": IN_RESAMPLE}
    for label, look in kinds.items():
        ax.plot([], [], "o", markersize=9, label=label, **look)


def title(ax: Axes, text: str) -> None:
    """A title that a frame may change."""
    paper = {"color": "white", "pad": 1}  # so that no arrow strikes it through
    look: Look = {"weight": "bold", "size": 12, "bbox": paper, "zorder": 5}
    start, across = 0.0, "axes fraction"
    if isinstance(ax.figure, Figure) and is_narrow(ax.figure):
        start, across, look["size"] = 0.02, "figure fraction", 10
    place: Look = {"xycoords": (across, "axes fraction"), "textcoords": "offset points"}
    ax.annotate(text, (start, 1), (0, 6), annotation_clip=False, **place | look)


def carry(source: Axes, start: Point, target: Axes, end: Point, size: float) -> None:
    """Ring the row just drawn, and point from it to where it has gone."""
    ring: Look = {"fillstyle": "none", "clip_on": False, "zorder": 4}
    for ax, point in (source, start), (target, end):
        ax.plot(*point, "o", color=LATEST, markersize=size + 6, **ring)
    gap = size / 2 + 4
    arrow = {"arrowstyle": "-|>", "mutation_scale": 14, "shrinkA": gap, "shrinkB": gap}
    link(target, (start, source.transData), (end, target.transData), color=GUIDE, **arrow)


def link(ax: Axes, start: Place, end: Place, **look: Any) -> None:
    """A line from a place in one panel to a place in another."""
    ax.add_artist(ConnectionPatch(start[0], end[0], start[1], end[1], clip_on=False, **look))
