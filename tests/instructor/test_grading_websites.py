"""From a website's zip and export to what its importer would take."""

import csv

import pytest

from tests.instructor import tiny, websites
from tests.instructor.tiny import notebook
from tests.instructor.websites import SITES, student_id, table, text

pytest.importorskip("nbgrader", reason="needs the instructor extra")

MOODLE, CANVAS, BLACKBOARD = SITES.values()


def mark(clerk, files, marks):
    """Grade the files as a zip, and give these marks by hand, by student number."""
    results = clerk.grade(clerk.zip(clerk.receive(files)))
    keys = {result.submission.upload.id: key for key, result in results.items()}
    entries = {keys[student_id(n)]: {"why": (mark, f"For {n}:")} for n, mark in marks.items()}
    tiny.enter(clerk.out, "tiny", entries)


def fill(clerk, rows, *options, encoding="utf-8", **style):
    export = clerk.home / "export.csv"
    export.write_bytes(original := text(rows, **style).encode(encoding))
    clerk.command("in.zip", "--gradebook", export, *options)
    assert export.read_bytes() == original
    return table(clerk.out / "tiny" / "upload" / "export.csv", encoding, **style)


def files(site, numbers):
    return {site.file(n): student_id(n) for n in numbers}


def pages(clerk):
    return websites.pages(clerk.out / "tiny" / "upload")


@pytest.mark.parametrize("site", SITES.values(), ids=SITES)
def test_a_class_goes_there_and_back(clerk, capsys, site):
    mark(clerk, files(site, range(14)), {n: n % 6 for n in range(1, 14)})
    clerk.grade(clerk.receive({site.file(1): notebook(student_id(1), why="Changed")}, "resit"))
    export = site.export([*range(13), 20])
    filled = fill(clerk, export)
    marks, feedback = site.imported(filled, clerk.out / "tiny" / "upload")
    assert marks == {n: 3 * (5 + n % 6) for n in range(2, 13)}  # 0 is unmarked, and 1 has changed
    assert set(feedback) == set(marks) and all(f"For {n}:" in feedback[n] for n in marks)
    assert websites.changed_columns(export, filled) <= site.filled
    report = capsys.readouterr().out
    assert "Handed in nothing (1)" in report and "matches no row (1)" in report
    assert "looked at again (2)" in report and "scaled to the website's 30" in report
    assert fill(clerk, filled) == filled


@pytest.mark.parametrize("site", SITES.values(), ids=SITES)
@pytest.mark.parametrize(
    ("encoding", "style"),
    [
        ("utf-8-sig", {"lineterminator": "\n"}),
        ("utf-16", {"delimiter": "\t", "quoting": csv.QUOTE_ALL}),
        ("cp1252", {"delimiter": ";"}),
    ],
)
def test_an_export_comes_back_in_its_own_encoding_and_separator(clerk, site, encoding, style):
    mark(clerk, files(site, [0, 1]), {0: 1, 1: 2.5})
    export = site.export([0, 1], 10)
    filled = fill(clerk, [["Exported today"], [], *export, []], encoding=encoding, **style)
    assert site.imported(filled, clerk.out / "tiny" / "upload")[0] == {0: 6, 1: 7.5}
    assert websites.changed_columns(export, filled) <= site.filled


def test_moodle_in_another_language_with_groups(clerk):
    mark(clerk, {tiny.MOODLE.format("Team Heron", 3): student_id(0)}, {0: 2.5})
    header = ["ID", "Name", "Status", "Gruppe", "Bewertung", "Bestwertung", "Zuletzt geändert"]
    groups = {1: "Team_Heron", 2: "Team_Heron", 3: "Team Wren"}
    rows = [
        [f"Teilnehmer/in{n}", "Person", "", each, "", "10,00", "-"] for n, each in groups.items()
    ]
    assert [row[4] for row in fill(clerk, [header, *rows])[1:]] == ["7,50", "7,50", ""]
    assert list(pages(clerk)) == ["Team Heron_3_assignsubmission_file_/feedback.html"]


@pytest.mark.parametrize(("group", "marks"), [("Group 1.1", ["10.00", ""]), ("Team Ab", ["", ""])])
def test_a_groups_mark_goes_to_nobody_else(clerk, group, marks):
    mark(clerk, {tiny.MOODLE.format(group, 4001): student_id(0)}, {0: 5})
    groups = ["Group", "Group 1.1", "Group 11"]
    export = [[*row, each] for row, each in zip(MOODLE.export([0, 1], 10), groups, strict=True)]
    assert [row[4] for row in fill(clerk, export)[1:]] == marks


def test_moodle_goes_by_the_number_whatever_the_name(clerk):
    mark(clerk, {tiny.MOODLE.format("Teilnehmerin", 41): student_id(0)}, {0: 5})
    header = ["ID", "Name", "Status", "Bewertung", "Bestwertung"]
    assert (
        fill(clerk, [header, ["Teilnehmer/in41", "学生", "Abgegeben", "", "10,00"]])[1][3]
        == "10,00"
    )


