"""A notebook as Markdown: a div for each cell, with classes that say what its parts are."""

import base64
import hashlib
import html
import mimetypes
import re
from pathlib import Path

from nbformat import NotebookNode

import bootlib as bl

PICTURES = ("image/png", "image/jpeg")
FOLD = re.compile(r"<details><summary><b>(.*?)</b>.*?</summary>(.*?)</details>", re.DOTALL)


def markdown(notebook: NotebookNode, stage: Path) -> str:
    """The whole notebook. Its pictures are saved under `stage`."""
    parts, task = [], ""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "notebook-only" in tags:
            continue
        if "exercise" in tags and cell.cell_type == "markdown":
            task += _prose(cell, stage) + "\n\n"
        elif "exercise" in tags:
            parts.append(_exercise(task, cell.source))
            task = ""
        elif cell.cell_type != "raw" and cell.source.strip():
            body = _prose(cell, stage) if cell.cell_type == "markdown" else _code(cell, stage)
            slide = cell.metadata.get("slideshow", {}).get("slide_type", "-")
            classes = ".cell .show-code" if "show-code" in tags else ".cell"
            parts.append(div(f'{classes} data-slide="{slide}"', body))
    if task:
        raise ValueError(f"No code cell tagged `exercise` follows {task.splitlines()[0]!r}.")
    return "\n\n".join(parts)


def div(attributes: str, body: str) -> str:
    """Markdown inside a div."""
    return f"::: {{{attributes}}}\n\n{body}\n\n:::"


def fenced(text: str, language: str) -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def save(picture: bytes, kind: str, stage: Path) -> str:
    """Save a picture of some MIME type under a name of its own, and return its address."""
    name = f"pictures/{hashlib.sha256(picture).hexdigest()[:16]}{mimetypes.guess_extension(kind)}"
    (stage / "pictures").mkdir(exist_ok=True)
    (stage / name).write_bytes(picture)
    return name


def _prose(cell: NotebookNode, stage: Path) -> str:
    # A notebook folds away the answer to a prediction. A page has its outputs in view anyway.
    text = FOLD.sub(r"**\1**\2", cell.source)
    for name, forms in cell.get("attachments", {}).items():
        kind, encoded = next(iter(forms.items()))
        text = text.replace(f"attachment:{name}", save(base64.b64decode(encoded), kind, stage))
    return text


def _exercise(task: str, stub: str) -> str:
    called = re.search(r"""bl\.check\(\s*["'](.+?)["']""", stub)
    if not called or not task.startswith("#"):
        raise ValueError(f"An exercise needs a heading, then code that calls bl.check:\n{stub}")
    try:
        hint, solution = bl.hint(called[1]).message, bl.solution(called[1]).message
    except ValueError as error:
        raise ValueError(f"{error} Define it in bootlib/course/lessons/.") from None
    starter = stub[: called.start()].strip()
    is_blank = re.fullmatch(r"answer = \.\.\..*", starter)  # of no use away from a kernel
    nudge = hint.rpartition("\n\n")[0]  # the last paragraph points to bl.solution
    parts = [task, "" if is_blank else fenced(starter, "python")]
    parts += [div(".hint", nudge), div(".solution", solution)]
    return div('.exercise data-slide="skip"', "\n\n".join(parts))


def _code(cell: NotebookNode, stage: Path) -> str:
    if cell.execution_count is None:
        raise ValueError("A cell has not been run. Run tools/refresh.py on the notebook.")
    outputs = [_output(output, stage) for output in cell.outputs]
    if "explorer" in cell.metadata.get("tags", []) and len(outputs) > 1:
        # Under the still picture: a line on reviving it, the controls' values, and its figures.
        _, controls, *readout = cell.outputs[-1].data["text/plain"].splitlines()
        caption = f"Live in the notebook. Here: {controls}."
        outputs = [outputs[-2], _html("caption", html.escape(caption))]
        outputs += [div(".readout", fenced("\n".join(readout), "output"))] if readout else []
    return "\n\n".join([div(".input", fenced(cell.source, "python")), *outputs])


def _output(output: NotebookNode, stage: Path) -> str:
    if output.output_type == "error" or output.get("name") == "stderr":
        said = output.get("evalue", output.get("text"))
        raise ValueError(f"A cell was saved with an error or a warning: {said}")
    if output.output_type == "stream":
        return fenced(output.text, "output")
    forms = output.data
    for kind in PICTURES:
        if kind in forms:
            about = output.metadata.get(kind, {})
            alt = html.escape(about.get("alt", ""))
            width = f' width="{int(about["width"])}"' if "width" in about else ""
            address = save(base64.b64decode(forms[kind]), kind, stage)
            return _html("picture", f'<img src="{address}" alt="{alt}"{width}>')
    if "text/html" in forms:
        repeats_alt = 'class="bootlib-alt"' in forms["text/html"]
        return "" if repeats_alt else fenced(forms["text/html"], "{=html}")
    return forms.get("text/markdown") or fenced(forms["text/plain"], "output")


def _html(kind: str, content: str) -> str:
    return div(f".{kind}", fenced(content, "{=html}"))
