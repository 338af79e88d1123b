"""The one resampling loop.

Resamples are made in blocks. The blocks' sizes do not depend on B, each has its own child
of the seed, and each is drawn whole. So memory is bounded, a larger B extends a smaller run,
and threads can take the blocks in any order without changing the result.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from bootlib.inference import progress

BLOCK_DRAWS = 2**19
THREADS = min(
    8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
)


@dataclass(frozen=True)
class Component:
    """One number that a statistic returns, and how its default interval is made."""

    name: str
    default: str = "studentized"  # or "log", "bca" or "span": see Distribution.default
    bounds: tuple[float, float] = (-np.inf, np.inf)


class Estimator:
    """A statistic joined to its data and its scheme: all that the engine and intervals need."""

    components: list[Component]
    estimate: np.ndarray  # one value per component
    n: int  # independent units in the sample
    freedom: tuple[int, int]  # the size and degrees of freedom that widen an expanded interval
    width: int  # random draws in one resample
    scheme: str
    has_se = False  # is there a formula for the standard error?
    no_jackknife: str = ""  # why there is none
    vector = False
    smooth = True  # a smooth statistic cannot be an extreme or a quantile
    # The user's code runs on one thread, this many resamples at a time. Ours takes whole blocks.
    batch: int | None = None

    @cached_property
    def se(self) -> np.ndarray:
        """The formula's standard errors, for the sample itself."""
        return np.full(len(self.components), np.nan)

    def undefined_cause(self) -> str:
        """Why the statistic might have no value."""
        return "It gave NaN or infinity there, perhaps by dividing by zero when values repeat."

    def draw(self, rng: np.random.Generator, size: int) -> Any:
        """Make the random choices for `size` resamples."""
        raise NotImplementedError

    def evaluate(self, draws: Any, with_se: bool) -> np.ndarray:
        """A row per resample: its replicates and then, if asked, their standard errors."""
        raise NotImplementedError

    def influence(self) -> np.ndarray:
        """The jackknife's measure of each unit's pull on the estimate, a row per unit."""
        raise NotImplementedError


def run(estimator: Estimator, B: int, seed: int, with_se: bool = False) -> np.ndarray:
    """Evaluate the estimator on B resamples, a row for each."""
    results = np.empty((B, len(estimator.components) * (1 + with_se)), order="F")
    # Large blocks suit threads, but small runs should not pay for one.
    most = max(1, BLOCK_DRAWS // estimator.width)
    half = -(-most // 2)
    sizes = (min(2_000, half), min(8_000, half), most)
    later = range(sizes[0] + sizes[1], B, most)
    blocks = enumerate(chain([0, sizes[0]] if sizes[0] < B else [0], later))

    def work(report: Callable[[int], None]) -> None:
        with np.errstate(all="ignore"):  # undefined replicates are counted afterwards
            for block, start in blocks:
                size = sizes[min(block, 2)]
                child = np.random.SeedSequence(seed, spawn_key=(block,))
                draws = estimator.draw(np.random.Generator(np.random.SFC64(child)), size)
                stop, step = min(start + size, B), estimator.batch or size
                for low in range(start, stop, step):
                    high = min(low + step, stop)
                    part = draws[low - start : high - start] if estimator.batch else draws
                    results[low:high] = estimator.evaluate(part, with_se)[: high - low]
                    report(high)

    helpers = 0 if estimator.batch else min(THREADS - 1, len(later))
    # BLAS's own threads would fight ours, and make rounding depend on the number of cores.
    limit = nullcontext() if estimator.batch else _blas().limit(limits=1, user_api="blas")
    with limit, progress.track(B, "resamples") as report:
        _share(work, report, helpers, blocks)
    return results


def _share(
    work: Callable[..., None], report: Callable[[int], None], helpers: int, blocks: Iterator[Any]
) -> None:
    """Work through the blocks on this thread and on `helpers` more."""
    if helpers < 1:
        return work(report)
    with ThreadPoolExecutor(helpers) as pool:
        try:
            others = [pool.submit(work, lambda done: None) for _ in range(helpers)]
            work(report)
        finally:
            for _ in blocks:  # after an interrupt, leave the helpers nothing more to take
                pass
    for other in others:
        other.result()


@cache
def _blas() -> ThreadpoolController:
    """Set up, once, before the first fast run."""
    # Freeing one large array tells Linux's allocator to keep memory between blocks, and not hand
    # it back and fetch it afresh each time. That alone can double the speed.
    np.empty(30_000_000, dtype=np.uint8)
    return ThreadpoolController()
