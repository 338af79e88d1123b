"""The student copies are in step with the masters, give nothing away, and are all that ships."""

import json
import zipfile

import nbformat
import numpy as np
import pytest

from bootlib import datasets
from bootlib.course import assignments
from tests.instructor.made_up import COPIES, MASTERS, NAMES, ROOT, kind

every_assignment = pytest.mark.parametrize("name", NAMES)


def read(folder, name):
    return nbformat.read(folder / f"{name}.ipynb", 4)


def secrets(name):
    """The lines inside a master's solutions, hidden tests and model answers, and nowhere else."""
    secret, public = set(), set()
    for cell in read(MASTERS, name).cells:
        hidden = kind(cell) == "written"
        for line in cell.source.splitlines():
            hidden = hidden or "### BEGIN" in line
            (secret if hidden else public).add(line.strip())
            hidden = hidden and "### END" not in line
    return secret - public


@every_assignment
def test_copy_is_in_step_with_its_master(name):
    pytest.importorskip("nbgrader", reason="needs the instructor extra")
    from instructor.grading import masters

    assert masters.names() == NAMES == sorted(path.stem for path in COPIES.glob("*.ipynb"))
    assert read(COPIES, name) == masters.student_copy(name), "run: python -m instructor.release"


@every_assignment
def test_copy_holds_no_solution_hidden_test_or_output(name):
    copy = read(COPIES, name)
    lines = {line.strip() for cell in copy.cells for line in cell.source.splitlines()}
    assert len(secrets(name)) > 50 and not secrets(name) & lines
    assert not any(word in json.dumps(copy) for word in ("tolerances", "Model answer", "BEGIN"))
    assert not any(cell.get("outputs") for cell in copy.cells)


@every_assignment
def test_marks_add_up_and_each_task_has_a_check_or_rubric(name):
    cells, points = read(COPIES, name).cells, {"test": 0, "written": 0}
    for position, cell in enumerate(cells):
        if kind(cell) in points:
            points[kind(cell)] += cell.metadata.nbgrader.points
        if kind(cell) == "test":
            assert "work.sanity(" in cell.source
        if kind(cell) == "written":
            assert "Rubric:" in cells[position - 1].source
    assert points == {"test": 20, "written": 10}


def test_wheel_holds_the_copies_and_no_master(tmp_path, monkeypatch):
    build = pytest.importorskip("hatchling.build", reason="needs hatchling")
    monkeypatch.chdir(ROOT)
    with zipfile.ZipFile(tmp_path / build.build_wheel(str(tmp_path))) as wheel:
        for name in NAMES:
            shipped = wheel.read(f"bootlib/notebooks/assignments/{name}.ipynb")
            assert shipped == (COPIES / f"{name}.ipynb").read_bytes()
        for file in wheel.namelist():
            assert not file.startswith("instructor")
            assert b"BEGIN SOLUTION" not in wheel.read(file), file
            assert b"BEGIN HIDDEN TESTS" not in wheel.read(file), file


def test_an_id_picks_the_same_data_however_it_is_typed():
    assert np.array_equal(assignments.incomes(" S-0001"), assignments.incomes("s0001"))
    assert assignments.holding(123456).equals(assignments.holding("123456"))


def test_each_student_gets_their_own_real_data():
    ids = [f"s{number:04}" for number in range(60)]
    samples = [assignments.incomes(student) for student in ids]
    assert len({sample.tobytes() for sample in samples}) == len(ids)
    assert set(np.concatenate(samples)) <= set(datasets.engel().income)
    holdings = [assignments.holding(student) for student in ids]
    assert len({(table.columns[0], *table.index) for table in holdings}) == len(ids)
    assert {len(table) for table in holdings} <= set(range(60, 97, 2))


@pytest.mark.parametrize("argument", ["-h", "--dry-run"])
def test_release_writes_nothing_when_given_an_argument(tmp_path, monkeypatch, argument):
    pytest.importorskip("nbgrader", reason="needs the instructor extra")
    from instructor import release

    monkeypatch.setattr(release.masters, "STUDENT_COPIES", tmp_path)
    with pytest.raises(SystemExit):
        release.main([argument])
    assert not list(tmp_path.iterdir())
