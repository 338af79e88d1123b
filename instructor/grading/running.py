"""Run one notebook in a scratch folder, and survive whatever it does to its kernel."""

import shutil
import subprocess
import tempfile
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute

from instructor.grading.masters import TOLERANCES, is_test, label, labelled

MOST_STOPS = 3
MOST_OUTPUTS = 50  # for each cell
LONGEST_TEXT = 5_000  # for each output


class _Execute(Execute):
    def output(self, outs: list, msg: dict, *args: Any) -> NotebookNode | None:
        """Keep a loop that prints from filling the memory."""
        if msg["msg_type"] == "stream":
            msg["content"]["text"] = msg["content"]["text"][:LONGEST_TEXT]
        if len(outs) < MOST_OUTPUTS or msg["msg_type"] == "error":
            return super().output(outs, msg, *args)
        return None

    def on_cell_executed(self, **kwargs: Any) -> None:
        """After `exit()` the kernel dies a moment later: blame this cell and not the next."""
        payload = kwargs["execute_reply"]["content"].get("payload", [])
        if any(item["source"] == "ask_exit" for item in payload):
            raise DeadKernelError("exit() was called")
        super().on_cell_executed(**kwargs)


def run(notebook: NotebookNode, master: NotebookNode, student_id: str, timeout: int) -> None:
    """Fill in the outputs, running the master's test cells in place of the student's.

    A cell that overruns or kills the kernel gets `metadata.stopped`, and the notebook starts again
    without it. Cells that never finished have no execution count.
    """
    sources = [
        f"STUDENT_ID = {student_id!r}\n{labelled(master)[label(cell) or ''].source}"
        if is_test(cell)
        else cell.source
        for cell in notebook.cells
    ]
    for _ in range(MOST_STOPS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            shutil.copy(TOLERANCES, scratch)
            if _attempt(notebook, sources, scratch, timeout):
                return


def _attempt(notebook: NotebookNode, sources: list[str], scratch: str, timeout: int) -> bool:
    """Run from the top in a new kernel, and say whether the end was reached."""
    client = _Execute(timeout=timeout, interrupt_on_timeout=False, shutdown_kernel="immediate")
    client.nb = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    # With no kernel folders to search, the kernel is this Python, which has bootlib.
    client.km = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client.log.disabled = True  # stops are reported as flags
    silent = subprocess.DEVNULL
    with client.setup_kernel(cwd=scratch, stdout=silent, stderr=silent, cleanup_kc=True):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type != "code" or "stopped" in cell.metadata:
                continue
            try:
                done = client.execute_cell(client.nb.cells[index], index, store_history=False)
            except (CellTimeoutError, DeadKernelError) as error:
                slow = isinstance(error, CellTimeoutError)
                cell.metadata.stopped = f"ran for over {timeout} s" if slow else "killed the kernel"
                cell.outputs, cell.execution_count = [], None
                return False
            cell.outputs, cell.execution_count = done.outputs, index + 1
    return True
