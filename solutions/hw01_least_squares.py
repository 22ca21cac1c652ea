# %% [markdown]
# # Homework 1: Least squares
#
# You will write the three fits of the lectures, and then four that the lectures never mention. Each
# new one yields to the same two questions: *what is the cost*, and *which of the two families of
# problems is this?* At the end, your code will flatten a photograph and complete a coin.
#
# **100 points, two to three hours, after lectures 01 and 02.** No task depends on another, so do
# not call one from another, and take them in any order.
#
# - Replace `raise NotImplementedError()` with your code, then run the check below it. Hidden tests
#   give the rest of the points; they ask for nothing that the task does not state.
# - Inputs are float arrays, with points as *rows*, and always have exactly one best fit. Leave them
#   unchanged.
# - Use `np.linalg` and `scipy.linalg` freely. An answer that calls a ready-made fit earns nothing:
#   those of `robustlib`, `np.polyfit` and its relatives, OpenCV, scikit-image or scikit-learn.
# - **Open-book** tasks are in the lectures. Close them, and see how far you get. The helpers
#   `centre` and `negligible`, which the library's versions use, are allowed but not needed.

# %% given="setup"
import numpy as np

from coursekit.checker import Checker, assert_integer, assert_tuple
from robustlib import Circle, DegenerateError, figures  # noqa: F401, RUF100
from robustlib.models.conditioning import centre, negligible  # noqa: F401, RUF100

checker = Checker(
    rules_out=[
        "robustlib.regression",
        "robustlib.models.circle",
        "robustlib.models.hyperplanes",
        "robustlib.models.linear",
        "robustlib.models.maps",
        "numpy.lib._polynomial_impl.polyfit",
        "numpy.polynomial.polyutils._fit",
        "scipy.stats._stats_py.linregress",
        "cv2.fitLine",
        "cv2.estimateAffine2D",
        "cv2.estimateAffine3D",
        "skimage.measure.fit",
        "skimage.transform._geometric",
        "sklearn.decomposition",
        "sklearn.linear_model",
    ]
)


def assert_shapes(result, **shapes):
    """Require one finite value of each named shape, in this order."""
    assert_tuple(result, *shapes)
    for value, (name, shape) in zip(result, shapes.items(), strict=True):
        wanted = f"with shape {shape}" if shape else "as one number"
        assert np.shape(value) == shape, f"Return {name} {wanted}, not shape {np.shape(value)}."
        assert np.isfinite(value).all(), f"Your {name} is not finite."


def assert_unit(normal):
    """Require a vector of length 1."""
    assert abs(np.linalg.norm(normal) - 1) < 1e-6, "The normal must have length 1."


def is_lowest(cost, *parts):
    """Tell whether no small change to one entry of the arrays `parts` lowers `cost(*parts)`."""
    parts = [np.array(part, dtype=float) for part in parts]
    lowest, nearby = cost(*parts), []
    for part in parts:
        for index in np.ndindex(part.shape):
            for step in 1e-4, -2e-4, 1e-4:
                part[index] += step
                nearby.append(cost(*parts))
    return min(nearby) >= lowest * (1 - 1e-10)


# %% [markdown]
# ## Task 1. The normal equations
#
# `A` has shape `(n, p)`, and `b` and `weights` have shape `(n,)`. Return the $\theta$, of shape
# `(p,)`, that minimises
#
# $$\sum_i w_i \,\big(b_i - (A\theta)_i\big)^2.$$
#
# If `weights` is `None`, every weight is 1. Form the normal equations yourself, and solve them.
#
# They have a talent that QR lacks: a weight may be **negative**. Adding a row a second time, with
# weight $-1$, takes it back out of the fit. Your function must allow that.
#
# <details><summary>Hint: the weights</summary>
#
# You need $A^\top W A$ and $A^\top W \mathbf b$. Multiplying by the diagonal matrix $W$ only scales
# rows or columns, which broadcasting can do without building it.
#
# </details>

# %% task="normal_equations" open_book=true
from robustlib.regression.least_squares import normal_equations  # noqa: E402


# %% given="solved"
def solved(solver, A, b, *weights):
    """Call a solver on copies, and require one finite coefficient for each column."""
    try:
        coef = solver(A.copy(), b.copy(), *map(np.copy, weights))
    except np.linalg.LinAlgError:
        coef = np.full(A.shape[1], np.nan)
    assert np.shape(coef) == A.shape[1:], "Return one coefficient for each column, in shape (p,)."
    assert np.isfinite(coef).all(), "Form AᵀWA and AᵀWb yourself. A negative weight has no root."
    return coef


