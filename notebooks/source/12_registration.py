# %% [markdown]
# # 12. Registration: fitting when nothing is matched
#
# A 3D scanner sees only part of an object. To model the whole, you move the object, scan again,
# and must then put the pieces back together. How did the blue piece move?

# %%
import numpy as np
from scipy.spatial import KDTree

import robustlib as rl
from robustlib import datasets, figures
from robustlib.datasets.scans import bunny, two_views
from robustlib.figures import registration as plots
from robustlib.figures.rotations import overlays
from robustlib.registration import estimate_normals, point_to_plane

rabbit = 100 * bunny()  # in centimetres
front, back, truth = two_views(rabbit, overlap=0.6, degrees=20, noise=0.01, rng=0)
figures.show(
    plots.scans({"Two pieces of one rabbit": front}, back),
    alt="The blue front of a rabbit is askew on its grey back. The two surfaces cut each other.",
)

# %% [markdown]
# *Scan: Stanford Computer Graphics Laboratory. We cut both pieces from it, with no point in common,
# added 0.1 mm of noise and turned one by 20°, so that the right answer is known.*
#
# Bringing two measurements of one thing into the same coordinates is called **registration**.
# Robots do it to find out where they are, and surgeons to lay a scan over a patient. It will take
# nearly every idea of this course, so we end by comparing them all.
#
# **After this lecture you can**
#
# - register photographs through their matches, and scans without any;
# - explain why iterative closest point settles, and why it may settle in the wrong place;
# - make it robust to partial overlap, and derive its point-to-plane step;
# - choose a model, a loss and an algorithm for a new problem.
#
# **Time:** about 75 minutes. **You need:** lectures [4](04_rotations.ipynb),
# [6](06_l1_regression.ipynb) and [8](08_ransac.ipynb).
#
# ## Images: match once, then fit
#
# For photographs we have the recipe from [lecture 9](09_panorama.ipynb). A small patch of picture
# is distinctive enough to be recognised in another view. That gives matches, some of them wrong,
# and RANSAC finds the map on which most agree.

# %%
first, second = (datasets.photograph(f"building2-{n}.png")[::2, ::2] for n in (1, 2))
matches = rl.images.match(first, second)
maps = {
    family.__name__: rl.ransac(family, matches.src, matches.dst, threshold=2, rng=0).model
    for family in (rl.Translation, rl.Homography)
}
figures.show(
    overlays(first, second, {name: model.matrix for name, model in maps.items()}),
    alt="Two overlaid views of a building. A shift leaves coloured ghosts; a homography does not.",
)

# %% [markdown]
# *Photographs: Peter Corke's `mvtb-data`. Green and magenta mark where the two disagree; a faint,
# even tint is only a change of exposure.*
#
# Both fits are robust, but the camera turned, and only the homography can express that. No
# estimator makes up for the wrong model.
#
# ## Scans: iterative closest point
#
# For scans the model is easy: a rotation $R$ and a shift $t$. The trouble is the matches,
# since one bit of surface looks much like another. We have only source points $p_i$ and
# destination points $q_j$, in no particular order.
#
# So let the matches be unknowns too. If $p_i$ is given the partner $q_{j(i)}$, the
# cost is
#
# $$E(R, t, j) = \sum_i \lVert Rp_i + t - q_{j(i)} \rVert^2.$$
#
# Minimising over everything at once is hard, but each half is easy:
#
# 1. **Match.** With the motion fixed, each term is least when its partner is the *closest point*.
#    A k-d tree, which sorts the points into nested boxes, finds it without trying them all.
# 2. **Move.** With the partners fixed, this is the Procrustes problem of lecture 4, solved by
#    `rl.Rigid.fit`.
#
# Alternating the two is **iterative closest point**, or ICP. We watch it in 2D, on a thin slice
# through the rabbit. Every fourth point goes to the source, which we turn by 30° and shift. Its
# *error* is the root-mean-square distance of its points from where they belong.

# %%
outline = rabbit[np.abs(rabbit[:, 2] - 1.5) < 0.08, :2]
outline -= outline.mean(axis=0)
home, dst = outline[::4], np.delete(outline, np.s_[::4], axis=0)


