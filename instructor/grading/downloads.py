"""List the files in a download: a zip, a folder or one notebook. A zip is never unpacked."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO

MOST_FILES = 20_000
LARGEST_GB = 5  # a whole zip, unpacked
LONGEST_PATH = 1_000
CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")


@dataclass
class File:
    name: str  # the path within the download
    size: int
    modified: float
    downloaded: float | None  # the date of the zip that it is in
    open: Callable[[], IO[bytes]]


def files(download: Path, skip: Path | None = None) -> Iterator[File]:
    """The files that students may have sent. Each must be read before the last is passed."""
    if download.is_dir():
        paths = list(islice(download.rglob("*"), MOST_FILES + 1))
        _limit_count(download, len(paths))
        for path in sorted(paths):
            name = path.relative_to(download).as_posix()
            ordinary = path.is_file() and not _is_clutter(name)
            if ordinary and not (skip and path.samefile(skip)):
                yield _on_disk(path, name, inside=download)
    elif not download.exists():
        raise ValueError(f"There is no file or folder called {download}.")
    elif download.suffix.lower() == ".zip" or zipfile.is_zipfile(download):
        yield from _zipped(download)
    else:
        yield _on_disk(download.resolve(), download.name, inside=download.resolve())


def _on_disk(path: Path, name: str, inside: Path) -> File:
    def opener() -> IO[bytes]:
        if not path.resolve().is_relative_to(inside.resolve()):
            raise OSError("a link that leaves the download could lead to the masters")
        return path.open("rb")

    about = path.stat()
    readable_name = name.encode(errors="replace").decode()
    return File(readable_name, about.st_size, about.st_mtime, None, opener)


def _zipped(path: Path) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, UnicodeDecodeError):
        raise ValueError(f"{path} is not a whole zip file. Download it again.") from None
    with archive:
        members, downloaded = archive.infolist(), path.stat().st_mtime
        _limit_count(path, len(members))
        if sum(member.file_size for member in members) > LARGEST_GB * 1e9:
            raise ValueError(f"{path} unpacks to over {LARGEST_GB} GB. Download it in parts.")
        for member in members:
            inside = PureWindowsPath(member.filename)  # it knows both kinds of slash
            if inside.root or ".." in inside.parts or len(member.filename) > LONGEST_PATH:
                raise ValueError(
                    f"{path} holds the path {member.filename[:80]!r}, which leaves the zip or is "
                    f"over {LONGEST_PATH:,} characters long. Download it again from the website."
                )
        for member in members:
            name = member.filename.replace("\\", "/").removeprefix("./")
            if not name.endswith("/") and not _is_clutter(name):
                opener = partial(archive.open, member)
                yield File(name, member.file_size, _date(member, downloaded), downloaded, opener)


def _date(member: zipfile.ZipInfo, downloaded: float) -> float:
    """When it was saved, which cannot be after it was downloaded, whatever the time zones."""
    try:
        return min(datetime(*member.date_time).timestamp(), downloaded)
    except ValueError:
        return downloaded


def _limit_count(download: Path, count: int) -> None:
    if count > MOST_FILES:
        raise ValueError(f"{download} holds over {MOST_FILES:,} files. Is it the right one?")


def _is_clutter(name: str) -> bool:
    """What a computer adds by itself. A student's name, or notebook, can start with a full stop."""
    return any(
        part in CLUTTER
        or part.startswith("._")
        or (part.startswith(".") and not re.search(r"_assignsubmission_|\.ipynb$", part))
        for part in name.lower().split("/")
    )
