"""What RANSAC returns."""

from dataclasses import dataclass
from typing import Generic

import numpy as np

from robustlib.arrays import Floats, Indices, Mask
from robustlib.model import ModelT


def inlier_mask(model: ModelT, data: tuple[Floats, ...], threshold: float) -> Mask:
    """Tell which rows lie within the threshold of the model."""
    return np.abs(model.residuals(*data)) <= threshold


@dataclass(frozen=True, eq=False)
class Trial(Generic[ModelT]):
    """One step of a trace: the trial's number, from 1, the rows drawn, and what they led to.

    >>> from robustlib import Line, textbook_ransac
    >>> textbook_ransac(Line, [[0, 0], [1, 1]], threshold=1, trials=1, rng=0, trace=True).trace
    (Trial(1, sample=[0, 1], inliers=2),)
    """

    number: int
    sample: Indices
    model: ModelT
    inliers: Mask

    def __repr__(self) -> str:
        return f"Trial({self.number}, sample={self.sample.tolist()}, inliers={self.inliers.sum()})"


@dataclass(frozen=True, eq=False)
class Consensus(Generic[ModelT]):
    """A model and the data that agree with it.

    Attributes:
        model: The fitted model.
        inliers: A mask of shape (n,): the rows within the threshold of `model`.
        trials: How many samples were drawn, degenerate ones included.
        trace: The steps of the search if `trace=True` was given, and otherwise empty.

    >>> from robustlib import Line, ransac
    >>> fit = ransac(Line, [[k, 2 * k] for k in range(5)] + [[9, 0]], threshold=0.1, rng=0)
    >>> fit.inliers
    array([ True,  True,  True,  True,  True, False])
    """

    model: ModelT
    inliers: Mask
    trials: int
    trace: tuple[Trial[ModelT], ...] = ()

    def __repr__(self) -> str:
        inliers = f"{self.inliers.sum()} of {len(self.inliers)}"
        return f"Consensus(model={self.model!r}, inliers={inliers}, trials={self.trials})"
