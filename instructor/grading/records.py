"""Keep marks and marked notebooks where nbgrader's formgrader looks for them."""

import os
import sysconfig
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_grade

from instructor.grading.masters import is_written, labelled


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

    def _path(self, key: str) -> Path:
        return self.folder / "autograded" / key / self.name / f"{self.name}.ipynb"

    def students(self) -> list[str]:
        keys = (entry.student_id for entry in self.book.assignment_submissions(self.name))
        return sorted(key for key in keys if self._path(key).exists())

    def notebook(self, key: str) -> NotebookNode | None:
        path = self._path(key)
        return nbformat.read(path, as_version=4) if path.exists() else None

    def save_notebook(self, key: str, notebook: NotebookNode) -> None:
        self._path(key).parent.mkdir(parents=True, exist_ok=True)
        draft = self._path(key).with_suffix(".part")  # so that Ctrl-C leaves no half a notebook
        nbformat.write(notebook, draft)
        draft.replace(self._path(key))

    def save_scores(self, key: str, notebook: NotebookNode) -> None:
        """Record the automatic scores. A hand mark for work that has changed needs a new look."""
        earlier = self.notebook(key)
        self.book.update_or_create_student(key)
        with self.book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
            self.book.update_or_create_submission(self.name, key)
        for task, cell in labelled(notebook).items():
            if is_grade(cell):
                grade = self.book.find_grade(task, self.name, self.name, key)
                grade.auto_score = cell.metadata.score
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif earlier and _work(earlier, task) != _work(notebook, task):
                    grade.needs_manual_grade = True
        self.book.db.commit()


def _work(notebook: NotebookNode, task: str) -> list[str]:
    """What a mark was given for: a written answer's text, or all of the code."""
    cell = labelled(notebook)[task]
    if is_written(cell):
        return [cell.source]
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]
