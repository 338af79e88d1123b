"""The paired, residual and wild bootstraps of a regression's coefficients and R²."""

from functools import cached_property

import numpy as np

from bootlib.inference.engine import BLOCK_DRAWS, Component, Estimator
from bootlib.inference.least_squares import LeastSquares, left_out
from bootlib.inference.units import count_picks, draw_picks, sum_picks

SINGULAR = 1e-11  # a pivot below this is 0: in the basis Q, those of the sample itself are 1


class Regression(Estimator):
    """What the three schemes share. Standard errors are HC3, which allows unequal variances."""

    vector = has_se = True

    def __init__(self, fit: LeastSquares) -> None:
        self.fit, self.n, self.freedom = fit, fit.n, (fit.n, fit.n - fit.p)
        self.width = max(fit.n, fit.p**2)
        self.components = [Component(term, "span") for term in fit.terms]
        self.components.append(Component("r_squared", "span", (0.0, 1.0)))
        self.estimate = np.append(fit.params, fit.r_squared)
        self.weights = fit.Q @ fit.to_params.T  # each y's weight in each coefficient

    @cached_property
    def se(self) -> np.ndarray:
        return np.append(self.hc3(self.fit.residuals), np.nan)

    def hc3(self, residuals: np.ndarray) -> np.ndarray:
        """The coefficients' standard errors, for residuals from the sample's own design."""
        return np.sqrt(left_out(residuals, self.fit.leverage) ** 2 @ self.weights**2)

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return draw_picks(rng, self.n, (size, self.n))

    def table(self, shift: np.ndarray, r_squared: np.ndarray, se: np.ndarray | None) -> np.ndarray:
        """Rows for the engine, from each resample's shift of the fit within the basis Q."""
        columns = [self.fit.to_params @ shift + self.fit.params[:, None], r_squared.clip(0, 1)]
        if se is not None:
            columns += [se.T, np.full_like(r_squared, np.nan)]
        return np.vstack(columns).T

    def influence(self) -> np.ndarray:
        """The jackknife in closed form, without refitting."""
        fit = self.fit
        errors = left_out(fit.residuals, fit.leverage)
        sst = fit.sst - fit.y**2 * (self.n / (self.n - 1) if fit.centred else 1)
        unexplained = (fit.sse - fit.residuals * errors) / np.where(
            sst > 1e-12 * fit.sst, sst, np.nan
        )
        pull = np.column_stack([self.weights * errors[:, None], unexplained])
        return pull - pull.mean(axis=0)


class Residual(Regression):
    """Keep X, and add resampled residuals to the fitted values: β* = β + (XᵀX)⁻¹Xᵀe*."""

    scheme = "residual"

    def errors(self, draws: np.ndarray) -> np.ndarray:
        # Without an intercept the residuals' mean is not 0, and would shift every replicate.
        return (self.fit.residuals - self.fit.residuals.mean()).take(draws)

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        fit, errors = self.fit, self.errors(draws)
        shift = errors @ fit.Q
        sse = np.einsum("ri,ri->r", errors, errors) - np.einsum("rj,rj->r", shift, shift)
        moved = shift + fit.explained
        explained = np.einsum("rj,rj->r", moved, moved) - fit.centred * (shift @ fit.constant) ** 2
        se = self.hc3(errors - shift @ fit.Q.T) if with_se else None
        return self.table(shift.T, explained / (explained + sse), se)


class Wild(Residual):
    """Keep X, and keep each residual at its own row, with a random sign."""

    scheme = "wild"

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return draw_picks(rng, 2, (size, self.n))

    def errors(self, draws: np.ndarray) -> np.ndarray:
        return (2 * draws.astype(np.int8) - 1) * self.fit.residuals


