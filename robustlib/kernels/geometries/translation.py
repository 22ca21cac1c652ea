"""The 2D translation: an affine map, as in `affine`, whose A is the identity."""

from robustlib.kernels.geometries import affine, motions

PARAMETER_COUNT = affine.PARAMETER_COUNT
squared_error, normal_equations = affine.squared_error, affine.normal_equations
solve, step = motions.solve_shift, motions.shift_step
