"""A tiny assignment that runs quickly, and a lecturer to mark it."""

import os
import zipfile
from pathlib import Path

import nbformat
from nbformat import v4

from tests.instructor.made_up import cell, save

HIDDEN = '### BEGIN HIDDEN TESTS\nassert {}, "Not right."  # secret\n### END HIDDEN TESTS'
RIGHT = {"f": "def f(x): return x + x", "g": "g = STUDENT_ID", "why": "I think so."}
MOODLE = "{}_{}_assignsubmission_file/work.ipynb"
BLACKBOARD = "Set 1_{}_attempt_2027-01-{:02}-10-00-00_work.ipynb"


def master():
    def marked(name, source, points=0, solution=False, new=v4.new_code_cell):
        marks = {"grade_id": name, "grade": bool(points), "solution": solution, "schema_version": 3}
        marks |= {"locked": not solution} | ({"points": points} if points else {})
        return new(source, id=name, metadata={"nbgrader": marks})

    cells = [
        v4.new_code_cell('STUDENT_ID = ""', id="id"),
        marked("setup", "import math as work"),
        marked("f", "def f(x): return 2 * x", solution=True),
        marked("f-test", HIDDEN.format("f(617) == work.floor(1234.5)"), 2),
        marked("g", "g = STUDENT_ID", solution=True),
        marked("g-test", HIDDEN.format("len(g) and g == STUDENT_ID"), 3),
        marked("question", "## Why? (5 marks)", new=v4.new_markdown_cell),
        marked("why", "Because.", 5, solution=True, new=v4.new_markdown_cell),
    ]
    return v4.new_notebook(cells=cells)


def notebook(typed="s01", added=(), **answers):
    """A right submission, but for `answers`. `added` cells go at the end."""
    from instructor.grading import masters

    copy = masters.student_copy("tiny")
    for name, source in {"id": f"STUDENT_ID = {typed!r}", **RIGHT, **answers}.items():
        cell(copy, name).source = source
    copy.cells += added
    return copy


class Lecturer:
    """Keeps downloads, the master and a `grades` folder under `home`."""

    def __init__(self, home: Path):
        self.home, self.out, self.day = home, home / "grades", 0
        save(master(), home / "kit" / "masters" / "tiny.ipynb")

    def receive(self, files, download="in"):
        """Write notebooks, IDs (as right notebooks) or bytes, each a day later than the last."""
        for name, content in files.items():
            content = notebook(content) if isinstance(content, str) else content
            data = content if isinstance(content, bytes) else nbformat.writes(content).encode()
            self.day += 1
            path = self.home / download / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (1.7e9 + 86_400 * self.day,) * 2)
        return download

    def zip(self, download):
        with zipfile.ZipFile(self.home / f"{download}.zip", "w") as archive:
            for path in (self.home / download).rglob("*"):
                archive.write(path, path.relative_to(self.home / download))
        return f"{download}.zip"

    def grade(self, download="in", **options):
        from instructor.grading import batch

        results = batch.grade("tiny", self.home / download, self.out, batch.Options(**options))
        return {result.key: result for result in results}

    def grade_one(self, timeout=60, sandbox=True, **answers):
        self.receive({"s01.ipynb": notebook(**answers)})
        return self.grade(timeout=timeout, sandbox=sandbox)["s01"]

    def command(self, download="in", *options):
        from instructor.grade import main

        main(["tiny", *map(str, [self.home / download, "--out", self.out, *options])])

    def enter(self, key, mark=None, comment=None, task="why"):
        enter(self.out, "tiny", {key: {task: (mark, comment)}})

    def page(self, key="s01"):
        return (self.out / "tiny" / "feedback" / f"{key}.html").read_text("utf-8")


def enter(out, name, entries):
    """Enter each student's (mark, comment) for some cells, as the formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{out}/gradebook.db") as book:
        for key, cells in entries.items():
            for task, (mark, comment) in cells.items():
                if mark is not None:
                    grade = book.find_grade(task, name, name, key)
                    grade.manual_score, grade.needs_manual_grade = mark, False
                if comment is not None:
                    book.find_comment(task, name, name, key).manual_comment = comment
        book.db.commit()


def scores(result):
    return [task.score for task in result.tasks]


def remarks(result):
    return [(each.text, each.stale) for section in result.sections for each in section.remarks]
