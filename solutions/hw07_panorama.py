# %% [markdown]
# # Homework 7: Panoramas
#
# In the lecture, `images.stitch` turned a pile of photographs into one picture. Here you build a
# stitcher yourself. We supply the matches; you fit the homographies, judge them, carry them into
# one frame, and move the pixels. The last cell is for photographs of your own, so take a few today:
# stand on one spot, turn, and let each share a third of its view with the last.
#
# **100 points, two to three hours, after lecture 09.** No task needs another, so take them in any
# order.
#
# - Put your code in place of `raise NotImplementedError()`, and run the check that follows. The
#   remaining points come from hidden tests, which ask only for what the task states.
# - Assume valid input, and do not change the arrays that you are given.
# - NumPy and the helpers in the next cell are yours to use. An answer earns nothing if it calls
#   `robustlib`'s models or image tools, or a ready-made homography, warp or interpolation from
#   OpenCV, scikit-image or SciPy. The check will say so.
# - The lecture runs the two **open-book** tasks. See how far you get before you look.
#
# Points are rows $(x, y)$ of an `(n, 2)` float array, in pixels, with $y$ down. In formulas, $p$
# and $q$ are a source point and its partner, written $(x, y, 1)^\top$. A homography is a plain
# `(3, 3)` array with $q \sim Hp$. **Any non-zero multiple of $H$ is the same map**, even a negative
# one: you may be given any, and may return any.

# %% given="setup"
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import robustlib as rl
from coursekit.checker import Checker, assert_tuple
from robustlib import DegenerateError, figures
from robustlib.consensus.textbook import largest_consensus
from robustlib.models.conditioning import centroid_and_spread, negligible  # noqa: F401, RUF100

checker = Checker(
    rules_out=[
        "robustlib.images",
        "robustlib.models.homography",
        "robustlib.models.hyperplanes",
        "robustlib.models.transform",
        "cv2.findHomography",
        "cv2.getPerspectiveTransform",
        "cv2.perspectiveTransform",
        "cv2.remap",
        "cv2.warpPerspective",
        "scipy.interpolate._rgi.RegularGridInterpolator._prepare_xi",
        "scipy.ndimage._interpolation.geometric_transform",
        "scipy.ndimage._interpolation.map_coordinates",
        "skimage.transform",
    ]
)


def project(matrix, points):
    """Map (n, 2) points. One that lands on the horizon, where W = 0, gives inf or NaN."""
    mapped = np.column_stack([points, np.ones(len(points))]) @ np.transpose(matrix)
    with np.errstate(divide="ignore", invalid="ignore"):
        return mapped[:, :2] / mapped[:, 2:]


def random_homography(rng, size=400):
    """Make up a moderate change of view, for a picture that is `size` pixels wide."""
    reach = np.array([[1, 1, size], [1, 1, size], [1 / size, 1 / size, 0]])
    return np.eye(3) + rng.uniform(-0.15, 0.15, (3, 3)) * reach


def assert_array(value, shape, meaning):
    """Require a NumPy array of this shape."""
    wanted = f"Return {meaning} as a NumPy array"
    assert isinstance(value, np.ndarray), f"{wanted}, not as {type(value).__name__}."
    assert value.shape == shape, f"{wanted} of shape {shape}, not {value.shape}."


def sends(matrix, src, dst, within=1e-4):
    """Tell whether a homography takes each source point to its partner."""
    assert_array(matrix, (3, 3), "the homography")
    return bool(np.all(np.abs(project(matrix, src) - dst) <= within))


# %% [markdown]
# ## Task 1. Where a picture ends
#
# Many a broken panorama comes down to one muddle: an array is indexed `[row, column]`, but a point
# is $(x, y)$. So settle it first. The *centre* of the pixel `picture[y, x]` is the point $(x, y)$.
#
# Given a picture of shape `(h, w)` or `(h, w, channels)`, return the centres of its four corner
# pixels as a float array of shape `(4, 2)`. Start at the top left, and go clockwise as seen on the
# screen.
#
# <details><summary>Hint</summary>
#
# In a picture that is 640 pixels wide, what is the number of the last column?
#
# </details>

# %% task="corners" open_book=true
from robustlib.images.geometry import corners  # noqa: E402


# %% test="visible" points=1
@checker
def test_a_landscape_picture():
    outline = corners(np.zeros((480, 640, 3), np.uint8))
    assert_array(outline, (4, 2), "the corners")
    assert outline[:, 0].max() > outline[:, 1].max(), "x counts the columns, and y the rows."
    assert outline.max() != 640, "Columns are numbered from 0, so the last one is 639."
    assert outline.tolist() == [[0, 0], [639, 0], [639, 479], [0, 479]], (
        "Go top left, top right, bottom right, bottom left. The top row has y = 0."
    )


# %% test="hidden" points=3
@checker
def test_any_size_grey_or_colour():
    for shape in (7, 4, 3), (5, 300, 4), (9, 6), (1, 2):
        try:
            outline = corners(np.zeros(shape, np.uint8))
        except ValueError:
            raise AssertionError("A picture may have two axes or three.") from None
        assert_array(outline, (4, 2), "the corners")
        assert outline.dtype.kind == "f", "Return the corners as floats."
        square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        assert np.array_equal(outline, square * outline[2]), "Go clockwise from (0, 0)."
        assert tuple(outline[2, ::-1] + 1) == shape[:2], "Take the size from `picture.shape`."


