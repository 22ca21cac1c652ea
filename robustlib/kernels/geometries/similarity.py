"""The 2D similarity: an affine map, as in `affine`, whose A is [[a, −b], [b, a]]."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import point
from robustlib.kernels.compiling import formula
from robustlib.kernels.geometries import affine, motions

PARAMETER_COUNT = affine.PARAMETER_COUNT
squared_error, normal_equations = affine.squared_error, affine.normal_equations
step = motions.similarity_step


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map through two matches into `m`. In complex numbers it is q = z p + t."""
    p, other_p = complex(*point(columns, sample[0])), complex(*point(columns, sample[1]))
    q, other_q = complex(*point(columns, sample[0], 2)), complex(*point(columns, sample[1], 2))
    if p == other_p or q == other_q:
        return False
    z = (other_q - q) / (other_p - p)
    t = q - z * p
    m[0], m[1], m[2], m[3], m[4], m[5] = z.real, -z.imag, t.real, z.imag, z.real, t.imag
    return True
