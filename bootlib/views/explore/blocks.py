"""The block bootstrap of a series' mean, and what the length of the blocks does to it."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bootlib.data import datasets
from bootlib.inference.resampling import bootstrap
from bootlib.inference.schemes import Blocks
from bootlib.inference.support import validate
from bootlib.views.live import (
    Explorer,
    Frame,
    Numbers,
    controls,
    histogram_over_intervals,
    side_by_side,
)
from bootlib.views.live.effort import affordable_B
from bootlib.views.marks import estimate_line, fit_axes, histogram, interval_bar, padded
from bootlib.views.style import BOOTSTRAP, GUIDE, THEORY, plain

LONGEST = 100  # block on the slider
SHOWN = 120  # rows of the resample that is drawn
METHODS = {"percentile": "percentile", "default": "auto"}


def ideal_se(series: np.ndarray, length: int) -> float:
    """The block bootstrap's standard error of the mean, with unlimited resamples.

    A resample's total is a sum of independent block totals, the last of them cut short.
    """
    n = len(series)
    whole, rest = divmod(n, length)
    running = np.cumsum(np.concatenate([[0], np.tile(series - series.mean(), 2)]))
    full, short = (np.var(running[size : size + n] - running[:n]) for size in (length, rest))
    return float(np.sqrt(whole * full + short) / n)


def blocks(data: ArrayLike | None = None) -> Explorer:
    """Explore the block bootstrap of the mean of a series in time order (default: `hormone`)."""
    given = datasets.hormone().level if data is None else data
    series, name = validate.column(given, "blocks", least=6), getattr(given, "name", None)
    name = "value" if name is None else plain(name)
    lengths = range(1, min(len(series) // 2, LONGEST) + 1)
    ideal = [ideal_se(series, length) for length in lengths]
    B = affordable_B(len(series))
    pilot_B = B.value

    def scene(figure: Figure) -> Frame:
        left, right = side_by_side(figure, 1, 1)
        halves = left.subgridspec(2, 1)
        path, curve = figure.add_subplot(halves[0]), figure.add_subplot(halves[1])
        path.set(title="One resample, block by block", xlabel="Position", ylabel=name)
        path.set(xlim=(0, min(len(series), SHOWN) + 1), ylim=padded([series.min(), series.max()]))
        curve.set(title="Standard error by length", xlabel="Block length", ylabel="Bootstrap se")
        curve.set(xlim=(0, lengths[-1] + 1), ylim=(0, 1.35 * max(ideal) or 1))
        curve.locator_params(axis="x", integer=True, nbins=6)

        ax, strip = histogram_over_intervals(figure, list(METHODS), right)
        by_row = bootstrap(series, np.mean, B=pilot_B, seed=0)
        fit_axes(ax, by_row.replicates, include=by_row.estimate + max(ideal) * np.array([-5, 5]))
        histogram(ax, by_row.replicates, color=GUIDE, fill=False, label="single rows")
        estimate_line(ax, by_row.estimate)
        ax.set_title("Blocks against single rows")
        ax.locator_params(axis="x", nbins=5)
        strip.set_xlabel(f"Mean {name}")

        def frame(length: int, B: int, seed: int) -> Numbers:
            units = Blocks(length).units(series)
            [rows] = units.rows(units.draw(np.random.default_rng(seed), 1))
            shown = np.column_stack([np.arange(1, len(rows) + 1), series[rows]])[:SHOWN]
            gapped = np.insert(shown, np.arange(length, len(shown), length), np.nan, axis=0)
            path.plot(*gapped.T, ".-", color=BOOTSTRAP, linewidth=1.2)

            boot = bootstrap(series, np.mean, B=B, seed=seed, scheme=Blocks(length))
            curve.plot(lengths[:length], ideal[:length], color=THEORY, label="unlimited resamples")
            curve.plot(length, boot.se, "o", color=BOOTSTRAP, markersize=8)
            histogram(ax, boot.replicates, label="blocks")
            numbers: Numbers = {"Blocks": boot.n, "Block se": boot.se, "Single-row se": ideal[0]}
            for row, (label, method) in enumerate(METHODS.items()):
                numbers[f"95% {label} interval"] = ends = boot.interval(0.95, method)
                interval_bar(strip, row, ends)
            return numbers

        return frame

    return Explorer(
        scene,
        "One resample made of blocks; the standard error at each block length up to this one; and "
        "histograms of the means by blocks and by single rows, with two intervals beneath.",
        length=controls.whole("Block length", 3, 1, lengths[-1]),
        B=B,
        seed=controls.seed(),
    )
