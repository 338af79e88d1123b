"""Making a resample from picks, so that a copy of a row or cluster is not taken for its twin.

pandas lines up rows by their labels, and ``groupby`` merges clusters by theirs. So the copies
in a resample get fresh labels, unless the function needs the old ones to look something up.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from bootlib.inference.support import categories, validate
from bootlib.inference.support.calls import Caller
from bootlib.inference.support.validate import Data
from bootlib.inference.units import Units

FRESH = -1_000_000  # fresh labels lie below this, where a look-up among real ones must fail


class Copier:
    """Makes the resamples of `data` for these functions."""

    def __init__(self, data: Data, units: Units, callers: list[Caller]) -> None:
        self.data, self.units = data, units

        def ignored(altered: Data) -> bool:
            return all(caller.ignores(altered) for caller in callers)

        rows_are_labelled = not isinstance(data, np.ndarray) and data.index.is_unique
        self.fresh_index = rows_are_labelled and ignored(_with_fresh_index(data.copy()))
        self.ids = []
        for place, values in _id_columns(data, units).items():
            if (
                place >= 0
                and isinstance(data, pd.DataFrame)
                and ignored(data.drop(columns=values.name))
            ):
                continue  # the function does not read it
            codes, text = pd.factorize(values)[0], values.dtype.kind not in "iuf"
            if ignored(_with_ids(data.copy(), place, codes, text)):
                self.ids.append((place, codes, text))
            elif (values.to_numpy() == units.labels).all():
                validate.warn(
                    "The statistic depends on what the clusters are called, so a cluster drawn "
                    "twice keeps one label, and groupby would merge the two. If you group by the "
                    "labels, copy them to a second column, and use that one only for grouping."
                )

    def resamples(self, picks: np.ndarray) -> Iterator[Data]:
        """A resample for each row of picks, of the same kind as the data."""
        for i, rows in enumerate(self.units.rows(picks)):
            resample = self.data.take(rows, 0)
            for place, codes, text in self.ids:
                copy = np.repeat(np.arange(picks.shape[1]), self.units.sizes(picks[i]))
                ids = pd.factorize(copy * len(codes) + codes[rows])[0]
                resample = _with_ids(resample, place, ids, text)
            yield _with_fresh_index(resample) if self.fresh_index else resample


def _with_fresh_index(data: Any) -> Data:
    fresh = pd.RangeIndex.from_range(range(FRESH - len(data), FRESH))
    if data.index.nlevels > 1:  # keep the levels, which the function may group by
        fresh = pd.MultiIndex.from_frame(data.index.to_frame().assign(_copy=fresh))
    data.index = fresh
    return data


def _id_columns(data: Data, units: Units) -> dict[int, pd.Series]:
    """The columns that name clusters, or groups inside them, such as classes within schools.

    They are found by position. The levels of the index count too, as -1, -2 and so on.
    """
    if units.labels is None:
        return {}
    columns = categories.repeating(data)
    if not isinstance(data, np.ndarray):
        columns |= {-1 - j: v for j, v in categories.repeating(data.index.to_frame()).items()}
    clusters = pd.Series(pd.factorize(units.labels)[0])
    return {
        place: values
        for place, values in columns.items()
        if values.dtype.kind != "f" or np.array_equal(values, units.labels)
        if values.notna().all() and clusters.groupby(values.to_numpy()).nunique().max() == 1
    }


def _with_ids(data: Any, place: int, ids: np.ndarray, text: bool) -> Data:
    """The data, with fresh labels in one column or level of the index."""
    numbers = FRESH - np.arange(ids.max() + 1) ** 2  # uneven, so that arithmetic on them shows
    fresh = (numbers.astype(str).astype(object) if text else numbers)[ids]
    if place >= 0:
        return with_column(data, place, fresh)
    levels = with_column(data.index.to_frame(), -1 - place, fresh)
    index = pd.MultiIndex.from_frame(levels, names=data.index.names)
    return data.set_axis(index if index.nlevels > 1 else index.get_level_values(0))


def with_column(data: Any, position: int, values: np.ndarray) -> Any:
    """The data, with other values in one column. A DataFrame is changed in place."""
    if isinstance(data, pd.DataFrame):
        data.isetitem(position, values)
        return data
    if isinstance(data, pd.Series):
        return pd.Series(values, data.index, name=data.name)
    data = data.astype(np.result_type(data, values))
    data.reshape(len(data), -1)[:, position] = values
    return data
