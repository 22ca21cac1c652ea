# %% [markdown]
# # Homework 8: Voting
#
# Look down a street, and all its ledges and kerbs seem to run towards one spot. In this homework
# you write the Hough transform, make it sharper with the gradient of the image, and then hold three
# new elections: for the centres of coins, for that spot, and for the lanes of a bending road.
#
# **100 points, two to three hours, after lecture 10 or lecture 11.** Either one is enough. Each
# task is marked on its own, and none may call another.
#
# - Run the cells in order. Replace each `raise NotImplementedError()` with your code, then run the
#   check below it. Hidden tests give the other points, and ask only for what the task states.
# - You may assume valid input. Leave the arrays that you are given unchanged.
# - Use NumPy and SciPy freely, and write helper functions of your own. An answer that calls
#   `robustlib.hough` (even its `tally`), or a ready-made Hough transform, peak finder or RANSAC,
#   earns nothing; the check will tell you.
# - **Open-book** tasks are in both lectures. Try them from memory first.
#
# Points have shape `(n, 2)` and hold $(x, y)$. In an image, $x$ is the column and $y$ the row, so
# $y$ points down. Angles are in radians. A line is
#
# $$x \cos\theta + y \sin\theta = d,$$
#
# where the **angle** $\theta$ is that of its normal, and the **offset** $d$ is its signed distance
# from the origin. An **accumulator** is an array of integers that counts votes. Each of its axes is
# given by the *centres* of its bins, which are evenly spaced and rising, and number at least two. A
# value votes for the nearest centre, and casts no vote if it is more than half a step beyond the
# first or the last. No test depends on a value that is exactly halfway.

# %% given="setup"
import numpy as np
from scipy import ndimage
from skimage import data, feature

import robustlib as rl
from coursekit.checker import Checker, assert_mask, assert_tuple
from robustlib import figures
from robustlib.datasets.shapes import half_size_edges

checker = Checker(
    rules_out=[
        "robustlib.hough",
        "robustlib.consensus",
        "robustlib.kernels",
        "scipy.signal._peak_finding",
        "skimage.transform.hough_transform",
        "skimage.feature.peak",
        "skimage.measure.fit.ransac",
        "cv2.HoughLines",
        "cv2.HoughLinesP",
        "cv2.HoughLinesPointSet",
        "cv2.HoughCircles",
    ]
)


