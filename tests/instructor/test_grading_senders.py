"""Who sent what: one row for each student, whose newest work and hand marks stay on it."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat import v4

from tests.instructor.tiny import BLACKBOARD, MOODLE, Lecturer, notebook, remarks, scores

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from instructor.grading import masters

WRONG = {"f": "f = abs", "g": "g = ''"}


def ids(results):
    return sorted(result.submission.upload.id for result in results.values())


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("S01 final (2).IPYNB", "s01"),
        ("S-01.ipynb.json", "s01"),
        ("s01/1_one_sample.ipynb", "s01"),
        ("Student One/s01.ipynb", "s01"),
        ("onestudent_301_9001_s01-1.ipynb", "onestudent_301"),
        ("team_heron_301_9001_s01.ipynb", "team_heron_301"),
        ("anon_Qx7Lm_9001_s01.ipynb", "anon_qx7lm"),
        ("Student Ünë_41_assignsubmission_file_/s01.ipynb", "student_ünë_41"),
        ("Student One_41_assignsubmission_file_s01.ipynb", "student_one_41"),
        ("Default group_assignsubmission_file/s01.ipynb", "s01"),
        ("Opdracht 1_j_d_poging_2027-01-02-10-00-00_s01.ipynb", "j_d"),
    ],
)
def test_untidy_names_need_no_flag(clerk, name, key):
    results = clerk.grade(clerk.receive({name: "s01"}))
    assert {key: each.flags for key, each in results.items()} == {key: []}


ACCOUNTS = [
    (BLACKBOARD.format("a_x", 1), BLACKBOARD.format("b_x", 1)),
    (BLACKBOARD.format("j.x", 1), BLACKBOARD.format("j-x", 1)),
    (MOODLE.format("Student", 41), MOODLE.format("Student", 42)),
    ("anon_Qx7Lm_9001_work.ipynb", "anon_qx7lm_9002_work.ipynb"),
    ("one_301_9001_work.ipynb", "one_302_9002_work.ipynb"),
    ("a-b/work.ipynb", "a b/work.ipynb"),
    ("राम/work.ipynb", "रीमा/work.ipynb"),
]
LOOKALIKES = [
    ("Assignment_1_20231234_A.ipynb", "assignment_1_20239876_B.ipynb"),
    ("set_12_20231234_A.ipynb", "set_12_20239876_B.ipynb"),
    ("stats_101_2027_A.ipynb", "stats_101_2027_B.ipynb"),
    ("stats_101_1234_A.ipynb", "stats_101_9876_B.ipynb"),
    ("set_12_20270104_A.ipynb", "set_12_20270105_B.ipynb"),
    ("work.ipynb", "work (1).ipynb"),
    ("all/work.ipynb", "all/mine.ipynb"),
]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(("first", "second"), ACCOUNTS + LOOKALIKES)
def test_two_ids_are_two_students(clerk, first, second, together):
    clerk.grade(clerk.receive({first: "20231234"}))
    results = clerk.grade(clerk.receive({second: "20239876"}, "in" if together else "more"))
    assert ids(results) == ["20231234", "20239876"]


@pytest.mark.parametrize(("first", "second"), [*ACCOUNTS, ("s01.ipynb", "s02.ipynb")])
def test_a_copied_id_joins_nobody(clerk, first, second):
    results = clerk.grade(clerk.receive({first: "s01", second: "s01"}))
    assert len(results) == 2
    assert all(any("the same ID as" in flag for flag in each.flags) for each in results.values())


@pytest.mark.parametrize(("first", "second"), ACCOUNTS + LOOKALIKES[-2:])
def test_two_files_without_ids_are_two_students(clerk, first, second):
    assert len(clerk.grade(clerk.receive({first: "", second: ""}))) == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("s01.ipynb", "s01.ipynb"),
        ("s01 (2).ipynb", "s01.ipynb"),
        ("s01.ipynb", "late/work.ipynb"),
        (MOODLE.format("Participant", 41), MOODLE.format("Student", 41)),
        (MOODLE.format("Student", 41), "s01.ipynb"),
        ("one_301_9001_s01.ipynb", "married_LATE_301_9002_s01-1.ipynb"),
        (BLACKBOARD.format("a_x", 2), BLACKBOARD.format("a_x", 11)),
    ],
)
def test_the_newest_work_stands_in_any_order(clerk, old, new, order):
    folders = [clerk.receive({old: notebook(**WRONG)}, "a"), clerk.receive({new: "s01"}, "b")]
    for folder in (folders * 2)[::order][:3]:
        [result] = clerk.grade(folder).values()
    assert scores(result) == [2, 3, None] and result.flags[0].startswith(f"repeat: marked {new}")


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("s-01.ipynb", "s-01-1.ipynb"),
        ("s01 (2).ipynb", "s01 (10).ipynb"),
        ("one_301_9999_s01.ipynb", "one_LATE_301_10000_s01.ipynb"),
        (BLACKBOARD.format("jd", 2), BLACKBOARD.format("jd", 11)),
    ],
)
def test_an_attempt_or_copy_number_outranks_the_date(clerk, first, last):
    [result] = clerk.grade(clerk.receive({last: "s01", first: notebook(**WRONG)})).values()
    assert result.submission.upload.name == last


def test_unzipping_an_old_download_again_does_not_make_it_new(clerk):
    clerk.grade(clerk.receive({"s01.ipynb": notebook(**WRONG)}))
    clerk.grade(clerk.receive({"s01.ipynb": "s01"}, "resit"))
    again = clerk.receive({"copy/s01.ipynb": notebook(**WRONG)}, "again")
    assert scores(clerk.grade(again)["s01"]) == [2, 3, None]


def test_a_copy_number_counts_only_among_files_that_came_together(clerk):
    clerk.grade(clerk.receive({"s01 (1).ipynb": notebook(**WRONG)}))
    assert scores(clerk.grade(clerk.receive({"s01.ipynb": "s01"}))["s01"]) == [2, 3, None]


@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
def test_going_back_to_an_earlier_version_is_the_newest_work(clerk, order):
    for download, work in zip("abc", ["s01", notebook(**WRONG), "s01"], strict=True):
        clerk.zip(clerk.receive({MOODLE.format("Student", 41): work}, download))
    for download in order:
        [result] = clerk.grade(f"{download}.zip").values()
    assert scores(result) == [2, 3, None]


def test_an_untouched_handout_does_not_displace_an_answer(clerk):
    clerk.receive(
        {"a_301_9001_s01.ipynb": "s01", "a_301_9002_b.ipynb": masters.student_copy("tiny")}
    )
    assert scores(clerk.grade()["a_301"]) == [2, 3, None]


@pytest.mark.parametrize(("why", "rows"), [("I think so.", 1), ("Someone else's", 2)])
def test_a_file_with_no_id_joins_its_replacement_only_if_the_answers_agree(clerk, why, rows):
    clerk.grade(clerk.receive({"work.ipynb": notebook("", why=why)}))
    assert len(clerk.grade(clerk.receive({"work.ipynb": "s01"}))) == rows


def test_a_lone_canvas_account_joins_a_corrected_id(clerk):
    clerk.grade(clerk.receive({"a_301_9001_work.ipynb": "s10"}))
    assert ids(clerk.grade(clerk.receive({"a_301_9002_work.ipynb": "s01"}, "late"))) == ["s01"]


def test_several_lookalikes_do_not_vouch_for_each_other(clerk):
    names = ["Set_01_20231234_A", "set_01_20239876_B", "stats_101_2027_c", "d_20230004_2027_final"]
    typed = ["20231234", "20239876", "20230003", "20230004"]
    files = {f"{name}.ipynb": each for name, each in zip(names, typed, strict=True)}
    assert ids(clerk.grade(clerk.receive(files))) == sorted(typed)


def test_a_date_in_a_name_is_not_another_id(clerk):
    clerk.receive({"20231234.ipynb": "20231234", "set_20270104.ipynb": "20231234"})
    assert len(clerk.grade()) == 1


def test_changing_only_a_cells_type_is_new_work(clerk):
    for download, new in (("old", v4.new_markdown_cell), ("new", v4.new_code_cell)):
        work = notebook(f="")
        work.cells.insert(2, new("f = lambda x: 2 * x"))
        clerk.receive({"s01.ipynb": work}, download)
    assert [scores(clerk.grade(each)["s01"])[0] for each in ("new", "old")] == [2, 2]


def test_use_outlasts_the_revealing_of_names(clerk):
    for name in ("Participant", "Student"):
        folder = f"{name}_41_assignsubmission_file"
        clerk.receive({f"{folder}/good": "s01", f"{folder}/draft": notebook(**WRONG)}, name)
    [result] = clerk.grade("Participant").values()
    clerk.grade("Participant", use=[result.flags[0].split()[-1].rstrip(")")])
    assert [scores(each) for each in clerk.grade("Student").values()] == [[2, 3, None]]


def test_a_canvas_account_once_proven_stays_so(clerk):
    clerk.grade(clerk.receive({f"a_{n}_{n}00_w.ipynb": f"s{n}" for n in (301, 302)}))
    late = clerk.receive({"a_301_90001_w.ipynb": "s310", "a_301_90002_w.ipynb": "s301"}, "late")
    assert ids(clerk.grade(late)) == ["s301", "s302"]


def test_an_account_joins_a_mistyped_id_to_the_right_one(clerk):
    others = {f"other_{n}_{n}00_work.ipynb": f"s{n}" for n in (302, 303)}
    clerk.receive({"one_301_9001_work.ipynb": "s10", "one_301_9002_work.ipynb": "s01", **others})
    assert ids(clerk.grade()) == ["s01", "s302", "s303"]


@pytest.mark.parametrize(
    ("hidden", "shown", "student"),
    [
        (MOODLE.format("Participant", 41), MOODLE.format("Student A", 41), "Student A 41"),
        ("LATE_anon_Qx7Lm_9001_work.ipynb", "astudent_LATE_301_9001_work.ipynb", "astudent 301"),
    ],
)
def test_hand_marks_outlast_the_revealing_of_names(clerk, hidden, shown, student):
    [(key, before)] = clerk.grade(clerk.receive({hidden: "s01"})).items()
    assert any(flag.startswith("late") for flag in before.flags) == ("LATE" in hidden)
    clerk.enter(key, 4, "Good")
    [after] = clerk.grade(clerk.receive({shown: "s01"}, "revealed")).values()
    assert (after.final, after.submission.student) == (9, student)
    assert remarks(after) == [("Good", False)] and clerk.ran == ["s01"]


def test_a_late_folder_is_no_student(clerk):
    clerk.receive({"Student A/s01.ipynb": notebook(**WRONG), "late/s01.ipynb": "s01"})
    assert {key: scores(each) for key, each in clerk.grade().items()} == {"s01": [2, 3, None]}
    assert list(clerk.grade(clerk.receive({"late/s02.ipynb": "s02"}))) == ["s01", "s02"]


def test_a_damaged_file_and_its_replacement_share_a_row_and_one_page(clerk):
    clerk.grade(clerk.receive({"S01 final.ipynb": b"{", "s02.ipynb": "s02"}))
    clerk.enter("s01_final", comment="Send it again")
    results = clerk.grade(clerk.receive({"s01.ipynb": "s01", "s01 notes.pdf": b"%"}, "more"))
    [page] = set(os.listdir(clerk.out / "tiny" / "feedback")) - {"s02.html"}
    result = results[page.removesuffix(".html")]
    assert result.flags == ["S01 final.ipynb is not a readable notebook, so another copy is marked"]
    assert scores(result) == [2, 3, None] and remarks(result) == [("Send it again", True)]


def test_use_marks_an_earlier_file_until_another_arrives(clerk):
    clerk.grade(clerk.receive({"s01.ipynb": "s01"}))
    clerk.enter("s01", 4, "Good")
    result = clerk.grade(clerk.receive({"s01.ipynb": notebook(why="Second thoughts")}))["s01"]
    assert result.final is None
    code = result.flags[0].rpartition("--use ")[2].rstrip(")")
    for options in ({"use": [code]}, {"use": [code]}, {}):
        result = clerk.grade(**options)["s01"]
        assert result.final == 9 and remarks(result) == [("Good", False)]
    assert scores(clerk.grade(clerk.receive({"s01.ipynb": notebook(**WRONG)}))["s01"]) == [0, 0, 4]


def test_join_makes_one_row_and_asks_about_rival_marks(clerk):
    clerk.grade(clerk.receive({"a.ipynb": "s10", "b.ipynb": "s01"}))
    clerk.enter("s10", 2, "First")
    clerk.enter("s10", 1, task="f-test")
    clerk.enter("s01", 4, "Second")
    clerk.grade(join=[["s10", "s01"]])
    [result] = clerk.grade().values()
    assert scores(result) == [1, 3, 4] and remarks(result) == [("Second\n\nFirst", False)]
    assert result.final is None and "why was also given 2, as s10" in result.flags
    assert os.listdir(clerk.out / "tiny" / "feedback") == ["s01.html"]
    clerk.enter("s01", 4)
    assert clerk.grade()["s01"].final == 8


def test_a_row_that_proves_to_hold_two_students_stays_with_its_hand_marks(clerk):
    clerk.grade(clerk.receive({"set_12_1001_a.ipynb": notebook("s01", why="From s01")}))
    clerk.enter("set_12", 4)
    late = {"set_12_1002_b.ipynb": "s02", "set_12_1003_c.ipynb": "s03"}
    clerk.grade(clerk.receive(dict([late.popitem()]), "late"))
    results = clerk.grade(clerk.receive(late, "late"))
    finals = {each.submission.upload.id: each.final for each in results.values()}
    assert finals == {"s01": 9, "s02": None, "s03": None}


def test_a_dropped_row_stays_away_until_its_file_is_graded_again(clerk):
    clerk.grade(clerk.receive({"s01.ipynb": "s01"}))
    clerk.enter("s01", 4)
    clerk.grade()
    shutil.rmtree(clerk.out / "autograded" / "s01" / "tiny")
    assert list(clerk.grade(clerk.receive({"s02.ipynb": "s02"}, "more"))) == ["s02"]
    assert os.listdir(clerk.out / "tiny" / "feedback") == ["s02.html"]
    assert clerk.grade()["s01"].final == 9


LAYOUTS = {  # {0} is a name that others may share, {1} the student's number, {2} the attempt
    "Moodle": [
        "{0}_4{1}_assignsubmission_file/w.ipynb",
        "Participant_4{1}_assignsubmission_file_w",
    ],
    "Canvas": ["{0}_30{1}_9{2}0{1}_work.ipynb", "{0}_LATE_30{1}_9{2}0{1}_work-1.ipynb"],
    "Blackboard": ["Set_1_{3}_attempt_2027-01-0{2}-10-00-00_{0}.ipynb"],
    "none": ["late/{0} {1}.ipynb", "{0}/S-00{1}.ipynb", "Assignment_1_2023000{1}_{0}.ipynb"],
}
USERS = ["a_x", "b_x", "a.x", "a-x", "x"]
NAMES = st.sampled_from(["a-b", "a b", "A B", "राम", "रीमा", "Participant"])
SENDS = st.lists(st.tuples(NAMES, st.integers(0, 5), st.booleans()), min_size=1, max_size=3)


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(
    students=st.lists(st.tuples(st.sampled_from(list(LAYOUTS)), SENDS), min_size=2, max_size=5),
    order=st.permutations([1, 2, 3]),
    rerun=st.integers(1, 3),
)
def test_each_sender_has_one_row_and_keeps_their_hand_mark(clerk, students, order, rerun):
    shutil.rmtree(clerk.home)
    lecturer = Lecturer(clerk.home)
    for attempt in (1, 2, 3):
        for number, (site, sends) in enumerate(students):
            for name, layout, by_email in sends[attempt - 1 : attempt]:
                layouts = LAYOUTS["none" if by_email else site]
                path = layouts[layout % len(layouts)].format(name, number, attempt, USERS[number])
                work = notebook(f"s00{number}", why=f"Attempt {attempt}")
                lecturer.receive({path: work}, f"day{attempt}")

    latest, marked = {}, {}
    for day in (day for day in [*order, rerun] if (clerk.home / f"day{day}").exists()):
        for number, (_, sends) in enumerate(students):
            if day <= len(sends):
                latest[number] = max(day, latest.get(number, 0))
        results = lecturer.grade(lecturer.zip(f"day{day}") if day == 2 else f"day{day}")
        assert ids(results) == [f"s00{number}" for number in sorted(latest)]
        for key, result in results.items():
            number = int(result.submission.upload.id[-1])
            assert result.sections[-1].answers[0].source == f"Attempt {latest[number]}"
            if number in marked:
                stale = marked[number] != latest[number]
                assert (result.tasks[-1].score, result.tasks[-1].stale) == (number, stale)
                assert remarks(result) == [(f"For {number}", stale)]
            else:
                lecturer.enter(key, number, f"For {number}")
                marked[number] = latest[number]
