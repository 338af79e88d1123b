"""A scheme, statistic or interval added as the manual says works everywhere, or is refused."""

import re
from pathlib import Path

import numpy as np
import pytest

import bootlib as bl
from bootlib.inference import intervals, statistics
from bootlib.inference.estimator import ANYWHERE, Component
from bootlib.inference.plug_in import Formula

pytestmark = pytest.mark.filterwarnings("ignore::bootlib.BootstrapWarning")
MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
RECIPE = {"bl": bl}
exec(re.search(r"class MOutOfN.*?(?=\n\n\n)", MANUAL, re.S)[0], RECIPE)
X = np.random.default_rng(1).exponential(size=40)


@pytest.mark.parametrize("m", [1, 7, 40, 90])
@pytest.mark.parametrize(
    ("built_in", "data"),
    [(np.mean, X), (np.median, X), (np.std, X), (bl.slope, np.column_stack([X, X[::-1]]))],
)
def test_m_out_of_n_agrees_for_a_built_in_statistic_and_an_equal_function(m, built_in, data):
    m += 6 * (built_in is bl.slope)
    scheme = RECIPE["MOutOfN"](m)
    fast, plain = (
        bl.bootstrap(data, f, 300, seed=1, scheme=scheme) for f in (built_in, lambda x: built_in(x))
    )
    np.testing.assert_allclose(fast.replicates, plain.replicates, atol=1e-9)
    assert tuple(fast.interval()) == pytest.approx(tuple(plain.interval()))
    assert fast.methods == plain.methods == ["normal", "basic", "percentile"]


def test_m_out_of_n_has_the_spread_of_a_sample_of_m_and_says_so():
    boot = bl.bootstrap(X, np.mean, 40_000, seed=1, scheme=RECIPE["MOutOfN"](10))
    assert boot.se == pytest.approx(X.std() / np.sqrt(10), rel=4.5 * np.sqrt(3 / 4 / 40_000))
    with pytest.warns(bl.BootstrapWarning, match="describe a sample of 10"):
        boot.interval()


@pytest.mark.parametrize(
    ("draw", "options"),
    [
        (lambda rng, size: rng.integers(41, size=(size, 40)), {}),
        (lambda rng, size: rng.integers(40, size=40), {}),
        (lambda rng, size: rng.random((size, 40)), {}),
        (lambda rng, size: rng.integers(40, size=(size, 9)), {"independent": True}),
    ],
)
def test_a_faulty_scheme_is_refused(draw, options):
    scheme = type("Faulty", (), {"units": lambda self, data: bl.Units(40, draw, **options)})()
    with pytest.raises(ValueError, match="must (return|have)"):
        bl.bootstrap(X, np.mean, seed=1, scheme=scheme)


@pytest.mark.parametrize("scheme", [None, bl.Strata(X > 1), bl.Clusters(np.arange(40) % 9)])
def test_a_statistic_is_one_entry(scheme, monkeypatch):
    def squared_mean(x):
        return np.mean(x) ** 2

    def formula(F):
        return F.mean(0) ** 2, lambda: 2 * F.mean(0) * F.pull_on_mean(0)

    plain = bl.bootstrap(X + 5, squared_mean, 300, seed=1, scheme=scheme)
    monkeypatch.setitem(
        statistics.FORMULAS, squared_mean, Formula(Component("m2", ANYWHERE), formula)
    )
    fast = bl.bootstrap(X + 5, squared_mean, 300, seed=1, scheme=scheme)
    assert tuple(fast.interval(0.9, "bca")) == pytest.approx(tuple(plain.interval(0.9, "bca")))
    assert "studentized" in fast.methods and "studentized" not in plain.methods


@pytest.mark.parametrize("statistic", statistics.FORMULAS)
def test_every_formulas_pulls_are_those_of_the_jackknife(statistic):
    table = np.random.default_rng(1).uniform(size=(600, 2)).cumsum(axis=1) + 3
    data = table[:, : statistics.FORMULAS[statistic].columns]
    left = [statistic(np.delete(data, i, axis=0)) for i in range(600)]
    boot = bl.bootstrap(data, statistic, 2, seed=1)._boot
    assert boot.jackknife_se == pytest.approx(np.sqrt(599 * np.var(left)))
    assert boot.formula_se == pytest.approx(boot.jackknife_se, rel=0.01)  # they differ by O(1/n)


def test_an_interval_is_one_entry_and_is_refused_where_its_parts_are_lacking(monkeypatch):
    monkeypatch.setitem(
        intervals.METHODS,
        "tukey",
        lambda boot, p: boot.estimate + intervals.Z(p) * boot.jackknife_se,
    )
    ours = bl.bootstrap(X, np.mean, 500, seed=1).interval(0.9, "tukey")
    assert tuple(ours) == pytest.approx(tuple(bl.clt_interval(X, 0.9)))
    with pytest.raises(ValueError, match="no jackknife"):
        bl.bootstrap(X, np.mean, 500, scheme=RECIPE["MOutOfN"](9)).interval(0.9, "tukey")
