"""The table of marks and the feedback pages, from the gradebook as it stands."""

import csv
import filecmp
import shutil
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import jinja2
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from bootlib.course.assignments import plain_id
from instructor.grading.masters import is_written, labelled
from instructor.grading.records import Records

AWAITING = "awaiting marks"


@dataclass
class Task:
    name: str
    written: bool
    score: float | None  # None while it awaits a person
    points: float
    message: str
    answers: list[str]
    comments: list[str]
    stale: bool  # marked by hand before the answer changed


@dataclass
class Result:
    key: str
    submission: NotebookNode  # student, id, file, problem
    tasks: list[Task]
    flags: list[str]


def results(records: Records, present: set[str]) -> list[Result]:
    """Everyone in the gradebook, including those whose files were in an earlier folder."""
    found, users = [], defaultdict(list)
    for key in records.students():
        notebook = records.notebook(key)
        assert notebook is not None
        about, tasks = notebook.metadata.submission, _tasks(records, key, notebook)
        flags = about.flags + notebook.metadata.marking.flags
        if stale := [task.name for task in tasks if task.stale]:
            flags.append(f"changed since marked by hand: {', '.join(stale)}")
        if key not in present:
            flags.append("not in this folder: the marks are from an earlier run")
        found.append(Result(key, about, tasks, flags))
        users[plain_id(about.id)].append(key)
    for result in found:
        others = [key for key in users[plain_id(result.submission.id)] if key != result.key]
        if others and result.submission.id:
            result.flags.append(f"the same ID as {', '.join(others)}")
    return found


def _tasks(records: Records, key: str, notebook: NotebookNode) -> list[Task]:
    """Each task, with the answer cells that lead up to it."""
    entry = records.book.find_submission_notebook(records.name, records.name, key)
    grades = {grade.name: grade for grade in entry.grades}
    remarks = {comment.name: comment.manual_comment for comment in entry.comments}
    tasks, answers, comments = [], [], []
    for name, cell in labelled(notebook).items():
        if is_solution(cell):
            answers.append(cell.source)
            comments += [remarks[name]] if remarks[name] else []
        if is_grade(cell):
            grade = grades[name]
            by_hand = grade.manual_score is not None
            score = grade.score if by_hand or grade.auto_score is not None else None
            message = "Marked by the lecturer." if by_hand else cell.metadata.message
            stale = by_hand and grade.needs_manual_grade
            written, points = is_written(cell), grade.max_score
            tasks.append(Task(name, written, score, points, message, answers, comments, stale))
            answers, comments = [], []
    return tasks


def total(tasks: list[Task]) -> float | str:
    """The sum of the marks, but never a number that counts an unmarked task as zero."""
    scores = [task.score for task in tasks if task.score is not None]
    return round(sum(scores), 2) if len(scores) == len(tasks) else AWAITING


def _as_text(value: float | str) -> float | str:
    """Stop a spreadsheet from reading a name as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def _row(result: Result) -> dict[str, float | str]:
    return {
        **{column: result.submission[column] for column in ("student", "id", "file")},
        "automatic": total([task for task in result.tasks if not task.written]),
        "written": total([task for task in result.tasks if task.written]),
        "total": total(result.tasks),
        "out_of": sum(task.points for task in result.tasks),
        "flags": " | ".join(result.flags),
        "feedback": f"{result.key}.html",
        **{task.name: total([task]) for task in sorted(result.tasks, key=lambda task: task.name)},
    }


def write(results: list[Result], name: str, folder: Path) -> None:
    """Write `marks.csv` and `feedback/`. Flags can name other students, so pages omit them."""
    (folder / "feedback").mkdir(parents=True, exist_ok=True)
    template = Path(__file__).with_name("feedback.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True)
    rows = [_row(result) for result in results]
    for result, row in zip(results, rows, strict=True):
        html = page.render(assignment=name, row=row, result=result, awaiting=AWAITING)
        (folder / "feedback" / str(row["feedback"])).write_text(html, "utf-8")
    table, as_written = folder / "marks.csv", folder / ".marks-as-written"
    if table.exists() and not (as_written.exists() and filecmp.cmp(table, as_written, False)):
        kept = table.rename(folder / f"marks-edited-{datetime.now():%Y%m%d-%H%M%S}.csv")
        print(f"marks.csv had been edited, so it is kept as {kept}. Only nbgrader's marks count.")
    with open(table, "w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows({column: _as_text(value) for column, value in row.items()} for row in rows)
    shutil.copy(table, as_written)
