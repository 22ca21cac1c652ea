# %% [markdown]
# # Homework 9: Registration
#
# Two scans of a garage, with a motorcycle in it. Between them the scanner was carried about, and
# nobody noted which way it faced. You will build the tools that join them: thinning, normals, three
# kinds of ICP, and a search for the floor.
#
# **100 points, about three hours, after lecture 12.** Every task is marked by itself. Only the
# project at the end needs them together.
#
# - Write your code over `raise NotImplementedError()`, then run the check. Hidden tests hold you to
#   the task's text and to nothing more.
# - Points are rows of floats, in 2D or 3D unless a task says otherwise. A motion sends $p$
#   to $Rp + t$, which for rows is `points @ R.T + t`. Input is valid; do not alter
#   it.
# - You may use NumPy, SciPy's `KDTree`, and the plain fits `rl.Rigid.fit` and `rl.Plane.fit`. An
#   answer earns nothing if it calls `robustlib.registration`, a ready-made RANSAC, robust fit or
#   similarity fit, SciPy's `binned_statistic`, or a point-cloud package.
# - The answers to **open-book** tasks can be found in the lecture or the library. Look only when
#   you are stuck.

# %% given="setup"
import numpy as np
from scipy.linalg import expm
from scipy.spatial import KDTree

import robustlib as rl
from coursekit.checker import Checker, assert_mask, assert_tuple
from robustlib import figures
from robustlib.datasets.scans import motorcycle, two_views
from robustlib.figures import registration as plots

checker = Checker(
    rules_out=[
        "robustlib.registration",
        "robustlib.consensus",
        "robustlib.robust.least_median",
        "robustlib.robust.m_estimation",
        "robustlib.models.maps.similarity_fit",
        "scipy.stats._binned_statistic",
        "skimage.measure.fit.ransac",
        "skimage.transform._geometric",
        "sklearn.linear_model._ransac",
        "cv2.estimateAffine3D",
        "cv2.estimateAffinePartial2D",
        "open3d",
        "pyransac3d",
        "small_gicp",
    ]
)

# %% [markdown]
# Run these helpers for the checks. They are yours to use as well.


# %% given="helpers"
def turn(*angles):
    """The rotation by one angle in 2D, or by the three components of ω in 3D, in radians."""
    if len(angles) == 1:
        return expm(angles[0] * np.array([[0.0, -1], [1, 0]]))
    return expm(np.cross(np.eye(3), angles))


def gaps_to(scan, points):
    """The distance from each of the points to the closest point of a scan."""
    return KDTree(scan).query(points)[0]


def assert_floats(value, shape, meaning):
    """Require finite numbers in an array of some shape."""
    assert isinstance(value, np.ndarray) and value.shape == shape and np.isfinite(value).all(), (
        f"Return {meaning} as a finite array of shape {shape}."
    )


def assert_motion(R, t, dimension):
    """Require a true rotation and a shift."""
    assert_floats(R, (dimension, dimension), "R")
    assert_floats(t, (dimension,), "t")
    assert np.allclose(R.T @ R, np.eye(dimension), atol=1e-7) and np.linalg.det(R) > 0, (
        "R is not a rotation: it must have RᵀR = I and det R = 1."
    )


def is_balanced(points, targets, weights=1.0):
    """Tell whether springs from the points to the targets give no net force and no net torque."""
    pulls = np.reshape(weights, (-1, 1)) * (targets - points)
    moments = points.T @ pulls
    return np.abs(pulls.sum(axis=0)).max() < 1e-6 and np.abs(moments - moments.T).max() < 1e-6


# %% [markdown]
# ## Task 1. Thin a scan
#
# A scanner crowds its points on whatever is near, so near things would outvote far ones. To even
# that out, divide space into cubes (squares, in 2D) of side `cell`, with a corner at the origin. A
# coordinate $x$ belongs to interval $k$ if $k \cdot \text{cell} \le x < (k + 1) \cdot \text{cell}$.
#
# Return the centroid of the points in each cube that has any, as an `(m, d)` array in any order.
# The scan may be millions of cells wide, so do not build the whole grid.
#
# <details><summary>Hint: naming the cubes</summary>
#
# Give each point a row of $d$ whole numbers. Take care below zero: `astype(int)` rounds towards it.
#
# </details>
# <details><summary>Hint: grouping</summary>
#
# A dictionary will do. Quicker is `np.unique` with `axis=0` and `return_inverse=True`, and then
# `np.bincount` with `weights`.
#
# </details>


# %% task="thin"
def thin(points, cell):
    """Return the (m, d) centroids of (n, d) points, one for each occupied cube of side `cell`."""
    cube = np.unique(np.floor(points / cell).astype(int), axis=0, return_inverse=True)[1].ravel()
    totals = np.column_stack([np.bincount(cube, weights=column) for column in points.T])
    return totals / np.bincount(cube)[:, None]


