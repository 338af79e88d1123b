"""Work out who sent each file in a course website's download, and which one to mark."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from bootlib.course.assignments import plain_id
from instructor.grading import uploads
from instructor.grading.uploads import Upload

WEBSITES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?:^|/)(?P<name>[^/]+?)_(?P<account>\d+)_assignsubmission_",  # Moodle
        r"_(?P<name>[^_/]+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})",  # Blackboard
        r"(?:^|/)(?P<name>[^_/]+)_(?:late_)?(?P<account>\d+)_(?P<attempt>\d{4,})_",  # Canvas
    )
]
COPY_NUMBER = re.compile(r"(?:-|\()(\d{1,2})\)?\.ipynb", re.I)


@dataclass
class Submission:
    key: str  # the student's name in the gradebook, and the name of their feedback page
    sender: str
    upload: Upload
    flags: list[str]


def collect(folder: Path, tasks: set[str]) -> list[Submission]:
    """One submission for each sender. Files are merged only when they are clearly one person's."""
    files = [
        uploads.read(path, folder, tasks)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    sent = defaultdict(list)
    for upload in files:
        sender = _sender(upload, files)
        key = "_".join(re.findall(r"\w+", sender.casefold()))[-60:] or "unnamed"
        sent[key].append((sender, upload))
    return [
        Submission(key, pairs[0][0], *_choose([upload for _, upload in pairs]))
        for key, pairs in sorted(sent.items())
    ]


def _id_pattern(student_id: str) -> re.Pattern:
    """Finds the ID as a whole word, in any case and with any punctuation."""
    letters = r"[\W_]*".join(plain_id(student_id)) or "(?!)"
    return re.compile(rf"(?<![^\W_]){letters}(?![^\W_])", re.I)


@cache
def _website(name: str) -> dict[str, str]:
    """What a course website put into the file's name."""
    matches = (pattern.search(name) for pattern in WEBSITES)
    return next((match.groupdict() for match in matches if match), {})


def _account(upload: Upload) -> str:
    site = _website(upload.name)
    return f"{site.get('name', '')} {site.get('account', '')}".strip()


def _sender(upload: Upload, files: list[Upload]) -> str:
    """The website's account, else the student's folder, else the ID in the name, else the name."""
    if account := _account(upload):
        sharing = {plain_id(file.student_id) for file in files if _account(file) == account}
        if len(sharing - {""}) <= 2:  # more, and it is a class's prefix, such as stats_101_2027_
            return account
    folder = upload.name.rpartition("/")[0]
    if _id_pattern(upload.student_id).search(folder):
        return plain_id(upload.student_id)
    if folder:
        ids = {plain_id(file.student_id) for file in files if file.name.startswith(f"{folder}/")}
        if len(ids - {""}) <= 1:
            return folder
    candidates = [upload.student_id] if upload.student_id else [file.student_id for file in files]
    for student_id in candidates:
        if _id_pattern(student_id).search(upload.name):
            return plain_id(student_id)
    return str(PurePosixPath(upload.name).with_suffix(""))


def _recency(upload: Upload) -> tuple[int, int, float]:
    attempt = _website(upload.name).get("attempt", "0").replace("-", "")
    copy = COPY_NUMBER.search(_id_pattern(upload.student_id).sub("", upload.name))
    return int(attempt), int(copy[1]) if copy else 0, upload.modified


def _choose(files: list[Upload]) -> tuple[Upload, list[str]]:
    """The latest file that can be marked, and what a person should know about the choice."""
    chosen = max(files, key=lambda file: (not file.problem, _recency(file)))
    flags = []
    for file in files:
        if not file.problem and file is not chosen:
            flags.append(f"repeat: marked {chosen.name}, not {file.name}")
        elif file.problem and (chosen.problem or ".ipynb" in file.name.lower()):
            flags.append(f"{file.name} {file.problem}")
    if "_late_" in chosen.name.lower():
        flags.append("late, says the file name (no penalty applied)")
    if chosen.student_id and not _id_pattern(chosen.student_id).search(chosen.name):
        flags.append(f"the ID {chosen.student_id} is not in the file name")
    if not chosen.student_id and not chosen.problem:
        flags.append("no student ID: marked on the practice data")
    return chosen, flags
