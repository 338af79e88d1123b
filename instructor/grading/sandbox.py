"""Where a submitted notebook runs: a scratch folder, and on Linux a bubblewrap sandbox round it."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import matplotlib

import bootlib
from instructor.grading import masters

# The only variables that a notebook inherits. The others may hold passwords.
INHERITED = ("SYSTEMROOT", "LANG", "LC_", "LD_LIBRARY_PATH", "OPENBLAS_", "PYTHONPATH")
PROGRAMS = ["bin", "sbin", "lib", "lib64", "libexec", "share/zoneinfo", "pyvenv.cfg"]
SETTINGS = ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/usr/share"]
IDLE_PIP = 'print("Nothing is installed during marking.")\n'
ADVICE = """Submitted code cannot be confined here: {}.
On Linux, install bubblewrap (`sudo apt install bubblewrap`, or from conda-forge).
Otherwise add --no-sandbox, which lets that code read and change whatever you can.
See "What a notebook can do" in docs/grading.md."""


@dataclass
class Sandbox:
    confined: bool
    private: list[Path]  # hidden even if they lie among the programs

    def check(self) -> None:
        """Refuse to go on, unless Python starts in the sandbox and finds its packages."""
        if not self.confined:
            return
        if not shutil.which("bwrap"):
            raise ValueError(ADVICE.format("bubblewrap is not installed"))
        with self.python("-c", "import numpy") as (process, _):
            complaint = process.communicate()[1].decode(errors="replace").strip()
        if process.returncode:
            raise ValueError(ADVICE.format(f"bubblewrap failed with {complaint!r}"))

    @contextmanager
    def python(self, *arguments: str) -> Iterator[tuple[subprocess.Popen, Path]]:
        """Start Python in a new scratch folder, which is deleted afterwards."""
        scratch = Path(tempfile.mkdtemp(prefix="bootlib-")).resolve()
        try:
            _furnish(scratch)
            wrapper = self._bubblewrap(scratch) if self.confined else []
            with subprocess.Popen(
                [*wrapper, sys.executable, *arguments],
                cwd=scratch / "home",
                env=_environment(scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,  # out of reach of the marker's terminal
            ) as process:
                yield process, scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _bubblewrap(self, scratch: Path) -> list[str]:
        """No network, no other processes, and no files but the programs and the scratch folder."""
        readable = _programs()
        mounts = {path: ["--ro-bind", path, path] for path in readable}
        for link in _links():
            if readable.isdisjoint(link.parents):
                mounts[link] = ["--symlink", link.resolve(), link]
        for path in (masters.MASTERS.parent.resolve(), *map(Path.resolve, self.private)):
            for folder in readable:
                if folder.resolve() in path.parents and path.exists():
                    seen = folder / path.relative_to(folder.resolve())
                    cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
                    mounts[seen] = [*cover, seen]
        mounts[Path("/tmp")] = ["--bind", scratch / "tmp", "/tmp"]
        mounts[scratch] = ["--bind", scratch, scratch]
        words = [
            shutil.which("bwrap"),
            *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent"),
            *("--proc", "/proc", "--dev", "/dev", "--bind", scratch / "tmp", "/dev/shm"),
            *(word for path in sorted(mounts) for word in mounts[path]),  # outer folders first
            *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", scratch / "home"),
        ]
        return list(map(str, words))


def _programs() -> set[Path]:
    """The system's programs, this Python, its packages and bootlib: not the rest of a checkout."""
    python = Path(sys.executable).resolve().parents[1]
    roots = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, str(python)]
    paths = {Path(root, name) for root in roots for name in PROGRAMS}
    paths |= set(map(Path, [*SETTINGS, *_packages(), *bootlib.__path__]))
    return {path for path in paths if path.exists() and paths.isdisjoint(path.parents)}


def _links() -> Iterator[Path]:
    """A virtual environment's Python is a chain of links, which may pass through a home folder."""
    link = Path(sys.executable)
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent / link.readlink()))
        yield link


def _packages() -> list[str]:
    """The folders of installed packages, with those of `pip install --user`."""
    return site.getsitepackages() + [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)


def _furnish(scratch: Path) -> None:
    for name in ("home", "tmp", "modules", "matplotlib"):
        (scratch / name).mkdir()
    shutil.copy(masters.TOLERANCES, scratch / "modules")
    shutil.copy(Path(__file__).with_name("kernel.py"), scratch / "modules" / "marking_kernel.py")
    (scratch / "modules" / "pip.py").write_text(IDLE_PIP)  # so `%pip install` does not fail
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):  # slow to make again
        shutil.copy(fonts, scratch / "matplotlib")


def _environment(scratch: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    modules = [scratch / "modules", Path(bootlib.__file__).parents[1], inherited.get("PYTHONPATH")]
    return {
        **inherited,
        **dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(scratch / "home")),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(scratch / "tmp")),
        # pip and uv are pointed at a Python that does not exist, and conda only pretends.
        **dict.fromkeys(["PIP_PYTHON", "UV_PYTHON"], str(scratch / "no-python")),
        **dict.fromkeys(["CONDA_DRY_RUN", "MAMBA_DRY_RUN"], "true"),
        **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "TQDM_DISABLE"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
        "PYTHONPATH": os.pathsep.join(str(path) for path in modules if path),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLCONFIGDIR": str(scratch / "matplotlib"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "USER": "student",
    }
