"""The look of the course: one colour for each idea, and the settings of its figures."""

from typing import Any

import matplotlib as mpl
from matplotlib.rcsetup import cycler

# They differ in lightness as well as hue, so colour-blind readers can tell them apart.
POPULATION = "#222222"
SAMPLE = "#E69F00"
BOOTSTRAP = "#0072B2"
THEORY = "#009E73"  # the CLT, OLS and other formulas
MISS = "#B2182B"
GUIDE = "#777777"  # reference lines, which stand for none of the above

STYLE: dict[Any, Any] = {
    "figure.figsize": (7.5, 3.8),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "font.size": 11,
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GUIDE,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[BOOTSTRAP, SAMPLE, THEORY, POPULATION, MISS]),
    "xtick.color": GUIDE,
    "ytick.color": GUIDE,
    "xtick.labelcolor": "black",
    "ytick.labelcolor": "black",
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 10,
}


def use_style() -> None:
    """Give every later matplotlib figure the look of the course."""
    mpl.rcParams.update(STYLE)


def plain(text: object) -> str:
    r"""Escape a user's text for a label, where two dollar signs would start a formula.

    >>> print(plain("US$ per A$"))
    US\$ per A\$
    """
    return str(text).replace("$", r"\$")
