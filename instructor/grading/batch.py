"""Mark a class: from a download, through the ledger and the gradebook, to marks and feedback."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from instructor.grading import (
    accounts,
    downloads,
    feedback,
    inbox,
    masters,
    migration,
    reports,
    results,
    rows,
    senders,
    uploads,
)
from instructor.grading.hand_marks import HandMarks
from instructor.grading.inbox import Submission
from instructor.grading.ledger import Ledger
from instructor.grading.marker import Marker
from instructor.grading.records import Records
from instructor.grading.running import Runner
from instructor.grading.sandbox import Sandbox

TIMEOUT = 60


@dataclass
class Options:
    timeout: int = TIMEOUT
    sandbox: bool = True
    gradebook: Path | None = None  # the website's export, which is no submission
    use: Sequence[str] = ()  # codes of files to mark in place of newer ones
    apart: Sequence[str] = ()  # codes of files that are not the student's whose ID they bear
    join: Sequence[Sequence[str]] = ()  # pairs of keys that are one student's


def grade(name: str, download: Path, out: Path, options: Options) -> list[results.Result]:
    """Mark what is new or changed, and write everyone's marks and feedback under `out`."""
    if out.resolve().is_relative_to(download.resolve()):
        raise ValueError(f"{out} is inside the folder of submissions. Choose another --out.")
    master, blank = masters.master(name), masters.student_copy(name)
    source = str(download.resolve())
    found = [
        uploads.read(file, source, blank) for file in downloads.files(download, options.gradebook)
    ]
    if all(upload.problem for upload in found):
        raise ValueError(f"No file in {download} is a copy of {name}. Is it another assignment?")
    present = {upload.code for upload in found}
    accounts.arrive(found)
    sandbox = Sandbox(options.sandbox, [out, download, *filter(None, [options.gradebook])])
    sandbox.check()

    records, ledger = Records(out, name, blank), Ledger(out / name)
    by_hand = HandMarks(records, ledger.by_hand)
    with records.book:
        migration.enter_old_rows(records, ledger, blank)
        for key in records.students():
            by_hand.notice(key)
        ledger.add(found)
        submissions = _choose(name, ledger, options)
        rows.assign(submissions, by_hand, ledger, blank)
        dropped = records.dropped()
        submissions = [
            each
            for each in submissions
            if each.key not in dropped or present & {file.code for file in each.sender.files}
        ]
        marker = Marker(master, blank, Runner(sandbox, options.timeout))
        due = [
            each for each in submissions if marker.is_due(each.upload, records.notebook(each.key))
        ]
        with closing(marker.mark_all(due)) as marked:
            for submission, notebook in marked:
                by_hand.notice(submission.key)  # the formgrader may be open meanwhile
                ledger.save()
                by_hand.review(submission.key, notebook)
                records.save(submission.key, notebook)
        everyone = results.gather(submissions, by_hand, present)
    feedback.write(everyone, name, out / name / "feedback")
    reports.write(everyone, out / name)
    return everyone


def _choose(name: str, ledger: Ledger, options: Options) -> list[Submission]:
    """Each student's file to mark, after the lecturer's own decisions."""
    codes = {key: code for code, file in ledger.uploads.items() for key in file.rows}
    for keys in options.join:
        for key in set(keys) - set(codes):
            raise ValueError(f"There is no row called {key}. If it is joined already, omit --join.")
        ledger.joined.append([codes[key] for key in keys])
    for code in {*options.use, *options.apart} - set(ledger.uploads):
        raise ValueError(f"No file has the code {code}. Copy it from a flag.")
    for code in options.apart:
        ledger.uploads[code].apart = True
    found = senders.group(list(ledger.uploads.values()), name, ledger.joined)
    for code in options.use:
        [sender] = (each for each in found if code in (file.code for file in each.files))
        for file in sender.files:
            file.passed_over = file.digest != ledger.uploads[code].digest
    return inbox.choose(found)
