"""What every explorer promises. A new name in `bl.explore.__all__` is tested with the rest."""

import io

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.lines import Line2D

import bootlib as bl
from bootlib.views.marks import Histogram


def ends(control):
    if isinstance(control, widgets.Dropdown | widgets.SelectionSlider):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    return [control.min, control.max]


def limits(explorer):
    return [(ax.get_xlim(), ax.get_ylim(), ax.bbox.bounds) for ax in explorer.canvas.figure.axes]


def assert_readable(numbers):
    for label, value in numbers.items():
        if isinstance(value, dict):
            assert_readable(value)
        elif not isinstance(value, str):
            parts = list(value) if np.iterable(value) else [value]
            assert not np.isnan(parts).any(), label
            assert parts == sorted(parts), label


def assert_sound(explorer):
    assert explorer.numbers, explorer.warnings
    assert_readable(explorer.numbers)
    shown = plt.imread(io.BytesIO(explorer.image.value))
    np.testing.assert_array_equal(np.round(255 * shown), explorer.canvas.pixels)
    notes = " ".join(explorer.notes)
    for mark in explorer.canvas.foreground:
        low, high = sorted(mark.axes.get_xlim())
        if isinstance(mark, Histogram):
            outside = np.sum((mark.values < low) | (mark.values > high))
            heights, edges, _ = mark.get_data()
            assert heights @ np.diff(edges) == pytest.approx(1 - outside / len(mark.values))
            assert not outside or f"{outside:,} of {len(mark.values):,}" in notes
            assert heights.max() <= mark.axes.get_ylim()[1] or "cut off" in notes
        elif isinstance(mark, Line2D) and mark.get_transform() == mark.axes.transData:
            x, slack = mark.get_xydata()[:, 0], (high - low) / 100
            assert not np.any((x < low - slack) | (x > high + slack)) or "beyond" in notes


@pytest.mark.parametrize("name", bl.explore.__all__)
def test_explorer_at_the_ends_of_every_control(name, capsys):
    explorer = getattr(bl.explore, name)()
    assert_sound(explorer)
    assert not explorer.warnings
    assert explorer.alt
    first, axes = bytes(explorer.image.value), limits(explorer)
    for key, control in explorer.controls.items():
        default = control.value
        values = [value for value in ends(control) if value != pytest.approx(default)]
        for value in values if len(values) <= 6 else [values[0], values[-1]]:
            control.value = value
            assert_sound(explorer)
            assert bytes(explorer.image.value) != first, f"{key} = {value} changed nothing"
            if key in ("B", "seed"):
                assert limits(explorer) == axes
        control.value = default
        assert bytes(explorer.image.value) == first, f"{key} left a trace"
    assert capsys.readouterr() == ("", "")
    assert not plt.get_fignums()