# %% [markdown]
# ## Task 2. The direct linear transform
#
# Fit a homography to $n \ge 4$ matches, each with a weight $w_i \ge 0$.
#
# 1. **Normalise** `src` and `dst` separately. `centroid_and_spread(points, weights)` returns the
#    origin and the unit: the weighted mean, and the weighted root-mean-square distance from it.
# 2. **Stack** two rows for each normalised match from $p$ to $(u, v)$, both multiplied by
#    $\sqrt{w}$, into a matrix $A$:
#    $$\begin{pmatrix} p^\top & 0 & -u\,p^\top \\ 0 & p^\top & -v\,p^\top \end{pmatrix}.$$
# 3. **Solve** for the unit vector $h$ of least $\|Ah\|$. It holds the matrix, row by row.
# 4. **Undo** the normalisation, so that the matrix maps `src` itself to `dst` itself.
#
# Return the `(3, 3)` matrix. The matches of positive weight do determine a homography, so you need
# not check for degenerate ones.
#
# <details><summary>Hint: the singular vector</summary>
#
# `np.linalg.svd` returns $V^\top$, so the right singular vectors are its *rows*, from the largest
# singular value to the smallest.
#
# </details>
# <details><summary>Hint: exactly four matches</summary>
#
# `full_matrices=False` saves much time when there are many matches. But four matches give eight
# rows, and then it returns eight vectors, leaving out the very one you want. What could you add to
# $A$ without changing $\|Ah\|$?
#
# </details>
# <details><summary>Hint: back to pixels</summary>
#
# A source pixel is normalised, then mapped, then turned back into a destination pixel. Each of
# those is a 3 × 3 matrix, and $(x - c) / s = x / s - c / s$.
#
# </details>

# %% task="homography_dlt" open_book=true
from robustlib.models.homography import homography_dlt  # noqa: E402


# %% test="visible" points=4
@checker
def test_recovers_a_known_homography():
    truth = np.array([[1, 0.1, 5], [0.05, 1.1, 13], [0.001, 0.0005, 1]])
    src = np.array([[0.0, 0], [400, 0], [400, 300], [0, 300], [120, 90], [310, 170]])
    dst = project(truth, src)
    matrix = homography_dlt(src, dst, np.ones(6))
    assert not sends(matrix, dst, src), "Your map runs backwards. It must take src to dst."
    assert sends(matrix, src, dst), (
        "Six exact matches are not reproduced. Check the signs in A, take the last row of Vᵀ, "
        "read it row by row, and undo the normalisation."
    )
    assert sends(homography_dlt(src[:4], dst[:4], np.ones(4)), src, dst), (
        "Six matches work, but four do not. An SVD of eight rows may omit the ninth vector."
    )


# %% test="hidden" points=5
@checker
def test_any_exact_matches():
    rng = np.random.default_rng(72)
    for count in 4, 4, 5, 9, 60:
        truth, src = random_homography(rng), rng.uniform(0, 400, (count + 5, 2))
        dst = project(truth, src)
        assert sends(homography_dlt(src[5:], dst[5:], np.ones(count)), src, dst), (
            "Exact matches must give the exact map, from four matches upwards."
        )
    truth = np.array([[0, 0, 9.0], [0, 3, 0], [1, 0, 0]])
    src = np.kron([[1], [-1]], rng.uniform(1, 5, (4, 2)))
    dst = project(truth, src)
    assert sends(homography_dlt(src, dst, np.ones(8)), src, dst), (
        "The last entry of the matrix can be 0, so do not fix it at 1. Ask for ‖h‖ = 1."
    )


# %% test="hidden" points=6
@checker
def test_ignores_origin_and_units():
    rng = np.random.default_rng(73)
    for a, s, b, t in (900, 1, 0, 1), (0, 1, -700, 1), (0, 0.004, 0, 1), (0, 1, 0, 0.004):
        src = rng.uniform(0, 400, (15, 2))
        dst = project(random_homography(rng), src) + rng.normal(0, 3, (15, 2))
        plain = homography_dlt(src, dst, np.ones(15))
        assert sends(plain, src, dst, within=15), "The fit is far from matches with slight noise."
        moved = homography_dlt(a + s * src, b + t * dst, np.ones(15))
        assert sends(moved, a + s * src, b + t * project(plain, src), within=1e-5 * t), (
            "On noisy matches your fit depends on the origin or the units. "
            "Centre and scale both sets of points, each by its own centroid and spread."
        )


# %% test="hidden" points=6
@checker
def test_weights_count_as_copies():
    rng = np.random.default_rng(74)
    for _ in range(4):
        src, copies = rng.uniform(0, 400, (16, 2)), rng.permutation(16) % 4
        dst = project(random_homography(rng), src) + rng.normal(0, 3, (16, 2))
        dst[copies == 0] += 500
        weighted = homography_dlt(src, dst, 1.0 * copies)
        assert sends(weighted, src[copies > 0], dst[copies > 0], within=15), (
            "A match of weight 0 must have no say. Use the weights."
        )
        p, q = np.repeat(src, copies, axis=0), np.repeat(dst, copies, axis=0)
        repeated = homography_dlt(p, q, np.ones(len(p)))
        assert sends(weighted, src, project(repeated, src), within=1e-5), (
            "A weight of 3 must act as three copies of the match. Multiply its rows by √w, "
            "and use the weights in the normalisation too."
        )


