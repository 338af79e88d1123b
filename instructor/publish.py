"""Build the site, the PDF and the slide decks from the notebooks' saved outputs."""

import argparse
import tempfile
from pathlib import Path

from instructor.publishing import book, decks, folder, formulas, pages, reference, site

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def publish(notebooks: Path, out: Path) -> None:
    """Build everything aside, so that a failure leaves `out` as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        course = pages.read_course(notebooks, stage)
        book.write(course, stage)
        formulas.draw(course, stage)
        site.write([*course, reference.page()], stage)
        decks.write(course, stage)
        folder.deliver(stage, out)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m instructor.publish", description=__doc__)
    parser.add_argument("--out", type=Path, default="build", help="where to (default: build)")
    out = parser.parse_args(arguments).out
    try:
        publish(NOTEBOOKS, out)
    except (ValueError, OSError) as error:
        parser.exit(1, f"Not published. {error}\n")
    print(f"Open {out / 'index.html'}. It links to {book.FILE} and to the slides.")


if __name__ == "__main__":
    main()
