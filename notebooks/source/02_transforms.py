# %% [markdown]
# # 2. Transforms: laying one picture on another
#
# Here are two aerial views of a town. They overlap, but one is shifted, turned and enlarged, and
# nobody wrote down by how much. All that we have is eight landmarks, located in both.

# %%
import numpy as np
from skimage import data

import robustlib as rl
from robustlib import figures
from robustlib.datasets.aerial import aerial_pair
from robustlib.datasets.chessboard import chessboard
from robustlib.figures import transforms as plots
from robustlib.models.maps import affine_fit

first, second, src, dst = aerial_pair()
figures.show(
    plots.matches(first, second, src, dst),
    alt="Two overlapping aerial views of streets. The same eight places are numbered in each.",
)

# %% [markdown]
# *Pictures from Peter Corke's `mvtb-data`. The landmarks are keypoints: distinctive spots that a
# program, here SIFT, can recognise in both pictures. We rounded them to whole pixels.*
#
# From those eight we want to know where *every* pixel goes. Until now our model has been a shape
# that passes near some points. This time it is a **map**, which carries points near to other
# points. The recipe survives the change: choose a family, add up squared misses, and differentiate.
#
# **After this lecture you can**
#
# - tell translations, rigid motions, similarities and affine maps apart;
# - differentiate a cost with respect to a matrix, and derive the affine fit;
# - align two images, and judge from the residuals whether the family was right;
# - fit a linear map between spaces of any dimensions.
#
# **Time:** about 60 minutes. **You need:** [lecture 1](01_least_squares.ipynb).
#
# ## From matches to a map
#
# A **match** is a pair: a point $p_i$ of the first picture, and the point $q_i$ of
# the second that shows the same thing. Our maps always go from $p$ (`src`) to $q$
# (`dst`). A map $T$ leaves each match with a residual, the distance in pixels by which it misses,
# and we seek
#
# $$\hat T = \arg\min_{T \in \text{family}} \; \sum_{i=1}^n \|T(p_i) - q_i\|^2.$$
#
# Two choices hide in this line. One is the measure of a miss. We take the Euclidean length, and
# square it, which suits Gaussian noise in $q_i$. The sum of *unsquared* lengths is a good
# cost too, and minds a bad match less, but none of today's formulas holds for it.
#
# The other choice is the family. If any map were allowed, we could send each $p_i$ exactly
# to its $q_i$ and learn nothing about the pixels in between.
#
# ### Four families
#
# All of today's maps have the form $T(p) = Ap + t$, with a $2 \times 2$
# matrix $A$ and a shift $t$. Mind the letter: in lecture 1, $A$ held the data, and today it
# is the unknown. The families differ in what $A$ may be. Below, $R$ is a rotation and $s > 0$ is a
# scale.
#
# | Family | $A$ | Keeps | Parameters | Matches needed |
# |---|---|---|---|---|
# | translation | $I$ | directions, lengths | 2 | 1 |
# | rigid | $R$ | lengths, angles | 3 | 2 |
# | similarity | $sR$ | angles | 4 | 2 |
# | affine | anything | parallel lines | 6 | 3 |
#
# Each match supplies two equations, one for $x$ and one for $y$, which explains the last column.
# The library stores $A$ and $t$ together, as a $3 \times 3$ matrix that acts on
# $(x, y, 1)$: its first two rows are $(A \;\; t)$.

# %%
examples = {
    "Translation": rl.Translation([[1, 0, 1.3], [0, 1, 0.8], [0, 0, 1]]),
    "Rigid": rl.Rigid([[0.8, -0.6, 1.6], [0.6, 0.8, 0.6], [0, 0, 1]]),
    "Similarity": rl.Similarity([[1.2, -0.9, 1.9], [0.9, 1.2, 0.4], [0, 0, 1]]),
    "Affine": rl.Affine([[1.0, 0.9, 0.7], [-0.6, 1.7, 0.5], [0, 0, 1]]),
}
figures.show(
    plots.families(examples),
    alt="The letter F is shifted; then also turned; then also enlarged; and finally slanted.",
)

# %% [markdown]
# Each family contains those to its left. To read a matrix, look at its columns: the first is where
# $A$ sends $(1, 0)$, and the second is where it sends $(0, 1)$.
#
# **Predict first.** The sliders set the top row of $A$. Which of them changes the letter's area?
# Can you make a backwards F, and what must happen on the way there?

