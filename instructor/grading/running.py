"""Run one notebook within limits, and survive whatever it does to its kernel."""

import base64
import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import psutil
from nbformat import NotebookNode, v4
from nbgrader.utils import is_grade

from instructor.grading.masters import is_given, is_test, label, labelled
from instructor.grading.sandbox import Sandbox
from instructor.grading.verdicts import error_of

MOST_STOPS = 3
MEMORY_GB = 4
DISK_MB = 500
OUTPUT_MB = 20
WHOLE_NOTEBOOK = 10  # a notebook may take this many times as long as a cell
START_SECONDS = 120


class Stopped(Exception):
    """A cell broke a limit or killed its kernel. The message completes "This cell ..."."""


class TooSlow(Stopped):
    pass


@dataclass
class Runner:
    sandbox: Sandbox
    timeout: int
    cancelled: Event = field(default_factory=Event)

    def run(self, notebook: NotebookNode, master: NotebookNode, student_id: str) -> bool:
        """Fill in the outputs, with the master's tests. Says whether more time might have helped.

        A cell that is stopped gets `metadata.stopped`, and the notebook starts again without it.
        Cells that never finished have no execution count.
        """
        slow = False
        for _ in range(MOST_STOPS):
            try:
                self._attempt(notebook, master, student_id)
                break
            except Stopped as reason:
                slow = slow or isinstance(reason, TooSlow)
        return slow

    def _attempt(self, notebook: NotebookNode, master: NotebookNode, student_id: str) -> None:
        """Run from the top, in a new kernel."""
        tests = labelled(master)
        with self.sandbox.python("-m", "marking_kernel") as (process, scratch):
            kernel = _Kernel(process, scratch, self.cancelled)
            try:
                kernel.start(student_id)
                end = time.monotonic() + WHOLE_NOTEBOOK * self.timeout
                for count, (cell, again) in enumerate(_order(notebook), start=1):
                    role = "test" if is_test(cell) else "given" if is_given(cell) else "student"
                    source = tests[label(cell) or ""].source if is_test(cell) else cell.source
                    first_try, cell.outputs, cell.execution_count = cell.outputs, [], None
                    try:
                        if time.monotonic() > end:
                            raise TooSlow(f"came after the first {WHOLE_NOTEBOOK * self.timeout} s")
                        cell.outputs = kernel.execute(source, role, self.timeout)
                    except Stopped as reason:
                        cell.metadata.stopped = str(reason)
                        raise
                    cell.execution_count = count
                    if again and error_of(cell):
                        cell.outputs = first_try
            finally:
                kernel.kill()


def _order(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, bool]]:
    """The cells to run, and then each failed test again, since its answer may lie below it."""
    last_task = max(index for index, cell in enumerate(notebook.cells) if is_grade(cell))
    cells = [
        cell
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and "stopped" not in cell.metadata
        if not (is_given(cell) and index > last_task)  # that one says how to hand in
    ]
    yield from ((cell, False) for cell in cells)
    yield from ((cell, True) for cell in cells if is_test(cell) and error_of(cell))


class _Kernel:
    """Our end of the pipes to `kernel.py`. Nothing that comes back is trusted."""

    def __init__(self, process: subprocess.Popen, scratch: Path, cancelled: Event) -> None:
        self.process, self.scratch, self.cancelled = process, scratch, cancelled
        self.messenger = ThreadPoolExecutor(1)  # it waits on the pipes, while we watch the limits
        self.room = OUTPUT_MB * 10**6

    def start(self, student_id: str) -> None:
        try:
            self.execute(f"STUDENT_ID = {student_id!r}", "given", START_SECONDS)
        except Stopped:
            self.kill()
            complaint = self.process.stderr.read() if self.process.stderr else b""
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"the kernel did not start: {last_line}") from None

    def execute(self, source: str, role: str, timeout: int) -> list[NotebookNode]:
        end = time.monotonic() + timeout
        reply = self.messenger.submit(self._exchange, json.dumps({"source": source, "role": role}))
        while wait([reply], timeout=0.1).not_done:
            if self.cancelled.is_set():
                raise KeyboardInterrupt
            if time.monotonic() > end:
                raise TooSlow(f"ran for over {timeout} s")
            if self._memory() > MEMORY_GB * 1e9:
                raise Stopped(f"used over {MEMORY_GB:g} GB of memory")
            self._check_disk()
        self._check_disk()
        try:
            return _outputs(json.loads(reply.result()))
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            full = f"took the notebook past {OUTPUT_MB} MB of output"
            raise Stopped("killed the kernel" if self.room else full) from None

    def _exchange(self, request: str) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{request}\n".encode())
        self.process.stdin.flush()
        line = self.process.stdout.readline(self.room)
        self.room -= len(line)
        return line

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            first = psutil.Process(self.process.pid)
            return [first, *first.children(recursive=True)]
        return []

    def _memory(self) -> int:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):  # it has just ended
                total += process.memory_info().rss
        return total

    def _check_disk(self) -> None:
        total = 0
        for folder, _, names in os.walk(self.scratch):
            for name in names:
                with suppress(OSError):  # it has just been deleted
                    total += max(os.lstat(os.path.join(folder, name)).st_size, 4096)
        if total > DISK_MB * 1e6:
            raise Stopped(f"wrote over {DISK_MB} MB of files")

    def kill(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if hasattr(os, "killpg"):  # for programs whose parent has gone
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.messenger.shutdown()
        with suppress(OSError):  # a dead kernel leaves a request unread
            assert self.process.stdin
            self.process.stdin.close()


def _outputs(reply: dict) -> list[NotebookNode]:
    """Text, PNG pictures and an error, as a notebook holds them."""

    def plain(text: object) -> str:
        return str(text).encode(errors="replace").decode()

    outputs = [v4.new_output("stream", text=plain(reply["text"]))] if reply["text"] else []
    for picture in reply["pictures"]:
        png = base64.b64encode(base64.b64decode(picture)).decode()  # so that it is only base 64
        outputs.append(v4.new_output("display_data", {"image/png": png}))
    if reply["error"]:
        name, value, trace = map(plain, reply["error"])
        trace = trace or f"{name}: {value}"
        outputs.append(v4.new_output("error", ename=name, evalue=value, traceback=[trace]))
    return outputs
