"""bootlib start."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp

from bootlib.course import cli, outline

COURSE = {"00_contents.ipynb", "samples/marks.csv", "assignments/one.ipynb"}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    """A small stand-in for the repository, and an empty working directory."""
    root = tmp_path / "checkout"
    notebooks = [*COURSE, ".ipynb_checkpoints/00_contents-checkpoint.ipynb"]
    for name in [*(f"notebooks/{n}" for n in notebooks), "bootlib/__init__.py", "instructor/x.py"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("original")
    monkeypatch.setattr(outline, "PACKAGE", root / "bootlib")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return root


@pytest.fixture
def launches(monkeypatch):
    """For each launch, JupyterLab's arguments and the program of its python3 kernel."""
    seen = []

    def record(argv):
        seen.append((argv, KernelSpecManager().get_kernel_spec("python3").argv[0]))

    monkeypatch.setattr(LabApp, "launch_instance", record)
    return seen


def test_adds_what_is_missing_and_overwrites_nothing(launches, capsys):
    folder = Path("bootstrap-course")
    cli.main(["start", "--no-launch"])
    assert files_in(folder) == COURSE
    (folder / "00_contents.ipynb").write_text("my work")
    (folder / "samples/marks.csv").unlink()
    cli.main(["start", "--no-launch"])
    assert files_in(folder) == COURSE
    assert (folder / "00_contents.ipynb").read_text() == "my work"
    assert "added: 1, left as they were: 2" in capsys.readouterr().out
    assert not launches


@pytest.mark.parametrize(
    ("words", "folder", "flags"),
    [
        ("", "bootstrap-course", ""),
        ("--port 9000", "bootstrap-course", "--port 9000"),
        ("mine --port 9000", "mine", "--port 9000"),
        ("--port 9000 mine", "mine", "--port 9000"),
        ("--port=9000 mine", "mine", "--port=9000"),
        ("--no-browser 2027/é --allow-root", "2027/é", "--no-browser --allow-root"),
    ],
)
def test_jupyterlab_gets_the_folder_the_contents_page_and_the_flags(words, folder, flags, launches):
    cli.main(["start", *words.split()])
    assert files_in(Path(folder)) == COURSE
    assert launches[0][0] == [
        f"--ServerApp.root_dir={Path(folder).absolute()}",
        "--LabApp.default_url=/lab/tree/00_contents.ipynb",
        *flags.split(),
    ]


def test_kernel_is_this_interpreter_even_if_another_is_called_python3(launches, monkeypatch):
    spec = Path("other/kernels/python3/kernel.json")
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["elsewhere"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(Path("other").absolute()))
    cli.main(["start"])
    assert launches[0][1] == sys.executable
    assert KernelSpecManager().get_kernel_spec("python3").argv == ["elsewhere"]


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/course"])
def test_a_file_in_the_way(folder):
    Path("notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match="notes.txt.*a file is in the way"):
        cli.main(["start", folder])
    assert Path("notes.txt").read_text() == "mine"


def test_two_folders_are_refused(capsys):
    with pytest.raises(SystemExit):
        cli.main(["start", "my", "course"])
    assert "in quotes" in capsys.readouterr().err


@pytest.mark.parametrize(("step", "code"), [("mkdir", errno.EACCES), ("read_bytes", errno.EIO)])
def test_a_failed_copy_is_explained_and_leaves_no_partial_file(step, code, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(Path, step, fail)
        with pytest.raises(SystemExit, match=os.strerror(code)):
            cli.main(["start"])
    assert not files_in(Path())


def test_wheel_carries_the_course_and_nothing_of_the_instructors(checkout, monkeypatch):
    for name in ["pyproject.toml", ".gitignore", "README.md", "LICENSE"]:
        shutil.copy(Path(__file__).parents[2] / name, checkout)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    with zipfile.ZipFile(next(checkout.glob("dist/*.whl"))) as wheel:
        wheel.extractall("site")
    shipped = {name for name in files_in(Path("site")) if ".dist-info" not in name}
    assert shipped == {"bootlib/__init__.py", *(f"bootlib/notebooks/{name}" for name in COURSE)}
    monkeypatch.setattr(outline, "PACKAGE", Path("site/bootlib"))
    cli.main(["start", "mine", "--no-launch"])
    assert files_in(Path("mine")) == COURSE
