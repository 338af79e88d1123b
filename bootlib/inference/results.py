"""What a bootstrap returns: an interval, a result, or a result with several components."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from bootlib.inference import display, validate
from bootlib.inference.intervals import Ends
from bootlib.inference.methods import CHOICES, METHODS, Distribution, Run

MOST_UNDEFINED = 0.10
FEWEST_UNITS = 5
IN_EACH_TAIL = 10  # replicates needed beyond each end of an interval


class UndefinedError(ValueError):
    """The statistic has no value on the sample, or on too many of its resamples."""


@dataclass(frozen=True, repr=False)
class Interval:
    """A confidence interval. It unpacks as ``low, high``, and ``x in interval`` works.

    >>> interval = Interval(0.6, 1.03, 0.90, "basic")
    >>> 1 in interval, tuple(interval.clip(-1, 1))
    (True, (0.6, 1.0))
    """

    low: float
    high: float
    level: float
    method: str
    _wobble: Callable[[], Ends] | None = field(default=None, compare=False)

    @cached_property
    def mc_error(self) -> Ends:
        """The Monte Carlo standard error of each end: how much it varies from seed to seed."""
        return self._wobble() if self._wobble else (0.0, 0.0)

    def clip(self, low: float = -np.inf, high: float = np.inf) -> "Interval":
        """The same interval, kept within the values that the parameter can take."""
        if not low <= high:
            raise ValueError(f"clip takes the lower limit first, but got {low} and {high}.")
        ends = [float(min(max(end, low), high)) for end in self]
        return replace(self, low=ends[0], high=ends[1])

    def __iter__(self) -> Iterator[float]:
        return iter((self.low, self.high))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, end: int) -> float:
        return (self.low, self.high)[end]

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)

    def __format__(self, spec: str) -> str:
        """``f"{interval:.2f}"`` gives just the ends."""
        return f"({self.low:{spec}}, {self.high:{spec}})" if spec else repr(self)

    def _ends(self) -> str:
        width = self.high - self.low
        error = max(self.mc_error) if self._wobble else width * 1e-5
        error = min(max(error, width * 1e-5), width / 10) if error else width / 1000
        return f"({display.rounded(self.low, error)}, {display.rounded(self.high, error)})"

    def __repr__(self) -> str:
        return f"{self.level * 100:g}% {self.method} interval: {self._ends()}"


class _Frozen(display.Table):
    """What scalar and vector results share."""

    _run: Run

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A result cannot be changed, so {name} cannot be set.")

    @property
    def B(self) -> int:
        """The number of resamples drawn."""
        return self._run.B

    @property
    def n(self) -> int:
        """The number of independent units in the sample: rows, clusters or blocks."""
        return self._run.estimator.n

    @property
    def seed(self) -> int:
        """The seed that replays this run."""
        return self._run.seed

    def _title(self, name: str) -> str:
        return f"Bootstrap of {name}: B = {self.B:,}, n = {self.n:,} ({self._run.estimator.scheme})"


class Result(_Frozen):
    """The bootstrap of one number.

    Attributes
    ----------
    estimate : the statistic of the sample itself.
    replicates : the statistic of each resample, in the order drawn.
    undefined : how many resamples gave no value. They are left out of `replicates`.
    """

    name: str
    estimate: float
    replicates: np.ndarray
    undefined: int
    _distribution: Distribution

    def __init__(self, run: Run, k: int = 0) -> None:
        defined = np.isfinite(run.values[:, k])
        undefined = run.B - int(np.count_nonzero(defined))
        distribution = Distribution(run, k, np.flatnonzero(defined) if undefined else slice(None))
        name, cause = distribution.component.name, run.estimator.undefined_cause
        if not math.isfinite(distribution.estimate):
            raise UndefinedError(f"'{name}' is undefined on the sample itself. {cause()}")
        if undefined > MOST_UNDEFINED * run.B:
            raise UndefinedError(
                f"'{name}' is undefined in {undefined / run.B:.1%} of the resamples, too many to "
                f"leave out (the limit is {MOST_UNDEFINED:.0%}). {cause()}"
            )
        distribution.replicates.flags.writeable = False
        vars(self).update(_run=run, _distribution=distribution, name=name, undefined=undefined)
        vars(self).update(estimate=distribution.estimate, replicates=distribution.replicates)

    @property
    def errors(self) -> np.ndarray:
        """The bootstrap errors: each replicate less the estimate."""
        return self.replicates - self.estimate

    @property
    def se(self) -> float:
        """The bootstrap standard error: the standard deviation of the replicates."""
        return self._distribution.se

    @property
    def bias(self) -> float:
        """The bootstrap estimate of bias: the mean of the errors."""
        return float(self.errors.mean())

    @property
    def methods(self) -> list[str]:
        """The named interval methods that apply to this statistic and scheme."""
        return [method for method in METHODS if not self._distribution.obstacle(method)]

    def interval(self, level: float = 0.95, method: str = "auto") -> Interval:
        """A confidence interval.

        `method` is "normal", "basic", "percentile", "bca", "expanded-bca", "studentized"
        (bootstrap-t), or "auto", which picks what covers best for this kind of statistic.
        """
        interval = self._interval(level, method)
        for doubt in self._doubts(interval):
            validate.warn(doubt)
        return interval

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Every method that applies, a row for each, with its ends' Monte Carlo errors."""
        found = [self._interval(level, method) for method in self.methods]
        for doubt in dict.fromkeys(doubt for each in found for doubt in self._doubts(each)):
            validate.warn(doubt)
        return pd.DataFrame(
            [[*each, each.high - each.low, *each.mc_error] for each in found],
            index=pd.Index([each.method for each in found], name="method"),
            columns=["low", "high", "width", "low_mc_error", "high_mc_error"],
        )

    def _interval(self, level: float, method: str) -> Interval:
        level, method = validate.level(level), validate.choice(method, CHOICES, "method")
        if obstacle := self._distribution.obstacle(method):
            raise ValueError(
                f'The "{method}" interval does not apply here: {obstacle}. '
                f"These do: {', '.join(self.methods)}."
            )
        low, high, name = self._distribution.interval(method, level)
        return Interval(low, high, level, name, partial(self._mc_error, method, level))

    @cached_property
    def _subsets(self) -> list[Distribution]:
        """Random subsets of the resamples, none more than half."""
        rows = np.arange(self.B)[self._distribution.rows]
        rng, size = np.random.default_rng(0), max(2, min(len(rows) // 2, 5_000))
        picks = (rng.choice(rows, size, replace=False, shuffle=False) for _ in range(50))
        return [self._distribution.subset(each) for each in picks]

    def _mc_error(self, method: str, level: float) -> Ends:
        """How much the ends vary between subsets of the resamples, scaled to the full B."""
        size = len(self._subsets[0].replicates)
        if size == len(self.replicates):
            return math.inf, math.inf
        ends = np.array([subset.interval(method, level)[:2] for subset in self._subsets])
        with np.errstate(invalid="ignore"):
            spread = np.std(ends - ends[0], axis=0, ddof=1)
        spread[np.isnan(spread)] = np.inf
        low, high = spread * math.sqrt(size / (len(self.replicates) - size))
        return float(low), float(high)

    def _doubts(self, interval: Interval) -> Iterator[str]:
        """The reasons not to trust an interval."""
        ordered, tie = self._distribution.ordered, self._distribution.tie
        if interval.high - interval.low <= 2 * tie:
            yield (
                f"The interval for '{self.name}' has zero width, because the resamples nearly all "
                "agree. That is not certainty: the sample shows too little variation to measure."
            )
            return
        if not self._run.estimator.smooth:
            tenth = len(ordered) // 10 + 1
            piled = min(ordered[tenth] - ordered[0], ordered[-1] - ordered[-1 - tenth]) <= tie
            if self.B >= 100 and (piled or not ordered[0] < self.estimate < ordered[-1]):
                yield (
                    f"The replicates of '{self.name}' stop short at a hard edge. The bootstrap "
                    "fails for extremes, such as a minimum, a maximum or an outer quantile of a "
                    "small sample, and is coarse for heavily tied data: the truth may lie beyond "
                    "anything that a resample can reach."
                )
        if (units := self._run.estimator.freedom[0]) < FEWEST_UNITS:
            yield (
                f"With only {units} independent units to resample, an interval covers less often "
                "than its level says. Resampling cannot make up for so small a sample."
            )
        if math.isinf(interval.high - interval.low):
            yield (
                "The bootstrap-t interval is infinite, because many resamples have no spread. "
                "The default interval stays finite."
            )
        enough = math.ceil(round(2 * IN_EACH_TAIL / (1 - interval.level), 6))
        if enough > self.B:
            yield (
                f"B = {self.B} is too few resamples for a {interval.level * 100:g}% interval, "
                f"whose ends rest on a handful of them. Use B = {enough} or more."
            )

    def _cells(self) -> tuple[list[str], Interval, list[str]]:
        """The estimate, standard error and bias as text; the default interval; and notes."""
        interval = self._interval(0.95, "auto")
        notes = list(self._doubts(interval))
        if self.undefined:
            notes.append(f"{self.undefined:,} resamples were undefined, and are left out.")
        error = self.se / math.sqrt(len(self.replicates))
        numbers = [display.rounded(each, error) for each in (self.estimate, self.se, self.bias)]
        return numbers, interval, notes

    def _table(self) -> tuple[str, list[list[str]], list[str]]:
        (estimate, se, bias), interval, notes = self._cells()
        rows = [["estimate", estimate], ["standard error", se], ["bias", bias]]
        rows.append([f"95% interval ({interval.method})", interval._ends()])
        return self._title(self.name), rows, notes


class VectorResult(_Frozen):
    """The bootstrap of several numbers at once. ``[name]`` or ``[position]`` is a `Result`."""

    names: tuple[str, ...]
    _parts: tuple[Result, ...]

    def __init__(self, run: Run) -> None:
        parts = tuple(Result(run, k) for k in range(len(run.estimator.components)))
        vars(self).update(_run=run, _parts=parts, names=tuple(part.name for part in parts))

    def __getitem__(self, key: str | int) -> Result:
        if not isinstance(key, str):
            return self._parts[key]
        if key not in self.names:
            raise KeyError(f"There is no {key!r} in this result. It has: {', '.join(self.names)}.")
        return self._parts[self.names.index(key)]

    def __len__(self) -> int:
        return len(self._parts)

    def _each(self, attribute: str) -> np.ndarray:
        return np.array([getattr(part, attribute) for part in self._parts])

    estimate = property(lambda self: self._each("estimate"), doc="The estimates, as in `names`.")
    se = property(lambda self: self._each("se"), doc="Their bootstrap standard errors.")
    bias = property(lambda self: self._each("bias"), doc="Their estimated biases.")

    @property
    def replicates(self) -> np.ndarray:
        """A row for each resample on which every component is defined."""
        return self._run.values[np.isfinite(self._run.values).all(axis=1)]

    @property
    def errors(self) -> np.ndarray:
        """Each row of `replicates`, less the estimates."""
        return self.replicates - self.estimate

    @property
    def undefined(self) -> int:
        """How many resamples left some component undefined."""
        return self.B - len(self.replicates)

    def interval(self, level: float = 0.95, method: str = "auto") -> Interval:
        """Refused: each component has an interval of its own."""
        raise ValueError(
            f"This result has {len(self)} components. Pick one, as in "
            f"boot[{self.names[0]!r}].interval(), or see them all with boot.summary()."
        )

    def summary(self, level: float = 0.95, method: str = "auto") -> pd.DataFrame:
        """A row per component: estimate, mean of the replicates, standard error and interval.

        A component that the method does not apply to has no interval in the table.
        """
        method, rows = validate.choice(method, CHOICES, "method"), []
        applies = [not part._distribution.obstacle(method) for part in self._parts]
        for part, possible in zip(self._parts, applies, strict=True):
            ends: list[Any] = [np.nan, np.nan, f"{method} does not apply"]
            if possible or not any(applies):
                interval = part.interval(level, method)
                ends = [*interval, interval.method]
            rows.append([part.estimate, part.estimate + part.bias, part.se, *ends])
        columns = ["estimate", "mean", "se", "low", "high", "method"]
        table = pd.DataFrame(rows, index=list(self.names), columns=columns)
        return table.assign(undefined=self._each("undefined")) if self.undefined else table

    def _table(self) -> tuple[str, list[list[str]], list[str]]:
        rows, notes = [["", "estimate", "se", "bias", "95% interval", "method"]], []
        for part in self._parts:
            numbers, interval, its_notes = part._cells()
            rows.append([part.name, *numbers, interval._ends(), interval.method])
            notes += its_notes
        return self._title(f"{len(self)} values"), rows, list(dict.fromkeys(notes))
