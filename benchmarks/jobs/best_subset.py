"""The best subset of columns, on synthetic systems.

None of the peers has an exact solver. So one race is against trying every subset with NumPy, and
one against the best step of scikit-learn's greedy path, which may miss the optimum.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import orthogonal_mp

from benchmarks.racing import OURS, Race, race
from benchmarks.regressions import describe, excess_over, squares, system
from robustlib.arrays import Floats
from robustlib.regression.subsets import best_subset

LAM, CORRELATION = 1.0, 0.9
SIZES = [(100, 10), (1000, 16), (1000, 25)]
MOST_COLUMNS_TO_TRY_ALL = 16


def every_subset(A: Floats, b: Floats) -> Floats:
    """Solve the normal equations of all the subsets of each size in one call."""
    gram, moments, width = A.T @ A, b @ A, A.shape[1]
    coef, most = np.zeros(width), 0.0
    for size in range(1, width + 1):
        subsets = np.array(list(combinations(range(width), size)))
        grams = gram[subsets[:, :, None], subsets[:, None, :]]
        fits = np.linalg.solve(grams, moments[subsets, None])[:, :, 0]
        gains = np.vecdot(fits, moments[subsets]) - LAM * size
        if gains[best := gains.argmax()] > most:
            coef, most = np.bincount(subsets[best], fits[best], width).astype(float), gains[best]
    return coef


def greedy_path(A: Floats, b: Floats) -> Floats:
    """Return the step of orthogonal matching pursuit that has the least cost."""
    path = orthogonal_mp(A, b, n_nonzero_coefs=A.shape[1], return_path=True, precompute=True).T
    gains = path @ (b @ A) - LAM * np.count_nonzero(path, axis=1)
    return np.asarray(path[gains.argmax()])


def cost(A: Floats, b: Floats, coef: Floats) -> float:
    """Return what `best_subset` minimises."""
    return squares(A, b, coef) + LAM * int(np.count_nonzero(coef))


def run(_data: Path | None) -> Iterator[Race]:
    """Race up to the limit on columns."""
    for rows, width in SIZES:
        A, b = system(rows, width, used=width // 2, correlation=CORRELATION)
        peers = {"scikit-learn, greedy path": greedy_path}
        if width <= MOST_COLUMNS_TO_TRY_ALL:
            peers["NumPy, every subset"] = every_subset
        for name, peer in peers.items():
            yield race(
                "Best subset",
                describe(A, CORRELATION),
                {OURS: partial(best_subset, A, b, LAM), name: partial(peer, A, b)},
                accuracy=excess_over(partial(cost, A, b), best_subset(A, b, LAM)),
                measure="cost above robustlib's",
                target=None,
            )