# %% test="visible" points=2
@checker
def test_a_parabola_and_a_retraction():
    A = np.vander([-1.0, 0, 2, 1, 1], 3, increasing=True)
    b = np.array([0.0, -1, 9, 50, 50])
    assert np.allclose(solved(normal_equations, A[:3], b[:3]), [-1, 1, 2]), (
        "The parabola through (−1, 0), (0, −1) and (2, 9) has θ = (−1, 1, 2). Keep A's order."
    )
    assert np.allclose(solved(normal_equations, A, b, np.array([1.0, 1, 1, 1, -1])), [-1, 1, 2]), (
        "The last row, of weight −1, should cancel the one before. Put W once on each side."
    )


# %% test="hidden" points=5
@checker
def test_weights_count_rows():
    rng = np.random.default_rng(11)
    for columns in 1, 2, 4, 7:
        A, b = rng.normal(size=(30, columns)), rng.normal(size=30)
        weights = rng.uniform(0.5, 4, 30)
        plain = solved(normal_equations, A, b)
        assert np.allclose(A.T @ (b - A @ plain), 0, atol=1e-7), (
            "With more rows than columns, the residuals must be perpendicular to every column."
        )
        weights[:2] = 0, -0.1
        weighted = solved(normal_equations, A, b, weights)
        assert np.allclose(A.T @ (weights * (b - A @ weighted)), 0, atol=1e-7), (
            "The weighted cost is not least. Each weight multiplies a squared residual, so W "
            "appears once in AᵀWA and once in AᵀWb."
        )


# %% [markdown]
# ## Task 2. The perpendicular fit
#
# `points` has shape `(n, d)` with $d \ge 2$, and `weights` holds $n$ positive numbers. Return
# `(normal, offset)`: the unit vector $\mathbf n$, of shape `(d,)` and either sign, and the number
# $c$ that minimise
#
# $$\sum_i w_i \,(\mathbf n \cdot p_i + c)^2.$$
#
# For $d = 2$ that is a line, and for $d = 3$ a plane.
#
# <details><summary>Hint: where the weights go</summary>
#
# In two places: the centroid, and the scatter. `np.average` takes `weights` and `axis`.
#
# </details>
# <details><summary>Hint: rows or columns?</summary>
#
# `np.linalg.eigh` returns eigenvectors as *columns*, smallest eigenvalue first. `np.linalg.svd`
# returns the directions as the *rows* of its third result, smallest singular value last.
#
# </details>

# %% task="perpendicular_fit" open_book=true
from robustlib.models.hyperplanes import perpendicular_fit  # noqa: E402


# %% test="visible" points=3
@checker
def test_a_slanted_line():
    points = np.array([[0.0, 1], [4, 4], [8, 7], [20, 16]])
    result = perpendicular_fit(points.copy(), np.ones(4))
    assert_shapes(result, normal=(2,), offset=())
    normal, offset = result
    assert_unit(normal)
    assert abs(np.dot(normal, [0.8, 0.6])) < 0.99, (
        "Your normal runs along the line. Take the direction of least scatter."
    )
    assert abs(np.dot(normal, [0.8, 0.6])) < 1e-6, (
        "The normal should be ±(−0.6, 0.8). Centre the points first, and mind rows and columns."
    )
    assert np.allclose(points @ normal + offset, 0, atol=1e-6), "Check the sign: c = −n · p̄."


# %% test="hidden" points=3
@checker
def test_any_direction_and_dimension():
    rng = np.random.default_rng(12)
    for truth in [1.0, 0], [0, 1.0], [2 / 7, -3 / 7, 6 / 7], [0.5, 0.5, -0.5, 0.5]:
        points = rng.normal(20, 3, (15, len(truth)))
        points -= np.outer(points @ truth - 5, truth)
        result = perpendicular_fit(points.copy(), np.ones(15))
        assert_shapes(result, normal=(len(truth),), offset=())
        assert_unit(result[0])
        assert np.allclose(points @ result[0] + result[1], 0, atol=1e-6), (
            "Exact points were missed. Allow vertical lines and any d, and mind rows and columns."
        )


# %% test="hidden" points=3
@checker
def test_noisy_weighted_points():
    rng = np.random.default_rng(13)
    for d in 2, 2, 3:
        points = rng.normal(size=(20, d)) @ rng.normal(size=(d, d)) + 4
        weights = rng.uniform(0.1, 5, 20)
        result = perpendicular_fit(points.copy(), weights.copy())
        assert_shapes(result, normal=(d,), offset=())

        def cost(normal, offset, points=points, weights=weights):
            return weights @ (points @ normal + offset) ** 2 / (normal @ normal)

        assert is_lowest(cost, *result) and cost(*map(np.array, result)) <= min(
            cost(axis, -np.average(points @ axis, weights=weights)) for axis in np.eye(d)
        ), "Another line is nearer. Weight the centroid too; for an SVD, scale the rows by √w."