# %% [markdown]
# ## Question 1. What the DLT sees, and what it cannot
#
# Let $h_1, h_2, h_3$ be the rows of $H$. Take all weights as 1, and ignore the normalisation.
#
# 1. A match contributes two entries to $Ah$. Show that their squares add up to $(h_3 \cdot p)^2
#    r^2$, where $r$ is its transfer error. For which maps does every $r^2$ get the same factor?
# 2. Four matches are fitted exactly by an invertible $H$, but three of the source points lie on a
#    line: $\ell \cdot p_1 = \ell \cdot p_2 = \ell \cdot p_3 = 0$. Show that $H + \lambda\, q_4
#    \ell^\top$ fits all four too, for all but at most one $\lambda$. Why is that a different map?
#    What does it mean for the singular values of $A$?

# %% [markdown] written="dlt_blind_spots" points=8
# **Model answer.**
#
# 1. Write $W = h_3 \cdot p$. The entries are $h_1 \cdot p - uW = W\,(h_1 \cdot p / W - u)$ and $W\,
#    (h_2 \cdot p / W - v)$. The brackets are the two components of the transfer error, so the
#    squares add up to $W^2 r^2$. The factor is the same everywhere when $h_3 = (0, 0, c)$: for
#    affine maps.
# 2. For $i \le 3$ the new term gives $\lambda q_4 (\ell \cdot p_i) = 0$, so $p_i$ goes where it
#    did. If $Hp_4 = W_4 q_4$, then $p_4$ goes to $(W_4 + \lambda\, \ell \cdot p_4)\, q_4 \sim q_4$,
#    unless that factor is 0. The matrix $q_4 \ell^\top$ has rank 1 and $H$ has rank 3, so for
#    $\lambda \ne 0$ the sum is no multiple of $H$. Thus $Ah = 0$ has a plane of solutions and $A$
#    has rank at most 7: padded to nine rows, its *two* smallest singular values are 0, and the SVD
#    returns an arbitrary member of the family.
#
# **Rubric.** Part 1: factoring out $W$, 2; affine maps, 1. Part 2: the three points on the line, 1;
# the fourth, up to a factor, 2; no multiple of $H$, 1; rank 7 or a second null vector, 1.

# %% [markdown]
# ## Task 3. The symmetric transfer error
#
# The transfer error looks at one picture only, though both are noisy. A fairer residual goes both
# ways. With $d$ the distance between two pixels,
#
# $$e = \sqrt{d(Hp,\, q)^2 + d(H^{-1}q,\, p)^2}.$$
#
# Given an invertible `matrix`, return $e$ for each match, in an array of shape `(n,)`. If either
# direction sends a point to the horizon, where its third coordinate $W$ is 0, that match's error is
# `np.inf`. Never return NaN, which would spoil a sum or a median of the errors.
#
# <details><summary>Hint: the way back</summary>
#
# `project` does the division by $W$ for you. Which points does $H^{-1}$ act on, and which are they
# then compared with?
#
# </details>
# <details><summary>Hint: where NaN comes from</summary>
#
# In NumPy, 1 / 0 is `inf` but 0 / 0 is `nan`. Look up `np.isfinite` and `np.where`.
#
# </details>


# %% task="symmetric_errors"
def symmetric_errors(matrix, src, dst):
    """Return each match's symmetric transfer error, in pixels."""
    misses = np.hstack([project(matrix, src) - dst, project(np.linalg.inv(matrix), dst) - src])
    errors = np.linalg.norm(misses, axis=1)
    return np.where(np.isfinite(errors), errors, np.inf)


# %% test="visible" points=3
@checker
def test_a_zoom_by_two():
    src, dst = np.array([[1.0, 1], [10, 20], [5, 0]]), np.array([[2.0, 2], [26, 48], [10, 2]])
    errors = symmetric_errors(np.diag([2.0, 2, 1]), src, dst)
    assert_array(errors, (3,), "the errors")
    assert not np.isclose(errors[1], 10), "That is the forward error alone. Add the way back."
    assert not np.isclose(errors[1], 15), "Add the squares of the distances, then take the root."
    assert not np.isclose(errors[1], 125), "That is e². Residuals are unsquared: take the root."
    assert np.allclose(errors, np.sqrt([0, 125, 5])), (
        "The second match misses by 10 going forward and by 5 going back, so e = √125. "
        "Going back, apply the inverse matrix to dst and compare with src."
    )


