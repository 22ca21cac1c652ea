"""Homography RANSAC on SIFT matches, beside OpenCV.

Outside data are the files `homography/*.npz`, each with `src`, `dst`, `score`, the true matrix
`H`, and the images' `size_src` and `size_dst` as (width, height).
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import robustlib as rl
from benchmarks.matches import MatchSet, load_match_sets, warped_match_sets
from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats

THRESHOLD, CONFIDENCE, MAX_TRIALS, SEEDS = 3, 0.999, 10_000, 5
Estimator = Callable[[MatchSet, int], Floats | None]


def ours(matches: MatchSet, seed: int, *, scored: bool) -> Floats | None:
    """Run `ransac`. Sorting the scores and finding repeated points are part of its time."""
    try:
        return rl.ransac(
            rl.Homography,
            matches.src,
            matches.dst,
            threshold=THRESHOLD,
            confidence=CONFIDENCE,
            max_trials=MAX_TRIALS,
            scores=matches.score if scored else None,
            rng=seed,
        ).model.matrix
    except rl.FitError:
        return None


def opencv(matches: MatchSet, _seed: int, *, method: int) -> Floats | None:
    """Run one of OpenCV's methods. They take no seed, so only the order of the rows varies."""
    matrix, _ = cv2.findHomography(
        matches.src, matches.dst, method, THRESHOLD, maxIters=MAX_TRIALS, confidence=CONFIDENCE
    )
    return None if matrix is None else np.asarray(matrix)


def by_score(matches: MatchSet) -> MatchSet:
    """Sort the matches, as OpenCV's guided methods need."""
    return matches.take(matches.score.argsort())


def without_repeats(matches: MatchSet) -> MatchSet:
    """Keep the first match to each point of `dst`, which helps OpenCV."""
    return matches.take(np.sort(np.unique(matches.dst, axis=0, return_index=True)[1]))


def mean_average_accuracy(answers: list[tuple[MatchSet, Floats | None]]) -> float:
    """Return the share of the answers within t pixels of the truth, averaged over t = 1..10."""
    errors = np.array([matches.warp_error(matrix) for matches, matrix in answers])
    return float(np.mean([errors <= limit for limit in range(1, 11)]))


def run(data: Path | None) -> Iterator[Race]:
    """Race on all the sets at once, with scores and without."""
    sets = load_match_sets(data / "homography") if data else warped_match_sets()
    runs = [
        (matches.take(np.random.default_rng(seed).permutation(len(matches.src))), seed)
        for seed in range(SEEDS)
        for matches in sets
    ]

    def contestant(
        estimate: Estimator, prepare: Callable[[MatchSet], MatchSet] = lambda matches: matches
    ) -> Callable[[], object]:
        prepared = [(prepare(matches), seed) for matches, seed in runs]  # not timed
        return lambda: [(matches, estimate(matches, seed)) for matches, seed in prepared]

    magsac = partial(opencv, method=cv2.USAC_MAGSAC)
    fields = {
        "Homography, with scores": {
            OURS: contestant(partial(ours, scored=True)),
            "OpenCV RHO": contestant(partial(opencv, method=cv2.RHO), by_score),
            "OpenCV USAC_PROSAC": contestant(partial(opencv, method=cv2.USAC_PROSAC), by_score),
        },
        "Homography, no scores": {
            OURS: contestant(partial(ours, scored=False)),
            "OpenCV USAC_FAST": contestant(partial(opencv, method=cv2.USAC_FAST)),
            "OpenCV USAC_MAGSAC": contestant(magsac),
            "OpenCV USAC_MAGSAC, repeats removed": contestant(magsac, without_repeats),
        },
    }
    case = f"{len(sets)} sets, {'outside data' if data else 'warped photographs'}"
    for job, contestants in fields.items():
        yield race(
            job,
            case,
            contestants,
            accuracy=mean_average_accuracy,
            measure="mAA",
            target=3,
            calls=len(runs),
        )
