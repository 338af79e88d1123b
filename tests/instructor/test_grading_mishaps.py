"""Loops, dead kernels, damaged cells and reruns, on a tiny assignment that runs quickly."""

import os

import pytest
from nbformat import v4

from tests.instructor.made_up import cell, save

nbgrader_api = pytest.importorskip("nbgrader.api", reason="needs the instructor extra")
from instructor.grading import batch, masters, reports  # noqa: E402
from instructor.grading.restore import restore  # noqa: E402

HIDDEN = '### BEGIN HIDDEN TESTS\nassert {}, "Not right."  # secret\n### END HIDDEN TESTS'


def master_cell(name, source, points=0, solution=False, new=v4.new_code_cell):
    marks = {"grade_id": name, "grade": bool(points), "solution": solution, "schema_version": 3}
    marks |= {"locked": not solution, "points": points} if points else {"locked": False}
    return new(source, id=name, metadata={"nbgrader": marks})


@pytest.fixture(autouse=True)
def tiny(tmp_path, monkeypatch):
    cells = [
        v4.new_code_cell('STUDENT_ID = ""', id="id"),
        master_cell("f", "def f(x): return 2 * x", solution=True),
        master_cell("f-test", HIDDEN.format("f(617) == 1234"), 2),
        master_cell("g", "g = STUDENT_ID", solution=True),
        master_cell("g-test", HIDDEN.format("g == STUDENT_ID"), 3),
        master_cell("why", "Because.", 5, solution=True, new=v4.new_markdown_cell),
    ]
    save(v4.new_notebook(cells=cells), tmp_path / "masters" / "tiny.ipynb")
    monkeypatch.setattr(masters, "MASTERS", tmp_path / "masters")
    monkeypatch.setattr(nbgrader_api, "get_alembic_version", lambda: "0")  # saves a subprocess


@pytest.fixture
def grade(tmp_path):
    def hand_in_and_grade(student="s01", typed="s01", timeout=batch.TIMEOUT, **answers):
        notebook = masters.student_copy("tiny")
        right = {"f": "def f(x): return x + x", "g": "g = STUDENT_ID", "why": "I think so."}
        for name, source in {"id": f"STUDENT_ID = '{typed}'", **right, **answers}.items():
            cell(notebook, name).source = source
        save(notebook, tmp_path / "in" / f"{student}.ipynb")
        results = batch.grade("tiny", tmp_path / "in", tmp_path / "out", timeout)
        return next(result for result in results if result.key == student)

    return hand_in_and_grade


def scores(result):
    return [task.score for task in result.tasks]


def page(tmp_path):
    return (tmp_path / "out" / "tiny" / "feedback" / "s01.html").read_text("utf-8")


def test_a_loop_that_ignores_interrupts_costs_only_its_own_task(grade):
    loop = "def f(x):\n  while True:\n    try: print(x)\n    except BaseException: pass"
    result = grade(f=loop, timeout=3)
    assert scores(result) == [None, 3, None] and result.flags == ["cell f-test ran for over 3 s"]


@pytest.mark.parametrize("code", ["import os; os._exit(1)", "exit()"])
def test_a_dead_kernel_gives_no_zero(grade, code):
    result = grade(f=code)
    assert scores(result) == [None, 3, None] and result.flags == ["cell f killed the kernel"]


def test_a_kernel_that_will_not_start_is_tried_again_next_time(grade, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(batch, "run", lambda *_: 1 / 0)
        result = grade()
    assert scores(result) == [None, None, None] and "could not be run" in result.flags[0]
    assert scores(grade()) == [2, 3, None]


def test_a_package_that_the_marker_lacks_gives_no_zero(grade, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    result = grade(f="from doubling import f")
    assert scores(result) == [None, 3, None] and "ModuleNotFoundError" in result.flags[0]
    (tmp_path / "doubling.py").write_text("def f(x): return 2 * x")
    assert scores(grade(f="from doubling import f")) == [2, 3, None]


def test_feedback_never_repeats_what_submitted_code_saw(grade, tmp_path):
    telltale = "def f(x):\n  print(x)\n  assert False, x"
    result = grade(f=telltale, g="STUDENT_ID = g = 's02'")  # also tries on another ID
    assert scores(result) == [0, 0, None]
    assert "Not right." in page(tmp_path) and "raised AssertionError" in page(tmp_path)
    assert "617" not in page(tmp_path) and "secret" not in page(tmp_path)


def test_code_runs_in_a_scratch_folder_and_warnings_cost_nothing(grade, tmp_path):
    look = f"""
import os, warnings
assert set(os.listdir()) <= {{"tolerances.py"}} and {str(tmp_path)!r} not in os.getcwd()
def f(x):
    warnings.warn("careful")
    return 2 * x"""
    result = grade(f=look)
    assert scores(result) == [2, 3, None] and result.flags == []


def test_hand_marks_outlast_reruns_resubmissions_and_a_copied_id(grade, tmp_path, monkeypatch):
    assert reports.total(grade().tasks) == reports.AWAITING
    with nbgrader_api.Gradebook(f"sqlite:///{tmp_path}/out/gradebook.db") as book:
        mark = book.find_grade("why", "tiny", "tiny", "s01")
        mark.manual_score, mark.needs_manual_grade = 4, False  # as the formgrader does
        book.find_comment("why", "tiny", "tiny", "s01").manual_comment = "Good <i>"
        book.db.commit()
    (tmp_path / "out" / "tiny" / "marks.csv").write_text("my own notes")

    with monkeypatch.context() as patch:
        patch.delattr(batch, "run")  # nothing has changed, so nothing may run
        result = grade()
    assert reports.total(result.tasks) == 9 and result.flags == []
    assert "Good &lt;i&gt;" in page(tmp_path)

    result = grade(g="g = 0", why="I have changed my mind.")
    assert scores(result) == [2, 0, 4] and result.flags == ["changed since marked by hand: why"]

    (tmp_path / "in" / "s01.ipynb").unlink()
    assert "the same ID as s01" in grade("s02").flags
    assert "6 / 10" in page(tmp_path) and "s02" not in page(tmp_path)
    [kept] = (tmp_path / "out" / "tiny").glob("marks-edited-*.csv")
    assert kept.read_text() == "my own notes"


def test_restoring_keeps_the_students_work_and_order():
    blank = masters.student_copy("tiny")
    cells = [
        ("f", v4.new_code_cell("mine")),
        ("f", v4.new_code_cell(cell(blank, "f").source)),
        ("f-test", v4.new_code_cell("edited")),
        ("", v4.new_code_cell("instead of g")),
        ("why", v4.new_code_cell("typed as code")),
    ]
    notebook, flags = restore(cells, blank)
    assert [(each.cell_type, masters.label(each), each.source) for each in notebook.cells] == [
        ("code", None, "mine"),
        ("code", "f", ""),
        ("raw", None, "edited"),
        ("code", "f-test", ""),
        ("code", None, "instead of g"),
        ("code", "g", ""),
        ("code", "g-test", ""),
        ("markdown", "why", "typed as code"),
    ]
    assert flags == ["edited cells: f-test", "duplicated cells: f", "missing cells: g, g-test"]
