"""The bootstrap in slow motion: rows are drawn, a resample is complete, and it becomes one dot."""

import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference import statistics
from bootlib.inference.regression.fit import Fit
from bootlib.inference.resampling import bootstrap
from bootlib.inference.results import Result
from bootlib.inference.support import replay, validate
from bootlib.inference.support.calls import Statistic
from bootlib.views.live import Explorer, Frame, Numbers, controls
from bootlib.views.live.player import FINALE, MOST, Player, Step
from bootlib.views.stepping.moment import Moment
from bootlib.views.stepping.pile import Pile
from bootlib.views.stepping.stages import Line, Pairs, Residuals, Values
from bootlib.views.style import plain

MOST_ROWS = 5_000
STAGES = {"residual": Residuals, "paired": Line}
ALT = (
    "The sample, with the rows not drawn in grey; the resample being drawn from it; and a pile of "
    "dots, one for the statistic of each resample so far, which grows into a histogram."
)


def steps(data: Any = None, statistic: Statistic | None = None) -> Explorer:
    """Watch resamples being drawn, and each become one dot (default: the mean GPA).

    `data` is a column, a table of two columns, or a fit of one line from `ols` or `capm`.
    `statistic` gives one number, from a resample or from its columns x and y. By default it is
    the mean of a column or the correlation of a table; for a fit it is the slope. The replicates
    are those that `bootlib.bootstrap` or `fit.bootstrap` gives for the same seed.
    """
    if isinstance(data, Fit):
        return _regression(data, statistic)
    sample = datasets.law().GPA if data is None else data
    table = _table(sample)
    function = _of_the_sample(statistic, table.shape[1])

    @lru_cache(maxsize=4)
    def run(B: int, seed: int) -> Result:
        boot = bootstrap(sample, function, B, seed=seed)
        if not isinstance(boot, Result):
            raise ValueError(f"steps needs a statistic that gives one number, not {len(boot)}.")
        return boot

    def scene(figure: Figure) -> Frame:
        pilot = run(FINALE, 1)
        name = plain(pilot.name)
        if table.shape[1] == 2:
            pairs = Pairs(figure, table, name)
            return _frame(pairs, Pile(pairs.pile, name, pilot.estimate, pilot.replicates), run)
        values = Values(figure, table, name, _is_a_place(sample, function))
        label = f"{name} of {plain(table.columns[0])}"
        pile = Pile(values.pile, label, pilot.estimate, pilot.replicates)
        if values.on_scale:
            pile.line_up(values.sample)
        return _frame(values, pile, run)

    return _explorer(scene, ALT, len(table))


def _regression(fit: Fit, statistic: Statistic | None) -> Explorer:
    columns = replay.columns(fit)
    if statistic is not None:
        raise ValueError("For a fit, steps follows the slope. Leave out the statistic.")
    if len(fit.terms) != 2 or not np.allclose(columns.iloc[:, 0], 1):
        raise ValueError(
            "steps can draw only a line: a fit with an intercept and one other term. "
            f"This one has {', '.join(fit.terms)}."
        )
    is_capm = fit.terms == ["alpha", "beta"]
    table = _table(columns.iloc[:, 1:])
    if is_capm:
        table.columns = ["Market's excess return", "Excess return"]

    @lru_cache(maxsize=4)
    def run(scheme: str, B: int, seed: int) -> Result:
        return fit.bootstrap(scheme, B, seed=seed)[1]

    def scene(figure: Figure, scheme: str) -> Frame:
        name = "beta" if is_capm else "slope"
        stage = STAGES[scheme](figure, table, name, fit.params.to_numpy())
        pilots = (run(each, FINALE, 1).replicates for each in STAGES)  # one scale for both
        pile = Pile(stage.pile, name, fit.params.iloc[1], *pilots)
        return _frame(stage, pile, partial(run, scheme))

    alt = f"{ALT} Beside the pile is the fan of refitted lines."
    return _explorer(scene, alt, len(table), scheme=controls.choice("Scheme", list(STAGES)))


