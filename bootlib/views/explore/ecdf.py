"""An ECDF closing in on the population's CDF as the sample grows."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from bootlib.data import datasets
from bootlib.inference.ecdf import ECDF
from bootlib.views.live import Explorer, Frame, Numbers, controls
from bootlib.views.marks import padded, staircase
from bootlib.views.style import MISS, POPULATION, plain

LEVEL = 0.95
SMOOTH = {"normal": stats.norm(), "exponential": stats.expon(), "uniform": stats.uniform()}


def ecdf(data: ArrayLike | None = None) -> Explorer:
    """Explore the ECDF of n draws from a population. Your `data`, if given, become the first."""
    # A population is its CDF, its quantile function, and the name of what it measures.
    populations = {name: (law.cdf, law.ppf, "x") for name, law in SMOOTH.items()}
    schools = ECDF(datasets.law82().GPA)
    populations["82 law schools"] = (schools, schools.quantile, "GPA")
    if data is not None:
        own = ECDF(data)
        populations = {"your data": (own, own.quantile, plain(own.name or "x")), **populations}

    def scene(figure: Figure, population: str) -> Frame:
        cdf, quantile, name = populations[population]
        low, high = padded(quantile(np.array([1e-4, 1 - 1e-4])))
        x = np.linspace(low, high, 2000)
        ax = figure.add_subplot(xlim=(low, high), ylim=(-0.03, 1.03))
        ax.plot(x, cdf(x), color=POPULATION, linewidth=1.5, label="population CDF")
        ax.set(xlabel=name, ylabel="Share at or below")
        ax.set_title("The ECDF of n draws, and the CDF that they came from")

        def frame(n: int, seed: int) -> Numbers:
            draws = quantile(np.random.default_rng(seed).random(n))  # a larger n adds to them
            F = ECDF(draws)
            staircase(ax, F, low, high, LEVEL, label="ECDF of the sample")
            # The two are farthest apart at a jump of the ECDF, or just before one.
            at = np.concatenate([draws, np.nextafter(draws, -np.inf)])
            worst = at[np.argmax(np.abs(F(at) - cdf(at)))]
            ends = float(F(worst)), float(cdf(worst))
            ax.plot([worst, worst], ends, "_-", color=MISS, linewidth=3, label="largest gap")
            gap, margin = abs(ends[0] - ends[1]), F.margin(LEVEL)
            numbers: Numbers = {
                "Largest gap": gap,
                "Half-width of the band": margin,
                "Band holds the whole CDF": "yes" if gap <= margin else "no",
            }
            if beyond := int(np.sum((draws < low) | (draws > high))):
                numbers["Draws beyond the axis"] = beyond
            return numbers

        return frame

    return Explorer(
        scene,
        "The population's CDF with the staircase ECDF of a sample, its 95% DKW band, "
        "and the largest gap between the two marked.",
        n=controls.n(50, 5, 5000),
        seed=controls.seed(),
        population=controls.choice("Population", list(populations)),
    )
