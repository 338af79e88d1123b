"""Run notebooks and save their outputs, in the clean form that is committed.

    python tools/refresh.py [NOTEBOOK ...]

With no arguments, every notebook directly in notebooks/ is refreshed. One that raises an error or
writes to stderr is reported and left as it was.
"""

import argparse
import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from traitlets.config import Config

from bootlib.course.cli import own_kernel
from bootlib.course.outline import course_files

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


class StderrError(Exception):
    """A cell wrote a warning, or something else, to stderr."""


def refresh(path: Path) -> None:
    """Run one notebook in its own folder, and save it if all went well."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        force_raise_errors=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    clean(notebook)
    nbformat.write(notebook, path)


def clean(notebook: nbformat.NotebookNode) -> None:
    """Remove what belongs to one run or one machine. Cells keep their ids."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info={"name": "python"})
    for cell in notebook.cells:
        for key in ("execution", "ExecuteTime", "collapsed", "scrolled", "trusted"):
            cell.metadata.pop(key, None)
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise StderrError(f"This cell wrote to stderr:\n{cell.source}\n\n{output.text}")
            # Without a kernel a widget shows as an error, and hides the picture saved with it.
            output.get("data", {}).pop(WIDGET_VIEW, None)


def main() -> None:
    parser = argparse.ArgumentParser(description="Run notebooks and save clean outputs.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: notebooks/*.ipynb")
    paths = parser.parse_args().notebooks or sorted(course_files().glob("*.ipynb"))
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")

    os.environ["TQDM_DISABLE"] = "1"  # Progress bars differ from run to run.
    os.environ.pop("MPLBACKEND", None)  # Any backend but the kernel's own would lose the figures.
    failed = []
    with own_kernel():
        for path in paths:
            start = time.perf_counter()
            try:
                refresh(path)
            except (CellExecutionError, CellTimeoutError, DeadKernelError, StderrError) as error:
                failed.append(path.name)
                print(f"{path.name} failed. {error}", file=sys.stderr)
            else:
                print(f"{path.name:32}{time.perf_counter() - start:6.1f} s", flush=True)
    if failed:
        sys.exit(f"Left unchanged: {', '.join(failed)}")


if __name__ == "__main__":
    main()