def unit(angle):
    """Return (cos, sin) of one angle, or one such row for each of many."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def half_turn(count):
    """Return `count` angles that divide π evenly, starting at 0."""
    return np.arange(count) * np.pi / count


def assert_votes(votes, shape):
    assert isinstance(votes, np.ndarray), f"Return an array, not {type(votes).__name__}."
    assert votes.shape != shape[::-1], "Rows and columns are swapped. See the shape in the task."
    assert votes.shape == shape, "The accumulator has the wrong shape. See the task."
    assert votes.dtype.kind in "iu", f"Votes are counts: use an integer dtype, not {votes.dtype}."


# %% [markdown]
# ## Task 1. The vote
#
# For each of the `angles`, every point computes the offset $d$ of the line through it, and votes
# for the nearest of the `offsets`. Return the accumulator, of shape `(len(angles), len(offsets))`.
# There may be no points at all.
#
# <details><summary>Hint: from a value to a bin</summary>
#
# Subtract the first centre, divide by the step, and round. `astype(int)` alone does not round.
#
# </details>
# <details><summary>Hint: counting</summary>
#
# `row[bins] += 1` adds only one to a bin that is named twice, and a negative index counts from the
# far end. Drop the bins that are off the grid, then look at `np.bincount` or `np.add.at`.
#
# </details>

# %% task="polar_votes" open_book=true
from robustlib.hough.textbook import polar_votes  # noqa: E402


# %% test="visible" points=3
@checker
def test_three_points_on_a_vertical_line():
    points = np.array([[1.8, 0.0], [2.1, 1.0], [2.2, 2.9]])
    votes = polar_votes(points, half_turn(2), np.arange(5.0))
    assert_votes(votes, (2, 5))
    assert votes.sum() == 6, "3 points and 2 angles make 6 votes. Do votes for one bin add up?"
    assert votes[1].max() == 1, "θ is the angle of the normal: cos θ goes with x, sin θ with y."
    assert votes.tolist() == [[0, 0, 3, 0, 0], [1, 1, 0, 1, 0]], (
        f"Expected [[0, 0, 3, 0, 0], [1, 1, 0, 1, 0]], not {votes.tolist()}. "
        "Round to the nearest centre."
    )


# %% test="hidden" points=4
@checker
def test_each_point_draws_its_sinusoid():
    rng = np.random.default_rng(81)
    for step in 0.4, 1.0, 2.5:
        angles, offsets = half_turn(15), step * np.arange(-70, 81)
        points = rng.uniform(-18, 18, (4, 2))
        alone = [polar_votes(point[None], angles, offsets) for point in points]
        for point, votes in zip(points, alone, strict=True):
            assert_votes(votes, (15, 151))
            misses = abs(offsets[votes.argmax(axis=1)] - unit(angles) @ point)
            assert (votes.sum(axis=1) == 1).all() and misses.max() <= step / 2, (
                "A point must vote once in each row, for the nearest offset. The step between "
                "offsets need not be 1, nor the first offset 0."
            )
        crowd = polar_votes(np.repeat(points, 80, axis=0), angles, offsets)
        assert np.array_equal(crowd, 80 * np.sum(alone, axis=0)), "Votes for one bin must add up."


# %% test="hidden" points=3
@checker
def test_votes_off_the_grid_are_dropped():
    rng = np.random.default_rng(82)
    angles, offsets = half_turn(12), np.arange(-6.0, 11, 2)
    for count in 200, 30, 0:
        points = rng.uniform(-10, 10, (count, 2))
        votes = polar_votes(points, angles, offsets)
        assert_votes(votes, (12, 9))
        on_grid = abs(points @ unit(angles).T - 2) < 9
        assert np.array_equal(votes.sum(axis=1), on_grid.sum(axis=0)), (
            "A value more than half a step beyond an end bin casts no vote; a nearer one does. "
            "Do not clip it, or let a negative index wrap round."
        )


# %% [markdown]
# ## Task 2. The peaks
#
# The bins around a peak are nearly as full as the peak, and stand for nearly the same line. So go
# through the bins with at least `min_votes` votes, fullest first, and equal ones in any order. Skip
# a bin that has been silenced. Any other is a peak, and silences all the bins that are at most
# `reach` rows *and* at most `reach` columns away.
#
# The angles divide $\pi$ evenly and the offsets are symmetric about 0, as from the lectures'
# `polar_grid`. Since $(\theta + \pi, -d)$ is the same line as $(\theta, d)$, **the row after the
# last is the first row, reversed**, and the row before the first is the last, reversed. The columns
# do not wrap. `reach` is less than half the number of rows.
#
# Return the `(row, column)` of the peaks, fullest first, as an integer array of shape `(k, 2)`,
# even if $k = 0$.
#
# <details><summary>Hint: the wrap</summary>
#
# Silence one row of the window at a time. If its number is out of range, take it modulo the number
# of rows, and mirror the window's middle column. Which column mirrors column 0?
#
# </details>
# <details><summary>Hint: near the first column</summary>
#
# What does the slice `[-2:4]` select?
#
# </details>

# %% task="polar_peaks" open_book=true
from robustlib.hough.textbook import polar_peaks  # noqa: E402


# %% given="peak_checks"
def assert_bins(peaks):
    assert isinstance(peaks, np.ndarray) and peaks.ndim == 2 and peaks.shape[1] == 2, (
        "Return an array of shape (k, 2), even if k = 0."
    )
    assert peaks.dtype.kind in "iu", f"Return indices, as integers, not as {peaks.dtype}."


# %% test="visible" points=3
@checker
def test_a_shoulder_and_a_twin():
    votes = np.zeros((8, 9), dtype=int)
    votes[3, 4], votes[4, 5], votes[0, 7], votes[7, 1], votes[5, 1] = 20, 18, 15, 14, 10
    peaks = polar_peaks(votes, 10, 1)
    assert_bins(peaks)
    peaks = peaks.tolist()
    assert [4, 5] not in peaks, "(4, 5) is within one row and one column of the peak (3, 4)."
    assert [7, 1] not in peaks, "(7, 1) is next to the peak (0, 7): the rows wrap round, reversed."
    assert [5, 1] in peaks, "(5, 1) has exactly min_votes, which is enough."
    assert peaks == [[3, 4], [0, 7], [5, 1]], f"Expected (3, 4), (0, 7), (5, 1), not {peaks}."


# %% test="hidden" points=5
@checker
def test_windows_away_from_the_wrap():
    rng = np.random.default_rng(83)
    for reach, least in (0, 190), (1, 120), (2, 60), (3, 100), (2, 500):
        votes = np.pad(rng.permutation(204).reshape(12, 17), ((4, 4), (0, 0)))
        peaks = polar_peaks(votes.copy(), least, reach)
        assert_bins(peaks)
        peaks = peaks.astype(int)
        heights = votes[tuple(peaks.T)]
        assert (heights >= least).all(), "A peak has fewer than min_votes."
        assert (np.diff(heights) < 0).all(), "List each peak once, the fullest first."
        for place in np.argwhere(votes >= least):
            silencers = (abs(peaks - place).max(axis=1) <= reach) & (heights > votes[tuple(place)])
            if place.tolist() in peaks.tolist():
                assert not silencers.any(), (
                    "A peak lies in a fuller peak's window. The window extends `reach` bins to "
                    "both sides. Does it survive near the first column?"
                )
            else:
                assert silencers.any(), "A peak is missing. Only peaks silence other bins."


# %% test="hidden" points=5
@checker
def test_windows_across_the_wrap():
    for reach, row, column in (2, 0, 3), (3, 19, 16), (3, 1, 19), (2, 18, 4):
        beyond = row - reach if row < 10 else row + reach
        for sideways, mirrored, count in (reach, 1, 1), (reach + 1, 1, 2), (0, 0, 2):
            for side in -1, 1:
                other = (20 - column if mirrored else column) + side * sideways
                if not 0 <= other <= 20:
                    continue
                votes = np.zeros((20, 21), dtype=int)
                votes[row, column], votes[beyond % 20, other] = 9, 8
                peaks = polar_peaks(votes, 5, reach)
                assert_bins(peaks)
                assert len(peaks) == count and peaks[0].tolist() == [row, column], (
                    "The window is misplaced across the wrap. It wraps at both ends, and there "
                    "the first column mirrors the last."
                )


# %% [markdown]
# ## Question 1. Why do the curves meet?
#
# The votes of a point $p$ follow the curve $d(\theta) = p \cdot (\cos\theta,
# \sin\theta)$.
#
# 1. Prove that the curves of two different points meet at exactly one $\theta$ in $[0, \pi)$. Which
#    line is that?
# 2. A classmate votes for $\theta$ from $0$ to $2\pi$, with offsets of both signs. What do they
#    see?
# 3. All the points are moved by a vector $t$. Where does a peak at $(\theta, d)$ go? Use
#    this to say where the origin should be, for the smallest accumulator.

# %% [markdown] written="curves_meet" points=8
# **Model answer.**
#
# 1. The curves of $p$ and $q$ meet where $(p - q) \cdot
#    \mathbf n(\theta) = 0$. As $p - q$ is not zero, exactly two unit vectors are
#    perpendicular to it. They are opposite, so their angles differ by $\pi$, and exactly one lies
#    in $[0, \pi)$. Both points satisfy the equation there, so it is the line through them.
# 2. Since $\mathbf n(\theta + \pi) = -\mathbf n(\theta)$, the second half of the accumulator is the
#    first with $d$ negated. Every line gives two equal peaks, for twice the work.
# 3. $(p + t) \cdot \mathbf n = d + t \cdot \mathbf n$, so it goes to
#    $(\theta, d + t \cdot \mathbf n(\theta))$. The offsets must reach to the point furthest
#    from the origin, so put the origin at the image's centre: $|d|$ is then at most half the
#    diagonal.
#
# **Rubric.** Part 1: the condition, 1; existence and uniqueness, 2; the joining line, 1. Part 2:
# twin peaks at $(\theta + \pi, -d)$, 1. Part 3: the shift, 2; the centre, with a reason, 1.

# %% [markdown]
# ## Task 3. Voting along the gradient
#
# An edge pixel knows more than its place. The **gradient** $(g_x, g_y)$ of the brightness points
# across the edge, so it is the normal of the pixel's line, up to its length and its sign. There is
# no need to vote at every angle.
#
# `gradients` has one row for each point. The `angles` are $0, \pi/A, \dots, (A-1)\pi/A$. A point
# with a zero gradient casts no vote. Any other point:
#
# 1. finds the row whose angle is nearest to the direction of its gradient, *modulo $\pi$*;
# 2. votes in that row and in the `reach` rows on either side, where row 0 follows row $A - 1$;
# 3. in each of those rows, votes as in Task 1, with that row's own angle.
#
# Return the accumulator, of shape `(A, len(offsets))`. You may assume `2 * reach + 1 <= A`.
#
# <details><summary>Hint: the row</summary>
#
# `np.arctan2` takes $g_y$ first. Round to a whole number of steps first, and take the remainder
# afterwards: with steps of 1°, a direction of 179.8° belongs to row 0.
#
# </details>
# <details><summary>Hint: the twist</summary>
#
# If you compute each offset from the angle of the row that it goes into, its sign looks after
# itself.
#
# </details>


# %% task="gradient_votes"
def gradient_votes(points, gradients, angles, offsets, reach):
    """Return the accumulator in which each point votes only near its gradient's direction."""
    sloping = gradients.any(axis=1)
    (x, y), (gx, gy) = points[sloping].T, gradients[sloping].T
    nearest = np.rint(np.arctan2(gy, gx) * len(angles) / np.pi).astype(int)
    accumulator = np.zeros((len(angles), len(offsets)), dtype=int)
    for shift in range(-reach, reach + 1):
        rows = (nearest + shift) % len(angles)
        distances = x * np.cos(angles[rows]) + y * np.sin(angles[rows])
        columns = np.rint((distances - offsets[0]) / (offsets[1] - offsets[0])).astype(int)
        valid = (columns >= 0) & (columns < len(offsets))
        np.add.at(accumulator, (rows[valid], columns[valid]), 1)
    return accumulator


