"""Tell a real Canvas account from a name that only looks like one, such as stats_101_2027_a."""

import re
from collections import Counter, defaultdict

from instructor.grading import sites
from instructor.grading.sites import CANVAS, Account
from instructor.grading.uploads import Upload, digest

DATE = re.compile(r"20\d\d((0[1-9]|1[0-2])([0-2]\d|3[01]))?")  # or a year


def arrive(download: list[Upload]) -> None:
    """Note on each file what only the whole of its download shows."""
    arrival = digest(sorted(upload.code for upload in download))[:10]
    senders = {(_canvas_user(each), each.id) for each in download if each.is_work}
    ids_of = Counter(user for user, _ in senders if user)
    plainly = list(ids_of.values()).count(1) >= 2 and 2 * len(ids_of) > len(senders)
    for upload in download:
        upload.arrival, upload.from_canvas = arrival, plainly


def believed(uploads: list[Upload]) -> dict[str, Account]:
    """The account of each file that has one, by the file's code."""
    by_user = defaultdict(list)
    for upload in uploads:
        by_user[_canvas_user(upload)].append(upload)
    false = {user for user, files in by_user.items() if user and _typed_by_hand(files)}
    kept = (upload for upload in uploads if _canvas_user(upload) not in false)
    return {each.code: account for each in kept if (account := sites.account(each.name))}


def _canvas_user(upload: Upload) -> str:
    account = sites.account(upload.name)
    return account.id if account and account.site == CANVAS and not account.anonymous else ""


def _typed_by_hand(files: list[Upload]) -> bool:
    """Whether the names of one would-be account's files are more likely the students' own."""
    numbered = [(account.attempt, each) for each in files if (account := sites.account(each.name))]
    numbered = [(number, file) for number, file in numbered if number]
    names = {(number, file.name.rpartition(f"_{number}_")[2]) for number, file in numbered}
    # Canvas gives each file a number of its own, which has nothing to do with the ID inside.
    if len(dict(names)) < len(names) or any(number == file.id for number, file in numbered):
        return True
    ids = {(file.arrival, file.id) for file in files if file.id}
    count = len({id for _, id in ids})
    if count < 2 or any(file.from_canvas for file in files):
        return False
    # Several IDs, and no class round them. Canvas would give one attempt in each download.
    meaningful = any(DATE.fullmatch(number) or number in file.id for number, file in numbered)
    return count > 2 or meaningful or len(dict(ids)) < len(ids)
