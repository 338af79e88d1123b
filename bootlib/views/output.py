"""Pictures as notebook output, with their descriptions."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display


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
    plt.imsave(
        png,
        pixels,
        format="png",
        metadata={"Software": None},
        pil_kwargs={"compress_level": effort},
    )
    return png.getvalue()


def picture(png: bytes, alt: str) -> Output:
    """A PNG and its description, in the place where document builders look for it."""
    return Output(alt, {"image/png": base64.b64encode(png).decode()}, {"image/png": {"alt": alt}})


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
        figure.savefig(png, format="png", bbox_inches="tight", metadata={"Software": None})
    finally:
        plt.close(figure)
    display(picture(png.getvalue(), alt))
    # JupyterLab ignores a picture's alt text, so it follows as an output of its own.
    display({"text/html": for_screen_readers(alt)}, raw=True)
