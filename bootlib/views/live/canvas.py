"""A figure whose background is drawn once, and whose foreground is painted over it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from bootlib.views.live import layout, limits
from bootlib.views.marks import Histogram

Numbers = dict[str, Any]  # what the read-out shows, by label
Frame = Callable[..., Numbers]


class Canvas:
    """Whatever `scene` draws is the background; whatever a frame adds is the foreground.

    Text and ticks take most of matplotlib's time, so they are rendered once and kept as pixels.
    """

    def __init__(self, scene: Callable[..., Frame], settings: dict[str, Any], width: int) -> None:
        self.figure = Figure(figsize=(width / 100, layout.SIZE[1]))
        self.agg = FigureCanvasAgg(self.figure)
        self.frame = scene(self.figure, **settings)
        if layout.is_narrow(self.figure):
            layout.wrap_text(self.figure)
        self._home = self._limits()
        self._fixed = {mark for ax in self.figure.axes for mark in ax.get_children()}
        self._drawn_for: Any = None  # the labels, limits and density of the background
        self._background: Any = None

    @property
    def foreground(self) -> list[Artist]:
        """The marks of the frame on show."""
        marks = (mark for ax in self.figure.axes for mark in ax.get_children())
        return [mark for mark in marks if mark not in self._fixed]

    def _limits(self) -> list[dict[str, Any]]:
        return [{"xlim": ax.get_xlim(), "ylim": ax.get_ylim()} for ax in self.figure.axes]

    def compose(self, settings: dict[str, Any]) -> Numbers:
        """Replace the foreground by a new frame, and return that frame's numbers."""
        for mark in self.foreground:
            mark.remove()
        for ax, home in zip(self.figure.axes, self._home, strict=True):
            ax.containers.clear()  # ax.bar keeps a second list of its marks
            ax.set_xlim(home["xlim"])  # which also turns autoscaling off
            ax.set_ylim(home["ylim"])
        numbers = self.frame(**settings)
        limits.make_room(self.foreground)
        return numbers

    def paint(self, density: float) -> None:
        """Turn the frame into pixels, with `density` of them to each point of the screen."""
        marks, entries = self.foreground, layout.legend_entries(self.figure)
        wanted = list(entries), self._limits(), density
        if wanted != self._drawn_for:
            self._drawn_for = None  # in case this is interrupted
            self.figure.set_dpi(100 * density)
            self._draw_background(marks, entries)
            self._drawn_for = wanted
        self.agg.restore_region(self._background)
        # The scene's lines go on again, or a histogram would tint those behind it.
        lines = [line for ax in self.figure.axes for line in ax.lines if line in self._fixed]
        painted = {mark.axes for mark in marks}
        again = [line for line in lines if line.axes in painted]
        for mark in sorted([*again, *marks], key=Artist.get_zorder):
            self.figure.draw_artist(mark)

    def _draw_background(self, foreground: list[Artist], entries: dict[str, Any]) -> None:
        self.figure.legends.clear()
        layout.add_legend(self.figure, entries)
        for mark in foreground:
            mark.set(animated=True, in_layout=False)
        for ax in self.figure.axes:  # lay out from the same start, to get the same picture
            if place := ax.get_subplotspec():
                ax.set_subplotspec(place)
        self.agg.draw()
        self._background = self.agg.copy_from_bbox(self.figure.bbox)

    @property
    def pixels(self) -> np.ndarray:
        """The picture, as rows of RGBA bytes."""
        return np.asarray(self.agg.buffer_rgba())

    def clipped(self) -> Iterator[str]:
        """Say what the axes still cut off: far replicates, a spike, or an infinite end."""
        for mark in self.foreground:
            label = str(mark.get_label())
            name = f" ({label})" if label and not label.startswith("_") else ""
            if isinstance(mark, Histogram):
                if mark.beyond:
                    yield f"Beyond the axis: {mark.beyond:,} of {len(mark.values):,}{name}."
            elif limits.overflows(mark):
                yield f"Part of the drawing lies beyond the axes{name}."
