"""The empirical distribution function."""

from typing import Any

import numpy as np

from bootlib.inference.support import validate


class ECDF:
    """The distribution that puts probability 1/n on each observation.

    >>> F = ECDF([3, 1, 2, 2])
    >>> F(2), F.quantile(0.5)
    (0.75, 2.0)
    """

    def __init__(self, data: Any) -> None:
        self.values = np.sort(validate.column(data, "ECDF", "the data", least=1))
        self.values.flags.writeable = False
        self.n = len(self.values)
        self.name = getattr(data, "name", None)

    def __call__(self, x: Any) -> Any:
        """The fraction of observations at or below x, for one x or an array."""
        if np.isnan(x := np.asarray(x, dtype=float)).any():
            raise ValueError("The ECDF cannot be evaluated at a missing value (NaN).")
        return _plain(np.searchsorted(self.values, x, side="right") / self.n)

    def quantile(self, p: Any) -> Any:
        """The smallest observation x with F(x) >= p."""
        if not np.all((np.asarray(p) >= 0) & (np.asarray(p) <= 1)):
            raise ValueError(f"p must be between 0 and 1, such as 0.5 for the median, not {p}.")
        return _plain(self.values[np.searchsorted(np.arange(1, self.n + 1) / self.n, p)])

    def sample(self, size: int | None = None, seed: validate.Seed = None) -> np.ndarray:
        """Draw `size` values (n by default): a sample with replacement from the data."""
        size = self.n if size is None else validate.count(size, "size", 0)
        return np.random.default_rng(validate.seed(seed)).choice(self.values, size)

    def margin(self, level: float = 0.95) -> float:
        """The half-width of the Dvoretzky-Kiefer-Wolfowitz (DKW) band."""
        return float(np.sqrt(np.log(2 / (1 - validate.level(level))) / (2 * self.n)))

    def band(self, level: float = 0.95) -> tuple[np.ndarray, np.ndarray]:
        """The DKW band's lower and upper edges at each of the sorted `values`.

        In at least `level` of all samples, the whole of the true CDF lies inside the band.
        """
        height, margin = self(self.values), self.margin(level)
        return (height - margin).clip(0, 1), (height + margin).clip(0, 1)

    def __repr__(self) -> str:
        return f"ECDF of {self.n:,} values from {self.values[0]:g} to {self.values[-1]:g}"


def _plain(values: Any) -> Any:
    return values if np.ndim(values) else float(values)
