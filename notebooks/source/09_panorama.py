# %% [markdown]
# # 9. Panoramas: from matches to one picture
#
# Someone took a photograph, turned to the right, and took another. You can see at once how the two
# fit together. By the end of this lecture your computer will too, although some of the evidence we
# give it will be plainly false.

# %%
from pathlib import Path

import cv2
import numpy as np

import robustlib as rl
from robustlib import figures, images
from robustlib.datasets import photograph
from robustlib.figures import panorama as plots
from robustlib.models.homography import homography_dlt

# %%
left, right = photograph("campus/holdout/P1070502.png"), photograph("campus/P1070503.png")
figures.show(
    plots.gallery({"left": left, "right": right}),
    alt="Two photographs of a brick building and trees. The building's corner is in both.",
)

# %% [markdown]
# *All of today's photographs are from Peter Corke's `mvtb-data` package (MIT licence).*
#
# **You will learn to**
#
# - say when one photograph is a homography of another, and when it is not;
# - derive the normalised direct linear transform, which fits a homography to matched points;
# - explain three improvements to RANSAC: MSAC, local optimisation and PROSAC;
# - stitch your own photographs.
#
# **Time:** about 75 minutes. **You need:** RANSAC from [lecture 8](08_ransac.ipynb), and the
# singular value decomposition (SVD) from [lecture 1](01_least_squares.ipynb).
#
# ## The model: a homography
#
# Sliding one print over the other will not do. The roof slopes differently in our two
# photographs. To find the right family of maps, think about what a camera does.
#
# Write the pixel $(x, y)$ as $p = (x, y, 1)^\top$. (Today $p$ is a point, not a confidence.)
# Measure a point $X$ of the scene from the lens, with its third coordinate, the *depth*, straight
# ahead. A pinhole camera divides by that depth, scales by its focal length $f$ in pixels, and
# shifts to the image centre $(c_x, c_y)$:
#
# $$p \sim K X, \qquad K = \begin{pmatrix} f & 0 & c_x \\ 0 & f & c_y \\ 0 & 0 & 1 \end{pmatrix}.$$
#
# The sign $\sim$ means "equal up to a factor". That factor is the point's depth, which a photograph
# forgets. Now turn the camera without moving it. The same point has coordinates $RX$, for some
# rotation $R$, and lands on the pixel $q \sim KRX \sim KRK^{-1}p$. The unknown depth has dropped
# out! One $3 \times 3$ matrix moves every pixel, near or far:
#
# $$q \sim Hp.$$
#
# Such a map is a **homography**. It always takes us from a *source* point $p$ to a *destination*
# point $q$. Here the source is the right photograph, which we shall lay over the left one.
#
# Do not read $\sim$ as $=$. To get a pixel you must divide by the third entry of $Hp$, and that
# entry differs from point to point.

# %%
H = np.array([[1, 0.1, 5], [0.05, 1.1, 13], [0.001, 0.0005, 1]])
print("H p:  ", (H @ [400, 300, 1]).round(2))
print("pixel:", rl.Homography(H)([[400, 300]])[0].round(1))

# %% [markdown]
# Doubling $H$ changes nothing, so its nine entries hold eight degrees of freedom. A pair of points
# gives two equations. We therefore need $m = 4$ pairs, with no three points on one line.
#
# **Predict first.** The slider turns a camera to the right and draws its view in the frame of the
# first picture. Will the lines of the grid stay straight? Will they stay parallel?

# %%
K = np.array([[700, 0, 320], [0, 700, 210], [0, 0, 1]])


