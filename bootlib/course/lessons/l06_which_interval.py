"""Exercises of lesson 6: coverage, BCa and bootstrap-t."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bootlib.course.mistakes import PERCENTILE
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Between, between, near, proportion, quantiles
from bootlib.data import datasets
from bootlib.inference.statistics import correlation

exercise(
    "miss_rates",
    hint="An interval is too low when even its *upper* end is below the truth.",
    explanation="""
        An interval is too low if its upper end is below the truth, and too high if its lower end is
        above it. The coverage is what is left: 1 − too_low − too_high.
    """,
    solution="""
        def miss_rates(lows, highs, truth):
            return np.mean(highs < truth), np.mean(lows > truth)
    """,
    cases=[
        (np.array([0.0, 1.0, 2.0, 4.0, 6.0]), np.array([2.0, 4.0, 7.0, 9.0, 8.0]), 5.0),
        (np.array([-9.0, -3.0, 0.0, 1.0]), np.array([0.0, 4.0, 2.0, 3.0]), 0.0),
    ],
    mistakes={
        (lambda lows, highs, truth: (np.mean(lows < truth), np.mean(highs > truth))): """
            You look at the wrong ends. A lower end below the truth is just what we hope for.""",
        (lambda lows, highs, truth: (np.mean(highs <= truth), np.mean(lows >= truth))): """
            You count an end that equals the truth as a miss.""",
        (lambda lows, highs, truth: (np.sum(highs < truth), np.sum(lows > truth))): """
            Those are counts. Return fractions.""",
    },
)

exercise(
    "what_95_promises",
    hint="In the stack of a hundred intervals, what moved from row to row, and what stood still?",
    explanation="""
        The 0.95 belongs to the recipe, before the sample is drawn. Afterwards the truth and both
        ends are fixed numbers, and your interval is one row of the stack: a hit or a miss. You
        trust it because of how it was made. To give the parameter itself a probability takes a
        Bayesian analysis, with a prior.
    """,
    expected="C",
    mistakes={
        "A": """
            The commonest reading, but what is random in it? The true mean, 50 and 250 are all
            fixed. Pick a crossed interval in the stack: does it hold 100 with probability 0.95?""",
        "B": "New means scatter around the truth, and your interval may sit well to one side.",
        "D": "New seeds barely move the ends. If your sample misled you once, it will every time.",
    },
)


def _left_out(data: np.ndarray, statistic: Callable[..., Any]) -> np.ndarray:
    return np.array([statistic(np.delete(data, i, axis=0)) for i in range(len(data))])


def _law_acceleration(from_estimate: bool = False, rows: int = 15) -> float:
    law = datasets.law().to_numpy()
    left_out = _left_out(law, correlation)[:rows]
    u = (correlation(law) if from_estimate else left_out.mean()) - left_out
    return float(np.sum(u**3) / (6 * np.sum(u**2) ** 1.5))


exercise(
    "law_acceleration",
    hint="Leave out a whole school each time. You can copy in `leave_one_out` from lesson 3.",
    explanation="""
        It is about −0.076. Row 0 pulls the correlation down hard, so the pulls are skewed to the
        left. That fits lesson 3, where the errors *shrank* as the correlation grew. BCa therefore
        moves both ends down.
    """,
    solution="""
        law = bl.datasets.law()
        left_out = np.array([bl.correlation(law.drop(i)) for i in law.index])
        u = left_out.mean() - left_out
        acceleration = np.sum(u**3) / (6 * np.sum(u**2) ** 1.5)
    """,
    mistakes={
        (lambda: -_law_acceleration()): "The sign is reversed. Which is subtracted from which?",
        (lambda: 6 * _law_acceleration()): "You have left out the 6.",
        (lambda: _law_acceleration(from_estimate=True)): """
            Nearly. Measure the pulls from the mean of the left-out values, not from the estimate.
        """,
        (lambda: near(0.094, 0.0005)): "That is for the aircraft's mean. Start again from `law`.",
        (lambda: _law_acceleration(rows=12)): """
            You leave out only 12 schools: `n` is the aircraft's.""",
        (lambda: _law_acceleration() / 6**0.5): "The 6 belongs outside the power of 3/2.",
    },
)