def _explorer(scene: Callable[..., Frame], alt: str, n: int, **menus: Any) -> Explorer:
    explorer = Explorer(scene, alt, step=Player(n), seed=controls.seed(), **menus)
    explorer.pose = {"step": Step(done=40)}  # before the first draw there is little to see
    return explorer


def _frame(stage: Values | Pairs, pile: Pile, run: Callable[[int, int], Result]) -> Frame:
    """The function that draws a step. `run(B, seed)` is the bootstrap to show."""

    def frame(step: Step, seed: int) -> Numbers:
        number = step.done + (step.drawn > 0)
        boot = run(FINALE if number <= FINALE else MOST, seed)
        rows = replay.picks(boot, max(number - 1, 0))[: (step.drawn or None) if number else 0]
        replicates = replay.all_replicates(boot)[:, :2]  # for a line: the intercept, the slope
        moment = Moment(number, rows, boot.n, replicates[: step.done])
        beyond = pile.draw(moment, replicates[:FINALE, -1], stage.draw(moment), step.fall)

        values = moment.replicates[:, -1]
        defined = values[np.isfinite(values)]
        numbers: Numbers = {
            "Last drawn": stage.last_draw(moment) if number else "–",
            "Not drawn": f"{np.sum(moment.counts == 0):,} of {boot.n:,}",
            "Estimate": boot.estimate,
            "Resamples": step.done,
            "Bootstrap se (sd of the replicates)": defined.std(ddof=1) if len(defined) > 1 else "–",
        }
        extras = {"Undefined": len(values) - len(defined), "Beyond the axis": beyond}
        return numbers | {label: count for label, count in extras.items() if count}

    return frame


def _table(data: Any) -> pd.DataFrame:
    """The data as one or two named columns of numbers."""
    given = pd.DataFrame(validate.sample(data))
    if given.shape[1] > 2:
        raise ValueError(
            f"steps can draw one column or two, but the data have {given.shape[1]}. "
            'Pick those that your statistic needs, as in table[["x", "y"]].'
        )
    validate.count(len(given), "The number of rows that steps can draw", 2, MOST_ROWS)
    unnamed = isinstance(given.columns, pd.RangeIndex)
    names = list("xy"[: given.shape[1]]) if unnamed else list(map(str, given.columns))
    index = getattr(data, "index", None)
    labels = index if isinstance(index, pd.Index) else None
    return pd.DataFrame(validate.floats(given, given.shape[1], "steps"), labels, names)


def _of_the_sample(statistic: Statistic | None, columns: int) -> Statistic:
    """The statistic as a function of one sample, even if it was written as f(x, y)."""
    if statistic is None:
        return np.mean if columns == 1 else statistics.correlation
    if not callable(statistic):
        raise ValueError(
            "The statistic must be a function, such as np.median. To resample two columns "
            'together, pass them as one table, as in steps(table[["x", "y"]]).'
        )
    if columns == 1 or not inspect.isfunction(statistic):
        return statistic
    if statistic.__code__.co_argcount - len(statistic.__defaults__ or ()) != 2:
        return statistic

    def of_pairs(table: Any) -> Any:
        return statistic(*np.asarray(table).T)

    of_pairs.__name__ = statistic.__name__
    return of_pairs


def _is_a_place(sample: Any, statistic: Statistic) -> bool:
    """Whether the statistic moves with the data, as a mean does and a spread does not."""
    values = sample if isinstance(sample, pd.Series | pd.DataFrame) else np.asarray(sample)
    values = values.astype(float)
    shift = float(np.ptp(np.asarray(values))) or 1.0
    try:
        moved = np.subtract(statistic(values + shift), statistic(values.copy()))
    except Exception:  # the user's function need not work on other data
        return False
    return bool(np.allclose(moved, shift, atol=0))
