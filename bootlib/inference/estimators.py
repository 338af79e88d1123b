"""Statistics joined to a sample: any function, and the fast paths for built-in ones."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bootlib.inference import validate
from bootlib.inference.engine import BLOCK_DRAWS, Component, Estimator
from bootlib.inference.statistics import Mean
from bootlib.inference.units import Units, sum_picks

Statistic = Callable[..., Any]
JACKKNIFE_RUNS = 1_000  # with more units than this, a function's jackknife leaves out groups


class Resampled(Estimator):
    """An estimator whose resamples are picks from the sample's units."""

    def __init__(self, units: Units, rows: int) -> None:
        self.units, self.n, self.width = units, units.n, rows
        self.freedom = (units.n, units.n - len(units.strata))
        self.scheme, self.no_jackknife = units.label, units.no_jackknife

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return self.units.draw(rng, size)

    def influence(self) -> np.ndarray:
        """Evaluate the statistic with each unit (or small random group) left out in turn."""
        whole, strata, pulls = self.units.whole, self.units.strata, []
        for places in np.split(np.arange(self.n), strata.cumsum()[:-1]):
            group = min(-(-self.n // JACKKNIFE_RUNS), len(places) // 2)
            if group > 1:
                places = np.random.default_rng(0).permutation(places)
            groups = places[: len(places) // group * group].reshape(-1, group)
            left = np.vstack([self.evaluate(np.delete(whole, g)[None], False) for g in groups])
            pulls.append((left.mean(axis=0) - left) * (1 - group / len(places)))
        return np.vstack(pulls)


class Function(Resampled):
    """Any function of a sample, called on each resample in turn."""

    smooth = False
    batch = 100

    def __init__(
        self, data: validate.Data, units: Units, statistic: Statistic, se: Statistic | None
    ) -> None:
        super().__init__(units, len(data))
        self.data, self.functions = data, [statistic] if se is None else [statistic, se]
        with np.errstate(all="ignore"):
            first = [self.call(function, data.copy()) for function in self.functions]
        self.keys = list(first[0].keys()) if isinstance(first[0], Mapping | pd.Series) else []
        self.vector = bool(self.keys) or np.ndim(first[0]) > 0
        self.estimate = self.numbers(first[:1])[0]
        name = getattr(statistic, "__name__", "statistic").replace("<lambda>", "statistic")
        names = self.keys or (range(len(self.estimate)) if self.vector else [name])
        self.components = [Component(str(each)) for each in names]
        if se is not None:
            self.has_se, self.se = True, self.numbers(first[1:])[0]
            if self.se.shape != self.estimate.shape or not (self.se >= 0).all():
                raise ValueError(
                    f"se must give a standard error, 0 or more, for each value; it gave {first[1]}."
                )

    def call(self, function: Statistic, sample: validate.Data) -> Any:
        return function(sample)

    def numbers(self, answers: list[Any]) -> np.ndarray:
        """What a function returned, as a table of floats with a row per call."""
        if self.keys and isinstance(answers[0], Mapping | pd.Series):
            answers = [[answer.get(key, np.nan) for key in self.keys] for answer in answers]
        try:
            table = np.array(answers, dtype=float)
        except (TypeError, ValueError):
            table = np.empty(0)
        if answers[0] is None or table.ndim > 2 or not table.size:
            raise ValueError(
                "The statistic must return a number, or a flat list of numbers that is always "
                f"the same length, but it returned {answers[0]!r:.200}."
            )
        return table.reshape(len(answers), -1)

    def apply(self, samples: Iterable[validate.Data], with_se: bool) -> np.ndarray:
        """The statistic of each sample and, if asked, its standard error."""
        call, statistic = self.call, self.functions[0]
        if with_se:
            pairs = [[call(each, sample.copy()) for each in self.functions] for sample in samples]
            table = np.hstack([self.numbers(list(part)) for part in zip(*pairs, strict=True)])
        else:
            table = self.numbers([call(statistic, sample) for sample in samples])
        if table.shape[1] != len(self.estimate) * (1 + with_se):
            raise ValueError("The statistic must return the same number of values every time.")
        return table

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        return self.apply((self.data.take(rows, 0) for rows in self.units.rows(draws)), with_se)


class Vectorized(Function):
    """A function that takes many resamples at once, with observations along the last axis."""

    def __init__(
        self, data: validate.Data, units: Units, statistic: Statistic, se: Statistic | None
    ) -> None:
        super().__init__(np.asarray(data), units, statistic, se)
        self.batch = max(1, BLOCK_DRAWS // data.size)
        self.columns = np.ascontiguousarray(self.data.T)

    def call(self, function: Statistic, sample: validate.Data) -> Any:
        return function(np.asarray(sample).T, axis=-1)

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        if self.units.ragged:
            return super().evaluate(draws, with_se)
        rows, parts = np.asarray(self.units.rows(draws)), []
        for function in self.functions[: 1 + with_se]:
            answer = np.asarray(function(self.columns.take(rows, -1), axis=-1), dtype=float)
            if answer.shape != (*self.estimate.shape[: self.vector], len(draws)):
                raise ValueError(
                    "With vectorized=True the statistic must reduce only the axis it is given, "
                    f"to one value per resample, but for {len(draws)} it gave shape {answer.shape}."
                )
            parts.append(answer.T)
        return np.column_stack(parts)


class Median(Resampled):
    """``np.median``, found among small whole-number ranks, which sort faster than floats."""

    smooth = False

    def __init__(self, x: np.ndarray, units: Units) -> None:
        super().__init__(units, len(x))
        self.values, ranks = np.unique(x, return_inverse=True)
        self.ranks = ranks.astype(np.int32)
        self.components = [Component("median")]
        self.estimate = self.evaluate(units.whole[None], False)[0]

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        ranks = self.ranks.take(np.asarray(self.units.rows(draws)))
        middle, odd = divmod(ranks.shape[1], 2)
        ranks.partition(middle)
        median = self.values.take(ranks[:, middle])
        if not odd:
            median = (median + self.values.take(ranks[:, :middle].max(axis=1))) / 2
        return median[:, None]


class Smooth(Resampled):
    """A built-in function of column means, which needs only each unit's totals."""

    has_se = True

    def __init__(self, table: np.ndarray, units: Units, formula: Mean) -> None:
        super().__init__(units, len(table))
        self.formula, self.components = formula, [formula.component()]
        self.totals = np.ascontiguousarray(units.totals(formula.features(table)))
        with np.errstate(all="ignore"):
            sums = self.totals.take(units.whole, axis=1).sum(axis=1, keepdims=True)
            self.estimate = formula.value(sums / len(table), len(table))

    @cached_property
    def se(self) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.evaluate(self.units.whole[None], True)[:, 1]

    def undefined_cause(self) -> str:
        return self.formula.undefined_cause

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        return self.from_totals(self.totals, draws, with_se)

    def from_totals(self, totals: np.ndarray, draws: np.ndarray, with_se: bool) -> np.ndarray:
        """`evaluate`, for picks among any units: the sample's own, or simulated rows."""
        rows = self.units.length(draws)
        if not with_se:
            return self.formula.value(sum_picks(totals, draws) / rows, rows)[:, None]
        picked = totals.take(draws, axis=1, mode="clip")  # feature, resample, pick
        means = np.einsum("frp->fr", picked) / rows
        value = self.formula.value(means, rows)
        # The delta method: to first order, the statistic is a sum with one term for each unit.
        gradient = self.formula.gradient(means, value)
        picked -= means[..., None] * self.units.sizes(draws)
        terms = picked[0] if gradient is None else np.einsum("fr,frp->rp", gradient, picked)
        return np.column_stack([value, self.units.standard_error(terms) / rows])

    def influence(self) -> np.ndarray:
        whole = self.units.whole
        rows = self.units.length(whole[None]) - self.units.sizes(whole)
        means = (self.totals.sum(axis=1, keepdims=True) - self.totals[:, whole]) / rows
        return -(self.units.centre(self.formula.value(means, rows)) / self.units.bessel)[:, None]


class Simulated(Estimator):
    """The parametric bootstrap: `base`'s statistic, on samples drawn from a fitted model."""

    scheme = "a fitted model"
    no_jackknife = "parametric resamples come from a model, so leaving out a row tells nothing"

    def __init__(self, base: Function | Smooth, data: validate.Data, draw: Statistic) -> None:
        self.base, self.data, self.simulate = base, data, draw
        self.estimate, self.vector = base.estimate, base.vector
        self.has_se, self.se = base.has_se, base.se
        self.n, self.width, self.freedom = base.n, base.width, base.freedom
        self.smooth, self.batch = base.smooth, 500
        # A model can go beyond the data's range: only a statistic's own limits still hold.
        limits = {"log": (0.0, np.inf), "bca": (-1.0, 1.0)}
        self.components = []
        for each in base.components:
            # The model's own parameter need not equal the estimate, as bootstrap-t assumes,
            # so the default does not rest on bootstrap-t alone.
            default = "bca" if each.default in limits else "span"
            bounds = limits.get(each.default, (-np.inf, np.inf))
            self.components.append(Component(each.name, default, bounds))

    def draw(self, rng: np.random.Generator, size: int) -> list[np.random.Generator]:
        return [rng] * size  # the model draws from it when each resample's turn comes

    def sample(self, rng: np.random.Generator) -> validate.Data:
        """One simulated sample, of the same kind as the data."""
        new, data = self.simulate(rng, self.n), self.data
        if np.shape(new) != data.shape:
            raise ValueError(
                f"Parametric's draw(rng, n) must return shape {data.shape}, like the data, "
                f"but it returned shape {np.shape(new)}."
            )
        if isinstance(data, np.ndarray) or isinstance(self.base, Smooth):
            return np.array(new)
        if isinstance(data, pd.Series):
            return pd.Series(new, name=data.name)
        return pd.DataFrame(new, columns=data.columns)

    def evaluate(self, draws: list[np.random.Generator], with_se: bool) -> np.ndarray:
        samples = map(self.sample, draws)
        if isinstance(self.base, Function):
            return self.base.apply(samples, with_se)
        table = np.concatenate(list(samples)).reshape(len(draws) * self.n, -1)
        picks = np.arange(len(table)).reshape(-1, self.n)  # each sample picks its own rows
        return self.base.from_totals(self.base.formula.features(table), picks, with_se)


class Difference(Estimator):
    """A statistic of one sample less that of another, each resampled on its own."""

    scheme = "two independent samples"

    def __init__(self, first: Estimator, second: Estimator) -> None:
        if [each.name for each in first.components] != [each.name for each in second.components]:
            raise ValueError("The statistic must return the same values for both samples.")
        self.first, self.second = first, second
        self.estimate, self.vector = first.estimate - second.estimate, first.vector
        self.n, self.width = first.n + second.n, first.width + second.width
        self.freedom = min(first.freedom, second.freedom)
        self.smooth, self.batch = first.smooth, first.batch
        self.has_se, self.se = first.has_se, np.hypot(first.se, second.se)  # Welch's
        self.components = [
            Component(
                a.name if self.vector else f"difference in {a.name}",
                "bca" if a.default == "bca" else "studentized",
                (a.bounds[0] - b.bounds[1], a.bounds[1] - b.bounds[0]),
            )
            for a, b in zip(first.components, second.components, strict=True)
        ]

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return np.hstack([self.first.draw(rng, size), self.second.draw(rng, size)])

    def evaluate(self, draws: np.ndarray, with_se: bool) -> np.ndarray:
        a = self.first.evaluate(draws[:, : self.first.n], with_se)
        b = self.second.evaluate(draws[:, self.first.n :], with_se)
        k = len(self.components)
        return np.hstack([a[:, :k] - b[:, :k], np.hypot(a[:, k:], b[:, k:])])

    def undefined_cause(self) -> str:
        return self.first.undefined_cause()

    def influence(self) -> np.ndarray:
        return np.vstack([self.first.influence(), -self.second.influence()])
