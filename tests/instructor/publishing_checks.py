"""What can be wrong with a published page, as Chromium sees it with the network blocked."""

import os
import re
import runpy
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
RAW_TEX = re.compile(r"\\[A-Za-z]{2,}|[_^]\{|\$\$|\$[^$\d\s][^$\n]{0,40}\$|\$ [A-Za-z] \$")

PROSE = """() => {
    const body = document.body.cloneNode(true);
    body.querySelectorAll("annotation, code").forEach(tag => tag.remove());
    return body.textContent;
}"""
LOST_PICTURES = """[...document.images]
    .filter(image => !image.naturalWidth || !(image.alt || image.closest(".formula")))
    .map(image => image.src)"""
# The parts of each slide that leave its frame, and its smallest text other than the footer's.
SLIDES = """() => [...document.querySelectorAll(".content")].map(content => {
    const frame = content.getBoundingClientRect();
    const parts = [...content.querySelectorAll(":not(.unseen, .unseen *)")];
    const outside = parts.map(part => part.getBoundingClientRect()).some(box => box.width && (
        box.left < frame.left - 3 || box.right > frame.right + 3 ||
        box.top < frame.top - 3 || box.bottom > frame.bottom + 3));
    const sizes = parts.filter(part => !part.closest("sub, sup"))
        .map(part => parseFloat(getComputedStyle(part).fontSize));
    return {outside, smallest: Math.min(...sizes), text: content.textContent.trim().slice(0, 60)};
})"""
EVERY_SLIDE_IN_VIEW = """
    body { overflow: visible } main { position: static; margin: 0; height: auto }
    .slide { position: relative; height: 720px } .slide, .waiting { visibility: visible }"""
SMALLEST = 19  # pixels on a slide 720 high: 14 point on a 7.5-inch slide


@contextmanager
def chromium():
    found = runpy.run_path(str(ROOT / "benchmarks" / "lab.py"))["find_chromium"]()
    if not found:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH, so the site and the decks cannot be looked at.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@contextmanager
def opened(browser, file, width=1280):
    """A tab on a file, and a list that collects its failed requests and script errors."""
    trouble = []
    with browser.new_context(viewport={"width": width, "height": 720}, offline=True) as context:
        tab = context.new_page()
        tab.set_default_timeout(120_000)
        context.route(re.compile("^(?!file:)"), lambda route: route.abort())
        tab.on("requestfailed", lambda request: trouble.append(f"request: {request.url}"))
        tab.on("pageerror", lambda error: trouble.append(f"script: {error}"))
        tab.goto(file.as_uri())
        yield tab, trouble


def faults(browser, file):
    """Everything that is wrong with a page or a deck, each as "kind: detail"."""
    with opened(browser, file) as (tab, found):
        found += [f"tex: {tex}" for tex in RAW_TEX.findall(tab.evaluate(PROSE))]
        found += [f"picture: {address}" for address in tab.evaluate(LOST_PICTURES)]
        links = set(tab.evaluate("[...document.links].map(link => link.href)"))
        found += [f"link: {link}" for link in links if _is_broken(link)]
        for number, slide in enumerate(tab.evaluate(SLIDES), start=1):
            if slide["outside"]:
                found.append(f"overflow: slide {number}, {slide['text']}")
            if slide["smallest"] < SMALLEST:
                found.append(f"small: slide {number}, {slide['text']}")
        if tab.locator(".slide").count():
            tab.add_style_tag(content=EVERY_SLIDE_IN_VIEW)
        tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        options = {"resultTypes": ["violations"], "preload": False}  # it cannot fetch a file
        for violation in Axe().run(tab, options=options).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.append(f"axe: {violation['id']}, {violation['nodes'][0]['html']}")
        return found


def _is_broken(link):
    address = urlsplit(link)
    if address.scheme != "file":
        return False
    target = Path(url2pathname(address.path))
    if not (target.is_file() and address.fragment):
        return not target.is_file()
    return f' id="{unquote(address.fragment)}"' not in target.read_text(encoding="utf-8")