# %% jupyter={"source_hidden": true}
# Helpers: `displaced(degrees)` moves the source, and `error(points)` measures it from home.
def displaced(degrees):
    return rl.rotations.complex_rotate(np.exp(1j * np.radians(degrees)), home) + np.array([2, 1])


def error(points):
    """The root-mean-square distance from where the points belong."""
    return np.sqrt(np.mean(np.sum((points - home) ** 2, axis=-1), axis=-1))


# %%
src = displaced(30)
partners = dst[KDTree(dst).query(src)[1]]
moved = rl.Rigid.fit(src, partners)(src)
figures.show(
    plots.slices({"1. Match": src, "2. Move": moved}, dst, [partners, partners]),
    alt="Each point of a tilted outline is tied to the closest grey one. Then it moves closer.",
)

# %% [markdown]
# Almost every match is wrong. Still, on balance they pull the right way, and from the new pose the
# matches will be a little better. So we repeat. The way to move is an argument, because we shall
# improve it twice.


# %%
def alternate(points, scan, move, rounds):
    """Return the points at the start and after each round."""
    tree, poses = KDTree(scan), [points]
    for _ in range(rounds):
        nearest = tree.query(poses[-1])[1]
        poses.append(move(poses[-1], scan, nearest))
    return np.array(poses)


def plain_move(points, scan, nearest):
    return rl.Rigid.fit(points, scan[nearest])(points)


# %% [markdown]
# **Predict first.** The first move helped only a little. Will 5 rounds be enough, or 20, or 100?

# %%
plain = alternate(src, dst, plain_move, 30)


def after(rounds):
    title = f"After {rounds} rounds: error {error(plain[rounds]):.2f} cm"
    return plots.slices({title: plain[rounds]}, dst)