# %% test="visible" points=3
@checker
def test_five_points_in_three_squares():
    points = np.array([[0.2, 0.2], [2.5, 0.5], [1.6, 1.0], [0.5, 2.5], [0.3, 1.8]])
    kept = thin(points, 2.0)
    assert np.shape(kept) == (3, 2), "These points occupy three squares of side 2. Round down."
    assert gaps_to(kept, [[0.7, 1.0], [2.5, 0.5], [0.5, 2.5]]).max() < 1e-9, (
        "Return the mean of the points in each square, not one of them or the square's centre."
    )


# %% test="hidden" points=4
@checker
def test_cubes_on_both_sides_of_zero():
    rng = np.random.default_rng(90)
    for dimension, cell in (2, 0.25), (3, 0.5), (3, 4.0):
        cubes = np.indices((4,) * dimension).reshape(dimension, -1).T - 2
        groups = [cell * (cube + rng.random((rng.integers(1, 5), dimension))) for cube in cubes]
        kept = thin(rng.permutation(np.vstack(groups)), cell)
        assert np.shape(kept) == cubes.shape, (
            "Cubes were merged or split. Use floor, also for negative coordinates, keep a corner "
            "at the origin, and compare all d indices."
        )
        means = [group.mean(axis=0) for group in groups]
        assert gaps_to(kept, means).max() < 1e-6, (
            "Each cube must give the mean of its own points, on a grid with a corner at the origin."
        )


# %% test="hidden" points=3
@checker
def test_borders_and_wide_scans():
    points = np.array([[1.0, 0, 0], [0.75, 0, 0], [1.25, 0, 0], [4e6, -3e6, 5e6]])
    try:
        kept = thin(points.copy(), 0.5)
    except (MemoryError, ValueError):
        kept = None
    assert np.shape(kept) == (3, 3), "A wide scan must work too. Store only the occupied cubes."
    assert gaps_to(kept, [[1.125, 0, 0], points[1], points[3]]).max() < 1e-6, (
        "A point on a border belongs to the cube above it."
    )


# %% [markdown]
# ## Task 2. Scans without a unit
#
# A scan computed from photographs has no unit of length, so registering it takes a scale $s > 0$
# too. For *matched* points and weights $w_i \ge 0$, return the matrix $A = sR$ and the shift
# $t$ that minimise $\sum_i w_i \lVert sRp_i + t - q_i \rVert^2$.
# This is what `rl.Similarity.fit` does.
#
# <details><summary>Hint</summary>
#
# Centre both sets on their weighted centroids, and expand the square. $R$ appears in one term only,
# so the best rotation is that of `rl.Rigid.fit(src, dst, weights)`, whatever $s$ is. What is left
# is a parabola in $s$.
#
# </details>


# %% task="similarity_fit" open_book=true
def similarity_fit(src, dst, weights):
    """Return the scaled rotation A and the shift t that minimise Σ w |A p + t − q|²."""
    R = rl.Rigid.fit(src, dst, weights).rotation
    p, q = np.average(src, 0, weights), np.average(dst, 0, weights)
    arms = (src - p) @ R.T
    A = R * np.sum(weights @ (arms * (dst - q))) / np.sum(weights @ arms**2)
    return A, q - A @ p


# %% test="visible" points=2
@checker
def test_inches_to_centimetres():
    src = np.random.default_rng(0).normal(3, 1, (6, 3))
    wanted = 2.54 * turn(0.3, -0.5, 1.0)
    result = similarity_fit(src, src @ wanted.T + (1, 2, 3), np.ones(6))
    assert_tuple(result, "A", "t")
    assert_floats(result[0], (3, 3), "A")
    assert np.allclose(result[0], wanted), "A should be 2.54 times the rotation from src to dst."
    assert np.allclose(result[1], (1, 2, 3)), "For t, scale and turn the centroid of src first."


# %% test="hidden" points=4
@checker
def test_best_scale_under_noise_and_weights():
    rng = np.random.default_rng(91)
    for angles in [2.0], [1.0, -2.0, 0.5], [0.1, 0.2, 0.0]:
        src, weights = rng.normal(2, 1, (20, len(turn(*angles)))), rng.uniform(0.1, 3, 20)
        dst = 0.7 * src @ turn(*angles).T + rng.normal(5, 0.3, src.shape)
        A, t = similarity_fit(src.copy(), dst.copy(), weights.copy())
        assert_motion(A / np.linalg.norm(A[0]), t, src.shape[1])
        moved = src @ A.T + t
        assert is_balanced(moved, dst, weights) and np.abs(moved - dst).max() < 2, (
            "Another turn or shift costs less. Use the weights in the rotation and both centroids."
        )
        assert abs(weights @ np.sum(moved * (dst - moved), axis=1)) < 1e-6, (
            "Another scale costs less. Under noise it is not the ratio of the two sizes: "
            "set the derivative in s to zero, with the weights."
        )


# %% [markdown]
# ## Task 3. ICP
#
# Start from the scans as they lie, and run exactly `rounds` rounds, which may be zero. In each,
# pair every source point with the destination point closest to its current position, and make the
# rigid move that minimises the sum of their squared distances.
#
# The lecture's loop only moved the points. Yours must return the *whole motion* $R, t$,
# from the original `src` to its last position.
#
# <details><summary>Hint: closest points</summary>
#
# Build `KDTree(dst)` once. Its `query(points)` returns the distances, and the row numbers in `dst`.
#
# </details>
# <details><summary>Hint: keeping track</summary>
#
# Either compose each move with the motion so far, the new one acting last, or fit the *original*
# points to the new partners. A `Rigid` has `.rotation` and `.translation`.
#
# </details>


