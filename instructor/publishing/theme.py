"""The templates, style sheets and scripts of the site and the decks."""

import shutil
from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, target: Path, **values: Any) -> None:
    """Fill in a template and save it."""
    target.write_text(TEMPLATES.get_template(template).render(values), encoding="utf-8")


def copy_static(stage: Path) -> None:
    """Copy the style sheets and scripts."""
    shutil.copytree(HERE / "static", stage / "static")
