"""``python -m bootlib``: the same as the ``bootlib`` command."""

from bootlib.course.cli import main

if __name__ == "__main__":
    main()