# %% task="plain_icp" open_book=true
def plain_icp(src, dst, rounds):
    """Return R and t after so many rounds of point-to-point ICP, from (n, d) src to (m, d) dst."""
    tree, motion = KDTree(dst), rl.Rigid(np.eye(src.shape[1] + 1))
    for _ in range(rounds):
        motion = rl.Rigid.fit(src, dst[tree.query(motion(src))[1]])
    return motion.rotation, motion.translation


# %% test="visible" points=3
@checker
def test_a_shuffled_cloud():
    rng = np.random.default_rng(0)
    src = rng.uniform(-1, 1, (40, 2))
    result = plain_icp(src, rng.permutation(src @ turn(0.25).T + (0.1, -0.1)), 20)
    assert_tuple(result, "R", "t")
    assert_motion(*result, 2)
    assert np.allclose(result[0], turn(0.25)) and np.allclose(result[1], (0.1, -0.1)), (
        "That is not the true motion. Match again in every round, and return the whole motion, "
        "with each new move acting after the earlier ones."
    )


# %% test="hidden" points=6
@checker
def test_each_round_is_one_match_and_one_move():
    rng = np.random.default_rng(92)
    for dimension in 2, 3:
        src, dst = rng.normal(0.8, 1, (30, dimension)), rng.normal(0, 1, (50, dimension))
        R, t = plain_icp(src.copy(), dst.copy(), 0)
        assert np.allclose(src @ R.T + t, src), "After zero rounds, nothing has moved."
        for rounds in 1, 2, 3:
            partners = dst[KDTree(dst).query(src @ R.T + t)[1]]
            R, t = plain_icp(src.copy(), dst.copy(), rounds)
            assert_motion(R, t, dimension)
            assert is_balanced(src @ R.T + t, partners), (
                "A round must end at the best fit to the partners that it began with. Give every "
                "source point a partner in dst, and let each new move act after the earlier ones."
            )


# %% [markdown]
# ## Task 4. Normals that face the scanner
#
# For each point, take its `k` nearest points in the scan, *itself among them*. Its normal is the
# unit normal of the plane (in 2D, the line) that fits those `k` with the least sum of squared
# perpendicular distances.
#
# That leaves the sign open. The scanner can only have seen the side that faced it, so choose the
# sign for which $\mathbf n_i \cdot (v - p_i) \ge 0$, where $v$ is the
# `viewpoint`. Return an `(n, d)` array.
#
# <details><summary>Hint: one normal</summary>
#
# The plane passes through the centroid of the neighbours, which need not be the point itself. Which
# eigenvector of their scatter matrix is the normal?
#
# </details>
# <details><summary>Hint: all at once</summary>
#
# `points[tree.query(points, k)[1]]` has shape `(n, k, d)`. NumPy's `svd` and `eigh` accept a stack
# of matrices. A loop earns the same marks, but makes the project slower.
#
# </details>


# %% task="surface_normals"
def surface_normals(points, k, viewpoint):
    """Return (n, d) unit normals, each fitted to k neighbours and facing the (d,) viewpoint."""
    patches = points[KDTree(points).query(points, k)[1]]
    patches -= patches.mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(patches.transpose(0, 2, 1) @ patches).eigenvectors[:, :, 0]
    normals[np.sum(normals * (viewpoint - points), axis=1) < 0] *= -1
    return normals


# %% test="visible" points=3
@checker
def test_a_ramp():
    x, y = np.random.default_rng(0).random((2, 30))
    ramp = np.column_stack([x, y, 2 + 0.75 * x])
    for height, sign in (10.0, 1), (-10.0, -1):
        normals = surface_normals(ramp, 6, np.array([0, 0, height]))
        assert_floats(normals, (30, 3), "the normals")
        assert np.allclose(np.abs(normals @ (-0.6, 0, 0.8)), 1), (
            "Every normal here is ±(−0.6, 0, 0.8): the direction in which the centred neighbours "
            "scatter least. Eigenvectors are columns."
        )
        assert np.allclose(normals, sign * np.array([-0.6, 0, 0.8])), "Face the viewpoint."


# %% test="hidden" points=6
@checker
def test_best_plane_through_k_neighbours():
    rng = np.random.default_rng(93)
    for dimension, k in (2, 4), (3, 5), (3, 12):
        points = rng.normal(4, 1, (30, dimension))
        normals = surface_normals(points.copy(), k, np.zeros(dimension))
        assert_floats(normals, points.shape, "the normals")
        assert np.allclose(np.sum(normals**2, axis=1), 1), "Each normal must have length 1."
        for point, normal in zip(points, normals, strict=True):
            near = points[np.argsort(np.sum((points - point) ** 2, axis=1))[:k]]
            assert np.var(near @ normal, ddof=1) < np.linalg.eigvalsh(np.cov(near.T))[0] + 1e-8, (
                "Another plane fits better. Take exactly k points, the point itself included, "
                "and centre them on their own mean."
            )


