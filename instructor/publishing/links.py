"""Turn the links between notebooks into links between pages, and refuse any that is broken."""

import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

if TYPE_CHECKING:
    from instructor.publishing.pages import Page

HEADINGS = "h1, h2, h3, h4, h5, h6"


def slug(text: str) -> str:
    """The same anchor from a heading's text as from JupyterLab's anchor for it."""
    return "-".join(re.findall(r"\w+", text.lower()))


def words(tag: Tag) -> str:
    """What a reader sees of some HTML: its text, without the TeX kept inside each formula."""
    seen = (text for text in tag.strings if text.parent and text.parent.name != "annotation")
    return " ".join("".join(seen).split())


def name_headings(body: BeautifulSoup) -> None:
    """Give each heading an anchor of its own."""
    taken = set()
    for heading in body.select(HEADINGS):
        anchor = slug(words(heading))
        while anchor in taken:
            anchor += "-again"
        taken.add(anchor)
        heading["id"] = anchor


def resolve(course: "list[Page]", notebooks: Path, stage: Path) -> None:
    """Rewrite every link and picture's address, copying to `stage` the files that they name."""
    by_notebook = {f"{page.name}.ipynb": page for page in course}
    for page in course:
        for link in page.body.select("a[href]"):
            address = urlsplit(str(link["href"]))
            if address.scheme:
                continue
            name, anchor = unquote(address.path), slug(unquote(address.fragment))
            target = by_notebook.get(name) if name else page
            if target is None and (notebooks / name).is_dir():
                link.unwrap()  # only JupyterLab can show a folder
            elif target is None:
                link["href"] = _copy(name, page, notebooks, stage)
            elif anchor and not target.body.find(id=anchor):
                raise ValueError(f"{page.name}.ipynb links to {link['href']}: no such heading.")
            else:
                link["href"] = target.file + (f"#{anchor}" if anchor else "")
        for image in page.body.select('img:not([src^="pictures/"])'):
            image["src"] = _copy(unquote(str(image["src"])), page, notebooks, stage)


def _copy(name: str, page: "Page", notebooks: Path, stage: Path) -> str:
    source = (notebooks / name).resolve()
    if not (source.is_file() and source.is_relative_to(notebooks.resolve())):
        raise ValueError(f"{page.name}.ipynb links to {name}, which is not in {notebooks}.")
    copy = "files" / source.relative_to(notebooks.resolve())
    (stage / copy).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, stage / copy)
    return quote(copy.as_posix())
