"""Bagged regression trees, and their error on the rows that they did and did not see."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference.support import validate
from bootlib.inference.support.display import rounded
from bootlib.views.live import Explorer, Frame, Numbers, controls, side_by_side
from bootlib.views.marks import padded
from bootlib.views.style import BOOTSTRAP, GUIDE, MISS, SAMPLE, plain

MOST_TREES = 1_000
MOST_ROWS = 10_000
SHOWN = 10  # single trees drawn


def _predictions(
    x: np.ndarray, y: np.ndarray, resamples: np.ndarray, depth: int, at: np.ndarray
) -> np.ndarray:
    """A row for each resample: what the tree grown on it predicts at each of `at`."""
    from sklearn.tree import DecisionTreeRegressor  # slow to load, and needed only here

    tree = DecisionTreeRegressor(max_depth=depth, random_state=0)
    # Unchecked input is twice as quick, and must be a float32 column.
    X, new = (values.astype(np.float32)[:, None] for values in (x, at))
    fits = (tree.fit(X[rows], y[rows], check_input=False) for rows in resamples)
    return np.array([fit.predict(new, check_input=False) for fit in fits])


def _running_error(predictions: np.ndarray, votes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The root mean squared error of the first 1, 2, ... trees, each voting only where allowed."""
    counts = votes.cumsum(axis=0)
    misses = ((predictions - y) * votes).cumsum(axis=0) / np.maximum(counts, 1)
    with np.errstate(invalid="ignore"):  # NaN until some row has a vote
        return np.sqrt((misses**2).sum(axis=1) / np.count_nonzero(counts, axis=1))


def bagging(data: Any = None) -> Explorer:
    """Explore bagged trees that predict a table's second column from its first.

    The default is `motor`. The table may have up to 10,000 rows.
    """
    table = validate.sample(datasets.motor() if data is None else data, least=10)
    x, y = validate.floats(table, 2, "bagging").T
    n = validate.count(len(x), "The number of rows", 10, MOST_ROWS)
    names = [plain(name) for name in getattr(table, "columns", "xy")]
    if data is None:
        names = ["Time after impact (ms)", "Acceleration (g)"]
    grid = np.linspace(x.min(), x.max(), 400)
    most = min(MOST_TREES, 100 * MOST_ROWS // n)

    def scene(figure: Figure) -> Frame:
        fit, error = map(figure.add_subplot, side_by_side(figure, 3, 2))
        fit.plot(x, y, "o", color=SAMPLE, markersize=4 if n < 500 else 1, zorder=1)
        fit.set(title="Averaging smooths the steps", xlabel=names[0], ylabel=names[1])
        fit.set(xlim=padded(x), ylim=padded(y))
        error.set(title="Error as trees are added", xlabel="Trees averaged", xscale="log")
        error.set(xlim=(0.8, 1.25 * most), ylim=(0, 1.25 * y.std() or 1))
        error.set_ylabel("Root mean squared error")
        error.xaxis.set_major_formatter("{x:,.0f}")

        def frame(B: int, depth: int, seed: int) -> Numbers:
            resamples = np.random.default_rng(seed).integers(n, size=(B, n))
            both = _predictions(x, y, resamples, depth, np.concatenate([x, grid]))
            at_rows, curves = both[:, :n], both[:, n:]
            unseen = np.ones((B, n), dtype=bool)
            np.put_along_axis(unseen, resamples, False, axis=1)
            out_of_bag = _running_error(at_rows, unseen, y)
            training = _running_error(at_rows, np.ones_like(unseen), y)

            trees = fit.plot(grid, curves[:SHOWN].T, color=GUIDE, linewidth=0.7, alpha=0.5)
            trees[0].set_label(f"single trees (up to {SHOWN})")
            fit.plot(grid, curves.mean(axis=0), color=BOOTSTRAP, label="average of all B")
            counts = np.arange(1, B + 1)
            end: dict[str, Any] = {"marker": "o", "markevery": [-1]}
            error.plot(counts, out_of_bag, color=MISS, label="out-of-bag error", **end)
            error.plot(counts, training, "--", color=SAMPLE, label="training error", **end)
            return {
                "Out-of-bag error": rounded(out_of_bag[-1], out_of_bag[-1] / 100),
                "Training error": rounded(training[-1], training[-1] / 100),
                "Rows in a resample, on average": f"{1 - unseen.mean():.1%}",
                "Rows never out of bag": int(np.sum(~unseen.any(axis=0))),
            }

        return frame

    return Explorer(
        scene,
        "The data with a few single trees and the smoother average of all the trees; beside it, "
        "the out-of-bag and training errors as the number of trees grows.",
        B=controls.logarithmic("Trees B", 100, 1, most),
        depth=controls.whole("Depth", 6, 1, 12),
        seed=controls.seed(),
    )
