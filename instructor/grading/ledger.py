"""Keep every file that was ever handed in, so that the order of the downloads does not matter."""

import json
from pathlib import Path
from typing import Any

from nbformat import from_dict

from instructor.grading.uploads import Upload, date_of


def write_whole(path: Path, text: str) -> None:
    """Write all or nothing, so that Ctrl-C leaves no half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(text, "utf-8", errors="replace")
    draft.replace(path)


class Ledger:
    """`ledger.json` lists the files and what is known of them; `received/` holds their cells."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / "ledger.json"
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        self.joined: list[list[str]] = stored.get("joined", [])  # pairs of codes, from `--join`
        self.by_hand: dict[str, dict[str, Any]] = stored.get("by_hand", {})  # see hand_marks.py
        self.uploads: dict[str, Upload] = {}
        for code, fields in stored.get("uploads", {}).items():
            if self._cells(code).exists():
                cells = json.loads(self._cells(code).read_bytes())
                self.uploads[code] = Upload(**fields, cells=[(n, from_dict(c)) for n, c in cells])

    def _cells(self, code: str) -> Path:
        return self.folder / "received" / f"{code}.json"

    def add(self, uploads: list[Upload]) -> None:
        """Enter files. One that is already here keeps its row."""
        sources = {upload.name: upload.source for upload in uploads}
        for known in self.uploads.values():  # migration.py cannot know where a file came from
            known.source = known.source or sources.get(known.name, "")
        for upload in uploads:
            known = self.uploads.setdefault(upload.code, upload)
            known.cells, known.rows = upload.cells, sorted({*known.rows, *upload.rows})
            known.modified, known.downloaded = date_of([known, upload])
            known.arrival = known.arrival or upload.arrival
            known.from_canvas |= upload.from_canvas
            write_whole(self._cells(upload.code), json.dumps(upload.cells))

    def save(self) -> None:
        names = [name for name in Upload.__dataclass_fields__ if name != "cells"]
        uploads = {
            code: {name: getattr(upload, name) for name in names}
            for code, upload in self.uploads.items()
        }
        stored = {"version": 2, "joined": self.joined, "by_hand": self.by_hand, "uploads": uploads}
        write_whole(self.folder / "ledger.json", json.dumps(stored, indent=1))
