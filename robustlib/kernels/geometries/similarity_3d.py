"""The 3D similarity: an affine map, as in `affine_3d`, whose A is a scaled rotation."""

import math

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import Vector, cross, dot, edge, too_low
from robustlib.kernels.compiling import formula
from robustlib.kernels.geometries import affine_3d, motions

PARAMETER_COUNT = affine_3d.PARAMETER_COUNT
squared_error, normal_equations = affine_3d.squared_error, affine_3d.normal_equations
step = motions.similarity_step


@formula
def axes(columns: Floats, sample: Indices, first_column: int) -> tuple[Vector, Vector, Vector]:
    """Return a triangle's first edge, its normal, and a vector perpendicular to both."""
    along = edge(columns, sample[0], sample[1], first_column)
    normal = cross(along, edge(columns, sample[0], sample[2], first_column))
    return along, normal, cross(along, normal)


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map that lays one triangle on the other into `m`, unless either is flat."""
    p, q = axes(columns, sample, 0), axes(columns, sample, 3)
    if dot(p[1], p[1]) == 0 or too_low(dot(q[1], q[1]), dot(q[0], q[0])):
        return False
    scale = math.sqrt(math.sqrt(dot(q[1], q[1]) / dot(p[1], p[1])))  # from the areas
    for entry in range(12):
        m[entry] = 0.0
    for axis in range(3):
        factor = scale / math.sqrt(dot(p[axis], p[axis]) * dot(q[axis], q[axis]))
        for i in range(3):
            for j in range(3):
                m[4 * i + j] += factor * q[axis][i] * p[axis][j]
    motions.send_centroid(columns, sample, m)
    return True
