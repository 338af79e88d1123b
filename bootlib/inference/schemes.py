"""Ways to resample, for data whose rows are not independent draws from one population."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bootlib.inference import validate
from bootlib.inference.units import BlockUnits, ClusterUnits, StratifiedUnits, Units


@dataclass(frozen=True, eq=False)
class Strata:
    """Resample within each group, keeping the groups' sizes.

    `labels` holds one label for each row, or names a column of the table.
    """

    labels: Any

    def units(self, data: validate.Data) -> Units:
        """The rows of `data`, sorted into their strata."""
        stratum, names = _groups(self.labels, data, "Strata")
        sizes = np.bincount(stratum)
        if sizes.min() < 2:
            raise ValueError(
                f"Stratum '{names[sizes.argmin()]}' has only one row, so resampling cannot show "
                "how it varies. Merge it with a similar stratum."
            )
        return StratifiedUnits(stratum)


@dataclass(frozen=True, eq=False)
class Clusters:
    """Resample whole groups, when the groups are independent but the rows in one are not.

    `labels` holds one label for each row, or names a column of the table.
    """

    labels: Any

    def units(self, data: validate.Data) -> Units:
        """The clusters of `data`."""
        cluster, names = _groups(self.labels, data, "Clusters")
        if len(names) < 2:
            raise ValueError("Every row is in the same cluster; resampling needs at least two.")
        return ClusterUnits(cluster)


@dataclass(frozen=True)
class Blocks:
    """Resample runs of `length` neighbouring rows of a series, wrapping round its end."""

    length: int

    def __post_init__(self) -> None:
        validate.count(self.length, "The block length", 1)

    def units(self, data: validate.Data) -> Units:
        """The blocks of `data`."""
        if self.length > len(data) / 2:
            raise ValueError(
                f"Blocks of length {self.length} are too long for {len(data)} rows: a resample "
                f"needs at least two. Use a length of {len(data) // 2} or less."
            )
        return BlockUnits(len(data), int(self.length))


@dataclass(frozen=True)
class Parametric:
    """Simulate each resample from a fitted model: ``draw(rng, n)`` returns n new rows."""

    draw: Callable[[np.random.Generator, int], Any]

    def __post_init__(self) -> None:
        if not callable(self.draw):
            raise ValueError(
                "Parametric needs a function, such as lambda rng, n: rng.exponential(2.0, n)."
            )


Scheme = Strata | Clusters | Blocks | Parametric


def _groups(labels: Any, data: validate.Data, scheme: str) -> tuple[np.ndarray, pd.Index]:
    """Number the groups from 0, in order of first appearance."""
    if isinstance(labels, str):
        if labels not in getattr(data, "columns", ()):
            raise ValueError(f"The data has no column {labels!r}. Give {scheme} one label a row.")
        labels = data[labels]
    if np.ndim(labels) != 1 or len(labels) != len(data):
        raise ValueError(
            f"{scheme} needs one label for each of the {len(data)} rows, but got {np.size(labels)}."
        )
    if isinstance(labels, pd.Series) and not isinstance(data, np.ndarray):
        reordered = not labels.index.equals(data.index) and labels.index.isin(data.index).all()
        if reordered:
            raise ValueError(
                f"The labels of {scheme} and the data have their rows in different orders. "
                "Take both from the same table."
            )
    codes, names = pd.factorize(pd.Series(labels))
    if codes.min() < 0:
        raise ValueError(f"The label of row {codes.argmin()} (counting from 0) is missing.")
    return codes, names
