"""The sample beside its resample, for a column of values, for pairs, and for a fitted line.

Each stage makes its panels, among them the axes of the `pile`. Its `draw` shows one moment, and
returns the mark from which the replicate falls, if the statistic has one among the data.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from bootlib.views.live.layout import is_narrow
from bootlib.views.live.readout import written
from bootlib.views.marks import padded
from bootlib.views.stepping import moment as shared
from bootlib.views.stepping.moment import (
    IN_RESAMPLE,
    IN_SAMPLE,
    LATEST,
    LEFT_OUT,
    Look,
    Moment,
    Place,
    ranks,
)
from bootlib.views.style import BOOTSTRAP, GUIDE, THEORY, plain

FAN = 200  # refitted lines on show at most
NUMBERED = 40  # points, up to which a repeated point carries its count


def _row_name(table: pd.DataFrame, row: int) -> str:
    label = table.index[row]
    if isinstance(label, pd.Timestamp):
        return f"{label:%Y-%m-%d}"
    return label if isinstance(label, str) else f"row {label}"


def _two_rows(figure: Figure, upper: str, lower: str) -> list[Axes]:
    """A panel for each different letter, laid out like the letters; or, if narrow, in a column."""
    letters = list(dict.fromkeys(upper + lower))
    if is_narrow(figure):
        figure.set_figheight(2.0 * len(letters) + 0.9)
        panels = figure.subplot_mosaic(";".join(dict.fromkeys(upper + lower[::-1])))
    else:
        figure.set_figheight(5.3)
        panels = figure.subplot_mosaic(f"{upper};{lower}", height_ratios=[1.45, 1])
    return [panels[letter] for letter in letters]


class Values:
    """One column: dots on a line, with repeats stacked."""

    def __init__(self, figure: Figure, table: pd.DataFrame, name: str, on_scale: bool) -> None:
        """`on_scale` says that the statistic is a place on the data's own axis, as a mean is."""
        self.table, self.name, self.on_scale = table, name, on_scale
        self.x = table.to_numpy()[:, 0]
        low, high = padded([self.x.min(), self.x.max()])
        self.bins = ((self.x - low) / (high - low) * 8 * figure.get_figwidth()).astype(int)
        tallest = np.bincount(self.bins).max()
        room = [tallest + 0.6, tallest + 2.5 * np.sqrt(tallest) + 0.5]  # in dots
        apart = min(120 / sum(room), 1.3 * figure.get_figwidth() + 1)  # the size that fits
        self.size = max(apart, 7 if len(self.x) <= 100 else 4)  # a lone value must stay visible
        self.dots: Look = {"markersize": self.size, "markeredgewidth": apart / 12}

        figure.set_figheight(5.0)
        panels = figure.subplots(3, 1, height_ratios=[*room, 1.35 * sum(room)])
        self.sample, self.resample, self.pile = panels
        for ax, top in zip(panels, room, strict=False):
            ax.set(xlim=(low, high), ylim=(0.5 - self.size / apart / 2, top), yticks=[], title=" ")
            ax.locator_params(axis="x", nbins=6)
            ax.spines["left"].set_visible(False)
        self.sample.set_title(f"The sample: {len(self.x):,} values")
        shared.name_dots(self.sample)

    def draw(self, moment: Moment) -> Place | None:
        order, heights = np.argsort(moment.lacking, kind="stable"), np.empty(moment.n)
        heights[order] = ranks(self.bins[order]) + 0.5  # grey dots go on top of their stack
        for shown, look in (moment.lacking, LEFT_OUT), (~moment.lacking, IN_SAMPLE):
            self.sample.plot(self.x[shown], heights[shown], "o", **look | self.dots)
        x, y = self.x[moment.rows], ranks(self.bins[moment.rows]) + 0.5
        self.resample.plot(x, y, "o", **IN_RESAMPLE | self.dots)
        shared.title(self.resample, moment.caption(self.name))
        if moment.is_drawing:
            start = x[-1], heights[moment.rows[-1]]
            shared.carry(self.sample, start, self.resample, (x[-1], y[-1]), self.size)
        if not (moment.is_whole and self.on_scale and np.isfinite(moment.replicate)):
            return None
        self.resample.axvline(moment.replicate, color=LATEST, linewidth=2)
        return (moment.replicate, 0), self.resample.transData

    def last_draw(self, moment: Moment) -> str:
        """The row just drawn, in words."""
        row = moment.rows[-1]
        return f"{_row_name(self.table, row)}: {self.x[row]:g}"


