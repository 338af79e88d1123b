"""Mark a class: collect the files, then restore, run, judge and record each notebook."""

import hashlib
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_grade
from tqdm import tqdm

from instructor.grading import inbox, masters, reports
from instructor.grading.records import Records
from instructor.grading.restore import restore
from instructor.grading.running import run
from instructor.grading.verdicts import blames_installation, judge

TIMEOUT = 60


def grade(name: str, folder: Path, out: Path, timeout: int = TIMEOUT) -> list[reports.Result]:
    """Mark what is new or changed in `folder`, and write the marks and feedback under `out`."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    if out.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"{out} is inside the folder of submissions. Choose another --out.")
    master, blank = masters.master(name), masters.student_copy(name)
    tasks = {task for task, cell in masters.labelled(blank).items() if is_grade(cell)}
    submissions = inbox.collect(folder, tasks)
    if all(submission.upload.problem for submission in submissions):
        raise ValueError(f"No file in {folder} is a copy of {name}. Is it another assignment?")

    records = Records(out, name, blank)
    with records.book:
        for submission in tqdm(submissions, desc=f"Marking {name}", unit="student"):
            upload = submission.upload
            fingerprint = _fingerprint(submission, master, timeout)
            notebook = records.notebook(submission.key)
            if not notebook or notebook.metadata.marking.fingerprint != fingerprint:
                notebook = _mark(submission, master, blank, timeout, fingerprint)
                records.save_scores(submission.key, notebook)
            notebook.metadata.submission = {
                "student": submission.sender,
                "id": upload.student_id,
                "file": upload.name,
                "problem": upload.problem,
                "flags": submission.flags,
            }
            records.save_notebook(submission.key, notebook)
        results = reports.results(records, {submission.key for submission in submissions})
    reports.write(results, name, out / name)
    return results


def _fingerprint(submission: inbox.Submission, master: NotebookNode, timeout: int) -> str:
    """A hash of all that the automatic marks depend on."""
    cells = [(name, cell.cell_type, cell.source) for name, cell in submission.upload.cells]
    parts = cells, master.cells, masters.TOLERANCES.read_bytes(), timeout
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _mark(
    submission: inbox.Submission,
    master: NotebookNode,
    blank: NotebookNode,
    timeout: int,
    fingerprint: str,
) -> NotebookNode:
    notebook, flags = restore(submission.upload.cells, blank)
    if submission.upload.problem:
        flags = []  # the inbox has said why; every task is left for a person
    else:
        try:
            run(notebook, master, submission.upload.student_id, timeout)
        except Exception as error:  # such as a kernel that would not start: try again next time
            flags.append(f"could not be run: {error!r}")
            fingerprint = ""
    flags += judge(notebook, master, blank)
    if any(map(blames_installation, notebook.cells)):
        fingerprint = ""  # installing something may cure it, so run it again next time
    notebook.metadata.marking = {"fingerprint": fingerprint, "flags": flags}
    return notebook
