"""A made-up class of 120 on assignment 1, from each website's zip to what it would import.

``python -m tests.instructor.whole_class FOLDER [SITE...]`` makes it there, grades it and compares.
"""

import csv
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat

from tests.instructor import made_up, tiny, websites
from tests.instructor.other_answers import RIGHT

NAME = "1_one_sample"
WRITTEN = ["1b-answer-the-treasurer", "2d-correct-the-minutes", "4-the-whole-district"]
KINDS = [  # a student's answers, and the automatic marks that they deserve
    ({}, 20),
    (RIGHT[NAME], 20),
    ({"2c-answer": RIGHT[NAME]["2c-answer"] + "typical_se *= 2"}, 18),
    ({"3b-answer": "1 / 0"}, 17),
    ({"4-working": '%pip install "numpy<2"\nimport os\nos.chdir("C:/stats")\nwork = 0'}, 20),
]
SENDERS, ABSENT, STRANGER, UNMARKED = range(120), [120, 121, 122], 119, [7, 8]


def run(site, folder):
    """Returns whether the website would import every finished mark and page, and nothing else."""
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "download.zip", "w") as archive:
        for n in SENDERS:
            notebook = made_up.submission(NAME, websites.student_id(n), KINDS[n % len(KINDS)][0])
            archive.writestr(site.file(n), nbformat.writes(notebook))
    export = site.export([n for n in [*SENDERS, *ABSENT] if n != STRANGER])
    (folder / "export.csv").write_text(websites.text(export), "utf-8", newline="")

    def grade(run):
        start = time.perf_counter()
        command = [sys.executable, "-m", "instructor.grade", NAME, folder / "download.zip"]
        command += ["--gradebook", folder / "export.csv", "--out", folder / "grades"]
        report = subprocess.check_output(command, cwd=made_up.ROOT, text=True, encoding="utf-8")
        print(f"  {run} run: {time.perf_counter() - start:.0f} s")
        return report

    grade("First")
    with open(folder / "grades" / NAME / "marks.csv", encoding="utf-8-sig") as file:
        keys = {int(row["id"][1:]): row["feedback"][:-5] for row in csv.DictReader(file)}
    by_hand = {n: [n % 4, 2.5, n % 5] for n in SENDERS if n not in UNMARKED}
    entries = {
        keys[n]: {
            task: (mark, rf"For {n}: $\hat\theta$")
            for task, mark in zip(WRITTEN, marks, strict=True)
        }
        for n, marks in by_hand.items()
    }
    tiny.enter(folder / "grades", NAME, entries)
    report = grade("Second")

    upload = folder / "grades" / NAME / "upload"
    filled = websites.table(upload / "export.csv")
    marks, pages = site.imported(filled, upload)
    expected = {n: KINDS[n % len(KINDS)][1] + sum(by_hand[n]) for n in by_hand if n != STRANGER}
    right_marks = sum(marks.get(n) == mark for n, mark in expected.items())
    right_pages = sum(f"For {n}:" in pages.get(n, "") for n in expected)
    print(f"  {len(keys)} rows; of {len(expected)} finished, {right_marks} right marks", end=" ")
    print(f"and {right_pages} right pages; {len(marks) - right_marks} other marks")
    return (
        marks == expected
        and right_pages == len(pages) == len(expected)
        and websites.changed_columns(export, filled) <= site.filled
        and "Handed in nothing (3)" in report
        and "matches no row (1)" in report
    )


if __name__ == "__main__":
    passed = []
    for name in sys.argv[2:] or websites.SITES:
        print(name)
        passed.append(run(websites.SITES[name], Path(sys.argv[1]).resolve() / name))
    sys.exit(not all(passed))
