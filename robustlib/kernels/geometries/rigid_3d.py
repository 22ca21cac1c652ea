"""The 3D rigid map: a similarity, as in `similarity_3d`, whose scale is 1."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula
from robustlib.kernels.geometries import affine_3d, motions, similarity_3d

PARAMETER_COUNT = affine_3d.PARAMETER_COUNT
squared_error, normal_equations = affine_3d.squared_error, affine_3d.normal_equations
step = motions.rigid_step


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map nearest to the sample into `m`, unless its matches cannot all be inliers."""
    if is_solved := motions.keeps_distances(columns, sample) and similarity_3d.solve(
        columns, sample, m
    ):
        motions.drop_scale(columns, sample, m)
    return is_solved
