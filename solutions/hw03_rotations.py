# %% [markdown]
# # Homework 3: Rotations
#
# The clay rabbit has fallen over again. This time your own functions will work out how it lies,
# film it getting up, and find which way it faces on a turntable. On the way you will meet three
# jobs that every robot, drone and game engine must do: aim, interpolate and average rotations.
#
# **100 points, two to three hours, after lecture 04.** No task needs another, so take them in any
# order.
#
# - Put your code in place of `raise NotImplementedError()`, and run the check under it. The hidden
#   tests ask only for what the task states.
# - Input is valid, and holds floats. Do not change the arrays that you receive.
# - NumPy, with its `svd` and `eigh`, is all you need. Ready-made rotations earn nothing: those of
#   `robustlib`, SciPy's `Rotation`, `Slerp` and Procrustes functions, and scikit-image's
#   transforms.
# - The two **open-book** tasks were shown in the lecture. See how far you get without looking.
#
# A quaternion is an array of shape `(4,)`, **scalar first**. Since $q$ and $-q$ are the same
# rotation, you may be given either, and may return either. Points are rows, and angles are in
# radians, by the right-hand rule.

# %% given="setup"
import numpy as np
from scipy.linalg import expm

import robustlib as rl
from coursekit.checker import Checker, assert_tuple
from robustlib import DegenerateError, figures  # noqa: F401, RUF100
from robustlib.datasets.scans import bunny
from robustlib.figures.rotations import solids
from robustlib.models.conditioning import centre, negligible  # noqa: F401, RUF100

checker = Checker(
    rules_out=[
        "robustlib.rotations",
        "robustlib.models.maps",
        "scipy.linalg._procrustes",
        "scipy.spatial._geometric_slerp",
        "scipy.spatial._procrustes",
        "scipy.spatial.transform",
        "skimage.transform._geometric",
    ]
)

# %% [markdown]
# The checks build their examples with these helpers. You may use them too.


