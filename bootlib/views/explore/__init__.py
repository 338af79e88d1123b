"""Pictures with sliders, one for each lesson. Leave the call as the last line of a cell."""

from bootlib.views.explore.capm import capm
from bootlib.views.explore.correlation import correlation
from bootlib.views.explore.ecdf import ecdf
from bootlib.views.explore.mean import mean

__all__ = [
    "capm",
    "correlation",
    "ecdf",
    "mean",
]
