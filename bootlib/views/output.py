"""Pictures as notebook output, with their descriptions."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from PIL import Image

DENSITY = 2  # pixels to a point, so that a picture is sharp on a high-density screen
# In a narrow window the picture above scrolls sideways, and does not shrink past reading.
LEGIBLE = "<style>.jp-OutputArea-child:has(+ * .bootlib-alt) img { min-width: 540px }</style>"


@dataclass(repr=False)
class Output:
    """One notebook output: its plain text, and richer forms by MIME type."""

    text: str
    forms: dict[str, Any]
    metadata: dict[str, Any]

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.forms, self.metadata


def encode_png(pixels: np.ndarray, effort: int) -> bytes:
    """RGBA pixels as a PNG. `effort` runs from 1, the fastest, to 9, the smallest."""
    png = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(png, "png", compress_level=effort)
    return png.getvalue()


def picture(png: bytes, alt: str, width: int) -> Output:
    """A PNG to show `width` points wide, and its description, where document builders look."""
    forms = {"image/png": base64.b64encode(png).decode()}
    return Output(alt, forms, {"image/png": {"alt": alt, "width": width}})


def for_screen_readers(text: str) -> str:
    """HTML that is read aloud but not seen."""
    unseen = "display: block; width: 1px; height: 1px; overflow: hidden"
    return f'<span class="bootlib-alt" style="{unseen}">{html.escape(text)}</span>'


def show(alt: str) -> None:
    """Display the current pyplot figure and close it. `alt` describes it in a sentence."""
    if not plt.get_fignums():
        raise ValueError("There is no figure to show: draw one first, in the same cell.")
    figure, png = plt.gcf(), io.BytesIO()
    try:
        options: dict[str, Any] = {"bbox_inches": "tight", "metadata": {"Software": None}}
        figure.savefig(png, format="png", dpi=DENSITY * figure.dpi, **options)
    finally:
        plt.close(figure)
    display(picture(png.getvalue(), alt, Image.open(png).width // DENSITY))
    # JupyterLab ignores a picture's alt text, so it follows as an output of its own.
    display({"text/html": LEGIBLE + for_screen_readers(alt)}, raw=True)