def test_a_mark_locked_on_moodle_is_reported(clerk, capsys):
    mark(clerk, files(MOODLE, [0]), {0: 5})
    export = MOODLE.export([0])
    export[1][6] = "No"
    assert fill(clerk, export) == export and "locked on the website (1)" in capsys.readouterr().out


@pytest.mark.parametrize(("user", "marks"), [("a_x", ["1000.00"]), ("x", [""])])
def test_blackboard_takes_the_title_and_maximum_from_its_column(clerk, user, marks):
    mark(clerk, {tiny.BLACKBOARD.format("a_x", 1): student_id(0)}, {0: 5})
    export = [["Username", "Set 1 [Total Pts: 1,000 Score] |5"], [user, ""]]
    assert fill(clerk, export)[1][1:] == marks


def test_emailed_work_is_not_credited_to_a_friend_who_copied_its_id(clerk, capsys):
    copier = tiny.MOODLE.format(websites.name(1), 4001)
    mark(clerk, {copier: notebook(student_id(0), g=""), "s0000.ipynb": student_id(0)}, {0: 5})
    export = MOODLE.export([0, 1], 10)
    assert fill(clerk, export) == export
    code = capsys.readouterr().out.partition("(--apart ")[2].partition(")")[0]
    assert [row[4] for row in fill(clerk, export, "--apart", code)[1:]] == ["10.00", ""]


@pytest.mark.parametrize("site", SITES.values(), ids=SITES)
def test_a_typing_slip_is_flagged_and_not_sent(clerk, capsys, site):
    mark(clerk, files(site, [0, 1]), {0: 45})
    export = site.export([0, 1])
    assert fill(clerk, export) == export and "above the maximum: why" in capsys.readouterr().out


def test_canvas_needs_a_column_and_gets_no_other_assignment(clerk, capsys):
    mark(clerk, files(CANVAS, [0, 1, 2]), {0: 5, 1: 5, 2: 5})
    export = CANVAS.export([0, 1, 2], 10)
    export[3][5], export[4][5] = "EX", "4"
    extra = [["Problem set 10 (5)", "Final Score"], *[["1", "2"]] * 5]
    export = [row + more for row, more in zip(export, extra, strict=True)]
    with pytest.raises(SystemExit):
        fill(clerk, export)
    assert "--column TITLE:\n  Problem set 1 (77102)\n  Problem set 10" in capsys.readouterr().err
    filled = fill(clerk, export, "--column", "problem set 1")
    assert filled[0] == CANVAS.header and [row[5] for row in filled[3:]] == ["EX", "10.00", "10.00"]
    assert "4 becomes 10" in capsys.readouterr().out


def test_canvas_feedback_names_a_file_of_the_current_attempt(clerk):
    sent = {"a_7_30000_9001_x.ipynb": student_id(0), "a_7_30000_9002_x.pdf": b"%PDF"}
    mark(clerk, sent, {0: 5})
    fill(clerk, CANVAS.export([0]))
    assert list(pages(clerk)) == ["a_30000_9002_feedback.html"]


@pytest.mark.parametrize("site", [MOODLE, CANVAS], ids=["Moodle", "Canvas"])
def test_work_sent_by_email_is_matched_by_its_id(clerk, capsys, site):
    mark(clerk, {"work.ipynb": student_id(0), "s0002.ipynb": student_id(1)}, {0: 5, 1: 5})
    filled = fill(clerk, site.export([0, 1, 2]))
    assert site.imported(filled, clerk.out / "tiny" / "upload")[0] == {0: 30}  # 1 is in doubt
    assert "Matched by the ID" in capsys.readouterr().out


def test_two_pieces_of_work_for_one_row_fill_nothing(clerk, capsys):
    mark(clerk, {MOODLE.file(0): student_id(9), "s0000.ipynb": student_id(0)}, {0: 5, 9: 1})
    export = MOODLE.export([0, 1])
    assert fill(clerk, export) == export and "two pieces of work" in capsys.readouterr().out


def test_blackboard_keeps_other_feedback_and_gets_ours_as_text(clerk):
    mark(clerk, files(BLACKBOARD, [0, 1]), {0: 5, 1: 5})
    clerk.enter("u_0", comment="a <b> c")
    export = BLACKBOARD.export([0, 1])
    export[2][6] = "See me"
    ours, theirs = fill(clerk, export)[1:]
    assert ours[6].endswith("why: 5 / 5.<br>Comment: a &lt;b&gt; c") and ours[7] == "SMART_TEXT"
    assert theirs[3:7] == ["30.00", "Seen", "", "See me"]


def test_a_file_that_is_no_export_is_refused_before_anything_runs(clerk, capsys):
    clerk.zip(clerk.receive(files(MOODLE, [0])))
    with pytest.raises(SystemExit):
        fill(clerk, [["id", "name", "mark"], ["s0001", "A", "3"], ["s0002", "B", "4"]])
    assert "is not a Moodle grading worksheet" in capsys.readouterr().err
    assert not clerk.out.exists()
