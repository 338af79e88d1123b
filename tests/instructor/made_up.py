"""Made-up submissions, built from the masters and the student copies."""

import re
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
MASTERS = ROOT / "instructor" / "assignments"
COPIES = ROOT / "notebooks" / "assignments"
NUMBERS = {  # the tests of numbers from the student's own data; the rest test functions
    "1_one_sample": [
        "1a-share-in-poverty", "2c-standard-error", "2c-basic-interval", "3b-the-bill"
    ],
    "2_correlation": [
        "1c-two-estimates", "2a-basic-and-percentile", "2a-bca", "2c-your-fisher-interval"
    ],
    "3_capm": [
        "1a-alpha-and-beta", "2c-standard-errors", "2c-percentile-interval", "3b-two-betas",
        "3b-change-in-beta",
    ],
}  # fmt: skip
NAMES = list(NUMBERS)


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def kind(cell):
    marks = cell.metadata.get("nbgrader", {})
    kinds = {(True, True): "written", (True, False): "test", (False, True): "answer"}
    return kinds.get((marks.get("grade"), marks.get("solution")))


def submission(name, student_id, changes=None, solved=True):
    """A student copy with the master's code, some text, and then `changes` by cell ID."""
    notebook = nbformat.read(COPIES / f"{name}.ipynb", 4)
    master = nbformat.read(MASTERS / f"{name}.ipynb", 4)
    cell(notebook, "student-id").source = f"STUDENT_ID = {student_id!r}"
    for theirs, ours in zip(notebook.cells, master.cells, strict=True):
        if solved and kind(theirs) == "answer":
            theirs.source = re.sub(r".*### (BEGIN|END) SOLUTION\n?", "", ours.source)
        elif solved and kind(theirs) == "written":
            theirs.source = "My reasons are as follows."
    for cell_id, source in (changes or {}).items():
        cell(notebook, cell_id).source = source
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def execute(notebook):
    """Run all but the test cells in this process, and return the variables."""
    variables = {}
    for each in notebook.cells:
        if each.cell_type == "code" and kind(each) != "test" and each.id != "3b-trial":
            exec(each.source, variables)
    return variables


def failures(name, variables, only=None):
    """The message of each of the master's tests that these variables fail."""
    failed = {}
    for each in nbformat.read(MASTERS / f"{name}.ipynb", 4).cells:
        if kind(each) == "test" and (only is None or each.id in only):
            try:
                exec(each.source, variables)
            except AssertionError as error:
                failed[each.id] = str(error)
    return failed
