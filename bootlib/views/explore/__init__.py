"""Pictures with controls, for the lessons. Leave the call as the last line of a cell."""

from bootlib.views.explore.bagging import bagging
from bootlib.views.explore.blocks import blocks
from bootlib.views.explore.capm import capm
from bootlib.views.explore.correlation import correlation
from bootlib.views.explore.difference import difference
from bootlib.views.explore.ecdf import ecdf
from bootlib.views.explore.failures import failures
from bootlib.views.explore.intervals import intervals
from bootlib.views.explore.mean import mean
from bootlib.views.explore.resamples import resamples
from bootlib.views.explore.steps import steps
from bootlib.views.explore.table import table

__all__ = [
    "bagging",
    "blocks",
    "capm",
    "correlation",
    "difference",
    "ecdf",
    "failures",
    "intervals",
    "mean",
    "resamples",
    "steps",
    "table",
]
