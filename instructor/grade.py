"""Mark a folder of submitted notebooks. Their code runs with your rights: see docs/grading.md."""

import argparse
from pathlib import Path

from instructor.grading import batch, masters, reports


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m instructor.grade", description=__doc__)
    parser.add_argument("assignment", choices=masters.names())
    parser.add_argument("submissions", type=Path, help="the folder that the course website gave")
    parser.add_argument(
        "--out", type=Path, default="grades", help="for the gradebook and results (default: grades)"
    )
    parser.add_argument(
        "--timeout", type=int, default=batch.TIMEOUT, help="seconds a cell (default: %(default)s)"
    )
    options = parser.parse_args(arguments)
    if options.timeout < 1:
        parser.error("--timeout must be at least 1 second.")
    try:
        results = batch.grade(options.assignment, options.submissions, options.out, options.timeout)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. The same command will carry on from here.\n")

    for result in results:
        for flag in result.flags:
            print(f"{result.key}: {flag}")
    flagged = sum(bool(result.flags) for result in results)
    waiting = sum(reports.total(result.tasks) == reports.AWAITING for result in results)
    print(f"\n{len(results)} students, {flagged} flagged, {waiting} {reports.AWAITING}.")
    print(f"Marks and feedback are in {options.out / options.assignment}")
    if waiting:
        print(f"To mark: run `jupyter lab` in {options.out}, then choose Nbgrader > Formgrader.")
        print("Then run this command again to update the marks and feedback.")


if __name__ == "__main__":
    main()
