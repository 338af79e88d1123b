"""Give each student one row of the gradebook. A row keeps its key, whatever names come later."""

import re
from collections import defaultdict
from itertools import count

from nbformat import NotebookNode

from instructor.grading.hand_marks import HandMarks
from instructor.grading.inbox import Submission
from instructor.grading.ledger import Ledger
from instructor.grading.records import Records
from instructor.grading.restore import restore


def assign(
    submissions: list[Submission], by_hand: HandMarks, ledger: Ledger, blank: NotebookNode
) -> None:
    """Set each submission's key. Two rows that prove to be one student's become one."""
    records = by_hand.records
    owned = _owners(submissions, by_hand, blank)
    taken, joined = {key for keys in owned for key in keys}, []

    def standing(key: str, submission: Submission) -> tuple[bool, bool, bool]:
        on_show = _is_on_show(submission, key, records)
        return records.path(key).exists(), on_show, key == _plain(submission.student)

    for submission, keys in zip(submissions, owned, strict=True):
        if len(keys) > 1:
            keys.sort(key=lambda key: standing(key, submission), reverse=True)
        submission.key = keys[0] if keys else _new_key(submission.student, taken)
        taken.add(submission.key)
        for other in keys[1:]:
            if records.path(other).exists():
                by_hand.carry(other, submission.key)
                joined.append(other)
        for file in submission.sender.files:
            file.rows = [submission.key]
    ledger.save()
    for key in joined:
        records.remove(key)
        by_hand.memory.pop(key, None)


def _owners(
    submissions: list[Submission], by_hand: HandMarks, blank: NotebookNode
) -> list[list[str]]:
    """Each submission's rows. One that proves to hold two students goes with its hand marks."""
    claims = defaultdict(list)
    for index, submission in enumerate(submissions):
        for key in sorted({key for file in submission.sender.files for key in file.rows}):
            claims[key].append(index)

    def claim(key: str, submission: Submission) -> tuple[int, bool, bool]:
        fitting = by_hand.fitting(key, restore(submission.upload.cells, blank)[0])
        seen = fitting > 0 and _is_on_show(submission, key, by_hand.records)
        return fitting, seen, key == _plain(submission.student)

    owned: list[list[str]] = [[] for _ in submissions]
    for key, indices in claims.items():
        if len(indices) > 1:
            indices.sort(key=lambda index: claim(key, submissions[index]), reverse=True)
        owned[indices[0]].append(key)
    return owned


def _is_on_show(submission: Submission, key: str, records: Records) -> bool:
    """Whether the formgrader shows this submission's file under that key."""
    notebook = records.notebook(key)
    return notebook is not None and notebook.metadata.submission.file == submission.upload.name


def _plain(student: str) -> str:
    """A name that is safe for a folder on any system."""
    return "_".join(re.findall(r"\w+", student.casefold()))[-60:] or "unnamed"


def _new_key(student: str, taken: set[str]) -> str:
    keys = (_plain(student) + f"_{number}" * (number > 1) for number in count(1))
    return next(key for key in keys if key not in taken)
