"""The sample beside its resample, for a column of values, for pairs, and for a fitted line.

Each stage makes its panels, among them the axes of the `pile`. Its `draw` shows one moment, and
returns the place from which the replicate falls.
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
from bootlib.views.stepping.moment import IN_RESAMPLE, LATEST, Look, Moment, Place, ranks
from bootlib.views.style import BOOTSTRAP, GUIDE, THEORY, plain

FAN = 200  # refitted lines on show at most
NUMBERED = 40  # rows, up to which a repeated point carries its count


def _row_name(table: pd.DataFrame, row: int) -> str:
    label = table.index[row]
    if isinstance(label, pd.Timestamp):
        return f"{label:%Y-%m-%d}"
    return label if isinstance(label, str) else f"row {label}"


def _two_rows(figure: Figure, upper: str, lower: str) -> list[Axes]:
    """A panel for each different letter, laid out like the letters; or, if narrow, in a column."""
    letters = list(dict.fromkeys(upper + lower))
    if is_narrow(figure):
        figure.set_figheight(2.3 * len(letters) + 0.8)
        return list(figure.subplots(len(letters), 1))
    figure.set_figheight(5.7)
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
        self.y = ranks(self.bins) + 0.5
        tallest = self.y.max() + 0.5
        room = [tallest + 0.6, tallest + 2.5 * np.sqrt(tallest) + 0.5]  # in dots
        self.size = float(np.clip(120 / sum(room), 2, 1.3 * figure.get_figwidth() + 1))

        figure.set_figheight(5.0)
        panels = figure.subplots(3, 1, height_ratios=[*room, 1.35 * sum(room)])
        self.sample, self.resample, self.pile = panels
        for ax, top in zip(panels, room, strict=False):
            ax.set(xlim=(low, high), ylim=(0, top), yticks=[], title=" ")
            ax.locator_params(axis="x", nbins=6)
            ax.spines["left"].set_visible(False)
        self.sample.set_title(f"The sample: {len(self.x):,} values")
        shared.name_dots(self.sample)

    def draw(self, moment: Moment) -> Place:
        x, y = self.x[moment.rows], ranks(self.bins[moment.rows]) + 0.5
        shared.sample_dots(self.sample, self.x, self.y, self.size, moment)
        look: Look = {"markersize": self.size, "markeredgewidth": self.size / 12}
        self.resample.plot(x, y, "o", **IN_RESAMPLE | look)
        shared.title(self.resample, moment.caption(self.name))
        if moment.is_drawing:
            start = x[-1], self.y[moment.rows[-1]]
            shared.carry(self.sample, start, self.resample, (x[-1], y[-1]), self.size)
        if not (moment.is_whole and self.on_scale and np.isfinite(moment.replicate)):
            return (0.5, -0.3), self.resample.transAxes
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
        self.size = float(np.clip(55 / np.sqrt(len(table)), 2, 11))
        self.add_panels(figure)
        across, up = map(plain, table.columns)
        for ax in self.sample, self.resample:
            ax.set(xlim=padded(self.x), ylim=padded(self.y), xlabel=across, ylabel=up, title=" ")
            ax.locator_params(nbins=4)
        self.sample.set_title(f"The sample: {len(table):,} rows")
        shared.name_dots(self.sample)

    def add_panels(self, figure: Figure) -> None:
        self.sample, self.resample, self.pile = _two_rows(figure, "sr", "pp")

    def draw(self, moment: Moment) -> Place:
        shared.sample_dots(self.sample, self.x, self.y, self.size, moment)
        shared.title(self.resample, moment.caption(self.name))
        self.draw_resample(moment)
        return (0.5, 0), self.resample.transAxes

    def draw_resample(self, moment: Moment) -> None:
        drawn = np.flatnonzero(moment.counts)
        x, y, counts = self.x[drawn], self.y[drawn], moment.counts[drawn]
        look: Look = {"color": BOOTSTRAP, "edgecolor": "white", "linewidth": self.size / 12}
        self.resample.scatter(x, y, counts * self.size**2, clip_on=False, **look)
        if moment.n <= NUMBERED:
            for k in np.flatnonzero(counts > 1):
                digit: Look = {"color": "white", "size": 9, "weight": "bold"}
                self.resample.text(
                    x[k], y[k], counts[k], ha="center", va="center_baseline", **digit
                )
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

    def draw(self, moment: Moment) -> Place:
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
        return super().draw(moment)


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
        return f"{written(self.y[row] - self.fitted[row])}, from {source} to {target}"