class Pairs:
    """Two columns: a scatterplot, in which a row drawn twice has twice the area."""

    def __init__(self, figure: Figure, table: pd.DataFrame, name: str) -> None:
        self.table, self.name = table, name
        self.x, self.y = table.to_numpy().T
        # Rows with the same two values share a point.
        self.points, self.point_of = np.unique(table.to_numpy(), axis=0, return_inverse=True)
        self.size = float(np.clip(55 / np.sqrt(len(table)), 1.5, 11))
        self.add_panels(figure)
        across, up = map(plain, table.columns)
        for ax in self.sample, self.resample:
            ax.set(xlim=padded(self.x), ylim=padded(self.y), xlabel=across, ylabel=up, title=" ")
            ax.locator_params(nbins=4)
        self.sample.set_title(f"The sample: {len(table):,} rows")
        shared.name_dots(self.sample)

    def add_panels(self, figure: Figure) -> None:
        self.sample, self.resample, self.pile = _two_rows(figure, "sr", "pp")

    def draw(self, moment: Moment) -> None:
        self.discs(self.sample, np.ones(moment.n), LEFT_OUT)
        self.discs(self.sample, ~moment.lacking, IN_SAMPLE)
        shared.title(self.resample, moment.caption(self.name))
        self.draw_resample(moment)

    def discs(self, ax: Axes, copies: np.ndarray, look: Look) -> np.ndarray:
        """Give each point an area for its rows' copies, and return how many each has."""
        counts = np.bincount(self.point_of.ravel(), copies).astype(int)
        edge: Look = {"edgecolor": look["markeredgecolor"], "linewidth": self.size / 12}
        x, y = self.points[counts > 0].T
        areas = counts[counts > 0] * self.size**2
        ax.scatter(x, y, areas, color=look["color"], clip_on=False, zorder=2.5, **edge)
        return counts

    def draw_resample(self, moment: Moment) -> None:
        counts = self.discs(self.resample, moment.counts, IN_RESAMPLE)
        if len(counts) <= NUMBERED:
            digit: Look = {"color": "white", "size": 9, "weight": "bold", "va": "center_baseline"}
            for (x, y), count in zip(self.points[counts > 1], counts[counts > 1], strict=True):
                self.resample.text(x, y, str(count), ha="center", **digit)
        if moment.is_drawing:
            point = self.x[moment.rows[-1]], self.y[moment.rows[-1]]
            shared.carry(self.sample, point, self.resample, point, self.size)

    def last_draw(self, moment: Moment) -> str:
        """The row just drawn, in words."""
        row = moment.rows[-1]
        return f"{_row_name(self.table, row)}: ({self.x[row]:g}, {self.y[row]:g})"


class Line(Pairs):
    """A regression whose rows are drawn whole, with the fan of its refitted lines."""

    fan: Axes

    def __init__(self, figure: Figure, table: pd.DataFrame, name: str, params: np.ndarray) -> None:
        super().__init__(figure, table, name)
        self.ends = np.array([self.x.min(), self.x.max()])
        self.fitted = params[0] + params[1] * self.x
        line = params[0] + params[1] * self.ends
        for ax in self.sample, self.resample, self.fan:
            ax.plot(self.ends, line, color=THEORY, linewidth=1.5, label="the sample's line")
        reach = self.y.std() * np.array([-0.3, 0.3])
        self.fan.set(xlim=padded(self.x), ylim=padded(np.sort(line) + reach), title=" ")
        self.fan.set(xlabel=self.sample.get_xlabel(), ylabel=self.sample.get_ylabel())
        self.fan.locator_params(nbins=4)

    def add_panels(self, figure: Figure) -> None:
        self.sample, self.resample, self.fan, self.pile = _two_rows(figure, "sr", "fp")

    def draw(self, moment: Moment) -> None:
        intercepts, slopes = moment.replicates[-FAN:].T
        heights = intercepts[:, None] + slopes[:, None] * self.ends
        lines = list(np.stack(np.broadcast_arrays(self.ends, heights), axis=-1))
        alpha = float(np.clip(6 / max(len(lines), 1), 0.08, 0.6))
        self.fan.add_collection(LineCollection(lines, color=BOOTSTRAP, alpha=alpha, lw=1), False)
        more = len(moment.replicates) > FAN
        shared.title(self.fan, f"The last {FAN} refitted lines" if more else "The refitted lines")
        if moment.is_whole:
            for ax in self.resample, self.fan:
                ax.plot(self.ends, heights[-1], color=LATEST, linewidth=1.5, zorder=3)
        super().draw(moment)


class Residuals(Line):
    """A regression in which every row keeps its x, and is given the residual of a row drawn."""

    def draw_resample(self, moment: Moment) -> None:
        residuals, so_far = self.y - self.fitted, slice(len(moment.rows))
        x, base = self.x[so_far], self.fitted[so_far]
        y = base + residuals[moment.rows]
        faint: Look = {"color": GUIDE, "linewidth": 0.5, "alpha": 0.5, "zorder": 1}
        self.sample.vlines(self.x, self.fitted, self.y, **faint)
        self.resample.vlines(x, base, y, **faint)
        look: Look = {"markersize": self.size, "markeredgewidth": self.size / 12}
        self.resample.plot(x, y, "o", **IN_RESAMPLE | look)
        if moment.is_drawing:
            row = moment.rows[-1]
            bold: Look = {"color": LATEST, "linewidth": 2.5}
            self.sample.vlines(self.x[row], self.fitted[row], self.y[row], **bold)
            self.resample.vlines(x[-1], base[-1], y[-1], **bold)
            start = self.x[row], self.y[row]
            shared.carry(self.sample, start, self.resample, (x[-1], y[-1]), self.size)

    def last_draw(self, moment: Moment) -> str:
        row = moment.rows[-1]
        source, target = (_row_name(self.table, k) for k in (row, len(moment.rows) - 1))
        return f"residual {written(self.y[row] - self.fitted[row])} of {source}, given to {target}"
