"""Grade a small class on assignment 1 with the real command, and then again."""

import io
import shutil
import sys

import pytest

from tests.instructor import made_up_class, tiny
from tests.instructor.made_up_class import AWAITING, FORMULA, NAME, read_marks

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grade import main

CHOSEN = {"1_1_b_42": "=1*", "s0010": "s0010*", "s0021": "s0021*", "s0022": "s0022*"}


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime) for path in folder.iterdir()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, bubblewrap):
    everyone, folder, out = (tmp_path_factory.mktemp(name) for name in ("all", "some", "out"))
    expected = made_up_class.make(everyone)
    for pattern in CHOSEN.values():
        shutil.copy(next(everyone.glob(pattern)), folder)
    before = contents(folder)
    main([NAME, str(folder), "--out", str(out)])
    assert contents(folder) == before
    return expected, folder, out


def page(out, key):
    return (out / NAME / "feedback" / f"{key}.html").read_text("utf-8")


def test_each_student_gets_the_right_mark_or_a_flag(graded):
    expected, _, out = graded
    rows = read_marks(out)
    assert {key: row["automatic"] for key, row in rows.items()} == {
        key: expected[key][0] for key in CHOSEN
    }
    for key, row in rows.items():
        assert expected[key][1] in row["flags"] and bool(expected[key][1]) == bool(row["flags"])
        assert row["total"] == (0 if key == "s0010" else AWAITING)


def test_names_stay_text(graded):
    out = graded[2]
    row = read_marks(out)["1_1_b_42"]
    assert row["student"] == f"'{FORMULA} 42" and row["file"].startswith("'=")
    assert "For =1+1 &lt;b&gt; 42" in page(out, "1_1_b_42") and "<b>" not in page(out, "1_1_b_42")


def test_feedback_says_what_was_wrong_and_nothing_stored_holds_a_hidden_test(graded):
    out = graded[2]
    assert "typical_se is further from the bootstrap standard error" in page(out, "s0022")
    assert "not a readable notebook" in page(out, "s0021")
    for path in out.rglob("*.*"):
        assert b"tolerances" not in path.read_bytes() and b"Model answer" not in path.read_bytes()


def test_mistaken_commands_are_refused_before_anything_is_written(graded, tmp_path, capsys):
    folder = graded[1]
    for name, source, out, message in [
        ("3_capm", folder, tmp_path / "out", "another assignment"),
        (NAME, folder / "missing", tmp_path / "out", "no file or folder"),
        (NAME, folder, folder / "out", "inside the folder"),
    ]:
        with pytest.raises(SystemExit):
            main([name, str(source), "--out", str(out)])
        assert message in capsys.readouterr().err and not out.exists()


def test_any_name_can_be_printed(clerk, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    clerk.command(clerk.receive({tiny.MOODLE.format("学生", 41): "s01", "\x1b[2J.ipynb": b""}))
    printed = sys.stdout.buffer.getvalue()
    assert rb"\u5b66\u751f_41: the ID" in printed and b"\x1b" not in printed