# %% given="helpers"
def unit(vectors):
    """Scale a vector, or each row of a matrix, to length 1."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def quaternion_about(axis, angle):
    """The unit quaternion of a turn about an axis of any length."""
    return np.append(np.cos(angle / 2), np.sin(angle / 2) * unit(np.asarray(axis)))


def matrix_about(axis, angle):
    """The (3, 3) matrix of the same turn."""
    return expm(angle * np.cross(np.eye(3), unit(np.asarray(axis))))


def angle_between(q, other):
    """The angle, from 0 to π, of the turn that leads from one rotation to another."""
    return 4 * np.arcsin(min(np.linalg.norm(q - other), np.linalg.norm(q + other)) / 2)


def assert_array(value, shape, meaning):
    """Require a finite array of some shape."""
    assert isinstance(value, np.ndarray) and value.shape == shape, (
        f"Return {meaning} as an array of shape {shape}."
    )
    assert np.isfinite(value).all(), (
        f"There is a NaN in {meaning}. Did you divide by 0, or give arccos more than 1?"
    )


def assert_unit_quaternion(q):
    """Require an array of shape (4,) and length 1."""
    assert_array(q, (4,), "the quaternion")
    assert abs(np.linalg.norm(q) - 1) < 1e-6, "A rotation's quaternion must have length 1."


# %% [markdown]
# ## Task 1. Rotate by a quaternion
#
# Given a unit quaternion $q$, return $q\,(0, p)\,q^*$, without its scalar part, for every point
# $p$. The points have shape `(n, 3)`, or `(3,)` for a single one, and the result has the same
# shape.
#
# <details><summary>Hint: the product</summary>
#
# $(a, v)\,(b, v') = (ab - v \cdot v', \; av' + bv + v \times v')$. Write it as a small function
# inside yours, and check that $ij = k$.
#
# </details>
# <details><summary>Hint: one point or many</summary>
#
# `np.cross` works along the last axis, and `points[..., 0]` indexes it, whatever the shape.
#
# </details>

# %% task="quaternion_rotate" open_book=true
from robustlib.rotations.algebra import quaternion_rotate  # noqa: E402


# %% test="visible" points=3
@checker
def test_quarter_turn_about_z():
    turned = quaternion_rotate(quaternion_about([0, 0, 1], np.pi / 2), np.array([[1.0, 2, 3]]))
    assert_array(turned, (1, 3), "the points")
    assert not np.allclose(turned, [2, -1, 3]), (
        "You turned the wrong way. It is q p q*, not q* p q."
    )
    assert np.allclose(turned, [-2, 1, 3]), (
        f"(1, 2, 3) should go to (−2, 1, 3), not {turned[0].round(2)}. "
        "The scalar comes first, and q must act on both sides."
    )


# %% test="hidden" points=5
@checker
def test_any_axis_and_either_sign():
    rng = np.random.default_rng(31)
    for count in 1, 3, 4, 20:
        axis, angle, points = rng.normal(size=3), rng.uniform(0.3, 6), rng.normal(size=(count, 3))
        for sign in 1, -1:
            turned = quaternion_rotate(sign * quaternion_about(axis, angle), points.copy())
            assert_array(turned, points.shape, "the points")
            assert np.allclose(turned, points @ matrix_about(axis, angle).T), (
                "The points are wrong for a slanted axis. Check each term of the product."
            )


# %% test="hidden" points=2
@checker
def test_single_point_and_untouched_input():
    q, point = quaternion_about([1, -2, 2], 2.0), np.array([0.5, 4, -1])
    q_given, point_given = q.copy(), point.copy()
    turned = quaternion_rotate(q_given, point_given)
    assert_array(turned, (3,), "a single point")
    assert np.allclose(turned, matrix_about([1, -2, 2], 2.0) @ point), "A single point goes astray."
    assert np.array_equal(q, q_given) and np.array_equal(point, point_given), (
        "You changed your input. Conjugate a copy of q."
    )


# %% [markdown]
# ## Task 2. Procrustes
#
# `src` and `dst` have shape `(n, d)`, for any $d \ge 2$, and `weights` has shape `(n,)`. No weight
# is negative. Return the rotation matrix $R$, of shape `(d, d)`, and the shift $t$, of shape
# `(d,)`, that minimise
#
# $$\sum_i w_i \, \|Rp_i + t - p'_i\|^2,$$
#
# where $p_i$ is a row of `src` and $p'_i$ is its partner in `dst` (the docstring calls it q). $R$
# must never be a reflection, even if one would fit better. You may assume that there is only one
# best rotation.
#
# <details><summary>Hint: the steps</summary>
#
# Weighted centroids; the cross-covariance of the centred points; its SVD; the determinant
# correction; the translation.
#
# </details>
# <details><summary>Hint: NumPy's SVD</summary>
#
# `np.linalg.svd` returns $V^\top$, not $V$, and puts the smallest singular value last. The singular
# vectors are the *columns* of $U$.
#
# </details>

# %% task="procrustes" open_book=true
from robustlib.models.maps import procrustes  # noqa: E402


# %% test="visible" points=3
@checker
def test_recovers_an_exact_motion():
    src = np.random.default_rng(0).normal(5, 1, size=(8, 3))
    truth = matrix_about([1, 2, 3], 1.0)
    result = procrustes(src, src @ truth.T + (4, -7, 1), np.ones(8))
    assert_tuple(result, "R", "t")
    assert_array(result[0], (3, 3), "R")
    assert_array(result[1], (3,), "t")
    assert not np.allclose(result[0], truth.T), "Your R is transposed: it carries dst to src."
    assert np.allclose(result[0], truth), (
        "R is wrong. Centre both sets, and mind that svd gives Vᵀ."
    )
    assert np.allclose(result[1], (4, -7, 1)), (
        "R is right. For t, rotate the centroid of src first."
    )


# %% test="hidden" points=5
@checker
def test_weights_in_any_dimension():
    rng = np.random.default_rng(32)
    for d in 2, 3, 5:
        skew, src, weights = rng.normal(size=(d, d)), rng.normal(3, 2, (30, d)), rng.random(30) ** 3
        dst = src @ expm(skew - skew.T) + rng.normal(-2, 0.5, (30, d))
        R, t = procrustes(src.copy(), dst.copy(), weights.copy())
        assert_array(R, (d, d), "R")
        assert np.allclose(R.T @ R, np.eye(d)), "R is not orthogonal."
        errors = weights[:, None] * (src @ R.T + t - dst)
        assert np.allclose(errors.sum(axis=0), 0, atol=1e-6), (
            "Another t fits better. Use the weighted centroids."
        )
        torque = errors.T @ src @ R.T
        assert np.allclose(torque, torque.T, atol=1e-6) and np.abs(errors).max() < 3, (
            "Another R fits better. Each pair enters the cross-covariance with its weight, once."
        )


# %% test="hidden" points=6
@checker
def test_never_a_reflection():
    rng = np.random.default_rng(33)
    for _ in range(6):
        pose, truth = (matrix_about(rng.normal(size=3), rng.uniform(1, 3)) for _ in range(2))
        box = np.vstack([np.diag([5, 3, 0.4]), -np.diag([5, 3, 0.4])])
        for relief in -1, 0, 1:  # mirrored, flat and true to life
            R, _ = procrustes(box @ pose.T, box * (1, 1, relief) @ (truth @ pose).T, np.ones(6))
            assert np.linalg.det(R) > 0, "det R = −1: a reflection. Add the determinant correction."
            assert np.allclose(R, truth), (
                "R is a rotation, but not the best. Flip only the weakest singular direction, "
                "and only if the determinant is negative."
            )


# %% [markdown]
# ## Task 3. Aim one direction at another
#
# A drone's accelerometer reports which way is down. To level the drone, we want the rotation that
# takes one direction to another. Many do, since we could add any spin about the target.
#
# Return the unit quaternion of the one with the **smallest angle** that turns the direction of `a`
# into the direction of `b`. Both have shape `(3,)` and any length but 0. They may be parallel, or
# exactly opposite; then any of the smallest rotations will do. Be right to $10^{-6}$ radians, also
# when they are only *nearly* parallel or opposite.
#
# <details><summary>Hint: the usual case</summary>
#
# The shortest way stays in the plane of `a` and `b`. Which axis is that? `np.arctan2` finds an
# angle from its sine and cosine, even if both are multiplied by the same positive number.
#
# </details>
# <details><summary>Hint: opposite directions</summary>
#
# A half turn about any axis perpendicular to `a` will do. Crossing `a` with a fixed vector gives
# one, unless `a` happens to lie along that vector. And rounding can leave the cross product of
# opposite vectors tiny, but not 0. Test its length, and not the dot product: `np.isclose` takes the
# cosine of 179.8° for −1.
#
# </details>


# %% task="turn_between"
def turn_between(a, b):
    """Return the unit quaternion of the smallest rotation from the direction of a to that of b."""
    start, goal = unit(a), unit(b)
    normal = np.cross(start, goal)
    sine = np.linalg.norm(normal)
    if sine < 1e-8:  # along one line, so every perpendicular axis is as good
        normal = np.cross(start, np.eye(3)[np.abs(start).argmin()])
    return quaternion_about(normal, np.arctan2(sine, start @ goal))


# %% test="visible" points=3
@checker
def test_from_x_to_y():
    q = turn_between(np.array([2.0, 0, 0]), np.array([0, 3.0, 0]))
    assert_unit_quaternion(q)
    assert angle_between(q, quaternion_about([0, 0, -1], np.pi / 2)) > 0.01, (
        "That turns b into a. Mind the order in the cross product."
    )
    assert angle_between(q, quaternion_about([0, 0, 1], np.pi / 2)) < 1e-6, (
        "From x to y is a quarter turn about z. A quaternion holds half the angle."
    )


# %% test="hidden" points=5
@checker
def test_acute_and_obtuse_at_any_length():
    rng = np.random.default_rng(34)
    for angle, length in (0.4, 1), (1.2, 30), (2.0, 0.2), (3.0, 1e-9):
        a = length * rng.normal(size=3)
        axis = np.cross(a, rng.normal(size=3))
        q = turn_between(a, rng.uniform(2, 5) * matrix_about(axis, angle) @ a)
        assert_unit_quaternion(q)
        assert angle_between(q, quaternion_about(axis, angle)) < 2e-6, (
            "That is not the smallest turn from a to b. The vectors may have any length, "
            "and the angle may be anything from 0 to π."
        )


# %% test="hidden" points=5
@checker
def test_parallel_and_opposite():
    for a in [*np.eye(3), np.ones(3), *np.random.default_rng(35).normal(size=(6, 3))]:
        q = turn_between(a.copy(), 3 * a)
        assert_unit_quaternion(q)
        assert np.linalg.norm(q[1:]) < 1e-6, "Parallel directions need no turn at all."
        q = turn_between(a.copy(), -3 * a)
        assert_unit_quaternion(q)
        assert abs(q[0]) < 1e-6 and abs(q[1:] @ unit(a)) < 1e-6, (
            "Opposite directions need a half turn about an axis perpendicular to them."
        )
    a, axis = np.array([2.0, -1, 2]), np.array([1.0, 4, 1])
    for angle in 1e-4, 3.1414:
        q = turn_between(a.copy(), matrix_about(axis, angle) @ a)
        assert_unit_quaternion(q)
        assert angle_between(q, quaternion_about(axis, angle)) < 2e-6, (
            "Nearly parallel or opposite directions still have one best turn. Keep your special "
            "cases for unit vectors whose cross product is shorter than about 1e-8."
        )


# %% [markdown]
# ## Task 4. The rotations in between
#
# An animator gives you two poses, the unit quaternions `start` and `end`. Return the pose reached
# after the share `t` of the way, $0 \le t \le 1$, when turning **at constant speed, about a fixed
# axis, the short way round**. This is *spherical linear interpolation*, or slerp.
#
# So if the poses are an angle $\alpha$ apart, yours is $t\alpha$ from `start` and $(1 - t)\alpha$
# from `end`, to $10^{-6}$ radians. The two poses may be the same.
#
# <details><summary>Hint: a picture</summary>
#
# Unit quaternions lie on a sphere in four dimensions, and you must walk along a great circle. The
# two quaternions span its plane. Find a unit vector in that plane perpendicular to `start`, and
# you are back to $\cos$ and $\sin$.
#
# </details>
# <details><summary>Hint: the short way</summary>
#
# `end` and `-end` are the same pose, but one of them is nearer to `start`. The dot product says
# which.
#
# </details>


# %% task="slerp"
def slerp(start, end, t):
    """Return the unit quaternion at the share t of the shortest steady turn from start to end."""
    nearer = end if start @ end >= 0 else -end
    arc = angle_between(start, nearer) / 2
    if arc < 1e-9:
        return start.copy()
    return (np.sin((1 - t) * arc) * start + np.sin(t * arc) * nearer) / np.sin(arc)


# %% test="visible" points=3
@checker
def test_a_quarter_of_the_way():
    q = slerp(quaternion_about([0, 1, 0], 0), quaternion_about([0, 1, 0], np.radians(160)), 0.25)
    assert_unit_quaternion(q)
    degrees = np.degrees(angle_between(q, quaternion_about([0, 1, 0], 0)))
    assert abs(degrees - 120) > 1, "You began at the wrong end: t = 0 is `start`."
    assert angle_between(q, quaternion_about([0, 1, 0], np.radians(40))) < 1e-6, (
        f"A quarter of 160° about y is 40° about y; you turned {degrees:.1f}°. "
        "Equal steps along a chord are not equal steps along its arc."
    )


# %% test="hidden" points=5
@checker
def test_constant_speed():
    rng = np.random.default_rng(36)
    for start, end in unit(rng.normal(size=(8, 2, 4))):
        end = end * np.sign(start @ end)
        for t in 0.0, rng.random(), 1.0:
            q, whole = slerp(start.copy(), end.copy(), t), angle_between(start, end)
            assert_unit_quaternion(q)
            parts = angle_between(start, q), angle_between(q, end)
            assert np.allclose(parts, (t * whole, (1 - t) * whole), atol=2e-6), (
                "Between general poses, yours is not at the share t of the turn."
            )


# %% test="hidden" points=4
@checker
def test_the_short_way_round():
    for axis, first, last in ([1, 2, 0], 0.2, 6.0), ([3, -1, 1], -2.0, 2.5):
        q = slerp(quaternion_about(axis, first), quaternion_about(axis, last), 0.3)
        assert_unit_quaternion(q)
        assert (
            angle_between(q, quaternion_about(axis, 0.7 * first + 0.3 * (last - 2 * np.pi))) < 2e-6
        ), "You missed the short way round. If the dot product is negative, negate one end first."


# %% test="hidden" points=3
@checker
def test_equal_and_nearly_equal_poses():
    for pose in [np.eye(4)[0], *unit(np.random.default_rng(37).normal(size=(20, 4)))]:
        for sign in 1, -1:
            q = slerp(pose.copy(), sign * pose, 0.4)
            assert_unit_quaternion(q)
            assert angle_between(q, pose) < 2e-6, "Between equal poses, stay where you are."
    q = slerp(quaternion_about([1, 1, 0], 1), quaternion_about([1, 1, 0], 1.001), 0.5)
    assert angle_between(q, quaternion_about([1, 1, 0], 1.0005)) < 2e-6, (
        "Poses that are merely close must still be interpolated."
    )


# %% [markdown]
# ## Task 5. The mean of rotations
#
# Several sensors each report the same pose, with noise. `quaternions` has shape `(n, 4)`, one unit
# quaternion $q_i$ in each row, and `weights` has shape `(n,)`, none negative. Return the unit
# quaternion $q$ that minimises
#
# $$\sum_i w_i \sin^2\frac{\alpha_i}{2},$$
#
# where $\alpha_i$ is the angle between the rotations $q$ and $q_i$. For small angles this is least
# squares. The answer must be the exact minimiser, to $10^{-6}$ radians, even if the rotations are
# far apart. You may assume that only one rotation is best.
#
# <details><summary>Hint: get rid of the angles</summary>
#
# As vectors of four numbers, $|q \cdot q_i| = \cos(\alpha_i / 2)$. Rewrite the cost with that.
#
# </details>
# <details><summary>Hint: a familiar shape</summary>
#
# $(q \cdot q_i)^2 = q^\top (q_i q_i^\top)\, q$. What did the lecture do with a quadratic form in a
# unit vector? `np.linalg.eigh` sorts its eigenvalues upwards.
#
# </details>


# %% task="mean_rotation"
def mean_rotation(quaternions, weights):
    """Return the unit quaternion that is the weighted mean of (n, 4) unit quaternions."""
    scatter = (weights * quaternions.T) @ quaternions
    return np.linalg.eigh(scatter).eigenvectors[:, -1]


# %% test="visible" points=3
@checker
def test_either_side_of_a_half_turn():
    readings = np.array([quaternion_about([1, 2, 2], np.radians(angle)) for angle in (170, -170)])
    q = mean_rotation(readings, np.ones(2))
    assert_unit_quaternion(q)
    assert abs(q[0]) < 0.99, "The mean of 170° and −170° is 180°, not 0°. Signs must not matter."
    assert angle_between(q, quaternion_about([1, 2, 2], np.pi)) < 1e-6, (
        "The mean of 170° and −170° is a half turn about the same axis. "
        "Take the column of the largest eigenvalue."
    )


# %% test="hidden" points=5
@checker
def test_signs_do_not_matter():
    rng = np.random.default_rng(38)
    for count in 1, 4, 50:
        truth = unit(rng.normal(size=4))
        readings = unit(truth + rng.normal(0, 0.03, (count, 4)))
        q = mean_rotation(readings.copy(), np.ones(count))
        assert_unit_quaternion(q)
        assert angle_between(q, truth) < 0.3, "The mean of a tight cluster lies outside it."
        flipped = mean_rotation(readings * (-1) ** np.arange(count)[:, None], np.ones(count))
        assert angle_between(q, flipped) < 2e-6, "Negating a quaternion must not move the mean."


# %% test="hidden" points=7
@checker
def test_no_neighbour_costs_less():
    rng = np.random.default_rng(39)
    for count in 3, 4, 7, 30:
        readings, weights = unit(rng.normal(size=(count, 4))), rng.uniform(0.1, 5, count)
        q = mean_rotation(readings.copy(), weights.copy())
        assert_unit_quaternion(q)
        rivals = unit(q + np.vstack([rng.normal(0, step, (100, 4)) for step in (1e-4, 10)]))
        costs = (1 - (np.vstack([unit(q), rivals]) @ readings.T) ** 2) @ weights
        assert costs[0] <= costs.min() + 1e-11, (
            "Another rotation costs less. Use each weight once, and solve the problem exactly: "
            "a normalised average is only an approximation."
        )


# %% [markdown]
# ## Question 1. Why not just average?
#
# 1. From the product rule, show that $|q \cdot q_i| = \cos(\alpha_i / 2)$, where $\alpha_i$, from 0
#    to $\pi$, is the angle of the rotation $q_i q^*$ that leads from $q$ to $q_i$.
# 2. A classmate averages rotation *matrices*, entry by entry. Give two rotations whose average is
#    not a rotation.
# 3. They repair it by taking the rotation $R$ that is nearest to the average $\bar R$, in the
#    Frobenius norm. Show that this is a problem that the lecture has solved.

# %% [markdown] written="averaging" points=7
# **Model answer.**
#
# 1. With $q_i = (a, v)$ and $q^* = (b, -v')$, the scalar part of $q_i q^*$ is $ab + v \cdot v'$,
#    which is $q \cdot q_i$. Up to its sign, the scalar part of a unit quaternion is the cosine of
#    half its angle, and that cosine is not negative for angles up to $\pi$.
# 2. The identity and a half turn about $z$ average to $\operatorname{diag}(0, 0, 1)$, which
#    flattens space onto a line.
# 3. $\|R - \bar R\|_F^2 = 3 + \|\bar R\|_F^2 - 2 \operatorname{tr}(R^\top \bar R)$. So we maximise
#    $\operatorname{tr}(R^\top C)$ with $C = \bar R$, by the corrected SVD or by Horn's eigenvector.
#
# **Rubric.** Part 1: the scalar part, 2; the half angle and the sign, 1. Part 2: any valid pair, 1.
# Part 3: the expansion with its constant terms, 2; naming $C$ and a method, 1.

# %% [markdown]
# ## Task 6. When the axis is known
#
# A scanner that stands level can only have turned about the vertical. Knowing that leaves one angle
# to find in place of three, and so less room for noise.
#
# `src` and `dst` have shape `(n, 3)`. `axis` has shape `(3,)`, any direction, and any length but 0.
# Return the angle $\alpha$, as a float from $-\pi$ to $\pi$, and the shift $t$, of shape `(3,)`,
# that minimise
#
# $$\sum_i \|R_\alpha \, p_i + t - p'_i\|^2,$$
#
# where $R_\alpha$ turns by $\alpha$ about `axis`. The shift is free in all three directions. There
# may be only two points, and you may assume that only one angle is best.
#
# <details><summary>Hint: what carries over</summary>
#
# The lecture's argument for $t$, and for maximising $\sum_i \tilde p'_i \cdot R \tilde p_i$, never
# used that $R$ was free. But fitting a free rotation and then reading off an angle is *not*
# optimal.
#
# </details>
# <details><summary>Hint: one unknown</summary>
#
# Put Rodrigues' formula into that sum. It becomes a constant plus $A\cos\alpha + B\sin\alpha$,
# which is the dot product of $(A, B)$ with a unit vector.
#
# </details>


# %% task="fit_about_axis"
def fit_about_axis(src, dst, axis):
    """Return the angle about `axis` and the shift that best carry (n, 3) src onto dst."""
    u = unit(axis)
    before, after = src - src.mean(axis=0), dst - dst.mean(axis=0)
    across = before - np.outer(before @ u, u)
    angle = float(np.arctan2(np.sum(after * np.cross(u, before)), np.sum(after * across)))
    return angle, dst.mean(axis=0) - matrix_about(u, angle) @ src.mean(axis=0)


# %% test="visible" points=4
@checker
def test_a_turntable():
    src = np.random.default_rng(0).normal(2, 1, size=(6, 3))
    dst = src @ matrix_about([0, 0, 1], 0.5).T + (1, 2, 3)
    result = fit_about_axis(src, dst, np.array([0, 0, 1.0]))
    assert_tuple(result, "the angle", "t")
    angle, t = result
    assert isinstance(angle, float), f"Return the angle as a float, not as {type(angle).__name__}."
    assert abs(angle + 0.5) > 0.01, "The angle has the wrong sign. Turn src towards dst."
    assert abs(angle - 0.5) < 1e-6, (
        f"The angle is 0.5, not {angle:.3f}. Centre both sets; drop the parts along the axis."
    )
    assert_array(t, (3,), "t")
    assert np.allclose(t, (1, 2, 3)), "The angle is right. For t, rotate the centroid of src first."


# %% test="hidden" points=7
@checker
def test_slanted_axes_and_large_angles():
    rng = np.random.default_rng(40)
    for count, truth in (2, 1.0), (3, -2.5), (12, 3.0), (40, -0.2):
        src, axis, shift = rng.normal(3, 1, (count, 3)), rng.normal(0, 4, 3), rng.normal(0, 5, 3)
        angle, t = fit_about_axis(
            src.copy(), src @ matrix_about(axis, truth).T + shift, axis.copy()
        )
        assert abs(angle - truth) < 1e-6, (
            "An exact motion was missed. The axis may have any direction and length, "
            "and the angle may lie in any quadrant, from −π to π."
        )
        assert np.allclose(t, shift, atol=1e-5), "The shift is wrong for a slanted axis."


# %% test="hidden" points=7
@checker
def test_least_squares_under_noise():
    rng = np.random.default_rng(41)
    for _ in range(5):
        src, axis = rng.normal(1, (1, 2, 4), (10, 3)), unit(rng.normal(size=3))
        dst = src @ matrix_about(axis, rng.uniform(-1, 1)).T + rng.normal(2, 0.8, (10, 3))
        angle, t = fit_about_axis(src.copy(), dst.copy(), axis.copy())
        errors = [src @ matrix_about(axis, angle + step).T - dst for step in (0, 1e-4, -1e-4)]
        assert np.argmin([error.var(axis=0).sum() for error in errors]) == 0, (
            "A nearby angle fits noisy points better. Minimise the stated cost itself: "
            "neither an average of angles nor a free rotation does that."
        )
        assert np.allclose(errors[0].mean(axis=0), -t), "Under noise, t must join the centroids."


# %% [markdown]
# ## Question 2. What the axis buys
#
# 1. Derive the angle of Task 6, starting from the centred cost.
# 2. Show that the angle does not change if any of the points of `dst` slide along the axis.
# 3. A free rotation needs three points that are not on a line. What is the least that Task 6 needs,
#    and when is that not enough?

# %% [markdown] written="known_axis" points=8
# **Model answer.**
#
# 1. Lengths are kept, so we maximise $\sum_i \tilde p'_i \cdot R_\alpha \tilde p_i$. By Rodrigues'
#    formula, for a unit axis $u$, that is a constant plus $A\cos\alpha + B\sin\alpha$, with
#    $A = \sum_i \tilde p'_i \cdot \tilde p_{i\perp}$ and
#    $B = \sum_i \tilde p'_i \cdot (u \times \tilde p_i)$. This dot product is largest when
#    $(\cos\alpha, \sin\alpha)$ points along $(A, B)$, so $\alpha = \operatorname{atan2}(B, A)$.
# 2. Sliding adds a multiple of $u$ to each centred point of `dst`. Both $\tilde p_{i\perp}$ and
#    $u \times \tilde p_i$ are perpendicular to $u$, so neither $A$ nor $B$ changes.
# 3. Two points. They fail if the line through them is parallel to the axis: then every
#    $\tilde p_{i\perp}$ is 0, so $A = B = 0$ and all angles fit equally well.
#
# **Rubric.** Part 1: the sum to maximise, 1; $A$ and $B$, 2; the maximiser in the right quadrant,
# 1. Part 2: both terms, 2. Part 3: two points, 1; the parallel case, 1.

# %% [markdown]
# ## Finale: the rabbit gets up
#
# This part is not marked. The scan is the Stanford bunny, from the Stanford Computer Graphics
# Laboratory; we simulate its fall and the noise.
#
# Forty observers each locate four landmarks, badly. Your Procrustes turns each report into a pose,
# and your mean combines them.

# %%
rng = np.random.default_rng(0)
scan = bunny()
rabbit = 100 * (scan - scan.mean(axis=0))  # centimetres, with y up
fall = quaternion_about([1, 1.5, -2], np.radians(140))
fallen = quaternion_rotate(fall, rabbit)

poses = []
for marked in rng.integers(len(rabbit), size=(40, 4)):
    R, _ = procrustes(rabbit[marked], fallen[marked] + rng.normal(0, 1, (4, 3)), np.ones(4))
    poses.append(rl.Quaternion.from_matrix(R).as_array())
pose = mean_rotation(np.array(poses), np.ones(40))
typical = np.median([angle_between(q, fall) for q in poses])
print(f"A typical observer is off by {np.degrees(typical):.0f}°.")
print(f"Their mean is off by {np.degrees(angle_between(pose, fall)):.0f}°.")

# %% [markdown]
# Now find the smallest turn that points the rabbit's own "up" at the ceiling, and film it.

# %%
up, at_rest = np.array([0, 1.0, 0]), np.array([1.0, 0, 0, 0])
lift = turn_between(quaternion_rotate(pose, up), up)
frames = {
    f"t = {t:.2f}": quaternion_rotate(slerp(at_rest, lift, t), fallen) for t in np.linspace(0, 1, 4)
}
figures.show(solids(frames), alt="In four frames, a fallen rabbit rises to its feet.")

# %% [markdown]
# It stands, but it does not face the way it did. Only a turn about the vertical is left, and for
# that, two landmarks are enough: the nose and the tail.

# %%
standing = quaternion_rotate(lift, fallen)
ends = [rabbit[:, 0].argmin(), rabbit[:, 0].argmax()]
angle, shift = fit_about_axis(standing[ends], rabbit[ends], up)
restored = standing @ matrix_about(up, angle).T + shift
views = {
    "On its feet": standing,
    f"Turned by {np.degrees(angle):.0f}°": restored,
    "The scan": rabbit,
}
figures.show(solids(views), alt="One turn about the vertical makes the rabbit match its scan.")

# %% [markdown]
# Try four observers in place of forty, or a fall that leaves the rabbit exactly on its head.
#
# **To hand in:** restart the kernel and run all cells, make sure that every check says "Passed",
# and save. Submit `hw03_rotations.ipynb` without renaming it.
