"""The 2D rigid map: a similarity, as in `similarity`, whose scale is 1."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula
from robustlib.kernels.geometries import affine, motions, similarity

PARAMETER_COUNT = affine.PARAMETER_COUNT
squared_error, normal_equations = affine.squared_error, affine.normal_equations
step = motions.rigid_step


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map nearest to the sample into `m`, unless its matches cannot all be inliers."""
    if is_solved := motions.keeps_distances(columns, sample) and similarity.solve(
        columns, sample, m
    ):
        motions.drop_scale(columns, sample, m)
    return is_solved
