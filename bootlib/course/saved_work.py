"""What a student's saved notebooks say about each exercise. Nothing in them is run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bootlib.course import feedback, outline

STATUSES = UNTOUCHED, TRIED, SOLVED = "untouched", "tried", "solved"
DEPTH = 3  # of the folders searched, inside the one given
TITLES = feedback.RIGHT, feedback.WRONG, feedback.UNTOUCHED, feedback.UNCHECKED
VERDICT = re.compile(
    rf"^({'|'.join(map(re.escape, TITLES))}) (.*?)(?:For a nudge, run|\Z)",
    re.MULTILINE | re.DOTALL,
)
SYMPTOM = re.compile(r"(^| )Given `.*|^`.*` is not the answer\..*")  # it names no mistake


class Attempt(NamedTuple):
    """How one exercise stands in one notebook."""

    status: str = UNTOUCHED
    mistake: str = ""  # the one that its check named, if any
    notebook: Path | None = None


def notebooks_in(folder: Path, depth: int = DEPTH) -> Iterator[Path]:
    """The notebooks in and under a folder, but for hidden ones such as Jupyter's checkpoints."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else [folder]:
        if path.suffix.lower() == ".ipynb" and not path.name.startswith("."):
            yield path
        elif depth and path.is_dir() and not path.name.startswith("."):
            yield from notebooks_in(path, depth - 1)


def holds_lessons(folder: Path) -> bool:
    """Whether some notebook directly in a folder checks one of the course's exercises."""
    return any(read(notebook, []) for notebook in notebooks_in(folder, depth=0))


def read(folder: Path, notes: list[str]) -> dict[str, Attempt]:
    """Each exercise found, at its best in any copy. What needs saying is added to `notes`."""
    best: dict[str, Attempt] = {}
    copies: defaultdict[str, set[Path]] = defaultdict(set)  # of each lesson, with work in them
    for notebook in sorted(notebooks_in(folder), key=lambda path: len(str(path))):
        try:
            cells = [cell for cell in outline.cells_of(notebook) if cell["cell_type"] == "code"]
            found = [pair for cell in cells for pair in _attempts(cell, notebook)]
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            notes.append(f"Could not read {notebook}, so it does not count.")
            continue
        for name, attempt in found:
            best[name] = max(best.get(name, attempt), attempt, key=_merit)
            if attempt.status != UNTOUCHED:
                copies[outline.tasks()[name].lesson].add(notebook)
    if (most := max(map(len, copies.values()), default=0)) > 1:
        notes.append(
            f"{folder.absolute()} holds work on one lesson in {most} notebooks, and the best "
            "counts. If they are different students', give each student a folder."
        )
    return best


def _merit(attempt: Attempt) -> tuple[int, bool]:
    return STATUSES.index(attempt.status), bool(attempt.mistake)


def _attempts(cell: dict[str, Any], notebook: Path) -> Iterator[tuple[str, Attempt]]:
    """The exercises that a cell checks, judged by its saved output or else by its code."""
    names = [outline.named(asked) for asked in outline.CHECK.findall(cell["source"])]
    outputs = cell.get("outputs", []) if names else []
    texts = [
        "".join(out.get("text") or out.get("data", {}).get("text/plain", "")) for out in outputs
    ]
    verdicts = [verdict for text in texts for verdict in VERDICT.findall(text)]
    if any(out.get("output_type") == "error" for out in outputs):
        said = dict(zip(names, verdicts, strict=False))  # the later checks were not reached
    else:  # an older cell showed only its last
        said = dict(zip(reversed(names), reversed(verdicts), strict=False))
    for name in filter(outline.tasks().__contains__, names):
        title, message = said.get(name, ("", ""))
        if title == feedback.RIGHT:
            yield name, Attempt(SOLVED, "", notebook)
        elif title == feedback.WRONG:
            yield name, Attempt(TRIED, SYMPTOM.sub("", " ".join(message.split())), notebook)
        else:
            begun = _lines(cell["source"]) - _lines(outline.tasks()[name].stub)
            yield name, Attempt(TRIED if begun else UNTOUCHED, "", notebook)


def _lines(code: str) -> set[str]:
    """The lines that do something, without comments, spaces or requests for help."""
    lines = {"".join(line.partition("#")[0].split()) for line in code.splitlines()}
    return {line for line in lines if line and not line.startswith(("bl.hint", "bl.solution"))}
