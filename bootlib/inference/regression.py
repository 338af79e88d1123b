"""Linear regression from a formula, and the CAPM."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from bootlib.inference import display, validate
from bootlib.inference.least_squares import LeastSquares
from bootlib.inference.methods import Run
from bootlib.inference.regression_schemes import Paired, Residual, Wild
from bootlib.inference.results import VectorResult

SCHEMES = {"paired": Paired, "residual": Residual, "wild": Wild}
MAX_TERMS = 500


@dataclass(frozen=True, repr=False, eq=False)
class Fit(display.Table):
    """An ordinary least-squares fit, made by `ols` or `capm`."""

    _solution: LeastSquares
    _response: pd.Series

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
        self, scheme: str = "paired", B: int = 10_000, *, seed: validate.Seed = None
    ) -> VectorResult:
        """Bootstrap every coefficient, and "r_squared".

        "paired" resamples whole rows. "residual" resamples the residuals, and so assumes that
        the model is right and its errors identically distributed. "wild" gives each residual a
        random sign. All three assume that the rows are independent.
        """
        estimator = SCHEMES[validate.choice(scheme, list(SCHEMES), "regression scheme")]
        return VectorResult(Run(estimator(self._solution), B, seed))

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
    import formulaic  # slow to load, and most lessons never need it

    if not isinstance(formula, str) or "~" not in formula or not isinstance(data, pd.DataFrame):
        raise ValueError('ols takes a formula and then a DataFrame, as in ols("y ~ x", table).')
    try:
        parsed = formulaic.Formula(formula)
        used = [name for name in data.columns if name in parsed.required_variables]
        if used:
            _check_categories(validate.sample(data[used]), formula)
        with np.errstate(all="ignore"):
            y, X = parsed.get_model_matrix(data, na_action="ignore", context={})
    except formulaic.errors.FormulaicError as error:
        cause = str(error).splitlines()[0].split(". This")[0].rstrip(".")
        raise ValueError(
            f"The formula {formula!r} cannot be used: {cause}. The table's "
            f"columns are: {', '.join(map(str, data.columns))}. Put names with spaces in backticks."
        ) from None
    terms = list(getattr(X, "columns", []))
    if np.shape(y)[1:] != (1,) or not 0 < len(terms) <= MAX_TERMS or "r_squared" in terms:
        raise ValueError(
            f"The formula {formula!r} must have one numeric column before the ~, and 1 to "
            f"{MAX_TERMS} terms after it, joined by + and none of them named r_squared."
        )
    table = validate.sample(pd.concat([pd.DataFrame(y), pd.DataFrame(X)], axis=1))
    values = np.asarray(table, dtype=float)
    response = pd.Series(values[:, 0], data.index, name=y.columns[0])
    return Fit(LeastSquares(values[:, 1:], values[:, 0], terms), response)


def _check_categories(table: pd.DataFrame, formula: str) -> None:
    """Refuse numbers that a stray word would turn into categories, and categories past counting."""
    for name, values in table.items():
        declared = values.dtype == "category" or f"C({name}" in formula.replace("`", "")
        if values.dtype.kind == "O" and not declared:
            numeric = pd.to_numeric(values, errors="coerce").notna()
            if numeric.mean() > 0.5:
                at = int(numeric.argmin())
                raise ValueError(
                    f"Column {name!r} looks like numbers but holds text, such as "
                    f"{values.iloc[at]!r} in row {at} (counting from 0). Correct it, or write "
                    f"C({name}) if these are categories."
                )
        if (declared or values.dtype.kind == "O") and values.nunique() > MAX_TERMS:
            raise ValueError(
                f"Column {name!r} has {values.nunique():,} categories; the limit is {MAX_TERMS}."
            )


def capm(asset: Any, market: Any, risk_free: Any = 0.0) -> Fit:
    """Fit asset - risk_free = alpha + beta * (market - risk_free) + error.

    All three are returns per period; `risk_free` may be one number. Dated Series are matched
    by date, over the span that they share. Lists and arrays are matched by position.

    >>> capm([0.03, -0.01, 0.05], [0.01, -0.01, 0.02]).params.round(6).to_dict()
    {'alpha': 0.01, 'beta': 2.0}
    """
    given = {"asset": asset, "market": market}
    if np.ndim(risk_free):
        given["risk_free"] = risk_free
    given, index = _match(given)
    returns = {name: validate.column(each, "capm", name, 3) for name, each in given.items()}
    if len({len(each) for each in returns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(each)}" for name, each in returns.items())
        raise ValueError(f"capm needs one return per period from each series, but {lengths}.")
    rate = returns.get("risk_free")
    if rate is None:
        rate = validate.column([risk_free], "capm", "risk_free", 1)
    y, x = returns["asset"] - rate, returns["market"] - rate
    if isinstance(index, pd.DatetimeIndex) and len(x) >= 20 and max(x.min(), y.min()) > 1:
        raise ValueError("These look like prices, not returns. Convert them with bl.returns.")
    solution = LeastSquares(np.column_stack([np.ones(len(x)), x]), y, ["alpha", "beta"])
    return Fit(solution, pd.Series(y, index, name="excess return"))


def _match(given: dict[str, Any]) -> tuple[dict[str, Any], pd.Index | None]:
    """Line up the labelled series by their labels, never by position."""
    labelled = {k: v for k, v in given.items() if isinstance(v, pd.Series | pd.DataFrame)}
    indexes = [each.index for each in labelled.values()]
    if all(index.equals(indexes[0]) for index in indexes):
        return given, indexes[0] if indexes else None
    shared = indexes[0]
    for index in indexes[1:]:
        shared = shared[shared.isin(index)]
    problem = ""
    if len(labelled) < len(given) or not all(index.is_unique for index in indexes):
        problem = "some are missing or repeated"
    elif len(shared) < max(3, min(map(len, indexes)) / 2):
        problem = f"they overlap on only {len(shared)}"
    else:
        shared = shared.sort_values()
        dated = not pd.api.types.is_numeric_dtype(shared)
        inside = [
            ((i >= shared[0]) & (i <= shared[-1])).sum() if dated else len(i) for i in indexes
        ]
        if max(inside) > len(shared):
            problem = "one has some that another lacks, so their returns cover different periods"
    if problem:
        raise ValueError(
            f"The dates (or row labels) of {' and '.join(labelled)} do not match: {problem}. "
            "Make the returns together, with bl.returns(asset=prices, market=prices)."
        )
    return {name: each.loc[shared] for name, each in labelled.items()}, shared