class Paired(Regression):
    """Resample whole rows, and refit. A row drawn k times is a row with weight k."""

    scheme = "paired"

    def __init__(self, fit: LeastSquares) -> None:
        super().__init__(fit)
        self.Z = np.vstack([fit.Q.T, fit.residuals])
        # Each row's cross products, if they are few enough to keep.
        small = self.Z.size * len(self.Z) <= 2**23
        self.products = self.Z[:, None] * self.Z if small else None

    def cross_products(self, counts: np.ndarray) -> np.ndarray:
        """ZᵀWZ for each resample, the resamples along the last axis."""
        if self.products is None:
            return ((self.Z * counts[:, None]) @ self.Z.T).transpose(1, 2, 0).copy()
        return (self.products.reshape(-1, self.n) @ counts.T).reshape(*self.products.shape[:2], -1)

    def leverage(self, inverse: np.ndarray) -> np.ndarray:
        """Each row's leverage in each resample, given the resamples' (XᵀWX)⁻¹."""
        p, Q = self.fit.p, self.fit.Q
        if self.products is None:
            return np.einsum("rij,ij->ri", Q @ inverse.transpose(2, 0, 1).copy(), Q)
        return np.tensordot(inverse, self.products[:p, :p], ([0, 1], [0, 1]))

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        fit, p, counts = self.fit, self.fit.p, count_picks(draws, self.n)
        A = self.cross_products(counts)
        y = np.append(fit.explained, 1)  # the response, as a combination of Z's rows
        y_products = np.tensordot(y, A, 1)
        squares = y @ y_products
        sst = squares - fit.centred * (fit.constant @ y_products[:p]) ** 2
        sweep(A, p)
        inverse, shift, sse = A[:p, :p], A[:p, p], A[p, p]
        r_squared = 1 - sse / np.where(sst > 1e-12 * squares, sst, np.nan)
        if not with_se:
            return self.table(shift, r_squared, None)
        # HC3: the sandwich (XᵀWX)⁻¹ XᵀW diag(e / (1 - h))² X (XᵀWX)⁻¹.
        errors = left_out(
            np.vstack([-shift, np.ones(len(draws))]).T @ self.Z, self.leverage(inverse)
        )
        counts *= errors
        counts *= errors
        meat, bread = self.cross_products(counts)[:p, :p], np.tensordot(fit.to_params, inverse, 1)
        se = np.sqrt(abs(np.einsum("ijr,ijr->ri", np.einsum("ikr,kjr->ijr", bread, meat), bread)))
        return self.table(shift, r_squared, se)

    def undefined_cause(self) -> str:
        """Name the term that a trial block of resamples loses most often."""
        draws = self.draw(np.random.default_rng(0), max(20, min(2_000, BLOCK_DRAWS // self.width)))
        with np.errstate(all="ignore"):
            lost = sweep(self.cross_products(count_picks(draws, self.n)), self.fit.p)
        if not lost.any():
            return "R² needs the response to vary, and in those resamples it was constant."
        return (
            f"In those resamples '{self.fit.terms[lost.argmax()]}' was constant, or a combination "
            "of other terms, because it rests on very few rows. Leave it out, merge rare "
            'categories, or use the "residual" or "wild" bootstrap, which keep every row.'
        )


class Slope(Paired):
    """The built-in statistic `slope`: one coefficient of a paired regression."""

    vector = False

    def __init__(self, fit: LeastSquares) -> None:
        super().__init__(fit)
        self.components, self.estimate = self.components[1:2], self.estimate[1:2]

    @cached_property
    def se(self) -> np.ndarray:
        return self.hc3(self.fit.residuals)[1:]

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        if with_se:
            return super().evaluate(draws, True)[:, 1::3]
        # With one predictor, four sums give the slope, in half the time of a general refit.
        _, x, e = self.Z
        x, e, xx, xe = sum_picks(np.array([x, e, x * x, x * e]), draws)
        spread = xx - x * x / self.n
        shift = (xe - x * e / self.n) / np.where(spread < SINGULAR, np.nan, spread)
        return self.estimate + self.fit.to_params[1, 1] * shift[:, None]

    def influence(self) -> np.ndarray:
        return super().influence()[:, 1:2]


def sweep(A: np.ndarray, p: int) -> np.ndarray:
    """Gauss-Jordan elimination, in place, on a stack of matrices [[XᵀX, Xᵀy], [yᵀX, yᵀy]].

    It leaves the inverse, the coefficients and the residual sum of squares where XᵀX, Xᵀy and
    yᵀy were, or NaN if XᵀX is singular. Returns how many matrices failed at each column.
    """
    lost = np.zeros(p, dtype=int)
    for j in range(p):
        singular = A[j, j] < SINGULAR
        lost[j] = np.count_nonzero(singular)
        pivot = np.where(singular, np.nan, A[j, j])
        column = A[:, j].copy()
        A[:, j] = 0
        A[j, j] = 1
        row = A[j] / pivot
        A -= column[:, None] * row
        A[j] = row
    return lost
