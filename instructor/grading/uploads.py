"""Read one handed-in file, without running it or trusting its metadata."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

from bootlib.course.assignments import plain_id

LARGEST_MB = 50
ID_LINE = re.compile(r"""^ *STUDENT_ID *= *(?:["']([^"'\n]{1,100})["']|(\d{1,100}))""", re.M)


@dataclass
class Upload:
    name: str  # the path within the folder of submissions
    modified: float = 0
    cells: list[tuple[str, NotebookNode]] = field(default_factory=list)  # with nbgrader's ID or ""
    student_id: str = ""
    problem: str = ""  # why it cannot be marked


def read(path: Path, folder: Path, tasks: set[str]) -> Upload:
    """The file's cells and student ID. It is known by its content, whatever its extension."""
    upload = Upload(path.relative_to(folder).as_posix(), path.stat().st_mtime)
    if path.stat().st_size > LARGEST_MB * 1e6:
        upload.problem = f"is larger than {LARGEST_MB} MB"
        return upload
    try:
        cells = [_clean(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except Exception:  # a damaged file can fail in any way, and must not stop the class
        upload.problem = "is not a readable notebook"
        return upload

    code = "\n".join(cell.source for _, cell in cells if cell.cell_type == "code")
    typed = ("".join(groups).strip() for groups in ID_LINE.findall(code))
    upload.student_id = next(filter(plain_id, typed), "")
    if tasks.isdisjoint(name for name, _ in cells):
        upload.problem = "is a notebook, but not a copy of this assignment"
    else:
        upload.cells = cells
    return upload


def _clean(cell: dict) -> tuple[str, NotebookNode]:
    """A cell's nbgrader ID, and a new cell with only its text and any pasted pictures."""
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")
    source = "".join(cell["source"]).encode(errors="replace").decode()
    if cell["cell_type"] == "code":
        return str(name), v4.new_code_cell(source)
    return str(name), v4.new_markdown_cell(source, attachments=cell.get("attachments") or {})
