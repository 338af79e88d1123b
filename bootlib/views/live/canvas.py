"""A figure whose background is drawn once, and whose foreground is painted over it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection, PathCollection
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bootlib.views.marks import Histogram, name_rows

Numbers = dict[str, Any]  # what the read-out shows, by label
Frame = Callable[..., Numbers]

SIZE = (8.4, 4.0)  # inches


def histogram_over_intervals(
    figure: Figure, rows: list[str], where: SubplotSpec | None = None
) -> tuple[Axes, Axes]:
    """Axes for a histogram and, under it on the same scale, axes with a row for each interval."""
    where = where or figure.add_gridspec()[0]
    grid = where.subgridspec(2, 1, height_ratios=[9, len(rows)], hspace=0)
    top = figure.add_subplot(grid[0])
    strip = figure.add_subplot(grid[1], sharex=top)
    top.tick_params(axis="x", labelbottom=False, length=0)
    name_rows(strip, rows)
    return top, strip


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Put one legend under the whole figure."""
    if entries:
        columns = len(entries) if len(entries) <= 5 else 3
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def legend_entries(figure: Figure) -> dict[str, Any]:
    """The labelled marks of a figure, one for each label."""
    pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in figure.axes)
    return {label: mark for pair in pairs for mark, label in pair}


class Canvas:
    """Whatever `scene` draws is the background; whatever a frame adds is the foreground.

    Text and ticks take most of matplotlib's time, so they are rendered once and kept as pixels.
    """

    def __init__(self, scene: Callable[..., Frame], settings: dict[str, Any]) -> None:
        self.figure = Figure(figsize=SIZE)
        self.agg = FigureCanvasAgg(self.figure)
        self.frame = scene(self.figure, **settings)
        for ax in self.figure.axes:
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # which turns autoscaling off
        self._fixed = {mark for ax in self.figure.axes for mark in ax.get_children()}
        self._labels: list[str] | None = None
        self._background: Any = None

    @property
    def foreground(self) -> list[Artist]:
        """The marks of the frame on show."""
        marks = (mark for ax in self.figure.axes for mark in ax.get_children())
        return [mark for mark in marks if mark not in self._fixed]

    def paint(self, settings: dict[str, Any]) -> Numbers:
        """Replace the foreground by a new frame, and return that frame's numbers."""
        for mark in self.foreground:
            mark.remove()
        for ax in self.figure.axes:
            ax.containers.clear()  # ax.bar keeps a second list of its marks
        numbers = self.frame(**settings)
        marks, entries = self.foreground, legend_entries(self.figure)
        if list(entries) != self._labels:
            self._draw_background(marks, entries)
        self.agg.restore_region(self._background)
        # The scene's lines go on again, or a histogram would tint those behind it.
        lines = [line for ax in self.figure.axes for line in ax.lines if line in self._fixed]
        painted = {mark.axes for mark in marks}
        again = [line for line in lines if line.axes in painted]
        for mark in sorted([*again, *marks], key=Artist.get_zorder):
            self.figure.draw_artist(mark)
        return numbers

    def _draw_background(self, foreground: list[Artist], entries: dict[str, Any]) -> None:
        self.figure.legends.clear()
        add_legend(self.figure, entries)
        for mark in foreground:
            mark.set(animated=True, in_layout=False)
        self.agg.draw()
        self._background = self.agg.copy_from_bbox(self.figure.bbox)
        self._labels = list(entries)

    @property
    def pixels(self) -> np.ndarray:
        """The picture, as rows of RGBA bytes."""
        return np.asarray(self.agg.buffer_rgba())

    def clipped(self) -> Iterator[str]:
        """Say what the fixed axes cut off."""
        for mark in self.foreground:
            label = str(mark.get_label())
            name = f" ({label})" if label and not label.startswith("_") else ""
            if isinstance(mark, Histogram):
                if mark.beyond:
                    yield f"Beyond the axis: {mark.beyond:,} of {len(mark.values):,}{name}."
                if mark.axes and mark.heights.max() > mark.axes.get_ylim()[1]:
                    yield f"The tallest bar is cut off{name}."
            elif _overflows(mark):
                yield f"Part of the drawing lies beyond the axes{name}."


def _overflows(mark: Artist) -> bool:
    if isinstance(mark, PathCollection):
        points = mark.get_offset_transform().transform(mark.get_offsets())
    elif isinstance(mark, Collection) and mark.get_paths():
        vertices = [np.asarray(path.vertices) for path in mark.get_paths()]
        points = mark.get_transform().transform(np.concatenate(vertices))
    elif isinstance(mark, Line2D | Patch):
        points = mark.get_transform().transform(mark.get_path().vertices)
    else:
        return False
    assert mark.axes
    box = mark.axes.bbox.padded(1)  # pixels
    return bool(((points < box.min) | (points > box.max)).any())