# %% [markdown]
# ## Task 3. The affine fit
#
# `src` and `dst` have shape `(n, d)`, where $d$ is 2 or 3, and `weights` holds $n$ positive
# numbers. Return `(A, t)`, of shapes `(d, d)` and `(d,)`, that minimise
#
# $$\sum_i w_i \,\|A p_i + t - q_i\|^2.$$
#
# The mapped points are then `src @ A.T + t`.
#
# <details><summary>Hint</summary>
#
# Find $A$ from the centred points, and $t$ last. Every sum in the lecture's derivation,
# including those in the centroids, gains a factor $w_i$.
#
# </details>

# %% task="affine_fit" open_book=true
from robustlib.models.maps import affine_fit  # noqa: E402


# %% test="visible" points=3
@checker
def test_a_sheared_square():
    src = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]])
    dst = np.array([[5.0, 6], [6, 9], [7, 10], [8, 13]])
    result = affine_fit(src, dst, np.ones(4))
    assert_shapes(result, A=(2, 2), t=(2,))
    A, t = result
    assert not np.allclose(A, [[1, 3], [2, 4]]), "That is Aᵀ. Points are rows here: transpose it."
    assert np.allclose(A, [[1, 2], [3, 4]]), (
        "A should be [[1, 2], [3, 4]]. Centre both sets of points, and map src to dst."
    )
    assert np.allclose(t, [5, 6]), "A is right, but t should be (5, 6). Use t = q̄ − A p̄."


# %% test="hidden" points=3
@checker
def test_exact_maps_in_two_and_three_dimensions():
    rng = np.random.default_rng(14)
    for count, d in (3, 2), (12, 2), (4, 3), (25, 3):
        src, A, t = rng.uniform(0, 50, (count, d)), rng.normal(size=(d, d)), rng.normal(0, 9, d)
        result = affine_fit(src.copy(), src @ A.T + t, np.ones(count))
        assert_shapes(result, A=(d, d), t=(d,))
        assert np.allclose(result[0], A, atol=1e-5) and np.allclose(result[1], t, atol=1e-4), (
            "An exact map was not recovered. Check the order of each matrix product, in 2D and 3D."
        )


# %% test="hidden" points=3
@checker
def test_noisy_weighted_matches():
    rng = np.random.default_rng(15)
    for d in 2, 2, 3:
        src, dst, weights = *rng.normal(3, 2, (2, 20, d)), rng.uniform(0.1, 5, 20)
        result = affine_fit(src.copy(), dst.copy(), weights.copy())
        assert_shapes(result, A=(d, d), t=(d,))
        pulls = weights[:, None] * (src @ np.transpose(result[0]) + result[1] - dst)
        assert np.allclose(pulls.sum(axis=0), 0, atol=1e-6), (
            "The derivative in t is not zero. The map must join the weighted centroids."
        )
        assert np.allclose(pulls.T @ src, 0, atol=1e-6), (
            "The derivative in A is not zero. Each sum takes w once; for lstsq, scale rows by √w."
        )


# %% [markdown]
# ## Task 4. Two parallel lines
#
# To measure the width of a machined part, you find points on its two opposite edges. The edges are
# parallel, so each set of points says something about the direction of the other.
#
# `first` and `second` have shapes `(n1, 2)` and `(n2, 2)`. Either may hold just one point. Return
# `(normal, first_offset, second_offset)`: the unit vector $\mathbf n$, of shape `(2,)` and either
# sign, and the numbers $c_1$ and $c_2$ that minimise
#
# $$\sum_{p \in \text{first}} (\mathbf n \cdot p + c_1)^2 +
# \sum_{p \in \text{second}} (\mathbf n \cdot p + c_2)^2.$$
#
# The width is then $|c_1 - c_2|$.
#
# <details><summary>Hint: where to start</summary>
#
# On paper, with Question 1. As in the lecture, get rid of the offsets first.
#
# </details>
# <details><summary>Hint: a tempting shortcut</summary>
#
# Fitting two lines and averaging their normals is not the answer. It would give a short, noisy edge
# as much say as a long one.
#
# </details>


# %% task="parallel_lines"
def parallel_lines(first, second):
    """Return the shared unit normal and the two offsets of the best pair of parallel lines."""
    middles = first.mean(axis=0), second.mean(axis=0)
    pooled = np.vstack([first - middles[0], second - middles[1]])
    normal = np.linalg.eigh(pooled.T @ pooled)[1][:, 0]
    return normal, float(-normal @ middles[0]), float(-normal @ middles[1])


# %% given="parallel_tools"
def fitted_edges(fit, first, second):
    """Call a fit on copies, and check the form of what it returns."""
    result = fit(first.copy(), second.copy())
    assert_shapes(result, normal=(2,), first_offset=(), second_offset=())
    assert_unit(result[0])
    return result


