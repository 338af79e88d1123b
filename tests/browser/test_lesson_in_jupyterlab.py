"""A lesson as a student meets it: in JupyterLab, in Chromium."""

import os
import runpy
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LESSON = ROOT / "notebooks" / "02_mean.ipynb"
driver = runpy.run_path(str(ROOT / "benchmarks" / "lab.py"))

PIXELS = """async image => {
    await image.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""


@pytest.fixture
def lab(tmp_path):
    if not driver["find_chromium"]():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH, so the sliders cannot be tried in a browser.")
    shutil.copy(LESSON, tmp_path)
    with driver["jupyterlab"](tmp_path) as lab:
        yield lab


def test_sliders_change_the_picture_and_a_reopened_lesson_keeps_one(lab, tmp_path):
    cells = nbformat.read(LESSON, 4).cells
    index = next(i for i, cell in enumerate(cells) if "explorer" in cell.metadata.get("tags", []))
    lab.open(LESSON.name)
    lab.command("notebook:run-all-cells")
    cell = lab.cell(index)
    live, pictures = cell.locator("img.widget-image"), cell.locator(".jp-OutputArea img:visible")
    expect(live).to_be_visible()
    expect(pictures).to_have_count(1)  # the still is hidden
    seen = [live.evaluate(PIXELS)]
    for label in ["Resamples B", "Seed"]:
        address = live.get_attribute("src")
        driver["slider"](cell, label).press("ArrowRight")
        expect(live).not_to_have_attribute("src", address)
        seen.append(live.evaluate(PIXELS))
    assert len(set(seen)) == 3
    expect(pictures).to_have_count(1)

    lab.command("docmanager:save")
    saved = nbformat.read(tmp_path / LESSON.name, 4).cells
    outputs = [output for each in saved for output in each.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert "application/vnd.jupyter.widget-view+json" in saved[index].outputs[0].data
    lab.command("notebook:shutdown-kernel")
    lab.open(LESSON.name)
    lab.cell(index)
    expect(pictures).to_have_count(1)
    expect(live).to_have_count(0)
    assert pictures.evaluate(PIXELS) == seen[0]
