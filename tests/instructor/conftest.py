"""The lecturer of the tiny assignment, with real kernels or without."""

import os

import pytest
from nbformat import v4

from tests.instructor import tiny


@pytest.fixture(scope="session")
def bubblewrap():
    pytest.importorskip("nbgrader", reason="needs the instructor extra")
    from instructor.grading.sandbox import Sandbox

    try:
        Sandbox(True, []).check()
    except ValueError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    api = pytest.importorskip("nbgrader.api", reason="needs the instructor extra")
    from instructor.grading import masters

    monkeypatch.setattr(masters, "MASTERS", tmp_path / "kit" / "masters")
    monkeypatch.setattr(api, "get_alembic_version", lambda: "0")  # saves a subprocess
    return tiny.Lecturer(tmp_path)


@pytest.fixture
def lecturer(desk, bubblewrap):
    """Submitted code really runs, in the sandbox."""
    return desk


@pytest.fixture
def clerk(desk, monkeypatch):
    """For tests of the paperwork: cells run in this process, and `clerk.ran` lists the IDs."""
    from instructor.grading import masters, running, sandbox

    def run(self, notebook, master, student_id):
        desk.ran.append(student_id)
        variables, tests = {"STUDENT_ID": student_id}, masters.labelled(master)
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            cell.execution_count = 1
            try:
                exec(
                    (tests[masters.label(cell)] if masters.is_test(cell) else cell).source,
                    variables,
                )
            except Exception as error:
                failure = {"ename": type(error).__name__, "evalue": str(error), "traceback": []}
                cell.outputs = [v4.new_output("error", **failure)]
        return False

    desk.ran = []
    monkeypatch.setattr(running.Runner, "run", run)
    monkeypatch.setattr(sandbox.Sandbox, "check", lambda self: None)
    return desk
