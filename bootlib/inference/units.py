"""A sample's independent units, and the arithmetic that every scheme shares.

A resample is a row of *picks*: the numbers of the units drawn. A unit is one row of the data,
or a group of rows (a cluster or a block).
"""

from collections.abc import Iterable
from copy import copy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import scipy


def draw_picks(rng: np.random.Generator, n: int, shape: tuple[int, int]) -> np.ndarray:
    """Whole numbers below n, each equally likely: ``rng.integers``, three times as fast.

    Random bits are cut into 16-bit (or 32-bit) numbers, and their range into n equal parts.
    The few that land in the remainder are drawn again.
    """
    width = 2 if n <= 4096 else 4
    total = shape[0] * shape[1]
    bits = rng.bit_generator.random_raw(-(-total * width // 8))
    picks = bits.view(f"u{width}")[:total]
    picks //= 256**width // n
    spare = np.flatnonzero(picks >= n)
    picks[spare] = rng.integers(n, size=len(spare))
    return picks.reshape(shape)


@lru_cache(maxsize=4)
def _blank(resamples: int, picks: int, n: int) -> Any:
    starts = np.arange(0, resamples * picks + 1, picks, dtype=np.int32)
    entries = (np.ones(starts[-1]), np.zeros(starts[-1], np.int32), starts)
    return scipy.sparse.csr_array(entries, shape=(resamples, n))


def _counts(picks: np.ndarray, n: int) -> Any:
    """A sparse matrix with a row per resample, to which each pick adds a 1."""
    counts = copy(_blank(*picks.shape, n))  # blocks share all but their picks
    counts.indices = picks.ravel().astype(np.int32)
    return counts


def count_picks(picks: np.ndarray, n: int) -> np.ndarray:
    """How many times each of the n units is in each resample.

    >>> count_picks(np.array([[0, 0, 2]]), 3)
    array([[2., 0., 1.]])
    """
    return _counts(picks, n).toarray()


def sum_picks(features: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """Each row of `features`, summed over the units in each resample.

    >>> sum_picks(np.array([[1.0, 10.0, 100.0]]), np.array([[0, 0, 2], [1, 2, 2]]))
    array([[102., 210.]])
    """
    counts = _counts(picks, features.shape[1])
    if len(features) > 2:  # for many features, one dense product is quicker
        return features @ counts.toarray().T
    return np.array([counts @ feature for feature in features])


class Units:
    """Independent rows: the ordinary bootstrap."""

    label = "rows"
    no_jackknife = ""
    ragged = False  # do resamples differ in their number of rows?

    def __init__(self, n: int) -> None:
        self.n = n
        self.whole = np.arange(n)  # the picks that make up the sample itself
        self.strata = np.array([n])  # how many of a resample's picks come from each stratum

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        """The picks of `size` resamples."""
        return draw_picks(rng, self.n, (size, self.n))

    def rows(self, picks: np.ndarray) -> Iterable[np.ndarray]:
        """The rows of the data in each resample."""
        return picks.astype(np.intp)

    def totals(self, columns: np.ndarray) -> np.ndarray:
        """Each of the columns (stored as rows), added up within each unit."""
        return columns

    def sizes(self, picks: np.ndarray) -> np.ndarray | int:
        """The number of rows in each unit picked."""
        return 1

    def length(self, picks: np.ndarray) -> np.ndarray | int:
        """The number of rows in each resample."""
        return self.n

    def centre(self, values: np.ndarray) -> np.ndarray:
        """Take each stratum's mean off values that have a column per pick."""
        sums = np.add.reduceat(values, self.strata.cumsum() - self.strata, axis=-1)
        return values - np.repeat(sums / self.strata, self.strata, axis=-1)

    @cached_property
    def bessel(self) -> np.ndarray:
        """m / (m - 1) for each pick, m being the size of its stratum."""
        return np.repeat(self.strata / (self.strata - 1), self.strata)

    def standard_error(self, terms: np.ndarray) -> np.ndarray:
        """The standard error of a sum of independent terms: one for each pick, with mean 0."""
        return np.sqrt(np.einsum("rp,rp->r", terms, terms) * self.bessel[0])


class StratifiedUnits(Units):
    """Rows, each replaced by a row of its own stratum."""

    label = "rows within strata"

    def __init__(self, stratum: np.ndarray) -> None:
        super().__init__(len(stratum))
        self.whole = np.argsort(stratum, kind="stable")
        self.strata = np.bincount(stratum)

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        first = np.repeat(self.strata.cumsum() - self.strata, self.strata)
        place = rng.random((size, self.n)) * np.repeat(self.strata, self.strata)
        return self.whole.take(place.astype(np.intp) + first)

    def standard_error(self, terms: np.ndarray) -> np.ndarray:
        return np.sqrt(self.centre(terms) ** 2 @ self.bessel)

    def rows(self, picks: np.ndarray) -> Iterable[np.ndarray]:
        # Put each row where its stratum was, so labels kept outside the data still fit.
        return picks[:, np.argsort(self.whole)] if picks.shape[1] == self.n else np.sort(picks)


class GroupedUnits(Units):
    """Groups of rows: unit u is ``order[start[u] : start[u] + size[u]]``."""

    def __init__(self, n: int, order: np.ndarray, start: np.ndarray, size: np.ndarray) -> None:
        super().__init__(n)
        self.order, self.start, self.size = order, start, size

    def rows(self, picks: np.ndarray) -> Iterable[np.ndarray]:
        def join(units: np.ndarray) -> np.ndarray:
            size = self.size[units]
            shift = np.repeat(self.start[units] - (size.cumsum() - size), size)
            return self.order[shift + np.arange(len(shift))]

        if self.ragged:
            return map(join, picks)
        return join(picks.ravel()).reshape(len(picks), -1)

    def totals(self, columns: np.ndarray) -> np.ndarray:
        running = np.pad(columns[:, self.order].cumsum(axis=1), ((0, 0), (1, 0)))
        return running[:, self.start + self.size] - running[:, self.start]

    def sizes(self, picks: np.ndarray) -> np.ndarray:
        return self.size.take(picks)

    def length(self, picks: np.ndarray) -> np.ndarray:
        return self.sizes(picks if self.ragged else picks[:1]).sum(axis=1)


class ClusterUnits(GroupedUnits):
    """Whole clusters, of any sizes."""

    label = "clusters"

    def __init__(self, cluster: np.ndarray) -> None:
        size = np.bincount(cluster)
        super().__init__(len(size), np.argsort(cluster, kind="stable"), size.cumsum() - size, size)
        self.ragged = bool(np.ptp(size))


class BlockUnits(GroupedUnits):
    """Runs of neighbouring rows that start anywhere and wrap round the end.

    Units 0 to rows - 1 are the full blocks. The next `rows` are the same blocks cut short, to
    end a resample at exactly the length of the series.
    """

    label = "blocks"
    no_jackknife = "blocks overlap, so there are no separate units for the jackknife to leave out"

    def __init__(self, rows: int, length: int) -> None:
        n = -(-rows // length)
        size = np.repeat([length, rows - (n - 1) * length], rows)
        super().__init__(n, np.arange(rows + length) % rows, np.tile(np.arange(rows), 2), size)
        self.series = rows
        self.cut_last = np.where(np.arange(n) == n - 1, rows, 0)
        self.whole = np.arange(0, rows, length) + self.cut_last

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return draw_picks(rng, self.series, (size, self.n)) + self.cut_last
