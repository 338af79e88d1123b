"""Controls, a picture and a read-out, kept in step."""

import inspect
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
from IPython.display import display

from bootlib.inference.support import progress
from bootlib.views.live import readout
from bootlib.views.live.canvas import Canvas, Frame, Numbers
from bootlib.views.output import Output, encode_png, for_screen_readers, picture
from bootlib.views.style import STYLE

PATIENCE = 0.25  # seconds before the "working" sign appears
_LOCK = threading.RLock()  # JupyterLab runs sliders and cells on different threads


@contextmanager
def _alone() -> Iterator[None]:
    """Draw one explorer at a time, with no progress bars: they would have no cell to go to."""
    with _LOCK:
        make_bar, progress.make_bar = progress.make_bar, None
        try:
            yield
        finally:
            progress.make_bar = make_bar


class Explorer:
    """A picture with controls. Leave it as the last line of a cell to display it.

    `scene(figure, ...)` draws what stays still and returns a function, `frame(...)`, which draws
    what moves and returns the numbers for the read-out. A control goes to `scene` if that has a
    parameter of its name, and otherwise to `frame`. `alt` describes the picture.

    Attributes
    ----------
    controls
        The widgets, by name. Setting the `value` of one redraws at once.
    image
        The widget whose `value` is the PNG on show.
    numbers, warnings, notes
        What the read-out shows. The notes say what lies beyond the axes.
    canvas
        Its `figure` and `foreground` are the matplotlib objects on show.
    """

    def __init__(
        self, scene: Callable[..., Frame], alt: str, **controls: widgets.ValueWidget
    ) -> None:
        self.scene, self.alt, self.controls = scene, alt, controls
        self.image = widgets.Image(format="png", layout={"max_width": "100%", "margin": "6px 0"})
        self.readout = widgets.HTML()
        self.sign = widgets.HTML().add_class("bootlib-working")
        self._staged: dict[str, Any] | None = None
        with _alone():
            self._draw()  # bad data raises here; later, the read-out explains
        for control in controls.values():
            # The browser holds back a control's newer values until this returns, then sends
            # only the last, so a fast drag leaves no backlog.
            control.observe(self._update, "value")

    def settings(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The values of the controls: those for the scene, and those for the frame."""
        values = {name: control.value for name, control in self.controls.items()}
        wanted = inspect.signature(self.scene).parameters
        return {name: values.pop(name) for name in self.controls if name in wanted}, values

    def _draw(self) -> None:
        fixed, moving = self.settings()
        with mpl.rc_context(STYLE), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            if fixed != self._staged:
                self.canvas = Canvas(self.scene, fixed)
                self._staged, self._scene_warnings = fixed, list(caught)
            numbers = self.canvas.paint(moving)
        self.image.value = encode_png(self.canvas.pixels, effort=1)
        said = [str(warning.message) for warning in self._scene_warnings + caught]
        self._report(numbers, said, list(self.canvas.clipped()))

    def _report(self, numbers: Numbers, said: list[str], notes: list[str]) -> None:
        self.numbers, self.notes = numbers, list(dict.fromkeys(notes))
        self.warnings = list(dict.fromkeys(said))
        self.readout.value = readout.as_html(self.numbers, self.warnings, self.notes)
        # Without numbers the picture belongs to earlier settings, so it is hidden.
        self.image.layout.visibility = None if numbers else "hidden"

    def _update(self, _: object) -> None:
        with _alone(), self._working():
            try:
                self._draw()
            except ValueError as error:
                self._report({}, [str(error)], [])

    @contextmanager
    def _working(self) -> Iterator[None]:
        timer = threading.Timer(PATIENCE, setattr, [self.sign, "value", "<b>Working…</b>"])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            self.sign.value = ""

    def __repr__(self) -> str:
        shown = (
            f"{control.description} = {getattr(control, 'label', control.value)}"
            for control in self.controls.values()
        )
        numbers = readout.as_text(self.numbers, self.warnings, self.notes)
        return f"Explorer (run this cell to move the controls)\n{', '.join(shown)}\n{numbers}"

    def _ipython_display_(self) -> None:
        """Two outputs: the live widget, then a still picture for wherever it cannot run."""
        panel = widgets.VBox(
            [
                widgets.HTML(readout.CSS + for_screen_readers(self.alt), layout={"height": "1px"}),
                widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"}),
                self.sign,
                self.image,
                self.readout,
            ]
        ).add_class("bootlib-explorer")
        view = "application/vnd.jupyter.widget-view+json"
        display(Output(repr(self), {view: panel._repr_mimebundle_()[view]}, {}))
        display(picture(encode_png(self.canvas.pixels, effort=9), self.alt))
