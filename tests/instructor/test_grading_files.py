"""Downloads and notebooks as they really come: zipped, damaged, oddly typed or too large."""

import json
import zipfile

import pytest
from nbformat import v4

from tests.instructor.tiny import notebook, scores

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grading import downloads, uploads


def test_a_zip_a_folder_and_one_notebook_are_the_same_file(clerk):
    junk = {".DS_Store": b"", "__MACOSX/s01.ipynb": b"", ".ipynb_checkpoints/s02.ipynb": "s02"}
    clerk.receive({"s01.ipynb": "s01", "Thumbs.db": b"", **junk})
    for download in (clerk.zip("in"), "in", "in/s01.ipynb"):
        assert {key: each.flags for key, each in clerk.grade(download).items()} == {"s01": []}
    assert clerk.ran == ["s01"]


@pytest.mark.parametrize("file", ["work.ipynb", ".ipynb"])
def test_a_name_on_moodle_may_start_with_a_full_stop(clerk, file):
    assert list(
        clerk.grade(clerk.receive({f". Student_41_assignsubmission_file/{file}": "s01"}))
    ) == ["student_41"]


@pytest.mark.parametrize("path", ["../s02.ipynb", "/s02.ipynb", "a\\..\\..\\s02.ipynb", "x" * 1001])
def test_a_zip_with_a_bad_path_is_refused(clerk, path):
    with zipfile.ZipFile(
        clerk.home / clerk.zip(clerk.receive({"s01.ipynb": "s01"})), "a"
    ) as zipped:
        zipped.writestr(path, "{}")
    with pytest.raises(ValueError, match="leaves the zip or is over 1,000 characters"):
        clerk.grade("in.zip")
    assert not clerk.out.exists()


@pytest.mark.parametrize(("limit", "message"), [("MOST_FILES", "holds"), ("LARGEST_GB", "unpacks")])
def test_a_zip_past_a_limit_is_refused(clerk, monkeypatch, limit, message):
    monkeypatch.setattr(downloads, limit, 0)
    with pytest.raises(ValueError, match=message):
        clerk.grade(clerk.zip(clerk.receive({"s01.ipynb": "s01"})))


def test_half_a_zip_is_refused(clerk):
    path = clerk.home / clerk.zip(clerk.receive({"s01.ipynb": "s01"}))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="not a whole zip"):
        clerk.grade("in.zip")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": [1]}', b'{"cells": null}', b"\xff"])
def test_a_damaged_file_is_flagged_and_gets_no_zero(clerk, content):
    result = clerk.grade(clerk.receive({"s01.ipynb": content, "s02.ipynb": "s02"}))["s01"]
    assert result.flags == ["s01.ipynb is not a readable notebook"] and scores(result) == [None] * 3


def test_a_link_to_the_master_is_not_followed(clerk):
    clerk.receive({"s02.ipynb": "s02"})
    (clerk.home / "in" / "s01.ipynb").symlink_to(clerk.home / "kit" / "masters" / "tiny.ipynb")
    assert scores(clerk.grade()["s01"]) == [None] * 3 and "Because" not in clerk.page()


def test_a_damaged_picture_does_not_stop_the_class(clerk):
    work = notebook(why="![a](attachment:a.png)")
    work.cells[-1].attachments = {"a.png": {"image/png": "\ud800"}}
    clerk.receive({"s01.ipynb": json.dumps(work).encode()})
    assert scores(clerk.grade()["s01"]) == [2, 3, None]


def test_a_huge_file_is_refused_unread(clerk, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST_MB", 0.01)
    clerk.receive({"s01.ipynb": notebook(why="long " * 3000), "s02.ipynb": "s02"})
    assert "is larger than" in clerk.grade()["s01"].flags[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_resaved_by_a_text_editor_is_read(clerk, encoding):
    clerk.receive({"s01.txt": json.dumps(notebook()).encode(encoding)})
    assert clerk.grade()["s01"].flags == []


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ('STUDENT_ID = "s1234567"  # an example\nSTUDENT_ID = "s01"', "s01"),
        ('# STUDENT_ID = "s99"\nSTUDENT_ID = "s01"  # it\'s "mine"', "s01"),
        ('STUDENT_ID = "s01"\n"""\nSTUDENT_ID = "s99"\n"""', "s01"),
        ('STUDENT_ID = "s01"\nSTUDENT_ID = ""', "s01"),
        ('STUDENT_ID = "o\'b12"', "o'b12"),
        ("STUDENT_ID = 'o\\'b12'", "o'b12"),
        ("STUDENT_ID = 'o'b12'", "o'b12"),
        ("STUDENT_ID = “s01”", "s01"),
        ("STUDENT_ID: str = 's01'.strip()", "s01"),
        ("STUDENT_ID=str(123)", "123"),
        ("STUDENT_ID = 00123", "00123"),
        ('STUDENT_ID = "s" + "01"', ""),
    ],
)
def test_the_id_is_the_one_that_picks_the_data(clerk, line, found):
    later = v4.new_code_cell("STUDENT_ID = 's77'" * bool(found))
    [result] = clerk.grade(clerk.receive({"a.ipynb": notebook(id=line, added=[later])})).values()
    assert result.submission.upload.student_id == found
