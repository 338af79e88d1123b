"""Solving thousands of small regressions at once."""

import numpy as np

SINGULAR = 1e-11  # a pivot below this is 0: in the basis Q, those of the sample itself are 1


def solve(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From matrices [[XᵀX, Xᵀy], [yᵀX, yᵀy]] stacked along the last axis, which it overwrites:
    (XᵀX)⁻¹, the coefficients and the residual sum of squares. All are NaN if XᵀX is singular.

    >>> [each.item() for each in solve(np.array([[[2.0], [6.0]], [[6.0], [20.0]]]))]
    [0.5, 3.0, 2.0]
    """
    p = len(A) - 1
    if p > 16:  # LAPACK takes one matrix at a time, and stops at a singular one: so nudge them
        inverse = np.linalg.inv(A[:p, :p].T + SINGULAR / 100 * np.eye(p))
        inverse[abs(np.einsum("rii->ri", inverse)).max(axis=1) > 1 / SINGULAR] = np.nan
        params = np.einsum("rij,jr->ir", inverse, A[:p, p])
        return inverse.T, params, A[p, p] - (params * A[:p, p]).sum(axis=0)
    for j in range(p):  # Gauss-Jordan elimination, on all the matrices together
        pivot = np.where(A[j, j] < SINGULAR, np.nan, A[j, j])
        column = A[:, j].copy()
        A[:, j] = 0
        A[j, j] = 1
        row = A[j] / pivot
        A -= column[:, None] * row
        A[j] = row
    return A[:p, :p], A[:p, p], A[p, p]