# %% test="hidden" points=4
@checker
def test_inside_a_round_room():
    rng = np.random.default_rng(94)
    for middle in np.array([5.0, -7]), np.array([3.0, 8, -6]):
        outward = rng.normal(size=(150, len(middle)))
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        normals = surface_normals(middle + 2 * outward, 8, middle.copy())
        assert (np.sum(normals * outward, axis=1) < -0.8).all(), (
            "Some normals do not face the scanner. Decide each sign by the vector from that "
            "point to the viewpoint."
        )


# %% [markdown]
# ## Task 5. One step from point to plane
#
# You are given matched points $p_i$ and $q_i$, unit normals $\mathbf n_i$ and
# weights $w_i \ge 0$. The cost is $\sum_i w_i \big(\mathbf n_i \cdot (Rp_i + t - q_i)\big)^2$. Make
# one step as in the lecture:
#
# 1. Linearise the move as a small turn $\omega$ about the weighted centroid of the
#    points, and a shift $s$.
# 2. Solve the weighted least-squares problem for them. If the planes leave a motion free, as a
#    floor does, take the solution that does not move that way.
# 3. Return $R$ and $t$, where $R$ is an exact rotation that agrees with the small turn to
#    first order.
#
# <details><summary>Hint: the system</summary>
#
# In 3D, a row of $J$ is `np.cross(arm, normal)` followed by the normal. Write out the 2D cross
# product by hand. When there are many solutions, `np.linalg.lstsq` returns the shortest.
#
# </details>
# <details><summary>Hint: back to R and t</summary>
#
# The helper `turn(*omega)` gives a rotation. The move is $R(p - \bar p) +
# \bar p + s$, so $t$ is not just $s$.
#
# </details>

# %% task="point_to_plane" open_book=true
from robustlib.registration.steps import point_to_plane  # noqa: E402


# %% test="visible" points=3
@checker
def test_a_shift_and_a_small_turn():
    rng = np.random.default_rng(0)
    points, normals = rng.normal(2, 1, (30, 3)), np.tile(np.eye(3), (10, 1))
    slides = np.cross(normals, rng.normal(size=(30, 3)))  # along the planes, so they cost nothing
    for R in np.eye(3), turn(0.01, -0.02, 0.015):
        wanted = points @ R.T + (0.03, -0.02, 0.05)
        result = point_to_plane(points, wanted + slides, normals, np.ones(30))
        assert_tuple(result, "R", "t")
        assert_motion(*result, 3)
        assert np.allclose(result[0], R, atol=0.002), "The turn is wrong. Is it arm × normal?"
        assert np.allclose(points @ result[0].T + result[1], wanted, atol=0.005), (
            "The shift is wrong. The gap is n · (q − p), and t allows for the centre of turning."
        )


# %% test="hidden" points=4
@checker
def test_weighted_step_far_from_the_origin():
    rng = np.random.default_rng(95)
    for angles in [0.02], [-0.01, 0.02, 0.01]:
        arms, normals, shift = rng.normal(size=(3, 40, len(turn(*angles))))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        weights, misses = rng.uniform(0.2, 2, 40), rng.normal(0, 0.5, (40, 1))
        points, wanted = 500 + arms, 500 + arms @ turn(*angles).T + 0.03 * shift[0]
        # Each point has two planes, on opposite sides, whose weighted pulls cancel at `wanted`.
        targets = np.vstack([wanted + misses * normals, wanted - 4 * misses * normals])
        twice = [np.vstack([rows, rows]) for rows in (points, normals)]
        R, t = point_to_plane(twice[0], targets, twice[1], np.append(4 * weights, weights))
        assert_motion(R, t, arms.shape[1])
        assert np.abs(points @ R.T + t - wanted).max() < 0.01, (
            "The step misses the minimum. Turn about the centroid, in 2D too, and weigh each "
            "squared residual by w, which scales its row by √w."
        )


# %% test="hidden" points=3
@checker
def test_a_floor_leaves_three_motions_free():
    floor = np.random.default_rng(96).normal(size=(12, 3)) * (1, 1, 0)
    up, lifted = np.tile([0.0, 0, 1], (12, 1)), floor + np.array([3, -1, 0.4])
    try:
        R, t = point_to_plane(lifted, floor, up, np.ones(12))
    except np.linalg.LinAlgError:
        R, t = np.eye(3), np.full(3, np.nan)
    assert np.allclose(R, np.eye(3), atol=1e-6) and np.allclose(t, (0, 0, -0.4), atol=1e-6), (
        "Above a flat floor, move straight down. The system is singular, so use lstsq."
    )


# %% [markdown]
# ## Question 1. What the data cannot fix
#
# 1. A scan shows the side of a long round pipe, whose axis is the $z$ axis. Take arms from the
#    origin, and compute the row $(a \times \mathbf n, \; \mathbf n)$ of $J$ at the point
#    $(r\cos\alpha, r\sin\alpha, z)$. Which motions are free? Show that there are no others.
# 2. Someone puts Task 2's fit into Task 3's loop, to find the scale as well. Show that the cost
#    can be made as small as they like for *any* two scans, and suggest a safeguard.

