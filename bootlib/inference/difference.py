"""The difference between two independent samples, as in lesson 7."""

import numpy as np

from bootlib.inference.estimator import Component, Estimator
from bootlib.inference.units import Units


class Difference(Estimator):
    """A statistic of one sample less that of another. Each is a stratum, resampled on its own."""

    def __init__(self, first: Estimator, second: Estimator) -> None:
        if [each.name for each in first.components] != [each.name for each in second.components]:
            raise ValueError("The statistic must return the same values for both samples.")
        self.first, self.second = first, second
        stratum = np.repeat([0, 1], [first.units.count, second.units.count])
        name = "two independent samples"
        units = Units(len(stratum), self.draw, name=name, independent=True, stratum=stratum)
        super().__init__(units, first.width + second.width)
        self.estimate, self.vector = first.estimate - second.estimate, first.vector
        self.freedom = min(first.freedom, second.freedom)
        self.smooth, self.has_se = first.smooth and second.smooth, first.has_se and second.has_se
        self.users_code, self.step = first.users_code or second.users_code, first.step
        if self.has_se:
            self.se = np.hypot(first.se, second.se)  # variances add
        self.components = []
        for ours, theirs in zip(first.components, second.components, strict=True):
            a, b = ours.bounds, theirs.bounds
            bounds = (a[0] - b[1], a[1] - b[0]) if a and b else None
            df = min(ours.df, theirs.df) if ours.df and theirs.df else None
            name = ours.name if self.vector else f"difference in {ours.name}"
            self.components.append(Component(name, bounds, df=df, is_spread=ours.is_spread))

    @property
    def sides(self) -> tuple[Estimator, ...]:
        return self.first, self.second

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return np.hstack([side.draw(rng, size) for side in self.sides])

    def evaluate(self, picks: np.ndarray, with_se: bool = False) -> list[np.ndarray]:
        first, second, n = self.first, self.second, self.units.starts[1]
        a, b = first.evaluate(picks[:, :n], with_se), second.evaluate(picks[:, n:], with_se)
        return [a[0] - b[0], np.hypot(a[1], b[1])] if with_se else [a[0] - b[0]]

    def pulls(self) -> np.ndarray:
        return np.vstack([self.first.pulls(), -self.second.pulls()])

    def undefined_cause(self) -> str:
        return self.first.undefined_cause()
