"""How long work reports its progress, without knowing how it will be shown."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE = 2.0  # seconds of work before a bar is worth showing

# make_bar(total, done, unit) gives an object with update(steps) and close().
make_bar: Callable[[int, int, str], Any] | None = None


@contextmanager
def track(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the number of steps done so far."""
    start, bar, shown = time.monotonic(), None, 0

    def report(done: int) -> None:
        nonlocal bar, shown
        if bar is not None:
            bar.update(done - shown)
        elif make_bar and time.monotonic() - start > PATIENCE:
            bar = make_bar(total, done, unit)
        shown = done

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