# %% test="hidden" points=5
@checker
def test_perspective_in_both_directions():
    rng = np.random.default_rng(75)
    for count, multiple in (1, 1), (2, -1), (7, 250), (30, 1e-14):
        matrix, src = random_homography(rng), rng.uniform(0, 400, (count, 2))
        partners = src + rng.normal(0, 8, (count, 2))  # where each dst really comes from
        dst = project(matrix, partners)
        wanted = np.sum((project(matrix, src) - dst) ** 2 + (partners - src) ** 2, axis=1)
        errors = symmetric_errors(multiple * matrix, src, dst)
        assert_array(errors, (count,), "the errors")
        assert np.allclose(errors, np.sqrt(wanted)), (
            "The errors are wrong under perspective. Divide by W in both directions, and add "
            "nothing to W: any multiple of the matrix must give the same errors."
        )


# %% test="hidden" points=3
@checker
def test_points_on_the_horizon():
    matrix = np.array([[1, 0, 0], [0, 1, 0], [0.25, 0, 1]])
    src = np.array([[-4.0, 3], [-4, 0], [1, 1], [1, 1], [4, 6]])
    dst = np.array([[1.0, 1], [1, 1], [4, 5], [4, 0], [2, 3]])
    errors = symmetric_errors(matrix, src, dst)
    assert_array(errors, (5,), "the errors")
    assert np.all(errors[:4] == np.inf), (
        "Where W = 0 in either direction, the error is inf. Beware that 0 / 0 gives NaN."
    )
    assert abs(errors[4]) < 1e-9, "A point on the horizon must not spoil the other matches."


# %% [markdown]
# ## Question 2. When everything matches one spot
#
# 1. Let $H$ be a zoom by a factor $s > 0$, followed by a shift. Express a match's symmetric error
#    $e$ in terms of its one-way transfer error $r$ and of $s$.
# 2. Two photographs are of about the same scale, and $\tau = 3$ suited $r$. What threshold on $e$
#    keeps the same matches?
# 3. A matcher pairs 80 spots, from all over the source, with one and the same spot of the
#    destination. Only 50 other matches are right. Describe an invertible map that beats the true
#    one when inliers are counted by $r$. Does it still win when they are counted by $e$?

# %% [markdown] written="collapsing_map" points=8
# **Model answer.**
#
# 1. $H^{-1}$ divides every distance by $s$, and takes the pair $(Hp, q)$ to $(p, H^{-1}q)$. So the
#    backward error is $r/s$, and $e = r \sqrt{1 + 1/s^2}$.
# 2. At $s = 1$ we have $e = \sqrt 2\, r$, so the threshold is $3\sqrt 2 \approx 4.2$.
# 3. Take $s$ so small that the whole source shrinks into a disc of radius $\tau$ about that spot.
#    All 80 matches then have $r \le \tau$, and outvote the 50. Going back, the spot has a single
#    preimage, and only the few source points within the threshold of it can be inliers: the tiny
#    $r$ is multiplied by the huge $1/s$. By $e$, the true map wins.
#
# **Rubric.** Part 1: the backward error $r/s$, 2; the formula, 1. Part 2: 4.2, 1. Part 3: a map
# that shrinks the source onto the spot, 2; why the way back exposes it, 2.

# %% [markdown]
# ## Task 4. How near to degenerate?
#
# Three points on a line ruin a sample, as Question 1 showed. Measured points are never exactly in
# line, but if they are in line *to within the noise*, the homography is just as worthless. RANSAC
# can skip such a sample without fitting it.
#
# Call the **clearance** of a set of points the least distance from any one of them to the infinite
# line through any two others. If two of the points coincide, it is 0. Return it as a `float`, for
# an array of shape `(m, 2)` with $m \ge 3$. It must be right to $10^{-6}$ pixels, even for
# coordinates as large as $10^6$.
#
# <details><summary>Hint: one triangle</summary>
#
# A triangle has three heights, and each is twice its area divided by a side. Which side gives the
# smallest? `itertools.combinations` lists the triangles.
#
# </details>
# <details><summary>Hint: an accurate area</summary>
#
# If $a$ and $b$ are two *sides*, as vectors, twice the area is $|a_x b_y - a_y b_x|$. Formulas that
# multiply the coordinates themselves, or that use only the sides' lengths, lose digits.
#
# </details>


# %% task="clearance"
def clearance(points):
    """Return the least distance from one of the points to the line through two others."""
    heights = []
    for a, b, c in combinations(points, 3):
        first, second, third = b - a, c - a, c - b
        doubled_area = abs(first[0] * second[1] - first[1] * second[0])
        longest = max(np.hypot(*side) for side in (first, second, third))
        heights.append(doubled_area / longest if longest > 0 else 0.0)
    return float(min(heights))


# %% test="visible" points=3
@checker
def test_a_rectangle_and_a_row():
    gap = clearance(np.array([[0.0, 0], [40, 0], [40, 30], [0, 30]]))
    assert isinstance(gap, float), f"Return the clearance as a float, not {type(gap).__name__}."
    assert not np.isclose(gap, 12), "That is half the height. Divide twice the area by the side."
    assert np.isclose(gap, 24), (
        f"A corner of a 40 × 30 rectangle is 24 from the diagonal, not {gap:.4g}. "
        "A triangle's smallest height stands on its longest side."
    )
    gap = clearance(np.array([[0.0, 0], [50, 90], [10, 10], [30, 30]]))
    assert abs(gap) < 1e-6, "The first, third and fourth points are in line. Try every triple."


