"""What submitted code can reach. Every file, package and server here is made by the test."""

import os
import socket
import subprocess
import sys
import venv
import zipfile

import pytest
from nbformat import v4

from tests.instructor.tiny import RIGHT, notebook, scores

pytest.importorskip("nbgrader", reason="needs the instructor extra")
import psutil

from instructor.grading import running, sandbox

either_level = pytest.mark.parametrize("confined", [True, False])


def outputs(lecturer, cells, **options):
    """Add these cells to a right notebook, and return what each printed or raised."""
    from nbformat import read

    lecturer.receive({"s01.ipynb": notebook(added=[v4.new_code_cell(each) for each in cells])})
    assert scores(lecturer.grade(**options)["s01"]) == [2, 3, None]
    marked = read(lecturer.out / "autograded" / "s01" / "tiny" / "tiny.ipynb", 4)
    return [
        "".join(output.get("ename") or output.get("text", "") for output in cell.outputs).strip()
        for cell in marked.cells[-len(cells) :]
    ]


@pytest.mark.parametrize("among_the_programs", [False, True])
def test_the_sandbox_hides_files_and_the_network(lecturer, monkeypatch, among_the_programs):
    lecturer.receive({"s02.ipynb": "s02"})
    files = ["kit/masters/tiny.ipynb", "grades/gradebook.db", "in/s02.ipynb"]
    (lecturer.home / "diary").write_text("Dear diary")
    if among_the_programs:
        programs = sandbox._programs() | {lecturer.home}
        monkeypatch.setattr(sandbox, "_programs", lambda: programs)
    else:
        files.append("diary")
    with socket.create_server(("127.0.0.1", 0)) as server:
        cells = [f"open({str(lecturer.home / file)!r}, 'rb').read(1)" for file in files]
        cells += [
            f"import socket; socket.create_connection({server.getsockname()}, 2).close()",
            f"open({str(lecturer.home / 'planted')!r}, 'w')",
        ]
        assert all(each.endswith("Error") for each in outputs(lecturer, cells))
        assert not (lecturer.home / "planted").exists()
        # The same cells succeed without the sandbox, so it is the sandbox that stops them.
        assert not any(each.endswith("Error") for each in outputs(lecturer, cells, sandbox=False))


def test_the_sandbox_shows_no_checkout_and_no_writable_package(lecturer):
    cells = [
        "import os, site, bootlib; print(os.path.exists(bootlib.__path__[0] + '/../instructor'))",
        "folders = [*site.getsitepackages(), *bootlib.__path__, '/usr/bin', '/']\n"
        "print(any(os.access(folder, os.W_OK) for folder in folders))",
    ]
    assert outputs(lecturer, cells) == ["False", "False"]


