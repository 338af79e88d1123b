import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bootlib as bl
from bootlib.course.outline import course_files


def marks(path, gaps=("absent", 999)):
    return pd.read_csv(path, skiprows=2, nrows=24, na_values=gaps).mark


def beta(asset, market):
    both = pd.concat([asset, market], axis=1, join="inner").dropna()
    return both.cov().iloc[0, 1] / both.iloc[:, 1].var()


def on_shared_dates(change):
    def beta_from_prices(asset, market):
        dates = asset.index.intersection(market.index)
        return beta(change(asset[dates]), change(market[dates]))

    return beta_from_prices


def simple(prices):
    return prices / prices.shift() - 1


def in_scipy(**options):
    def r(x, y, axis):
        return stats.pearsonr(x, y, axis=axis).statistic

    law = bl.datasets.law()
    right = {"paired": True, "method": "percentile", "confidence_level": 0.90, "rng": 3}
    return lambda: stats.bootstrap((law.LSAT, law.GPA), r, **right | options).confidence_interval


ANSWERS = {
    "mean_mark": [
        (lambda path: marks(path).mean(), True),
        (lambda path: marks(path, ["absent"]).mean(), "more than full marks"),
        (lambda path: marks(path).sum() / 24, "missing mark as 0"),
        (lambda path: marks(path).sum() / 23, "absent students"),
        (lambda path: bl.read_table(path).mark.mean(), "skip_rows"),
    ],
    "share_over": [
        (lambda values, limit: (values > limit).sum() / np.isfinite(values).sum(), True),
        (lambda values, limit: (values.dropna() > limit).mean(), True),
        (lambda values, limit: np.nanmean(values > limit), "short journeys"),
        (lambda values, limit: 1 - np.mean(values <= limit), "long journeys"),
        (lambda values, limit: (values.dropna() >= limit).mean(), "exactly"),
    ],
    "read_the_design": [("a", True), ("B", "every seminar")],
    "newsletter": [("d", True), ("A", "ECDF"), ("B", "exactly")],
    "beta_from_prices": [
        (on_shared_dates(simple), True),
        (lambda a, m: bl.capm(**bl.returns(asset=a, market=m)).params["beta"], True),
        (lambda a, m: beta(simple(a), simple(m)), "returns first"),
        (lambda a, m: beta(*(simple(p.reindex(a.index.union(m.index))) for p in (a, m))), "spans"),
        (lambda a, m: beta(*(simple(p.reset_index(drop=True)) for p in (a, m))), "by position"),
        (beta, "prices on prices"),
        (lambda a, m: on_shared_dates(simple)(m, a), "Swap"),
        (on_shared_dates(lambda prices: np.log(prices).diff()), "log returns"),
    ],
    "scipy_correlation": [
        (in_scipy(), True),
        ((0.52306, 0.94753), True),  # exact, by enumeration
        (in_scipy(confidence_level=0.95), "95%"),
        (in_scipy(method="BCa"), "BCa"),
        (in_scipy(method="basic"), "basic"),
        (in_scipy(paired=False), "apart"),
    ],
}


def test_sample_prices_give_back_the_returns_that_they_were_made_from():
    files = {"Hlth": "health.csv", "Mkt": "market.csv"}
    found = bl.returns(
        **{name: bl.read_prices(course_files() / "samples" / file) for name, file in files.items()}
    )
    source = bl.datasets.industries().tail(120)
    assert list(found.index.strftime("%Y-%m")) == list(source.month)
    assert found.to_numpy() == pytest.approx(source[list(files)].to_numpy(), abs=2e-5)  # rounding
