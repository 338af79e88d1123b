"""Open a `grades` folder of format 1, which has no ledger. Its keys and hand marks do not move."""

from collections import Counter

from nbformat import NotebookNode

from instructor.grading import uploads
from instructor.grading.ledger import Ledger
from instructor.grading.records import Records
from instructor.grading.senders import id_pattern
from instructor.grading.uploads import Upload


def enter_old_rows(records: Records, ledger: Ledger, blank: NotebookNode) -> None:
    """Rebuild, from its marked notebook, the file of each row that the ledger does not know."""
    filed = {key for upload in ledger.uploads.values() for key in upload.rows}
    old = [_upload(records, key, blank) for key in records.students() if key not in filed]
    rows_with = Counter(upload.id for upload in old)
    for upload in old:
        # Two rows with one ID may be two people, each with hand marks of their own.
        named = id_pattern(upload.id).search(upload.name)
        upload.apart = bool(upload.id) and rows_with[upload.id] > 1 and not named
    ledger.add(old)


def _upload(records: Records, key: str, blank: NotebookNode) -> Upload:
    notebook = records.notebook(key)
    assert notebook is not None
    about = notebook.metadata.submission
    marked = records.path(key).stat().st_mtime  # the file's own date was not kept, but is earlier
    upload = Upload(about.file, "", marked, None, [], about.id, about.problem, key, [key])
    if not about.problem:
        cells = list(notebook.cells)
        for position in reversed(range(len(cells))):
            if cells[position].cell_type == "raw":  # the student's edit of the cell that follows
                cells[position].source = cells.pop(position).source
        uploads.fill(upload, cells, blank)
    return upload
