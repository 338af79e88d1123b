"""Turn a notebook's outputs into a score and a safe message for each task."""

import ast
import builtins
import threading

from nbformat import NotebookNode

from instructor.grading import parts
from instructor.grading.masters import TOLERANCES, is_given, is_test, is_written, label, labelled

_PARSING = threading.Lock()  # on Python 3.11, two threads in ast.parse can make it fail
MISSING_PACKAGE = ("ModuleNotFoundError", "ImportError")
# Here there is nobody to answer input(), no network, and none of the student's files.
NOT_AT_HOME = (
    "EOFError",
    "URLError",
    "OSError",
    "FileNotFoundError",
    "PermissionError",
    "MemoryError",
)


def judge(notebook: NotebookNode, master: NotebookNode) -> list[str]:
    """Give each task `metadata.score` (None if a person must decide) and `metadata.message`.

    Returns the flags. A message never quotes what the submitted code printed or raised, since that
    code can see the hidden tests as they run.
    """
    tests, added_cells = labelled(master), any(map(parts.is_added, notebook.cells))
    begun = {
        label(task)
        for part in parts.split(notebook)
        for task in part.tasks
        if not all(answer.metadata.get("untouched") for answer in part.answers)
    }
    flags, trouble, disturbed = [], "", False
    for number, cell in enumerate(notebook.cells, start=1):
        name = label(cell) or f"number {number}"
        error = error_of(cell)
        if stopped := cell.metadata.get("stopped"):
            flags.append(f"cell {name} {stopped}")
            trouble, disturbed = f"Cell {name} {stopped}.", True
        elif error and (_excused(cell) or not is_test(cell)):
            flags.append(f"cell {name} raised {error.ename[:40]}")
            trouble = f"Cell {name} stopped with {_kind(error)}."
        disturbed = disturbed or _excused(cell)

        if is_written(cell):
            # An answer may be in some other cell, so only a sure blank gets 0.
            empty = name not in begun and not added_cells
            cell.metadata.update(score=0 if empty else None, message="Not answered." * empty)
        elif is_test(cell):
            if cell.execution_count and not error:
                score, message = cell.metadata.nbgrader.points, "Correct."
            elif error and not disturbed:
                score, message = 0, f"{trouble} {_explain(error, tests[name].source)}"
            else:
                score, message = None, f"{trouble} This task could not be marked automatically."
            cell.metadata.update(score=score, message=message.strip())
            if error:  # its traceback quotes the hidden test
                error.traceback = [f"{error.ename}: {error.evalue}"]
            trouble = ""

    scores = [cell.metadata.score for cell in notebook.cells if is_test(cell)]
    if all(score == 0 for score in scores):
        flags.append("no automatic marks at all")
    return flags


def blames_installation(cell: NotebookNode) -> bool:
    """Whether the fault may be the marker's: a missing package, or an error in a given cell."""
    error = error_of(cell)
    return error is not None and (is_given(cell) or error.ename in MISSING_PACKAGE)


def _excused(cell: NotebookNode) -> bool:
    """Whether the cell may well have worked on the student's own computer."""
    error = error_of(cell)
    return blames_installation(cell) or (error is not None and error.ename in NOT_AT_HOME)


def error_of(cell: NotebookNode) -> NotebookNode | None:
    return next((out for out in cell.get("outputs", []) if out.output_type == "error"), None)


def _kind(error: NotebookNode) -> str:
    return error.ename if hasattr(builtins, error.ename) else "an error"


def _explain(error: NotebookNode, test: str) -> str:
    """The message of the failed `assert`, provided that the lecturer wrote it."""
    with _PARSING:
        tree = ast.parse(f"{test}\n{TOLERANCES.read_text('utf-8')}")
    messages = [
        node.msg.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert) and isinstance(node.msg, ast.Constant)
    ]
    if error.evalue in messages:
        return error.evalue
    return f"Checking your answer raised {_kind(error)}. Do the sanity checks pass after a restart?"
