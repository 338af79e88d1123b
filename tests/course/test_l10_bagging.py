import numpy as np


def nearest(combine=np.mean, original=False):
    """A bagged_nearest with no loop, right by default."""

    def bagged_nearest(x, y, x_new, B, rng):
        rows = rng.choice(len(x), (B, len(x)))
        position = ((x[rows] - x_new) ** 2).argmin(axis=1)
        return combine(y[position if original else rows[np.arange(B), position]])

    return bagged_nearest


def counts(resamples):
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in resamples])


def scored(votes, score=lambda misses: np.sqrt(np.nanmean(misses**2))):
    """An oob_error in which votes(times drawn) says which trees predict each row."""

    def oob_error(y, predictions, resamples):
        voting = np.where(votes(counts(resamples)), predictions, np.nan)
        return score(np.nanmean(voting, axis=0) - y)

    return oob_error


def unseen(times):
    return times == 0


def tree_by_tree(y, predictions, resamples):
    return np.sqrt(np.mean((predictions - y) ** 2, where=counts(resamples) == 0))


def simulated_share():
    return np.mean([len(set(r)) / 94 for r in np.random.default_rng(1).choice(94, (5000, 47))])


ANSWERS = {
    "copying_the_noise": [(17, True), (12 * 2**0.5, True), (12, "true curve"), (24, "Variances")],
    "bagged_nearest": [
        (nearest(), True),
        (nearest(np.median), "plain rule"),
        (nearest(original=True), "original `y`"),
        (lambda x, y, x_new, B, rng: rng.choice(y, B).mean(), "come apart"),
        (nearest(list), "a single number"),
        (lambda x, y, x_new, B, rng: nearest()(x, y, -99, B, rng), "needs `abs`"),
    ],
    "smaller_bags": [
        (simulated_share, True),
        (1 - np.exp(-0.5), True),
        (0.605, "does *not* see"),
        (0.632, "number of draws"),
        (0.316, "Half the draws"),
    ],
    "oob_error": [
        (scored(unseen), True),
        (scored(lambda times: times >= 0), "training error"),
        (scored(lambda times: times > 0), "*did* see"),
        (scored(unseen, lambda misses: np.nanmean(misses**2)), "root"),
        (scored(unseen, lambda misses: np.sqrt(np.mean(misses**2))), "NaN"),
        (scored(unseen, lambda misses: np.sqrt(np.nansum(misses**2) / len(misses))), "no error"),
        (tree_by_tree, "one by one"),
    ],
    "oob_leak": [("c", True), ("A", "raising `B`")],
    "enough_trees": [
        (next(B for B in range(1, 999) if 0.3 + 0.7 / B <= 1.05 * 0.3), True),
        (0.7 / 0.015, "whole number"),
        (14, "limit"),
        (67, "factor"),
    ],
}
