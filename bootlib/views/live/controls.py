"""The controls of an explorer. Each call makes a new widget."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets
from traitlets import observe


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "7.5em"},
        "layout": {"width": "390px", "max_width": "calc(100% - 4px)"},
    }


def whole(label: str, value: int, low: int, high: int) -> widgets.IntSlider:
    """A slider over the whole numbers from `low` to `high`."""
    return widgets.IntSlider(value, min=low, max=high, **_look(label))


class Ladder(widgets.SelectionSlider):
    """A slider that stops at round numbers. Code may set any whole number between its ends."""

    options: list[tuple[str, int]]

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and value is not None and self.options:
            stops = [stop for _, stop in self.options]
            value = min(max(round(value), stops[0]), stops[-1])
            if value not in stops:
                self.options = _labelled([*stops, value])
        super().__setattr__(name, value)


def _labelled(stops: Iterable[int]) -> list[tuple[str, int]]:
    return [(f"{stop:,}", stop) for stop in sorted(set(stops))]


def logarithmic(label: str, value: int, low: int, high: int) -> Ladder:
    """A slider over 10, 15, 20, 30, 50, 70, 100, 150 and so on, from `low` to `high`."""
    powers = range(len(str(high)))
    stops = [int(lead * 10**power) for power in powers for lead in (1, 1.5, 2, 3, 5, 7)]
    options = _labelled(stop for stop in [low, value, high, *stops] if low <= stop <= high)
    slider = Ladder(options=options, index=len(options) - 1, **_look(label))
    slider.value = value  # given at the start, the first stop would get no label
    return slider.add_class("bootlib-ladder")


def B(value: int = 10_000, high: int = 1_000_000) -> Ladder:
    """The number of resamples."""
    return logarithmic("Resamples B", value, 100, high)


def n(value: int, low: int, high: int) -> Ladder:
    """The size of the sample."""
    return logarithmic("Sample size n", value, low, high)


def seed() -> widgets.IntSlider:
    """The seed of the random numbers."""
    return whole("Seed", 1, 1, 100)


def level(value: float = 0.95) -> widgets.FloatSlider:
    """The confidence level. panel.js reads a typed 95 as 0.95."""
    slider = widgets.FloatSlider(value, min=0.5, max=0.99, step=0.01, **_look("Level"))
    return slider.add_class("bootlib-level")


class Menu(widgets.Dropdown):
    """A menu in which None may be an entry's value. A Dropdown would take it for no choice."""

    @observe("value")
    def _propagate_value(self, change: Any) -> None:
        if change.new in self._options_values:
            self.index = self._options_values.index(change.new)


def choice(label: str, options: Iterable[str] | Mapping[str, Any]) -> Menu:
    """A menu of names, or of `{name: value}`. It starts on the first."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    menu = Menu(options=listed, index=None, **_look(label))
    menu.index = 0  # given at the start, a first value of None is sometimes taken for no choice
    return menu