# %% test="visible" points=3
@checker
def test_two_sides_of_a_stripe():
    points, gradients = np.array([[3.0, 1], [3, 2]]), np.array([[5.0, 0.2], [-2, 0.1]])
    angles, offsets = half_turn(4), np.arange(-5.0, 6)
    votes = gradient_votes(points, gradients, angles, offsets, 0)
    assert_votes(votes, (4, 11))
    assert not votes[2].any(), "The gradient is the normal itself. Its angle is arctan2(gy, gx)."
    assert votes[0, 8] == 2 == votes.sum(), (
        "Both points should vote for θ = 0, d = 3 alone. Directions count modulo π."
    )
    votes = gradient_votes(points, gradients, angles, offsets, 1)
    assert votes.sum(axis=1).tolist() == [2, 2, 0, 2], (
        "With reach = 1, each point votes in rows 3, 0 and 1: the rows wrap round."
    )
    assert votes[3, 4] == 2, "At θ = 135° both offsets round to −1. Use each row's own angle."


# %% test="hidden" points=6
@checker
def test_a_short_piece_of_each_sinusoid():
    rng = np.random.default_rng(84)
    for count, reach, step in (12, 0, 1.0), (18, 2, 0.5), (45, 4, 2.0):
        angles, offsets = half_turn(count), step * np.arange(-60, 71)
        for direction in [-0.01, np.pi - 0.01, *rng.uniform(-np.pi, np.pi, 8)]:
            point, gradient = rng.uniform(-20, 20, 2), rng.uniform(0.1, 50) * unit(direction)
            votes = gradient_votes(point[None], gradient[None], angles, offsets, reach)
            assert_votes(votes, (count, 131))
            near = abs(np.cos(angles - direction)) > np.cos((reach + 0.5) * np.pi / count)
            assert np.array_equal(votes.sum(axis=1), near), (
                "A point must vote once in its nearest row, and in `reach` rows on either side. "
                "Round to the nearest row, whichever way the gradient points."
            )
            misses = abs(offsets[votes.argmax(axis=1)] - unit(angles) @ point)
            assert misses[near].max() <= step / 2, (
                "The rows are right, but not the offsets. Use each row's own angle, and the step."
            )


