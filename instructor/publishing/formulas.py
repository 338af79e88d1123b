"""Draw each formula as SVG for the eye, and keep its MathML, unseen, for screen readers.

Browsers can draw MathML themselves, but Chromium loses some hats, and here a hat matters.
"""

import re
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from instructor.publishing import cells, typeset
from instructor.publishing.pages import Page

SCALE = 1.14  # the formulas' letters are small beside sans-serif text of the same size


def draw(course: list[Page], stage: Path) -> None:
    """Change the pages in place, and save the drawings in `stage`."""
    found = [(str(math), math) for page in course for math in page.body.select("math")]
    distinct = list(dict(found))
    html = "".join(f'<div class="formula">{mathml}</div>' for mathml in distinct)
    drawings, sizes = typeset.render("formulas.typ", html, stage, "svg")
    drawings = drawings if isinstance(drawings, list) else [drawings]  # one page comes bare
    images = {}
    for mathml, svg, size in zip(distinct, drawings, sizes, strict=False):
        width, height, depth = (SCALE * size[name] for name in ("width", "height", "depth"))
        style = f"width: {width:.3f}em; height: {height:.3f}em; vertical-align: {-depth:.3f}em"
        images[mathml] = {"src": cells.save(svg, "image/svg+xml", stage), "style": style}
    for mathml, math in found:
        _show(math, images[mathml])


def _show(math: Tag, image: dict[str, str]) -> None:
    new = BeautifulSoup("", "html.parser").new_tag
    formula = math.wrap(new("span", attrs={"class": f"formula {math['display']}"}))
    math.wrap(new("span", attrs={"class": "unseen"}))
    formula.append(new("img", attrs={**image, "alt": ""}))
    # Take in the punctuation that follows, so that no line starts with it.
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)”’]+", after)):
        formula.append(marks[0])
        after.replace_with(after[marks.end() :])
