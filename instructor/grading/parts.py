"""Divide a marked notebook into its parts: a question, the student's cells, and their tasks."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from instructor.grading.masters import is_given, is_test, label
from instructor.grading.uploads import ID_LINE, digest


@dataclass
class Part:
    title: str = ""
    answers: list[NotebookNode] = field(default_factory=list)  # with the cells that they added
    tasks: list[NotebookNode] = field(default_factory=list)


def is_added(cell: NotebookNode) -> bool:
    """Whether it is a cell of the student's own, with more in it than their ID."""
    return not label(cell) and bool(ID_LINE.sub("", cell.source).strip())


def split(notebook: NotebookNode) -> list[Part]:
    """A part ends where a question or an answer cell follows its tasks."""
    parts = [Part()]
    for cell in notebook.cells:
        question = is_given(cell) and cell.cell_type == "markdown"
        if parts[-1].tasks and (question or is_solution(cell)):
            parts.append(Part())
        if question and (headings := re.findall(r"^#+ +(.+)", cell.source, re.M)):
            parts[-1].title = re.sub(r" \([\d.]+ marks?\)$", "", headings[-1])
        if is_solution(cell) or is_added(cell):
            parts[-1].answers.append(cell)
        if is_grade(cell):
            parts[-1].tasks.append(cell)
    return [part for part in parts if part.tasks or part.answers]


def work(notebook: NotebookNode) -> dict[str, str]:
    """For each cell that takes a mark or a comment, a digest of the work that it is about.

    That is the student's cells in its part, but for a test all their code, since any could matter.
    """

    def summary(cells: list[NotebookNode]) -> str:
        texts = [
            (cell.source.strip().splitlines(), cell.get("attachments") or {}) for cell in cells
        ]
        return digest(texts)[:16]

    parts = split(notebook)
    code = [cell for part in parts for cell in part.answers if cell.cell_type != "markdown"]
    return {
        name: summary(code if is_test(cell) else part.answers)
        for part in parts
        for cell in part.answers + part.tasks
        if (name := label(cell))
    }
