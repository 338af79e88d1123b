"""Keep marks and marked notebooks where nbgrader's formgrader looks for them."""

import os
import shutil
import sysconfig
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.preprocessors import SaveCells

from instructor.grading import markup
from instructor.grading.ledger import write_whole
from instructor.grading.masters import is_given, labelled


class Records:
    """One assignment in an nbgrader course folder. Nothing here changes a mark entered by hand."""

    def __init__(self, folder: Path, name: str, blank: NotebookNode) -> None:
        self.folder, self.name = folder, name
        (folder / "source" / name).mkdir(parents=True, exist_ok=True)  # formgrader lists these
        (folder / "nbgrader_config.py").touch()
        url = f"sqlite:///{folder.resolve() / 'gradebook.db'}"
        # nbgrader runs `alembic` by name, which fails if the environment is not activated.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        self.book = Gradebook(url)
        self.book.update_or_create_assignment(name)
        try:
            where = {"assignment": name, "notebook": name, "db_url": url}
            SaveCells().preprocess(blank, {"nbgrader": where})
        except RuntimeError:
            self.book.close()
            raise ValueError(
                f"{name} has gained or lost cells since it was marked in {folder}. "
                "Undo that, or choose another --out."
            ) from None

    def path(self, key: str) -> Path:
        return self.folder / "autograded" / key / self.name / f"{self.name}.ipynb"

    def rows(self) -> list[str]:
        """Every row in the gradebook, with those that were dropped by deleting their folder."""
        return sorted(entry.student_id for entry in self.book.assignment_submissions(self.name))

    def students(self) -> list[str]:
        return [key for key in self.rows() if self.path(key).exists()]

    def dropped(self) -> set[str]:
        return {key for key in self.rows() if not self.path(key).parent.exists()}

    def entry(self, key: str) -> SubmittedNotebook:
        """The row's marks and comments."""
        return self.book.find_submission_notebook(self.name, self.name, key)

    def notebook(self, key: str) -> NotebookNode | None:
        if not self.path(key).exists():
            return None
        notebook = nbformat.v4.reads(self.path(key).read_text("utf-8"))
        for cell in notebook.cells:
            if "typed" in cell.metadata:  # see _harmless
                cell.metadata.html = cell.source
                cell.update(cell.metadata.pop("typed"))
        return notebook

    def save(self, key: str, notebook: NotebookNode) -> None:
        """Record a newly marked notebook and its automatic scores."""
        self.path(key).parent.mkdir(parents=True, exist_ok=True)  # or Ctrl-C could drop the row
        self.book.update_or_create_student(key)
        with self.book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
            self.book.update_or_create_submission(self.name, key)
        cells = labelled(notebook)
        for grade in self.entry(key).grades:
            grade.auto_score = cells[grade.name].metadata.score
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
        self.book.db.commit()
        write_whole(self.path(key), nbformat.v4.writes(_harmless(notebook)))

    def remove(self, key: str) -> None:
        self.book.remove_submission(self.name, key)
        shutil.rmtree(self.path(key).parent)
        with suppress(OSError):  # it may hold another assignment
            self.path(key).parents[1].rmdir()


def _harmless(notebook: NotebookNode) -> NotebookNode:
    """A copy for the formgrader, which would run a student's HTML with the marker's rights."""
    notebook = deepcopy(notebook)
    typed = [cell for cell in notebook.cells if cell.cell_type != "code" and not is_given(cell)]
    for cell, html in zip(typed, markup.render(typed), strict=True):
        cell.metadata.typed = {"cell_type": cell.cell_type, "source": cell.source}
        # On one line and with no $ or \, it passes through the formgrader's Markdown unchanged.
        escaped = html.translate({ord(each): f"&#{ord(each)};" for each in "\n\r$\\"})
        cell.update(cell_type="markdown", source=f"<div>{escaped}</div>")
    return notebook