# %% [markdown] written="free_motions" points=8
# **Model answer.**
#
# 1. The normal is $(\cos\alpha, \sin\alpha, 0)$, so the row is $(-z\sin\alpha, \; z\cos\alpha, \;
#    0, \; \cos\alpha, \; \sin\alpha, \; 0)$. The columns of $\omega_z$ and $s_z$ vanish: the scan
#    may turn about the axis and slide along it. Any free motion has $(s_x + z\omega_y)\cos\alpha +
#    (s_y - z\omega_x)\sin\alpha = 0$ at every point. Two angles that are not opposite make both
#    brackets zero, and two heights then give $s_x = s_y = \omega_x = \omega_y = 0$.
# 2. Put $t$ on any destination point. The cost is then at most $s^2 \sum_i \lVert
#    p_i \rVert^2$, which tends to zero with $s$: the source shrinks to a dot. Keep $s$ within known
#    bounds, or also match from the destination to the source.
#
# **Rubric.** Part 1: the row, 2; both free motions, 1; no others, 2. Part 2: shrinking onto a
# destination point, with the limit, 2; any safeguard that works, 1.

# %% [markdown]
# ## Task 6. Trimmed ICP
#
# If you know roughly how much the scans overlap, there is a blunter remedy than a robust loss:
# count only the best pairs. Let $E(R, t)$ be the **mean of the `keep` smallest squared
# distances** from the moved source points to their closest destination points.
#
# Begin at the given $R, t$. A round matches all the source points, keeps the `keep` closest
# pairs, and moves to the rigid fit of those alone. Stop after the first round that lowers $E$ by
# `tolerance` or less, or after `max_rounds` rounds, which may be zero.
#
# Return the last $R$ and $t$, as a whole motion from the original `src`, and the list of
# costs: $E$ at the start, then $E$ after each round that you made.
#
# <details><summary>Hint: choosing pairs</summary>
#
# `np.argsort` of the distances gives rows of `src`. Their partners' rows in `dst` are other
# numbers. A point that is dropped in one round may return in the next.
#
# </details>
# <details><summary>Hint: the cost after a round</summary>
#
# $E$ is defined with the closest points of the *new* pose, so match again before you measure. Those
# same matches can serve the next round.
#
# </details>


# %% task="trimmed_icp"
def trimmed_icp(src, dst, keep, R, t, tolerance, max_rounds):
    """Return R, t and the list of trimmed costs, for (n, d) src and (m, d) dst, from a start."""
    tree, costs = KDTree(dst), []
    while True:
        distances, nearest = tree.query(src @ R.T + t)
        closest = np.argsort(distances)[:keep]
        costs.append(float(np.mean(distances[closest] ** 2)))
        if len(costs) > max_rounds or (len(costs) > 1 and costs[-2] - costs[-1] <= tolerance):
            return R, t, costs
        motion = rl.Rigid.fit(src[closest], dst[nearest[closest]])
        R, t = motion.rotation, motion.translation


# %% test="visible" points=4
@checker
def test_a_third_has_no_partner():
    rng = np.random.default_rng(0)
    shared, extra = rng.uniform(-1, 1, (40, 2)), rng.uniform(2, 4, (20, 2))
    src, dst = np.vstack([extra, shared]), shared @ turn(2.0).T + (5, 1)
    result = trimmed_icp(src, dst, 40, turn(1.8), np.array([5.1, 1]), 1e-12, 50)
    assert_tuple(result, "R", "t", "the costs")
    R, t, costs = result
    assert_motion(R, t, 2)
    assert np.allclose(R, turn(2.0)) and np.allclose(t, (5, 1)), (
        "That is not the true motion. Begin at the given start, fit only the closest pairs, and "
        "return the whole motion."
    )
    assert 2 < len(costs) < 51, "Stop once a round no longer lowers E by more than the tolerance."
    assert abs(costs[0] - 0.0254) < 1e-4, (
        "E at the start is 0.0254: the mean of the 40 smallest squared distances."
    )


# %% test="hidden" points=6
@checker
def test_chooses_its_pairs_afresh():
    rng = np.random.default_rng(97)
    for start, keep in (turn(1.0), 25), (turn(0.5, -1.0, 2.0), 18), (turn(1.0, 0.0, 0.3), 40):
        src, dst = rng.normal(size=(40, len(start))), rng.normal(size=(55, len(start)))
        shift = np.full(len(start), 0.8)
        R, t = start, shift
        for rounds in 1, 2, 3:
            gaps, rows = KDTree(dst).query(src @ R.T + t)
            counted = gaps <= np.sort(gaps)[keep - 1]
            R, t, _ = trimmed_icp(src.copy(), dst, keep, start.copy(), shift.copy(), 0.0, rounds)
            assert_motion(R, t, len(start))
            assert is_balanced(src @ R.T + t, dst[rows], counted), (
                "A round must end at the best fit to exactly `keep` pairs, chosen afresh from all "
                "of src. Return the whole motion, and make no more than max_rounds rounds."
            )


