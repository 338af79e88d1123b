"""The machinery of an explorer: controls, a picture that redraws quickly, and a read-out."""

from bootlib.views.live import controls
from bootlib.views.live.canvas import Frame, Numbers
from bootlib.views.live.explorer import Explorer
from bootlib.views.live.layout import histogram_over_intervals, side_by_side

__all__ = ["Explorer", "Frame", "Numbers", "controls", "histogram_over_intervals", "side_by_side"]
