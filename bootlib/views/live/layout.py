"""Arranging an explorer's figure for the room that the window gives it."""

from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from bootlib.views.marks import name_rows

SIZE = (8.4, 4.0)  # inches, at 100 points of the screen to an inch
NARROWEST, SHRINKS_TO = 280, 700  # points; below the second, the panels go one above another


class Screen(NamedTuple):
    """The width to draw at, in the screen's points, and the pixels to each point."""

    width: int = round(100 * SIZE[0])
    density: float = 2

    @classmethod
    def reported(cls, text: str) -> "Screen":
        """The screen that suits what panel.js has measured.

        >>> Screen.reported("760 1.25"), Screen.reported("395 3")
        (Screen(width=840, density=1.25), Screen(width=380, density=2))
        """
        room, density = map(float, text.split())
        width = cls().width if room >= SHRINKS_TO else max(NARROWEST, 20 * int((room - 4) // 20))
        return cls(width, min(max(density, 1), 2))


def is_narrow(figure: Figure) -> bool:
    """Whether a figure has room for only one panel across."""
    return 100 * figure.get_figwidth() < SHRINKS_TO


def side_by_side(figure: Figure, *widths: float) -> list[SubplotSpec]:
    """Places for some panels: in a row with these relative widths, or in a column if narrow."""
    if is_narrow(figure):
        figure.set_figheight(3.3 * len(widths))
        grid = figure.add_gridspec(len(widths), 1)
    else:
        grid = figure.add_gridspec(1, len(widths), width_ratios=widths)
    return [grid[k] for k in range(len(widths))]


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


def wrap_text(figure: Figure) -> None:
    """Let titles and labels run on to a second line, and not off the edge."""
    for ax in figure.axes:
        for text in ax.get_children():
            if hasattr(text, "set_wrap"):
                text.set_wrap(True)
        ax.xaxis.label.set_wrap(True)
    for text in figure.texts:
        text.set_wrap(True)


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Put one legend under the whole figure."""
    if entries:
        columns = len(entries) if len(entries) <= 5 else 3
        if is_narrow(figure):
            columns = max(1, int(figure.get_figwidth() / (0.55 + 0.075 * max(map(len, entries)))))
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def legend_entries(figure: Figure) -> dict[str, Any]:
    """The labelled marks of a figure, one for each label."""
    pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in figure.axes)
    return {label: mark for pair in pairs for mark, label in pair}