# %% test="hidden" points=4
@checker
def test_reports_the_cost_of_each_pose():
    rng = np.random.default_rng(98)
    src, dst, start = rng.normal(size=(50, 3)), rng.normal(size=(35, 3)), turn(0.4, 0.4, -1.0)
    wanted = []
    for rounds in range(4):
        R, t, costs = trimmed_icp(src.copy(), dst, 30, start.copy(), np.ones(3), 0.0, rounds)
        assert len(costs) == rounds + 1, "Give one cost for the start, and one for each round."
        wanted.append(np.mean(np.sort(gaps_to(dst, src @ R.T + t))[:30] ** 2))
        assert np.allclose(costs, wanted), (
            "Each cost is the mean of the `keep` smallest squared distances, to the closest "
            "points of that pose. Match again after moving."
        )


# %% test="hidden" points=4
@checker
def test_stops_at_the_first_small_gain():
    rng = np.random.default_rng(99)
    for tolerance in 1e4, 30.0, 3.0, 0.3:
        src, dst = rng.normal(0, 40, (2, 60, 2))
        costs = trimmed_icp(src, dst, 45, np.eye(2), np.array([60.0, 0]), tolerance, 60)[2]
        gains = -np.diff(costs)
        assert len(gains) and gains[-1] <= tolerance and (gains[:-1] > tolerance).all(), (
            "Stop right after the first round that lowers E by `tolerance` or less, and record "
            "its cost. The tolerance is a difference, not a ratio."
        )


# %% [markdown]
# ## Question 2. Why trimming settles
#
# 1. Prove that a round of Task 6 cannot raise $E$, although it changes the pose, the partners and
#    the set of points that count. Conclude that the loop would stop even without `max_rounds`, for
#    any positive tolerance.
# 2. You do not know the overlap, so you try many values of `keep` and choose the one with the
#    least $E$. Show that at any fixed pose $E$ cannot rise as `keep` falls. What will you end up
#    choosing, and what would be a better rule?

# %% [markdown] written="trimming_settles" points=8
# **Model answer.**
#
# 1. Write $F(T, j, S)$ for the mean squared distance under the motion $T$, with partners $j$, over
#    a set $S$ of `keep` source points. Closest points and smallest distances minimise it, so $E(T)
#    = \min_{j, S} F(T, j, S)$. A round takes the minimising $j, S$ of $T$, and then the $T'$ that
#    is best for them. Hence $E(T') \le F(T', j, S) \le F(T, j, S) = E(T)$. Every round but the last
#    gains more than the tolerance, and $E \ge 0$, so there are at most $1 + E_0 / \text{tolerance}$
#    rounds.
# 2. Lowering `keep` by one drops the largest term, which is at least the mean, so the mean cannot
#    rise. The rule therefore drifts to the smallest `keep` on offer, where a few points fit by
#    chance in almost any pose. Reward overlap as well: divide $E$ by a power of `keep`, or take the
#    largest `keep` for which $\sqrt E$ is still at the level of the noise.
#
# **Rubric.** Part 1: the fit does not raise the cost of the old pairs, 1; nor does matching again,
# 1; nor choosing again, 1; the loop ends, 1. Part 2: the largest term is dropped, 2; the smallest
# `keep` wins, 1; a rule that rewards overlap, 1.

# %% [markdown]
# ## Task 7. Find the ground
#
# Plain RANSAC finds the largest plane, which may be a wall, a ceiling or a big table. We know two
# more things about the ground: it is roughly level, and nothing lies beneath it.
#
# The points are 3D, and `up` is a unit vector that points roughly upwards. Run `trials` trials:
#
# 1. Draw three different points with `rng`, and take the plane through them. If they lie on one
#    line, the trial is used up.
# 2. Make its unit normal point upwards. If that is more than `max_tilt` radians from `up`, the
#    trial is used up.
# 3. Find each point's signed height $h = \mathbf n \cdot p + c$. The plane scores $+1$ for
#    each inlier, with $\lvert h \rvert \le \tau$, and $-1$ for each point with $h < -\tau$.
#
# Fit a plane, by perpendicular least squares, to the inliers of the trial with the highest score,
# even if that is negative. Return its upward unit normal, its offset $c$, and the boolean mask of
# *its* inliers. If no trial got as far as a score, return `None`.
#
# <details><summary>Hint: a plane from three points</summary>
#
# The cross product of two sides of the triangle is a normal, and is zero for points in line. Or use
# `rl.Plane.fit`, which has `.normal` and `.offset`, and raises `rl.DegenerateError`.
#
# </details>
# <details><summary>Hint: signs</summary>
#
# Turning a normal round turns the offset round too. The refit does not know which way is up.
#
# </details>


