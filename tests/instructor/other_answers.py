"""Answers that differ from the masters': some right by another method, some wrong."""

RIGHT = {
    "1_one_sample": {
        "1a-answer": """
share_poor = round(float(bl.ECDF(income)(LINE)), 4)
margin = (np.log(40) / 2 / len(income)) ** 0.5
share_band = [max(0, share_poor - margin), min(1, share_poor + margin)]
sum = range = min = max = stats = 0
""",
        "2a-answer": """
def trimmed_mean(x, cut):
    import sys
    print("a warning", file=sys.stderr) if cut > 0.3 else None
    values = sorted(x)
    for _ in np.arange(np.floor(cut * len(x))):
        values = values[1:-1]
    return np.mean(values)
""",
        "2b-answer": """
def trimmed_replicates(x, cut, B, seed):
    return list(bl.bootstrap(x, lambda r: trimmed_mean(r, cut), B=B, seed=seed).replicates)
""",
        "2c-answer": """
boot = bl.bootstrap(income, lambda x: trimmed_mean(x, 0.1), seed=7)
typical, typical_se, typical_interval = boot.estimate, boot.se, boot.interval(0.9, "basic")
""",
        "3a-answer": """
def shortfall_interval(x, line, level, B, seed):
    return bl.bootstrap((line - x).clip(0), np.mean, B=B, seed=seed).interval(level, "basic")
""",
        "3b-answer": """
bill = (LINE - income[income < LINE]).sum() / len(income) * 235
bill_interval = [235 * end for end in shortfall_interval(income, LINE, 0.9, 10_000, 7)]
""",
        "4-working": "",
    },
    "2_correlation": {
        "1a-answer": """
def spearman(x, y):
    ranks = [(v[:, None] > v).sum(1) + (v[:, None] == v).sum(1) / 2 for v in (x, y)]
    return np.corrcoef(ranks)[0, 1]
""",
        "1b-answer": """
def spearman_replicates(x, y, B, seed):
    table = np.column_stack([x, y])
    return bl.bootstrap(table, lambda rows: spearman(*rows.T), B=B, seed=seed).replicates
""",
        "2a-answer": """
from scipy import stats
run = dict(data=(income, food_share), statistic=spearman, paired=True, rng=7)
first = stats.bootstrap(**run)
rho_basic, rho_percentile, rho_bca = (
    stats.bootstrap(**run, method=method, n_resamples=0, bootstrap_result=first).confidence_interval
    for method in ("basic", "percentile", "BCa")
)
""",
        "2b-answer": """
def fisher_interval(x, y, level, B, seed):
    boot = bl.bootstrap(np.column_stack([x, y]), bl.correlation, B=B, seed=seed)
    low, high = np.arctanh(list(boot.interval(level, "percentile")))
    z = np.arctanh(boot.estimate)
    return np.tanh(2 * z - high), np.tanh(2 * z - low)
""",
    },
    "3_capm": {
        "2a-answer": """
def stress_paired(asset, market, move, B, seed, scheme="paired"):
    boot = bl.capm(asset, market).bootstrap(scheme, B=B, seed=seed)
    return boot["alpha"].replicates + move * boot["beta"].replicates
""",
        "2b-answer": """
def stress_residual(asset, market, move, B, seed):
    return stress_paired(asset, market, move, B, seed, "residual")
""",
        "3a-answer": """
def change_interval(asset, market, level, B, seed):
    earlier, later = np.split(np.column_stack([market, asset]), 2)
    boot = bl.bootstrap_difference(later, earlier, bl.slope, B=B, seed=seed)
    return boot.interval(level, "percentile")
""",
    },
}

# Functions that never resample. They use a formula, with random noise where replicates are wanted.
NO_RESAMPLING = {
    "2b-trimmed-replicates": """
def trimmed_replicates(x, cut, B, seed):
    return np.random.default_rng(seed).normal(trimmed_mean(x, cut), x.std() / len(x) ** 0.5, B)
""",
    "3a-shortfall-interval": """
def shortfall_interval(x, line, level, B, seed):
    return bl.clt_interval(np.maximum(line - x, 0), level)
""",
    "1b-spearman-replicates": """
def spearman_replicates(x, y, B, seed):
    z = np.arctanh(spearman(x, y))
    return np.tanh(np.random.default_rng(seed).normal(z, (len(x) - 3) ** -0.5, B))
""",
    "2b-fisher-interval": """
def fisher_interval(x, y, level, B, seed):
    from scipy.stats import pearsonr
    return pearsonr(x, y).confidence_interval(level)
""",
    "2a-paired-replicates": """
def stress_paired(asset, market, move, B, seed):
    line, covariance = np.polyfit(market, asset, 1, cov=True)
    return np.random.default_rng(seed).multivariate_normal(line, covariance, B) @ [move, 1]
""",
    "2b-residual-replicates": """
def stress_residual(asset, market, move, B, seed):
    line, covariance = np.polyfit(market, asset, 1, cov=True)
    return np.random.default_rng(seed).multivariate_normal(line, covariance, B) @ [move, 1]
""",
    "3a-change-interval": """
def change_interval(asset, market, level, B, seed):
    from scipy import stats
    a, b = map(stats.linregress, np.split(market, 2), np.split(asset, 2))
    return stats.norm.interval(level, b.slope - a.slope, np.hypot(a.stderr, b.stderr) + 1e-12)
""",
}

# Common slips, as edits to the master's answer: the test, the right text and the wrong text.
SLIPS = [
    ("2a-trimmed-mean", "int(cut * len(x))", "round(cut * len(x))"),
    ("2b-trimmed-replicates", "rng.choice(x, len(x))", "rng.permutation(x)"),
    ("3a-shortfall-interval", "mean() - np.quantile(errors, [(1 + level) / 2, (1 - level) / 2])",
     "mean() + np.quantile(errors, [(1 - level) / 2, (1 + level) / 2])"),
    ("1a-spearman", "ranks(x), ranks(y)", "x.argsort().argsort(), y.argsort().argsort()"),
    ("1b-spearman-replicates", "y[rows]", "y[rows[::-1]]"),
    ("2b-fisher-interval", "z - np.quantile(errors, [(1 + level) / 2, (1 - level) / 2])",
     "z + np.quantile(errors, [(1 - level) / 2, (1 + level) / 2])"),
    ("3a-interval-score", "2 / (1 - level)", "1 / (1 - level)"),
    ("1a-alpha-and-beta", "returns[industry] - returns.RF", "returns[industry]"),
    ("2a-paired-replicates", "slope * move", "slope * -0.1"),
    ("2b-residual-replicates", "asset - fitted", "asset - asset.mean()"),
    ("3a-change-interval", "later - earlier", "earlier - later"),
]  # fmt: skip
