"""What `irls` and `lmeds` return."""

from dataclasses import dataclass, field
from typing import Generic

from robustlib.arrays import Floats, Mask
from robustlib.model import ModelT


@dataclass(frozen=True, eq=False)
class Step(Generic[ModelT]):
    """One step of a trace: a model, and the weights and the scale that its residuals give."""

    model: ModelT
    weights: Floats = field(repr=False)
    scale: float


@dataclass(frozen=True, eq=False)
class ReweightedFit(Step[ModelT]):
    """An M-estimate.

    Attributes:
        model: The fitted model.
        weights: Shape (n,): `loss.weights(model.residuals(*data) / scale)`.
        scale: The scale σ of the residuals, in their units.
        converged: Whether the fit settled. It is False if the iterations ran out.
        iterations: How many weighted fits were made.
        trace: With `trace=True`, the start and then each fit. Otherwise empty.

    >>> from robustlib import Line, Tukey, irls
    >>> fit = irls(Line, [[0, 1], [4, 4], [5, -9], [8, 7], [12, 10]], loss=Tukey())
    >>> fit.converged, fit.weights.round(2)
    (True, array([1., 1., 0., 1., 1.]))
    """

    converged: bool
    iterations: int
    trace: tuple[Step[ModelT], ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class MedianFit(Generic[ModelT]):
    """The fit of a majority.

    Attributes:
        model: The least-squares fit of the inliers.
        inliers: A mask of shape (n,): the rows within 2.5 `scale` of `model`.
        scale: The MAD scale of the inliers' residuals, in their units.
        raw_model: The model of least median residual, before the refit.

    >>> from robustlib import Line, lmeds
    >>> lmeds(Line, [[0, 1], [4, 4], [5, -9], [8, 7], [12, 10]], rng=0).inliers
    array([ True,  True, False,  True,  True])
    """

    model: ModelT
    inliers: Mask
    scale: float
    raw_model: ModelT

    def __repr__(self) -> str:
        inliers = f"{self.inliers.sum()} of {len(self.inliers)}"
        return f"MedianFit(model={self.model!r}, inliers={inliers}, scale={self.scale:.6g})"
