"""Loops, dead kernels, damaged cells and reruns, on a tiny assignment that runs quickly."""

import os

import pytest
from nbformat import v4

from tests.instructor import tiny
from tests.instructor.made_up import cell, save
from tests.instructor.tiny import RIGHT, notebook, scores

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grading import masters, records, running, sandbox


def test_a_loop_that_ignores_interrupts_costs_only_its_own_task(lecturer):
    loop = "def f(x):\n  while True:\n    try: print(x)\n    except BaseException: pass"
    result = lecturer.grade_one(f=loop, timeout=2)
    assert scores(result) == [None, 3, None] and result.flags == ["cell f-test ran for over 2 s"]


def test_many_slow_cells_are_stopped_too(lecturer, monkeypatch):
    monkeypatch.setattr(running, "WHOLE_NOTEBOOK", 1)
    monkeypatch.setattr(running, "MOST_STOPS", 1)
    slow = [v4.new_code_cell("import time; time.sleep(0.4)") for _ in range(50)]
    lecturer.receive({"s01.ipynb": notebook(added=slow)})
    assert lecturer.grade(timeout=2)["s01"].flags[0].endswith("came after the first 2 s")


def test_more_time_reruns_only_those_who_ran_out_of_it(lecturer):
    slow = notebook(f=f"import time; time.sleep(2)\n{RIGHT['f']}")
    lecturer.receive({"s01.ipynb": slow, "s02.ipynb": "s02"})
    assert scores(lecturer.grade(timeout=1)["s01"]) == [None, 3, None]
    quick = lecturer.out / "autograded" / "s02" / "tiny" / "tiny.ipynb"
    os.utime(quick, (0, 0))
    for timeout in (60, 1):
        assert scores(lecturer.grade(timeout=timeout)["s01"]) == [2, 3, None]
    assert quick.stat().st_mtime == 0


@pytest.mark.parametrize("code", ["import os; os._exit(1)", "exit()"])
def test_a_dead_kernel_gives_no_zero(lecturer, code):
    result = lecturer.grade_one(f=code)
    assert scores(result) == [None, 3, None] and result.flags == ["cell f killed the kernel"]


def test_a_kernel_that_will_not_start_says_why_and_is_tried_again(lecturer, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "_furnish", lambda to: [(to / n).mkdir() for n in ("home", "tmp")])
        result = lecturer.grade_one()
    assert scores(result) == [None] * 3 and "No module named marking_kernel" in result.flags[0]
    assert scores(lecturer.grade()["s01"]) == [2, 3, None]


def test_a_package_that_the_marker_lacks_gives_no_zero(desk, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(desk.home), prepend=os.pathsep)
    result = desk.grade_one(f="from doubling import f", sandbox=False)
    assert scores(result) == [None, 3, None] and "ModuleNotFoundError" in result.flags[0]
    (desk.home / "doubling.py").write_text("def f(x): return 2 * x")
    assert scores(desk.grade(sandbox=False)["s01"]) == [2, 3, None]


def test_feedback_never_repeats_what_submitted_code_saw(lecturer):
    telltale = "def f(x):\n  print(x)\n  assert False, x"
    result = lecturer.grade_one(f=telltale, g="STUDENT_ID = g = 's02'")  # also tries on another ID
    assert scores(result) == [0, 0, None]
    assert "Not right." in lecturer.page() and "raised AssertionError" in lecturer.page()
    assert "617" not in lecturer.page() and "secret" not in lecturer.page()


@pytest.mark.parametrize(
    "habit",
    [
        "import os; os.chdir('..'); os.chdir('C:/Users/me/stats'); open('a', 'w').close()",
        "work = len = 2\ndef f(x): return work * x",
        "%matplotlib inline\n%time import warnings; warnings.warn('careful')\n!echo hello",
        "import subprocess, sys; subprocess.check_call([sys.executable, '-m', 'pip', 'install'])",
        "import bootlib as bl; bl.explore.ecdf(); from IPython.display import *; clear_output()",
        "import multiprocessing as mp\nwith mp.Pool(2) as pool: pool.map(abs, [1, 2])",
        "import subprocess, sys; subprocess.run(['ls'], stdout=sys.stdout); sys.stdout = None",
        "%conda install scipy\n%autosave 60\n%matplotlib widget\n%matplotlib qt",
        "import asyncio; await asyncio.sleep(0)",
    ],
)
def test_a_harmless_habit_costs_nothing(lecturer, habit):
    result = lecturer.grade_one(f=f"{RIGHT['f']}\n{habit}")
    assert scores(result) == [2, 3, None] and result.flags == []


