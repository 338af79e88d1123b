"""The assignment masters, and the student copies that nbgrader makes from them."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils

MASTERS = Path(__file__).parents[1] / "assignments"
TOLERANCES = MASTERS / "tolerances.py"
STUDENT_COPIES = Path(__file__).parents[2] / "notebooks" / "assignments"


def names() -> list[str]:
    return sorted(path.stem for path in MASTERS.glob("*.ipynb"))


def master(name: str) -> NotebookNode:
    return nbformat.read(MASTERS / f"{name}.ipynb", as_version=4)


def student_copy(name: str) -> NotebookNode:
    """The master without its solutions, hidden tests and outputs."""
    notebook = master(name)
    for step in (
        preprocessors.CheckCellMetadata(),
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(code_stub={"python": "# Your code here"}),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(),
        preprocessors.ClearOutput(),
    ):
        notebook, _ = step.preprocess(notebook, {})
    notebook.metadata.pop("widgets", None)  # saved widget state is output too
    for cell in notebook.cells:
        cell.source = cell.source.strip()
    return preprocessors.ComputeChecksums().preprocess(notebook, {})[0]


def label(cell: NotebookNode) -> str | None:
    """A cell's nbgrader ID. Cells that a student added have none."""
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def labelled(notebook: NotebookNode) -> dict[str, NotebookNode]:
    return {name: cell for cell in notebook.cells if (name := label(cell))}


def is_test(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and utils.is_solution(cell)


def is_given(cell: NotebookNode) -> bool:
    """Whether it is a question, or code that the lecturer supplies."""
    return utils.is_locked(cell) and not utils.is_grade(cell)