# %% test="hidden" points=5
@checker
def test_crowds_flat_pixels_and_a_small_grid():
    rng = np.random.default_rng(85)
    angles, offsets = half_turn(10), np.arange(-4.0, 9, 2)
    for row in 1, 4, 8:
        points = rng.uniform(-8, 8, (120, 2))
        gradients = np.outer(rng.choice([-3, 2], 120), unit(angles[row]))
        gradients[100:] = 0
        votes = gradient_votes(points, gradients, angles, offsets, 0)
        assert_votes(votes, (10, 7))
        assert not votes[0].any(), "A point with a zero gradient has no direction, so no vote."
        on_grid = abs(points[:100] @ unit(angles[row]) - 2) < 7
        assert votes[row].sum() == votes.sum() == on_grid.sum(), (
            "Votes for one bin must add up, and votes off the grid must be dropped."
        )
    votes = gradient_votes(np.full((2, 2), 2.0), np.eye(2), angles, offsets, 0)
    assert votes[0, 3] == votes[5, 3] == 1, "Only (0, 0) is a zero gradient; one zero is fine."


# %% [markdown]
# ## Question 2. What does the gradient buy?
#
# An image of 400 × 400 pixels has 20,000 edge pixels of clutter, with random places and random
# gradient directions. It also has a horizontal edge of 40 pixels, whose gradients are accurate to
# 2°. The bins are 1° by one pixel.
#
# 1. How many votes does clutter give a horizontal line's bin on average, in Task 1 and in Task 3
#    with `reach = 4`? Such a count has a standard deviation near the square root of its mean.
# 2. By how many of those standard deviations does the edge lift its bin, in each case?
# 3. Why not always take `reach = 0`?

# %% [markdown] written="gradient_gain" points=7
# **Model answer.**
#
# 1. The bin is a strip of 400 of the 160,000 pixels, so it holds 50 pixels of clutter on average,
#    and in Task 1 they all vote for it. In Task 3 a pixel votes in 9 of the 180 rows, which include
#    this one with probability $1/20$. The mean falls to 2.5.
# 2. The edge keeps its 40 votes, as 2° is within reach. They are $40/\sqrt{50} \approx 5.7$
#    standard deviations in Task 1, and $40/\sqrt{2.5} \approx 25$ in Task 3.
# 3. Measured gradients are noisy. The edge's own votes would be scattered over about five rows, and
#    its peak would shrink with the clutter, or move to a wrong angle.
#
# **Rubric.** Part 1: 50, 1; the factor 9/180, 2 (1 for 4/180, 8/180 or 9/360). Part 2: both ratios,
# from the student's own means, 2. Part 3: noise in the direction, 1; its effect on the peak, 1.

# %% [markdown]
# ## Task 4. The centres of circles
#
# On the rim of a disc, the gradient points straight at the centre or straight away from it,
# depending on whether the disc is brighter than the ground. So circles of all sizes can share one
# accumulator, with just two axes.
#
# Let $u$ be the gradient of the point $p$, scaled to unit length. For every $r$ in
# `radii`, the point casts two votes: for the pixels nearest to $p + ru$ and to
# $p - ru$. Votes for pixels outside the image are dropped, and a point with a zero
# gradient casts none.
#
# Return the accumulator, of shape `shape`, which is `(height, width)`. As in any image, the pixel
# with its centre at $(x, y)$ is `votes[y, x]`.
#
# <details><summary>Hint: all at once</summary>
#
# Join `radii` and `-radii` into one array. Broadcasting then gives every target, with shape
# `(2 * len(radii), n, 2)`. Flatten that to a list of points before you round, filter and count.
#
# </details>


# %% task="center_votes"
def center_votes(points, gradients, radii, shape):
    """Return the votes of each pixel for being the centre of a circle."""
    strengths = np.linalg.norm(gradients, axis=1)
    across = gradients[strengths > 0] / strengths[strengths > 0, None]
    strides = np.concatenate([radii, np.negative(radii)])
    targets = points[strengths > 0] + strides[:, None, None] * across
    x, y = np.rint(targets).astype(int).reshape(-1, 2).T
    in_image = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    accumulator = np.zeros(shape, dtype=int)
    np.add.at(accumulator, (y[in_image], x[in_image]), 1)
    return accumulator