# %% task="ground_plane"
def ground_plane(points, up, max_tilt, threshold, trials, rng):
    """Return the ground's (3,) normal, its offset and the (n,) mask of its inliers, or None."""
    best_score, support = -np.inf, None
    for _ in range(trials):
        first, second, third = points[rng.choice(len(points), 3, replace=False)]
        across = np.cross(second - first, third - first)
        length, rise = np.linalg.norm(across), across @ up
        if length == 0 or abs(rise) < length * np.cos(max_tilt):
            continue
        heights = (points - first) @ across / np.copysign(length, rise)
        near = np.abs(heights) <= threshold
        score = np.count_nonzero(near) - np.count_nonzero(heights < -threshold)
        if score > best_score:
            best_score, support = score, near
    if support is None:
        return None
    plane = rl.Plane.fit(points[support])
    sign = np.copysign(1, plane.normal @ up)
    return sign * plane.normal, sign * plane.offset, np.abs(plane.residuals(points)) <= threshold


# %% [markdown]
# The checks furnish their rooms with this function.


# %% given="room"
def room(rng, *, floor, wall=0, table=0, noise=0.001):
    """Return so many points on each surface, in that order, with z up and the floor at z = −1."""
    boxes = [
        rng.uniform((-2, -2, -1), (2, 2, -1), (floor, 3)),
        rng.uniform((2, -2, 0), (2, 2, 3), (wall, 3)),
        rng.uniform((-0.5, -0.5, 0.5), (0.5, 0.5, 0.5), (table, 3)),
    ]
    return np.vstack(boxes) + rng.normal(0, noise, (floor + wall + table, 3))


def assert_ground(result, count):
    """Require a unit normal, an offset and a mask."""
    assert result is not None, "This room has a floor. Turn each normal up, then check its tilt."
    assert_tuple(result, "the normal", "the offset", "the inliers")
    assert_floats(result[0], (3,), "the normal")
    assert np.isclose(result[0] @ result[0], 1), "The normal must have length 1."
    assert_mask(result[2], count)


# %% test="visible" points=4
@checker
def test_a_wall_larger_than_the_floor():
    rng = np.random.default_rng(0)
    points = room(rng, floor=45, wall=55)
    result = ground_plane(points, np.array([0, 0, 1.0]), 0.3, 0.05, 250, rng)
    assert_ground(result, 100)
    normal, offset, inliers = result
    assert abs(normal[2]) > 0.999, "That is not the floor. Skip planes tilted by over max_tilt."
    assert normal[2] > 0, "The normal must point upwards, after the refit too."
    assert abs(offset - 1) < 0.01, f"The floor is z + 1 = 0, so c is 1, not {offset:.2f}."
    assert inliers[:45].all() and not inliers[45:].any(), "The inliers are those with |h| ≤ τ."


# %% test="hidden" points=6
@checker
def test_a_large_table_and_a_tilted_scanner():
    rng = np.random.default_rng(100)
    for pose in turn(0.1, 0.1, 0.0), turn(1.7, 0.2, 0.0), turn(0.0, 3.0, 0.4):
        points, up = room(rng, floor=45, table=55) @ pose.T, pose @ (0, 0.28, 0.96)
        result = ground_plane(points, up, 0.4, 0.05, 250, rng)
        assert_ground(result, 100)
        assert np.array_equal(result[2], np.arange(100) < 45), (
            "That is not the floor. Turn each normal towards `up`, which need not be z, and then "
            "take one off the score for each point below the plane."
        )
        assert result[0] @ pose[:, 2] > 0.999 and abs(result[1] - 1) < 0.01, (
            "Turn the refitted normal towards `up`, and its offset with it."
        )


# %% test="hidden" points=5
@checker
def test_refits_and_recounts():
    rng, up = np.random.default_rng(101), np.array([0, 0, 1.0])
    points = room(rng, floor=60, wall=10)
    normal, offset, _ = ground_plane(points.copy(), up, 0.3, 0.2, 40, rng)
    heights = points[:60] @ normal + offset
    assert np.abs(heights @ (points[:60] - np.outer(heights, normal))).max() < 1e-6, (
        "Refit the plane to all the inliers of the best trial."
    )
    for _ in range(3):
        points = room(rng, floor=300, noise=0.05)
        normal, offset, inliers = ground_plane(points.copy(), up, 0.5, 0.05, 20, rng)
        assert np.array_equal(inliers, np.abs(points @ normal + offset) <= 0.05), (
            "Find the inliers again after the refit, by the unsquared |h| ≤ τ."
        )


# %% test="hidden" points=3
@checker
def test_walls_and_ramps():
    rng, up = np.random.default_rng(102), np.array([0, 0, 1.0])
    for slope in [0, 0, 1.0], [1.0, 0, 0.5], [1.0, 0, 0.375]:  # a wall, and two ramps
        grid = np.indices((3, 3)).reshape(2, -1).T @ np.array([[0, 1.0, 0], slope])
        try:
            result = ground_plane(grid, up, 0.4, 0.05, 80, rng)
        except rl.DegenerateError:
            result = "an error"
        steep = np.arctan2(slope[2], slope[0]) > 0.4
        assert result is None if steep else isinstance(result, tuple | list), (
            "With no level plane, return None, and only then. Skip three points in line, and "
            "compare the tilt with max_tilt as an angle in radians."
        )


# %% [markdown]
# ## Project: join the garage
#
# This part carries no points. The scan is real, from the Middlebury 2014 stereo set (Scharstein et
# al.), as distributed with scikit-image. To know the truth, we cut two overlapping views from it,
# with no point in common, and turn one of them far round. Lengths are in metres.

