"""Make the student copies of the assignments from the masters, replacing the earlier copies."""

import argparse

import nbformat

from instructor.grading import masters


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m instructor.release", description=__doc__)
    parser.parse_args(arguments)
    for name in masters.names():
        path = masters.STUDENT_COPIES / f"{name}.ipynb"
        nbformat.write(masters.student_copy(name), path)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
