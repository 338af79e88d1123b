"""The machinery that all explorers share, on a toy."""

import base64
import threading
import warnings

import matplotlib as mpl
import numpy as np
import pytest

from bootlib.views.live import Explorer, controls, readout
from bootlib.views.marks import histogram


def toy(act=lambda ax, seed: None):
    staged = []

    def scene(figure, shape):
        staged.append(shape)
        ax = figure.add_subplot(xlim=(0, 1), ylim=(0, 2))

        def frame(B, seed):
            act(ax, seed)
            return {"<i>B</i>": B, "shape": shape}

        return frame

    shape = controls.choice("Shape", ["<b>", "flat"])
    explorer = Explorer(scene, "A <toy>.", B=controls.B(), seed=controls.seed(), shape=shape)
    return explorer, staged


def test_only_the_scenes_own_controls_redraw_the_background():
    explorer, staged = toy()
    explorer.controls["B"].value = 1234.4
    explorer.controls["seed"].value = 2
    assert staged == ["<b>"]
    explorer.controls["shape"].value = "flat"
    assert staged == ["<b>", "flat"]
    assert explorer.numbers == {"<i>B</i>": 1234, "shape": "flat"}


def test_a_logarithmic_slider_stops_at_round_numbers_and_keeps_code_within_its_ends():
    slider = controls.n(12, 4, 82)
    assert [stop for _, stop in slider.options] == [4, 5, 7, 10, 12, 15, 20, 30, 50, 70, 82]
    for asked, got in [(41, 41), (1e3, 82), (0, 4)]:
        slider.value = asked
        assert (slider.value, slider.label) == (got, str(got))


def test_a_menu_whose_first_value_is_none_starts_on_it():
    menu = controls.choice("Leave out", {"nothing": None, "row 1": 0})
    assert (menu.index, menu.label, menu.value) == (0, "nothing", None)


def test_the_legend_follows_the_labels_of_the_frame():
    explorer, _ = toy(lambda ax, seed: ax.bar([0.5], [1], 0.1, label=f"seed {seed}"))
    explorer.controls["seed"].value = 2
    (legend,) = explorer.canvas.figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["seed 2"]


def test_warnings_and_errors_go_to_the_readout_as_text_and_then_clear(recwarn):
    def act(ax, seed):
        if seed == 2:
            warnings.warn("<u>careful", stacklevel=1)
        if seed == 3:
            raise ValueError("<u>impossible")

    explorer, _ = toy(act)
    assert "&lt;i&gt;B" in explorer.readout.value and "<b>&lt;b&gt;" in explorer.readout.value
    explorer.controls["seed"].value = 2
    assert "&lt;u&gt;careful" in explorer.readout.value
    explorer.controls["seed"].value = 3
    assert "&lt;u&gt;impossible" in explorer.readout.value
    assert (explorer.numbers, explorer.image.layout.visibility) == ({}, "hidden")
    explorer.controls["seed"].value = 4
    assert (explorer.warnings, explorer.image.layout.visibility) == ([], None)
    assert not recwarn


@pytest.mark.parametrize(
    ("draw", "note"),
    [
        (lambda ax, x: histogram(ax, [*np.linspace(0, 1, 999), x]), "1 of 1,000"),
        (lambda ax, x: histogram(ax, np.linspace(0, 0.5 / x**2, 999).clip(0, 2)[:500]), "cut off"),
        (lambda ax, x: ax.plot([0, x], [1, 1], label="line"), "beyond the axes (line)"),
        (lambda ax, x: ax.axvline(x), "beyond the axes"),
        (lambda ax, x: ax.scatter([x], [1]), "beyond the axes"),
        (lambda ax, x: ax.hlines([1], 0, x), "beyond the axes"),
        (lambda ax, x: ax.bar([x], [1], 0.1), "beyond the axes"),
    ],
)
def test_whatever_is_clipped_is_announced(draw, note):
    explorer, _ = toy(lambda ax, seed: draw(ax, seed / 2))
    assert explorer.notes == []
    explorer.controls["seed"].value = 3
    assert note in explorer.readout.value


def test_a_slow_update_shows_a_sign_until_it_ends():
    signed = threading.Event()
    explorer, _ = toy(lambda ax, seed: seed == 2 and signed.wait(30))
    explorer.sign.observe(lambda change: "Working" in change.new and signed.set(), "value")
    explorer.controls["seed"].value = 2
    assert signed.is_set()
    assert explorer.sign.value == ""


def test_display_is_the_widget_then_a_still_with_alt_text(monkeypatch):
    shown = []
    monkeypatch.setattr("bootlib.views.live.explorer.display", shown.append)
    before = dict(mpl.rcParams)
    toy()[0]._ipython_display_()
    live, still = shown
    assert list(live.forms) == ["application/vnd.jupyter.widget-view+json"]
    assert "Resamples B = 10,000, Seed = 1, Shape = <b>" in repr(live)
    assert base64.b64decode(still.forms["image/png"]).startswith(b"\x89PNG")
    assert still.metadata["image/png"]["alt"] == repr(still) == "A <toy>."
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((1000.12, 1000.34), "1,000.120 to 1,000.340"),
        ((-np.inf, 2), "-inf to 2"),
        ((0.0, 0.0), "0.000 to 0.000"),
        ((-0.00812, 0.0066), "-0.008120 to 0.006600"),
    ],
)
def test_the_ends_of_an_interval_are_told_apart(value, text):
    assert readout.written(value) == text