# %% test="visible" points=3
@checker
def test_a_part_ten_units_wide():
    first = np.array([[0.0, 0], [4, 3], [8, 6]])
    second = np.array([[-6.0, 8], [-2, 11]])
    normal, first_offset, second_offset = fitted_edges(parallel_lines, first, second)
    assert abs(np.dot(normal, [0.8, 0.6])) < 1e-6, (
        "The normal should be ±(−0.6, 0.8). Centre each edge on its own centroid, and take the "
        "direction of least scatter."
    )
    misses = np.concatenate([first @ normal + first_offset, second @ normal + second_offset])
    assert np.allclose(misses, 0, atol=1e-6), (
        "The direction is right, but a line is misplaced. Check the offsets' signs and order."
    )


# %% test="hidden" points=4
@checker
def test_any_direction_and_a_lone_point():
    rng = np.random.default_rng(16)
    for degrees, counts in (0, (5, 7)), (90, (6, 4)), (130, (1, 5)), (35, (2, 1)):
        along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        edges = [np.outer(rng.normal(0, 3, n), along) + rng.normal(0, 30, 2) for n in counts]
        normal, *offsets = fitted_edges(parallel_lines, *edges)
        for edge, offset in zip(edges, offsets, strict=True):
            assert np.allclose(edge @ normal + offset, 0, atol=1e-5), (
                "Exact edges were missed. They may be vertical, and one may be a single point."
            )


# %% test="hidden" points=6
@checker
def test_unequal_noisy_edges():
    rng = np.random.default_rng(17)
    for counts in (30, 4), (5, 18), (10, 10):
        along = rng.normal(size=2)
        first, second = (
            np.outer(rng.normal(0, n, n), along) + rng.normal(rng.normal(0, 9, 2), 0.5, (n, 2))
            for n in counts
        )

        def cost(normal, c1, c2, first=first, second=second):
            misses = np.concatenate([first @ normal + c1, second @ normal + c2])
            return np.mean(misses**2) / (normal @ normal)

        result = fitted_edges(parallel_lines, first, second)
        assert is_lowest(cost, *result) and cost(*map(np.array, result)) < 1, (
            "Another pair of lines is nearer. Every point counts equally, whichever edge it is "
            "on, and distances are perpendicular."
        )


# %% [markdown]
# ## Question 1. Why does your method work?
#
# 1. Derive the solution of Task 4. You may quote the lecture on the least value of $\mathbf n^\top
#    S\, \mathbf n$ over unit vectors.
# 2. A classmate pools all the points, fits one line by perpendicular distance, and takes its
#    normal. Give two exactly parallel edges for which that normal is wrong by a right angle.

# %% [markdown] written="parallel_derivation" points=8
# **Model answer.**
#
# 1. Each offset appears in one sum alone. Setting its derivative to zero gives $c_j = -\mathbf n
#    \cdot \bar{p}_j$, so each line passes through its own centroid. The cost becomes
#    $\mathbf n^\top S_1 \mathbf n + \mathbf n^\top S_2 \mathbf n = \mathbf n^\top (S_1 + S_2)\,
#    \mathbf n$, where $S_j$ is the scatter matrix of edge $j$ about that centroid. The sum is
#    symmetric, so the best unit normal is its eigenvector with the smallest eigenvalue.
# 2. Take $(\pm 1, 5)$ and $(\pm 1, -5)$. The true normal is $(0, 1)$. The pooled scatter matrix is
#    $\mathrm{diag}(4, 100)$, whose direction of least scatter is $(1, 0)$: the gap between the
#    edges is mistaken for their length.
#
# **Rubric.** Part 1: both offsets, 2; the sum of the two scatter matrices, 2; the eigenvector, 1.
# Part 2: any edges that work (they must be far apart for their length), 1; a calculation or a sound
# argument that the normal turns, 2.

# %% [markdown]
# ## Task 5. Choosing a degree
#
# Residuals always favour the highest degree, because each point is judged by a curve that has
# already seen it. So hide the point. For each $i$, fit a polynomial of degree $D$ to all the
# *other* points by ordinary least squares, and let $e_i$ be its vertical miss at point $i$. The
# **leave-one-out error** of that degree is
#
# $$L_D = \sqrt{\frac1n \sum_i e_i^2}.$$
#
# `x` and `y` have shape `(n,)`. The $x_i$ are all different, in any order, and $n \ge$
# `max_degree` $+\, 2$. Return `(degree, errors)`: the `int` $D$ with the least $L_D$, and the array
# of $L_0, L_1, \dots$ up to and including `max_degree`.
#
# The errors must be right to four digits up to degree 6, even if the $x_i$ are years, such as 1990
# to 2020, or wavelengths in metres.
#
# <details><summary>Hint: the pieces</summary>
#
# `np.vander` builds a design matrix, and `np.linalg.lstsq` solves it. `np.arange(n) != i` selects
# every row but one. Two plain loops are fast enough.
#
# </details>
# <details><summary>Hint: years</summary>
#
# The sixth powers of 1990 and of 2020 make a dreadful column. Does shifting or scaling $x$ change
# which curves a polynomial of degree $D$ can draw?
#
# </details>


