"""Exercises of lesson 8: where the bootstrap fails, and the repairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bootlib.course.answers import as_array
from bootlib.course.mistakes import wrong_levels
from bootlib.course.probes import named_interval
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import (
    Between,
    Replicates,
    between,
    near,
    proportion,
    replicates_like,
    replicates_with,
)

exercise(
    "top_three_chance",
    hint="What is the chance that one draw misses all three? And that all 50 draws do?",
    explanation="""
        A resample misses all three with probability $(47/50)^{50} = 0.045$. So 95% of the
        replicates are one of just three numbers, and the other 47 tanks hardly get a say.
    """,
    solution="chance = 1 - (47 / 50) ** 50",
    expected=lambda: proportion(1 - (47 / 50) ** 50, 10_000),  # a simulation is fair too
    mistakes={
        (lambda: near((47 / 50) ** 50, 0.008)): "That is the chance of missing all three.",
        (lambda: near(3 / 50, 0.001)): "That is for one draw. A resample makes 50.",
        (lambda: near((1 - (49 / 50) ** 50) ** 3, 0.02)): """
            That is about the chance of drawing all three. Any one of them is enough.""",
        proportion(1 - (48 / 50) ** 50, 10_000): """
            That is for the two largest. The third counts too.""",
        proportion(1 - (49 / 50) ** 50, 10_000): """
            That is for the largest alone. Any of three will do.""",
        1 - (47 / 50) ** 3: "That is for three draws. A resample makes 50.",
    },
)


def _subsample_se(data: np.ndarray, m: int, B: int, replace: bool = False) -> Between:
    """The sd of B means of m values, times the square root of m / n."""
    n = len(data)
    shrink = 1 if replace else (n - m) / (n - 1)
    return replicates_with(0, np.sqrt(data.var() / n * shrink), B).sd


exercise(
    "subsample_se",
    hint="""
        `rng.choice(data, m, replace=False)` draws one subsample. A mean of m values varies more
        than a mean of n does. By what factor?
    """,
    explanation=r"""
        A mean's errors shrink as $1/\sqrt n$, so the factor is $\sqrt{m/n}$. The answer comes out
        too small by about $\sqrt{1 - m/n}$, since subsamples share so many values with the sample.
        That is why $m$ must be a small part of $n$.
    """,
    solution="""
        def subsample_se(data, m, B, rng):
            means = [rng.choice(data, m, replace=False).mean() for _ in range(B)]
            return np.std(means, ddof=1) * np.sqrt(m / len(data))
    """,
    cases=lambda: [
        (np.random.default_rng(n).normal(20, 5, n), m, 2_000, np.random.default_rng(m))
        for n, m in [(200, 14), (40, 20)]
    ],
    expected=lambda data, m, B, rng: _subsample_se(data, m, B),
    mistakes={
        (lambda x, m, B, rng: _subsample_se(x, m, B).map(lambda se: se * np.sqrt(len(x) / m))): """
            That is the standard error of a mean of `m` values. Rescale it to the whole sample.""",
        (lambda x, m, B, rng: _subsample_se(x, m, B).map(lambda se: se * np.sqrt(m / len(x)))): """
            You rescale by m/n, which is the rate for a maximum. How fast does a mean improve?""",
        (lambda x, m, B, rng: _subsample_se(x, m, B, replace=True)): """
            Your answer is too large when `m` is half the sample. Draw without replacement, and
            make no correction but the one for the rate.""",
        (lambda x, m, B, rng: _subsample_se(x, m, B).map(lambda se: se * len(x) / m)): """
            Your factor is upside down. A mean of all n values varies *less* than one of `m`.""",
        (lambda x, m, B, rng: _subsample_se(x, m, B).map(lambda se: se / np.sqrt(m))): """
            You divide by √n alone. Your means are already of `m` values, so allow for that too.""",
    },
)

exercise(
    "small_sample_cure",
    hint="How many different numbers do the million resamples hold between them?",
    explanation="""
        Every resample is made of the same four values. A large B finds the ideal bootstrap of
        those four precisely, and that is a poor picture of the population. Only more patients, or
        a model that you have reason to trust, add information.
    """,
    expected="A",
    mistakes={
        "B": "It assumes no shape, but it does take the sample for the population. Is four enough?",
        "C": "Look at the coverage for n = 5. Were those intervals too wide?",
        "D": "The resamples are not new patients. What does a larger B reduce?",
    },
)


def _normal_replicates(statistic: Any, B: int, mean: float, sd: float, n: int) -> Replicates:
    """Replicates from a normal model, whose sd was fitted with either divisor."""
    draws = np.random.default_rng(1).normal(size=(20_000, n))
    plug_in, usual = (
        replicates_like(statistic(mean + sd * factor * draws, axis=1), B)
        for factor in (1, np.sqrt(n / (n - 1)))
    )
    return Replicates(
        B, between(plug_in.mean.low, usual.mean.high), between(plug_in.sd.low, usual.sd.high)
    )


def _resampled(data: np.ndarray, statistic: Any, B: int, rng: Any) -> Replicates:
    return replicates_like(statistic(rng.choice(data, (20_000, len(data))), axis=1), B)


def _sample_size(normal_replicates: Callable[..., Any]) -> str | None:
    data, sizes = np.sqrt(np.arange(17.0)), set()

    def mean(sample: Any, axis: int | None = None) -> Any:
        sizes.add(np.size(sample) if axis is None else np.shape(sample)[axis])
        return np.mean(sample, axis=axis)

    normal_replicates(data, mean, 40, np.random.default_rng(5))
    if sizes and len(data) not in sizes:
        return f"Given 17 values, you simulate samples of {min(sizes):,}. Use `len(data)`."
    return None


exercise(
    "normal_replicates",
    hint="`rng.normal(mean, sd, size)` simulates one sample. Take all three from `data`.",
    explanation="""
        Only the source of the resamples has changed: the fitted normal stands in for $F$, in place
        of $\\hat F$. A resample can now hold values beyond any in the data.
    """,
    solution="""
        def normal_replicates(data, statistic, B, rng):
            resamples = rng.normal(data.mean(), data.std(), size=(B, len(data)))
            return np.array([statistic(resample) for resample in resamples])
    """,
    cases=lambda: [
        (np.random.default_rng(1).uniform(10, 30, 25), np.max, 1_000, np.random.default_rng(2)),
        (np.random.default_rng(3).gamma(1, 8, 40), np.median, 800, np.random.default_rng(4)),
    ],
    expected=lambda x, f, B, rng: _normal_replicates(f, B, x.mean(), x.std(), len(x)),
    mistakes={
        _resampled: "You resample the data themselves. Draw from the fitted normal instead.",
        (lambda x, f, B, rng: _normal_replicates(f, B, x.mean(), x.var(), len(x))): """
            `rng.normal` takes the standard deviation, and you gave it the variance.""",
        (lambda x, f, B, rng: _normal_replicates(f, B, 0, 1, len(x))): """
            You draw from the standard normal. Fit its mean and standard deviation to `data`.""",
        (
            lambda x, f, B, rng: _normal_replicates(f, B, x.mean(), x.std() / len(x) ** 0.5, len(x))
        ): """
            You give the model the standard error of the mean. It needs the spread of the data.""",
    },
    probe=_sample_size,
)


def _share_ends(count: int, level: float = 0.95) -> Between:
    """The percentile interval of a share of 200, whose ideal replicates are binomial."""
    tails = proportion([(1 - level) / 2, (1 + level) / 2], 10_000)
    return tails.map(lambda p: scipy.stats.binom.ppf(p, 200, count / 200) / 200)


def _ends_are_shares(answer: Any) -> str | None:
    """Other methods come within 0.002. But a replicate, and so a quantile, is a count over 200."""
    counts = 200 * as_array(answer).astype(float)
    if reason := named_interval(0.95, "percentile")(answer):
        return reason
    if np.all(abs(counts - counts.round()) > 1e-6) and np.allclose(counts, [97, 125], atol=2):
        return (
            "No resample of 200 has either of those shares, so they come from a formula or from "
            "another method. Take the quantiles of the replicates themselves."
        )
    return None


exercise(
    "share_interval",
    hint="""
        A share is the mean of indicators. Make an array of 200 ones and zeros, with `np.repeat`,
        and bootstrap its mean.
    """,
    explanation="""
        The share is 0.555, with an interval from about 0.485 to 0.625. It holds a half, which
        is why the median cannot decide between 3 and 4. Unlike the median, it shows how close the
        contest is, and it moves a little with every new review.
    """,
    solution="""
        stars = np.repeat([1, 2, 3, 4, 5], [18, 22, 49, 71, 40])
        happy = (stars >= 4).astype(float)
        share_interval = bl.bootstrap(happy, np.mean, seed=1).interval(0.95, "percentile")
    """,
    expected=lambda: _share_ends(111),
    places=2,
    probe=_ends_are_shares,
    mistakes={
        (lambda: _share_ends(40)): "That is the share above four stars. Four itself counts too.",
        (lambda: _share_ends(89)): "That is the share who gave three stars or fewer.",
        **wrong_levels(lambda level: _share_ends(111, level), 0.95),
        (lambda: _share_ends(111).map(lambda share: 200 * share)): "Those are counts, not shares.",
        near([3, 4], 0): "That is for the median. We want a share.",
        (lambda: near([3.3, 3.63], 0.1)): "That is for the mean rating. We want a share.",
        (lambda: near([0.333, 0.608], 0.025)): "That is for the first shop's 51 `reviews`.",
    },
)

exercise(
    "centred_on_what",
    hint="Which population do the resamples come from? What is that population's mean?",
    explanation="""
        Resamples come from the replies, so their means are centred on the mean of the replies,
        wherever the truth is. `boot.bias` measures the bias of the *statistic* under random
        sampling, which for a mean is zero. It knows nothing of who failed to reply.
    """,
    expected="B",
    mistakes={
        "A": "No resample holds a graduate who did not reply. How could it find their salaries?",
        "C": "Our biased schools gave a `bias` near zero too. What does it compare?",
        "D": "What happened to the coverage as the number of replies grew?",
    },
)

exercise(
    "reach_the_tail",
    hint="""
        Each observation is below the true 99% quantile with probability 0.99. Find the chance that
        all n are, and bring it down to 0.05 or less.
    """,
    explanation="""
        We need $0.99^n \\le 0.05$, so $n \\ge \\log 0.05 / \\log 0.99 = 298.1$. With a year of 250
        trading days, no interval that stays inside the data can cover a 99% quantile 95% of the
        time, whatever the population and however large B is.
    """,
    solution="days = int(np.ceil(np.log(0.05) / np.log(0.99)))",
    mistakes={
        298: "Very nearly: with that many the chance is just short of 95%. Round up.",
        (lambda: near(298.07, 0.05)): "A sample size is a whole number. Which way must you round?",
        100: "That many hold one such value on average, but 37% of samples hold none.",
        (lambda: between(58, 59)): "That is for the 95% quantile. We want the 99% one.",
        (lambda: between(5, 6)): "That makes the chance of *falling short* 95%. It should be 5%.",
        between(89, 90): """
            The two levels have changed places: the quantile is 0.99, the chance 0.95.""",
        between(458, 459): "That is for a chance of 0.99. We asked for 0.95.",
    },
)
