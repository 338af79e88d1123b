"""Remember which work each hand mark and comment was given for, and carry them between rows."""

from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Comment

from instructor.grading import parts
from instructor.grading.masters import label
from instructor.grading.records import Records


@dataclass
class HandMarks:
    records: Records
    memory: dict[str, dict[str, Any]]  # the ledger stores it

    def _of(self, key: str) -> dict[str, Any]:
        """By cell: a mark's work; a comment's text and work; a rival mark from a joined row."""
        return self.memory.setdefault(key, {"marks": {}, "comments": {}, "rivals": {}})

    def notice(self, key: str) -> None:
        """What has been entered or resolved since the last run is about the notebook on show."""
        notebook = self.records.notebook(key)
        if not notebook:
            return
        first_time = key not in self.memory
        work, known, entry = parts.work(notebook), self._of(key), self.records.entry(key)
        if first_time:  # with nothing remembered, a comment is as old as the mark beside it
            old = {
                each.name
                for each in entry.grades
                if each.manual_score is not None and each.needs_manual_grade
            }
            for part in parts.split(notebook):
                if not old.isdisjoint(map(label, part.tasks)):
                    work |= {name: "" for cell in part.answers if (name := label(cell))}
        for grade in entry.grades:
            if grade.manual_score is not None and not grade.needs_manual_grade:
                known["marks"][grade.name] = work[grade.name]
                known["rivals"].pop(grade.name, None)
        for comment in entry.comments:
            text, _ = known["comments"].get(comment.name, ("", ""))
            if comment.manual_comment and comment.manual_comment != text:
                known["comments"][comment.name] = comment.manual_comment, work[comment.name]

    def review(self, key: str, notebook: NotebookNode) -> None:
        """Ask the formgrader for a new look at each hand mark that was given for other work."""
        if key not in self.records.rows():
            return
        work, known = parts.work(notebook), self._of(key)
        for grade in self.records.entry(key).grades:
            if grade.manual_score is not None:
                grade.needs_manual_grade = known["marks"].get(grade.name) != work[grade.name]
        self.records.book.db.commit()

    def is_about(self, key: str, comment: Comment, work: dict[str, str]) -> bool:
        _, about = self._of(key)["comments"].get(comment.name, ("", ""))
        return about == work[comment.name]

    def fitting(self, key: str, notebook: NotebookNode) -> int:
        """How many of the row's hand marks were given for this notebook's work."""
        return len(self._of(key)["marks"].items() & parts.work(notebook).items())

    def rivals(self, key: str) -> dict[str, str]:
        return self._of(key)["rivals"]

    def carry(self, old: str, new: str) -> None:
        """Copy one row's hand marks and comments to another row of the same student."""
        source, target = self.records.entry(old), self.records.entry(new)
        before, after = self._of(old), self._of(new)
        after["rivals"] |= before["rivals"]
        grades = {grade.name: grade for grade in target.grades}
        for grade in source.grades:
            name, kept = grade.name, grades[grade.name]
            kept.extra_credit = kept.extra_credit or grade.extra_credit
            if grade.manual_score is None or grade.manual_score == kept.manual_score:
                continue
            if kept.manual_score is None:
                kept.manual_score = grade.manual_score
                after["marks"][name] = before["marks"].get(name, "")
            else:
                after["marks"][name] = ""  # it fits no work until a person chooses
                after["rivals"][name] = f"{name} was also given {grade.manual_score:g}, as {old}"

        comments = {comment.name: comment for comment in target.comments}
        for comment in source.comments:
            name, text = comment.name, comments[comment.name].manual_comment or ""
            if comment.manual_comment and comment.manual_comment not in text:
                text = comments[name].manual_comment = f"{text}\n\n{comment.manual_comment}".strip()
                works = {
                    each["comments"][name][1]
                    for each in (before, after)
                    if name in each["comments"]
                }
                after["comments"][name] = text, works.pop() if len(works) == 1 else ""
        notebook = self.records.notebook(new)
        assert notebook is not None
        self.review(new, notebook)