# %% test="visible" points=3
@checker
def test_a_bright_disc_and_a_dark_one():
    outward = unit(np.arange(12) * np.pi / 6)
    points = (30, 20) + 8 * outward
    for gradients in -outward, 4 * outward:
        votes = center_votes(points, gradients, np.array([5.0, 8.0]), (40, 50))
        assert_votes(votes, (40, 50))
        assert votes[30, 20] < 12, "x and y are swapped: the pixel at (x, y) is votes[y, x]."
        assert votes[20, 30] == 12, (
            f"All 12 points should vote for the centre, but it has {votes[20, 30]}. Scale the "
            "gradient to unit length, go both ways, round, and let repeated votes add up."
        )
        assert votes.sum() == 48, "12 points, 2 radii and 2 directions make 48 votes."


# %% test="hidden" points=6
@checker
def test_discs_of_several_sizes():
    rng = np.random.default_rng(86)
    radii, centers = np.array([6.0, 9.5, 14.0]), np.array([[35, 40], [110, 35], [70, 85]])
    for _ in range(4):
        outward = unit(rng.uniform(0, 2 * np.pi, (3, 300)))
        exact = centers[:, None] + rng.permutation(radii)[:, None, None] * outward
        points = exact + rng.uniform(-0.45, 0.45, exact.shape)
        gradients = outward * rng.choice([-9, -0.2, 0.5, 30], (3, 300, 1))
        votes = center_votes(points.reshape(-1, 2), gradients.reshape(-1, 2), radii, (120, 150))
        assert_votes(votes, (120, 150))
        assert votes.sum() == 5400, "Each point casts two votes for each radius, and all add up."
        assert (votes[centers[:, 1], centers[:, 0]] == 300).all(), (
            "A centre lacks votes from its rim. Use unit gradients, and the nearest pixel."
        )


# %% test="hidden" points=5
@checker
def test_borders_and_flat_pixels():
    rng = np.random.default_rng(87)
    for height, width in (9, 14), (16, 7):
        points = rng.uniform(0, (width - 1, height - 1), (150, 2))
        for axis, size in (0, width), (1, height):
            gradients = np.tile(2 * np.eye(2)[axis], (150, 1))
            votes = center_votes(points, gradients, np.array([4.0]), (height, width))
            assert_votes(votes, (height, width))
            kept = np.sum(points[:, axis] > 3.5) + np.sum(points[:, axis] < size - 4.5)
            assert votes.sum() == kept, (
                "Drop just the votes whose nearest pixel is outside the image. Do not clip them, "
                "or let a negative index wrap round."
            )
        votes = center_votes(points, np.zeros((150, 2)), np.array([2.0]), (height, width))
        assert not votes.any(), "A point with a zero gradient has no direction, so no vote."


# %% [markdown]
# ## Task 5. The vanishing point
#
# Lines that are parallel in the world meet, in a photograph, at their **vanishing point**. It may
# be far outside the picture, where no grid would reach. So let the data name the candidates.
#
# `segments` has shape `(n, 2, 2)`: the $(x, y)$ of both ends of each segment, in either order.
#
# 1. **Candidates.** Extend the segments to lines. Every pair of lines that is not parallel gives a
#    candidate: its crossing. There is at least one such pair.
# 2. **Support.** A segment supports the candidate $v$ if it points at it: the angle between
#    its line, and the line from its *midpoint* to $v$, is at most `tolerance`. (No
#    candidate is exactly a midpoint.)
# 3. **Vote.** A candidate's score is the total *length* of its supporters. Any best one wins.
# 4. **Refit.** Find the point that minimises $\sum_i L_i \, e_i^2$ over the winner's supporters,
#    where $L_i$ is the length of segment $i$, and $e_i$ is the point's distance from its line.
#
# Return `(point, supporters)`: the refitted point, of shape `(2,)`, and the supporters of the
# winning candidate, as a boolean array of shape `(n,)`. It should take no more than seconds for $n
# = 150$.
#
# <details><summary>Hint: crossings</summary>
#
# Write each line as $\mathbf n_i \cdot v = d_i$, with a unit normal. Two lines give a 2 × 2
# system. Skip the pair if its determinant is tiny, say below $10^{-9}$ in size.
#
# </details>
# <details><summary>Hint: the angle, and the refit</summary>
#
# $e_i = |\mathbf n_i \cdot v - d_i|$ is one side of a right triangle, whose hypotenuse runs
# from the midpoint to $v$. The refit is linear least squares. To weight a *squared*
# residual by $L_i$, what must you multiply its row by?
#
# </details>


# %% task="vanishing_point"
def vanishing_point(segments, tolerance):
    """Return the point at which most of the segments' length aims, and a mask of those segments."""
    middles, spans = segments.mean(axis=1), segments[:, 1] - segments[:, 0]
    lengths = np.linalg.norm(spans, axis=1)
    normals = spans[:, ::-1] * (-1, 1) / lengths[:, None]
    levels = np.sum(normals * middles, axis=1)

    pairs = np.transpose(np.triu_indices(len(segments), 1))
    pairs = pairs[abs(np.linalg.det(normals[pairs])) > 1e-9]
    candidates = np.linalg.solve(normals[pairs], levels[pairs, None])[..., 0]
    ranges = np.linalg.norm(candidates[:, None] - middles, axis=2)
    support = abs(candidates @ normals.T - levels) <= np.sin(tolerance) * ranges
    winners = support[np.argmax(support @ lengths)]

    roots = np.sqrt(lengths) * winners
    return np.linalg.lstsq(roots[:, None] * normals, roots * levels)[0], winners


