"""The pages of the course, as the HTML that the site, the decks and the PDF all start from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup, Tag

from instructor.publishing import cells, links, pandoc

FRONT = "00_contents"


@dataclass
class Page:
    """One page. `name` is its notebook's file name, less the extension."""

    name: str
    body: BeautifulSoup

    @cached_property
    def title(self) -> str:
        return links.words(self.body.select("h1")[0])

    @property
    def file(self) -> str:
        return "index.html" if self.name == FRONT else f"{self.name}.html"

    @property
    def deck(self) -> str | None:
        """The file of its slides, if it is a lesson."""
        is_lesson = self.name != FRONT and self.name[0].isdigit()
        return f"{self.name}_slides.html" if is_lesson else None


def read_course(notebooks: Path, stage: Path) -> list[Page]:
    """Every notebook in the folder, in order. The files that they need are put in `stage`."""
    if not (notebooks / f"{FRONT}.ipynb").exists():
        raise ValueError(f"The front page, {FRONT}.ipynb, is not in {notebooks}.")
    course = []
    for path in sorted(notebooks.glob("*.ipynb")):
        try:
            course.append(make(path.stem, cells.markdown(nbformat.read(path, 4), stage)))
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from None
    links.resolve(course, notebooks, stage)
    return course


def make(name: str, markdown: str) -> Page:
    """A page from its Markdown."""
    body = pandoc.to_html(markdown)
    if not body.h1:
        raise ValueError("It has no title. Start it with a line such as `# 12. My lesson`.")
    if body.select('img:not([alt]), img[alt=""]'):
        raise ValueError('A picture has no alt text. End its cell with bl.plot.show("...").')
    links.name_headings(body)
    _tidy_code(body)
    _tidy_tables(body)
    return Page(name, body)


def _tidy_code(body: BeautifulSoup) -> None:
    """Remove the anchors that pandoc gives to each block and line."""
    for anchor in body.select("pre a"):
        anchor.decompose()
    for tag in body.select("div.sourceCode, pre span[id]"):
        tag.unwrap()


def _tidy_tables(body: BeautifulSoup) -> None:
    """Drop pandas's styling, and put each table in a box that scrolls on a narrow screen."""
    for style in body.select("style"):
        style.decompose()
    for table in body.select("table.dataframe"):
        for tag in [table, *table.select("tr")]:
            tag.attrs = {}
        _raise_index_names(table)
        for cell in table.select("thead th:not([colspan]), td"):
            cell["style"] = "text-align: right"
        for cell in table.select("thead th")[: len(table.select("tbody tr:first-child th"))]:
            del cell["style"]
    for heading in body.select("th"):
        if not heading.get_text().strip():
            heading.name = "td"  # a screen reader would announce an empty heading
    for table in body.select("table"):
        table.wrap(body.new_tag("div", attrs={"class": "table", "tabindex": "0"}))


def _raise_index_names(table: Tag) -> None:
    """pandas gives the index's names a row to themselves: move them up beside the columns'."""
    rows = table.select("thead tr")[-2:]
    pairs = list(zip(*(row.select("th") for row in rows), strict=False)) if len(rows) == 2 else []
    if pairs and not any(upper.get_text() and lower.get_text() for upper, lower in pairs):
        for upper, lower in pairs:
            upper.append(lower.get_text())
        rows[1].decompose()