def _bound(data: np.ndarray, p: float, B: int, own_se: bool = True) -> Between:
    """The estimate less the `p` quantile of t* standard errors."""
    resamples = np.random.default_rng(1).choice(data, (50_000, len(data)))
    errors = resamples.mean(axis=1) - data.mean()
    scale = data.std() / resamples.std(axis=1) if own_se else 1
    return quantiles(data.mean() - errors * scale, 1 - p, B)


def _percentile_bound(data: np.ndarray, level: float, B: int, _: Any) -> Between:
    return _bound(data, 1 - level, B, own_se=False).map(lambda end: 2 * data.mean() - end)


def _from_table(data: np.ndarray, level: float, *_: Any) -> Between:
    """The bounds from the normal's quantile and from Student's, or any between them."""
    table = scipy.stats.t.ppf(level, [np.inf, len(data) - 2])
    return between(*(data.mean() - table * scipy.stats.sem(data)))


exercise(
    "t_lower_bound",
    hint="""
        The bound fails when the estimate has overshot by too many standard errors. Which tail of
        t* is that, and how much of it may you leave out?
    """,
    explanation="""
        In the share `level` of samples, t is below its `level` quantile. Solve that for the
        parameter: the *upper* quantile sets the lower bound, and the whole of `1 - level` goes in
        that one tail. This is why misses are counted on each side: a bound relies on one alone.
    """,
    solution="""
        def lower_bound(data, level, B, rng):
            n = len(data)
            resamples = rng.choice(data, size=(B, n))
            se_star = resamples.std(axis=1, ddof=1) / np.sqrt(n)
            t_star = (resamples.mean(axis=1) - data.mean()) / se_star
            return data.mean() - np.quantile(t_star, level) * data.std(ddof=1) / np.sqrt(n)
    """,
    cases=lambda: [
        (np.random.default_rng(1).exponential(10, 14), 0.95, 6_000, np.random.default_rng(2)),
        (40 - np.random.default_rng(3).lognormal(1, 1, 20), 0.90, 6_000, np.random.default_rng(4)),
    ],
    expected=lambda data, level, B, rng: _bound(data, level, B),
    mistakes={
        (lambda x, level, B, rng: _bound(x, (1 + level) / 2, B)): """
            That is the lower end of a two-sided interval. A bound has only one tail to miss in.""",
        (lambda x, level, B, rng: _bound(x, 1 - level, B)): """
            That is an upper bound. Which quantile of t* sets the lower one?""",
        (lambda x, level, B, rng: _bound(x, 1 - level, B).map(lambda end: 2 * x.mean() - end)): """
            You add the low quantile of t*. Solve for the parameter: the quantiles reverse.""",
        (lambda x, level, B, rng: _bound(x, level, B, own_se=False)): """
            That is the basic bound. Divide each error by its *own* resample's standard error.""",
        _percentile_bound: """
            That is the percentile bound, a quantile of the means. Take one of t* instead.""",
        _from_table: "That quantile is from a normal or t table. Take it from the bootstrap's t*.",
        (lambda x, level, B, rng: _bound(x, level / 100, B)): PERCENTILE,
    },
)

exercise(
    "read_a_study",
    hint="First the coverage, then each side, and only then the width.",
    explanation="""
        B and D both cover 95%, but only D misses about 2.5% on each side, so that each of its ends
        means what it says. A is short because it breaks the promise. C keeps it by saying little.
    """,
    expected="D",
    mistakes={
        "A": "It is the shortest, but add up its misses. Is it a 95% interval?",
        "B": "Its misses add up to 5%. But how often is the truth above its upper end?",
        "C": "It seldom misses, but so would an interval from −∞ to ∞. What does that cost?",
    },
)