# %% test="hidden" points=6
@checker
def test_finds_the_thinnest_triangle():
    rng = np.random.default_rng(76)
    for count in [3, 4, 5] * 8:
        height, angle = rng.uniform(0.01, 5), rng.uniform(0, 2 * np.pi)
        layout = np.array([0, 400, rng.uniform(150, 250) + height * 1j, 150 + 300j, 700 + 400j])
        turned = rng.permutation(layout[:count]) * np.exp(1j * angle) + rng.uniform(0, 500)
        gap = clearance(np.column_stack([turned.real, turned.imag]))
        assert gap >= 0, "A distance is never negative. Take the area's absolute value."
        assert abs(gap - height) < 1e-6, (
            "The clearance is wrong for a thin triangle. Try every triple of all m points, "
            "and take the height on its longest side."
        )


# %% test="hidden" points=4
@checker
def test_repeated_and_distant_points():
    a, b, c = np.array([[3.0, 7], [90, 20], [40, 85]])
    for points in [a, b, a, c], [b, a, a, a], [c, c, c]:
        try:
            gap = clearance(np.array(points))
        except ArithmeticError:
            gap = np.nan
        assert abs(gap) < 1e-6, "Points that coincide have clearance 0. Avoid dividing 0 by 0."
    rng = np.random.default_rng(77)
    for length, height in [(5, 0.3), (3000, 1e-5)] * 3:
        row = np.array([[0, 0], [0.4 * length, height], [length, 0]]) @ [[0.6, 0.8], [-0.8, 0.6]]
        assert abs(clearance(row + rng.uniform(5e5, 9e5, 2)) - height) < 1e-6, (
            "Digits are lost for a thin or distant triangle. Subtract the points first, and take "
            "the area from two of the sides as vectors."
        )


# %% [markdown]
# ## Task 5. Chaining along the safest route
#
# Each fitted homography relates two pictures, but a panorama needs them all in one frame. A picture
# that does not overlap the reference must get there by way of others. Every link on the way adds
# its own error, and the variances of independent errors add up. So two good links can be better
# than one poor one, and one fair link better than five good ones.
#
# `links` is a list, in no order, of tuples `(source, target, matrix, variance)`. The first two are
# names of pictures, as strings. The matrix maps pixels of `source` to pixels of `target`, and the
# variance is positive. A link may be travelled in either direction, at the same variance.
#
# Return a `dict` from names to `(3, 3)` matrices. Each maps that picture's pixels **into the frame
# of `reference`**, along the route whose variances have the **least sum**; there are no ties.
# Include the reference itself, and leave out the pictures that no route connects to it.
#
# <details><summary>Hint: one link further</summary>
#
# Suppose that you know the map from picture B to the reference, and a link goes from A to B. Which
# of the two matrices acts first on a pixel of A? What changes if the link goes from B to A?
#
# </details>
# <details><summary>Hint: finding the routes</summary>
#
# Keep the least total variance found so far for each picture, starting from 0 at the reference. Go
# through the links in both directions, and whenever one offers a picture a smaller total, update
# that total and the picture's matrix. Repeat until nothing changes.
#
# </details>


# %% given="survey_tools"
def made_up_links(routes, rng, wrong=()):
    """Return shuffled links, and each picture's true map onto a common plane.

    `routes` and `wrong` hold (name, name, variance). The wrong links are 30 pixels off.
    """
    names = sorted({name for route in [*routes, *wrong] for name in route[:2]})
    poses, links = {name: random_homography(rng) for name in names}, []
    for slip, group in (0, routes), (30, wrong):
        for *ends, variance in group:
            source, target = ends[:: rng.choice([-1, 1])]
            error = np.array([[1, 0, slip], [0, 1, 0], [0, 0, 1]])
            matrix = rng.choice([-2, 0.5]) * error @ np.linalg.solve(poses[target], poses[source])
            links.append((source, target, matrix, float(variance)))
    return [links[i] for i in rng.permutation(len(links))], poses


def assert_aligned(maps, poses, reference, advice):
    """Require a map for each picture in `poses`, which puts its pixels where they belong."""
    assert isinstance(maps, dict), f"Return a dict of matrices, not {type(maps).__name__}."
    assert set(poses) <= set(maps), (
        "A picture is missing. Include the reference, and follow links in both directions, "
        "however far they lead and in whatever order they are listed."
    )
    assert set(maps) <= set(poses), "Leave out the pictures that no route reaches."
    pixels = np.array([[0, 0], [300, 0], [300, 200], [0, 200]])
    for name, pose in poses.items():
        wanted = project(np.linalg.solve(poses[reference], pose), pixels)
        assert sends(maps[name], pixels, wanted), advice


# %% task="chain_to_reference"
def chain_to_reference(links, reference):
    """Return each connected picture's map into the reference, along its least uncertain route."""
    both_ways = [*links, *((b, a, np.linalg.inv(h), variance) for a, b, h, variance in links)]
    maps, totals = {reference: np.eye(3)}, {reference: 0.0}
    improved = True
    while improved:
        improved = False
        for source, target, matrix, variance in both_ways:
            offered = totals.get(target, np.inf) + variance
            if offered < totals.get(source, np.inf):
                product = maps[target] @ matrix
                maps[source], totals[source] = product / np.linalg.norm(product), offered
                improved = True
    return maps


