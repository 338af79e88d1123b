"""The site: a file for each page, and an index for its search box."""

import copy
import json
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup

from instructor.publishing import book, theme
from instructor.publishing.links import HEADINGS, words
from instructor.publishing.pages import Page


def write(pages: list[Page], stage: Path) -> None:
    """Write the pages side by side in `stage`."""
    theme.copy_static(stage)
    neighbours = [None, *pages, None]
    for before, page, after in zip(neighbours, pages, neighbours[2:], strict=False):
        theme.render(
            "page.html",
            stage / page.file,
            page=page,
            pages=pages,
            before=before,
            after=after,
            body=_folded(page.body),
            sections=[(heading["id"], words(heading)) for heading in page.body.select("h2")],
            pdf=book.FILE,
        )
    # A script, not JSON, because a page opened from disk may not fetch a file.
    index = json.dumps([section for page in pages for section in _sections(page)])
    (stage / "static" / "sections.js").write_text(f"const SECTIONS = {index};\n", encoding="utf-8")


def _folded(body: BeautifulSoup) -> BeautifulSoup:
    body = copy.copy(body)
    for kind in ("hint", "solution"):
        for answer in body.select(f"div.{kind}"):
            answer.name = "details"
            answer.insert(0, body.new_tag("summary", string=kind.title()))
    return body


def _sections(page: Page) -> Iterator[dict[str, str]]:
    """The text under each heading. Hints and solutions stay out, so that a search spoils none."""
    body = copy.copy(page.body)
    for answer in body.select(".hint, .solution"):
        answer.decompose()
    for formula in body.select("math:has(mfrac, msqrt, mtable)"):
        formula.replace_with("…")  # as plain text it would be nonsense
    body.extend(body.select(".exercise"))  # the text after one belongs to the section before it
    headings = [(f"{page.file}#{tag['id']}", words(tag)) for tag in body.select(HEADINGS)]
    for heading in body.select(HEADINGS):
        heading.replace_with("\0")
    for (url, title), text in zip(headings, words(body).split("\0")[1:], strict=True):
        yield {"url": url, "page": page.title, "title": title, "text": text.strip()}