figures.explore(
    after,
    rounds=figures.slider("rounds", range(31), start=5),
    alt="The source outline after the chosen number of rounds. After five it is still askew.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The error falls from 4 cm to under 1 mm in about 20 rounds. The outline *creeps*: points that are
# already near the curve are tied to their neighbours on it, and hold back the others.
#
# </details>

# %% [markdown]
# ### It settles, but where?
#
# Each step minimises $E$ over some unknowns while it leaves the others alone, so neither step can
# raise $E$. A sequence that never rises and cannot go below zero converges. Notice what this
# argument does not say: that the limit is the *lowest* cost.
#
# **Predict first.** How far can we turn the source before ICP fails? Could you tell that it had
# failed, without knowing the truth?


# %%
def from_angle(degrees):
    poses = alternate(displaced(degrees), dst, plain_move, 60)
    gap = np.sqrt(np.mean(KDTree(dst).query(poses[-1])[0] ** 2))
    return plots.slices({"Start": poses[0], f"End: typical gap {gap:.2f} cm": poses[-1]}, dst)


figures.explore(
    from_angle,
    degrees=figures.slider("start (degrees)", range(0, 181, 15), start=135),
    alt="Start and end of ICP. From 135 degrees, the rabbit comes to rest upside down.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Up to 60° it gets home. From 75° on it stops in a **local minimum**, where the wrong matches and
# the wrong pose confirm each other. The gap to the closest points gives it away: about 0.8 cm or
# more, against 0.09 cm at the right pose.
#
# </details>

# %% [markdown]
# ICP *refines* a guess. The guess can come from a robot's wheels, from three points clicked by
# hand, from RANSAC on matched shape features, or from trying many starts and keeping the best.
#
# ## Partial overlap makes outliers
#
# Real scans do not cover the same ground. If the destination lacks the rabbit's rump, the source's
# rump has no true partners, yet ICP gives it some. Those pairs are outliers, and being long, they
# dominate the squares.
#
# The remedy is an **M-estimator**. Here is all that we need from
# [lecture 7](07_m_estimators.ipynb), in case you skipped it. Replace the sum of squares by
# $\sum_i \rho(u_i)$, where $u_i = r_i / \sigma$ is the residual in units of the noise, and the
# **loss** $\rho$ grows more slowly than a square. At a minimum over the parameters $\theta$,
#
# $$\sum_i \rho'(u_i) \frac{\partial u_i}{\partial \theta} = \sum_i w_i \, u_i \frac{\partial
# u_i}{\partial \theta} = 0, \qquad w_i = \frac{\rho'(u_i)}{u_i}.$$
#
# With the $w_i$ frozen, that is the condition for weighted least squares. So we weigh, fit, and
# weigh again, as lecture 6 did for the L1 loss. The weight says how much a loss listens:
#
# | Loss | Weight $w$ | A distant point |
# |---|---|---|
# | Squared | $1$ | pulls ever harder |
# | Huber | $\min(1, c / \lvert u \rvert)$ | pulls with a fixed force |
# | Cauchy | $1 / (1 + u^2/c^2)$ | pulls ever less |
# | Tukey | $(1 - u^2/c^2)^2$, and $0$ past $c$ | is ignored |
#
# The constant $c$ is a few units. For $\sigma$ we take $1.4826 \operatorname{median} \lvert r_i
# \rvert$, the **MAD scale**: it estimates the standard deviation of Gaussian errors, and a
# minority of wild ones cannot blow it up. ICP is a loop already, so reweighting adds two lines.


# %%
def robust_move(points, scan, nearest):
    distances = np.linalg.norm(points - scan[nearest], axis=1)
    weights = rl.Cauchy().weights(distances / rl.mad_scale(distances))
    return rl.Rigid.fit(points, scan[nearest], weights)(points)


partial = dst[dst[:, 0] < 4]
ends = {
    name: alternate(src, partial, move, 60)[-1]
    for name, move in (("Squared", plain_move), ("Cauchy", robust_move))
}
figures.show(
    plots.slices(
        {f"{name}: error {error(end):.2f} cm": end for name, end in ends.items()}, partial
    ),
    alt="With the rump missing, squares drag the outline aside. Cauchy's loss lets it overhang.",
)
print(", ".join(f"{name}: {error(end):.2f} cm" for name, end in ends.items()))

# %% [markdown]
# To shorten the false pairs, squares pull the rabbit nearly 3 cm astray. Cauchy's loss lets the
# rump hang over the edge. This is no guarantee: the median needs most points to have true
# partners, and a loss that gives up on distant points has more local minima.
#
# ## Point to plane: let the scans slide
#
# Now for the creeping. The partner $q$ is only where the scanner happened to sample the
# surface. We want $p$ to land on that *surface*, anywhere. Near $q$, the surface is
# close to its tangent plane, with unit normal $\mathbf n$.

# %%
figures.show(
    plots.two_distances(),
    alt="A point above a surface. It is much nearer to the tangent than to the closest sample.",
)

# %% [markdown]
# We get $\mathbf n$ by fitting a plane to the neighbours of $q$, with the perpendicular fit
# of [lecture 1](01_least_squares.ipynb). Numbering each partner like its point, the cost becomes
#
# $$\sum_i w_i \big( \mathbf n_i \cdot (Rp_i + t - q_i) \big)^2.$$
#
# Sliding along the surface is now free. But Procrustes no longer applies, so we *linearise*. Let
# $p_i$ be the points as they now lie. Write the move as a turn about the centroid $\bar p$, then a
# shift $s$. A small turn by the angle $\lVert \omega \rVert$ about the axis $\omega$ moves the arm
# $a_i = p_i - \bar p$ by about $\omega \times a_i$, so
#
# $$r_i \approx \mathbf n_i \cdot (p_i + \omega \times a_i + s -
# q_i).$$
#
# A triple product may be cycled: $\mathbf n \cdot (\omega \times a) = (a
# \times \mathbf n) \cdot \omega$. Therefore
#
# $$r_i \approx (a_i \times \mathbf n_i) \cdot \omega + \mathbf n_i \cdot
# s - g_i, \qquad g_i = \mathbf n_i \cdot (q_i - p_i).$$
#
# This is linear in the six unknowns $\theta = (\omega, s)$. Stack the rows
# $(a_i \times \mathbf n_i, \; \mathbf n_i)$ into a matrix $J$, the *Jacobian*, and put the
# weights on the diagonal of $W$. We are back at the normal equations:
#
# $$J^\top W J \, \theta = J^\top W g.$$
#
# This is a Gauss–Newton step, like the one that polished our circles in
# [lecture 11](11_shapes.ipynb). In 2D, $\omega$ is one angle, and $a \times \mathbf n$ is the
# number $a_x n_y - a_y n_x$. In the code, `plane_jacobian` builds $J$ for either case. Lengths are
# divided by the scan's size, so that turns and shifts are comparable. Last, `small_motion` makes an
# exact rotation out of the approximate one.

# %%
figures.show_source(point_to_plane)


# %%
def plane_move(points, scan, nearest):
    normals = estimate_normals(scan)[nearest]
    R, t = point_to_plane(points, scan[nearest], normals, np.ones(len(points)))
    return points @ R.T + t


sliding = alternate(src, dst, plane_move, 30)
figures.show(
    plots.progress(error(plain), error(sliding)),
    alt="Error against rounds. Point to plane drops within five rounds, and ends lower.",
)
for name, poses in (("Point to point", plain), ("Point to plane", sliding)):
    print(f"{name}: {error(poses[5]):.2f} cm after 5 rounds, {error(poses[30]):.2f} cm after 30")

# %% [markdown]
# Five rounds now do better than thirty did. The end is more accurate too, since points are no
# longer drawn towards samples that were never their twins. We have lost the proof that the cost
# falls, though: the step is approximate, and the closest point need not have the closest plane.
#
# ## The whole rabbit
#
# The library's loop joins the two improvements: *match*, *weigh*, *move*. Its `best_step` is the
# step above, compiled for speed. `progress` watches the steps shrink. From them it judges how far
# the pose may still be off, and when to stop.

# %%
figures.show_source(rl.registration.iteration.iterate)

# %% [markdown]
# `rl.icp` runs it on a small sample of the source, then on a larger one. It asks for one number:
# how far apart two partners may be, which is roughly how wrong your guess is.

# %%
fit = rl.icp(front, back, max_distance=2)
assert fit.converged and fit.model.residuals(front, truth(front)).max() < 0.05
figures.show(
    plots.scans({"Before": front, "After": fit.model(front)}, back),
    alt="After ICP the two pieces form one rabbit, mottled blue and grey where they overlap.",
)

# %% [markdown]
# Every point is within half a millimetre of its true place, on a rabbit 15 cm tall. The mottling
# is what success looks like: the surfaces are so close that noise decides which is in front.
#
# Some shapes cannot be registered at all. One patch of a bare wall fits anywhere on another, and
# $J^\top W J$ is then singular. The honest answer is to refuse.

# %%
wall = np.random.default_rng(0).random((2000, 3)) * (100, 100, 0)
try:
    rl.icp(wall[:1000] + np.array([3, 0, 1]), wall[1000:], max_distance=10)
except rl.DegenerateError:
    print("DegenerateError: the scans can slide on each other.")

# %% [markdown]
# ## All the estimators on one plot
#
# How many outliers can each of our methods bear? We give them the same job, a line through 100
# points with $\sigma = 1$, and two kinds of outlier. Those far out in $x$ have *leverage*: like a
# child at the end of a seesaw, a few can tilt the line.


# %% jupyter={"source_hidden": true}
# Helper: `sample` draws a line with a share of outliers of one kind.
def sample(kind, share, seed):
    scene = datasets.line_scene(100, outlier_share=share, rng=seed)
    if kind == "Far out in x":
        scene.points[~scene.genuine] = scene.points[~scene.genuine] * (0.6, 0.25) + (200, 0)
    return scene.points, scene.genuine


# %%
kinds = ("Scattered", "Far out in x")
figures.show(
    plots.clutter({kind: sample(kind, 0.3, seed=0) for kind in kinds}),
    alt="A rising line with 30% outliers: scattered about it, or in a cloud far to its right.",
)

# %% [markdown]
# Two entrants may be new to you. **LMedS**, least median of squares, tries random samples as RANSAC
# does, but keeps the line whose *median* residual is least. Tukey's fit starts from a similar
# search. In the **Hough transform** of [lecture 10](10_hough.ipynb), each point votes for all the
# lines through it, on a grid.


# %% jupyter={"source_hidden": true}
# Helper: `hough(x, y)` draws the points as pixels, and returns the line with the most votes.
def hough(x, y):
    pixels = np.histogram2d(y, x, bins=(np.arange(62) - 0.5, np.arange(262) - 0.5))[0]
    line = rl.hough_lines(pixels > 0, min_votes=5, offset_step=3)[0].model
    return rl.Polynomial(-np.array([line.offset, line.normal[0]]) / line.normal[1])


# %%
Straight = rl.Polynomial.of_degree(1)
estimators = {
    "least squares": Straight.fit,
    "Huber": lambda x, y: rl.irls(Straight, x, y, loss=rl.Huber()).model,
    "L1": lambda x, y: rl.Polynomial(rl.lad(np.vander(x, 2, increasing=True), y).coef),
    "Tukey": lambda x, y: rl.irls(Straight, x, y, loss=rl.Tukey()).model,
    "LMedS": lambda x, y: rl.lmeds(Straight, x, y, rng=0).model,
    "RANSAC": lambda x, y: rl.ransac(Straight, x, y, threshold=2.5, rng=0).model,
    "Hough": hough,
}

# %% [markdown]
# A fit is *right* if it is within $3\sigma$ of the true line at both ends. An estimator may also
# *refuse*, by raising `NoConsensusError`, which is far better than being *wrong* in silence. Each
# small bar below shows the outcomes on five data sets. The cell takes several seconds.


# %% jupyter={"source_hidden": true}
# Helper: `contest` gives the outcomes of five runs at each of the `shares`.
def outcome(estimator, points):
    try:
        line = estimator(*points.T)
    except rl.NoConsensusError:
        return "refused"
    return "right" if np.abs(line.residuals(*datasets.synthetic.LINE_ENDS.T)).max() < 3 else "wrong"


def contest(kind, estimator):
    return [[outcome(estimator, sample(kind, s, seed)[0]) for seed in range(5)] for s in shares]


# %%
shares = np.arange(10) / 10
results = {kind: {name: contest(kind, run) for name, run in estimators.items()} for kind in kinds}
figures.show(
    plots.breakdown(shares, results),
    alt="Outcomes by outlier share. Least squares fails first, and RANSAC and Hough last.",
)

# %% [markdown]
# The plot has three tiers.
#
# - **Convex losses** have no false minima, but never stop listening. Least squares is lost by 20%
#   of scattered outliers. Huber and L1 bear much more, until leverage fells them as well.
# - **Tukey and LMedS** trust the majority. Leverage does not hurt them until it takes half of the
#   points.
# - **RANSAC and Hough** need no majority, because we told them how close an inlier is. In thick
#   clutter RANSAC refuses, since luck might explain its best line, while Hough gambles on. Both
#   can be fooled once the far cloud is dense enough to hold a better line than the true one.
#
# The **breakdown point** of an estimator is the least share of outliers that can ruin it when they
# are placed as badly as possible. Ours were not, so the plot flatters everyone. Outliers that form
# a line of their own beat every method here once they are the majority.
#
# ## Choose a model, a loss and an algorithm
#
# Every fit in this course came from three decisions.
#
# 1. **The model** says what could be true. Take the smallest family that can explain the good
#    data, and regularise if they cannot determine it.
# 2. **The loss** says what you believe about errors: squares for Gaussian noise, a norm such as L1
#    for heavy tails, a bounded loss or a count when some data are about something else.
# 3. **The algorithm** follows from those two: a formula if there is one, iteration if the problem
#    is convex or you have a good start, and sampling or voting if you have neither.
#
# | Problem | Model | Loss | Algorithm |
# |---|---|---|---|
# | Trend in clean data | polynomial | squares | linear algebra |
# | Trend with spikes | polynomial | L1, Huber | reweighting |
# | Panorama | homography | count of outliers | RANSAC, then a refit |
# | Lines in an image | many lines | votes | Hough transform |
# | Two scans | rigid motion | Cauchy, point to plane | ICP |
#
# When a fit goes wrong, ask which decision is to blame. Today we saw each fail: a translation for a
# turning camera, squares on a partial overlap, and a local search from a bad start. Each needed a
# different cure, and each showed in a picture of the fit. Always draw it.
#
# ## Questions
#
# **1.** Why does ICP not simply use RANSAC, on triples of closest-point pairs?
#
# <details><summary>Answer</summary>
#
# RANSAC needs some of the matches to be right. Far from the solution almost none is, and the pairs
# agree best with hardly moving at all. ICP succeeds by *changing* its matches.
#
# </details>

# %% [markdown]
# **2.** You have a scan of one chair, and a scan of the whole room. Which should be the source?
#
# <details><summary>Answer</summary>
#
# The chair. Every source point is given a partner, while destination points may go unused. With
# the room as the source, nearly every pair would be an outlier.
#
# </details>

# %% [markdown]
# **3.** A robot drives along a bare, straight corridor, parallel to the $x$ axis. Which column of
# $J$ tells you that ICP is in trouble?
#
# <details><summary>Answer</summary>
#
# The one for the shift $s_x$. It holds the $x$ components of the normals, which are zero on the
# walls, floor and ceiling. No residual changes as the robot advances. A door frame would fix that,
# if the loss does not dismiss it as an outlier.
#
# </details>

# %% [markdown]
# **4.** A colleague halves `max_distance`, sees `fit.rmse` fall, and reports a better registration.
# Is it?
#
# <details><summary>Answer</summary>
#
# Not necessarily. That figure averages only the pairs within `max_distance`, so it falls even if
# the pose stays put. Compare poses at one distance, and read `fit.overlap` with it.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the text.
assert round(error(src)) == 4 and error(plain[20]) < 0.1 < error(plain[15])
assert round(np.ptp(rabbit[:, 1])) == 15
for degrees in range(0, 181, 15):
    end = alternate(displaced(degrees), dst, plain_move, 60)[-1]
    gap = np.sqrt(np.mean(KDTree(dst).query(end)[0] ** 2))
    assert round(gap, 2) == 0.09 if degrees <= 60 else round(gap, 1) >= 0.8
assert "right" not in results["Scattered"]["least squares"][2]
for name in ("Tukey", "LMedS"):
    assert all(set(runs) == {"right"} for runs in results["Far out in x"][name][:5])

# %% [markdown]
# ## Summary
#
# - With matches, registration is a robust fit. Without them, ICP alternates matching and moving.
# - Plain ICP never raises its cost, but finds only the minimum near its start.
# - Partial overlap makes outliers, which a robust loss weighs down.
# - Measuring to tangent planes lets scans slide, for one small linear system a round.
# - No estimator wins everywhere. Choose a model, a loss and an algorithm.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $p_i$, $q_i$ | a source point and its partner | `points`, `targets` |
# | $R$, $t$ | rotation and shift | `fit.model` |
# | $\mathbf n_i$, $g_i$ | normal at the partner, and gap along it | `normals`, `gaps` |
# | $\omega$, $s$ | small turn and shift | `amounts` |
# | $J$ | how the residuals change with them | `jacobian` |
# | $\rho$, $w_i$, $\sigma$ | loss, weight, scale of the noise | `loss`, `weights`, `noise` |
#
# ## Further reading
#
# - P. Besl and N. McKay, "A method for registration of 3-D shapes", *IEEE PAMI* 14(2), 1992. ICP
#   and its convergence.
# - Y. Chen and G. Medioni, "Object modelling by registration of multiple range images", *Image and
#   Vision Computing* 10(3), 1992. Point to plane.
# - S. Rusinkiewicz and M. Levoy, "Efficient variants of the ICP algorithm", 3DIM 2001.
# - P. Rousseeuw and A. Leroy, *Robust Regression and Outlier Detection*, 1987. Breakdown points.
#
# In the last homework, `hw09_registration`, you build all this yourself, and join two scans of a
# garage without being told which way the scanner faced.
