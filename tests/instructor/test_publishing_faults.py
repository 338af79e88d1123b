"""Publish tiny courses: faulty ones, crowded ones, and into folders that hold other files."""

import base64
import io
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from tests.instructor.publishing_checks import RAW_TEX, chromium, faults, opened

pytest.importorskip("pypandoc", reason="needs the instructor extra")
from instructor.publish import publish
from instructor.publishing.folder import deliver

Image.new("RGB", (40, 20), "orange").save(_png := io.BytesIO(), "png")
PNG = {"image/png": base64.b64encode(_png.getvalue()).decode()}
HOSTILE = "<script>alert(1)</script> ``` #panic() $x$ ::: *b*"


def text(source, slide="-", **more):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide}}, **more)


def code(kind, **output):
    return new_code_cell("run()", execution_count=1, outputs=[new_output(kind, **output)])


def figure(source, *tags):
    output = new_output("display_data", PNG, metadata={"image/png": {"alt": "Orange"}})
    return new_code_cell(source, execution_count=1, outputs=[output], metadata={"tags": list(tags)})


def exercise(name):
    tags = {"tags": ["exercise"]}
    task = new_markdown_cell("### Exercise 1.1: Try", metadata=tags)
    return [task, new_code_cell(f'answer = ...\nbl.check("{name}", answer)', metadata=tags)]


def build(folder, *cells):
    notebooks = folder / "notebooks"
    notebooks.mkdir()
    for name in ("linked.csv", "private.csv"):
        (notebooks / name).write_text("1")
    nbformat.write(new_notebook(cells=[text("# Course")]), notebooks / "00_contents.ipynb")
    nbformat.write(new_notebook(cells=[text("# 1. One"), *cells]), notebooks / "01_one.ipynb")
    publish(notebooks, folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("tiny"),
        text("Later $\\hat x$, [data](linked.csv), [down](#What's-$n$?).", "fragment"),
        text("A secret for the lecturer.", "notes"),
        text("## What's $n$?\n\n![Orange](attachment:a.png)", "slide", attachments={"a.png": PNG}),
        code("stream", text=HOSTILE),
        figure("hidden()"),
        figure("shown()", "show-code"),
        text("\n".join(f"1. Item {i}" for i in range(1, 41)), "slide"),
        text("| Size | Sum |\n|-|-|\n" + "| $|x|$ | row |\n" * 30, "slide"),
        *exercise("ecdf"),
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([text("[x](02_gone.ipynb)")], "01_one.ipynb links to 02_gone.ipynb"),
        ([text("[x](00_contents.ipynb#Gone)")], "no such heading"),
        ([text("![Far](https://example.invalid/a.png)")], "which is not in"),
        ([text("$\\nonsense x$")], "01_one.ipynb.*Could not convert TeX"),
        ([text("统计")], "could not be displayed"),
        ([code("display_data", data=PNG)], "no alt text"),
        ([code("stream", name="stderr", text="Careful")], "error or a warning: Careful"),
        ([code("error", ename="E", evalue="Broken", traceback=[])], "error or a warning: Broken"),
        ([new_code_cell("run()")], "has not been run"),
        (exercise("unheard_of"), "no exercise called 'unheard_of'"),
        (exercise("ecdf")[:1], "No code cell"),
    ],
)
def test_a_fault_stops_the_build_and_writes_nothing(tmp_path, cells, message):
    with pytest.raises(ValueError, match=message):
        build(tmp_path, *cells)
    assert not (tmp_path / "out").exists()


def test_only_linked_files_are_published(out):
    assert [path.name for path in out.rglob("*.csv")] == ["linked.csv"]


def test_printed_text_stays_text(browser, out):
    with opened(browser, out / "01_one.html") as (tab, _):
        assert tab.locator("pre.output").text_content() == HOSTILE
    pdf = "".join(page.extract_text() for page in PdfReader(out / "bootstrap-course.pdf").pages)
    assert HOSTILE in pdf
    assert RAW_TEX.findall(pdf) == ["$x$"]


def test_a_crowded_slide_is_carried_over_with_nothing_lost(browser, out):
    assert faults(browser, out / "01_one_slides.html") == []
    with opened(browser, out / "01_one_slides.html") as (tab, _):
        number = "li.parentNode.start + [...li.parentNode.children].indexOf(li)"
        items = tab.locator("li").evaluate_all(f"all => all.map(li => [{number}, li.textContent])")
        assert items == [[i, f"Item {i}"] for i in range(1, 41)]
        assert tab.locator("tbody tr").count() == 30
        assert tab.locator("thead").count() == tab.locator("table").count() > 1


def test_a_deck_leaves_out_notes_and_a_pictures_code(browser, out):
    with opened(browser, out / "01_one_slides.html") as (tab, _):
        shown = tab.locator("main").text_content()
    assert "shown()" in shown and "hidden()" not in shown and "secret" not in shown


def test_keys_step_through_fragments_and_slides(browser, out):
    with opened(browser, out / "01_one_slides.html") as (tab, _):

        def after(key):
            tab.keyboard.press(key)
            return tab.evaluate("location.hash")[1:], tab.get_by_text("Later").is_visible()

        keys = ["ArrowLeft", "Space", "PageDown", "ArrowLeft", "Home"]
        states = [("1", False), ("1", True), ("2", False), ("1", True), ("1", False)]
        assert [after(key) for key in keys] == states
        last = str(tab.locator(".slide").count())
        assert after("End") == after("ArrowRight") == (last, False)
        tab.reload()
        assert tab.locator("#place").inner_text() == f"{last} / {last}"


def test_the_browser_checks_can_fail(browser, out, tmp_path):
    deck = shutil.copytree(out, tmp_path / "copy") / "01_one_slides.html"
    damage = r"""<p>$\hat x$ <a href="gone.html">a</a> <a href="index.html#gone">b</a>
        <img src="gone.png" alt="c"> <script src="https://example.invalid/d.js"></script>
        <span style="color: #eee; font-size: 9px">faint</span> <script>broken()</script>
        <span style="display: block; height: 2000px">f</span></p>"""
    opening = '<div class="content">'
    spoilt = deck.read_text("utf-8").replace(
        opening, f'{opening}<div class="cell">{damage}</div>', 1
    )
    deck.write_text(spoilt, "utf-8")
    found = "\n".join(faults(browser, deck))
    for fault in ["tex: ", "picture: ", "script: ", "overflow: ", "small: ", "axe: color-contrast"]:
        assert fault in found
    assert "request: https://example.invalid" in found and found.count("link: ") == 2


def files(folder, **contents):
    folder.mkdir(exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_text(content)
    return folder


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_a_new_build_replaces_the_last_and_leaves_other_files(tmp_path):
    out = files(tmp_path / "out", mine="keep")
    deliver(files(tmp_path / "first", page="1", stale="1", annotated="1"), out)
    files(out, annotated="my notes")
    deliver(files(tmp_path / "second", page="2"), out)
    assert contents(out) == {"mine": "keep", "annotated": "my notes", "page": "2"}


@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_of_the_users_is_never_overwritten(tmp_path, built_before):
    out = tmp_path / "out"
    if built_before:
        deliver(files(tmp_path / "first", page="1"), out)
    files(out, page="mine")
    with pytest.raises(ValueError, match="would be overwritten"):
        deliver(files(tmp_path / "second", other="2", page="2"), out)
    assert contents(out) == {"page": "mine"}
