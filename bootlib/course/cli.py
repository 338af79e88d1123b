"""The ``bootlib`` command: copy the course to a working folder and open it in JupyterLab."""

import argparse
import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bootlib.course.outline import CONTENTS, course_files


def main(argv: list[str] | None = None) -> None:
    """Run ``bootlib start [DIR] [--no-launch] [JupyterLab's flags]``."""
    parser = argparse.ArgumentParser(prog="bootlib", description="A course on the bootstrap.")
    start = parser.add_subparsers(dest="command", required=True).add_parser(
        "start",
        allow_abbrev=False,
        usage="bootlib start [DIR] [--no-launch] [JupyterLab's flags]",
        help="copy the lessons to a folder and open them",
        description="Copy the lessons to DIR (default: bootstrap-course) and open JupyterLab "
        "there. Files already in DIR are never overwritten. Other flags, such as --port 9000, "
        "go to JupyterLab.",
    )
    start.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    options, rest = parser.parse_known_args(argv)
    names, flags = split_arguments(rest)
    if len(names) > 1:
        start.error(f"expected one folder, got {names}; put a name with spaces in quotes")

    folder = Path(os.path.expanduser(names[0] if names else "bootstrap-course")).absolute()
    try:
        added, kept = copy_course(course_files(), folder)
    except (FileExistsError, NotADirectoryError) as error:
        sys.exit(f"bootlib: cannot make the folder {error.filename}: a file is in the way.")
    except OSError as error:
        sys.exit(f"bootlib: cannot copy the course to {folder}: {error.strerror}.")
    print(f"The course is in {folder} (files added: {added}, left as they were: {kept}).")
    if not options.no_launch:
        launch(folder, flags)


def split_arguments(words: list[str]) -> tuple[list[str], list[str]]:
    """Separate folder names from JupyterLab's flags: in ``--port 9000``, 9000 is no folder."""
    names: list[str] = []
    flags: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        (flags if word.startswith("-") or _takes_value(previous) else names).append(word)
    return names, flags


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from jupyter_server.serverapp import flags as server_switches
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in {*server_switches, *LabApp.flags}


def copy_course(source: Path, folder: Path) -> tuple[int, int]:
    """Copy the files that ``folder`` lacks. Return how many were added and how many were there."""
    files = [
        path.relative_to(source)
        for path in sorted(source.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(source).parts)
    ]
    if not files:
        sys.exit(f"bootlib: found no lessons in {source}. Install bootlib again.")
    added = sum(_copy_if_missing(source / name, folder / name) for name in files)
    return added, len(files) - added


def _copy_if_missing(source: Path, target: Path) -> bool:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = target.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(source.read_bytes())
    except BaseException:
        target.unlink()  # Half a file would be taken for the student's own on the next run.
        raise
    return True


@contextlib.contextmanager
def own_kernel() -> Iterator[None]:
    """Make Jupyter's ``python3`` kernel this interpreter, whatever others are installed."""
    from ipykernel.kernelspec import write_kernel_spec

    before = os.environ.get("JUPYTER_PATH", "")
    with tempfile.TemporaryDirectory(prefix="bootlib-") as data:
        write_kernel_spec(Path(data, "kernels", "python3"))
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [data, before]))
        try:
            yield
        finally:
            os.environ["JUPYTER_PATH"] = before


def launch(folder: Path, flags: list[str]) -> None:
    """Run JupyterLab in this process, on the contents page, until it is stopped."""
    from jupyterlab.labapp import LabApp

    sys.stdout.flush()
    with own_kernel():
        LabApp.launch_instance(
            [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{CONTENTS}", *flags]
        )
