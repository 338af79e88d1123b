"""The bootstrap of a mean closing in on the ideal bootstrap, which is not the truth."""

import numpy as np
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference.resampling import bootstrap
from bootlib.views.live import Explorer, Frame, Numbers, controls, side_by_side
from bootlib.views.style import BOOTSTRAP, POPULATION, THEORY

FEWEST, MOST = 30, 1_000_000  # resamples, at the two ends of the axis


def _error_cdf(gpa: np.ndarray, n: int, x: np.ndarray) -> np.ndarray:
    """The exact CDF, at `x`, of the error in the mean of n draws from two-decimal values."""
    chances = np.bincount(np.rint(100 * (gpa - gpa.min())).astype(int)) / len(gpa)
    size = n * len(chances)
    total = np.fft.irfft(np.fft.rfft(chances, size) ** n, size)  # n convolutions at once
    errors = gpa.min() + np.arange(size) / (100 * n) - gpa.mean()
    return np.append(0, total.cumsum())[np.searchsorted(errors, x, "right")]


def _running_se(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some counts up to B, and the standard error from the first so many resamples."""
    counts = np.unique(np.geomspace(FEWEST, len(errors), 300).round().astype(int))
    sums, squares = errors.cumsum()[counts - 1], (errors**2).cumsum()[counts - 1]
    return counts, np.sqrt((squares - sums**2 / counts) / (counts - 1))


def resamples() -> Explorer:
    """Explore what B and n each do for the bootstrap of the law schools' mean GPA.

    `seed` changes the resamples and `sample` the schools. Sample 1 starts with the course's 15.
    """
    population, ours = datasets.law82().GPA.to_numpy(), datasets.law().GPA.to_numpy()

    def scene(figure: Figure, n: int) -> Frame:
        true_se = population.std() / np.sqrt(n)
        x = np.linspace(-4, 4, 600) * true_se
        left, right = map(figure.add_subplot, side_by_side(figure, 1, 1))
        left.plot(x, _error_cdf(population, n, x), color=POPULATION, linewidth=1.5, label="truth")
        left.set(xlim=(x[0], x[-1]), ylim=(-0.03, 1.03), title="Distribution of the errors")
        left.set(xlabel="Error in the mean GPA (grade points)", ylabel="Share at or below")
        left.locator_params(axis="x", nbins=5)
        right.axhline(1, color=POPULATION, linewidth=1.5)
        right.set(xscale="log", xlim=(FEWEST, MOST), ylim=(0.4, 1.7))
        right.set(xlabel="Resamples so far (log scale)", ylabel="se ÷ true se")
        right.set_title("Standard error")

        def frame(B: int, seed: int, sample: int) -> Numbers:
            drawn = np.random.default_rng(sample).choice(population, n)  # a larger n adds to them
            gpa = np.append(ours, drawn)[:n] if sample == 1 else drawn
            boot = bootstrap(gpa, np.mean, B=B, seed=seed)
            ideal_se = gpa.std() / np.sqrt(n)
            shares = np.searchsorted(np.sort(boot.errors), x, "right") / B
            counts, running = _running_se(boot.errors)
            left.plot(x, shares, color=BOOTSTRAP, label="B resamples")
            left.plot(x, _error_cdf(gpa, n, x), "--", color=THEORY, label="ideal bootstrap")
            right.plot(counts, running / true_se, color=BOOTSTRAP)
            right.axhline(ideal_se / true_se, linestyle="--", color=THEORY)
            return {
                "Bootstrap se": boot.se,
                "Ideal se": ideal_se,
                "True se": true_se,
                "Monte Carlo error": f"{(boot.se - ideal_se) / true_se:+.1%} of true se",
                "Sampling error": f"{(ideal_se - true_se) / true_se:+.1%} of true se",
            }

        return frame

    return Explorer(
        scene,
        "Left: the ECDF of the bootstrap errors, with the CDFs of the ideal bootstrap and of the "
        "true errors. Right: the standard error as resamples accumulate, with the ideal "
        "bootstrap's and the true one.",
        B=controls.B(200, MOST),
        n=controls.n(15, 10, 500),
        seed=controls.seed(),
        sample=controls.whole("Sample", 1, 1, 100),
    )
