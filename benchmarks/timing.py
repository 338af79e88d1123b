"""Timing that the benchmarks share."""

import time
from collections.abc import Callable, Mapping
from typing import Any


def race(
    calls: Mapping[str, Callable[[], Any]], seconds: float = 0.5, runs: int = 3
) -> dict[str, float]:
    """The median time of each call, over at least `runs` runs and about `seconds`."""
    medians = {}
    for name, call in calls.items():
        if runs > 1:
            call()  # warm up
        times: list[float] = []
        while len(times) < runs or sum(times) < seconds:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        medians[name] = sorted(times)[len(times) // 2]
    return medians


def row(*cells: Any) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def ms(seconds: float | None) -> str:
    """Milliseconds to three figures, or nothing if there is no time to show."""
    return "" if seconds is None else f"{float(f'{seconds * 1000:.3g}'):,g}"
