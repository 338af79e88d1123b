"""How pytest runs the notebooks."""

import os

import pytest

# The kernels inherit these settings, which are those of tools/refresh.py.
os.environ["TQDM_DISABLE"] = "1"
os.environ.pop("MPLBACKEND", None)

# The students' copies of the assignments are unanswered, so there are no outputs to compare.
collect_ignore = ["notebooks/assignments"]


def pytest_configure(config: pytest.Config) -> None:
    # Use this interpreter, even if another kernel is installed under the name "python3".
    config.option.nbval_current_env = not config.option.nbval_kernel_name
    # A notebook's cells share one kernel, so pytest-xdist must give them all to one worker.
    if config.getoption("dist", "no") != "no":
        config.option.dist = "loadfile"
