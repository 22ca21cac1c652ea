"""The 3D translation: an affine map, as in `affine_3d`, whose A is the identity."""

from robustlib.kernels.geometries import affine_3d, motions

PARAMETER_COUNT = affine_3d.PARAMETER_COUNT
squared_error, normal_equations = affine_3d.squared_error, affine_3d.normal_equations
solve, step = motions.solve_shift, motions.shift_step
