import numpy as np
import pandas as pd
import pytest

from bootlib.data.returns import returns

DAYS = pd.bdate_range("2024-01-01", periods=200)
DAILY = pd.Series(np.arange(100.0, 300.0), DAYS)


@pytest.mark.filterwarnings("ignore:The series overlap")
def test_prices_are_joined_before_returns_are_taken():
    asset = pd.Series([100, np.nan, 120, 60], DAYS[:4])
    market = pd.Series([10, 50, 11, 22], DAYS[:4].tz_localize("Asia/Kolkata"))
    r = returns(asset=asset[::-1], market=market)
    assert list(r) == ["asset", "market"]
    assert list(r.index) == list(DAYS[2:4])
    np.testing.assert_allclose(r, [[0.2, 0.1], [-0.5, 1]])


def test_a_long_series_may_cover_a_short_one(recwarn):
    assert len(returns(a=DAILY, b=DAILY[:10])) == 9
    assert not recwarn


def test_partial_overlap_is_reported():
    with pytest.warns(UserWarning, match="100 dates in common"):
        assert len(returns(a=DAILY[:150], b=DAILY[50:])) == 99


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (DAILY[::5], "frequencies.*1 for a, 7 for b"),
        (DAILY.resample("ME").last(), "frequencies"),
        (DAILY.shift(195, "B"), "barely overlap: 5 dates"),
        (DAILY.shift(300, "B"), "barely overlap: 0 dates"),
        (DAILY.to_numpy(), "b must be a Series"),
        (DAILY.reset_index(drop=True), "indexed by date"),
        (DAILY.astype(str), "must hold numbers"),
        (DAILY - 100, "not a positive price on 2024-01-01"),
        (pd.concat([DAILY, DAILY]), "more than one price"),
        (DAILY[:1], "needs two prices"),
    ],
)
def test_refusals(other, message):
    with pytest.raises(ValueError, match=message):
        returns(a=DAILY, b=other)
