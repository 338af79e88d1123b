"""The residual and paired bootstraps of a CAPM's alpha and beta."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bootlib.data import datasets
from bootlib.inference.regression import capm as regression
from bootlib.views.live import (
    Explorer,
    Frame,
    Numbers,
    controls,
    histogram_over_intervals,
    side_by_side,
)
from bootlib.views.marks import estimate_line, fit_axes, guide_line, histogram, interval_bar

MONTHS = 148
SCHEMES = ["residual", "paired"]
TERMS = {"alpha": (0, "Alpha (return per period)"), "beta": (1, "Beta")}  # mark and axis label


def capm(asset: Any = None, market: Any = None, risk_free: Any = 0.0) -> Explorer:
    """Explore both bootstraps of a CAPM (default: the last 148 months of 12 US industries).

    The arguments are those of `bootlib.capm`, but `asset` may be a table of several assets.
    """
    if (asset is None) != (market is None):
        raise ValueError("Give the returns of both the asset and the market, or of neither.")
    label = "Industry" if asset is None else "Asset"
    if asset is None:
        table = datasets.industries().tail(MONTHS)
        market, risk_free = table.Mkt, table.RF
        asset = table[["Enrgy", *table.columns.drop(["month", "Mkt", "RF", "Enrgy"])]]
    if isinstance(asset, pd.DataFrame):
        assets = {str(name): returns for name, returns in asset.items()}
    else:
        assets = {str(getattr(asset, "name", None) or "asset"): asset}

    def scene(figure: Figure, industry: str) -> Frame:
        fit = regression.capm(assets[industry], market, risk_free=risk_free)
        params, se = fit.params, fit.se
        pilots = [fit.bootstrap(scheme, seed=0) for scheme in SCHEMES]
        grid, panels = side_by_side(figure, 1, 1), {}
        for column, (term, (mark, axis)) in enumerate(TERMS.items()):
            ax, strip = panels[term] = histogram_over_intervals(figure, SCHEMES, grid[column])
            fit_axes(ax, *(pilot[term].replicates for pilot in pilots), include=[mark])
            ax.set_title(f"Could {term} be {mark}?")
            ax.locator_params(axis="x", nbins=5)
            strip.set_xlabel(axis)
            estimate_line(ax, params[term])
            for part in ax, strip:
                guide_line(part, mark, "alpha = 0, beta = 1")

        def frame(B: int, seed: int) -> Numbers:
            boots = [fit.bootstrap(scheme, B=B, seed=seed) for scheme in SCHEMES]
            numbers: Numbers = {}
            for term, (ax, strip) in panels.items():
                numbers[term] = {"Estimate": params[term], "OLS se": se[term]}
                for row, (scheme, boot) in enumerate(zip(SCHEMES, boots, strict=True)):
                    ends = boot[term].interval(0.95, "percentile")
                    histogram(ax, boot[term].replicates, fill=row == 0, label=f"{scheme} bootstrap")
                    interval_bar(strip, row, ends)
                    numbers[term][f"{scheme.title()} se"] = boot[term].se
                    numbers[term][f"{scheme.title()}, 95% percentile"] = ends
            return numbers

        return frame

    return Explorer(
        scene,
        "Histograms of alpha and of beta from the residual and the paired bootstrap, with 0 and 1 "
        "marked and the 95% percentile intervals as bars beneath.",
        B=controls.B(high=100_000),
        seed=controls.seed(),
        industry=controls.choice(label, list(assets)),
    )
