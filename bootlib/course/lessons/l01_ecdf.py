"""Exercises of lesson 1: the empirical distribution function."""

import numpy as np

from bootlib.course.registry import exercise

_TIED = np.array([4.0, 1.0, 7.0, 4.0, 2.0])
_SIGNED = np.array([0.5, -2.5, 3.0, -1.0, 9.5, -1.0, 0.0, 6.0])

exercise(
    "ecdf",
    hint="`data <= x` is an array of True and False, and NumPy counts these as 1 and 0.",
    explanation="""
        The comparison gives one indicator for each observation: 1 if it is at or below `x`, and
        0 if not. The mean of the indicators is the fraction of ones, which is the ECDF at `x`.
        Nothing needs sorting, and ties take care of themselves.
    """,
    solution="""
        def ecdf(data, x):
            return np.mean(np.asarray(data) <= x)
    """,
    cases=[(_TIED, x) for x in (3.0, 4.0, 0.0, 1.0, 7.0, 8.5)]
    + [(_SIGNED, x) for x in (-1.0, -0.5, 0.25, 6.0)],
    tolerance=1e-4,
    mistakes={
        (lambda data, x: np.mean(data < x)): """
            Your function is right between the observations, but not at them: you seem to have
            used `<`. Should an observation that equals `x` be counted?""",
        (lambda data, x: np.sum(data <= x)): """
            You return a count. The ECDF is a fraction of the sample, between 0 and 1.""",
        (lambda data, x: np.sum(data < x)): """
            You return a count, not a fraction, and it leaves out observations equal to `x`.""",
        (lambda data, x: np.mean(data > x)): "You count the observations on the wrong side of `x`.",
        (lambda data, x: np.mean(data >= x)): "You count from the wrong side of `x`.",
        (lambda data, x: np.mean(data == x)): """
            You count only the observations equal to `x`. The ECDF is cumulative.""",
        (lambda data, x: np.sum(data <= x) / (len(data) + 1)): """
            Your function never reaches 1. Check what you divide by.""",
        (lambda data, x: np.sum(data <= x) / (len(data) - 1)): """
            Your function climbs above 1. Check what you divide by.""",
        (lambda data, x: np.mean(np.unique(data) <= x)): """
            You count tied observations once. Each of them carries its own weight of 1/n.""",
    },
    probe=lambda f: (
        "Your function works only when the data are already sorted, and a sample seldom is."
        if not np.allclose(f(_TIED, 3.0), f(np.sort(_TIED), 3.0))
        or not np.allclose(f(_TIED[::-1], 4.0), f(np.sort(_TIED), 4.0))
        else None
    ),
)