# %% given="segment_checks"
def strokes(middles, directions, lengths):
    """Return segments of shape (n, 2, 2), given their midpoints, angles and lengths."""
    half = unit(directions) * np.reshape(lengths, (-1, 1)) / 2
    return np.stack([middles - half, middles + half], axis=1)


def assert_vanishing(result, count):
    assert_tuple(result, "point", "supporters")
    assert np.shape(result[0]) == (2,), "Return the point as an array of shape (2,)."
    assert_mask(result[1], count)


# %% test="visible" points=4
@checker
def test_three_rails_and_two_posts():
    rails = [[[0, 0], [40, 20]], [[50, 50], [0, 50]], [[0, 100], [20, 90]]]
    posts = [[[10, 10], [10, 30]], [[70, 60], [70, 90]]]
    try:
        result = vanishing_point(np.array(rails + posts, dtype=float), 0.02)
    except np.linalg.LinAlgError:
        raise AssertionError(
            "The two posts are parallel, and have no crossing. Skip them."
        ) from None
    assert_vanishing(result, 5)
    assert result[1].tolist() == [True, True, True, False, False], (
        "The three rails support the winner, and the posts do not. A segment's ends may come in "
        "either order, and the tolerance is an angle in radians."
    )
    assert np.allclose(result[0], [100, 50]), f"The rails meet at (100, 50), not at {result[0]}."


# %% test="hidden" points=5
@checker
def test_length_outvotes_number():
    rng = np.random.default_rng(88)
    for target in (900.0, 150.0), (-4000.0, 700.0), (200.0, 200.0):
        bearings = np.linspace(0.1, 0.5, 4) + rng.uniform(0, 0.1, 4) + np.pi * (np.arange(4) % 2)
        long = strokes(target + rng.uniform(200, 500, (4, 1)) * unit(bearings), bearings, 120)
        bearings = np.linspace(1.2, 2.0, 9)
        short = strokes(np.add(target, (3000, 0)) + 300 * unit(bearings), bearings, 15)
        order = rng.permutation(13)
        result = vanishing_point(np.vstack([long, short])[order], 0.005)
        assert_vanishing(result, 13)
        assert np.array_equal(result[1], order < 4) and np.allclose(result[0], target), (
            "The wrong candidate won. Try every pair, wherever it crosses, and score by total "
            "length. A segment may lie on either side of the point."
        )


# %% test="hidden" points=4
@checker
def test_support_is_an_angle_at_the_midpoint():
    rng = np.random.default_rng(89)
    for tolerance in 0.01, 0.04:
        # Four long segments fix the winner. Short ones, near and far, just pass or just fail.
        bearings = np.append(np.arange(4) * 0.8, rng.uniform(0, 2 * np.pi, 8))
        ranges, lengths = np.repeat([2, 60, 900], 4), np.repeat([300, 4, 4], 4)
        errors = tolerance * np.array([0, 0, 0, 0, *[0.9, -0.9, 1.1, -1.1] * 2])
        order = rng.permutation(12)
        segments = strokes(ranges[:, None] * unit(bearings), bearings + errors, lengths)
        result = vanishing_point(segments[order], tolerance)
        assert_vanishing(result, 12)
        assert np.array_equal(result[1], (abs(errors) < tolerance)[order]), (
            "The supporters are wrong. Measure an angle, not a distance, and from the midpoint."
        )


# %% test="hidden" points=5
@checker
def test_refits_by_weighted_least_squares():
    rng = np.random.default_rng(90)
    for _ in range(4):
        bearings = np.linspace(0, 2.5, 10)
        directions, lengths = bearings + rng.normal(0, 0.003, 10), rng.uniform(10, 150, 10)
        middles = rng.uniform(0, 500, 2) + rng.uniform(200, 400, (10, 1)) * unit(bearings)
        stray = strokes(middles[:1], bearings[:1] + 1, 20)
        result = vanishing_point(np.vstack([strokes(middles, directions, lengths), stray]), 0.08)
        assert_vanishing(result, 11)
        across = unit(directions + np.pi / 2)
        slope = (lengths * np.sum(across * (result[0] - middles), axis=1)) @ across
        assert np.allclose(slope, 0, atol=0.05), (
            "A nearby point has a lower cost. Refit to all the supporters and no others, with "
            "unit normals, and scale each row by the square root of its length."
        )


