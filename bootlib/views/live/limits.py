"""Keeping a frame's marks inside their axes, while moving the axes as seldom as possible."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bootlib.views.marks import ENDLESS, Histogram

SLACK = 0.002  # of an axis's length, by which a mark may pass its end
STEP = 0.2  # an axis grows by whole steps of this share, so that similar frames share their limits


def make_room(marks: list[Artist]) -> None:
    """Lengthen any axis that would cut a mark off, and fit each histogram under its axes' top."""
    for ax in dict.fromkeys(mark.axes for mark in marks):
        assert isinstance(ax, Axes)
        _hold(ax, np.concatenate([_points(mark) for mark in marks if mark.axes is ax]))
    for bars in marks:
        if isinstance(bars, Histogram) and isinstance(ax := bars.axes, Axes):
            bars.fit(*ax.get_xlim(), top=ax.get_ylim()[1])
            _hold(ax, _points(bars, histograms=True) * [np.nan, 1])  # a spike needs a taller axis


def overflows(mark: Artist) -> bool:
    """Whether part of a mark is outside its axes."""
    return bool(np.any(abs(_points(mark) - 0.5) > 0.5 + SLACK))


def _hold(ax: Axes, points: np.ndarray) -> None:
    near = abs(points) < ENDLESS / 10  # neither NaN nor the end of an unbounded interval
    low = np.floor((points.min(axis=0, where=near, initial=0) + SLACK) / STEP) * STEP
    high = 1 + np.ceil((points.max(axis=0, where=near, initial=1) - 1 - SLACK) / STEP) * STEP
    xlim, ylim = (ax.transAxes + ax.transData.inverted()).transform([low, high]).T
    if low[0] < 0 or high[0] > 1:
        ax.set_xlim(xlim)
    if low[1] < 0 or high[1] > 1:
        ax.set_ylim(ylim)


def _points(mark: Artist, histograms: bool = False) -> np.ndarray:
    """A mark's corners, where its axes run from 0 to 1. One that is not clipped has none."""
    if not mark.get_clip_on() or (isinstance(mark, Histogram) and not histograms):
        return np.empty((0, 2))
    if isinstance(mark, PathCollection):
        points = mark.get_offset_transform().transform(mark.get_offsets())
    elif isinstance(mark, Collection) and mark.get_paths():
        vertices = [np.asarray(path.vertices) for path in mark.get_paths()]
        points = mark.get_transform().transform(np.concatenate(vertices))
    elif isinstance(mark, Line2D | Patch):
        points = mark.get_transform().transform(mark.get_path().vertices)
    else:
        return np.empty((0, 2))
    assert mark.axes
    return np.asarray(mark.axes.transAxes.inverted().transform(points))