# %% test="visible" points=4
@checker
def test_a_strip_with_a_poor_shortcut():
    rng = np.random.default_rng(0)
    strip = [("a", "b", 1), ("b", "c", 1), ("c", "d", 1)]
    links, poses = made_up_links(strip[:1], rng)
    for reference in "ab":
        advice = "Map each picture into the reference. Against a link's direction, invert it."
        assert_aligned(chain_to_reference(links, reference), poses, reference, advice)
    links, poses = made_up_links(strip, rng)
    advice = "One link works, but a strip does not. The matrix that acts first stands on the right."
    assert_aligned(chain_to_reference(links, "a"), poses, "a", advice)
    links, poses = made_up_links(strip, rng, wrong=[("a", "d", 10)])
    advice = "Three links of variance 1 beat one of variance 10. Do not just count the links."
    assert_aligned(chain_to_reference(links, "a"), poses, "a", advice)


# %% test="hidden" points=5
@checker
def test_branching_surveys():
    rng = np.random.default_rng(78)
    for count in 3, 6, 12, 20:
        tree = [(f"p{i}", f"p{rng.integers(max(i - 3, 0), i)}", 1) for i in range(1, count)]
        links, poses = made_up_links(tree, rng)
        reference = f"p{rng.integers(count)}"
        advice = "A map is wrong. Check the order of each product, and which links you invert."
        assert_aligned(chain_to_reference(links, reference), poses, reference, advice)


# %% test="hidden" points=6
@checker
def test_takes_the_least_total_variance():
    rng = np.random.default_rng(79)
    for _ in range(6):
        totals, tree, detours = [0.0], [], []
        for i in range(1, 9):
            parent, variance = rng.integers(max(i - 3, 0), i), rng.uniform(1, 5)
            totals.append(totals[parent] + variance)
            tree.append((f"p{i}", f"p{parent}", variance))
            for other in rng.permutation(np.delete(np.arange(i), parent))[:2]:
                detours.append((f"p{i}", f"p{other}", abs(totals[i] - totals[other]) + 0.1))
        links, poses = made_up_links(tree, rng, wrong=detours)
        advice = (
            "A picture took a worse route. Compare sums of variances over whole routes, not "
            "single links or standard deviations, and let a better route replace an earlier one."
        )
        assert_aligned(chain_to_reference(links, "p0"), poses, "p0", advice)


# %% test="hidden" points=2
@checker
def test_leaves_out_strangers():
    rng = np.random.default_rng(80)
    links, poses = made_up_links(
        [("hall", "door", 2), ("door", "yard", 3), ("cat", "sofa", 1)], rng
    )
    for reference, group in ("yard", ["hall", "door", "yard"]), ("cat", ["cat", "sofa"]):
        reached = {name: poses[name] for name in group}
        advice = "Pictures that are not connected must not disturb the others."
        assert_aligned(chain_to_reference(links, reference), reached, reference, advice)
    advice = "With no links there is only the reference, whose map is the identity."
    assert_aligned(chain_to_reference([], "cat"), {"cat": poses["cat"]}, "cat", advice)


# %% [markdown]
# ## Task 6. Moving the pixels
#
# It remains to draw a picture on the canvas. Sending each of its pixels forward would leave holes
# wherever the map enlarges. So work backwards: ask of each *canvas* pixel where it comes from.
#
# `image` has shape `(h, w, channels)`, with $h, w \ge 2$, and holds floats or `uint8`. The pixel
# `image[y, x]` sits at the point $(x, y)$. The invertible `matrix` maps the image to a canvas whose
# `shape` is `(height, width)`.
#
# 1. For each canvas pixel, find the point $(x, y)$ that the matrix sends to it.
# 2. That pixel is **covered** if $0 \le x \le w - 1$ and $0 \le y \le h - 1$. If it comes from the
#    horizon, it is not.
# 3. A covered pixel mixes the four nearest pixels of the image. If $x = j + a$ and $y = i + b$,
#    with $i, j$ whole and $a, b$ between 0 and 1, its value is
#    $$(1-b)\,\big[(1-a)\,I_{i,j} + a\,I_{i,j+1}\big] + b\,\big[(1-a)\,I_{i+1,j} +
#    a\,I_{i+1,j+1}\big].$$
#    This is **bilinear interpolation**. All other pixels are 0.
#
# Return `(pixels, covered)`: unrounded floats of shape `(height, width, channels)`, and a boolean
# array of shape `(height, width)`. A loop over the pixels passes the tests, but makes the finale
# slow.
#
# <details><summary>Hint: all the pixels at once</summary>
#
# `rows, columns = np.indices(shape)` lists them; a point is `(column, row)`. Keep only the covered
# ones before you turn coordinates into indices. With integer arrays `i` and `j`, `image[i, j]` has
# one row of channels for each.
#
# </details>
# <details><summary>Hint: the last row and column</summary>
#
# At $x = w - 1$ exactly, column $j + 1$ does not exist. But $j = w - 2$ with $a = 1$ is the same
# point.
#
# </details>


