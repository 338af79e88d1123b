"""Exercises of lesson 4: the CAPM, and bootstrapping a regression."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bootlib.course.probes import whole_rows
from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import Replicates, near, replicates_like, replicates_with
from bootlib.inference.resampling import bootstrap
from bootlib.inference.statistics import slope as paired_slope


def _regression_cases() -> list[tuple[Any, ...]]:
    """Errors that grow, then shrink, away from the centre: here the schemes disagree."""
    rng = np.random.default_rng(5)
    u, v = rng.uniform(-2, 2, 160), rng.uniform(-1, 1, 120)
    return [
        (u + 3, 5 + 1.5 * u + u**2 * rng.normal(size=160), 1000, rng),
        (v - 1, 2 - 0.8 * v + (1 - abs(v)) * rng.normal(size=120), 800, rng),
    ]


def _line(x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The least-squares slope, the residuals, and the weight of each y in the slope."""
    centred = x - x.mean()
    weights = centred / (centred @ centred)
    slope = weights @ y
    return slope, y - y.mean() - slope * centred, weights


def _slopes(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    """The ideal residual bootstrap, whose mean and variance are known exactly."""
    slope, residuals, weights = _line(x, y)
    return replicates_with(slope, residuals.std() * np.sqrt(weights @ weights), B)


def _intercepts(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    slope, residuals, weights = _line(x, y)
    sd = residuals.std() * np.linalg.norm(1 / len(x) - x.mean() * weights)
    return replicates_with(y.mean() - slope * x.mean(), float(sd), B)


def _swapped(x: np.ndarray, y: np.ndarray, B: int, rng: Any) -> Replicates:
    """The residual bootstrap around a line whose slope and intercept have changed places."""
    slope, _, weights = _line(x, y)
    intercept = y.mean() - slope * x.mean()
    return replicates_with(intercept, (y - intercept * x).std() * np.sqrt(weights @ weights), B)


def _residuals_kept_in_place(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    """The wild bootstrap exactly, and the paired one very nearly."""
    slope, residuals, weights = _line(x, y)
    return replicates_with(slope, float(np.linalg.norm(weights * residuals)), B)


def _through_origin(x: np.ndarray, y: np.ndarray, B: int, rng: Any) -> Replicates:
    slope = x @ y / (x @ x)
    return replicates_like(slope + rng.choice(y - slope * x, (5000, len(x))) @ x / (x @ x), B)


def _unrelated(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    return replicates_with(0, y.std() / x.std() / np.sqrt(len(x)), B)


def _count_slopes(residual_bootstrap: Callable[..., Any]) -> str | None:
    """Four residuals have 4! = 24 orders and 4^4 = 256 resamples: count the distinct slopes."""
    x, y = np.array([0.13, 1.71, 2.39, 4.97]), np.array([1.03, 0.31, 4.79, 3.67])
    slopes = residual_bootstrap(x, y, 400, np.random.default_rng(6))
    distinct = len(np.unique(np.round(slopes, 8)))
    if 1 < distinct <= 24:
        return "You seem to shuffle the residuals, without replacement. A resample can repeat one."
    if distinct > 256:
        return "You seem to simulate new errors. Draw them from the fit's own residuals."
    if 24 < distinct <= 3**4:
        return "One of the residuals is never drawn. Can the first and the last appear?"
    return None


exercise(
    "residual_bootstrap",
    hint="""
        Fit once, and keep the fitted values and the residuals; `np.polyfit(x, y, 1)` gives the
        slope and then the intercept. Each replicate needs a new `y`, while `x` stays as it is.
    """,
    explanation="""
        The fitted line plays the true line, and the residuals play the population of errors. Each
        new `y` is the fitted values plus residuals drawn with replacement, so any residual can
        land at any `x`. Refitting gives one replicate of the slope.
    """,
    solution="""
        def residual_bootstrap(x, y, B, rng):
            slope, intercept = np.polyfit(x, y, 1)
            fitted = intercept + slope * x
            residuals = y - fitted
            slopes = np.empty(B)
            for b in range(B):
                new_y = fitted + rng.choice(residuals, size=len(y))
                slopes[b] = np.polyfit(x, new_y, 1)[0]
            return slopes
    """,
    cases=_regression_cases,
    expected=_slopes,
    mistakes={
        _residuals_kept_in_place: """
            Your slopes vary as if each residual stayed with its own `x`. That happens when you
            resample whole rows (the paired bootstrap) or flip signs (the wild bootstrap). Here `x`
            stays fixed, and any residual can land at any `x`.""",
        _intercepts: "Those are the intercepts. Check the order in which your fit returns the two.",
        (lambda x, y, B, rng: _slopes(x, _line(x, y)[1], B)): """
            Your slopes are centred on zero. Add the resampled residuals to the fitted values
            before you refit, and return the slopes themselves, not their errors.""",
        _unrelated: """
            You seem to resample `y` itself, which breaks its link with `x`. Resample only the
            part of `y` that the line leaves unexplained.""",
        (lambda x, y, B, rng: _slopes(y, x, B)): "You regress `x` on `y`. Swap them.",
        _through_origin: "Your line passes through the origin. Fit an intercept as well.",
        _swapped: "Your line is wrong. `np.polyfit` gives the slope first, and then the intercept.",
    },
    probe=_count_slopes,
)


def _paired_slopes(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    return replicates_like(
        bootstrap(np.column_stack([x, y]), paired_slope, 20_000, seed=1).replicates, B
    )


def _slope_of_each(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The slope of each row of `ys` on that row of `xs`."""
    return np.mean((xs - xs.mean(axis=1, keepdims=True)) * ys, axis=1) / xs.var(axis=1)


def _paired_intercepts(x: np.ndarray, y: np.ndarray, B: int, rng: Any) -> Replicates:
    rows = rng.integers(len(x), size=(5_000, len(x)))
    slopes = _slope_of_each(x[rows], y[rows])
    return replicates_like(y[rows].mean(axis=1) - slopes * x[rows].mean(axis=1), B)


def _watch_for_refits(paired_bootstrap: Callable[..., Any]) -> str | None:
    """Flipping the signs of eight residuals gives at most 256 slopes; resampling rows, far more."""
    x, y = np.random.default_rng(7).normal(size=(2, 8))
    slopes = paired_bootstrap(x, y, 700, np.random.default_rng(8))
    if 1 < len(np.unique(np.round(slopes, 8))) <= 256:
        return "You seem to keep `x` fixed. Draw whole rows, so that `x` changes too."
    return whole_rows(_slope_of_each)(paired_bootstrap)


exercise(
    "paired_bootstrap",
    hint="Draw one array of row numbers, and fit a line to `x[rows]` and `y[rows]`.",
    explanation="""
        The same row numbers pick both `x` and `y`, so a large error term stays with the `x` at
        which it happened. No residuals are needed, and the line is fitted afresh every time.
    """,
    solution="""
        def paired_bootstrap(x, y, B, rng):
            slopes = np.empty(B)
            for b in range(B):
                rows = rng.integers(len(x), size=len(x))
                slopes[b] = np.polyfit(x[rows], y[rows], 1)[0]
            return slopes
    """,
    cases=_regression_cases,
    expected=_paired_slopes,
    mistakes={
        _slopes: "That is the residual bootstrap. Here each `y` stays with its own `x`.",
        _unrelated: "Your slopes scatter around zero: the columns are resampled apart.",
        (lambda x, y, B, rng: _paired_slopes(y, x, B)): "You regress `x` on `y`. Swap them.",
        _paired_intercepts: "Those are the intercepts. `np.polyfit` gives the slope first.",
    },
    probe=_watch_for_refits,
)

exercise(
    "capm_forecast",
    hint="Put `market` into the fitted line. `alpha` and `beta` hold its coefficients.",
    explanation="""
        The line expects a fall of 9.9%, nearly the same as the market's. A single month can land
        far from the line: the scatterplot shows misses of 10 points and more.
    """,
    solution="""
        recent = bl.datasets.industries().tail(148)
        alpha, beta = bl.capm(recent.Enrgy, recent.Mkt, risk_free=recent.RF).params
        expected = alpha + beta * -0.10
    """,
    tolerance=0.00025,
    mistakes={
        -0.0984: "That is beta's part alone. The line has an intercept too.",
        0.0978: "The market *falls* in that month. Check the sign.",
        (lambda: near(-9.87, 0.05)): "Work in fractions: −10% is −0.10.",
        near(0.9842, 0.001): "Alpha and beta have changed places: beta multiplies the market.",
    },
)

exercise(
    "estimate_or_mean",
    hint="We showed what the mean of the replicates would be with unlimited resamples.",
    explanation="""
        The replicates are built around the estimate, so their mean is just the estimate plus Monte
        Carlo error. For other statistics a real gap can remain. It measures *bias*, the subject of
        part of lesson 5, and the estimate is still the number to report.
    """,
    expected="B",
    mistakes={
        "A": """
            All 10,000 fits reuse the same 148 months, so they know nothing that the first did
            not. Would `mean` be the same with another seed?""",
        "C": "That would change with the level and the seed. The data have not changed.",
    },
)

exercise(
    "choose_a_scheme",
    hint="The residuals show two problems. Check each against the table of assumptions.",
    explanation="""
        Pairs would cope with the unequal variance, but all three methods treat the days as
        independent. Runs of similar days hold less information than that, so all three standard
        errors are likely to be too small. Lesson 9 resamples blocks of neighbouring days.
    """,
    expected="D",
    mistakes={
        "A": "Many days excuse errors that are not normal. Do they excuse unequal variances?",
        "B": "It would put the large residuals of hot days on mild ones.",
        "C": "That deals with the hot days. What does drawing days one at a time do to the runs?",
    },
)

exercise(
    "audit_the_table",
    hint="The residual bootstrap's standard error is a fixed multiple of OLS's. Here p = 2.",
    explanation="""
        It would be 0.1149. The table's 0.1110 is 3% lower, and its mean of 1.0225 is not quite the
        1.0150 that theory promises. Both gaps are what Monte Carlo error would give with a few
        hundred to a thousand resamples.
    """,
    solution="ideal_se = 0.1157 * np.sqrt((148 - 2) / 148)",
    tolerance=0.0001,
    places=4,
    mistakes={
        0.1157: "That is OLS's own, which divides by n − p. The bootstrap divides by n.",
        0.1157 * 146 / 148: "That ratio is for variances. This is a standard error.",
        0.1157 * (148 / 146) ** 0.5: "Your ratio is upside down: the bootstrap's is the smaller.",
        0.1157 * (147 / 148) ** 0.5: "Count the coefficients again: alpha is one of them.",
        0.1110 * (146 / 148) ** 0.5: "Start from the OLS row, not from the residual row.",
        0.0888: "That is for energy. Start from the OLS row of the lecture's table.",
        0.1110: "That is the table's own figure, from a limited number of resamples.",
    },
)

exercise(
    "capm_conclusion",
    hint="An interval lists every value that the data cannot rule out.",
    explanation="""
        Both intervals hold the values that the theory suggests, and plenty of others. That is a
        lack of evidence against the theory, and not a proof of it.
    """,
    expected="A",
    mistakes={
        "B": "The estimate is less than one standard error from 0. Could that be chance?",
        "C": "Alpha's interval holds 0, but it also holds −0.002. Has the table ruled that out?",
        "D": "A standard error is a claim about accuracy. Is the boldest claim always the truest?",
    },
)
