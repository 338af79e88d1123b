"""Put a student's cells back into the assignment's frame, undoing edits to what is not theirs."""

from copy import deepcopy

from nbformat import NotebookNode, v4
from nbgrader.utils import is_solution

from instructor.grading.masters import label, labelled


def restore(
    cells: list[tuple[str, NotebookNode]], blank: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """A notebook with each of the blank copy's cells exactly once, and what had to be repaired."""
    frame = labelled(blank)
    cells = deepcopy(cells)
    last = {name: position for position, (name, _) in enumerate(cells)}
    repairs: dict[str, list[str]] = {"edited": [], "duplicated": [], "missing": []}
    restored = []
    for position, (name, cell) in enumerate(cells):
        if name not in frame:
            restored.append(cell)
            continue
        original = deepcopy(frame[name])
        changed = not cell.metadata.get("untouched")
        if position != last[name]:
            repairs["duplicated"].append(name)
            if is_solution(original) and changed:
                restored.append(cell)
            continue
        if is_solution(original):
            # An untouched stub must not wipe out the answer in a duplicate above it.
            spare = name in repairs["duplicated"] and not changed
            original.source = "" if spare else cell.source
            original.metadata.untouched = not changed
            if original.cell_type == "markdown" and cell.get("attachments"):
                original.attachments = cell.attachments
        elif changed:
            repairs["edited"].append(name)
            # It ran on the student's computer, and may hold an import or an answer.
            runs = cell.cell_type == "code"
            restored.append(cell if runs else v4.new_raw_cell(cell.source))
        restored.append(original)

    # A missing cell goes as late as it can, after anything that the student wrote in its place.
    position = len(restored)
    for name, cell in reversed(frame.items()):
        if name in last:
            position = [label(cell) for cell in restored].index(name)
        else:
            repairs["missing"].insert(0, name)
            restored.insert(position, deepcopy(cell))
            if is_solution(cell):
                restored[position].source = ""

    flags = [f"{kind} cells: {', '.join(names)}" for kind, names in repairs.items() if names]
    return v4.new_notebook(cells=restored, metadata=deepcopy(blank.metadata)), flags
