"""How the hidden tests compare an answer with a reference. It holds no answers.

The grader puts a copy beside each running submission. As in the masters, the message of a failed
`assert` is what the student reads.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from bootlib.course.sanity import as_array, unanswered

ROUNDING = 1e-3  # relative; the assignments ask for at least four significant figures
REFERENCE_B = 40_000


def numbers(answer: Any, count: int) -> np.ndarray:
    """The answer as `count` floats."""
    assert not unanswered(answer), "Not answered, or the function returns nothing."
    values = as_array(answer).ravel()
    assert values.size == count, "The answer does not hold as many numbers as the task asks for."
    return values


def equal(answer: Any, expected: Any, atol: float = 1e-9) -> bool:
    """Whether an answer with no randomness in it is right, to rounding."""
    return np.allclose(numbers(answer, np.size(expected)), expected, rtol=ROUNDING, atol=atol)


def reference(statistic: Callable, *samples: np.ndarray, paired: bool = True) -> np.ndarray:
    """Replicates from SciPy, which shares no code with bootlib. `statistic` takes `axis`."""
    return stats.bootstrap(
        samples, statistic, paired=paired, n_resamples=REFERENCE_B, method="percentile", rng=0
    ).bootstrap_distribution


def agrees(answer: Any, summary: Callable, replicates: np.ndarray, B: int = 10_000) -> bool:
    """Whether an answer from B resamples is within five Monte Carlo errors of the reference.

    Sets of B / 4 replicates stray twice as far as the student's should. Their widest stray also
    counts, since a quantile of lumpy replicates seldom moves but then jumps.
    """
    expected, rng = np.ravel(summary(replicates)), np.random.default_rng(0)
    strays = [summary(rng.choice(replicates, B // 4)) - expected for _ in range(200)]
    error = np.std(strays, axis=0) / 2 * np.sqrt(1 + B / len(replicates))  # the reference's too
    allowed = np.maximum(5 * error, np.abs(strays).max(axis=0)) + ROUNDING * np.abs(expected)
    return bool(np.all(np.abs(numbers(answer, expected.size) - expected) <= allowed))


def follows(answer: Any, replicates: np.ndarray, B: int) -> bool:
    """Whether B replicates have the reference's distribution.

    By the DKW inequality, a right answer fails less than twice in a million.
    """
    ours, theirs = np.round(replicates, 8), np.round(numbers(answer, B), 8)  # keeps ties tied
    allowed = np.sqrt(np.log(2e6) / 2) * (B**-0.5 + len(ours) ** -0.5)
    return bool(stats.ks_2samp(theirs, ours, method="asymp").statistic <= allowed)
