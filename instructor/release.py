"""Make the student copies from the masters: ``python -m instructor.release``."""

import nbformat

from instructor.grading import masters


def main() -> None:
    for name in masters.names():
        path = masters.STUDENT_COPIES / f"{name}.ipynb"
        nbformat.write(masters.student_copy(name), path)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
