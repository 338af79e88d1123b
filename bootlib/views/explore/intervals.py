"""A hundred intervals from a hundred samples, stacked against the truth."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference.coverage import coverage
from bootlib.inference.intervals import TEXTBOOK
from bootlib.inference.statistics import correlation
from bootlib.views.live import Explorer, Frame, Numbers, controls
from bootlib.views.marks import stack, truth_line

SAMPLES = 100


class World(NamedTuple):
    """A population and its parameter. The axis reaches `below` and `above` it, over √n."""

    population: Any
    statistic: Callable[..., Any]
    truth: float
    label: str
    below: float
    above: float


def _worlds() -> dict[str, World]:
    def mean_of(draw: Callable[[np.random.Generator, int], Any], *reach: float) -> World:
        return World(draw, np.mean, 100, "mean (hours)", *reach)

    schools = datasets.law82()[["LSAT", "GPA"]]
    return {
        "exponential (skewed)": mean_of(lambda rng, n: rng.exponential(100, n), 550, 1000),
        "normal (symmetric)": mean_of(lambda rng, n: rng.normal(100, 20, n), 130, 130),
        "lognormal (very skewed)": mean_of(
            lambda rng, n: 100 * rng.lognormal(-0.5, 1, n), 650, 1600
        ),
        "law schools (correlation)": World(
            schools, correlation, correlation(schools), "correlation of LSAT and GPA", 5, 2.5
        ),
    }


def intervals() -> Explorer:
    """Explore how often each method's 95% interval holds the truth, and on which side it misses.

    Changing `method` or `B` keeps the same hundred samples; `seed` draws new ones.
    """
    worlds = _worlds()

    def scene(figure: Figure, population: str, n: int) -> Frame:
        source, statistic, truth, label, below, above = worlds[population]
        limits = truth - below / np.sqrt(n), truth + above / np.sqrt(n)
        ax = figure.add_subplot(xlim=limits, ylim=(SAMPLES + 2, -1))
        ax.set(xlabel=f"95% interval for the {label}", ylabel="Sample")
        ax.set_title("An honest 95% method misses about 5 in 100, on both sides")
        truth_line(ax, truth)

        def frame(method: str, B: int, seed: int) -> Numbers:
            study = coverage(
                source, statistic, n, SAMPLES, B, seed=seed, truth=truth, methods=method
            )
            stack(ax, study.intervals(method))
            row = study.table.loc[method]
            return {
                "Hold the truth": round(SAMPLES * row.coverage),
                "Too low": round(SAMPLES * row.too_low),
                "Too high": round(SAMPLES * row.too_high),
                "Median width": row.width,
            }

        return frame

    return Explorer(
        scene,
        "A hundred intervals, one above another, with the truth as a vertical line. "
        "Those that miss it are thicker and carry a cross.",
        method=controls.choice("Method", TEXTBOOK),
        population=controls.choice("Population", list(worlds)),
        n=controls.n(12, 10, 200),
        B=controls.B(1_000, 10_000),
        seed=controls.seed(),
    )