exercise(
    "jackknife_se",
    hint="Compute `statistic(np.delete(data, i))` for each `i`. The pulls are their deviations.",
    explanation="""
        For a mean it equals s/√n exactly. Pass `se=lambda x: jackknife_se(x, statistic)` to
        `bl.bootstrap`, and you have bootstrap-t, at the price of n more calls for each resample.
        Do not use it for a median: leaving out one value barely moves that, and the jackknife
        is misled.
    """,
    solution="""
        def jackknife_se(data, statistic):
            n = len(data)
            left_out = np.array([statistic(np.delete(data, i)) for i in range(n)])
            u = left_out.mean() - left_out
            return np.sqrt((n - 1) / n * np.sum(u**2))
    """,
    cases=[
        (np.array([2.0, 3.0, 7.0, 8.0, 15.0]), np.mean),
        (np.array([1.0, 4.0, 4.0, 6.0, 9.0, 11.0, 30.0]), np.std),
    ],
    mistakes={
        (lambda x, f: between(_left_out(x, f).std(), _left_out(x, f).std(ddof=1))): """
            That is the spread of the left-out values. They share nearly all their data, so it is
            far too small: use the formula's factor, with a sum and not a mean.""",
        (lambda x, f: (len(x) - 1) * _left_out(x, f).var()): "That is the variance. Take its root.",
        (lambda x, f: np.sqrt(len(x)) * _left_out(x, f).std()): "The factor (n − 1)/n is missing.",
        (lambda x, f: np.sqrt(len(x)) * _left_out(x, f).std(ddof=1)): """
            Your factor is upside down: it is (n − 1)/n.""",
        (lambda x, f: (len(x) - 1) / np.sqrt(len(x)) * _left_out(x, f).std()): """
            The factor (n − 1)/n belongs inside the square root.""",
        (lambda x, f: np.sqrt(1 - 1 / len(x)) * _left_out(x, f).std()): """
            You take the mean of the squared pulls. The formula has their sum.""",
        (lambda x, f: np.sqrt((len(x) - 1) * np.mean((f(x) - _left_out(x, f)) ** 2))): """
            Nearly. Measure the pulls from the mean of the left-out values, not from the estimate.
        """,
    },
)


# The coverage of 200,000 logs, by a plain NumPy loop with B = 1,000. The tests measure it again.
_SD_COVERAGE = 0.629

exercise(
    "sd_coverage",
    hint="Give `bl.coverage` the function `draw_log`, the statistic `bl.sd` and the true value.",
    explanation="""
        Only about 63%, and nearly every miss is too low. Most logs of 12 lack the rare long gaps
        that make the standard deviation what it is, and no resample can supply them. The default
        reaches about 93%: far better, and still short. Some questions need more data.
    """,
    solution="""
        def draw_log(rng, n):
            return rng.exponential(100, size=n)


        study = bl.coverage(
            draw_log, bl.sd, n=12, repeats=10_000, B=500, truth=100, methods="percentile", seed=1
        )
        sd_coverage = study.table.coverage["percentile"]
    """,
    expected=proportion(_SD_COVERAGE, 10_000),
    mistakes={
        0.95: "That is the promise. Measure what is delivered.",
        between(0.66, 0.73): """
            That is about what the normal, basic and BCa intervals cover. We want the percentile
            one. If that is what you measured, take at least 10,000 logs.""",
        proportion(_SD_COVERAGE, 1_000): """
            That is close. Use `bl.sd` (`np.std` divides by n), a level of 0.95, and at least
            10,000 logs: with fewer, one method cannot be told from another.""",
        between(0.83, 0.945): """
            That is too high. Is your statistic `bl.sd`, and your method the percentile one?""",
        between(0.97, 1): "Nearly all hold your truth. It is the *population's* sd, not the log's.",
        proportion(1 - _SD_COVERAGE, 10_000): "That is about the share that *miss* the truth.",
        between(0, 0.5): "Too few intervals hold your truth. What is the population's true sd?",
    },
)
