import numpy as np
from scipy import stats

import bootlib as bl


def slope(x, y):
    return np.cov(x, y)[0, 1] / np.var(x, ddof=1)


def scheme(new_y, refit=slope):
    """A residual_bootstrap that refits to new_y(fitted, residuals, rng)."""

    def bootstrap(x, y, B, rng):
        fitted = np.polyval(np.polyfit(x, y, 1), x)
        return [refit(x, new_y(fitted, y - fitted, rng)) for _ in range(B)]

    return bootstrap


def residual(fitted, e, rng):
    return fitted + e[rng.integers(len(e), size=len(e))]


def without_refitting(x, y, B, rng):
    X = np.column_stack([np.ones(len(x)), x])
    beta = np.linalg.pinv(X) @ y
    return beta[1] + np.linalg.pinv(X)[1] @ rng.choice(y - X @ beta, (len(x), B))


def paired(x, y, B, rng):
    return [slope(x[rows], y[rows]) for rows in rng.integers(len(x), size=(B, len(x)))]


def no_intercept(x, y, B, rng):
    b = sum(x * y) / sum(x * x)
    return [x @ (b * x + rng.choice(y - b * x, len(x))) / (x @ x) for _ in range(B)]


def swapped(x, y, B, rng):
    alpha, beta = np.polyfit(x, y, 1)
    fitted = alpha + beta * x
    return [slope(x, residual(fitted, y - fitted, rng)) for _ in range(B)]


legacy = np.random.RandomState(1)


def refits(x, y, B, rng, apart=False):
    rows, others = rng.integers(len(x), size=(2, B, len(x)))
    return stats.linregress(x[rows], y[others if apart else rows], axis=1).slope


def by_scheme(scheme):
    return lambda x, y, B, rng: bl.capm(y, x).bootstrap(scheme, B, seed=rng)["beta"].replicates


def slopes_of(draw):
    def replicates(x, y, B, rng):
        return [np.polyfit(x[r], y[r], 1)[0] for r in (draw(len(x), rng) for _ in range(B))]

    return replicates


ANSWERS = {
    "residual_bootstrap": [
        (without_refitting, True),
        (scheme(residual), True),
        (
            lambda x, y, B, _: bl.capm(y, x).bootstrap("residual", B=B, seed=1)["beta"].replicates,
            True,
        ),
        (scheme(lambda f, e, rng: f + legacy.choice(e, len(e))), True),
        (scheme(lambda f, e, rng: residual(f, e * np.sqrt(len(e) / (len(e) - 2)), rng)), True),
        # The residuals have slope zero, so adding to y in place of the fit gives the same slopes.
        (scheme(lambda f, e, rng: residual(f + e, e, rng)), True),
        (paired, "paired bootstrap"),
        (scheme(lambda f, e, rng: f + e * rng.choice([-1, 1], len(e))), "wild bootstrap"),
        (scheme(lambda f, e, rng: f + rng.permutation(e)), "without replacement"),
        (scheme(lambda f, e, rng: f + rng.normal(0, e.std(), len(e))), "simulate new errors"),
        (scheme(lambda f, e, rng: residual(f, e, np.random.default_rng(1))), "seed is reset"),
        (scheme(lambda f, e, rng: rng.choice(e, len(e))), "centred on zero"),
        (scheme(lambda f, e, rng: rng.choice(f + e, len(e))), "resample `y` itself"),
        (scheme(lambda f, e, rng: residual(f, 2 * e, rng)), "vary too much"),
        (scheme(residual, lambda x, y: y.mean() - slope(x, y) * x.mean()), "intercepts"),
        (scheme(residual, lambda x, y: np.polyfit(x, y, 1)), "shape (1000, 2)"),
        (lambda x, y, B, rng: without_refitting(y, x, B, rng), "Swap"),
        (lambda x, y, B, rng: without_refitting(x, y, 500, rng), "should be 1,000 numbers"),
        (lambda x, y, B, rng: stats.linregress(x, y).stderr, "a single number, but"),
        (no_intercept, "origin"),
        (swapped, "slope first"),
    ],
    "paired_bootstrap": [
        (slopes_of(lambda n, rng: rng.integers(n, size=148)), "`len(x)` whole rows"),
        (slopes_of(lambda n, rng: rng.integers(n - 1, size=n)), "the first and the last"),
        (refits, True),
        (by_scheme("paired"), True),
        (by_scheme("residual"), "residual bootstrap"),
        (by_scheme("wild"), "keep `x` fixed"),
        (lambda x, y, B, rng: refits(x, y, B, rng, apart=True), "apart"),
        (lambda x, y, B, rng: refits(y, x, B, rng), "Swap"),
    ],
    "capm_forecast": [
        (-0.000635 - 0.0984185, True),
        (-0.099, True),
        (-0.0984185, "intercept"),
        (-9.84, "fractions"),
    ],
    "estimate_or_mean": [("b", True), ("A", "same 148 months")],
    "choose_a_scheme": [("d", True), ("C", "runs")],
    "audit_the_table": [(0.1149, True), (0.1141, "variances"), (0.1165, "upside down")],
    "capm_conclusion": [("a", True), ("C", "ruled that out")],
}
