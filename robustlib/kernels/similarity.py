"""The 2D similarity: an affine map, as in `affine`, whose A is [[a, −b], [b, a]]."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels import affine
from robustlib.kernels.algebra import point
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = affine.PARAMETER_COUNT
squared_error = affine.squared_error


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


@helper
def normal_equations(m: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return the affine system, for a step that keeps m[4] = m[0] and m[1] = −m[3].

    Each dependent unknown is folded into its partner, and gets a copy of the partner's equation.
    """
    system = affine.normal_equations(m, columns, weights)
    for dependent, partner, sign in ((4, 0, 1.0), (1, 3, -1.0)):
        for i in range(7):
            system[partner, i] += sign * system[dependent, i]
            system[dependent, i] = 0.0
        for i in range(6):
            system[i, partner] += sign * system[i, dependent]
            system[i, dependent] = 0.0
    for dependent, partner, sign in ((4, 0, 1.0), (1, 3, -1.0)):
        system[dependent, dependent], system[dependent, partner] = 1.0, -sign
    return system
