"""From one component's replicates to an interval by name, the default included."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from bootlib.inference import engine, intervals, validate
from bootlib.inference.intervals import Ends

METHODS = ("normal", "basic", "percentile", "bca", "expanded-bca", "studentized")
CHOICES = ("auto", *METHODS, "expanded-percentile")
EPSILON = float(np.finfo(float).eps)


class Run:
    """One pass of the engine, and the extras that only some intervals need.

    `methods` names the intervals that will be asked for, if that is known.
    """

    def __init__(
        self,
        estimator: engine.Estimator,
        B: int,
        seed: validate.Seed,
        methods: Collection[str] | None = None,
    ) -> None:
        k = len(estimator.components)
        self.estimator, self.B, self.seed = estimator, validate.resamples(B, k), validate.seed(seed)
        self.no_jackknife = estimator.no_jackknife
        # Our own extras can wait until they are wanted. The user's function cannot: by then,
        # a variable that it reads may have changed.
        now = set((METHODS if estimator.batch else ()) if methods is None else methods)
        with_se = estimator.has_se and bool(now & {"auto", "studentized"})
        table = engine.run(estimator, self.B, self.seed, with_se)
        table.flags.writeable = False
        self.values = table[:, :k]
        if with_se:
            self.standard_errors = table[:, k:]
        if now & {"auto", "bca", "expanded-bca"} and not self.no_jackknife:
            try:
                _ = self.acceleration
            except Exception as error:
                self.no_jackknife = f"the statistic fails with one unit left out ({error})"

    @cached_property
    def standard_errors(self) -> np.ndarray:
        """Each resample's own standard error, from a replay of the same resamples."""
        return engine.run(self.estimator, self.B, self.seed, True)[:, self.values.shape[1] :]

    @cached_property
    def acceleration(self) -> list[float]:
        """BCa's a for each component; NaN if leaving out a unit makes it undefined."""
        rounding = 4 * EPSILON * abs(self.estimator.estimate)
        with np.errstate(all="ignore"):
            return list(map(intervals.acceleration, self.estimator.influence().T, rounding))


