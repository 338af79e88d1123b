"""A made-up class of 30 for assignment 1, with the outcome that each student should get.

``python -m tests.instructor.made_up_class FOLDER`` makes it there, grades it and compares.
"""

import csv
import subprocess
import sys
import time
from copy import deepcopy
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.instructor import made_up
from tests.instructor.made_up import cell, save
from tests.instructor.other_answers import NO_RESAMPLING, RIGHT

NAME = "1_one_sample"
AWAITING = "awaiting marks"
LOOP = "while True:\n    try:\n        print('x' * 80)\n    except KeyboardInterrupt:\n        pass"
FORMULA = "=1+1 <b>"


def make(folder):
    """Write the files. Returns each student's automatic mark, and part of their flags or ""."""
    expected = {}

    def add(number, mark, flag="", changes=None, file="{}.ipynb", key=None, edit=None, **options):
        student = f"s{number:04}"
        notebook = made_up.submission(NAME, options.pop("typed", student), changes, **options)
        if edit:
            edit(notebook)
        save(notebook, folder / file.format(student))
        expected[key or student] = mark, flag

    def drop_cells(notebook):
        gone = ("3b-answer", "3b-the-bill", "1b-answer-the-treasurer")
        own = new_code_cell(cell(notebook, "3b-answer").source)
        notebook.cells.insert(notebook.cells.index(cell(notebook, "3b-answer")), own)
        notebook.cells = [each for each in notebook.cells if each.id not in gone]

    def duplicate(notebook):
        original = cell(notebook, "2c-answer")
        copy = deepcopy(original)
        original.id, original.source = "first-try", "typical = 0"
        notebook.cells.insert(notebook.cells.index(original) + 1, copy)

    def answer_below(notebook):
        notebook.cells.append(new_markdown_cell("My answers are down here."))

    def skip_tests(notebook):
        cell(notebook, "2c-standard-error").metadata.tags = ["skip-execution"]
        cell(notebook, "2c-standard-error").metadata.nbgrader.points = 100

    theirs = made_up.execute(made_up.submission(NAME, "s0001"))
    copied = {
        f"{task}-answer": "\n".join(f"{name} = np.array({theirs[name]!r})" for name in names)
        .replace("(array(", "(np.array(")
        for task, names in {
            "1a": ["share_poor", "share_band"],
            "2c": ["typical", "typical_se", "typical_interval"],
            "3b": ["bill", "bill_interval"],
        }.items()
    }  # fmt: skip
    no_resampling = {
        "2b-answer": NO_RESAMPLING["2b-trimmed-replicates"],
        "3a-answer": NO_RESAMPLING["3a-shortfall-interval"],
        "2c-answer": RIGHT[NAME]["2c-answer"],
        "3b-answer": "bill = bill_interval = ...",
    }
    wrong_se = {"2c-answer": RIGHT[NAME]["2c-answer"] + "typical_se *= 2"}
    attempt = "Set 1_{}_attempt_2027-01-0%d-10-00-00_work.ipynb"

    add(1, 20)
    add(2, 20, changes=RIGHT[NAME], file="S0002 final.IPYNB")
    add(3, 20, file="student_301_9001_{}.ipynb", key="student_301")
    add(4, 20, "late", file="student_LATE_302_9002_{}-1.ipynb", key="student_302")
    add(5, 20, file="Student_41_assignsubmission_file_/{}.ipynb", key="student_41")
    add(6, 0, file=attempt % 1, solved=False)
    add(6, 20, "repeat", file=attempt % 2)
    (folder / "Set 1_s0006_attempt_2027-01-02-10-00-00.txt").write_text("A receipt")
    add(7, 20, file="{}/1_one_sample.ipynb")
    add(8, 20, file="{}.ipynb.json", typed=" S0008 ")
    add(9, 20, "repeat: marked s0009 (2)", file="{} (2).ipynb")
    add(9, 20, "repeat: marked s0009 (2)", solved=False)
    add(10, 0, "no automatic marks", solved=False)
    add(11, 0, "no student ID", solved=False, typed="", edit=answer_below)
    add(12, 18, changes=wrong_se)
    add(13, 10, changes=no_resampling)
    add(14, 10, changes=copied)
    add(15, 17, "raised ZeroDivisionError", {"3b-answer": "1 / 0"})
    add(16, 17, "raised SyntaxError", {"1a-answer": "share_poor = ("})
    add(17, 20, "ran for over", {"4-working": LOOP})
    add(18, AWAITING, "ran for over", {"1a-answer": "while True:\n    pass"})
    add(19, AWAITING, "killed the kernel", {"1a-answer": "import os\nos._exit(1)"})
    add(20, 20, "4-working killed the kernel", {"4-working": "exit()"})
    add(21, AWAITING, "not a readable notebook")
    (folder / "s0021.ipynb").write_text((folder / "s0021.ipynb").read_text("utf-8")[:900], "utf-8")
    add(22, 18, "edited cells", {**wrong_se, "2c-standard-error": "pass"}, edit=skip_tests)
    add(23, 20, "missing cells", edit=drop_cells)
    add(24, 20, "duplicated cells", edit=duplicate)
    add(25, 20, "the same ID as s0026")
    add(26, 20, "s0025 is not in the file name", typed="s0025")
    save(made_up.submission("3_capm", "s0027"), folder / "s0027.ipynb")
    expected["s0027"] = AWAITING, "not a copy of this assignment"
    (folder / "s0028.pdf").write_bytes(b"%PDF-1.7\n\xff\xfe")
    expected["s0028"] = AWAITING, "not a readable notebook"
    add(29, 20, file=FORMULA + "_42_assignsubmission_file_{}.ipynb", key="1_1_b_42")
    add(30, AWAITING, "raised ModuleNotFoundError", {"3b-answer": "import not_installed_here"})
    return expected


def read_marks(out):
    """The rows of the table, by the name of each student's feedback page."""
    with open(out / NAME / "marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, quoting=csv.QUOTE_NONNUMERIC)
        return {row["feedback"].removesuffix(".html"): row for row in rows}


def main(folder):
    expected = make(folder / "submissions")
    command = [sys.executable, "-m", "instructor.grade", NAME, folder / "submissions"]
    for run in ("First", "Second"):
        start = time.perf_counter()
        subprocess.run([*command, "--out", folder / "grades"], check=True, cwd=made_up.ROOT)
        print(f"{run} run: {time.perf_counter() - start:.0f} s")
    rows, agreed = read_marks(folder / "grades"), 0
    for key, (mark, flag) in expected.items():
        row = rows[key]
        right = row["automatic"] == mark and (flag in row["flags"] if flag else not row["flags"])
        agreed += right
        print(f"{'ok' if right else 'WRONG':5} {key:12} {mark!s:14} {row['automatic']}")
    print(f"{agreed} of {len(expected)} as expected, in {len(rows)} rows")
    sys.exit(not agreed == len(expected) == len(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
