"""The simplex method, specialised to least absolute deviations (Barrodale and Roberts, 1973).

Some best fit passes through p of the rows, its *basis*. Letting go of one of them frees the fit to
move along an edge, and the best place on an edge is a weighted median.
"""

from typing import NamedTuple

import numpy as np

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


def descend(A: Floats, b: Floats, rng: np.random.Generator) -> Vertex:
    """Walk downhill from coefficients of 0 to the best vertex. A's columns are near orthonormal."""
    width = A.shape[1]
    basis, edges = np.full(width, -1), np.eye(width)  # -1 is a place that no row has taken yet
    shift, residuals = np.zeros(width), b.copy()
    for pivot in range(PIVOTS_PER_COLUMN * width):
        held = basis[basis >= 0]
        residuals[held] = 1
        signs = np.sign(break_ties(residuals, rng))
        signs[held] = residuals[held] = 0
        pulls = edges @ (signs @ A)
        gains = np.abs(pulls) - (basis >= 0)  # the row that is let go pulls back with force 1
        if pivot < width:
            leaving = pivot
        elif gains.max() > FLAT:
            leaving = int(((gains - FLAT) / np.sqrt((edges * edges).sum(axis=1))).argmax())
        else:
            return Vertex(basis, shift, residuals)

        edge = edges[leaving] if pulls[leaving] > 0 else -edges[leaving]
        rates = A @ edge
        ahead = (signs * rates > FLAT / len(A)).nonzero()[0]
        if len(ahead) == 0:  # a sample of the rows may say nothing about this direction
            continue
        ahead = ahead[(residuals[ahead] / rates[ahead]).argsort()]
        lost = 2 * np.abs(rates[ahead]).cumsum()  # each row that the fit passes turns against it
        entering = ahead[min(lost.searchsorted(gains[leaving] - FLAT / 2), len(ahead) - 1)]
        distance = residuals[entering] / rates[entering]
        shift += distance * edge
        residuals -= distance * rates
        basis[leaving], edge = entering, edge / rates[entering]
        edges -= (edges @ A[entering])[:, None] * edge
        edges[leaving] = edge
    raise FitError(f"lad did not converge in {PIVOTS_PER_COLUMN * width} steps")


def descend_on_sample(
    A: Floats, b: Floats, chances: Floats, rng: np.random.Generator
) -> tuple[Indices, Floats]:
    """Fit a sample, drawn with a chance for each row. Return the basis and all residuals."""
    sample = np.flatnonzero(rng.random(len(A)) < chances)
    weights = 1 / np.minimum(chances[sample], 1)
    basis, shift, _ = descend(A[sample] * weights[:, None], b[sample] * weights, rng)
    return sample[basis], b - A @ shift


def best_vertex(A: Floats, b: Floats, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """Return the best basis and its residuals, from few of the rows (Portnoy and Koenker, 1997).

    A sample's fit shows on which side of the best fit most rows lie. Those merge into one row.
    If none of them has changed sides afterwards, the answer is exact.
    """
    leverage = np.sqrt(np.einsum("ij,ij->i", A, A)) + NUDGE
    size = int(A.shape[1] ** 0.5 * len(A) ** (2 / 3))
    while len(A) > max(3 * size, FEWEST_TO_SAMPLE):
        basis, b = descend_on_sample(A, b, leverage * (size / leverage.sum()), rng)
        for _ in range(REPAIRS):
            remoteness = np.abs(break_ties(b, rng)) / leverage
            remoteness[basis] = -1
            near, sides = remoteness.argpartition(size)[:size], np.sign(b)
            sides[near] = 0
            found = descend(np.vstack([A[near], sides @ A]), np.append(b[near], sides @ b), rng)
            if size in found.basis or -1 in found.basis:  # the near rows could not hold the fit
                break
            basis, b = near[found.basis], b - A @ found.shift
            b[near] = found.residuals[:-1]
            if (sides * b).min() >= 0:
                return basis, b
        size *= 2
    basis, _, residuals = descend(A, b, rng)
    return basis, residuals
