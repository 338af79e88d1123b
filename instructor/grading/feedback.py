"""Each student's feedback, as a page and as plain lines. It omits flags, which can name others."""

from html import escape
from pathlib import Path

import jinja2
from nbformat import NotebookNode

from instructor.grading import markup
from instructor.grading.results import AWAITING, Result, total


def _mark(score: float | str | None, points: float) -> str:
    return f"{score:g} / {points:g}" if isinstance(score, int | float) else AWAITING


def write(results: list[Result], name: str, folder: Path) -> None:
    """Write a page for each row, and delete the pages that we wrote for rows that have gone."""
    remarks = [each.text for result in results for part in result.sections for each in part.remarks]
    cells = [NotebookNode(cell_type="markdown", source=text) for text in remarks]
    rendered = dict(zip(remarks, markup.render(cells), strict=True))
    template = Path(__file__).with_name("feedback.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    tools = {"mark": _mark, "total": total, "rendered": rendered}

    folder.mkdir(parents=True, exist_ok=True)
    for result in results:
        text = page.render(assignment=name, result=result, **tools)
        (folder / f"{result.key}.html").write_text(text, "utf-8")
    keys = {result.key for result in results}
    for path in folder.glob("*.html"):
        if path.stem not in keys and b"<title>Feedback for " in path.read_bytes():
            path.unlink()


def summary(result: Result) -> str:
    """The marks, reasons and comments, for a website that takes feedback in its gradebook."""
    lines = [f"Total: {_mark(result.final, result.out_of)}"]
    for section in result.sections:
        for task in section.tasks:
            reason = task.message * ((task.score or 0) < task.points)
            lines.append(f"{task.name}: {_mark(task.score, task.points)}. {reason}".strip())
        for remark in section.remarks:
            lines += f"Comment{' (on an earlier version)' * remark.stale}: {remark.text}".split(
                "\n"
            )
    return "<br>".join(map(escape, lines))
