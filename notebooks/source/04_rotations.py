# %% [markdown]
# # 4. Rotations: moving a thing without bending it
#
# Someone has knocked over a clay rabbit. We have a scan of it standing up, and have located five
# landmarks on the side that we can see, each to a few millimetres. Where is the rest of it?
# [Lecture 2](02_transforms.ipynb) suggests fitting an affine map to the landmarks.

# %%
import numpy as np

import robustlib as rl
from robustlib import datasets, figures, images, rotations
from robustlib.datasets.scans import bunny
from robustlib.figures import rotations as plots

scan = bunny()
rabbit = 100 * (scan - scan.mean(axis=0))  # centimetres
fall = rl.Quaternion.from_axis_angle([0.3, 0.2, -1], np.radians(70))
fallen = fall.rotate(rabbit) + np.array([-1, 0, 0])

# %%
aims = np.array([[-6, 3, 5], [-3, -2, 5], [1, 1, 4], [4, -2, 4], [1, -5, 5]])
marked = [np.linalg.norm(rabbit - aim, axis=1).argmin() for aim in aims]
src, dst = rabbit[marked], fallen[marked] + np.random.default_rng(0).normal(0, 0.3, (5, 3))
affine = rl.Affine.fit(src, dst)
figures.show(
    plots.solids(
        {"The scan": rabbit, "How it really lies": fallen, "The affine fit": affine(rabbit)},
        landmarks=[src, dst, affine(src)],
    ),
    alt="A rabbit upright, then tipped over. The affine fit matches its landmarks but deforms it.",
)

# %% [markdown]
# *The Stanford bunny, scanned by the Stanford Computer Graphics Laboratory. We simulated its fall
# and the landmarks' noise, so that we know the truth.*
#
# The landmarks fit, and the rabbit is ruined. An affine map in space has 12 parameters, and it
# spent the spare ones on stretching and shearing to follow the noise. Clay does neither. We want a
# **rigid motion** $p \mapsto Rp + t$, which has six: three to turn, and three to shift.
#
# A **rotation matrix** keeps lengths, so $R^\top R = I$, and does not mirror, so $\det R = 1$.
# These constraints are not linear, and the normal equations know nothing of them. Remarkably, the
# best rigid motion still has a closed form. We shall find it twice.
#
# **After this lecture you can**
#
# - rotate with complex numbers in the plane, and with quaternions in space;
# - derive the best rigid motion between matched points, by Horn's method and by the SVD;
# - tell when such a fit comes out mirrored, and prevent it.
#
# **Time:** about 75 minutes. **You need:** lectures 1 and 2, complex numbers, the cross product,
# eigenvectors and the SVD.
#
# ## In the plane: complex numbers
#
# Read the point $(x, y)$ as the number $p = x + iy$, and multiply it by
# $z = e^{i\alpha} = \cos\alpha + i \sin\alpha$:
#
# $$zp = (x\cos\alpha - y\sin\alpha) + i\,(x\sin\alpha + y\cos\alpha).$$
#
# That is the point, turned by the angle $\alpha$. So **a rotation of the plane is a complex number
# of length 1**.

# %%
figures.show(
    plots.complex_turn(np.exp(1j * np.radians(70))),
    alt="A unit complex number at 70 degrees. Multiplying by it swings a flag about the origin.",
)

# %% [markdown]
# To do two rotations, multiply their numbers. To undo one, take the conjugate
# $z^* = e^{-i\alpha}$. Four matrix entries with three constraints have become two numbers with
# one, $|z| = 1$.
#
# Notice that $z$ holds only the angle: the centre is always the origin. A turn about another point
# $c$ is $z(p - c) + c = zp + (1 - z)c$, the same rotation followed by a translation.
#
# ## In space: an axis and an angle
#
# Every rotation of space leaves one line through the origin in place, as Euler showed. So we can
# describe it by a unit vector $u$ along that **axis** and an **angle** $\alpha$. Point your right
# thumb along $u$, and your fingers curl the way of positive angles.

# %%
figures.show(
    plots.axis_and_angle(),
    alt="A vector sweeps a cone about the axis. Seen down the axis, its tip moves round a circle.",
)

