"""Bootstrap errors beside the real ones, in worlds where the two disagree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference.ecdf import ECDF
from bootlib.inference.resampling import bootstrap
from bootlib.inference.results import Result
from bootlib.views.live import Explorer, Frame, Numbers, controls, histogram_over_intervals
from bootlib.views.marks import guide_line, interval_bar
from bootlib.views.style import BOOTSTRAP, POPULATION

SAMPLES = 10_000  # drawn from the population, to find the real errors
OTHER_SEEDS = range(101, 113)  # for the samples in the background, beyond the slider's reach
PALE = to_hex(0.35 * np.array(to_rgb(BOOTSTRAP)) + 0.65)  # opaque, since it is painted twice
MIDDLE = [0.025, 0.975]
STREAM = 228  # with which seed 1, the first that a student sees, is not a freak sample


@dataclass(frozen=True)
class World:
    """A known population, and the statistic that estimates its parameter."""

    title: str
    quantity: str
    draw: Callable[[np.random.Generator, Any], np.ndarray]
    statistic: Callable[..., Any]
    truth: float

    def real_errors(self, n: int) -> np.ndarray:
        """The errors of the estimates from many samples of size n."""
        rng = np.random.default_rng(0)
        parts = [self.statistic(self.draw(rng, (SAMPLES // 10, n)), axis=1) for _ in range(10)]
        return np.concatenate(parts) - self.truth

    def bootstrap(self, n: int, B: int, seed: int) -> Result:
        """Draw one sample and bootstrap it."""
        rng = np.random.default_rng([STREAM, seed])
        return bootstrap(self.draw(rng, n), self.statistic, B, seed=rng, vectorized=True)


def worlds() -> dict[str, World]:
    """The populations of lesson 8, after one in which nothing is wrong."""
    gpa = datasets.law82().GPA.to_numpy()
    replies = np.where(gpa > np.median(gpa), 0.9, 0.3)
    return {
        "none": World(
            "No failure: the mean of a normal population",
            "mean",
            lambda rng, size: rng.normal(100, 15, size),
            np.mean,
            100.0,
        ),
        "maximum": World(
            "The maximum of the serial numbers",
            "largest serial number",
            lambda rng, size: rng.uniform(0, 1000, size),
            np.max,
            1000.0,
        ),
        "tiny sample": World(
            "A tiny sample: the mean of a few skewed values",
            "mean gap (hours)",
            lambda rng, size: rng.exponential(100, size),
            np.mean,
            100.0,
        ),
        "infinite variance": World(
            "Infinite variance: the mean of Pareto claims",
            "mean claim (£1,000s)",
            lambda rng, size: 1 + rng.pareto(1.5, size),
            np.mean,
            3.0,
        ),
        "tied median": World(
            "Ties: the median of ratings",
            "median rating (stars)",
            lambda rng, size: rng.choice([1, 2, 3, 4, 5], size, p=[0.1, 0.1, 0.25, 0.35, 0.2]),
            np.median,
            4.0,
        ),
        "biased sample": World(
            "A biased sample: the mean of the schools that reply",
            "mean GPA (grade points)",
            lambda rng, size: rng.choice(gpa, size, p=replies / replies.sum()),
            np.mean,
            gpa.mean(),
        ),
    }


def _curve(ax: Axes, errors: np.ndarray, also_beyond: bool = True, **style: Any) -> None:
    """Draw the ECDF of some errors. Unlike a histogram, it shows a pile of ties as it is."""
    x = np.linspace(*ax.get_xlim(), 800)
    if also_beyond:  # for when an unusual sample lengthens the axis
        x = np.union1d(x, np.outer(np.geomspace(1, 1_000, 100), x[[0, -1]]))
    ax.plot(x, ECDF(errors)(x), drawstyle="steps-post", **style)


def failures() -> Explorer:
    """Explore how the bootstrap fails. The populations are built in, so that the truth is known."""

    def scene(figure: Figure, failure: World, n: int) -> Frame:
        real = failure.real_errors(n)
        others = [failure.bootstrap(n, 1_000, seed).errors for seed in OTHER_SEEDS]
        ax, strip = histogram_over_intervals(figure, ["bootstrap", "real"])
        typical = np.median(np.quantile(others, MIDDLE, axis=1), axis=1)
        reach = 1.7 * (np.abs([*np.quantile(real, MIDDLE), *typical]).max() or 1)
        ax.set(xlim=(-reach, reach), ylim=(-0.03, 1.03), ylabel="Share at or below")
        ax.set_title(failure.title)
        strip.set_xlabel(f"Error in the {failure.quantity}; each bar spans the middle 95%")
        guide_line(ax, 0)
        _curve(ax, real, color=POPULATION, label="real errors")
        for errors in others:
            _curve(
                ax, errors, color=PALE, linewidth=1, zorder=1, label="bootstraps of other samples"
            )
        interval_bar(strip, 1, np.quantile(real, MIDDLE), color=POPULATION)

        def frame(B: int, seed: int) -> Numbers:
            boot = failure.bootstrap(n, B, seed)
            ends = boot.interval(0.95, "percentile")
            middle = np.quantile(boot.errors, MIDDLE)
            if (farthest := abs(middle).max()) > reach:  # an unusual sample
                ax.set_xlim(-1.1 * farthest, 1.1 * farthest)
            _curve(
                ax,
                boot.errors,
                also_beyond=False,
                color=BOOTSTRAP,
                linewidth=2.5,
                label="bootstrap of this sample",
            )
            interval_bar(strip, 0, middle)
            return {
                "Truth": failure.truth,
                "Estimate": boot.estimate,
                "Bootstrap se": boot.se,
                "95% percentile interval": ends,
                "Holds the truth": "yes" if failure.truth in ends else "no",
            }

        return frame

    return Explorer(
        scene,
        "The cumulative distribution of the real errors, with those of the bootstrap errors from "
        "this sample and from 12 others. Where the bootstrap works, the curves lie together.",
        failure=controls.choice("Failure", worlds()),
        n=controls.n(50, 3, 1_000),
        B=controls.B(10_000, 100_000),
        seed=controls.seed(),
    )
