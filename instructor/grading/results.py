"""Each student's marks, comments and flags, from the gradebook as it stands."""

from collections import defaultdict
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.api import Grade

from instructor.grading import parts, sites
from instructor.grading.hand_marks import HandMarks
from instructor.grading.inbox import Submission
from instructor.grading.masters import is_written, label

AWAITING = "awaiting marks"
ABSENT = "not in this download: the marks are for an earlier one"


@dataclass
class Task:
    name: str
    written: bool
    score: float | None  # None while it awaits a person
    points: float
    message: str
    stale: bool  # marked by hand before the answer changed
    impossible: bool  # the hand mark, without extra credit, is out of range


@dataclass
class Remark:
    text: str
    stale: bool


@dataclass
class Section:
    title: str
    tasks: list[Task]
    answers: list[NotebookNode]
    remarks: list[Remark]


@dataclass
class Result:
    submission: Submission
    sections: list[Section]
    flags: list[str]

    @property
    def key(self) -> str:
        return self.submission.key

    @property
    def tasks(self) -> list[Task]:
        return [task for section in self.sections for task in section.tasks]

    @property
    def out_of(self) -> float:
        return sum(task.points for task in self.tasks)

    @property
    def final(self) -> float | None:
        """The total, once every task has a mark that was given for the work as it now stands."""
        mark = total(self.tasks)
        doubtful = self.submission.unsure or any(task.stale for task in self.tasks)
        return None if isinstance(mark, str) or doubtful else mark


def total(tasks: list[Task]) -> float | str:
    """The sum of the marks, but never a number that counts an unmarked task as zero."""
    scores = [task.score for task in tasks if task.score is not None]
    return round(sum(scores), 2) if len(scores) == len(tasks) else AWAITING


def gather(submissions: list[Submission], by_hand: HandMarks, present: set[str]) -> list[Result]:
    """`present` holds the codes of the files in today's download."""
    bearers = defaultdict(list)
    for submission in submissions:
        for sign in _signs(submission):
            bearers[sign].append(submission.key)
    results = []
    for submission in sorted(submissions, key=lambda submission: submission.key):
        key = submission.key
        notebook = by_hand.records.notebook(key)
        assert notebook is not None
        flags = submission.flags + notebook.metadata.marking.flags
        result = Result(submission, _sections(key, notebook, by_hand), flags)
        rivals = by_hand.rivals(key)
        if stale := [task.name for task in result.tasks if task.stale and task.name not in rivals]:
            flags.append(f"changed since marked by hand: {', '.join(stale)}")
        flags += rivals.values()
        if slips := [task.name for task in result.tasks if task.impossible]:
            flags.append(f"a hand mark is below 0 or above the maximum: {', '.join(slips)}")
        for what, value in _signs(submission):
            if others := [other for other in bearers[what, value] if other != key]:
                flags.append(
                    f"the same {what} as {', '.join(others[:5])}{', ...' * (len(others) > 5)}"
                )
        if present.isdisjoint(file.code for file in submission.sender.files):
            flags.append(ABSENT)
        results.append(result)
    return results


def _signs(submission: Submission) -> list[tuple[str, str]]:
    """What, if another row shares it, suggests that the two are one student's or one is a copy."""
    account = sites.account(submission.upload.name)
    doubted = account.id if account and not submission.sender.accounts else ""
    signs = {"ID": submission.upload.id, "Canvas-like number": doubted}
    return [(what, value) for what, value in signs.items() if value]


def _sections(key: str, notebook: NotebookNode, by_hand: HandMarks) -> list[Section]:
    entry, work = by_hand.records.entry(key), parts.work(notebook)
    grades = {grade.name: grade for grade in entry.grades}
    remarks = {
        comment.name: Remark(comment.manual_comment, not by_hand.is_about(key, comment, work))
        for comment in entry.comments
        if comment.manual_comment
    }
    return [
        Section(
            part.title,
            [_task(cell, grades[label(cell)]) for cell in part.tasks],
            part.answers,
            [remarks[label(cell)] for cell in part.answers if label(cell) in remarks],
        )
        for part in parts.split(notebook)
    ]


def _task(cell: NotebookNode, grade: Grade) -> Task:
    by_hand, message = grade.manual_score is not None, cell.metadata.message
    score = grade.score if by_hand or grade.auto_score is not None else None
    if by_hand:
        lost = grade.score < grade.max_score and grade.auto_score != grade.max_score
        message = f"{message * lost} Marked by the lecturer.".strip()
    stale = by_hand and grade.needs_manual_grade
    impossible = by_hand and not 0 <= grade.manual_score <= grade.max_score
    return Task(grade.name, is_written(cell), score, grade.max_score, message, stale, impossible)
