"""Cells and comments as HTML. Markdown and formulas are rendered; HTML in them stays text."""

import json
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from html import escape, unescape
from urllib.parse import unquote

import pypandoc
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from nbformat import NotebookNode

LONGEST = 20_000  # characters. A longer cell is shown as typed, since Markdown can be slow to read
PATIENCE = 10  # seconds. Deeply nested TeX can keep pandoc busy for ever
FONTS = "Cambria Math, STIX Two Math, Noto Sans Math, DejaVu Math TeX Gyre, math"
FORMULA = re.compile(r'<code class="(InlineMath|DisplayMath)">([^<]*)</code>')


class _Renderer(HTMLRenderer):
    """It escapes HTML and drops harmful links. Formulas are left for `_typeset`."""

    def __init__(self, attachments: dict) -> None:
        super().__init__(escape=True)
        self.attachments = attachments

    def inline_math(self, body: str) -> str:
        return f'<code class="InlineMath">{escape(body)}</code>'

    def block_math(self, body: str) -> str:
        return f'<code class="DisplayMath">{escape(body)}</code>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def multiline_math(self, text: str) -> str:
        return escape(text)

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>\n"  # not a heading of our page

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """A pasted picture is shown. Any other is named, and never fetched."""
        alt = re.sub(r"<[^>]*>", "", text).replace('"', "&quot;")
        pasted = self.attachments.get(unquote(url).removeprefix("attachment:"), {})
        for kind in ("image/png", "image/jpeg", "image/gif"):
            if kind in pasted:
                data = escape("".join(pasted[kind]))
                return f'<img src="data:{kind};base64,{data}" alt="{alt}">'
        return f"[picture: {alt or escape(url)}]"


def render(cells: Sequence[NotebookNode]) -> list[str]:
    """The HTML of each cell. Give them all at once, since their formulas take one run of pandoc."""
    pages = [_without_formulas(cell) for cell in cells]
    formulas = sorted({found for page in pages for found in FORMULA.findall(page)})
    drawn = dict(zip(formulas, _typeset(formulas), strict=True))
    return [FORMULA.sub(lambda match: drawn[match.groups()] or match[0], page) for page in pages]


def _without_formulas(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown" and len(cell.source) <= LONGEST:
        with suppress(RecursionError, TypeError):  # absurd nesting, or a damaged picture
            renderer = _Renderer(cell.get("attachments", {}))
            return MarkdownWithMath(renderer).render(cell.source)
    return f"<pre>{escape(cell.source)}</pre>"


def _typeset(formulas: list[tuple[str, str]]) -> list[str]:
    """Each formula as MathML, which a browser draws offline, or "" if its TeX cannot be read."""
    if not formulas:
        return []
    maths = ({"t": "Math", "c": [{"t": kind}, unescape(tex)]} for kind, tex in formulas)
    document = _empty_document() | {"blocks": [{"t": "Para", "c": [math]} for math in maths]}
    command = [pypandoc.get_pandoc_path(), "--from=json", "--mathml", "--quiet", "--wrap=none"]
    try:
        source = json.dumps(document)
        html = subprocess.check_output(command, input=source, encoding="utf-8", timeout=PATIENCE)
    except subprocess.SubprocessError:
        return [""] * len(formulas)
    # Left to itself, Chromium misplaces the combining hat, and does not stretch a square root.
    html = html.replace("\u0302", "\u02c6").replace(
        "<math ", f'<math style="font-family: {FONTS}" '
    )
    paragraphs = re.findall(r"<p>(.*?)</p>", html, re.S)
    return [each if each.startswith("<math") else "" for each in paragraphs]


@cache
def _empty_document() -> dict:
    return json.loads(pypandoc.convert_text("", "json", "markdown", verify_format=False))
