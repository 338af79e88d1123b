"""Time and peak memory of the readers beside plain pandas, at 10,000 to 1,000,000 rows.

Run ``python -m benchmarks.readers``; add ``--xlsx`` for workbooks, which take some minutes.
Each reading has a fresh process. Time is the processor's, and memory is the growth in the
process's peak, as Linux reports it.
"""

import argparse
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from bootlib.data.prices import read_prices
from bootlib.data.tables import read_table

SIZES = [10_000, 100_000, 1_000_000]
Reader = Callable[[Path], object]


def marks(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "group": rng.choice(["control", "treated"], rows),
            "mark": rng.normal(60, 12, rows).round(1),
            "income": rng.lognormal(10, 1, rows).round(2),
        }
    )


def quotes(rows: int) -> pd.DataFrame:
    """5,000 days for each of several tickers: no one series has a million days."""
    days = pd.bdate_range("2000-01-03", periods=5_000).strftime("%d/%m/%Y")
    close = 100 * np.exp(np.random.default_rng(1).normal(0, 0.01, rows).cumsum())
    tickers = [f"T{row // len(days)}" for row in range(rows)]
    return pd.DataFrame({"Date": np.resize(days, rows), "Ticker": tickers, "Close": close})


def one_ticker(path: Path) -> pd.Series:
    return read_prices(path, column="T1")


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1e3


def measure(reader: Reader, path: Path) -> str:
    memory, start = peak_megabytes(), time.process_time()
    reader(path)
    return f"{time.process_time() - start:.2f} s, {peak_megabytes() - memory:.0f} MB"


def compare(path: Path, rows: int, *readers: Reader) -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        figures = [pool.apply(measure, (reader, path)) for reader in readers]
    size = f"{path.stat().st_size / 1e6:.1f} MB"
    print("", path.name, f"{rows:,}", size, *figures, "", sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xlsx", action="store_true", help="measure workbooks too")
    xlsx = parser.parse_args().xlsx
    print(" | File | Rows | Size | bootlib | pandas |\n |---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in SIZES:
            marks(rows).to_csv(path := Path(folder, "table.csv"), index=False)
            compare(path, rows, read_table, pd.read_csv)
            quotes(rows).to_csv(path := Path(folder, "prices.csv"), index=False)
            compare(path, rows, one_ticker, pd.read_csv)
            if xlsx:
                marks(rows).to_excel(path := Path(folder, "table.xlsx"), index=False)
                compare(path, rows, read_table, pd.read_excel)


if __name__ == "__main__":
    main()
