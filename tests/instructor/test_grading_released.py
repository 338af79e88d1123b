"""Work stored by release 15104f3, whose own code made the files in `released/`."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

from tests.instructor import made_up, tiny
from tests.instructor.other_answers import SLIPS
from tests.instructor.tiny import notebook, remarks, scores

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grading import batch

RELEASED = Path(__file__).with_name("released")
FILES = {  # what that release was given, but for a second Moodle download with names shown
    tiny.MOODLE.format("Participant", 41): "s41",
    tiny.BLACKBOARD.format("a_x", 1): "s11",  # it took these two for one student, and marked b_x
    tiny.BLACKBOARD.format("b_x", 2): {"typed": "s12", "why": "From b."},
    "one.ipynb": {"typed": "s20", "why": "Mine."},
    "two.ipynb": {"typed": "s20", "why": "Copied."},
    "late/s31.ipynb": "s31",
    "s50.ipynb": {"typed": "s50", "g": "g = 0", "f-test": "print(1)"},
    "s60.ipynb": b"{",
}
BY_HAND = {  # the scores and the last comment
    "Student A 41": ([2, 3, 1], "For participant_41"),
    "b_x": ([2, 3, 2], "For x"),
    "one": ([2, 3, 3], "For one"),
    "two": ([2, 3, 0.5], "For two"),
    "s31": ([2, 3, 4], "For late"),
    "s50": ([2, 1.5, 5], "For s50"),
}


@pytest.fixture
def old(clerk):
    clerk.out.mkdir()
    with closing(sqlite3.connect(clerk.out / "gradebook.db")) as book:
        book.executescript((RELEASED / "grades" / "gradebook.sql").read_text("utf-8"))
    for path in (RELEASED / "grades").glob("*.json"):
        (folder := clerk.out / "autograded" / path.stem / "tiny").mkdir(parents=True)
        shutil.copy(path, folder / "tiny.ipynb")
    return clerk


@pytest.mark.parametrize("same_files", [True, False])
def test_an_old_grades_folder_keeps_every_hand_mark_on_its_student(old, same_files):
    files = {
        name: notebook(**each) if isinstance(each, dict) else each for name, each in FILES.items()
    }
    old.receive(files if same_files else {tiny.BLACKBOARD.format("a_x", 1): "s11"})
    for _ in range(2):
        students = {result.submission.student: result for result in old.grade().values()}
        assert set(students) == {*BY_HAND, "a_x", "s60"}
        for student, (marks, comment) in BY_HAND.items():
            result = students[student]
            assert (scores(result), result.final) == (marks, sum(marks))
            assert remarks(result)[-1] == (comment, False)
        assert scores(students["a_x"]) == [2, 3, None] and not remarks(students["a_x"])
        assert "edited cells: f-test" in students["s50"].flags
        assert not any("repeat" in flag for each in students.values() for flag in each.flags)


def test_a_comment_beside_a_stale_old_mark_is_stale_too(old):
    with closing(sqlite3.connect(old.out / "gradebook.db")) as book, book:
        book.execute("UPDATE grade SET needs_manual_grade = 1 WHERE manual_score = 5")
    result = old.grade(old.receive({"s70.ipynb": "s70"}))["s50"]
    assert remarks(result) == [("Nearly", False), ("For s50", True)] and result.final is None


def test_an_older_file_does_not_displace_what_an_old_folder_had_marked(old):
    old.receive({"s50.ipynb": notebook("s50", why="A first draft")})  # dated years ago
    result = old.grade()["s50"]
    assert scores(result) == [2, 1.5, 5] and result.final is None  # the marked file has no date
    code = result.flags[1].removeprefix("cannot tell which file is newer").split()[-1].rstrip(")")
    assert old.grade(use=[code])["s50"].final == 8.5


@pytest.mark.parametrize("name", made_up.NAMES)
def test_an_old_copy_earns_the_same_marks_and_no_flag(bubblewrap, tmp_path, name):
    points = {cell.id: cell for cell in made_up.submission(name, "").cells}
    test, right, wrong = next(slip for slip in SLIPS[::-1] if slip[0] in points)
    for student in ("s01", "s02"):
        copy, solved = (
            nbformat.read(RELEASED / f"{name}.json", 4),
            made_up.submission(name, student),
        )
        for cell, answer in zip(copy.cells, solved.cells, strict=True):
            if made_up.kind(cell) in ("answer", "written") or cell.id == "student-id":
                cell.source = answer.source
            if student == "s02" and cell.id == f"{test[:2]}-answer":
                cell.source = cell.source.replace(right, wrong)
        made_up.save(copy, tmp_path / "in" / f"{student}.ipynb")
    right, slipped = batch.grade(name, tmp_path / "in", tmp_path / "out", batch.Options())
    assert sum(task.score or 0 for task in right.tasks) == 20
    assert {task.name: task.score for task in slipped.tasks}[test] == 0
    assert right.flags == slipped.flags == []