def turn(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return rl.Homography(K @ [[c, 0, s], [0, 1, 0], [-s, 0, c]] @ np.linalg.inv(K))


figures.explore(
    lambda degrees: plots.warped_grid(turn(degrees)),
    degrees=figures.slider("turn (degrees)", range(0, 45, 5), start=30),
    alt="A grid, shifted right and stretched into a trapezium that widens away from the centre.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# They stay straight, but the rows fan out. Notice too how fast the far edge grows. A ray at a right
# angle to the first camera's axis never meets its image plane, so no flat panorama can span half a
# circle.
#
# </details>

# %% [markdown]
# ## The data: matches
#
# SIFT, the matcher of [lecture 2](02_transforms.ipynb), finds small distinctive spots in a picture
# and describes each by a vector. We pair every spot on the right with the spot on the left whose
# vector is nearest. The match's **score** is that distance divided by the distance to the
# runner-up: near 0 for a clear winner, near 1 for a toss-up. We keep the scores up to 0.85.

# %%
matches = images.match(right, left, ratio=0.85)
src, dst = matches.src, matches.dst
print(f"about {round(len(matches), -3)} matches")
figures.show(
    plots.match_lines(left, right, matches),
    alt="Lines join matched points. Most form one bundle, and some cut across it.",
)

# %% [markdown]
# The figure draws a random handful of them. Most run together, but some cut across the bundle. Each
# spot was judged by its surroundings alone, and one window pane looks much like the next.
#
# ## Fitting: the direct linear transform
#
# Set the wrong matches aside for a moment. Call the rows of the matrix $h_1, h_2, h_3$. A match
# from $p$ to the pixel $(u, v)$ says that
#
# $$u = \frac{h_1 \cdot p}{h_3 \cdot p}, \qquad v = \frac{h_2 \cdot p}{h_3 \cdot p}.$$
#
# Multiply through by the denominator, and both equations become linear in the unknowns:
#
# $$\begin{pmatrix} p^\top & 0 & -u\,p^\top \\ 0 & p^\top & -v\,p^\top \end{pmatrix} h = 0,
# \qquad h = \begin{pmatrix} h_1 \\ h_2 \\ h_3 \end{pmatrix}.$$
#
# Stacking $n$ matches gives $Ah = 0$, with $A$ of size $2n \times 9$. With noise, only the useless
# $h = 0$ solves this exactly. Since the scale of $h$ is ours to choose, we fix $\|h\| = 1$ and make
# $\|Ah\|$ as small as we can. Take the SVD $A = U \Sigma V^\top$, with singular values
# $s_1 \ge \dots \ge s_9$, and let $z = V^\top h$, another unit vector. Then
#
# $$\|Ah\|^2 = \sum_j s_j^2 z_j^2 \ge s_9^2,$$
#
# with equality when $z = (0, \dots, 0, 1)$. So $h$ is the last column of $V$. This is the **direct
# linear transform**, or DLT.


# %%
def raw_dlt(src, dst):
    p, u, v = np.column_stack([src, np.ones(len(src))]), dst[:, :1], dst[:, 1:]
    A = np.block([[p, 0 * p, -u * p], [0 * p, p, -v * p]])
    return np.linalg.svd(A).Vh[-1].reshape(3, 3)


# %% [markdown]
# There is a trap. Some columns of $A$ hold ones, and others hold products such as $ux$, in the
# hundreds of thousands. The constraint $\|h\| = 1$ treats them all alike, so the answer depends on
# our units and on where we put the origin.
#
# The cure is to **normalise**. Let $T$ move the source points' centroid to the origin and scale
# their root-mean-square distance from it to 1. Let $T'$ do the same for the destination. Fit
# $\tilde H$ to the tidy points, so that $T'q \sim \tilde H\,Tp$, and go back with $H = T'^{-1}
# \tilde H\,T$. Here is the library's version. To give a match the weight $w$, it multiplies that
# match's two rows by $\sqrt{w}$.

# %%
figures.show_source(homography_dlt)

# %% [markdown]
# Does it matter? We simulate a slight turn, and 12 correct matches with noise of $\sigma = 1$
# pixel. Then we move the origin away, as if they came from a corner of a large picture. The
# geometry stays the same, so a sound method should not notice.


# %% jupyter={"source_hidden": true}
# This folded cell defines dlt_error, which fits noisy matches far from the origin.
def dlt_error(dlt, offset, seed):
    rng = np.random.default_rng(seed)
    p = rng.uniform(0, 400, (12, 2))
    q = turn(1)(p)
    estimate = rl.Homography(dlt(p + offset, q + offset + rng.normal(0, 1, q.shape)))
    return estimate.residuals(p + offset, q + offset).mean()


# %%
offsets = [1, 10, 100, 300, 1000, 3000, 10_000]
raw, normalised = (
    np.median([[dlt_error(dlt, offset, seed) for offset in offsets] for seed in range(50)], axis=0)
    for dlt in (raw_dlt, lambda p, q: homography_dlt(p, q, np.ones(len(p))))
)
assert normalised.max() < 1 and raw[-1] > 5 * normalised[-1]
figures.show(
    plots.conditioning(offsets, raw, normalised),
    alt="The raw DLT's error climbs as the origin moves away. The normalised error is flat.",
)

# %% [markdown]
# The normalised fit stays within a pixel of the truth. The raw one ends more than five times worse.
# With other turns it can be luckier, but a fit should not depend on luck.
#
# Even so, $\|Ah\|$ is not quite what we care about. The residual that we can see is the **transfer
# error** $r$: the distance in pixels from the mapped source point to its partner.
# `rl.Homography.fit` starts from the normalised DLT and then minimises $\sum r_i^2$: it treats the
# errors as linear in $h$, solves that least-squares problem, and repeats.
#
# ## Least squares makes a mess
#
# We have a model, data and a good solver. Let us fit all the matches, warp the right photograph,
# and average it with the left one.

# %%
least_squares = rl.Homography.fit(src, dst)
figures.show(
    plots.overlays(left, right, {"least squares": least_squares}),
    alt="A ruined panorama. The right photograph is squashed, and the building appears twice.",
)

# %% [markdown]
# The solver did just what we asked. A match that is 300 pixels wrong costs as much as 90,000
# matches that are one pixel wrong, so the fit sacrifices the many to please the few.
#
# ## RANSAC puts it right
#
# Draw four matches, fit them, see how many others agree, and repeat. What should "agree" mean? With
# Gaussian noise $\sigma$ in each coordinate of $q$, 95% of correct matches have $r < 2.45\sigma$.
# SIFT is good to about a pixel, so we take the threshold $\tau = 3$.

# %%
fit = rl.ransac(rl.Homography, src, dst, scores=matches.scores, threshold=3, rng=0)
good = fit.inliers
assert round(rl.noise_threshold(1, dimensions=2, coverage=0.95), 2) == 2.45
assert good.mean() > 0.8
assert np.median(fit.model.residuals(src, dst)[good]) < 1
assert np.median(least_squares.residuals(src, dst)[good]) > 10
figures.show(
    plots.match_lines(left, right, matches, good),
    alt="The same matches. The bundle is marked as inliers, and the stray lines as outliers.",
)

# %%
figures.show(
    plots.overlays(left, right, {"RANSAC": fit.model}),
    alt="The two photographs line up, with one sharp building and a continuous kerb.",
)

# %% [markdown]
# More than four matches in five were right all along. Least squares missed the typical one by over
# 10 pixels, and RANSAC misses it by less than one.
#
# **Predict first.** Perhaps we were just careless, and a stricter limit on the score would have
# saved least squares. The slider sets that limit; at 1, every match is let in. Where will least
# squares break down? Where will RANSAC?

# %%
everything = images.match(right, left, ratio=1)


def fit_both(limit):
    kept = everything.scores <= limit
    p, q = everything.src[kept], everything.dst[kept]
    robust = rl.ransac(rl.Homography, p, q, threshold=3, rng=0).model
    return {"least squares": rl.Homography.fit(p, q), "RANSAC": robust}


fits = {limit: fit_both(limit) for limit in (0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 1)}
figures.explore(
    lambda limit: plots.overlays(left, right, fits[limit], height=2.7),
    limit=figures.slider("highest score", fits.keys(), start=0.8),
    alt="Least squares and RANSAC side by side. Only least squares doubles the windows.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# A strict limit does rescue least squares on this easy pair, but you could know that only by
# looking. Loosen it and the windows double; at 1, the right photograph is smeared into streaks.
# RANSAC hardly stirs.
#
# </details>

# %% [markdown]
# ## Three improvements
#
# `rl.ransac` is more than the textbook loop. To see why, we keep all the matches, of which only
# about 30% are right.

# %%
correct = fit.model.residuals(everything.src, everything.dst) <= 3
print(f"share of inliers: {correct.mean():.1f}")

# %% [markdown]
# ### Score by closeness: MSAC
#
# Counting inliers cannot tell a model that passes through them from one that barely keeps them
# within $\tau$. **MSAC** (*M-estimator sample consensus*) instead picks the model with the least
#
# $$\sum_i \min(r_i^2, \tau^2).$$
#
# An inlier pays its squared residual, as in least squares. An outlier pays a flat fine, however
# wild it is. This takes no more work than counting.

# %%
figures.show(
    plots.costs(),
    alt="Cost against residual: a parabola, a step, and MSAC's parabola that levels off at τ.",
)

# %% [markdown]
# ### Refit the leader: local optimisation
#
# The trial formula promises a sample free of outliers. It does not promise a good model! Four
# correct points are still noisy, and if they lie close together the homography goes astray far from
# them. Let us draw samples from the inliers alone, and refit each model to the matches that agree
# with it, again and again.


# %% jupyter={"source_hidden": true}
# This folded cell defines shares_found, which refits a clean sample to its inliers.
def shares_found(seed):
    p, q = src[good], dst[good]
    _, distinct = np.unique(p, axis=0, return_index=True)  # SIFT reports some spots twice
    rows = np.random.default_rng(seed).choice(distinct, size=4, replace=False)
    for _ in range(4):
        rows = rl.Homography.fit(p[rows], q[rows]).residuals(p, q) <= 3
        yield rows.mean()


# %%
shares = np.array([list(shares_found(seed)) for seed in range(60)])
assert 0.35 < np.median(shares[:, 0]) < 0.65 and np.median(shares[:, -1]) > 0.95
figures.show(
    plots.refitting(shares),
    alt="Clean samples start with widely varying shares of the inliers. Refits lift most to 1.",
)

# %% [markdown]
# A typical clean sample finds only about half of the inliers, and a few refits recover nearly all
# of them. **Local optimisation** does this inside the loop, whenever a sample takes the lead. That
# is rare, so it is cheap. It even saves time: a larger consensus raises our estimate of the inlier
# share $\varepsilon$, and the search can stop sooner. The library begins its refits with a wider
# threshold, to help the stragglers.
#
# ### Try the likeliest first: PROSAC
#
# So far each match has had the same chance of being drawn. Yet the scores tell us which to trust.
# Sort the matches, best first, and watch the share of inliers as the pool grows.

# %%
assert correct[everything.scores.argsort()[:100]].mean() >= 0.95
figures.show(
    plots.ranking(everything.scores, correct),
    alt="The share of inliers stays near 1 for the best 900 or so matches, then falls to 0.3.",
)
for share in (0.3, 0.95):
    print(f"ε = {share}: {rl.required_trials(share, 4, 0.99)} trials")

# %% [markdown]
# For 99% confidence we need $k = \lceil \log(1 - 0.99) / \log(1 - \varepsilon^m) \rceil$ trials. At
# $\varepsilon = 0.3$ that is 567. Among the best hundred matches, at least 95% are right, and 3
# trials will do. **PROSAC** (*progressive sample consensus*) draws from a small pool of the best
# matches and widens it as it goes, while still judging each model on all the data. This is what
# `scores=` turns on. The library leaves half of its trials unguided, in case the scores mislead.
#
# ### A second opinion
#
# OpenCV fits homographies too. We give both libraries the hard set, and measure how far apart their
# two maps send the correct matches.

# %%
ours = rl.ransac(rl.Homography, everything.src, everything.dst, threshold=3, rng=0).model
matrix, _ = cv2.findHomography(everything.src, everything.dst, cv2.USAC_MAGSAC, 3)
points = everything.src[correct]
gaps = rl.Homography(matrix).residuals(points, ours(points))
print("typically within half a pixel:", np.median(gaps) < 0.5)

# %% [markdown]
# Two independent programs, each with its own random samples, reach the same answer. One difference
# is worth knowing: `rl.ransac` asks whether chance alone could explain its consensus, and raises
# `NoConsensusError` if so. A stitcher needs that, to tell which photographs overlap at all.
#
# ## From a map to a panorama
#
# Our averaged overlay is still not a picture to frame. The exposure changed between the shots,
# which left a step in brightness across the drive, and anything that moves would appear twice.
# `images.stitch` evens out the brightness, then takes each spot from just one photograph, along a
# seam that runs where the two look most alike.

# %%
figures.show(
    plots.gallery({"stitched": images.stitch([left, right])}, height=4.4),
    alt="One seamless panorama of the building, the trees and the drive.",
)

# %% [markdown]
# With more photographs, it runs RANSAC on the promising pairs, takes a central picture as the
# frame, and adjusts all the maps together so that small errors do not pile up. The order does not
# matter. We hand it ten overlapping parts of one aerial photograph, shuffled.

# %%
strip = [photograph(f"mosaic/aerial2-{n:03}.png") for n in (4, 9, 1, 7, 2, 10, 5, 3, 8, 6)]
figures.show(
    plots.gallery({"ten frames": images.stitch(strip)}, height=5.5),
    alt="A diagonal mosaic of a town and its airport. Roads and runways run on unbroken.",
)

# %% [markdown]
# ## Where it fails: parallax
#
# An aeroplane does not stand still, and we assumed a camera that only turns. Could we still map a
# town from the air? Let the camera also move by $t$, so that
#
# $$q \sim K(RX + t) \sim KRK^{-1}p + Kt / Z.$$
#
# The depth $Z$ is back. Near things shift more than far things, which is called **parallax**. There
# are two escapes. If everything is far away, $Kt/Z$ is too small to see. And if the scene is a
# plane, $a^\top X = 1$, then $t = t\,a^\top X$, and so
#
# $$q \sim K(R + t a^\top)K^{-1}p,$$
#
# a homography again. From the air, a town is nearly a plane.
#
# A street corner is not. The next two photographs were taken from different spots.

# %%
here, there = (photograph(f"walls-{side}.png")[::4, ::4] for side in "lr")
corner = images.match(there, here)
partial = rl.ransac(rl.Homography, corner.src, corner.dst, threshold=3, rng=0)
assert partial.inliers.mean() < 0.5
figures.show(
    plots.parallax(here, there, corner, partial.model, partial.inliers),
    alt="Inliers gather on one wall. In the overlay it is sharp; the other's window is doubled.",
)

# %% [markdown]
# RANSAC has found the right-hand wall, and the overlay is sharp there. But the wide window round
# the corner is doubled, and more than half of the matches are rejected. Many of those are perfectly
# good: they lie on the other wall or on the ground, and each plane has a homography of its own. An
# outlier is only a point that *this model* cannot explain. No estimator can repair a wrong model.

# %% [markdown]
# ## Questions
#
# **1.** Many programs fix the last entry of $H$ at 1 and solve for the other eight. When does that
# fail?
#
# <details><summary>Answer</summary>
#
# When the true entry is 0, since no scaling turns that into 1. It is the third entry of $H(0, 0,
# 1)^\top$, so this happens when the source's origin maps to infinity. The constraint $\|h\| = 1$
# excludes no homography.
#
# </details>

# %% [markdown]
# **2.** Let $\tau = 3$. Two models have the same 100 inliers. Their residuals are all 0.5 under one
# model and all 2.5 under the other. How do counting and MSAC choose?
#
# <details><summary>Answer</summary>
#
# Counting sees a tie. Under MSAC the outliers' fines are equal, and the inliers pay $100 \times
# 0.5^2 = 25$ against $100 \times 2.5^2 = 625$. The closer model wins.
#
# </details>

# %% [markdown]
# **3.** You walk sideways, photographing a long mural. A friend does the same in a forest. Whose
# panorama works, and what should the other have done?
#
# <details><summary>Answer</summary>
#
# Yours, because a mural is a plane. The trees stand at many depths, so your friend should have
# stayed on one spot and turned the camera about its lens.
#
# </details>

# %% [markdown]
# **4.** Your camera prints the date in the corner of each photograph. Why might that fool RANSAC,
# and PROSAC even more?
#
# <details><summary>Answer</summary>
#
# The digits match perfectly, and all vote for the identity map. These outliers agree with each
# other, and they have the best scores, so PROSAC tries them first. `images.stitch` guards against
# this by checking that the rest of the supposed overlap looks alike too.
#
# </details>

# %% [markdown]
# ## Summary
#
# - A homography, $q \sim Hp$, links two views when the camera only turns or the scene is a plane.
# - Four matches determine it. The DLT finds it with one SVD, after normalising the points.
# - A few wrong matches ruin least squares. RANSAC survives even when most are wrong.
# - MSAC scores better, local optimisation fits better, and PROSAC samples better.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $p$, $q$ | source and destination points, as $(x, y, 1)^\top$ | rows of `src`, `dst`, with a 1 |
# | $H$, $h$ | the homography, and its nine entries as a vector | `fit.model.matrix` |
# | $K$, $R$, $t$ | the camera's matrix, rotation and translation | `K` |
# | $r$ | residual: the transfer error, in pixels | `model.residuals(src, dst)` |
# | $\tau$ | inlier threshold | `threshold` |
# | $w$ | weight of a match | `weights` |
#
# As in lecture 8, $m$ is the sample size, $k$ the number of trials, $\varepsilon$ the share of
# inliers and $\sigma$ the noise.
#
# ## Further reading
#
# - Hartley and Zisserman, *Multiple View Geometry in Computer Vision*, 2nd edition, chapter 4.
# - Lowe, "Distinctive image features from scale-invariant keypoints", 2004: SIFT and its score.
# - Torr and Zisserman, "MLESAC", 2000, which also describes MSAC.
# - Chum, Matas and Kittler, "Locally optimized RANSAC", 2003.
# - Chum and Matas, "Matching with PROSAC", 2005.
# - Brown and Lowe, "Automatic panoramic image stitching using invariant features", 2007.
#
# ## Your own photographs
#
# Stand still and turn, letting each shot share a third of its view with the last. Three or four are
# plenty. Put them, as JPEG or PNG files, in a folder called `my_photos` beside this notebook, and
# run the cell. Until you do, it stitches three views of a building, of which only one is in colour.
# Then try to break it: step sideways between shots, or slip in a picture of your lunch.

# %%
mine = [p for p in Path("my_photos").glob("*") if p.suffix.lower() in (".jpg", ".jpeg", ".png")]
panorama = images.stitch(mine or [photograph(f"building2-{n}.png") for n in (1, 2, 3)])
figures.show(
    plots.gallery({"your panorama": panorama}, height=4.8),
    alt="Your panorama, or else an ornate corner building that passes from grey into colour.",
)
# To keep it at full size: cv2.imwrite("panorama.jpg", cv2.cvtColor(panorama, cv2.COLOR_RGB2BGR))