# %% task="choose_degree"
def choose_degree(x, y, max_degree):
    """Return the degree with the least leave-one-out error, and the errors of all the degrees."""
    standard = (x - x.mean()) / x.std()
    errors = np.zeros(max_degree + 1)
    for degree in range(max_degree + 1):
        design = np.vander(standard, degree + 1)
        misses = []
        for hidden in range(len(x)):
            others = np.arange(len(x)) != hidden
            coef = np.linalg.lstsq(design[others], y[others])[0]
            misses.append(y[hidden] - design[hidden] @ coef)
        errors[degree] = np.sqrt(np.mean(np.square(misses)))
    return int(errors.argmin()), errors


# %% given="degree_tools"
def chosen(choose, x, y, max_degree):
    """Call a chooser on copies, and check the form of what it returns."""
    result = choose(x.copy(), y.copy(), max_degree)
    assert_shapes(result, degree=(), errors=(max_degree + 1,))
    assert_integer(result[0], "the degree")
    assert result[0] == np.argmin(result[1]), "Return the degree whose error is least."
    return result


# %% test="visible" points=4
@checker
def test_three_points_by_hand():
    _, errors = chosen(choose_degree, np.array([0.0, 1, 2]), np.array([0.0, 2, 1]), 1)
    assert errors[1] > 1, "Those are too small. Each point must be left out of its own fit."
    assert not np.allclose(errors, [1.5, 6.75]), "Those are mean squares. Take the root."
    assert np.allclose(errors, np.sqrt([1.5, 6.75])), (
        "Degree 0 should miss by −1.5, 1.5 and 0, and degree 1 by −3, 1.5 and −3. "
        "Return the root mean square of each three."
    )


# %% test="hidden" points=7
@checker
def test_errors_of_every_degree():
    from math import comb

    rng = np.random.default_rng(18)
    for degree in 1, 2, 3, 5:
        count = degree + 2  # so the other points are interpolated, and each miss has a formula
        y, order = rng.normal(size=count), rng.permutation(count)
        _, errors = chosen(choose_degree, 0.5 * order, y[order], degree)
        misses = np.diff(y, count - 1) / [comb(count - 1, i) for i in range(count)]
        wanted = y.std() * count / (count - 1), np.sqrt(np.mean(misses**2))
        assert np.allclose([errors[0], errors[-1]], wanted, rtol=1e-4), (
            "An error is wrong. Leave out each point in turn; degree D has D + 1 coefficients."
        )
    x = np.sqrt(np.arange(15.0))
    _, errors = chosen(choose_degree, x, (x - 1) ** 3 + np.cos(40 * x), 5)
    assert np.allclose(errors, [7.4816, 4.8462, 2.7115, 1.071, 7.8971, 17.354], rtol=1e-3), (
        "The errors are wrong for unevenly spaced x. Fit all the other points, at their own x."
    )


# %% test="hidden" points=4
@checker
def test_years_and_wavelengths():
    rng = np.random.default_rng(19)
    x = np.linspace(-1, 1, 16)
    y = 8 * x**4 - 5 * x**2 + x + rng.normal(0, 0.1, 16)
    degree, errors = chosen(choose_degree, x, y, 6)
    assert degree >= 4 and 0.05 < errors[4] < 0.3, "A clear quartic was missed. Check each fit."
    for moved in 2005 + 15 * x, 550e-9 + 150e-9 * x:
        assert np.allclose(chosen(choose_degree, moved, y, 6)[1], errors, rtol=1e-3), (
            "The errors change with the origin or the units of x. Centre and scale x first."
        )


# %% [markdown]
# ## Task 6. Matches that slide
#
# A point on a plain edge cannot be matched to a point, since all places along the edge look alike.
# We know only that $p_i$ must land *somewhere on* a line $\mathbf n_i \cdot q + c_i
# = 0$ of the second picture. Enough such matches still fix an affine map.
#
# `src` and `normals` have shape `(n, 2)`, and `offsets` has shape `(n,)`. The normals have length
# 1. Return `(A, t)`, of shapes `(2, 2)` and `(2,)`, that minimise the squared distances from the
# mapped points to their lines:
#
# $$\sum_i \big(\mathbf n_i \cdot (A p_i + t) + c_i\big)^2.$$
#
# <details><summary>Hint: which family?</summary>
#
# Write out one residual in terms of the six unknowns, $A_{11}, A_{12}, A_{21}, A_{22}, t_1, t_2$.
# Is it linear in them? What multiplies each, and what is left over for $\mathbf b$?
#
# </details>
# <details><summary>Hint: why not as in Task 3?</summary>
#
# There are no target points, hence no centroid to send anything to. Solve for all six at once, with
# a design matrix of shape `(n, 6)`.
#
# </details>


