"""Exercises of lesson 1: the empirical distribution function."""

import numpy as np

from bootlib.course.registry import course_exercise as exercise
from bootlib.course.targets import between, near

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
        (lambda data, x: np.sum(data <= x) / 12): """
            You divide by 12, the size of the aircraft's log. Use the length of `data`.""",
        np.nan: """
            Do you average the values at or below `x`, of which there may be none? Average the
            1s and 0s that say whether each one is.""",
        (lambda data, x: np.sum(data[data <= x]) / len(data)): """
            You add up the values at or below `x`. Count them instead.""",
    },
    probe=lambda f: (
        "Your function works only when the data are already sorted, and a sample seldom is."
        if not np.allclose(f(_TIED, 3.0), f(np.sort(_TIED), 3.0))
        or not np.allclose(f(_TIED[::-1], 4.0), f(np.sort(_TIED), 4.0))
        else None
    ),
)

exercise(
    "ecdf_quantile",
    hint="""
        Sort the data. The staircase's heights at the sorted values are 1/n, 2/n, ..., 1. Which is
        the first that is at least `p`?
    """,
    explanation="""
        Pair each sorted observation with the height that the staircase reaches there, keep those
        that are high enough, and take the first. The answer is always one of the observations.
    """,
    solution="""
        def ecdf_quantile(data, p):
            ordered = np.sort(data)
            heights = np.arange(1, len(data) + 1) / len(data)
            return ordered[heights >= p][0]
    """,
    cases=[(_SIGNED, p) for p in (0.05, 0.3, 0.5, 0.75, 0.8)] + [(_TIED, 0.25), (_TIED, 0.9)],
    mistakes={
        (lambda data, p: np.quantile(data, p)): """
            You interpolate between observations, as `np.quantile` does by default. The staircase
            has no slopes: the answer is always one of the data.""",
        (lambda data, p: np.sort(data)[int(p * len(data))]): """
            When `p` is exactly the height of a step, you go one observation too far. The rule
            says at least `p`, and Python counts from 0.""",
        (lambda data, p: data[int(np.ceil(p * len(data))) - 1]): "You have not sorted the data.",
        (lambda data, p: np.sort(data)[int(p * len(data)) - 1]): """
            When `p` falls between two steps, you stop at the one below it. Round the other way.""",
        (lambda data, p: next(x for x in data if np.mean(data <= x) >= p)): """
            You return the first observation that is high enough. Which is the *smallest*?""",
        (lambda data, p: np.sort(data)[int(np.ceil(p * len(data))) % len(data)]): """
            You go one observation too far: Python counts from 0.""",
        (lambda data, p: np.ceil(p * len(data)) / len(data)): """
            That is the height of the step. Return the observation at which it rises.""",
        (lambda data, p: np.ceil(p * len(data)) - 1): """
            That is the position. Return the observation.""",
        (lambda data, p: np.mean(data <= p)): """
            You read the staircase upwards, from a value to a share. Here `p` is the share.""",
        (lambda data, p: data.max()): """
            You always return the largest. Stop at the first that qualifies.""",
    },
    # Not among the cases: there, going one step too far would crash before it could be named.
    probe=lambda f: (
        None if np.allclose(f(_SIGNED, 1.0), 9.5) else "At `p=1`, return the largest observation."
    ),
)

exercise(
    "dkw_sample_size",
    hint="Set the formula for ε equal to 0.05 and solve for n. `np.log` is the natural logarithm.",
    explanation=r"""
        Solving for $n$ gives $\ln(2/0.05) / (2 \times 0.05^2) = 737.8$, so 738 observations. At
        about 108 hours each, that is nine years of flying without a pause.
    """,
    solution="needed = int(np.ceil(np.log(2 / 0.05) / (2 * 0.05**2)))",
    mistakes={
        737: "With that many, the band is still just too wide. Which way should you round?",
        (lambda: near(737.8, 0.1)): "Nearly: a sample size is a whole number.",
        (lambda: near(36.9, 1)): "You seem not to have squared ε when you removed the square root.",
        (lambda: near(320.4, 1)): "You used logarithms to base 10. The formula has natural ones.",
        (lambda: near(1475.6, 1)): "You have lost the 2 in the denominator.",
        (lambda: near(599.1, 1)): "You have lost the 2 inside the logarithm.",
        800: "That scales up the 0.10 printed for n = 200, which was rounded. Use the formula.",
    },
)

exercise(
    "plug_in_variance",
    hint="Find each observation's squared distance from the mean. What probability has each?",
    explanation="""
        Each squared distance has probability 1/n, so the plug-in variance divides by n. The usual
        sample variance divides by n − 1, to correct a slight tendency to come out too small. That
        small gap will turn up again whenever we compare the bootstrap with a textbook formula.
    """,
    solution="""
        def plug_in_variance(data):
            return np.mean((data - np.mean(data)) ** 2)
    """,
    cases=[(_TIED,), (_SIGNED,)],
    mistakes={
        (lambda data: np.var(data, ddof=1)): """
            You divide by n − 1, as the usual sample variance does. What probability does the ECDF
            give each observation?""",
        (lambda data: np.std(data)): "That is a standard deviation. Leave out the square root.",
        (lambda data: np.var(data) * len(data)): "You add the squares without weighting them.",
        (lambda data: np.mean(data**2)): "Measure each distance from the mean, not from zero.",
        (lambda data: 0.0): """
            You get 0, because the distances from the mean cancel. Square each one *before* you
            average them.""",
        (lambda data: np.mean(abs(data - data.mean()))): "Square the distances: do not take `abs`.",
    },
)

exercise(
    "ecdf_assumptions",
    hint="Suppose that the log recorded only the failures that delayed a flight.",
    explanation="""
        The ECDF assumes nothing about the population's shape, but everything about how the sample
        was taken. If some gaps were more likely to be logged than others, or the unit was wearing
        out as the log went on, it would estimate the wrong thing.
    """,
    expected="C",
    mistakes={
        "A": "The ECDF only counts. In the explorer, did a skewed population trouble it?",
        "B": "No *shape* is assumed, it is true. But would any twelve numbers do?",
        "D": """
            The normal population held endless values that our 50 draws did not, and the ECDF was
            close all the same.""",
    },
)

exercise(
    "left_out_chance",
    hint="What is the chance that one draw misses it? The twelve draws are independent.",
    explanation="""
        Each draw misses it with probability 11/12, so all twelve do with probability
        (11/12)¹² = 0.352. The same goes for every observation: a sample drawn with replacement
        leaves out about a third of the data, which is why such samples differ from each other.
    """,
    solution="chance = (11 / 12) ** 12",
    tolerance=0.005,
    mistakes={
        11 / 12: "That is the chance that one draw misses it. There are twelve draws.",
        1 - (11 / 12) ** 12: "That is the chance that it appears at least once.",
        1 / 12: "That is the chance that one draw picks it.",
        (11 / 12) ** 11: "That is for eleven draws. There are twelve.",
        near((1 / 12) ** 12, 1e-15): "That is the chance that all twelve draws *pick* it.",
        between(1e-13, 1e-9): "That is almost 0. Does the power apply to the whole fraction?",
        0.0: "That would be so without replacement. Here each ticket goes back in the hat.",
        float(np.exp(-1)): "That is the limit for a very large sample. Work it out for n = 12.",
    },
)
