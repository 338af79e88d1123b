"""The plots of the course. Each draws on `ax`, or on a new pyplot figure, and returns the Axes."""

from collections.abc import Iterable, Mapping
from itertools import cycle

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bootlib.inference.coverage import Study
from bootlib.inference.ecdf import ECDF
from bootlib.inference.regression.fit import Fit
from bootlib.inference.results import Interval, Result, VectorResult
from bootlib.views import marks
from bootlib.views.output import show
from bootlib.views.style import (
    BOOTSTRAP,
    GUIDE,
    MISS,
    POPULATION,
    SAMPLE,
    THEORY,
    plain,
    use_style,
)

__all__ = [
    "BOOTSTRAP",
    "GUIDE",
    "MISS",
    "POPULATION",
    "SAMPLE",
    "THEORY",
    "coverage",
    "ecdf",
    "errors",
    "histogram",
    "intervals",
    "replicates",
    "residuals",
    "show",
    "use_style",
]


def _axes(ax: Axes | None, title: str | None, default: str, height: float = 3.8) -> Axes:
    if ax is None:
        _, ax = plt.subplots(figsize=(7.5, height), layout="constrained")
    if title is not None or not (ax.get_title() or ax.get_title("left")):
        ax.set_title(default if title is None else plain(title))
    return ax


def ecdf(
    data: ArrayLike | ECDF,
    band: float | None = None,
    *,
    color: str = SAMPLE,
    label: str = "ECDF",
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The ECDF of some data and, if `band` is a level such as 0.95, its DKW band."""
    F = data if isinstance(data, ECDF) else ECDF(data)
    ax = _axes(ax, title, "The empirical distribution function")
    low, high = marks.padded([F.values[0], F.values[-1]])
    marks.staircase(ax, F, low, high, band, color=color, label=plain(label))
    ax.set(xlabel=plain(F.name or "x"), ylabel="Share at or below")
    ax.legend(loc="upper left")
    return ax


def histogram(
    values: ArrayLike,
    *,
    color: str = BOOTSTRAP,
    fill: bool = True,
    label: str = "",
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A density histogram of any values, free of the comb that rounded data give `plt.hist`.

    A second call with the same `ax` adds to the first. Far outliers are counted in the legend.
    """
    ax = _axes(ax, title, "")
    shown, top = (ax.get_xlim(), ax.get_ylim()[1]) if ax.has_data() else ((), 0)
    marks.fit_axes(ax, values, headroom=1.15)
    bars = marks.histogram(ax, values, color=color, fill=fill, label=plain(label))
    ends = [*shown, *ax.get_xlim()]
    ax.set(xlim=(min(ends), max(ends)), ylim=(0, max(top, ax.get_ylim()[1])))
    if bars.beyond:
        note = f"{bars.beyond:,} of {len(bars.values):,} too far out to draw"
        bars.set_label(f"{plain(label)} ({note})" if label else note)
    ax.set_xlabel(ax.get_xlabel() or plain(getattr(values, "name", None) or "Value"))
    if label or bars.beyond:
        ax.legend()
    return ax


def _one_statistic(boot: Result) -> None:
    if isinstance(boot, VectorResult):
        example = f"boot[{boot.names[0]!r}]"
        raise ValueError(f"This result holds several statistics. Plot one, as in {example}.")


def errors(boot: Result, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """A histogram of the bootstrap errors: each replicate minus the estimate."""
    _one_statistic(boot)
    ax = histogram(boot.errors, ax=_axes(ax, title, f"{boot.B:,} bootstrap errors"))
    marks.guide_line(ax, 0)
    ax.set_xlabel(f"Error in {plain(boot.name)} (replicate − estimate)")
    return ax


def replicates(
    boot: Result,
    interval: Iterable[float] | None = None,
    mark: float | Mapping[str, float] | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A histogram of the replicates, with the estimate.

    `interval` is drawn as a bar. `mark` is a value to compare with, or `{label: value}`.
    """
    _one_statistic(boot)
    ax = histogram(boot.replicates, ax=_axes(ax, title, f"{boot.B:,} bootstrap replicates"))
    if not isinstance(mark, Mapping):
        mark = {} if mark is None else {f"{mark:g}": mark}
    ends = [] if interval is None else list(interval)
    ax.set_xlim(marks.padded([*ax.get_xlim(), *ends, *mark.values()]))
    marks.estimate_line(ax, boot.estimate)
    for (label, value), dashes in zip(mark.items(), cycle(["--", ":", "-."])):
        marks.guide_line(ax, value, plain(label)).set(linestyle=dashes)
    if interval is not None:
        label = "interval"
        if isinstance(interval, Interval):
            label = f"{100 * interval.level:g}% {interval.method} interval"
        marks.interval_bar(ax, 0.05 * ax.get_ylim()[1], ends, label=label)
    ax.set_xlabel(plain(boot.name))
    ax.legend()
    return ax


def intervals(
    named: Mapping[str, Iterable[float]],
    truth: float | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A few intervals on one scale, given as `{label: interval}`."""
    if not named:
        raise ValueError("There are no intervals to draw. Give them as {label: interval}.")
    ax = _axes(ax, title, "Intervals compared", height=1.3 + 0.4 * len(named))
    ends = [end for interval in named.values() for end in interval]
    ax.set_xlim(marks.padded(ends if truth is None else [*ends, truth]))
    marks.name_rows(ax, [plain(label) for label in named])
    for row, interval in enumerate(named.values()):
        formula = getattr(interval, "method", "") in ("CLT", "t")
        marks.interval_bar(ax, row, interval, color=THEORY if formula else BOOTSTRAP)
    if truth is not None:
        marks.truth_line(ax, truth)
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_xlabel("Value of the parameter")
    return ax


def coverage(
    study: Study, method: str, *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """The first hundred intervals of a coverage study. Those that miss the truth carry a cross."""
    table = study.intervals(method).head(100)
    tally = f"{table.covers.sum()} of {len(table)} {method} intervals hold the truth"
    ax = _axes(ax, title, tally, height=4.8)
    ax.set(xlim=marks.padded([*table.low, *table.high, study.truth]), ylim=(len(table) + 2, -1))
    marks.stack(ax, table)
    marks.truth_line(ax, study.truth)
    ax.set(xlabel=f"{100 * study.level:g}% interval", ylabel="Sample")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def residuals(fit: Fit, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """A regression's residuals against its fitted values."""
    ax = _axes(ax, title, "Residuals against fitted values")
    ax.axhline(0, color=GUIDE, linestyle="--", linewidth=1.5)
    ax.plot(fit.fitted, fit.residuals, "o", color=SAMPLE, markeredgecolor="white")
    ax.set(xlabel="Fitted value", ylabel="Residual")
    return ax