# %% task="affine_to_lines"
def affine_to_lines(src, normals, offsets):
    """Return the A and t that bring each point of `src` nearest to its own line."""
    lifted = np.column_stack([src, np.ones(len(src))])
    design = np.hstack([normals[:, :1] * lifted, normals[:, 1:] * lifted])
    top_rows = np.linalg.lstsq(design, -offsets)[0].reshape(2, 3)
    return top_rows[:, :2], top_rows[:, 2]


# %% given="sliding_tools"
def sliding_matches(A, t, count, sigma, rng):
    """Make up src, normals and offsets for this map, with lines that are off by about sigma."""
    src, angles = rng.uniform(0, 10, (count, 2)), rng.uniform(0, 2 * np.pi, count)
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    return src, normals, rng.normal(0, sigma, count) - np.sum(normals * (src @ A.T + t), axis=1)


# %% test="visible" points=4
@checker
def test_ten_exact_lines():
    A, t = np.array([[1.0, 2], [3, 4]]), np.array([5.0, 6])
    result = affine_to_lines(*sliding_matches(A, t, 10, 0, np.random.default_rng(0)))
    assert_shapes(result, A=(2, 2), t=(2,))
    assert not np.allclose(result[0], -A), "That is −A. The offsets change sign on their way to b."
    assert not np.allclose(result[0], A.T), "That is Aᵀ. Entry (j, k) of A multiplies nⱼ pₖ."
    assert np.allclose(result[0], A) and np.allclose(result[1], t), (
        "A should be [[1, 2], [3, 4]] and t (5, 6). Give each of the six unknowns a column, and "
        "unpack them in the same order."
    )


# %% test="hidden" points=5
@checker
def test_six_lines_are_enough():
    rng = np.random.default_rng(20)
    for count in 6, 6, 7, 40:
        A, t = rng.normal(size=(2, 2)), rng.normal(0, 20, 2)
        src, normals, offsets = sliding_matches(A, t, count, 0, rng)
        normals[:2] = np.eye(2)
        offsets[:2] = -np.diag(src[:2] @ A.T + t)
        result = affine_to_lines(src, normals, offsets)
        assert_shapes(result, A=(2, 2), t=(2,))
        assert np.allclose(result[0], A, atol=1e-5) and np.allclose(result[1], t, atol=1e-4), (
            "An exact map was not recovered. Each match is one equation in six unknowns, and its "
            "line may be vertical or horizontal."
        )


# %% test="hidden" points=6
@checker
def test_noisy_lines():
    rng = np.random.default_rng(21)
    for count in 9, 30, 100:
        matches = sliding_matches(rng.normal(size=(2, 2)), rng.normal(0, 5, 2), count, 0.5, rng)
        result = affine_to_lines(*map(np.copy, matches))
        assert_shapes(result, A=(2, 2), t=(2,))

        def cost(A, t, matches=matches):
            src, normals, offsets = matches
            return np.sum((np.sum(normals * (src @ A.T + t), axis=1) + offsets) ** 2)

        assert is_lowest(cost, *result), (
            "Another map brings the points nearer. Use every match, by its perpendicular distance."
        )


# %% [markdown]
# ## Question 2. When do matches fix a map?
#
# 1. For the *weighted* cost of Task 3, write down the derivatives in $t$ and in $A$, and
#    solve for both.
# 2. In two dimensions, prove that the matrix that you inverted is singular exactly when the points
#    $p_i$ lie on one line.
# 3. In Task 6, suppose that all the lines are parallel, as on a picket fence. Show that no number
#    of matches can fix the map.

# %% [markdown] written="affine_derivation" points=8
# **Model answer.**
#
# 1. With $e_i = A p_i + t - q_i$, the derivatives are $2\sum_i w_i
#    e_i$ and $2\sum_i w_i e_i p_i^\top$. The first vanishes at $t =
#    \bar{q} - A\bar{p}$, with centroids weighted by $w_i$. As the $w_i e_i$
#    then sum to zero, we may centre $p_i$ in the second, which gives $A = (\sum_i w_i
#    \tilde{q}_i \tilde{p}_i^\top)\, S^{-1}$ with $S = \sum_i w_i
#    \tilde{p}_i \tilde{p}_i^\top$.
# 2. If $S v = 0$ with $v \ne 0$, then $0 = v^\top S v = \sum_i w_i
#    (v \cdot \tilde{p}_i)^2$. The weights are positive, so every term is zero, and
#    the points lie on the line through $\bar{p}$ with normal $v$. Conversely, a
#    line that holds the points holds their centroid, so its normal $v$ has
#    $\tilde{p}_i^\top v = 0$ for all $i$, and $S v = 0$.
# 3. Let $u$ run along the lines, so that every $\mathbf n_i \cdot u = 0$. Adding
#    any multiple of $u$ to $t$ changes no residual, so the minimum is not unique.
#
# **Rubric.** Part 1: both derivatives, 1; the shift, with weighted centroids, 1; the matrix, 1.
# Part 2: singular implies collinear, 2; the converse, 1. Part 3: a change of the map that alters no
# residual, 2.

