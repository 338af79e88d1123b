"""Linear regression from a formula."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from bootlib.inference.distribution import Run
from bootlib.inference.regression.fixed_design import Residual, Wild
from bootlib.inference.regression.least_squares import LeastSquares
from bootlib.inference.regression.refits import Refit
from bootlib.inference.results import VectorResult, result
from bootlib.inference.schemes import Clusters, Rows, Scheme, units_of
from bootlib.inference.support import display, formulas, validate

NAMED: dict[str, type[Refit]] = {"paired": Refit, "residual": Residual, "wild": Wild}


@dataclass(frozen=True, repr=False, eq=False)
class Fit(display.Table):
    """An ordinary least-squares fit, made by `ols` or `capm`."""

    _solution: LeastSquares
    _response: pd.Series
    _rows: pd.DataFrame  # where a scheme finds its labels

    def __post_init__(self) -> None:
        if self._solution.constant_response:
            raise ValueError("The response is constant, so there is nothing to explain.")

    @property
    def terms(self) -> list[str]:
        """The names of the coefficients."""
        return list(self._solution.terms)

    @property
    def n(self) -> int:
        """The number of rows."""
        return self._solution.n

    @property
    def params(self) -> pd.Series:
        """The coefficients, by name."""
        return pd.Series(self._solution.params, self.terms)

    @property
    def se(self) -> pd.Series:
        """The textbook standard errors, from σ²(XᵀX)⁻¹. They assume equal error variances."""
        fit = self._solution
        variance = fit.sse / (fit.n - fit.p) * (fit.to_params**2).sum(axis=1)
        return pd.Series(np.sqrt(variance), self.terms)

    @property
    def r_squared(self) -> float:
        """The share of the response's variation that the fit explains."""
        return self._solution.r_squared

    @property
    def residuals(self) -> pd.Series:
        """The response less the fitted values."""
        return pd.Series(self._solution.residuals, self._response.index, name="residual")

    @property
    def fitted(self) -> pd.Series:
        """The model's value for each row."""
        return (self._response - self._solution.residuals).rename("fitted")

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """The textbook table. Its p-values and intervals assume normal errors of one variance."""
        estimate, se, df = self.params, self.se, self.n - self._solution.p
        t, margin = estimate / se, se * scipy.special.stdtrit(df, (1 + validate.level(level)) / 2)
        table = {"estimate": estimate, "se": se, "t": t, "p": 2 * scipy.special.stdtr(df, -abs(t))}
        return pd.DataFrame(table | {"low": estimate - margin, "high": estimate + margin})

    def bootstrap(
        self,
        scheme: str | Scheme = "paired",
        B: int = 10_000,
        *,
        seed: validate.Seed = None,
        clusters: Any = None,
    ) -> VectorResult:
        """Bootstrap every coefficient, and "r_squared".

        Parameters
        ----------
        scheme : "paired", "residual", "wild", or a scheme such as `Clusters`
            "paired" resamples whole rows and refits; `Clusters`, `Blocks` and `Strata` do so
            with their own units. "residual" resamples the residuals, and so assumes that the
            model is right and its errors identically distributed. "wild" gives each residual a
            random sign.
        B, seed
            As in `bootlib.bootstrap`.
        clusters : labels, or the name of a column, optional
            With "wild", one sign serves all the rows of a cluster.

        Notes
        -----
        A term that a single cluster decides, such as its fixed effect, gets no interval. Nor,
        with "wild", does a term that a single row decides.

        Examples
        --------
        >>> import bootlib as bl
        >>> fit = ols("invest ~ value + capital + C(firm)", bl.datasets.grunfeld())
        >>> round(fit.bootstrap("wild", clusters="firm", seed=1)["capital"].se, 2)
        0.05
        """
        name = ""
        if isinstance(scheme, str):
            name = validate.choice(scheme, list(NAMED), "regression scheme")
            scheme = Rows() if clusters is None else Clusters(clusters)
        if clusters is not None and name != "wild":
            raise ValueError(
                'clusters= goes with "wild". To resample whole clusters, use '
                "fit.bootstrap(bl.Clusters(...))."
            )
        units = units_of(self._rows, scheme)
        if name:
            units = replace(units, name=name if clusters is None else "wild clusters")
        return result(Run(NAMED.get(name, Refit)(self._solution, units), B, seed))

    def _table(self) -> tuple[str, list[list[str]], list[str]]:
        rows = [["", "estimate", "se"]]
        for term, estimate, se in zip(self.terms, self.params, self.se, strict=True):
            rows.append([term, *(display.rounded(each, se / 100) for each in (estimate, se))])
        title = f"Least squares fit of {self._response.name}: n = {self.n:,}"
        return f"{title}, R² = {self.r_squared:.3f}", rows, []


def ols(formula: str, data: pd.DataFrame) -> Fit:
    """Fit a linear model such as ``"y ~ x + np.log(z) + C(group)"`` to a table.

    Text columns are categories, and a column name with spaces goes in `backticks`. A formula
    is Python code: never build one from text that you do not trust.

    >>> table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]})
    >>> ols("y ~ x", table).params.round(6).to_dict()
    {'Intercept': 1.0, 'x': 0.6}
    """
    if not isinstance(formula, str) or "~" not in formula or not isinstance(data, pd.DataFrame):
        raise ValueError('ols takes a formula and then a DataFrame, as in ols("y ~ x", table).')
    y, X = formulas.evaluate(formula, data)
    solution = LeastSquares(X.to_numpy(), y.to_numpy(), list(X.columns))
    return Fit(solution, y, data.copy(deep=False))
