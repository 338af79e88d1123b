"""How often right numbers fail the hidden tests, and how often a friend's numbers pass.

``python -m tests.instructor.fairness STUDENTS`` solves each assignment for that many IDs, each with
its own seed, and marks the numbers under that ID and under the 30 IDs that follow it.
"""

import io
import re
import sys
from contextlib import redirect_stderr, redirect_stdout

import matplotlib.pyplot as plt

from tests.instructor import made_up

FRIENDS = 30


def main(students):
    sys.path.append(str(made_up.MASTERS))
    plt.switch_backend("agg")
    for name, tests in made_up.NUMBERS.items():
        refused = accepted = 0
        for number in range(students):
            notebook = made_up.submission(name, f"s{number:04}")
            for cell in notebook.cells:
                cell.source = re.sub(r"(10_000, |seed=)1\b", rf"\g<1>{number + 1}", cell.source)
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                variables = made_up.execute(notebook)
                refused += len(made_up.failures(name, variables, tests))
                for friend in range(number + 1, number + 1 + FRIENDS):
                    variables["STUDENT_ID"] = f"s{friend:04}"
                    accepted += len(tests) - len(made_up.failures(name, variables, tests))
            plt.close("all")
        marked = students * len(tests)
        print(f"{name}: {refused} of {marked} right answers refused,", end=" ")
        print(f"{accepted} of {marked * FRIENDS} copied answers accepted", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
