"""Pictures as notebook output, with their descriptions."""

import base64
import html
import io
import struct
import zlib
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
    """Encode RGBA pixels with no row filters, in a third of the time that Pillow takes."""
    height, width, _ = pixels.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # each opens with its filter: 0, none
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)  # 8 bits a channel, RGBA
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, effort), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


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