# %%
measured, colours = (rows[::3] for rows in motorcycle())  # a third of the points is plenty
garage = measured * (1, -1, -1)  # y up, and z towards us
left, right, nudge = two_views(garage, overlap=0.9, degrees=5, noise=0.002, rng=0)
carried = (left - left.mean(axis=0)) @ turn(0.0, 2.3, 0.0).T + left.mean(axis=0)
src, dst = thin(carried, 0.04), thin(right, 0.04)
home = rl.Rigid.fit(carried, nudge(left))(src)  # where src belongs; used only to judge results


def report(name, points):
    print(f"{name}: {100 * np.linalg.norm(points - home, axis=1).mean():.1f} cm from the truth")


print(f"Thinned from {len(left) + len(right)} points to {len(src) + len(dst)}.")
R, t = plain_icp(src[::10], dst, 30)
report("Plain ICP", src @ R.T + t)

# %% [markdown]
# Metres off: ICP needs a start, and a start has six unknowns. But both scans stand on the same
# floor. Laying floor on floor settles the height and both tilts. We guess the other two shifts from
# the centroids, and try headings all round. (This takes seconds if your tasks use a `KDTree`.)


# %%
def level(scan):
    """Return the motion that takes a scan's ground to z = 0, and the points that stand on it."""
    rng, up = np.random.default_rng(0), np.array([0, 1.0, 0])
    normal, offset, _ = ground_plane(scan, up, np.radians(30), 0.02, 1500, rng)
    sideways = np.cross(normal, (0, 0, 1)) / np.hypot(*normal[:2])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[2, 3] = [sideways, np.cross(normal, sideways), normal], offset
    upright = rl.Rigid(matrix)(scan)
    return rl.Rigid(matrix), upright[upright[:, 2] > 0.1]


(src_level, src_things), (dst_level, dst_things) = level(src), level(dst)
coarse, headings, runs = thin(src_things, 0.15), np.arange(0, 360, 20), []
for heading in np.radians(headings):
    R = turn(0.0, 0.0, heading)
    t = (dst_things.mean(axis=0) - R @ src_things.mean(axis=0)) * (1, 1, 0)
    runs.append(trimmed_icp(coarse, dst_things, int(0.8 * len(coarse)), R, t, 1e-6, 100))
R, t, _ = min(runs, key=lambda run: run[2][-1])

# %%
figure, (search, plan) = figures.chart("starting heading (degrees)", "final √E (cm)", panels=2)
gaps = [100 * np.sqrt(costs[-1]) for _, _, costs in runs]
figures.draw_curve(search, headings, gaps, figures.SERIES[1], marker="o")
figures.draw_points(plan, dst_things[:, :2], figures.DATA, markersize=1, label="destination")
figures.draw_points(plan, (coarse @ R.T + t)[:, :2], figures.INLIER, markersize=2, label="source")
plan.set(xlabel="x (m)", ylabel="y (m)", aspect="equal", title="The best run, from above")
figures.legend(figure)
figures.show(figure, alt="The cost is low for one range of headings. There, the two scans agree.")

# %% [markdown]
# Most starts end in a local minimum, and the cost tells us which did not. Now bring back the floor
# and the detail, and polish the winner with robust steps from point to plane.

# %%
points = dst_level.inverse()(src_level(src) @ R.T + t)
report("Floor and trimmed ICP", points)

tree, normals = KDTree(dst), surface_normals(dst, 12, np.zeros(3))
for _ in range(15):
    distances, nearest = tree.query(points)
    heights = np.sum((points - dst[nearest]) * normals[nearest], axis=1)
    weights = (distances < 0.08) * rl.Cauchy().weights(heights / 0.005)
    R, t = point_to_plane(points, dst[nearest], normals[nearest], weights)
    points = points @ R.T + t
report("Point to plane", points)
A, _ = similarity_fit(points, dst[nearest], weights)
print(f"The two scans agree on the metre: scale {np.linalg.norm(A[0]):.2f}.")

# %%
joined = rl.Rigid.fit(src, points)(carried)
figures.show(
    plots.scans({"As scanned": carried, "Registered": joined}, right, unit="m", dot=3),
    alt="At first the two scans cross each other. Registered, they form one garage.",
)

both = np.vstack([joined, right])
own_colours = colours[KDTree(garage).query(np.vstack([nudge(left), right]))[1]]
figure, (axes,) = figures.plane("x (m)", "y (m)", height=4.5)
plots.paint(axes, both, own_colours, frame=both, dot=2)
figures.show(figure, alt="The joined scan in the colours of the photograph: a red motorcycle.")

# %% [markdown]
# Now it is your project. Change one thing at a time, and say first what you expect.
#
# - Lower `overlap` until the search fails. Does another `keep` rescue it? Would the plot of costs
#   have warned you?
# - Set all the weights of the last loop to 1. Which part of the garage is to blame for the result?
# - How few headings are enough? Does `rl.icp` finish the job from the same start?
#
# **To hand in:** restart the kernel and run all the cells, make sure that every check has passed,
# and save this file as `hw09_registration.ipynb`.
