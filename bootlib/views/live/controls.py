"""The controls of an explorer. Each call makes a new widget."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "7.5em"},
        "layout": {"width": "390px", "max_width": "98%"},
    }


def whole(label: str, value: int, low: int, high: int) -> widgets.IntSlider:
    """A slider over the whole numbers from `low` to `high`."""
    return widgets.IntSlider(value, min=low, max=high, **_look(label))


def logarithmic(label: str, value: int, low: int, high: int) -> widgets.FloatLogSlider:
    """A slider over whole numbers, with about ten steps to each power of ten."""
    start, stop = math.log10(low), math.log10(high)
    step = (stop - start) / math.ceil(round(10 * (stop - start), 6))
    # No thousands separator: the number can be typed over, and "20,000" would be read as 20.
    return widgets.FloatLogSlider(
        value=value, min=start, max=stop, step=step, readout_format=".0f", **_look(label)
    )


def B(value: int = 10_000, high: int = 1_000_000) -> widgets.FloatLogSlider:
    """The number of resamples."""
    return logarithmic("Resamples B", value, 100, high)


def n(value: int, low: int, high: int) -> widgets.FloatLogSlider:
    """The size of the sample."""
    return logarithmic("Sample size n", value, low, high)


def seed() -> widgets.IntSlider:
    """The seed of the random numbers."""
    return whole("Seed", 1, 1, 100)


def level(value: float = 0.95) -> widgets.FloatSlider:
    """The confidence level."""
    return widgets.FloatSlider(value, min=0.5, max=0.99, step=0.01, **_look("Level"))


def choice(label: str, options: Iterable[str] | Mapping[str, Any]) -> widgets.Dropdown:
    """A menu of names, or of `{name: value}`. It starts on the first."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(options=listed, **_look(label))


def setting(control: widgets.ValueWidget) -> Any:
    """The value of a control as an explorer uses it."""
    return round(control.value) if isinstance(control, widgets.FloatLogSlider) else control.value