def test_a_link_to_python_does_not_expose_the_folders_beside_it(lecturer, monkeypatch):
    local, env = lecturer.home / ".local", lecturer.home / "env"
    for folder in (local / "bin", local / "share", local / "lib"):
        folder.mkdir(parents=True)
    (local / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    subprocess.run([local / "bin" / "python3", "-m", "venv", "--without-pip", env], check=True)
    monkeypatch.setattr(sys, "executable", str(env / "bin" / "python"))
    monkeypatch.setattr(sys, "prefix", str(env))
    look = f"import os; print(os.listdir({str(local)!r}))"
    with sandbox.Sandbox(True, []).python("-c", look) as (process, _):
        assert process.communicate()[0].strip() == b"['bin']"


@either_level
def test_a_notebook_has_its_own_home_and_none_of_our_variables(lecturer, monkeypatch, confined):
    monkeypatch.setenv("HOME", str(lecturer.home))
    monkeypatch.setenv("COURSE_PASSWORD", "made up")
    (lecturer.home / "notes.txt").write_text("mine")
    cells = [
        "import os; open(os.path.expanduser('~/notes.txt'), 'w').write('theirs')",
        "print(os.environ.get('COURSE_PASSWORD'))",
        "print(os.getcwd())",
    ]
    written, password, folder = outputs(lecturer, cells, sandbox=confined)
    assert (written, password, os.path.exists(folder)) == ("6", "None", False)
    assert (lecturer.home / "notes.txt").read_text() == "mine"


def test_pip_installs_nothing_even_without_the_sandbox(desk, monkeypatch):
    venv.create(desk.home / "env", with_pip=True)
    python, wheel = desk.home / "env" / "bin" / "python", desk.home / "made_up-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("made_up.py", "")
        archive.writestr(
            "made_up-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: made_up\nVersion: 1"
        )
        archive.writestr("made_up-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("made_up-1.dist-info/RECORD", "")
    install = f"install --no-index {wheel}"
    cells = [
        f"import sys; sys.executable = {str(python)!r}",  # stands for the marker's own
        f"%pip {install}",
        f"!{python.with_name('pip')} {install}",
        f"!{python} -I -m pip {install}",
    ]
    assert "Nothing is installed" in outputs(desk, cells, sandbox=False)[1]
    assert not list((desk.home / "env").rglob("made_up.py"))
    subprocess.run([python, "-m", "pip", *install.split()], check=True, capture_output=True)
    assert list((desk.home / "env").rglob("made_up.py"))


@either_level
def test_a_program_that_a_notebook_starts_ends_with_it(lecturer, confined):
    sleeper = [sys.executable, "-c", "import time; time.sleep(60)", str(lecturer.home)]
    outputs(lecturer, [f"import subprocess; subprocess.Popen({sleeper})"], sandbox=confined)
    assert not [
        each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == sleeper
    ]


@either_level
@pytest.mark.parametrize(
    ("limit", "size", "code", "flag"),
    [
        ("MEMORY_GB", 0.5, "import time; x = b'1' * 10**9; time.sleep(5)", "used over 0.5 GB"),
        ("DISK_MB", 5, "open('big', 'wb').write(bytes(10**7))", "wrote over 5 MB"),
        ("OUTPUT_MB", 1, "display({'image/png': 'A' * 2 * 10**6}, raw=True)", "took the notebook"),
    ],
)
def test_a_cell_past_a_limit_is_stopped_and_gives_no_zero(
    lecturer, monkeypatch, confined, limit, size, code, flag
):
    monkeypatch.setattr(running, limit, size)
    result = lecturer.grade_one(f=f"{code}\n{RIGHT['f']}", sandbox=confined)
    assert scores(result) == [None, 3, None] and result.flags[0].startswith(f"cell f {flag}")


def test_ten_thousand_lines_are_cut_short_and_cost_nothing(lecturer):
    [printed] = outputs(lecturer, ["for i in range(10_000): print(i, 'x' * 99, flush=True)"])
    assert printed.startswith("0 x") and printed.endswith("left out.]") and len(printed) < 11_000


def test_what_is_printed_takes_no_memory(lecturer, monkeypatch):
    monkeypatch.setattr(running, "MEMORY_GB", 0.5)
    flood = "import time\nfor i in range(1000): print(str(i % 10) * 10**6)\ntime.sleep(0.3)"
    assert outputs(lecturer, [flood])[0].endswith("left out.]")


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho No permission >&2\nexit 1"])
def test_with_no_sandbox_to_be_had_the_command_stops(desk, monkeypatch, capsys, bwrap):
    monkeypatch.setenv("PATH", str(desk.home))
    if bwrap:
        (desk.home / "bwrap").write_text(bwrap)
        (desk.home / "bwrap").chmod(0o755)
    with pytest.raises(SystemExit, match="2"):
        desk.command(desk.receive({"s01.ipynb": "s01"}))
    said = capsys.readouterr().err
    assert "--no-sandbox" in said and ("No permission" if bwrap else "not installed") in said
    assert not desk.out.exists()
    desk.command("in", "--no-sandbox")
    assert "Functions and numbers: 5 / 5" in desk.page()
