"""Typst, with its warnings as errors."""

import json
from pathlib import Path
from typing import Any

import typst

from instructor.publishing import pandoc

TEMPLATES = Path(__file__).parent / "templates"
STANDARD: Any = "a-2b"  # PDF/A, under which a character that no font has is an error


def render(template: str, html: str, stage: Path, form: Any, **inputs: str) -> tuple[Any, Any]:
    """HTML in the style of a template, and the values that the template labelled <noted>.

    `form` is "pdf", or "svg" for a drawing of each page. The installed fonts make no difference.
    """
    text = pandoc.convert(html, "html", "typst", f"--lua-filter={TEMPLATES / 'typst.lua'}")
    source = stage / template
    source.write_bytes((TEMPLATES / template).read_bytes() + text.encode())
    compiler = typst.Compiler(source, ignore_system_fonts=True, sys_inputs=inputs)
    try:
        result, warnings = compiler.compile_with_warnings(format=form, pdf_standards=[STANDARD])
    except typst.TypstError as error:
        raise ValueError(f"Typesetting failed:\n{error.diagnostic}") from None
    if warnings:
        raise ValueError(f"Typesetting gave a warning:\n{warnings[0].diagnostic}")
    noted = json.loads(compiler.query("<noted>", field="value"))
    source.unlink()
    return result, noted
