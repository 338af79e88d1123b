"""Two independent groups: the bootstrap of their difference, beside the permutation test."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from bootlib.data import datasets
from bootlib.inference.resampling import bootstrap_difference
from bootlib.inference.statistics import sd
from bootlib.inference.support import validate
from bootlib.views.live import (
    Explorer,
    Frame,
    Numbers,
    controls,
    histogram_over_intervals,
    side_by_side,
)
from bootlib.views.marks import estimate_line, fit_axes, guide_line, histogram, interval_bar
from bootlib.views.style import GUIDE, SAMPLE

STATISTICS: dict[str, Callable[..., Any]] = {
    "mean": np.mean,
    "median": np.median,
    "standard deviation": sd,
}
BATCH = 500_000  # shuffled values held at once


def _shuffle(groups: list[np.ndarray], statistic: str, B: int, seed: int) -> Any:
    """SciPy's one-sided permutation test, which is exact once B allows every split."""
    function = STATISTICS[statistic]
    along = partial(np.std, ddof=1) if function is sd else function
    return stats.permutation_test(
        groups,
        lambda x, y, axis: along(x, axis=axis) - along(y, axis=axis),
        n_resamples=B,
        batch=max(1, BATCH // sum(map(len, groups))),
        alternative="greater",
        rng=seed,
    )


def difference(first: ArrayLike | None = None, second: ArrayLike | None = None) -> Explorer:
    """Explore the difference between two independent samples (default: the mice)."""
    names, unit = ["first", "second"], ""
    if first is None and second is None:
        mouse, names, unit = datasets.mouse(), ["treatment", "control"], " (days)"
        first, second = (mouse.days[mouse.group == name] for name in names)
    elif first is None or second is None:
        raise ValueError("Give two samples to compare, or none to explore the mice.")
    groups = [
        validate.column(values, "The explorer", f"the {name} sample")
        for values, name in zip([first, second], names, strict=True)
    ]

    def scene(figure: Figure, statistic: str) -> Frame:
        function = STATISTICS[statistic]
        resample = partial(bootstrap_difference, groups[0], groups[1], function)
        grid = side_by_side(figure, 1, 3)
        dots = figure.add_subplot(grid[0])
        for x, group in enumerate(groups):
            dots.plot([x] * len(group), group, "o", color=SAMPLE, markeredgecolor="white")
            if function is sd:  # a spread is a length on this axis, and not a place
                ends = group.mean() + sd(group) * np.array([-1, 1])
                dots.plot([x + 0.25] * 2, ends, "_-", color=GUIDE, linewidth=1, label="mean ± sd")
            else:
                dots.hlines(function(group), x - 0.3, x + 0.3, color=SAMPLE)
        dots.set_xticks([0, 1], names)
        dots.set(xlim=(-0.5, 1.5), ylabel="Survival (days)" if unit else "Value", title="The data")

        pilot, null = resample(seed=0), _shuffle(groups, statistic, 2_000, 0).null_distribution
        ax, strip = histogram_over_intervals(figure, ["95%"], grid[1])
        fit_axes(ax, pilot.replicates, null, include=pilot.interval(0.99), headroom=1.5)
        ax.set_title("Resampling keeps the gap; shuffling removes it")
        strip.set_xlabel(f"Difference in {statistic}, {names[0]} − {names[1]}{unit}")
        estimate_line(ax, pilot.estimate)
        for part in ax, strip:
            guide_line(part, 0)

        def frame(B: int, seed: int) -> Numbers:
            boot, test = resample(B, seed=seed), _shuffle(groups, statistic, B, seed)
            ends, null = boot.interval(), test.null_distribution
            histogram(ax, boot.replicates, label="each group resampled")
            histogram(ax, null, color=GUIDE, fill=False, label="labels shuffled")
            interval_bar(strip, 0, ends)
            return {
                "Estimate": boot.estimate,
                "Bootstrap se": boot.se,
                "95% default interval": ends,
                "Shuffles": len(null),
                "One-sided p": test.pvalue,
            }

        return frame

    return Explorer(
        scene,
        "The two groups as dots, beside two histograms of their difference: one from resampling "
        "each group, with its interval beneath, and one from shuffling the labels, around zero.",
        B=controls.B(2_000, 100_000),
        seed=controls.seed(),
        statistic=controls.choice("Statistic", list(STATISTICS)),
    )