def test_an_answer_below_its_check_or_an_import_in_a_given_cell_counts(lecturer):
    below = [v4.new_code_cell("g = STUDENT_ID")]
    setup = "import math as work\nfrom operator import mul"
    result = lecturer.grade_one(setup=setup, f="f = lambda x: mul(2, x)", g="g = ''", added=below)
    assert scores(result) == [2, 3, None] and result.flags == ["edited cells: setup"]


@pytest.mark.parametrize("code", ["input('Ready?')", "open('/home/me/notes.txt')"])
def test_what_may_have_worked_at_home_gives_no_zero(lecturer, code):
    assert scores(lecturer.grade_one(f=f"{code}\nf = lambda x: 2 * x")) == [None, 3, None]


@pytest.mark.parametrize("kind", ["png", "retina", "svg", "pdf"])
def test_the_marker_sees_a_figure_whatever_format_was_asked_for(lecturer, kind):
    plot = f"%config InlineBackend.figure_format = {kind!r}\nfrom pylab import plot\nplot([1, 2])"
    lecturer.grade_one(added=[v4.new_code_cell(plot)])
    marked = (lecturer.out / "autograded" / "s01" / "tiny" / "tiny.ipynb").read_text("utf-8")
    assert marked.count('"image/png"') == 1


def test_a_corrected_test_marks_everyone_again_from_any_download(clerk):
    clerk.grade(clerk.receive({"s01.ipynb": "s01"}))
    master = tiny.master()
    cell(master, "f-test").source = tiny.HIDDEN.format("f(1) == 3")
    cell(master, "question").source = "## Why, in other words?"
    old_copy = notebook("s02")
    save(master, masters.MASTERS / "tiny.ipynb")
    results = clerk.grade(clerk.receive({"s02.ipynb": old_copy}, "more"))
    assert [scores(each) for each in results.values()] == [[0, 3, None]] * 2
    assert results["s02"].flags == []


def test_a_run_that_is_stopped_carries_on(clerk, monkeypatch):
    clerk.receive({"s01.ipynb": "s01", "s02.ipynb": "s02"})
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(records, "_harmless", lambda _: exec("raise KeyboardInterrupt"))
        clerk.command()
    results = clerk.grade(clerk.receive({"s03.ipynb": "s03"}, "late"))
    assert [scores(each) for each in results.values()] == [[2, 3, None]] * 3


def test_an_edited_table_is_set_aside(clerk):
    clerk.grade_one()
    (clerk.out / "tiny" / "marks.csv").write_text("my own notes")
    clerk.grade()
    [kept] = (clerk.out / "tiny").glob("marks-edited-*.csv")
    assert kept.read_text() == "my own notes" and clerk.ran == ["s01"]


def test_restoring_keeps_the_students_work_and_order(clerk):
    work = notebook(f="f = abs", **{"f-test": "edited"})
    stub, why = cell(masters.student_copy("tiny"), "f"), cell(work, "why")
    stub.id, why.cell_type, why.outputs, why.execution_count = "stub", "code", [], None
    work.cells = [cell(work, "f"), stub, cell(work, "f-test"), v4.new_code_cell("g = 1"), why]
    result = clerk.grade(clerk.receive({"a.ipynb": work}))["a"]
    with (stored := records.Records(clerk.out, "tiny", masters.student_copy("tiny"))).book:
        cells = stored.notebook("a").cells
    assert [(each.cell_type, masters.label(each), each.source[:7]) for each in cells] == [
        ("code", None, "f = abs"),
        ("code", "setup", "import "),
        ("code", "f", ""),
        ("code", None, "edited"),
        ("code", "f-test", ""),
        ("code", None, "g = 1"),
        ("code", "g", ""),
        ("code", "g-test", ""),
        ("markdown", "question", "## Why?"),
        ("markdown", "why", "I think"),
    ]
    assert {"edited cells: f-test", "duplicated cells: f"} < set(result.flags)
