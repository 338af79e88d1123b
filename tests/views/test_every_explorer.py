"""What every explorer promises. A new name in `bl.explore.__all__` is tested with the rest."""

import io

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.text import Text

import bootlib as bl
from bootlib.views.live.layout import Screen
from bootlib.views.live.player import MOST, Player, Step
from bootlib.views.marks import Histogram

MAY_GROW = ["blocks", "failures", "intervals"]  # to hold an interval that is long by luck


def ends(control):
    if isinstance(control, Player):
        return [Step(0, 1), Step(1), Step(MOST)]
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
    np.testing.assert_array_equal(np.round(255 * shown), explorer.canvas.pixels[..., :3])
    notes = " ".join(explorer.notes)
    for mark in explorer.canvas.foreground:
        low, high = sorted(mark.axes.get_xlim())
        if isinstance(mark, Histogram):
            outside = np.sum((mark.values < low) | (mark.values > high))
            heights, edges, _ = mark.get_data()
            assert heights @ np.diff(edges) == pytest.approx(1 - outside / len(mark.values))
            assert not outside or f"{outside:,} of {len(mark.values):,}" in notes
            assert heights.max() <= mark.axes.get_ylim()[1]
        elif isinstance(mark, Line2D) and mark.get_transform() == mark.axes.transData:
            x, slack = mark.get_xydata()[:, 0], (high - low) / 100
            assert not np.any((x < low - slack) | (x > high + slack))


@pytest.mark.parametrize("name", bl.explore.__all__)
def test_explorer_at_the_ends_of_every_control(name, capsys):
    explorer = getattr(bl.explore, name)()
    explorer.fit_to(Screen(density=1))
    if name == "steps":
        explorer.controls["step"].value = Step(2)  # before any draw, the seed changes nothing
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
            if key in ("B", "seed") and name not in MAY_GROW:
                assert limits(explorer) == axes
        control.value = default
        assert bytes(explorer.image.value) == first, f"{key} left a trace"
    assert capsys.readouterr() == ("", "")
    assert not plt.get_fignums()


@pytest.mark.parametrize("name", bl.explore.__all__)
def test_no_text_runs_off_a_narrow_figure(name):
    explorer = getattr(bl.explore, name)()
    if name == "steps":
        explorer.controls["step"].value = Step(MOST)
    explorer.fit_to(Screen(280, 1))
    figure = explorer.canvas.figure
    texts = [text for ax in figure.axes for text in [*ax.texts, ax.xaxis.label, ax.yaxis.label]]
    titles = [each for ax in figure.axes for each in ax.get_children() if isinstance(each, Text)]
    for part in [*texts, *titles, *figure.legends]:
        box = part.get_window_extent()
        assert not box.width or -1 <= box.x0 < box.x1 <= 281, part


@pytest.mark.parametrize("name", ["mean", "correlation", "capm"])
def test_a_hundred_resamples_fit_the_same_axes_for_every_seed(name):
    explorer = getattr(bl.explore, name)()
    explorer.fit_to(Screen(density=1))
    tops = [ax.get_ylim() for ax in explorer.canvas.figure.axes]
    explorer.controls["B"].value = 100
    for seed in range(1, 101):
        explorer.canvas.compose(explorer.settings()[1] | {"seed": seed})
        for bars in explorer.canvas.foreground:
            assert not isinstance(bars, Histogram) or bars.heights.max() <= bars.axes.get_ylim()[1]
        assert [ax.get_ylim() for ax in explorer.canvas.figure.axes] == tops, seed


@pytest.mark.parametrize(
    ("name", "control", "values"),
    [("blocks", "length", [12, 16, 24]), ("intervals", "method", ["studentized"])],
)
def test_no_interval_runs_off_at_a_setting_that_a_lesson_names(name, control, values):
    explorer = getattr(bl.explore, name)()
    for value in values:
        explorer.controls[control].value = value
        assert_sound(explorer)
        assert not [note for note in explorer.notes if "Part of" in note]
