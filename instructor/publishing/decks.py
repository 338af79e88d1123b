"""A deck for each lesson, from its cells' slide types. static/fit.js fits it to the screen."""

import copy
import re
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
        _pare(cell)
        if heading := cell.select_one("h2"):
            section = words(heading)
        if cell["data-slide"] in ("slide", "subslide") or not slides:
            slides.append(Slide(section))
        slides[-1].cells.append(cell)
    return slides


def _pare(cell: Tag) -> None:
    """Remove what the room does not need: a picture's code, an explorer's readout, spare lines."""
    for clutter in cell.select(".cell:has(.picture):not(.show-code) > .input, .readout, hr"):
        clutter.decompose()
    for code in cell.select(".input code"):
        code.smooth()
        for text in code.find_all(string=re.compile("\n\n\n")):
            text.replace_with(text.replace("\n\n\n", "\n\n"))
