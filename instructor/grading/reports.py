"""Write the table of marks."""

import csv
import filecmp
import shutil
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
    rows = [_row(result) for result in results]
    table, as_written = folder / "marks.csv", folder / ".marks-as-written"
    if table.exists() and not (as_written.exists() and filecmp.cmp(table, as_written, False)):
        kept = table.rename(folder / f"marks-edited-{datetime.now():%Y%m%d-%H%M%S}.csv")
        print(f"marks.csv had been edited, so it is kept as {kept}. Only nbgrader's marks count.")
    with open(table, "w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows({column: _as_text(value) for column, value in row.items()} for row in rows)
    shutil.copy(table, as_written)
