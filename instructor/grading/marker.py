"""Restore, run and judge the notebooks that need it, several at a time."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

import joblib
import psutil
from nbformat import NotebookNode
from tqdm import tqdm

from instructor.grading import masters
from instructor.grading.inbox import Submission
from instructor.grading.restore import restore
from instructor.grading.running import MEMORY_GB, Runner
from instructor.grading.uploads import Upload, digest
from instructor.grading.verdicts import blames_installation, judge


@dataclass
class Marker:
    master: NotebookNode
    blank: NotebookNode
    runner: Runner

    def is_due(self, upload: Upload, marked: NotebookNode | None) -> bool:
        """Whether marking it now could give another result than last time."""
        if not marked or marked.metadata.marking.fingerprint != self._fingerprint(upload):
            return True
        overran = marked.metadata.marking.overran
        return overran is not None and self.runner.timeout > overran

    def mark_all(
        self, due: list[Submission]
    ) -> Generator[tuple[Submission, NotebookNode], None, None]:
        """Each marked notebook as it is ready. Closing this stops those that are still running."""
        room = int(psutil.virtual_memory().total / (MEMORY_GB * 1e9)) - 1
        workers = max(1, min(joblib.cpu_count(), room))
        with ThreadPoolExecutor(workers) as pool:
            jobs = {pool.submit(self.mark, each.upload): each for each in due}
            try:
                bar = {"total": len(due), "desc": "Marking", "unit": "student"}
                for job in tqdm(as_completed(jobs), **bar) if due else []:
                    yield jobs.pop(job), job.result()
            finally:
                self.runner.cancelled.set()
                pool.shutdown(cancel_futures=True)

    def mark(self, upload: Upload) -> NotebookNode:
        notebook, flags = restore(upload.cells, self.blank)
        fingerprint, slow = self._fingerprint(upload), False
        if upload.problem:
            flags = []  # the inbox has said why; every task is left for a person
        else:
            try:
                slow = self.runner.run(notebook, self.master, upload.student_id)
            except Exception as error:  # such as a kernel that would not start: try again next time
                flags.append(f"could not be run: {error}")
                fingerprint = ""
        flags += judge(notebook, self.master)
        if any(map(blames_installation, notebook.cells)):
            fingerprint = ""  # installing something may cure it, so run it again next time
        overran = self.runner.timeout if slow else None
        notebook.metadata.marking = {"fingerprint": fingerprint, "flags": flags, "overran": overran}
        about = {"id": upload.student_id, "file": upload.name, "problem": upload.problem}
        notebook.metadata.submission = about
        return notebook

    def _fingerprint(self, upload: Upload) -> str:
        """A hash of all that the automatic marks depend on, but for the time allowed."""
        cells = [(name, cell.cell_type, cell.source) for name, cell in upload.cells]
        tests = self.master.cells, masters.TOLERANCES.read_text("utf-8")
        return digest([cells, upload.digest, tests, self.runner.sandbox.confined])
