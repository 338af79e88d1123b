"""The hidden tests give marks to right answers and to no others. They run here without a kernel."""

import functools

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from tests.instructor import made_up
from tests.instructor.made_up import MASTERS, NAMES
from tests.instructor.other_answers import NO_RESAMPLING, RIGHT, SLIPS

pytest.importorskip("nbgrader", reason="needs the instructor extra")
pytestmark = pytest.mark.filterwarnings("ignore")

CELLS = {name: nbformat.read(MASTERS / f"{name}.ipynb", 4).cells for name in NAMES}
TESTS = {cell.id: name for name in NAMES for cell in CELLS[name] if made_up.kind(cell) == "test"}


@pytest.fixture(autouse=True)
def beside_the_masters(monkeypatch):
    monkeypatch.syspath_prepend(MASTERS)
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


@functools.cache
def solved(name):
    return made_up.execute(made_up.submission(name, "s0001"))


def fails_after(test, source):
    """Whether the test fails once `source` has replaced part of a right submission."""
    variables = dict(solved(TESTS[test]))
    exec(source, variables)
    return test in made_up.failures(TESTS[test], variables, only={test})


@pytest.mark.parametrize("name", NAMES)
def test_the_model_answers_pass_every_test_and_sanity_check(name, capsys):
    assert made_up.failures(name, dict(solved(name))) == {}
    printed = capsys.readouterr().out
    assert "✓" in printed and "✗" not in printed and "…" not in printed


@pytest.mark.parametrize("name", NAMES)
def test_other_right_methods_pass(name, capsys):
    variables = made_up.execute(made_up.submission(name, "s0002", RIGHT[name]))
    assert made_up.failures(name, variables) == {}
    assert "✗" not in capsys.readouterr().out


@pytest.mark.parametrize("name", NAMES)
def test_an_untouched_copy_asks_for_an_id_and_earns_nothing(name, capsys):
    variables = made_up.execute(made_up.submission(name, "", solved=False))
    assert "Type your ID" in capsys.readouterr().out
    failed = made_up.failures(name, variables)
    assert set(failed) == {test for test in TESTS if TESTS[test] == name}
    assert all(message.startswith("Not answered") for message in failed.values())


@pytest.mark.parametrize("name", NAMES)
def test_another_students_numbers_fail(name):
    failed = made_up.failures(name, {**solved(name), "STUDENT_ID": "s0002"}, made_up.NUMBERS[name])
    assert set(failed) == set(made_up.NUMBERS[name])


def test_a_quantile_of_lumpy_replicates_may_land_on_either_side_of_a_jump():
    import tolerances

    # 94.3% are 0: three Monte Carlo errors from 95%, so a 95% quantile is 1 and very rarely 0.
    replicates = np.repeat([0.0, 1.0], [37_720, 2_280])
    verdicts = [tolerances.agrees(q, lambda r: np.quantile(r, 0.95), replicates) for q in (0, 1, 3)]
    assert verdicts == [True, True, False]


@pytest.mark.parametrize("test", NO_RESAMPLING)
def test_a_function_that_never_resamples_fails(test):
    assert fails_after(test, NO_RESAMPLING[test])


@pytest.mark.parametrize(("test", "right", "wrong"), SLIPS, ids=[slip[0] for slip in SLIPS])
def test_common_slips_fail(test, right, wrong):
    answer = next(cell.source for cell in CELLS[TESTS[test]] if cell.id == f"{test[:2]}-answer")
    assert right in answer
    assert fails_after(test, answer.replace(right, wrong))
