"""Find what is left to do in an assignment, by running its visible checks once more."""

import io
import os
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from bootlib.course import outline, sanity

STUB = "YOUR ANSWER HERE"


def report(assignment: str, variables: dict[str, Any]) -> tuple[list[str], str]:
    """A line for each task that is unanswered or failing, and a note on what could not be seen."""
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))  # Jupyter's name for the running notebook
    saved = _tasks(path)
    tasks = saved or _tasks(outline.course_files() / "assignments" / f"{assignment}.ipynb")
    lines, written = [], []
    for name, kind, source in tasks:
        if kind == "code":
            lines += [f"{name}: {problem}" for problem in _problems(source, variables)]
        else:
            written.append(name)
            if saved and source.strip() in ("", STUB):
                lines.append(f"{name}: {sanity.WAITING} Nothing written yet.")
    if saved:
        return lines, f"Written answers were read from {path.name}, as it was last saved."
    if tasks:
        return lines, f"Check for yourself that these are written: {', '.join(written)}."
    return lines, "Check for yourself that every task is answered, and passes its checks."


def _tasks(path: Path) -> list[tuple[str, str, str]]:
    """The name, type and text of each cell that carries marks, if there is such a notebook."""
    with suppress(OSError, ValueError, KeyError):
        return [
            (marks["grade_id"], cell["cell_type"], cell["source"])
            for cell in outline.cells_of(path)
            if (marks := cell["metadata"].get("nbgrader", {})).get("grade")
        ]
    return []


def _problems(checks: str, variables: dict[str, Any]) -> list[str]:
    """What a cell of checks finds wrong with the answers as they now stand."""
    verdicts = []
    work = SimpleNamespace(sanity=lambda *args, **kw: verdicts.append(sanity.verdict(*args, **kw)))
    try:
        with redirect_stdout(io.StringIO()):
            exec(checks, {**variables, "work": work})
    except Exception as error:
        verdicts.append(f"{sanity.FAILED} Its check stops with {type(error).__name__}: {error}")
    problems = [verdict for verdict in verdicts if verdict.startswith(sanity.FAILED)]
    if any(verdict.startswith(sanity.WAITING) for verdict in verdicts):
        problems.append(f"{sanity.WAITING} Not answered yet.")
    return problems