# %% [markdown]
# ## Task 7. A sphere from a small cap
#
# A scanner sees only one side of a ball. We want its centre $m$ and radius $r$. The
# quantity $\|p - m\|^2 - r^2$ is zero on the sphere, and easy to work with. But
# near the sphere it is about $2r$ times the distance, so minimising its squares favours small
# spheres. Taubin (1991) divides that factor out, and minimises
#
# $$F(m, r) = \frac{\sum_i \big(\|p_i - m\|^2 - r^2\big)^2}
# {4 \cdot \operatorname{mean}_i \|p_i - m\|^2}.$$
#
# It looks worse, yet needs no iteration. Centre the points, let $z_i = \|\tilde{p}_i\|^2$,
# and call their mean $\bar z$. The best sphere turns out to have an equation
#
# $$\alpha\,(\|\tilde{p}\|^2 - \bar z) + \beta \cdot \tilde{p} = 0,$$
#
# whose coefficients solve
#
# $$\min_{\alpha, \beta} \sum_i \big(\alpha\,(z_i - \bar z) + \beta \cdot
# \tilde{p}_i\big)^2 \quad \text{subject to} \quad
# 4 \bar z \alpha^2 + \|\beta\|^2 = 1.$$
#
# Take that on trust, and do the rest. `points` has shape `(n, d)`, where $d \ge 2$ and $n > d$; for
# $d = 2$ the sphere is a circle. Return `(center, radius)`: $m$, of shape `(d,)`, and $r$.
#
# <details><summary>Hint: which family?</summary>
#
# The constraint is almost $\|\theta\| = 1$. Choose the first component of $\theta$ to make it
# exactly so, and adjust the first column of the matrix to match.
#
# </details>
# <details><summary>Hint: from the equation to the sphere</summary>
#
# Divide the equation by $\alpha$ and complete the square. Remember that you moved the origin.
#
# </details>


# %% task="sphere_fit"
def sphere_fit(points):
    """Return the centre and radius that minimise Taubin's cost, for (n, d) points."""
    origin = points.mean(axis=0)
    local = points - origin
    z = np.sum(local**2, axis=1)
    stretch = 2 * np.sqrt(z.mean())
    rows = np.column_stack([(z - z.mean()) / stretch, local])
    theta = np.linalg.svd(rows, full_matrices=False)[2][-1]
    middle = -theta[1:] / (2 * theta[0] / stretch)
    return origin + middle, float(np.sqrt(middle @ middle + z.mean()))


# %% given="sphere_tools"
def cap(center, radius, count, sigma, rng):
    """Make up points on a small part of a sphere, with Gaussian noise."""
    rays = rng.normal(0, 0.3, (count, len(center))) + np.eye(len(center))[0]
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    return center + radius * rays + rng.normal(0, sigma, rays.shape)


def minimises_taubin(points, center, radius):
    """Tell whether F is small here, and no smaller nearby."""

    def cost(center, radius):
        squares = np.sum((points - center) ** 2, axis=1)
        return np.sum((squares - radius**2) ** 2) / (4 * squares.mean())

    scatter = np.sum((points - points.mean(axis=0)) ** 2)
    return radius > 0 and cost(center, radius) < scatter / 10 and is_lowest(cost, center, radius)


# %% test="visible" points=4
@checker
def test_an_exact_circle_and_a_noisy_arc():
    result = sphere_fit(np.array([[6.0, 2], [1, 7], [-4, 2], [4, 6]]))
    assert_shapes(result, center=(2,), radius=())
    assert np.allclose(result[0], [1, 2]), (
        "The centre should be (1, 2). Take the last singular vector, unscale it, complete "
        "the square, and add the centroid back."
    )
    assert np.isclose(result[1], 5), "The centre is right, but the radius should be 5."
    points = cap([1, 2], 5, 30, 0.1, np.random.default_rng(0))
    assert minimises_taubin(points, *sphere_fit(points.copy())), (
        "Exact points work, but F is not least on noisy ones. Use the constraint as it is given."
    )


# %% test="hidden" points=5
@checker
def test_exact_spheres_anywhere():
    rng = np.random.default_rng(22)
    for count, d, radius, away in (3, 2, 2, 5), (4, 3, 7, 5), (30, 3, 0.1, 1e4), (12, 4, 300, 50):
        center = rng.normal(0, away, d)
        result = sphere_fit(cap(center, radius, count, 0, rng))
        assert_shapes(result, center=(d,), radius=())
        assert np.abs(np.append(result[0] - center, result[1] - radius)).max() < 1e-4 * radius, (
            "An exact sphere was missed. Allow any d, and centre the points before squaring them."
        )


