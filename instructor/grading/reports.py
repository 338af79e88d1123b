"""Write the table of marks."""

import csv
import io
from datetime import datetime
from pathlib import Path

from instructor.grading.results import Result, total


def _as_text(value: float | str) -> float | str:
    """Stop a spreadsheet from reading a name as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def _row(result: Result) -> dict[str, float | str]:
    return {
        "student": result.submission.student,
        "id": result.submission.upload.student_id,
        "file": result.submission.upload.name,
        "automatic": total([task for task in result.tasks if not task.written]),
        "written": total([task for task in result.tasks if task.written]),
        "total": total(result.tasks),
        "out_of": result.out_of,
        "flags": " | ".join(result.flags),
        "feedback": f"{result.key}.html",
        **{task.name: total([task]) for task in sorted(result.tasks, key=lambda task: task.name)},
    }


def write(results: list[Result], folder: Path) -> None:
    rows, text = [_row(result) for result in results], io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _as_text(value) for column, value in row.items()} for row in rows)
    write_table(folder / "marks.csv", text.getvalue().encode("utf-8-sig"))


def write_table(path: Path, content: bytes) -> None:
    """Replace a table that we wrote. If it has been edited since, set it aside first."""
    as_written = path.with_name(f".{path.stem}-as-written")
    if path.exists() and not (as_written.exists() and path.read_bytes() == as_written.read_bytes()):
        kept = path.rename(path.with_stem(f"{path.stem}-edited-{datetime.now():%Y%m%d-%H%M%S}"))
        print(f"{path.name} had been edited, so it is kept as {kept}. Only nbgrader's marks count.")
    path.write_bytes(content)
    as_written.write_bytes(content)
