"""Voting and peak finding as they are taught: bin the parameters, vote, take the fullest bins.

Points have shape (n, 2). Each axis of a grid is given as its bins' centres, evenly spaced and
rising. An accumulator has one row for each slope or angle.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats, Indices
from robustlib.hough.grids import edge_points, polar_grid


def tally(values: Floats, centers: Floats) -> Indices:
    """Count the values nearest to each bin's centre, ignoring those beyond the end bins.

    >>> tally(np.array([0.1, 1.8, 2.3, 7.0]), np.array([0.0, 1.0, 2.0]))
    array([1, 0, 2])
    """
    bins = np.floor((values - centers[0]) / (centers[1] - centers[0]) + 0.5)
    inside = (bins >= 0) & (bins < len(centers))
    return np.bincount(bins[inside].astype(int), minlength=len(centers))


def slope_intercept_votes(points: Floats, slopes: Floats, intercepts: Floats) -> Indices:
    """Count the points on each line y = a x + b. No bin can hold a vertical line.

    >>> points = np.array([[0, 1], [1, 2], [2, 3]])
    >>> slope_intercept_votes(points, slopes=np.arange(2), intercepts=np.arange(4))
    array([[0, 1, 1, 1],
           [0, 3, 0, 0]])
    """
    x, y = points.T
    return np.array([tally(y - slope * x, intercepts) for slope in slopes])


def polar_votes(points: Floats, angles: Floats, offsets: Floats) -> Indices:
    """Count the points on each line x cos θ + y sin θ = d, with θ in radians.

    >>> points = np.array([[2, 0], [2, 1], [2, 3]])
    >>> polar_votes(points, angles=np.radians([0, 90]), offsets=np.arange(4))
    array([[0, 0, 3, 0],
           [1, 1, 0, 1]])
    """
    x, y = points.T
    votes = np.zeros((len(angles), len(offsets)), dtype=int)
    for row, angle in enumerate(angles):
        votes[row] = tally(x * np.cos(angle) + y * np.sin(angle), offsets)
    return votes


def polar_peaks(votes: Indices, min_votes: int, reach: int = 5) -> Indices:
    """Return the (row, column) of each peak, fullest first, with shape (k, 2).

    Each peak silences the bins within `reach` rows and columns of it. The grid must be laid out
    as by `polar_grid`, so that the row after the last is the first, reversed: (θ + π, −d).

    >>> votes = np.array([[9, 0, 0, 0, 7], [0, 0, 0, 0, 0], [0, 0, 0, 0, 8]])
    >>> polar_peaks(votes, min_votes=5, reach=1).tolist()
    [[0, 0], [0, 4]]
    """
    angle_count, offset_count = votes.shape
    strong = np.argwhere(votes >= min_votes)
    fullest_first = strong[np.argsort(votes[votes >= min_votes], kind="stable")[::-1]]
    silenced = np.zeros(votes.shape, dtype=bool)
    peaks = []
    for row, column in fullest_first:
        if silenced[row, column]:
            continue
        peaks.append((row, column))
        for near in range(row - reach, row + reach + 1):
            middle = column if 0 <= near < angle_count else offset_count - 1 - column
            silenced[near % angle_count, max(middle - reach, 0) : middle + reach + 1] = True
    return np.array(peaks, dtype=int).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Accumulator:
    """`votes[i, j]` counts the pixels on the line with `angles[i]` and `offsets[j]`."""

    votes: Indices
    angles: Floats
    offsets: Floats

    def __repr__(self) -> str:
        return f"Accumulator(shape={self.votes.shape}, fullest={self.votes.max()})"


def hough_accumulator(
    edges: ArrayLike, *, angle_step: float = np.pi / 180, offset_step: float = 1.0
) -> Accumulator:
    """Return the votes that `hough_lines` starts from. The steps are in radians and pixels.

    >>> hough_accumulator(np.eye(30))
    Accumulator(shape=(180, 87), fullest=30)
    """
    points = edge_points(edges)
    angles, offsets = polar_grid(np.shape(edges), angle_step, offset_step)
    return Accumulator(polar_votes(points, angles, offsets), angles, offsets)
