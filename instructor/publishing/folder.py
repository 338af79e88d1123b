"""Put a build in its folder, touching no file but those that an earlier build left there."""

import hashlib
import json
import shutil
from pathlib import Path

RECORD = ".published.json"


def deliver(stage: Path, out: Path) -> None:
    """Copy `stage` into `out`, and remove what is left of the last build."""
    new = {p.relative_to(stage).as_posix(): _digest(p) for p in stage.rglob("*") if p.is_file()}
    old = json.loads((out / RECORD).read_text()) if (out / RECORD).exists() else {}
    for name, digest in new.items():
        if (out / name).exists() and _digest(out / name) not in (digest, old.get(name)):
            raise ValueError(
                f"{out / name} would be overwritten, and it is not as a build left it. "
                "Move it, or choose another folder with --out."
            )
    for name in old.keys() - new.keys():
        if (out / name).is_file() and _digest(out / name) == old[name]:
            (out / name).unlink()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stage / name, out / name)
    (out / RECORD).write_text(json.dumps(new, indent=0))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