# %% [markdown]
# ## Task 6. The lanes of a bending road
#
# A camera in a car looks along a flat road. Let $(v_x, v_y)$ be the vanishing point of the car's
# heading, and let $h = y - v_y$ be a pixel's depth below the horizon. The ground seen there is at a
# distance $Z$ proportional to $1/h$. A marking that bends gently lies $X = X_0 + cZ^2$ to the side,
# and the camera shows it at $x - v_x$ proportional to $X/Z$. So each marking is a curve
#
# $$x - v_x = s\,h + \frac{k}{h}.$$
#
# Each marking has its own **slant** $s$, but all share the road's **bend** $k$. So a faint, dashed
# marking can borrow its bend from the others. Design the vote yourself this time:
#
# 1. Points with $h \le 0$ are in the sky, and are ignored. Every other point votes once for each
#    $k$ in `bends`, for the nearest of the `slants` to the curve through it.
# 2. At the right bend, *all* the markings come into focus at once. Choose the $k$ whose counts have
#    the largest **sum of squares**; any of several equal ones will do.
# 3. Among the counts for that $k$, a marking is a bin with at least `min_votes`, with more votes
#    than the bin before it, and with no fewer than the bin after it. Bins beyond the ends count as
#    empty.
#
# Return `(bend, markings)`: the chosen value of $k$, and an array of the markings' slants, rising.
# It may be empty.
#
# <details><summary>Hint: the vote</summary>
#
# Solve the curve's equation for $s$. Then this is Task 1, with bends for angles and slants for
# offsets.
#
# </details>
# <details><summary>Hint: the neighbours</summary>
#
# Pad the counts with a zero at each end. Two slices of the result are the bins before and after.
#
# </details>


# %% task="find_lanes"
def find_lanes(points, vanishing, bends, slants, min_votes):
    """Return the road's bend, and the slant of each of its markings from left to right."""
    aside, depth = (points[points[:, 1] > vanishing[1]] - vanishing).T
    width = slants[1] - slants[0]
    borders = np.append(slants, slants[-1] + width) - width / 2
    table = np.array([np.histogram((aside - k / depth) / depth, borders)[0] for k in bends])
    sharpest = np.argmax(np.sum(table**2, axis=1))
    counts, padded = table[sharpest], np.pad(table[sharpest], 1)
    tops = (counts >= min_votes) & (counts > padded[:-2]) & (counts >= padded[2:])
    return float(bends[sharpest]), slants[tops]


# %% given="road_checks"
def marking(vanishing, bend, slant, depths):
    """Return the points of one marking, at some depths h below the horizon."""
    return vanishing + np.column_stack([slant * depths + bend / depths, depths])


def assert_road(result, bend, markings, advice):
    assert_tuple(result, "bend", "markings")
    assert np.ndim(result[0]) == 0 and np.ndim(result[1]) == 1, "Return a number and a 1D array."
    assert np.isclose(result[0], bend), f"The bend is wrong; return its value. {advice}"
    assert len(result[1]) == len(markings) and np.allclose(result[1], markings), (
        f"The bend is right, but the markings are not; return their slants, rising. {advice}"
    )


# %% test="visible" points=4
@checker
def test_a_right_hand_bend():
    vanishing, depths = np.array([320.0, 100.0]), np.arange(10.0, 200, 5)
    points = np.vstack([marking(vanishing, 600, slant, depths) for slant in (1.48, -1.02)])
    result = find_lanes(points, vanishing, np.arange(-900.0, 901, 300), np.linspace(-2, 2, 41), 20)
    assert_road(
        result, 600, [-1, 1.5], "Expected 600 and [-1, 1.5]. Solve for s, and round to the nearest."
    )


# %% test="hidden" points=4
@checker
def test_dashes_clutter_and_sky():
    rng = np.random.default_rng(91)
    bends, slants = np.arange(-1000.0, 1001, 250), np.linspace(-3, 3, 61)
    for bend, wanted in (-750, [-2.1, -0.6, 0.9]), (0, [-1.2, 1.3]), (250, [-0.4, 1.0, 2.6]):
        vanishing, depths = rng.uniform(80, 300, 2).round(), np.arange(8.0, 160)
        road = [marking(vanishing, bend, slant, depths[depths % 20 < 8]) for slant in wanted]
        clutter = vanishing + rng.uniform((-300, 1), (300, 160), (150, 2))
        wires = marking(vanishing, 500, 0.3, -np.linspace(1, 80, 300))
        points = rng.permutation(np.vstack([*road, clutter, wires, vanishing + np.array([9, 0])]))
        result = find_lanes(points, vanishing, bends, slants, 30)
        assert_road(result, bend, wanted, "Ignore the points on or above the horizon.")


# %% test="hidden" points=4
@checker
def test_the_markings_choose_the_bend_together():
    vanishing, bends, slants = np.array([50.0, 20.0]), np.arange(-2, 3) * 2e3, np.arange(-9, 10) / 4
    for bend in -2000, 4000:
        road = [marking(vanishing, bend, s, np.linspace(10, 40, 30)) for s in (-1.5, 0.25, 2)]
        crack = marking(vanishing, 0, 1, np.linspace(10, 40, 40))
        far_off = marking(vanishing, -4000, 9, np.linspace(10, 40, 90))
        result = find_lanes(np.vstack([*road, crack, far_off]), vanishing, bends, slants, 25)
        assert_road(
            result,
            bend,
            [-1.5, 0.25, 2],
            "Choose by the sum of squares, not by the fullest bin, and drop votes off the grid.",
        )


