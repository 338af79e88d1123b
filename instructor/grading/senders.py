"""Decide which files are one student's: by the website's account, or else the notebook's ID.

The answer depends on the set of files, not on their order. In doubt, files are kept apart.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from scipy.cluster.hierarchy import DisjointSet

from instructor.grading import sites
from instructor.grading.accounts import DATE, believed
from instructor.grading.sites import CANVAS, Account
from instructor.grading.uploads import Upload

Label = tuple[str, ...]  # files with the same label are one student's


@dataclass
class Sender:
    files: list[Upload]
    accounts: list[Account]  # one for each file that came through a website
    id: str  # the ID that they go by, unless there is none or it is in doubt


def group(uploads: list[Upload], assignment: str, joined: Iterable[list[str]] = ()) -> list[Sender]:
    """One sender for each student. `joined` holds pairs of files' codes that a person has tied."""
    accounts = believed(uploads)
    doubts = _doubts(uploads, accounts, assignment)
    labels: dict[str, Label] = {}
    for upload in uploads:
        if account := accounts.get(upload.code):
            labels[upload.code] = "account", account.site, account.id
        elif upload.id:
            labels[upload.code] = "id", upload.id, doubts[upload.code]
        else:
            labels[upload.code] = "file", upload.source, upload.name

    students = DisjointSet(labels.values())
    for first, second in [*_ties(uploads, accounts, doubts, labels), *joined]:
        if first in labels and second in labels:
            students.merge(labels[first], labels[second])
    sent = defaultdict(list)
    for upload in uploads:
        sent[students[labels[upload.code]]].append(upload)
    return [
        Sender(
            files,
            [accounts[file.code] for file in files if file.code in accounts],
            next((file.id for file in files if file.id and not doubts[file.code]), ""),
        )
        for files in sent.values()
    ]


@cache
def id_pattern(student_id: str) -> re.Pattern:
    """Finds a plain ID as a whole word, in any case and with any punctuation."""
    letters = r"[\W_]*".join(student_id) or "(?!)"
    return re.compile(rf"(?<![^\W_]){letters}(?![^\W_])", re.I)


def _doubts(uploads: list[Upload], accounts: dict[str, Account], assignment: str) -> dict[str, str]:
    """For each file, what suggests that its ID is another student's, or else ""."""
    own = _own_folders([upload for upload in uploads if upload.code not in accounts])
    folders = defaultdict(set)
    for upload in uploads:
        folder = own.get(upload.code)
        if folder and not id_pattern(upload.id).search(folder) and not sites.says_late(folder):
            folders[upload.source, upload.id].add(folder)
    rivals = {(id, each) for (_, id), some in folders.items() if len(some) > 1 for each in some}

    doubts, known = {}, {upload.id for upload in uploads}
    for upload in uploads:
        path = upload.name.lower().replace(assignment.lower(), "")
        if account := accounts.get(upload.code):
            path = path.replace(f"_{account.id}_", "_").replace(f"_{account.attempt}_", "_")
        in_folder = [
            each for id, each in rivals if id == upload.id and upload.name.startswith(each)
        ]
        doubts[upload.code] = (
            _other_id(path, upload.id, known)
            or min(in_folder, default="")
            or upload.name * upload.apart
        )
    return doubts


def _other_id(path: str, student_id: str, known: set[str]) -> str:
    """A word with the ID's pattern of letters and digits, in a path that lacks the ID itself."""
    if student_id.isalpha() or id_pattern(student_id).search(path):
        return ""
    shape = "".join(r"\d" if letter.isdigit() else r"[^\W\d_]" for letter in student_id) or "(?!)"
    words = re.findall(rf"(?<![^\W_]){shape}(?![^\W_])", path)
    return next((word for word in words if word in known or not DATE.fullmatch(word)), "")


def _own_folders(uploads: list[Upload]) -> dict[str, str]:
    """For each file, the outermost folder around it whose notebooks all bear one ID."""
    around = {each.code: PurePosixPath(each.name).parents[:-1] for each in uploads}
    ids: dict[tuple[str, PurePosixPath], set[str]] = defaultdict(set)
    for upload in uploads:
        for folder in around[upload.code]:
            ids[upload.source, folder] |= {upload.id} - {""}
    return {
        upload.code: f"{folder}/"
        for upload in uploads
        for folder in around[upload.code]  # from the inside out, so the outermost stays
        if len(ids[upload.source, folder]) == 1
    }


def _answers(upload: Upload) -> list[str]:
    return [cell.source for name, cell in upload.cells if name]


def _ties(
    uploads: list[Upload],
    accounts: dict[str, Account],
    doubts: dict[str, str],
    labels: dict[str, Label],
) -> list[list[str]]:
    """Pairs of files with different labels, where just one student can have sent both."""
    ties = []

    def tie(upload: Upload, candidates: list[Upload], label: dict[str, Label]) -> None:
        if len({label[each.code] for each in candidates}) == 1:
            ties.append([upload.code, candidates[0].code])

    online = [upload for upload in uploads if upload.code in accounts]
    offline = [upload for upload in uploads if upload.code not in accounts]

    # Canvas gives a file the same number before and after names are revealed.
    revealed = defaultdict(list)
    for upload in online:
        if accounts[upload.code].site == CANVAS and not accounts[upload.code].anonymous:
            revealed[accounts[upload.code].attempt, upload.digest].append(upload)
    for upload in online:
        if accounts[upload.code].anonymous and accounts[upload.code].attempt:
            tie(upload, revealed[accounts[upload.code].attempt, upload.digest], labels)
    alias = {labels[hidden]: labels[shown] for hidden, shown in ties}
    person = {code: alias.get(label, label) for code, label in labels.items()}

    # A file sent outside the website goes to the one account that uses its ID.
    sure = defaultdict(list)
    for upload in uploads:
        if upload.id and not doubts[upload.code]:
            sure[upload.id].append(upload)
    for files in sure.values():
        for upload in (each for each in files if each.code not in accounts):
            tie(upload, [each for each in files if each.code in accounts], person)

    # A file with no ID goes with the notebook that replaced it, that it is named after, or (if it
    # is no notebook) that it shares a folder with.
    own, with_id = _own_folders(offline), [each for each in offline if each.id]
    for upload in (each for each in offline if not each.id):
        beside = [each for each in with_id if each.source == upload.source]
        again = upload.problem or upload.code in own
        replaced = [
            each
            for each in beside
            if each.name == upload.name and (again or _answers(each) == _answers(upload))
        ]
        named = [id for id in sure if id_pattern(id).search(upload.name)]
        after = [each for id in named for each in sure[id]]
        extra = upload.problem and ".ipynb" not in upload.name.lower() and upload.code in own
        shared = [each for each in beside if extra and own.get(each.code) == own[upload.code]]
        plain_first = [each for each in after if each.code not in accounts] or after
        tie(upload, replaced or plain_first or shared, person)
    return ties