# %% [markdown]
# Split a vector $v$ into $v_\parallel$ along the axis, which stays, and $v_\perp$ across it, which
# turns as in the plane. The vector $u \times v$ is $v_\perp$ after a quarter turn, so
#
# $$Rv = v_\parallel + \cos\alpha \; v_\perp + \sin\alpha \; (u \times v).$$
#
# This is **Rodrigues' formula**. It rotates a vector, but does not tell us how to combine two
# rotations. And in space, something new happens when we do. In our pictures of the rabbit, $x$
# points right, $y$ up, and $z$ towards you.

# %%
about_x = rl.Quaternion.from_axis_angle([1, 0, 0], np.pi / 2)
about_y = rl.Quaternion.from_axis_angle([0, 1, 0], np.pi / 2)
x_first, y_first = about_y.rotate(about_x.rotate(rabbit)), about_x.rotate(about_y.rotate(rabbit))
figures.show(
    plots.solids({"Start": rabbit, "90° about x, then y": x_first, "90° about y, then x": y_first}),
    alt="The same two quarter turns, taken in either order, leave the rabbit in different poses.",
)

# %% [markdown]
# The order matters. Whatever numbers stand for these rotations, their product cannot commute.
#
# ## Quaternions
#
# Hamilton found such numbers in 1843. A **quaternion** is $q = q_0 + q_1 i + q_2 j + q_3 k$, with
# three imaginary units that obey
#
# $$i^2 = j^2 = k^2 = -1, \qquad ij = -ji = k, \quad jk = -kj = i, \quad ki = -ik = j.$$
#
# Write it as $(a, v)$, with a **scalar part** $a = q_0$ and a **vector part**
# $v = (q_1, q_2, q_3)$. We store the scalar first, and print the four as `w, x, y, z`; SciPy, by
# default, stores it last.
#
# Now multiply two of them out. Terms like $ii$ collect into a dot product, and terms like $ij$
# into a cross product, which is the part that depends on the order:
#
# $$(a, v)\,(b, v') = (ab - v \cdot v', \;\; av' + bv + v \times v').$$
#
# The **conjugate** is $q^* = (a, -v)$. By the product rule $qq^* = (a^2 + \|v\|^2, 0)$, and that
# number is the squared **norm** $|q|^2$. For a *unit* quaternion, $|q| = 1$, the conjugate is
# therefore the inverse.
#
# ### The half angle
#
# To the axis $u$ and the angle $\alpha$ we assign the unit quaternion
#
# $$q = \left(\cos\tfrac\alpha2, \; \sin\tfrac\alpha2 \; u\right).$$
#
# To rotate a vector $v$, treat it as the **pure quaternion** $(0, v)$, and multiply on both sides:
#
# $$Rv = q\,v\,q^*.$$
#
# Why does that work? The part $v_\parallel$ has no cross product with $u$, so it commutes with
# $q$, and $q v_\parallel q^* = v_\parallel q q^* = v_\parallel$. It stays, as it should.
#
# The part $v_\perp$ has no dot product with $u$, so swapping the order only flips the cross
# product: $v_\perp q^* = q v_\perp$. Hence $q v_\perp q^* = q^2 v_\perp$. The double-angle formulas
# give $q^2 = (\cos\alpha, \sin\alpha \; u)$, so
#
# $$q\,v_\perp q^* = \cos\alpha \; v_\perp + \sin\alpha \; (u \times v).$$
#
# We have recovered Rodrigues' formula. The angle is halved because $q$ acts twice. The code is
# just as short.

# %%
figures.show_source(rotations.quaternion_product)
figures.show_source(rotations.quaternion_rotate)

# %% [markdown]
# **Predict first.** Spin the rabbit through a full 360°, and it is back where it began. Is its
# quaternion back where it began, too?

