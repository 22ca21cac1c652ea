"""Score `ransac_many` on matches labelled by plane: `python -m benchmarks.planes DIR`.

DIR holds `.npz` files with `src`, `dst` and `label`, which is 0 for an outlier.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import robustlib as rl
from robustlib.arrays import Floats, Indices

THRESHOLDS, SEEDS = (1, 2, 3, 4), 5


def misclassified(src: Floats, dst: Floats, labels: Indices, threshold: float, seed: int) -> float:
    """Return the share of wrong labels, under the best pairing of found and true planes."""
    fits = rl.ransac_many(rl.Homography, src, dst, threshold=threshold, rng=seed)
    shared = np.array([np.bincount(labels, fit.inliers)[1:] for fit in fits])
    unclaimed = ~np.any([fit.inliers for fit in fits], axis=0)
    right = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return float(1 - (right + np.sum(unclaimed & (labels == 0))) / len(labels))


def main() -> None:
    """Print the mean share at each threshold."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    if not (pairs := [dict(np.load(path)) for path in parser.parse_args().folder.glob("*.npz")]):
        parser.error("DIR holds no .npz file")
    for threshold in THRESHOLDS:
        shares = [
            misclassified(pair["src"], pair["dst"], pair["label"], threshold, seed)
            for pair in pairs
            for seed in range(SEEDS)
        ]
        print(f"{threshold} px: {np.mean(shares):.1%}")


if __name__ == "__main__":
    main()