# %% test="hidden" points=7
@checker
def test_noisy_caps():
    rng = np.random.default_rng(23)
    for d, radius in (2, 3), (2, 20), (3, 1), (3, 8):
        points = cap(rng.normal(0, 10, d), radius, 60, radius / 30, rng)
        result = sphere_fit(points.copy())
        assert_shapes(result, center=(d,), radius=())
        assert minimises_taubin(points, *result), (
            "Another sphere has a smaller F. Keep the given constraint, with its factor 4z̄."
        )


# %% [markdown]
# ## Finale: flatten a chessboard, complete a coin
#
# This part carries no points. We know where each corner of the board lies *on the board*, counting
# in squares, and where it lies in the photograph. Fit a map from the one to the other, look up the
# photograph at every mapped position, and we see the board from straight ahead.
#
# Your affine fit goes first. Then your normal equations fit a map whose two coordinates are each a
# cubic polynomial, which can follow both the perspective and the lens. (The photograph is one of
# OpenCV's samples, from Peter Corke's `mvtb-data`.)

# %%
from robustlib.datasets import coin_edges  # noqa: E402, RUF100
from robustlib.datasets.chessboard import chessboard  # noqa: E402, RUF100

photo, corners = chessboard(5)
seen = corners.reshape(-1, 2)
board = np.indices((6, 9))[::-1].reshape(2, -1).T.astype(float)
canvas = np.stack(np.meshgrid(np.arange(-1, 9, 0.02), np.arange(-1, 6, 0.02)), axis=-1)


def cubics(places):
    u, v = places[..., 0], places[..., 1]
    return np.stack([u**i * v**j for i in range(4) for j in range(4 - i)], axis=-1)


def look_up(pixels):
    x, y = pixels.round().clip(0, (639, 479)).astype(int).transpose(2, 0, 1)
    return photo[y, x]


A, t = affine_fit(board, seen, np.ones(54))
coef = np.column_stack([normal_equations(cubics(board), side) for side in seen.T])
for name, mapped in ("Affine", board @ A.T + t), ("Cubic", cubics(board) @ coef):
    print(f"{name}: RMS {np.sqrt(np.sum((mapped - seen) ** 2) / 54):.1f} pixels")

views = [photo, look_up(canvas @ A.T + t), look_up(cubics(canvas) @ coef)]
figure, panels = figures.photographs(views, height=2.6)
for axes, title in zip(panels, ["The photograph", "Affine", "Cubic"], strict=True):
    axes.set_title(title)
for axes in panels[1:]:
    figures.draw_points(axes, 50 * (board + 1), figures.SAMPLE, markersize=3, label="true grid")
figures.legend(figure)
figures.show(figure, alt="A tilted board. The affine view still tapers; the cubic one is square.")

# %% [markdown]
# The lecture found a bend in one row of corners by eye. Now your code can decide for itself, row by
# row. A lens bends a line less, the nearer it passes to the middle of the picture.

# %%
for number, row in enumerate(corners, start=1):
    normal, offset = perpendicular_fit(row, np.ones(9))
    degree, errors = choose_degree(row @ [normal[1], -normal[0]], row @ normal + offset, 3)
    print(
        f"Row {number}: {errors[1]:.1f} pixels as a line, {errors[degree]:.1f} at the best degree"
    )

# %% [markdown]
# Last, an archaeologist's problem: how large was a coin of which only a fragment survives? We keep
# the outermost edge points on a third of the rim, and ask your sphere fit for the rest. (The coin
# is from Pompeii; photograph by the Brooklyn Museum, as distributed with scikit-image.)

# %%
coin, edges = coin_edges()
rays = (edges - 38) @ [1, 1j]  # from the middle of the picture, as complex numbers
fragment = edges[(np.abs(rays) > 28) & (np.abs(np.angle(rays)) < np.pi / 3)]
center, radius = sphere_fit(fragment)
print(f"The radius is {radius:.0f} pixels.")

figure, (axes,) = figures.photographs([coin], height=4)
figures.draw_points(axes, fragment, figures.INLIER, zorder=5, label="the fragment")
figures.draw_circle(axes, Circle(center, radius), figures.ESTIMATE, label="your circle")
figures.legend(figure)
figures.show(figure, alt="A circle fitted to a third of a coin's rim comes close to the rest.")

# %% [markdown]
# Try a shorter arc. How little of the rim is enough? And what happens if you lower 28 to 20, and so
# let in some of the coin's design?
#
# **Before you hand in:** choose *Kernel > Restart Kernel and Run All Cells*, see that each check
# says "Passed", and save. Hand in this file under its own name, `hw01_least_squares.ipynb`.
