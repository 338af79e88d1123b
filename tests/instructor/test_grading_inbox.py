"""Files as course websites and students really name them."""

import json
import os

import pytest

from tests.instructor import made_up

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grading import inbox, uploads

BLACKBOARD = "Set 1_jd12_attempt_2027-01-{}-10-00-00"


def collect(folder, files):
    """Write files, each holding an ID or raw bytes, with the first the most recently modified."""
    for age, (name, content) in enumerate(files.items()):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            made_up.save(made_up.submission("1_one_sample", content, solved=False), path)
        os.utime(path, (1e9 - age, 1e9 - age))
    return {each.key: each for each in inbox.collect(folder, {"2a-trimmed-mean"})}


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("s01.ipynb", "s01"),
        ("S01 final (2).IPYNB", "s01"),
        ("S-01.ipynb.json", "s01"),
        ("1_one_sample_s01.ipynb.txt", "s01"),
        ("s01/1_one_sample.ipynb", "s01"),
        ("Student One/s01.ipynb", "student_one"),
        ("onestudent_301_9001_s01-1.ipynb", "onestudent_301"),
        ("Student Ünë_41_assignsubmission_file_/s01.ipynb", "student_ünë_41"),
        ("Student One_41_assignsubmission_file_s01.ipynb", "student_one_41"),
        (BLACKBOARD.format("02") + "_s01.ipynb", "jd12"),
    ],
)
def test_untidy_names_need_no_flag(tmp_path, name, key):
    junk = {".DS_Store": b"", "__MACOSX/s01.ipynb": b"", ".ipynb_checkpoints/s01.ipynb": "s01"}
    found = collect(tmp_path, {name: "s01", **junk})
    assert {key: each.flags for key, each in found.items()} == {key: []}


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("s-01.ipynb", "s-01-1.ipynb"),
        ("s01 (2).ipynb", "s01 (10).ipynb"),
        ("one_301_9001_s01.ipynb", "one_LATE_301_9002_s01.ipynb"),
        (BLACKBOARD.format("02") + "_s01.ipynb", BLACKBOARD.format("11") + "_s01.ipynb"),
    ],
)
def test_the_last_of_repeats_is_marked_whatever_the_file_dates(tmp_path, first, last):
    [found] = collect(tmp_path, {first: "s01", last: "s01"}).values()
    assert f"repeat: marked {last}, not {first}" in found.flags


def test_file_dates_decide_when_names_do_not(tmp_path):
    found = collect(tmp_path, {"s01 new.ipynb": "s01", "s01 old.ipynb": "s01"})
    assert found["s01"].upload.name == "s01 new.ipynb"


@pytest.mark.parametrize(
    "files",
    [
        {"work.ipynb": "s01", "work (1).ipynb": "s02"},
        {"s01.ipynb": "s01", "s02.ipynb": "s01"},
        {"a/s01.ipynb": "s01", "b/s01.ipynb": "s01"},
        {"all/s01.ipynb": "s01", "all/s02.ipynb": "s02"},
        {"one_301_9001_s01.ipynb": "s01", "two_302_9002_s01.ipynb": "s01"},
        {"s01_2027_0102_work.ipynb": "s01", "s02_2027_0102_work.ipynb": "s02"},
        {"20270001_2027_0102_work.ipynb": 20270001, "s01.pdf": b"%PDF"},
    ],
)
def test_two_people_are_never_taken_for_one(tmp_path, files):
    assert len(collect(tmp_path, files)) == 2


def test_a_class_wide_prefix_is_not_an_account(tmp_path):
    ids = ["s01", "s02", "s03"]
    assert list(collect(tmp_path, {f"stats_101_2027_{each}.ipynb": each for each in ids})) == ids


def test_an_id_must_be_a_whole_word_of_the_name(tmp_path):
    [found] = collect(tmp_path, {"s012.ipynb": "s01"}).values()
    assert found.flags == ["the ID s01 is not in the file name"]


def test_a_damaged_repeat_is_flagged_and_a_report_is_not(tmp_path):
    found = collect(tmp_path, {"s01 (2).ipynb": b"{", "s01.ipynb": "s01", "s01 notes.pdf": b"%"})
    assert list(found) == ["s01"] and found["s01"].upload.name == "s01.ipynb"
    assert found["s01"].flags == ["s01 (2).ipynb is not a readable notebook"]


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": [1]}', b'{"cells": null}', b"\xff"])
def test_damaged_files_are_flagged(tmp_path, content):
    assert "not a readable notebook" in collect(tmp_path, {"s01.ipynb": content})["s01"].flags[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_resaved_by_a_text_editor_is_read(tmp_path, encoding):
    text = json.dumps(made_up.submission("1_one_sample", "s01"))
    assert collect(tmp_path, {"s01.txt": text.encode(encoding)})["s01"].flags == []


def test_a_huge_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST_MB", 0.001)
    assert "is larger than" in collect(tmp_path, {"s01.ipynb": "s01"})["s01"].flags[0]