# %%
figures.explore(
    lambda degrees: plots.half_angle(rabbit, [0, 1, 0], degrees),
    degrees=figures.slider("angle (degrees)", range(0, 721, 30), start=120),
    alt="The rabbit turned about the vertical. Its quaternion has gone half as far round a circle.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# After 360° the quaternion is $-1$, and it takes 720° to come home. Since
# $(-q)\,v\,(-q)^* = q\,v\,q^*$, **$q$ and $-q$ are the same rotation**. Remember this whenever you
# compare, average or interpolate quaternions.
#
# </details>

# %% [markdown]
# ### Products and matrices
#
# Conjugating a product reverses it, so $q'(q v q^*)q'^* = (q'q)\,v\,(q'q)^*$. Thus "$q$, then $q'$"
# is the product $q'q$, read from right to left as with matrices.
#
# The columns of a rotation's **matrix** are the rotated coordinate axes. Working out $q i q^*$,
# $q j q^*$ and $q k q^*$ gives
#
# $$R = \begin{pmatrix}
# 1 - 2(q_2^2 + q_3^2) & 2(q_1 q_2 - q_0 q_3) & 2(q_1 q_3 + q_0 q_2) \\
# 2(q_1 q_2 + q_0 q_3) & 1 - 2(q_1^2 + q_3^2) & 2(q_2 q_3 - q_0 q_1) \\
# 2(q_1 q_3 - q_0 q_2) & 2(q_2 q_3 + q_0 q_1) & 1 - 2(q_1^2 + q_2^2)
# \end{pmatrix}.$$

# %%
both = about_x * about_y  # about y, then about x
print(both, f"turns by {np.degrees(both.angle):.0f}°")
print(both.as_matrix().round().astype(int))

# %% [markdown]
# Our two quarter turns make a single turn of 120° about the diagonal $(1, 1, 1)$. It sends the
# $x$ axis to $y$, $y$ to $z$, and $z$ to $x$. Try seeing that without the algebra!
#
# ## The best rigid motion
#
# Now to fitting. We have $n$ matched points $p_i \to p'_i$. (Lecture 2 called the targets
# $q_i$, but today that letter is taken.) With weights $w_i$, all 1 unless we trust some
# matches more, we minimise
#
# $$E(R, t) = \sum_i w_i \, \|Rp_i + t - p'_i\|^2.$$
#
# ### The translation follows from the rotation
#
# The gradient in $t$ is $2\sum_i w_i (Rp_i + t - p'_i)$. It vanishes at
#
# $$t = \bar p' - R\bar p,$$
#
# where $\bar p$ and $\bar p'$ are the weighted means, or *centroids*. Whatever the rotation, one
# centroid must land on the other.
#
# Substitute this $t$, and only the **centred** points $\tilde p_i = p_i - \bar p$ and
# $\tilde p'_i = p'_i - \bar p'$ remain. A rotation keeps lengths, so
#
# $$E = \sum_i w_i \left(\|\tilde p_i\|^2 + \|\tilde p'_i\|^2\right)
#   - 2 \sum_i w_i \; \tilde p'_i \cdot R\tilde p_i.$$
#
# The first sum is constant. We must *maximise* the second, which measures how well the turned
# points line up with their partners. Write it out, and each entry $R_{jk}$ multiplies component $j$
# of $\tilde p'_i$ and component $k$ of $\tilde p_i$. So it equals
#
# $$\sum_{jk} R_{jk} C_{jk} = \operatorname{tr}(R^\top C), \qquad
#   C = \sum_i w_i \, \tilde p'_i \tilde p_i^\top,$$
#
# where the *trace*, $\operatorname{tr}$, adds up a diagonal. A million matches or five, all that
# matters is $C$, the small **cross-covariance** matrix.
#
# ### Horn's method: an eigenvector
#
# Look again at the matrix of a quaternion. If we write each 1 as $|q|^2$, every entry is quadratic
# in $q$. So $\sum_{jk} R_{jk} C_{jk}$ is a quadratic form $q^\top N q$, and collecting its terms
# gives the symmetric $4 \times 4$ matrix
#
# $$N = \begin{pmatrix} \operatorname{tr} C & g^\top \\
#   g & C + C^\top - (\operatorname{tr} C)\, I \end{pmatrix}, \qquad
#   g = \begin{pmatrix} C_{32} - C_{23} \\ C_{13} - C_{31} \\ C_{21} - C_{12} \end{pmatrix}.$$
#
# We met a quadratic form over unit vectors when fitting a line in
# [lecture 1](01_least_squares.ipynb). There we wanted its minimum. Here we want its maximum, so $q$
# is **the eigenvector of $N$ with the largest eigenvalue**.

# %%
q, shift = rotations.horn(src, dst, np.ones(5))
turn = rl.Quaternion(*q)
rigid = turn.rotate(rabbit) + shift
figures.show(
    plots.solids({"The truth": fallen, "The affine fit": affine(rabbit), "The rigid fit": rigid}),
    alt="The rigid fit looks just like the true fallen rabbit. The affine fit is deformed.",
)
for name, moved in ("Affine", affine(rabbit)), ("Rigid", rigid):
    near = np.linalg.norm(moved[marked] - dst, axis=1).mean()
    overall = np.linalg.norm(moved - fallen, axis=1).mean()
    print(f"{name}: off by {near:.1f} cm at the landmarks, {overall:.1f} cm over the whole rabbit")

# %% [markdown]
# The rigid motion fits the landmarks *worse*, and the rabbit far better. A constraint that is true
# of the world leaves less room for noise.
#
# ## Procrustes: the same fit by the SVD
#
# Quaternions belong to three dimensions. A second route works in any number $d$ of them. It is
# named after Procrustes, the innkeeper of Greek myth who made every guest fit his bed.
#
# Take the singular value decomposition $C = U \Sigma V^\top$, with $s_1 \ge \dots \ge s_d \ge 0$ on
# the diagonal of $\Sigma$. A trace is unchanged when we cycle its factors, so
#
# $$\operatorname{tr}(R^\top C) = \operatorname{tr}(M^\top \Sigma) = \sum_j M_{jj}\, s_j,
#   \qquad M = U^\top R V.$$
#
# Like its three factors, $M$ is *orthogonal*: $M^\top M = I$. Its columns have length 1, so no
# entry exceeds 1, and the sum is largest for $M = I$. That gives $R = UV^\top$. Here are the steps
# on a flag in the plane.

# %%
flag = plots.FLAG + np.array([0, -2])
target = rotations.complex_rotate(np.exp(1j * np.radians(110)), flag) - np.array([1.8, 0.3])
before, after = flag - flag.mean(axis=0), target - target.mean(axis=0)
U, _, Vt = np.linalg.svd(after.T @ before)
R = U @ Vt
t = target.mean(axis=0) - R @ flag.mean(axis=0)
steps = {"Given": flag, "1. Centre": before, "2. Rotate": before @ R.T, "3. Shift": flag @ R.T + t}
figures.show(
    plots.stages(steps, [target, after, after, target]),
    alt="Two flags are moved to the origin, one is turned onto the other, and both move back.",
)
U, _, Vt = np.linalg.svd(target.T @ flag)
for name, matrix in ("Centred", R), ("Not centred", U @ Vt):
    print(f"{name}: {np.degrees(np.arctan2(matrix[1, 0], matrix[0, 0])):.0f}°")

# %% [markdown]
# Do not skip the centring. Without it we get the best turn *about the origin*, which tries to do
# the translation's job as well, and misses the true 110°.
#
# ## The reflection trap
#
# Our argument has a hole. It found the best *orthogonal* matrix, and never asked that $\det R = 1$.
# The other orthogonal matrices, with determinant $-1$, involve a mirror. Could one of them win?
#
# **Predict first.** We put six landmarks round a ring inside the rabbit, alternately above and
# below its plane by some *relief*. The noise stays at 0.3 cm. As the relief shrinks, will
# $UV^\top$ get gradually worse, or fail all at once?


# %%
def ring(relief):
    angles = np.arange(6) * np.pi / 3
    return np.column_stack([4 * np.cos(angles), relief * np.cos(3 * angles), 4 * np.sin(angles)])


def uncorrected(src, dst):
    U, _, Vt = np.linalg.svd((dst - dst.mean(axis=0)).T @ (src - src.mean(axis=0)))
    return U @ Vt


# %%
def with_relief(relief):
    before = ring(relief)
    after = fall.rotate(before) + np.random.default_rng(3).normal(0, 0.3, (6, 3))
    plain, corrected = uncorrected(before, after), rl.Rigid.fit(before, after).rotation
    title = f"UVᵀ: determinant {np.linalg.det(plain):+.0f}"
    fits = {"The truth": fall.as_matrix(), title: plain, "Corrected": corrected}
    return plots.solids({name: rabbit @ matrix.T for name, matrix in fits.items()})


figures.explore(
    with_relief,
    relief=figures.slider("relief (cm)", [0.01, 0.03, 0.1, 0.3, 1, 3], start=0.03),
    alt="With nearly flat landmarks, the uncorrected fit is a mirror image of the true rabbit.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# All at once. Points in a plane are their own mirror image in that plane, so they cannot tell a
# rabbit from its reflection. When the relief sinks into the noise, the noise decides. The
# landmarks still fit well, so no residual warns you.
#
# </details>

# %% [markdown]
# Was that just an unlucky draw? We repeat it with 1000 draws of the noise at each relief.

# %%
noises = np.random.default_rng(0).normal(0, 0.3, (1000, 6, 3))
reliefs, shares = np.geomspace(0.003, 1, 8), []
for points in map(ring, reliefs):
    fits = [uncorrected(points, noisy) for noisy in fall.rotate(points) + noises]
    shares.append(np.mean(np.linalg.det(fits) < 0))
figures.show(
    plots.mirror_rates(reliefs / 0.3, shares),
    alt="With flat landmarks, nearly half of the fits are reflections. With deep ones, none is.",
)

# %% [markdown]
# For flat landmarks it is a coin toss. Flat is common: think of a wall, a chessboard, or *any*
# three points.
#
# ### The determinant correction
#
# If $\det(UV^\top) = -1$, then a true rotation $R$ has $\det M = -1$, so $M = I$ is out of reach.
# Such an $M$ has an eigenvalue $-1$, hence $\operatorname{tr} M \le d - 2$. Then
#
# $$\sum_j M_{jj}\, s_j = \sum_j M_{jj}\,(s_j - s_d) + s_d \operatorname{tr} M
#   \le s_1 + \dots + s_{d-1} - s_d.$$
#
# Flipping only the last, weakest direction reaches that bound. One formula covers both cases:
#
# $$R = U \operatorname{diag}\!\left(1, \dots, 1, \det(UV^\top)\right) V^\top.$$
#
# Here is the whole algorithm. Its `p` and `q` are the two centred point sets, and the lines about
# `noise` only refuse points that fix no rotation. `rl.Rigid.fit` gives the same answer, with the
# sums compiled.

# %%
figures.show_source(rl.models.maps.procrustes)
figures.show_source(rl.models.maps.best_rotation)

# %% [markdown]
# ### Horn or the SVD?
#
# We now have two routes to the fallen rabbit. Do they arrive at the same rotation?

# %%
assert np.allclose(turn.as_matrix(), rl.Rigid.fit(src, dst).rotation, rtol=0, atol=1e-12)
print("Horn's rotation and Procrustes' agree to 12 decimals.")

# %% [markdown]
# They must agree, since both minimise the same $E$ exactly. Horn's method needs no correction,
# because no quaternion is a mirror. The SVD works in any dimension. Neither is more accurate.
#
# ## How far did the camera turn?
#
# Finally, a rotation that nobody simulated. Between these two photographs, the camera swung to the
# right. We match distinctive spots, keeping only the surest matches.

# %%
first = datasets.photograph("campus/holdout/P1070502.png")
second = datasets.photograph("campus/P1070503.png")
matches = images.match(first, second, ratio=0.25)
figures.show(
    plots.pair(first, second, matches.src, matches.dst),
    alt="Two overlapping photographs of a brick building, with matched points marked in each.",
)

# %% [markdown]
# *Photographs from Peter Corke's `mvtb-data` package.*
#
# Each pixel is a direction in space: $(x - c_x, \, y - c_y, \, f)$, where $c$ is the middle of the
# picture and $f$ is the focal length: the distance from the lens to the sensor, in pixels. Turning
# the camera rotates all these directions about the lens. There is no translation, so this time we
# do *not* centre.
#
# We do not know $f$. But the fit is so cheap that we can try several, and keep the best. To judge
# one, we go from pixel to direction, rotate, and go back to a pixel. `rl.Homography` applies that
# round trip for us.


# %%
def camera_fit(f):
    camera = np.array([[f, 0, 319.5], [0, f, 212.5], [0, 0, 1]])  # from directions to pixels
    rays = np.insert([matches.src, matches.dst], 2, 1, axis=2) @ np.linalg.inv(camera).T
    old, new = rays / np.linalg.norm(rays, axis=2, keepdims=True)
    pan = rl.Quaternion(*rotations.nearest_quaternion(new.T @ old))  # Horn's eigenvector
    return pan, rl.Homography(camera @ pan.as_matrix() @ np.linalg.inv(camera))


def miss(pixel_map):
    return np.median(pixel_map.residuals(matches.src, matches.dst))


focal_length = min(range(400, 1600, 50), key=lambda f: miss(camera_fit(f)[1]))
pan, by_rotation = camera_fit(focal_length)
print(f"The camera turned by about {5 * round(np.degrees(pan.angle) / 5)}°.")

# %%
in_plane = rl.Rigid.fit(matches.src, matches.dst)
maps = {"Rigid in the picture": in_plane.matrix, "Rotated in space": by_rotation.matrix}
figures.show(
    plots.overlays(first, second[:, :400], maps),
    alt="The photographs overlaid. A flat motion leaves coloured ghosts, and the rotation few.",
)

# %% [markdown]
# One photograph is shown in green and the other in magenta, so agreement looks grey. Sliding and
# turning the flat picture leaves ghosts. A rotation in space, with its three parameters and a
# focal length, brings the typical match to within a pixel.
#
# It is still least squares, and a few wrong matches would spoil it. That is why we were so choosy.
# [Lecture 9](09_panorama.ipynb) returns to these photographs with a method that need not be.
#
# ## Questions
#
# **1.** Which rotation is the quaternion $k = (0, 0, 0, 1)$? Check by computing $k\,i\,k^*$.
#
# <details><summary>Answer</summary>
#
# The scalar part $\cos(\alpha/2)$ is 0, so it is a half turn about the $z$ axis. Indeed
# $k\,i\,(-k) = -jk = -i$: the $x$ axis is reversed.
#
# </details>

# %% [markdown]
# **2.** Two matches give six equations, and a rigid motion in space has six parameters. Are two
# matches enough?
#
# <details><summary>Answer</summary>
#
# No. The object can still spin about the line through the two points; one equation only repeats
# their distance, which no rigid motion changes. $C$ has rank 1, and `rl.Rigid.fit` raises
# `DegenerateError`. You need three points that are not on a line.
#
# </details>

# %% [markdown]
# **3.** A friend finds $\det(UV^\top) = -1$ in space, and repairs it by taking $R = -UV^\top$. Is
# that a rotation? Is it the best one?
#
# <details><summary>Answer</summary>
#
# It is a rotation, since $(-1)^3 = -1$. But it has $M = -I$ and scores $-s_1 - s_2 - s_3$, the
# *worst* possible. Flip only the weakest direction.
#
# </details>

# %% [markdown]
# **4.** By mistake, the $p'_i$ are in millimetres and the $p_i$ in centimetres. What happens to
# $R$?
#
# <details><summary>Answer</summary>
#
# Nothing. $C$ grows tenfold, which changes $\Sigma$ but neither $U$ nor $V$. So a scale can be
# fitted after the rotation, as `rl.Similarity` does.
#
# </details>

# %% jupyter={"source_hidden": true}
# Folded away: the camera's error, and the answers to questions 1 and 4.
assert miss(by_rotation) < 1 < miss(in_plane)
assert np.allclose(rl.Quaternion(0, 0, 0, 1).rotate([1, 0, 0]), [-1, 0, 0])
assert np.allclose(rl.Rigid.fit(src, 10 * dst).rotation, turn.as_matrix())

# %% [markdown]
# ## Summary
#
# - A rotation is a unit complex number in the plane, and a unit quaternion in space. The
#   quaternion holds half the angle, acts as $q v q^*$, and means the same as $-q$.
# - To fit a rigid motion, centre both sets and form $C$. The translation comes last.
# - The rotation is the top eigenvector of Horn's $N$, or $UV^\top$ from the SVD of $C$.
# - The SVD needs the determinant correction. Without it, flat data come out mirrored half the time.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $p_i, p'_i, w_i$ | a matched pair and its weight | `src`, `dst`, `weights` |
# | $R, t$ | rotation matrix and translation | `.rotation`, `.translation` |
# | $u, \alpha$ | unit axis and angle | `axis`, `angle` (radians) |
# | $q, q^*$ | a unit quaternion and its conjugate | `q`, `rl.Quaternion` |
# | $C$ | cross-covariance of the centred points | `after.T @ before` |
# | $s_j$ | singular values of $C$ | `strengths` |
#
# ## Further reading
#
# - B. K. P. Horn, "Closed-form solution of absolute orientation using unit quaternions", *Journal
#   of the Optical Society of America A* 4(4), 1987. Patient and complete.
# - S. Umeyama, "Least-squares estimation of transformation parameters between two point patterns",
#   *IEEE Transactions on Pattern Analysis and Machine Intelligence* 13(4), 1991. The determinant
#   correction, and scale.
# - K. Shoemake, "Animating rotation with quaternion curves", SIGGRAPH 1985. Moving smoothly between
#   rotations, which you will do in the homework.
#
# So far we have always squared our errors. [Lecture 5](05_norms.ipynb) asks what else we could do.
