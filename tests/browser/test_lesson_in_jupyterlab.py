"""A lesson as a student meets it: in JupyterLab, in Chromium, on a high-density screen."""

import os
import runpy
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from bootlib.course import editions

driver = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "lab.py"))
slider = driver["slider"]

REVIVE = "choose Run → Run All Cells"
ERRORS = ["Error displaying widget", "model not found", "Loading widget", "NameError"]
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
# An explorer that is drawn for seed 1, and for any other seed never finishes.
ENDLESS = """
import time

from bootlib.views.live import Explorer, controls

def scene(figure):
    def frame(seed):
        while seed > 1:
            time.sleep(0.01)
        return {"Drawn for seed": seed}

    return frame

Explorer(scene, "Nothing.", seed=controls.seed())
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    editions.copy_course(folder)
    return folder


@pytest.fixture(scope="module")
def lab(course):
    if not driver["find_chromium"]():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH, so the explorers cannot be tried in a browser.")
    with driver["jupyterlab"](course, density=2) as lab:
        yield lab


@pytest.fixture
def run(lab, course, request):
    """Run some code in a notebook of its own, and return its cell."""

    def run(code):
        cells = [nbformat.v4.new_code_cell(each) for each in (f"import bootlib as bl\n{code}", "1")]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        name = f"{request.node.name}.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), course / name)
        lab.open(name)
        lab.command("notebook:run-all-cells")
        expect(lab.cell(0).locator("img.widget-image")).to_be_visible()
        return lab.cell(0)

    yield run
    lab.command("notebook:shutdown-kernel")


def tile(cell, label):
    return cell.locator(".bootlib-numbers > div:visible", has_text=label).locator("b").first


def assert_still(cell, number):
    """One picture, its numbers and the way back; no error, and nothing that looks live."""
    expect(cell.get_by_text(REVIVE)).to_be_visible()
    expect(cell.locator(".jp-OutputArea img:visible")).to_have_count(1)
    expect(cell.locator(".jupyter-widgets:visible")).to_have_count(0)
    cell.get_by_text(REVIVE).scroll_into_view_if_needed()
    expect(cell).to_contain_text(number, use_inner_text=True)
    assert not [error for error in ERRORS if error in cell.inner_text()]


def test_a_lesson_closed_and_reopened(lab, course):
    cells = nbformat.read(course / "02_mean.ipynb", 4).cells
    index = next(i for i, cell in enumerate(cells) if cell.source == "bl.explore.mean()")
    lab.open("02_mean.ipynb")
    answer = lab.cell(index + 1).locator("details")
    expect(answer).to_contain_text("stays just as wide")
    expect(answer.locator("li").first).to_be_hidden()
    for _ in ["the first evening", "the second"]:
        lab.command("notebook:run-all-cells")
        cell = lab.cell(index)
        picture = cell.locator("img.widget-image")
        expect(picture).to_be_visible()
        expect(cell.locator(".jp-OutputArea img:visible")).to_have_count(1)
        expect(cell.get_by_text(REVIVE)).to_be_hidden()
        for label in ["Resamples B", "Seed"]:
            address = picture.get_attribute("src")
            slider(cell, label).press("ArrowRight")
            expect(picture).not_to_have_attribute("src", address)
        lab.command("docmanager:save")
        lab.command("notebook:shutdown-kernel")
        lab.open("02_mean.ipynb")
        cell = lab.cell(index)
        expect(cell.get_by_text("model not found")).to_be_attached()  # JupyterLab has given up
        assert_still(cell, "2.994 to 3.195")
    saved = nbformat.read(course / "02_mean.ipynb", 4).cells
    outputs = [output for each in saved for output in each.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_the_contents_page_links_to_the_next_exercise(lab):
    lab.open("00_contents.ipynb")
    lab.command("notebook:run-all-cells")
    lab.cell(2).get_by_role("link", name="Next: exercise 1.1").click()
    expect(lab.page.get_by_role("heading", name="Exercise 1.1")).to_be_in_viewport()


def test_after_a_restart_nothing_looks_live(lab, run):
    cell = run("bl.explore.mean()")
    lab.page.evaluate(f"async () => {{ await {SESSION}.restartKernel() }}")
    assert_still(cell, "2.994 to 3.195")


def test_a_stale_picture_has_a_sign_and_an_interrupt_says_so(lab, run):
    cell = run(ENDLESS)
    sign = cell.get_by_text("Working…")
    expect(sign).to_be_hidden()
    slider(cell, "Seed").press("ArrowRight")
    expect(sign).to_be_visible()
    lab.command("notebook:interrupt-kernel")
    expect(cell.get_by_text("Stopped before the picture")).to_be_visible()
    for stale in sign, cell.locator("img.widget-image"), tile(cell, "Drawn for seed"):
        expect(stale).to_be_hidden()
    slider(cell, "Seed").press("ArrowLeft")
    expect(tile(cell, "Drawn for seed")).to_have_text("1")


def test_a_press_while_another_cell_runs_has_a_sign(lab, run):
    cell = run("bl.explore.steps()")
    lab.page.evaluate(f"void {SESSION}.session.kernel.requestExecute({{code: 'while True: 1'}})")
    cell.get_by_role("button", name="+10").click()
    expect(cell.get_by_text("Working…")).to_be_visible()
    lab.command("notebook:interrupt-kernel")
    expect(tile(cell, "Resamples")).to_have_text("10")
    expect(cell.get_by_text("Working…")).to_be_hidden()


def test_keys_go_to_the_control_and_not_to_the_notebook(lab, run):
    cell = run("bl.explore.correlation()")
    menu = cell.get_by_role("combobox")
    menu.press("ArrowDown")
    expect(tile(cell, "Estimate")).to_have_text("0.8929")
    expect(menu.locator("option:checked")).to_contain_text("row 0")
    for control in menu, slider(cell, "Seed"):
        for key in "mdd":
            control.press(key)
    menu.press("ArrowUp")
    expect(tile(cell, "Estimate")).to_have_text("0.7764")
    expect(menu.locator("option:checked")).to_have_text("no school")
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(2)

    stops = cell.locator(".bootlib-ladder .widget-readout")
    stops.press("7")
    expect(stops).to_have_text("10,000")
    typed = cell.locator(".bootlib-level .widget-readout")
    for text, level in [("95", "95%"), ("0.8", "80%")]:
        typed.fill(text)
        typed.press("Enter")
        expect(tile(cell, f"{level} basic interval")).to_be_visible()


def test_stepping_from_one_draw_to_a_thousand_resamples(run):
    cell = run("bl.explore.steps()")
    cell.get_by_role("button", name="One draw").press("Enter")
    expect(tile(cell, "Not drawn")).to_have_text("14 of 15")
    for label, count in [("One resample", "1"), ("+10", "11"), ("Play", "1,000"), ("Reset", "0")]:
        cell.get_by_role("button", name=label).first.click()
        expect(tile(cell, "Resamples")).to_have_text(count)
    expect(cell.get_by_role("button", name="Play").first).to_be_visible()
    assert not [error for error in ERRORS if error in cell.inner_text()]


def test_the_picture_is_sharp_and_a_half_width_window_is_not_shrunk_or_overrun(lab, run):
    cell = run("bl.explore.capm()")
    picture, panel = cell.locator("img.widget-image"), cell.locator(".bootlib-explorer")
    expect(picture).to_have_js_property("naturalWidth", 2 * picture.evaluate("e => e.clientWidth"))
    lab.page.set_viewport_size({"width": 640, "height": 900})
    try:
        expect(picture).not_to_have_js_property("naturalWidth", 1680)
        assert picture.evaluate("e => e.naturalWidth / e.clientWidth") < 2.2
        assert panel.evaluate("e => e.scrollWidth <= e.clientWidth")
    finally:
        lab.page.set_viewport_size({"width": 1300, "height": 900})