# %%
figures.explore(
    lambda stretch, shear: plots.columns(np.array([[stretch, shear], [0, 1]])),
    stretch=figures.slider("top left entry", np.arange(-6, 7) / 4, start=1.25),
    shear=figures.slider("top right entry", np.arange(-4, 5) / 4, start=0.75),
    alt="The letter F under a matrix. Its arms follow the first column, and its stem the second.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Areas are multiplied by $|\det A|$, and here the determinant is the top left entry. The other
# slider *shears* the letter, like a pushed pack of cards, and keeps its area. A negative
# determinant mirrors it. On the way the determinant is zero: the plane collapses onto a line, and
# the map has no inverse.
#
# </details>

# %% [markdown]
# ## Fitting an affine map
#
# The widest family turns out to be an easy one, since $A$ has no constraint to respect. The cost is
#
# $$E(A, t) = \sum_i \|e_i\|^2, \qquad
# e_i = Ap_i + t - q_i.$$
#
# ### The shift
#
# Hold $A$ still. The gradient of $\|e_i\|^2$ in $t$ is $2e_i$, so
#
# $$\frac{\partial E}{\partial t} = 2 \sum_i (Ap_i + t - q_i) = 0
# \quad\Longrightarrow\quad t = \bar q - A\bar p.$$
#
# **The best map sends centroid to centroid.** We assumed nothing about $A$, so this holds in all
# four families. For a translation, $A = I$, and we have finished already: the shift is the mean of
# the eight displacements.


# %%
def rms(model, src, dst):
    return np.sqrt(np.mean(model.residuals(src, dst) ** 2))


shift = rl.Translation.fit(src, dst)
assert np.allclose(shift.translation, dst.mean(axis=0) - src.mean(axis=0))
figures.show(
    plots.stages({"As they come": src, "After the best translation": shift(src)}, dst),
    alt="Eight long misses point roughly one way. After a translation, shorter ones swirl outward.",
)
print(f"RMS residual after the translation: {rms(shift, src, dst):.0f} pixels")

# %% [markdown]
# The landmarks still miss by 86 pixels, and the misses are far from random. They are short in the
# middle and long at the edges, and they spiral. A miss that grows with the distance from the
# centroid is just what a matrix can remove.
#
# ### The matrix
#
# Put the best $t$ back into the cost. With the centred points $\tilde p_i =
# p_i - \bar p$ and $\tilde q_i = q_i - \bar q$, the
# shift disappears: $e_i = A\tilde p_i - \tilde q_i$.
#
# **Try it on paper.** The derivative of $E$ with respect to a matrix is simply the table of its
# derivatives with respect to each entry $A_{jk}$. Find one entry, then write the whole table as a
# product of vectors.
#
# <details><summary>Answer</summary>
#
# $A_{jk}$ appears only in component $j$ of $e_i$, where it multiplies component $k$ of
# $\tilde p_i$. So $\partial E / \partial A_{jk} = 2 \sum_i e_{ij}\, \tilde p_{ik}$. A
# table whose entry $(j, k)$ is component $j$ of $e$ times component $k$ of $p$ is the *outer
# product* $e\, p^\top$.
#
# </details>

# %% [markdown]
# Setting that table to zero gives
#
# $$\frac{\partial E}{\partial A} = 2 \sum_i (A\tilde p_i - \tilde q_i)\,
# \tilde p_i^\top = 0,$$
#
# and since $A$ is the same in every term, it comes out of the sum:
#
# $$\boxed{A = \Big(\sum_i \tilde q_i \tilde p_i^\top\Big)
# \Big(\sum_i \tilde p_i \tilde p_i^\top\Big)^{-1}.}$$
#
# The second factor inverts an old friend, the scatter matrix of the $p_i$. In one dimension
# the formula is the slope of the ordinary least-squares line. In NumPy our points are *rows*, so
# each sum of outer products is a single matrix product.

# %%
p, q = src - src.mean(axis=0), dst - dst.mean(axis=0)
A = (q.T @ p) @ np.linalg.inv(p.T @ p)
t = dst.mean(axis=0) - A @ src.mean(axis=0)
print("A =", A.round(2).tolist(), " t =", t.round().tolist())
figures.show(
    plots.stages({"After the best translation": shift(src), "With A too": src @ A.T + t}, dst),
    alt="The spiral of misses vanishes. With the matrix, all eight points land on their targets.",
)

# %% [markdown]
# The library does the same without the inverse, for the reason that we met in lecture 1: it hands
# the centred points to a least-squares solver. Written for rows, the equations are
# $\tilde p_i^\top A^\top \approx \tilde q_i^\top$, so the solver returns
# $A^\top$. Forgetting to transpose it is the classic bug. The lines about `rank` refuse points that
# cannot fix a map; we shall meet some shortly.

# %%
affine = rl.Affine.fit(src, dst)
assert np.allclose(affine.matrix[:2], np.column_stack([A, t]))
figures.show_source(affine_fit)

# %% [markdown]
# ### Rules for matrix derivatives
#
# Going entry by entry always works, but a few rules save time. *The Matrix Cookbook*, listed at the
# end, has hundreds more. Each derivative has the shape of its variable, which is a quick check.
#
# | Function | Variable | Derivative |
# |---|---|---|
# | $u^\top t$ | $t$ | $u$ |
# | $\lVert t - u \rVert^2$ | $t$ | $2(t - u)$ |
# | $q^\top A p$ | $A$ | $q\, p^\top$ |
# | $\lVert Ap \rVert^2$ | $A$ | $2A\, p\, p^\top$ |
#
# Expand $\|Ap - q\|^2 = \|Ap\|^2 - 2\,q^\top Ap +
# \|q\|^2$, and the last two rows give our derivative in one step.
#
# ### Affine is not rigid
#
# Suppose that an object really moved rigidly. Will the affine fit discover that? A rotation has
# $A^\top\! A = I$ and $\det A = 1$, but nothing in our derivation asked for it. The *singular
# values* of $A$, its greatest and least stretch, will tell: a rotation's are both 1.
#
# **Predict first.** We match six points of a rigidly moved letter, with slight noise. The slider
# squeezes the points towards one line. Which fit suffers more, affine or rigid? Will its residuals
# warn us?

# %%
motion = examples["Rigid"]
noise = np.random.default_rng(3).normal(0, 0.02, (6, 2))


def with_width(width):
    spots = np.column_stack([width * np.array([0, 1, 0, 1, 0, 1]), np.linspace(0, 1, 6)])
    seen = motion(spots) + noise
    loose, tight = rl.Affine.fit(spots, seen), rl.Rigid.fit(spots, seen)
    most, least = np.linalg.svd(loose.matrix[:2, :2], compute_uv=False)
    title = f"Affine: stretches {most:.2f} and {least:.2f}, RMS {rms(loose, spots, seen):.3f}"
    return plots.outlines(spots, motion, {"affine fit": loose, "rigid fit": tight}, title)


figures.explore(
    with_width,
    width=figures.slider("width of the strip", [0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8], start=0.05),
    alt="The points lie in a thin strip along the F's stem. The affine fit distorts its arms, "
    "while the rigid fit stays near the truth.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The affine fit is never exactly rigid, since it spends its three spare parameters on the noise. As
# the strip narrows it goes badly wrong, while its residuals do not change at all: it is right at
# the points, and wrong away from them. The rigid fit hardly notices, because the direction of the
# stem tells it the direction of the arms.
#
# </details>

# %% [markdown]
# Points on one line say nothing about what happens across that line. Their scatter matrix is
# singular, and the formula breaks down. An affine map needs **three points that are not
# collinear**, and a trustworthy one needs points spread over the region where you will use it.

# %%
try:
    rl.Affine.fit([[0, 0], [1, 1], [2, 2], [3, 3]], dst[:4])
except rl.DegenerateError as error:
    print("DegenerateError:", error)

# %% [markdown]
# If you know that a motion is rigid, say so in the model. That takes a constrained fit, which
# [lecture 4](04_rotations.ipynb) derives; until then we borrow it from the library.
#
# ## Aligning the two views
#
# The whole method has three steps: find keypoints and match them, fit a map, and **warp** one image
# by it. Which family should we use? Fitting all four costs nothing.

# %%
fits = {
    family.__name__: family.fit(src, dst)
    for family in (rl.Translation, rl.Rigid, rl.Similarity, rl.Affine)
}
for name, fit in fits.items():
    print(f"{name:12} RMS {rms(fit, src, dst):4.1f} pixels")
similarity = fits["Similarity"]
angle = np.degrees(np.arctan2(similarity.rotation[1, 0], similarity.rotation[0, 0]))
print(f"The similarity turns by {abs(angle):.0f} degrees, and scales by {similarity.scale:.2f}.")

# %% [markdown]
# A wider family can never fit worse, so look for the point where the gain stops. The similarity
# reaches half a pixel, about what rounding the landmarks would cause, and the affine map adds
# nothing. So the views differ by a shift, a turn of 12 degrees and a zoom of 1.19.
#
# To warp, it is tempting to push each pixel of the first image to its new place. But an enlargement
# would leave holes between them. So we work backwards: for each pixel $q$ of the result,
# look up the first image at $T^{-1}(q) = A^{-1}(q - t)$.
#
# Below, the warped first view is magenta and the second is green. Where they agree, the two colours
# add up to grey.

# %%
figures.show(
    plots.overlays(
        first, second, {name: fits[name] for name in ("Translation", "Rigid", "Affine")}
    ),
    alt="Three close-ups. Translation and rigid leave green and magenta ghosts. Affine is grey.",
)

# %% [markdown]
# The affine map lines up streets that hold no landmark. That is a better test than any residual,
# since those pixels had no say in the fit. Drawing both views on one canvas gives a **mosaic**.

# %%
figures.show(
    plots.mosaic(first, second, affine),
    alt="The first view, turned and enlarged, lies on the second. Roads run on across its border.",
)

# %% [markdown]
# This pair is kinder than most. Its views agree so exactly that they appear to be cut from one
# larger photograph, and all eight matches are right. One wrong match would pull the whole map, as
# one point pulled the line in lecture 1.
#
# ### Where affine maps give out
#
# Here is a harder pair: two separate photographs of a chessboard, tilted in between. Its 54 corners
# make excellent matches. The arrows show what the best affine map leaves over, at six times their
# true length.

# %%
(_, before), (photograph, after) = chessboard(4), chessboard(3)
before, after = before.reshape(-1, 2), after.reshape(-1, 2)
tilt = rl.Affine.fit(before, after)
figures.show(
    plots.misses(photograph, after, tilt(before), magnify=6),
    alt="Arrows on the corners of a chessboard form a smooth pattern, and are longest at its rim.",
)
print(f"RMS residual: {rms(tilt, before, after):.1f} pixels")

# %% [markdown]
# *OpenCV's sample photographs, also from `mvtb-data`.*
#
# We miss by 3.7 pixels, far more than the corner detector does, and neighbouring arrows agree. The
# fault is in the model. An affine map keeps parallel lines parallel, whereas in perspective they
# converge; nor can it follow the lens that bent our row in lecture 1. It serves when the scene is
# nearly flat and its depth varies little compared with its distance. Otherwise a plane needs the
# *homography* of [lecture 9](09_panorama.ipynb).
#
# ## Least squares for matrices
#
# Nothing in the derivation needed two dimensions, or even a square matrix. Take $n$ inputs
# $x_i$ with $d$ components each, and $n$ outputs $y_i$ with $d'$. Stand them side
# by side as the columns of $X$, which is $d \times n$, and of $Y$, which is $d' \times n$.
#
# The **Frobenius norm** treats a matrix as one long vector: $\|M\|_F^2 = \sum_{j,k} M_{jk}^2$.
# Adding up those squares a column at a time shows that our cost is such a norm:
#
# $$\sum_{i=1}^n \|Ax_i - y_i\|^2 = \|AX - Y\|_F^2.$$
#
# Its derivative is again a sum of outer products, $2(AX - Y)X^\top$. If the rows of $X$ are
# independent, that vanishes at just one $d' \times d$ matrix:
#
# $$A = Y X^\top (X X^\top)^{-1}.$$
#
# Now add up the same squares a *row* at a time. Row $j$ of $A$ affects only row $j$ of the error,
# so this is really $d'$ separate problems of lecture 1, which share the design matrix $X^\top$.
# `rl.lstsq` solves them all at once. A shift needs no special care either: give $X$ a row of ones,
# and $t$ appears as the last column of the answer.

# %%
X, Y = np.vstack([src.T, np.ones(len(src))]), dst.T
by_formula = Y @ X.T @ np.linalg.inv(X @ X.T)
assert np.allclose(by_formula, rl.lstsq(X.T, Y.T).T)
assert np.allclose(by_formula, affine.matrix[:2])
for row in by_formula:
    print(*(f"{entry:8.2f}" for entry in row))

# %% [markdown]
# ### A map between colours
#
# The "points" need not be places. A camera's red, green and blue sensors each respond a little to
# the other colours, and a $3 \times 3$ matrix can undo the mixing. To find it, photograph a chart
# of known colours. We simulate such a camera, and let 24 pixels of a photograph play the chart.

# %%
rng = np.random.default_rng(0)
scene = data.coffee()[::2, ::2] / 255
mixing = np.array([[0.5, 0.3, 0.1], [0.2, 0.7, 0.2], [0.1, 0.3, 0.7]])
recorded = scene @ mixing.T + rng.normal(0, 0.002, scene.shape)

chart = rng.integers(200, size=24), rng.integers(300, size=24)
correction = rl.lstsq(recorded[chart], scene[chart]).T
corrected = recorded @ correction.T
figures.show(
    plots.colours({"The scene": scene, "As recorded": recorded, "Corrected": corrected}),
    alt="A red cup of coffee; the same in dull, greenish colours; and its colours restored.",
)
for name, image in (("recorded", recorded), ("corrected", corrected)):
    print(f"RMS error, {name}: {255 * np.sqrt(np.mean((image - scene) ** 2)):.0f} out of 255")

# %% [markdown]
# *Photograph by Rachel Michetti, as distributed with scikit-image.*
#
# Nine numbers, learnt from 24 pixels, repair the whole picture. The warning about thin strips
# applies here too. Greys all lie on one line in colour space, so a chart of greys could not tell us
# what happens to red.
#
# ## Questions
#
# **1.** An affine map sends $(0, 0)$ to $(2, 1)$, $(1, 0)$ to $(2, 3)$, and $(0, 1)$ to $(0, 1)$.
# Find it without solving anything. What is the narrowest family that holds it?
#
# <details><summary>Answer</summary>
#
# The origin goes to $t = (2, 1)$. Subtracting that from the other two images gives the
# columns of $A$: $(0, 2)$ and $(-2, 0)$. This is twice a quarter turn, so it is a similarity.
#
# </details>

# %% [markdown]
# **2.** A colleague fits an affine map to three matches, and reports a residual of zero. How
# accurate is the map?
#
# <details><summary>Answer</summary>
#
# We cannot tell. Six equations in six unknowns are met exactly, even if a match is quite wrong.
# Only further matches can test the map.
#
# </details>

# %% [markdown]
# **3.** You fit an affine map from `src` to `dst`, and another from `dst` to `src`. Are they each
# other's inverse?
#
# <details><summary>Answer</summary>
#
# On noisy data, not quite. The first measures its misses in the second picture, and takes the
# $p_i$ as exact; the other does the opposite. It is the difference between measuring
# vertically and horizontally to a line.
#
# </details>

# %% [markdown]
# **4.** How many matches fix an affine map of three-dimensional space, and how must they lie?
#
# <details><summary>Answer</summary>
#
# There are $9 + 3 = 12$ unknowns, and three equations to a match, so four. They must not lie in one
# plane, or the $3 \times 3$ scatter matrix is singular.
#
# </details>

# %% [markdown]
# ## Summary
#
# - To fit a map, choose a family and minimise the squared distances from mapped points to targets.
# - In all four families the best shift joins the centroids, so centre the points and find $A$.
# - The affine fit is linear least squares. It needs well-spread points, and it is not rigid.
# - Take the narrowest family that leaves residuals looking like noise.
# - In any dimensions, $\|AX - Y\|_F^2$ is least at $A = YX^\top(XX^\top)^{-1}$.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $p_i$, $q_i$ | match $i$, of $n$ | rows of `src`, `dst` |
# | $\bar p$, $\tilde p_i$ | centroid, centred point | `src.mean(axis=0)`, `p` |
# | $T$ | the map | `fit(points)` |
# | $A$ | its linear part | `fit.matrix[:2, :2]` |
# | $t$ | its shift | `fit.translation` |
# | $\lVert M \rVert_F$ | Frobenius norm | `np.linalg.norm(M)` |
#
# ## Further reading
#
# - R. Szeliski, *Computer Vision: Algorithms and Applications*, 2nd edition, sections 2.1 and 8.1.
#   The families of maps, and alignment from matches.
# - J. Solomon, *Numerical Algorithms*, chapter 4. Image alignment among other uses of least
#   squares.
# - K. B. Petersen and M. S. Pedersen, *The Matrix Cookbook*, section 2. Tables of derivatives.
#
# The first homework covers this lecture and the last. Then [lecture 3](03_regularization.ipynb)
# asks what to do when, as with the thin strip, the data cannot settle the answer.
