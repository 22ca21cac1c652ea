"""What matching gives: pairs of points, and the residuals between them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.robust.scale import floored_scale

Metric: TypeAlias = Literal["plane", "point"]


@dataclass(eq=False)
class Pairs:
    """m points, and what each was matched to: a view of the `pairing` kernels' table."""

    table: Floats
    count: int
    dimension: int
    metric: Metric
    rounding: float  # a distance that rounding alone can produce

    def _vectors(self, row: int) -> Floats:
        return self.table[row : row + self.dimension, : self.count].T

    @property
    def points(self) -> Floats:
        """The (m, d) points."""
        return self._vectors(kernels.registration.pairing.POINT)

    @property
    def targets(self) -> Floats:
        """The (m, d) nearest points of the scan."""
        return self._vectors(kernels.registration.pairing.TARGET)

    @property
    def normals(self) -> Floats:
        """The (m, d) normals of the tangent planes at the targets."""
        return self._vectors(kernels.registration.pairing.NORMAL)

    @property
    def radii(self) -> Floats:
        """The (m,) radii of the patches that those planes were fitted to."""
        return self.table[kernels.registration.pairing.RADIUS, : self.count]

    @property
    def flat(self) -> Floats:
        """For each of those patches, 1 if it is flat and 0 if not."""
        return self.table[kernels.registration.pairing.FLAT, : self.count]

    @property
    def distances(self) -> Floats:
        """The (m,) distances to the targets."""
        return np.asarray(np.linalg.norm(self.points - self.targets, axis=1))

    @property
    def heights(self) -> Floats:
        """The (m,) distances to the tangent planes."""
        return self.table[kernels.registration.pairing.HEIGHT, : self.count]

    @property
    def indices(self) -> Indices:
        """Which of the points that were offered these are."""
        return self.table[kernels.registration.pairing.INDEX, : self.count].astype(np.intp)

    @property
    def residuals(self) -> Floats:
        """The heights or the distances, as the metric has it."""
        return self.heights if self.metric == "plane" else self.distances

    def noise(self) -> float:
        """Return the MAD scale of the residuals, which is never below rounding."""
        return floored_scale(self.residuals, self.rounding)