# %% given="canvas_tools"
def assert_canvas(result, shape, channels):
    """Require float pixels and a boolean mask, for a canvas of this shape."""
    assert_tuple(result, "pixels", "covered")
    assert_array(result[0], (*shape, channels), "the pixels")
    assert_array(result[1], shape, "the mask")
    assert result[0].dtype.kind == "f", "Return the pixels as floats, without rounding them."
    assert result[1].dtype == bool, "Return the mask as booleans."


# %% task="warp_image"
def warp_image(image, matrix, shape):
    """Return the image as it appears on the canvas, and the mask of the pixels that it covers."""
    rows, columns = np.indices(shape).reshape(2, -1)
    origins = project(np.linalg.inv(matrix), np.column_stack([columns, rows]))
    last = np.array([image.shape[1] - 1, image.shape[0] - 1])
    covered = np.all((origins >= 0) & (origins <= last), axis=1)

    corner = np.minimum(origins[covered].astype(int), last - 1)
    (j, i), (a, b) = corner.T, (origins[covered] - corner).T[:, :, None]
    upper = (1 - a) * image[i, j] + a * image[i, j + 1]
    lower = (1 - a) * image[i + 1, j] + a * image[i + 1, j + 1]
    pixels = np.zeros((len(origins), image.shape[2]))
    pixels[covered] = (1 - b) * upper + b * lower
    return pixels.reshape(*shape, -1), covered.reshape(shape)


# %% test="visible" points=4
@checker
def test_shifts_a_tiny_picture():
    image = np.array([[0.0, 8, 16], [40, 80, 120]])[:, :, None]
    result = warp_image(image, np.array([[1, 0, 1.75], [0, 1, 0.5], [0, 0, 1]]), (3, 5))
    assert_canvas(result, (3, 5), 1)
    pixels, covered = result
    assert np.argwhere(covered).tolist() == [[1, 2], [1, 3]], (
        "Moved 1.75 right and 0.5 down, the picture covers columns 2 and 3 of row 1. "
        "Go back with the inverse matrix, and remember that x is the column and y the row."
    )
    assert np.allclose(pixels[1, 2:4, 0], [26, 50]), (
        "Canvas pixel (2, 1) comes from (0.25, 0.5), which mixes 0, 8, 40 and 80 into 26. "
        "The nearer pixel gets the larger share."
    )
    assert not pixels[~covered].any(), "Pixels that are not covered must be 0."


# %% test="hidden" points=6
@checker
def test_follows_a_perspective_map():
    rng = np.random.default_rng(81)
    y, x = np.indices((9, 14))
    image = np.dstack([x, y, x * y, 1 + 0 * x]).astype(float)  # each pixel says where it is
    canvas = np.indices((16, 22))[::-1].reshape(2, -1).T
    for multiple in 1, -2, 0.01:
        matrix = np.array([[1.3, 0, 3], [0, 1.3, 2], [0, 0, 1]]) @ random_homography(rng, size=14)
        result = warp_image(image, multiple * matrix, (16, 22))
        assert_canvas(result, (16, 22), 4)
        pixels, covered = result[0].reshape(-1, 4), result[1].ravel()
        origins = project(np.linalg.inv(matrix), canvas)
        assert np.array_equal(covered, np.all(abs(origins - (6.5, 4)) <= (6.5, 4), axis=1)), (
            "The mask is wrong under perspective. Divide by W, whatever its sign, and test the "
            "point against the image's bounds before you round it."
        )
        x, y = origins[covered].T
        assert np.allclose(pixels[covered], np.column_stack([x, y, x * y, x**0]), atol=1e-3), (
            "The values are wrong under perspective. Mix four neighbours, in every channel."
        )
        assert not pixels[~covered].any(), "Pixels that are not covered must be 0."


# %% test="hidden" points=4
@checker
def test_interpolates_bytes():
    rng = np.random.default_rng(82)
    for height, width in (2, 2), (5, 8), (7, 3):
        image = rng.integers(0, 256, (height, width, 3), dtype=np.uint8)
        shape = height - 1, width - 1
        result = warp_image(image, np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]), shape)
        assert_canvas(result, shape, 3)
        blocks = np.lib.stride_tricks.sliding_window_view(image, (2, 2), axis=(0, 1))
        assert np.allclose(result[0], blocks.mean(axis=(3, 4)), atol=1e-3), (
            "Midway between four pixels the value is their mean. Sums and differences of uint8 "
            "wrap round, so convert to floats first."
        )


# %% test="hidden" points=4
@checker
def test_edges_horizon_and_empty_canvas():
    image = np.random.default_rng(83).uniform(1, 9, (4, 6, 2))
    try:
        same = warp_image(image, np.eye(3), (4, 6))
    except IndexError:
        raise AssertionError("On the last row or column, the next pixel does not exist.") from None
    assert_canvas(same, (4, 6), 2)
    assert same[1].all() and np.allclose(same[0], image, atol=1e-3), (
        "The identity must give back the whole image, with its first and last rows and columns."
    )
    pixels, covered = warp_image(image, np.array([[1.0, 0, 50], [0, 1, 0], [0, 0, 1]]), (4, 6))
    assert not covered.any() and not pixels.any(), "An image off the canvas covers nothing."
    pixels, covered = warp_image(image, np.array([[1, 0, 0], [0, 1, 0], [0.25, 0, 1]]), (3, 7))
    assert covered[1, 1] and not covered[:, 4:].any() and not pixels[:, 4:].any(), (
        "Pixels that come from the horizon are not covered, and are 0. Beware that NaN × 0 is NaN."
    )