class Distribution:
    """The bootstrap distribution of component `k`, from the resamples in `rows`."""

    def __init__(self, run: Run, k: int, rows: np.ndarray | slice) -> None:
        self.run, self.k, self.rows = run, k, rows
        self.component = run.estimator.components[k]
        self.estimate = float(run.estimator.estimate[k])
        self.replicates = run.values[rows, k]

    @property
    def formula_se(self) -> float:
        """The sample's standard error by formula, or NaN if there is none."""
        return float(self.run.estimator.se[self.k])

    def subset(self, rows: np.ndarray) -> "Distribution":
        """The distribution that a shorter run, of just these resamples, would have given."""
        return Distribution(self.run, self.k, rows)

    @cached_property
    def ordered(self) -> np.ndarray:
        return np.sort(self.replicates)

    @cached_property
    def se(self) -> float:
        return float(np.std(self.replicates - self.estimate, ddof=1))

    @cached_property
    def tie(self) -> float:
        """How far from the estimate a replicate can be by rounding alone."""
        low, high = intervals.percentile(self.ordered, 0.5)
        return 1e-5 * (high - low) + 16 * EPSILON * abs(self.estimate)

    @cached_property
    def z0(self) -> float:
        return intervals.bias_correction(self.estimate, self.ordered, self.tie)

    @property
    def a(self) -> float:
        return self.run.acceleration[self.k]

    @cached_property
    def t(self) -> np.ndarray:
        se = self.run.standard_errors[self.rows, self.k]
        errors = self.replicates - self.estimate
        least = 1e-10 * self.formula_se + 4 * EPSILON * abs(self.estimate)  # less is rounding
        return intervals.t_statistics(errors, se, least, self.tie)

    @cached_property
    def log_t(self) -> np.ndarray:
        """t* for the logarithm of a positive statistic, whose standard error is se / value."""
        with np.errstate(all="ignore"):
            errors = np.log(self.replicates / self.estimate)
            se = self.run.standard_errors[self.rows, self.k] / self.replicates
        least = 1e-6 * self.formula_se / self.estimate
        return intervals.t_statistics(errors, se, least, self.tie / self.estimate)

    def obstacle(self, method: str) -> str:
        """Why a method does not apply, or "" if it does."""
        if method == "studentized" and np.isnan(self.formula_se):
            return "it needs a formula for the statistic's standard error, given as se="
        if method.endswith("bca"):
            if not self.run.no_jackknife and np.isnan(self.a):
                return "the statistic is undefined when the jackknife leaves out one of the units"
            return self.run.no_jackknife
        return ""

    def candidates(self) -> list[str]:
        """The named methods that the statistic and scheme allow, whatever this sample holds."""
        bca = not self.run.no_jackknife
        return [m for m in METHODS if (bca if m.endswith("bca") else not self.obstacle(m))]

    def ends(self, method: str, level: float) -> Ends:
        """A named interval, exactly as the textbook has it."""
        if method == "normal":
            return intervals.normal(self.estimate, self.se, level)
        if method == "basic":
            return intervals.basic(self.estimate, self.ordered, level)
        if method == "percentile":
            return intervals.percentile(self.ordered, level)
        if method == "studentized":
            return intervals.studentized(self.estimate, self.formula_se, self.t, level)
        if method == "bca":
            return intervals.bca(self.ordered, self.z0, self.a, -intervals.Z((1 - level) / 2))
        z = intervals.expanded_z(level, *self.run.estimator.freedom)
        if method == "expanded-bca":
            return intervals.bca(self.ordered, self.z0, self.a, z)
        return intervals.bca(self.ordered, 0, 0, z)  # expanded-percentile

    def interval(self, method: str, level: float) -> tuple[float, float, str]:
        """The ends, and the name of the method that made them."""
        if method != "auto":
            return *self.ends(method, level), method
        parts = self.default(level)
        floor, ceiling = self.component.bounds
        low = min(max(min(ends[0] for ends in parts.values()), floor), ceiling)
        high = max(min(max(ends[1] for ends in parts.values()), ceiling), floor)
        return float(low), float(high), " + ".join(parts)

    def default(self, level: float) -> dict[str, Ends]:
        """The intervals, by name, that the default spans. Usually there is just one."""
        rule, t = self.component.default, None
        family = "percentile" if self.obstacle("bca") else "bca"
        if rule != "bca" and self.formula_se > self.tie:
            t = _usable(self.log_t if rule == "log" else self.t)
        if t is None:
            names = [f"expanded-{family}"] + ["expanded-percentile"] * (rule == "span")
            return {name: self.ends(name, level) for name in names}
        if rule == "log":  # a spread is hard to judge from a small sample, so this is expanded too
            wider = 2 * intervals.PHI(intervals.expanded_z(level, *self.run.estimator.freedom)) - 1
            logs = intervals.studentized(0, self.formula_se / self.estimate, t, wider)
            low, high = self.estimate * np.exp(np.clip(logs, -100, 100))
            parts = {"expanded-studentized-log": (low, high)}
        else:
            parts = {"studentized": intervals.studentized(self.estimate, self.formula_se, t, level)}
        if rule != "studentized":  # alone, it falls short at high leverage and for a tied sd
            parts[family] = self.ends(family, level)
        return parts


def _usable(t: np.ndarray) -> np.ndarray | None:
    """t* for the default interval, or None if it is too often infinite.

    The verdict does not depend on the level asked for, so that the levels nest. Beyond 95%,
    the most extreme finite value stands in for the few infinite ones.
    """
    if not np.isfinite(intervals.percentile(t, 0.95)).all():
        return None
    if np.isinf(t[0]) or np.isinf(t[-1]):
        finite = t[np.isfinite(t)]
        return t.clip(finite[0], finite[-1])
    return t
