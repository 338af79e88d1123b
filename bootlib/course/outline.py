"""The course as it is shipped: where its notebooks are, and which exercises they set."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
CONTENTS = "00_contents.ipynb"
HEADING = re.compile(r"^#+ Exercise (\d+\.\d+): (.+)", re.MULTILINE)
CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*(?:name\s*=\s*)?["']([^"']+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """An exercise's place in the course."""

    name: str  # as given to `bl.check`
    number: str  # such as "2.1"
    title: str
    lesson: str  # the name of the notebook's file
    lesson_title: str
    stub: str  # the code that the student is given
    above: tuple[str, ...]  # the code of the cells before it

    def defined_above(self, name: str) -> bool:
        """Whether running the cells above this exercise gives Python that name."""
        notebook = ast.Module([], [])
        for code in self.above:
            with suppress(SyntaxError):  # a cell with a %magic
                notebook.body += ast.parse(code).body
        return name in _defined(notebook)


def _defined(node: ast.AST) -> set[str]:
    """The names that some code sets, outside its functions and comprehensions."""
    match node:
        case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.alias(name=name, asname=short):
            return {short or name}
        case ast.comprehension():
            return set()
    return set().union(*map(_defined, ast.iter_child_nodes(node)))


def course_files() -> Path:
    """The notebooks: inside the package when installed from a wheel, beside it in a checkout."""
    inside = PACKAGE / "notebooks"
    return inside if inside.is_dir() else PACKAGE.parent / "notebooks"


def cells_of(notebook: Path) -> list[dict[str, Any]]:
    """A saved notebook's cells, each with its source as one string."""
    cells = json.loads(notebook.read_bytes())["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


@cache
def tasks() -> dict[str, Task]:
    """Every exercise that the lessons set, by name and in order."""
    lessons = sorted(course_files().glob("*.ipynb"))
    return {task.name: task for lesson in lessons for task in _tasks_in(lesson)}


def named(asked: str) -> str:
    """The name of the exercise with a number such as "2.1". Other text comes back as it is."""
    number = asked.lower().removeprefix("exercise").strip()
    return next((name for name, task in tasks().items() if task.number == number), asked)


def _tasks_in(lesson: Path) -> Iterator[Task]:
    heading = None
    above: list[str] = []
    cells = cells_of(lesson)
    for cell in cells:
        if cell["cell_type"] != "code":
            heading = HEADING.search(cell["source"]) or heading
            continue
        if heading and (check := CHECK.search(cell["source"])):
            title = cells[0]["source"].partition("\n")[0].lstrip("# ")
            number, about = heading.groups()
            yield Task(check[1], number, about, lesson.name, title, cell["source"], tuple(above))
            heading = None
        above.append(cell["source"])
