"""Choose which of each student's files to mark, and say what a person should know about it."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from instructor.grading import sites
from instructor.grading.senders import Sender, id_pattern
from instructor.grading.sites import BLACKBOARD
from instructor.grading.uploads import Upload, date_of

COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,2})\)?(?=\.ipynb)", re.I)


@dataclass
class Submission:
    sender: Sender
    student: str  # only for display
    upload: Upload
    flags: list[str]
    unsure: bool  # that the right file is marked
    key: str = ""  # their name in the gradebook, and that of their feedback page


def choose(senders: list[Sender]) -> list[Submission]:
    """Each sender's newest file that can be marked."""
    accounts = [account for sender in senders for account in sender.accounts]
    bearers = Counter(name for name, _ in {(each.name, each.id) for each in accounts})
    on_blackboard = {each.id for each in accounts if each.site == BLACKBOARD}
    title = commonprefix(list(on_blackboard)).rpartition("_")[0] * (len(on_blackboard) > 1)
    submissions = []
    for sender in senders:
        *others, upload = _contenders(sender)
        student = _display_name(sender, upload, bearers, f"{title}_")
        # A file from before the ledger is dated by when it was marked, which may be too late.
        dated = any(file.arrival for file in sender.files if file.digest == upload.digest)
        unsure = not dated and any(file.arrival and file.is_work for file in others)
        flags = _flags(sender, upload)
        if unsure:
            flags.append(f"cannot tell which file is newer (to keep this one: --use {upload.code})")
        submissions.append(Submission(sender, student, upload, flags, unsure))
    return submissions


def _display_name(sender: Sender, upload: Upload, bearers: Counter, title: str) -> str:
    if not sender.accounts:
        return sender.id or str(PurePosixPath(upload.name).with_suffix(""))
    # While Moodle hides names, everyone is "Participant", in the lecturer's language.
    best = min(
        sender.accounts,
        key=lambda each: (
            each.anonymous,
            each.name == "Participant",
            bearers[each.name],
            each.name,
        ),
    )
    if best.site == BLACKBOARD:
        return best.id.removeprefix(title)
    return f"{best.name} {best.id}".strip()


def _contenders(sender: Sender) -> list[Upload]:
    """The files worth marking that no later attempt or copy has replaced, with the newest last."""
    passed_over = {file.digest for file in sender.files if file.passed_over}
    files = [file for file in sender.files if file.digest not in passed_over] or sender.files
    readable = [file for file in files if not file.problem]
    files = [file for file in files if file.is_work] or readable or files
    places = {file.code: _place(file, sender) for file in files}
    last = dict(sorted(places.values()))  # the highest number in each series

    def recency(file: Upload) -> tuple:
        modified, downloaded = date_of([each for each in files if each.digest == file.digest])
        length = sum(len(cell.source) for _, cell in file.cells)
        return modified, downloaded or 0, bool(file.arrival), file.modified, length, file.code

    return sorted((file for file in files if places[file.code] in last.items()), key=recency)


def _place(file: Upload, sender: Sender) -> tuple[tuple[str, str], int]:
    """The series that a file belongs to, and its number in it."""
    account = sites.account(file.name)
    if account in sender.accounts and account and account.attempt:
        return (account.site, ""), int(account.attempt)
    name = id_pattern(file.id).sub("", file.name).lower()
    copy = COPY_NUMBER.search(name)
    return (file.arrival, COPY_NUMBER.sub("", name)), int(copy[1]) if copy else 0


def _flags(sender: Sender, chosen: Upload) -> list[str]:
    flags = []
    for file in sorted(sender.files, key=lambda file: (file.name, file.code)):
        online = sites.account(file.name) in sender.accounts
        if file.problem:
            expected = online or id_pattern(chosen.id).search(file.name)  # a receipt, or a report
            if chosen.problem or ".ipynb" in file.name.lower() or not expected:
                instead = ", so another copy is marked" * (not chosen.problem)
                flags.append(f"{file.name} {file.problem}{instead}")
        elif file.digest != chosen.digest or not (online or file.name == chosen.name):
            date = datetime.fromtimestamp(file.modified)
            other = file.name if file.name != chosen.name else f"its version of {date:%d %b %H:%M}"
            other += f", whose ID is {file.student_id or 'missing'}" * (file.id != chosen.id)
            flags.append(f"repeat: marked {chosen.name}, not {other} (--use {file.code})")
    if sites.says_late(chosen.name):
        flags.append("late, says the file name (no penalty applied)")
    if chosen.id and not id_pattern(chosen.id).search(chosen.name):
        flags.append(f"the ID {chosen.student_id} is not in the file name")
    if not chosen.id and not chosen.problem:
        flags.append("no student ID: marked on the practice data")
    return list(dict.fromkeys(flags))
