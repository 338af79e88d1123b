"""A deck for each lesson, from its cells' slide types. static/fit.js fits it to the screen."""

import copy
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import Tag

from instructor.publishing import theme
from instructor.publishing.links import words
from instructor.publishing.pages import Page


@dataclass
class Slide:
    """Some cells, and the title of the section that they belong to."""

    section: str
    cells: list[Tag] = field(default_factory=list)


def write(course: list[Page], stage: Path) -> None:
    """Write each deck beside its lesson's page."""
    for page in course:
        if page.deck:
            theme.render("deck.html", stage / page.deck, page=page, slides=_slides(page))


def _slides(page: Page) -> list[Slide]:
    slides: list[Slide] = []
    section = page.title
    for cell in copy.copy(page.body).select("[data-slide]"):
        if cell["data-slide"] in ("skip", "notes"):
            continue
        # The room needs a picture, not the code that drew it.
        for clutter in cell.select(".cell:has(.picture) > .input, .readout, hr"):
            clutter.decompose()
        if heading := cell.select_one("h2"):
            section = words(heading)
        if cell["data-slide"] in ("slide", "subslide") or not slides:
            slides.append(Slide(section))
        slides[-1].cells.append(cell)
    return slides