# %% test="hidden" points=4
@checker
def test_each_marking_counts_once():
    vanishing, slants = np.array([0.0, 0.0]), np.arange(10) / 2 - 2
    counts = [9, 2, 0, 7, 7, 1, 6, 8, 0, 5]
    road = [marking(vanishing, 0, slants[j], np.linspace(5, 20, n)) for j, n in enumerate(counts)]
    for least, bins in (5, [0, 3, 7, 9]), (8, [0, 7]), (10, []):
        result = find_lanes(np.vstack(road), vanishing, np.array([0.0, 9000]), slants, least)
        assert_road(
            result,
            0,
            slants[bins],
            "Check step 3: shoulders, two equal neighbours, the end bins, and exactly min_votes.",
        )


# %% [markdown]
# ## Finale: a street, some coins and a road
#
# This part earns no points. First the street, from Peter Corke's `mvtb-data` package. Your two
# votes see the same edge pixels, and your peak finder takes the 30 best lines from each.


# %%
def edges_with_gradients(image, edges):
    y, x = np.nonzero(edges)
    gy, gx = (ndimage.gaussian_filter(image / 255, 2, order) for order in ((1, 0), (0, 1)))
    return np.column_stack([x, y]).astype(float), np.column_stack([gx[y, x], gy[y, x]])


street, street_edges = half_size_edges("street.png")
points, gradients = edges_with_gradients(street, street_edges)
angles, offsets = half_turn(360), np.arange(-770.0, 771)
elections = {
    "Every angle": polar_votes(points, angles, offsets),
    "Along the gradient": gradient_votes(points, gradients, angles, offsets, 8),
}

figure, panels = figures.photographs([~street_edges] * 2, height=2.9)
for axes, (title, votes) in zip(panels, elections.items(), strict=True):
    for row, column in polar_peaks(votes, votes.max() // 4, 10)[:30]:
        line = rl.Line(unit(angles[row]), -offsets[column])
        figures.draw_line(axes, line, figures.ESTIMATE, linewidth=0.9, label="your lines")
    axes.set_title(title)
figures.legend(figure)
figures.show(figure, alt="Lines on a street. Voting along the gradient keeps them on real edges.")

# %% [markdown]
# The plain vote spends lines on the busy parts of the picture, where any long strip collects many
# pixels. Which of its lines follow no edge at all?
#
# Next, the library cuts the street's edges into segments. We leave out the upright ones, which have
# a vanishing point of their own, and ask you where the others aim.

# %%
ends = rl.images.segments(street, min_length=20)
across, down = abs(ends[:, 1] - ends[:, 0]).T
ends = ends[across > down]
spot, supporters = vanishing_point(ends, np.radians(2))

figure, (axes,) = figures.photographs([street], height=4.8)
axes.images[0].set_alpha(0.5)
for segment, supports in zip(ends, supporters, strict=True):
    figures.draw_curve(axes, *segment.T, figures.INLIER if supports else figures.OUTLIER)
    if supports:
        ray = np.transpose([segment[0], spot])
        figures.draw_curve(axes, *ray, figures.INLIER, linewidth=0.3, label="")
figures.draw_points(axes, [spot], figures.SAMPLE, label="your vanishing point", clip_on=False)
figures.legend(figure)
figures.show(figure, alt="The ledges and the pavement aim at one point, at the street's far end.")

# %% [markdown]
# Now the coins (Brooklyn Museum, as distributed with scikit-image). They differ in size, yet each
# should leave one bright spot in your accumulator.

# %%
coins = data.coins()
points, gradients = edges_with_gradients(coins, feature.canny(coins, sigma=3))
votes = center_votes(points, gradients, np.arange(15.0, 35), coins.shape)

figure, (left, right) = figures.photographs([coins, np.sqrt(votes)], height=3)
left.set_title("The coins")
right.set_title("Your votes for their centres")
figures.show(figure, alt="24 coins, and an accumulator with a bright star at the centre of each.")

# %% [markdown]
# The road is simulated: two solid markings, two dashed ones, and more clutter than paint.

# %%
rng = np.random.default_rng(0)
ahead, depths = np.array([320.0, 60.0]), np.arange(8.0, 200)
dashes = depths[1200 / depths % 6 < 3]
paint = [(-2.3, depths), (-0.8, dashes), (0.7, dashes), (2.2, depths)]
road = np.vstack([marking(ahead, 900, slant, rows) for slant, rows in paint])
points = np.vstack([rng.normal(road, (1, 0)), rng.uniform((0, 0), (640, 260), (900, 2))])
bend, found = find_lanes(points, ahead, np.arange(-1500.0, 1501, 50), np.linspace(-3, 3, 121), 40)
print(f"Bend {bend:.0f}, slants {found.round(2)}")

figure, panels = figures.plane("x (pixels)", "y (pixels)", panels=2, height=2.2)
for axes in panels:
    figures.draw_points(axes, points, figures.DATA, markersize=1, label="edge points")
    axes.set(xlim=(0, 640), ylim=(260, 0))
for slant in found:
    figures.draw_curve(panels[1], *marking(ahead, bend, slant, depths).T, figures.ESTIMATE)
figures.legend(figure)
figures.show(figure, alt="Scattered points, and four markings among them that bend to the right.")

# %% [markdown]
# Try `"church.png"` for the street. Can you find a second vanishing point, among the segments that
# did not support the first?
#
# **Before you hand in:** choose *Kernel > Restart Kernel and Run All Cells*, see that each check
# says "Passed", and save. Hand in this file under its own name, `hw08_hough.ipynb`.
