"""The PDF: every page in order, then the hints, then the solutions."""

import copy
import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from instructor.publishing import typeset
from instructor.publishing.pages import Page

FILE = "bootstrap-course.pdf"


def write(course: list[Page], stage: Path) -> None:
    """Typeset the course, whose pictures are in `stage`."""
    chapters = {page.name: _chapter(page, course) for page in course}
    parts: list[Tag] = [*chapters.values()]
    for kind in ("hint", "solution"):
        parts.append(_answers(kind, [(page.title, chapters[page.name]) for page in course]))
    pdf, _ = typeset.render(
        "book.typ", "".join(map(str, parts)), stage, "pdf", title=course[0].title
    )
    (stage / FILE).write_bytes(pdf)


def _chapter(page: Page, course: list[Page]) -> BeautifulSoup:
    """A page whose anchors and links make sense once all the pages are one document."""
    body = copy.copy(page.body)
    starts = {each.file: str(each.body.select("h1")[0]["id"]) for each in course}
    for tag in body.select("[id]"):
        tag["id"] = f"{page.file}-{tag['id']}"
    for link in body.select("a[href]"):
        file, _, anchor = str(link["href"]).partition("#")
        if file in starts:
            link["href"] = f"#{file}-{anchor or starts[file]}"
        elif file.startswith("files/"):
            link.unwrap()
    for heading in body.select(".exercise > :first-child"):
        heading["class"] = "unlisted"
    return body


def _answers(kind: str, chapters: list[tuple[str, BeautifulSoup]]) -> Tag:
    """Move every hint, or every solution, to a chapter of its own, leaving its page number."""
    new = BeautifulSoup("", "html.parser").new_tag
    appendix = new("div")
    appendix.append(new("h1", string=f"{kind.title()}s"))
    for title, body in chapters:
        answers = body.select(f".exercise > .{kind}")
        if answers:
            appendix.append(new("h2", string=title, attrs={"class": "unlisted"}))
        for answer in answers:
            heading = copy.copy(answer.find_previous_siblings(re.compile(r"h\d"))[-1])
            exercise = str(heading["id"])
            heading["id"] = f"{exercise}-{kind}"
            if kind == "solution":
                answer.insert_before(new("div", attrs={"class": "see", "data-to": exercise}))
            appendix.extend([heading, answer.extract()])
    return appendix