# %% [markdown]
# ## Finale: your stitcher
#
# This part carries no points. First we link two pictures, with the RANSAC loop of lecture 08 around
# your solver, your residual and your test for degenerate samples. A pair counts as overlapping if a
# good share of its matches agree. The variance of a fit falls roughly as one over their number.


# %%
def fit_matches(rows):
    """Fit rows (x, y, u, v), unless they are a sample that is too near to degenerate."""
    if len(rows) == 4 and min(clearance(rows[:, :2]), clearance(rows[:, 2:])) < 3:
        raise DegenerateError("three of the points are nearly in line")
    return homography_dlt(rows[:, :2], rows[:, 2:], np.ones(len(rows)))


def match_errors(matrix, rows):
    return symmetric_errors(matrix, rows[:, :2], rows[:, 2:])


def find_links(photos):
    """Yield a link for each pair of named photographs that overlap."""
    for source, target in combinations(photos, 2):
        matches = rl.images.match(photos[source], photos[target], ratio=0.7)
        rows, rng = np.hstack([matches.src, matches.dst]), np.random.default_rng(0)
        if len(rows) >= 15:
            agree = largest_consensus(fit_matches, match_errors, rows, 4, 3.0, 300, rng)
            if agree.sum() > 8 + 0.3 * len(rows):
                yield source, target, fit_matches(rows[agree]), 1 / agree.sum()


# %% [markdown]
# Then we chain the links to the middle picture, and average the warped pictures. To hide the seams,
# each gets a weight that fades towards its edges. The weight travels as a fourth channel, so your
# warp moves it along with the colours.


# %%
def shrunk(picture):
    """Return a PIL image as an upright RGB array, at most 600 pixels on a side."""
    return np.array(ImageOps.contain(ImageOps.exif_transpose(picture).convert("RGB"), (600, 600)))


def stitch(photos):
    """Return the panorama of a dict of photographs, and the outline of each one on it."""
    maps = chain_to_reference(list(find_links(photos)), list(photos)[len(photos) // 2])
    print("Joined:", ", ".join(name for name in photos if name in maps))
    if left_out := [name for name in photos if name not in maps]:
        print("Left out, for want of a route to the middle picture:", ", ".join(left_out))
    used = [photos[name] for name in maps]
    canvas = rl.images.canvas.lay_out(used, [rl.Homography(matrix) for matrix in maps.values()])
    colours, weights, outlines = 0, 1e-12, []
    for photo, warp in zip(used, canvas.warps, strict=True):
        h, w = photo.shape[:2]
        fade = np.outer(np.bartlett(h + 2)[1:-1], np.bartlett(w + 2)[1:-1])
        layer, _ = warp_image(np.dstack([photo, fade]), warp.matrix, canvas.shape)
        colours, weights = colours + layer[..., :3] * layer[..., 3:], weights + layer[..., 3:]
        outlines.append(warp(corners(photo))[[0, 1, 2, 3, 0]])
    return (colours / weights).round().astype(np.uint8), outlines


def samples(*names):
    """Return photographs from Peter Corke's `mvtb-data` package (MIT licence), by name."""
    return {name: shrunk(Image.fromarray(rl.datasets.photograph(name))) for name in names}


# %% [markdown]
# Here are three hand-held views of a building, from Peter Corke's `mvtb-data` package. Only one is
# in colour, which lets you see the blending at work.

# %%
panorama, outlines = stitch(samples("building2-1.png", "building2-2.png", "building2-3.png"))
figure, (axes,) = figures.photographs([panorama], height=5)
for outline in outlines:
    figures.draw_curve(axes, *outline.T, figures.SERIES[0], linewidth=0.8)
axes.set_title("Three photographs, each outlined")
figures.show(figure, alt="One building from three overlapping views, part grey and part in colour.")

# %% [markdown]
# ### Your own photographs
#
# Put three to five JPEG or PNG files in a folder called `my_photos` beside this notebook, named in
# the order you took them, and run the cell. While there are none, it stitches two views of a
# campus. Look for ghosts: did something move, or did you? You need not hand the photographs in.
#
# **To hand in:** run *Kernel > Restart Kernel and Run All Cells*, make sure that every check says
# "Passed", and save. Keep the name `hw07_panorama.ipynb`.

# %%
files = [p for p in Path("my_photos").glob("*") if p.suffix.lower() in (".jpg", ".jpeg", ".png")]
mine = {file.name: shrunk(Image.open(file)) for file in sorted(files)}
panorama, _ = stitch(mine or samples("campus/holdout/P1070502.png", "campus/P1070503.png"))
figure, _ = figures.photographs([panorama], height=4.5)
figures.show(figure, alt="Your panorama, or else a brick building among trees.")
# To keep it: Image.fromarray(panorama).save("panorama.jpg")
