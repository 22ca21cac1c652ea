"""The simplex method, specialised to least absolute deviations (Barrodale and Roberts, 1973).

Some best fit passes through p of the rows, its *basis*. Letting go of one of them frees the fit to
move along an edge, and the best place on an edge is a weighted median.
"""

from typing import NamedTuple

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.errors import FitError

FLAT = 1e-9  # a slope that may be mere rounding
NUDGE = 1e-250
PIVOTS_PER_COLUMN = 1000
FEWEST_TO_SAMPLE = 3000  # rows
REPAIRS = 3


class Vertex(NamedTuple):
    """A fit through p rows: their indices, how far the coefficients moved, and all residuals."""

    basis: Indices
    shift: Floats
    residuals: Floats


def break_ties(residuals: Floats, rng: np.random.Generator) -> Floats:
    """Nudge the rows that are fitted exactly to a random side, so that the search cannot cycle."""
    tied = (residuals == 0).nonzero()[0]
    if len(tied):
        residuals[tied] = rng.normal(0, NUDGE, len(tied))
    return residuals


def descend(A: Floats, b: Floats, rng: np.random.Generator, gentle: float = 0) -> Vertex:
    """Walk downhill from coefficients of 0, until no edge is steeper than `gentle`.

    The columns of A should be about orthonormal, so that slopes can be compared.
    """
    A, width = np.asfortranarray(A), A.shape[1]
    basis, edges = np.full(width, -1), np.eye(width)  # -1 is a place that no row has taken yet
    shift, force, residuals = np.zeros(width), np.empty(width), b.copy()
    for pivot in range(PIVOTS_PER_COLUMN * width):
        while not kernels.regression.turning.net_force(A.T, residuals, basis, force):
            break_ties(residuals, rng)
        pulls = edges.dot(force)
        gains = np.abs(pulls) - (basis >= 0)  # the row that is let go pulls back with force 1
        slopes = (gains - FLAT) / np.sqrt(np.vecdot(edges, edges))
        leaving = pivot if pivot < width else slopes.argmax()
        if pivot >= width and slopes[leaving] <= gentle:
            return Vertex(basis, shift, residuals)

        edge = edges[leaving] if pulls[leaving] > 0 else -edges[leaving]
        rates = A.dot(edge)
        entering = kernels.regression.turning.turning_row(
            residuals, rates, gains[leaving] - FLAT / 2, FLAT / len(A)
        )
        if entering < 0:  # a sample of the rows may say nothing about this direction
            continue
        distance = residuals[entering] / rates[entering]
        shift += distance * edge
        residuals -= distance * rates
        basis[leaving], edge = entering, edge / rates[entering]
        edges -= edges.dot(A[entering])[:, None] * edge
        edges[leaving] = edge
    raise FitError(f"lad did not converge in {PIVOTS_PER_COLUMN * width} steps")


def descend_on_sample(
    A: Floats, b: Floats, chances: Floats, rng: np.random.Generator
) -> tuple[Indices, Floats]:
    """Fit a sample, drawn with a chance for each row. Return its basis and coefficients."""
    sample = np.flatnonzero(rng.random(len(A)) < chances)
    weights = 1 / np.minimum(chances[sample], 1)
    gentle = 0.2 * (len(A) / len(sample)) ** 0.5  # a fifth of the slope that sampling brings in
    A, b = A.take(sample, axis=0) * weights[:, None], b[sample] * weights
    basis, shift, _ = descend(A, b, rng, gentle)
    return sample[basis], shift


def best_vertex(A: Floats, b: Floats, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """Return the best basis and its residuals, from few of the rows (Portnoy and Koenker, 1997).

    A sample's fit shows on which side of the best fit most rows lie. Those merge into one row.
    If none of them has changed sides afterwards, the answer is exact.
    """
    leverage = np.sqrt(np.einsum("ij,ij->i", A, A)) + NUDGE
    size = int(2 * A.shape[1] ** 0.5 * len(A) ** (2 / 3))
    while len(A) > max(2 * size, FEWEST_TO_SAMPLE):
        basis, shift = descend_on_sample(A, b, leverage * (size / 2 / leverage.sum()), rng)
        b = b - A @ shift
        for _ in range(REPAIRS):
            remoteness = np.abs(break_ties(b, rng)) / leverage
            remoteness[basis] = -1
            near, sides = remoteness.argpartition(size)[:size], np.sign(b)
            sides[near] = 0
            merged = np.vstack([A.take(near, axis=0), sides @ A]), np.append(b[near], sides @ b)
            found = descend(*merged, rng)
            if size in found.basis or -1 in found.basis:  # the near rows could not hold the fit
                break
            basis, b = near[found.basis], b - A @ found.shift
            b[near] = found.residuals[:-1]
            if (sides * b).min() >= 0:
                return basis, b
        # Ties can crowd the near rows, so part them by about the rounding that they already have.
        b += 1e-15 * np.abs(shift).max() * leverage * rng.uniform(-1, 1, len(b))
        size *= 2
    basis, _, residuals = descend(A, b, rng)
    return basis, residuals
