"""The bootstrap distribution of a mean, with the basic and CLT intervals."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from bootlib.data import datasets
from bootlib.inference.classical import clt_interval
from bootlib.inference.resampling import bootstrap
from bootlib.views.live import Explorer, Frame, Numbers, controls, histogram_over_intervals
from bootlib.views.marks import estimate_line, fit_axes, histogram, interval_bar
from bootlib.views.style import THEORY, plain


def mean(data: ArrayLike | None = None) -> Explorer:
    """Explore the bootstrap of the mean of one column of numbers (default: law-school GPA)."""
    sample = datasets.law().GPA if data is None else data
    name = getattr(sample, "name", None)

    def scene(figure: Figure) -> Frame:
        pilot = bootstrap(sample, np.mean, seed=0)
        clt_se = np.std(np.ravel(sample), ddof=1) / np.sqrt(pilot.n)
        ax, strip = histogram_over_intervals(figure, ["basic", "CLT"])
        widest = [*pilot.interval(0.99, "basic"), *clt_interval(sample, 0.999)]
        fit_axes(ax, pilot.replicates, include=widest)
        ax.set_title("The means of B resamples")
        strip.set_xlabel("Mean" if name is None else f"Mean {plain(name)}")
        if pilot.se > 0:
            x = np.linspace(*ax.get_xlim(), 200)
            curve = stats.norm.pdf(x, pilot.estimate, clt_se)
            ax.plot(x, curve, color=THEORY, label="normal curve of the CLT")
        estimate_line(ax, pilot.estimate, "mean of the sample")

        def frame(B: int, seed: int, level: float) -> Numbers:
            boot = bootstrap(sample, np.mean, B=B, seed=seed)
            basic, clt = boot.interval(level, "basic"), clt_interval(sample, level)
            histogram(ax, boot.replicates, label="means of the resamples")
            interval_bar(strip, 0, basic)
            interval_bar(strip, 1, clt, color=THEORY)
            return {
                "Estimate": boot.estimate,
                "Bootstrap se": boot.se,
                "CLT se": clt_se,
                f"{100 * level:g}% basic interval": basic,
                f"{100 * level:g}% CLT interval": clt,
            }

        return frame

    alt = (
        "A histogram of the means of the resamples, with the CLT's normal curve over it "
        "and the basic and CLT intervals as bars beneath."
    )
    return Explorer(scene, alt, B=controls.B(), seed=controls.seed(), level=controls.level(0.90))
