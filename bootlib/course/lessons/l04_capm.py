"""Exercises of lesson 4: the CAPM, and bootstrapping a regression."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bootlib.course.registry import exercise
from bootlib.course.targets import Replicates, replicates_like, replicates_with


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


def _residuals_kept_in_place(x: np.ndarray, y: np.ndarray, B: int, *_: Any) -> Replicates:
    """The wild bootstrap exactly, and the paired one very nearly."""
    slope, residuals, weights = _line(x, y)
    return replicates_with(slope, float(np.linalg.norm(weights * residuals)), B)


def _through_origin(x: np.ndarray, y: np.ndarray, B: int, rng: Any) -> Replicates:
    slope = x @ y / (x @ x)
    return replicates_like(slope + rng.choice(y - slope * x, (5000, len(x))) @ x / (x @ x), B)


def _count_slopes(residual_bootstrap: Callable[..., Any]) -> str | None:
    """Four residuals have 4! = 24 orders and 4^4 = 256 resamples: count the distinct slopes."""
    x, y = np.array([0.13, 1.71, 2.39, 4.97]), np.array([1.03, 0.31, 4.79, 3.67])
    slopes = residual_bootstrap(x, y, 400, np.random.default_rng(6))
    distinct = len(np.unique(np.round(slopes, 8)))
    if 1 < distinct <= 24:
        return "You seem to shuffle the residuals, without replacement. A resample can repeat one."
    if distinct > 256:
        return "You seem to simulate new errors. Draw them from the fit's own residuals."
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
        (lambda x, y, B, rng: replicates_with(0, y.std() / x.std() / np.sqrt(len(x)), B)): """
            You seem to resample `y` itself, which breaks its link with `x`. Resample only the
            part of `y` that the line leaves unexplained.""",
        (lambda x, y, B, rng: _slopes(y, x, B)): "You regress `x` on `y`. Swap them.",
        _through_origin: "Your line passes through the origin. Fit an intercept as well.",
    },
    probe=_count_slopes,
)
