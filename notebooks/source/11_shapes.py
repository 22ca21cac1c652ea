# %% [markdown]
# # 11. Shapes: circles, ellipses and segments
#
# From what angle was this cup photographed? Its rim is a circle, and a circle seen at a slant looks
# like an ellipse. If we can measure the ellipse, it will tell us the slant. Our data are the **edge
# pixels**, where the brightness changes sharply, as marked by a standard edge detector.

# %%
import numpy as np
from skimage import data, feature

import robustlib as rl
from robustlib import figures
from robustlib.datasets import shapes
from robustlib.figures import hough as voting_plots
from robustlib.figures import shapes as plots
from robustlib.hough import textbook
from robustlib.hough.grids import edge_points, polar_grid
from robustlib.models.circle import algebraic_circle

cup, cup_edges = shapes.coffee_edges()
figures.show(
    voting_plots.edge_map(cup, cup_edges),
    alt="An espresso cup on a saucer, and its edge pixels: two rims, many arcs, and wood grain.",
)

# %% [markdown]
# *Photograph: Rachel Michetti, courtesy of Pikolo Espresso Bar, as distributed with scikit-image.*
#
# The models of this course are of two kinds. A **map** carries one object on to another, as the
# homography of [lecture 9](09_panorama.ipynb) did. Its data are pairs, and a matcher has already
# thrown out most of the nonsense. A **shape** is a curve on which points lie. Its data are bare
# points, and nothing says which shape each belongs to, or how many shapes there are.
#
# **After this lecture you can**
#
# - fit circles and ellipses, and say when the quick algebraic fit will mislead you;
# - find several models in one data set, by sampling or by voting;
# - use the neighbourhood of a pixel to make a hopeless search easy;
# - turn infinite lines into segments.
#
# **Time:** about 65 minutes. **You need:** [least squares](01_least_squares.ipynb) and
# [RANSAC](08_ransac.ipynb). We recap what we need of lecture 10.
#
# ## Circles
#
# A point $p_i$ misses the circle of centre $c$ and radius $R$ by the distance
#
# $$r_i = \|p_i - c\| - R.$$
#
# Minimising $\sum r_i^2$ is the **geometric fit**. The square root inside the norm leaves us
# without a closed form, so we look for something easier. On the circle,
# $\|p - c\|^2 = R^2$. Expand it:
#
# $$2\,p \cdot c + (R^2 - \|c\|^2) = \|p\|^2.$$
#
# Call the bracket $b$, and the equation is *linear* in $c$ and $b$. Each point gives one
# row of a least-squares problem, and afterwards $R^2 = b + \|c\|^2$. This is the
# **algebraic fit**. Three points fix it, unless they lie in a row. The library first centres and
# scales the points, to keep rounding errors small.

# %%
figures.show_source(algebraic_circle)

# %% [markdown]
# **Predict first.** Sixty points lie on an arc of radius 10, with noise $\sigma = 0.3$. As the arc
# gets shorter, will the algebraic radius be too large, too small, or merely more erratic?


# %%
def both_fits(degrees, seed=0):
    arc = shapes.arc(degrees, sigma=0.3, rng=seed)
    return arc, rl.Circle(*algebraic_circle(arc, np.ones(len(arc)))), rl.Circle.fit(arc)


def with_arc(degrees):
    arc, algebraic, geometric = both_fits(degrees)
    return plots.circle_fits(arc, rl.Circle([0, 0], 10), algebraic, geometric)


figures.explore(
    with_arc,
    degrees=figures.slider("arc (degrees)", [30, 40, 60, 90, 120, 180, 360], start=90),
    alt="Two circles fitted to an arc. On a quarter circle, the algebraic one is a little small.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# It is too small, and on a short arc it collapses. The geometric radius grows erratic too, but errs
# on either side. From a half circle upwards, you can hardly tell the two apart.
#
# </details>

# %% [markdown]
# One sample might be bad luck, so we take the median of a hundred.

# %%
for degrees in 180, 90, 60, 40:
    radii = [[circle.radius for circle in both_fits(degrees, seed)[1:]] for seed in range(100)]
    algebraic, geometric = np.median(radii, axis=0)
    print(f"{degrees:3}° of arc: algebraic radius {algebraic:4.1f}, geometric {geometric:4.1f}")

# %% [markdown]
# This is a bias, and we can see where it comes from. The quantity that the algebraic fit squares is
# a difference of squares:
#
# $$\|p_i - c\|^2 - R^2 = r_i \, (r_i + 2R) \approx 2R \, r_i.$$
#
# So it minimises about $4R^2 \sum r_i^2$, and can lower its cost by shrinking $R$, even while the
# distances grow. A full circle of points forbids that. A short arc hardly objects.
#
# `rl.Circle.fit` uses the algebraic fit only as a start. With $u_i$ the unit vector from
# the centre to $p_i$, a small step changes $r_i$ by
# $-u_i \cdot \Delta c - \Delta R$. That is linear, so least squares gives the best
# step, and we repeat. This is the **Gauss–Newton** method.
#
# ## Ellipses
#
# An ellipse has five parameters: a centre, two semi-axes and an angle. The same trick makes it
# linear, since every ellipse is a **conic**:
#
# $$A x^2 + B xy + C y^2 + D x + E y + F = 0.$$
#
# Six coefficients, less one for their common scale, leave five, so $m = 5$ points fix a conic. Put
# the coefficients in $\theta$, and the rows $(x_i^2, x_i y_i, y_i^2, x_i, y_i, 1)$ in a matrix $M$.
# We want $\|M\theta\|^2$ small, under some constraint that rules out $\theta = 0$.
#
# The constraint $\|\theta\| = 1$ of lecture 1 might return a hyperbola: a conic can be an ellipse
# only if $4AC - B^2 > 0$. But the scale is ours to choose, so we may as well demand
# $4AC - B^2 = 1$. Write that as $\theta^\top K \theta = 1$. At the best $\theta$, the cost's
# gradient must be some multiple $\lambda$ of the constraint's (a *Lagrange multiplier*), or we
# could slide along the constraint and do better. So
#
# $$M^\top M \, \theta = \lambda K \theta,$$
#
# a generalised eigenvalue problem. Multiply by $\theta^\top$, and you see that $\lambda$ is the
# cost. For noisy data just one eigenvalue is positive, and its eigenvector is our ellipse.
#
# This fit is algebraic too. How far is the value of the equation from being a distance? Here are
# both, for $x^2/36 + y^2/4 - 1 = 0$.

# %%
figures.show(
    plots.contours(rl.Ellipse([0, 0], [6, 2], 0)),
    alt="Contours of the equation spread out at the ellipse's tips. Those of distance keep even.",
)

# %% [markdown]
# For the same algebraic cost, a point may stray three times as far at the tips as at the sides. A
# threshold on that cost would mean something different all round the curve. So `rl.Ellipse` finds
# each point's nearest point on the curve, reports that true distance, and polishes its fit by it.
#
# ## Several models in one data set
#
# Before we return to the cup, which has two rims, we practise on lines. These simulated points hold
# three of them, with noise $\sigma = 0.4$, among 100 points of clutter.
#
# RANSAC finds the strongest model, and takes all the others for outliers. So remove its inliers,
# and ask again, until no consensus is left that beats chance. This is **sequential RANSAC**.


# %%
def one_after_another(points, threshold):
    free, found = np.ones(len(points), dtype=bool), []
    while True:
        try:
            line = rl.ransac(rl.Line, points[free], threshold=threshold, rng=0).model
        except rl.FitError:
            return found
        inliers = free & (abs(line.residuals(points)) <= threshold)
        found.append((line, inliers))
        free &= ~inliers


# %%
points = shapes.three_lines(clutter=100, rng=0)
in_turn = one_after_another(points, threshold=1)
assert len(in_turn) == 3
figures.show(
    plots.lines(points, in_turn),
    alt="Three lines, each with its own inliers: one falling, one with a gap, and one vertical.",
)

# %% [markdown]
# We never said that there were three. But the loop is greedy: at a crossing, the earlier line takes
# the points of both. And it trusts the threshold more than plain RANSAC does.
#
# **Predict first.** Here is a single line of 1000 points, with $\sigma = 1$ and a little clutter.
# How many lines will our loop report at $\tau = 3$? And at $\tau = 1$?

# %%
thick = rl.datasets.line_scene(1100, outlier_share=1 / 11, sigma=1, rng=0).points
figures.explore(
    lambda threshold: plots.lines(thick, one_after_another(thick, threshold)),
    threshold=figures.slider("threshold τ", [1, 1.5, 2, 3, 5], start=1),
    alt="The lines found in one thick row of points. A threshold of 1 cuts it into strips.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# At $\tau = 3$, one. At $\tau = 1$ the first line leaves a third of its own points behind, in a
# thin row on either side. Those rows are straight, and far too full to be chance, so they are
# reported as lines too.
#
# </details>

# %% [markdown]
# `rl.ransac_many` is this loop with two repairs. It clears a wider band than $\tau$ around each
# model, so that stragglers do not pass for a new one. At the end it gives each point to its
# *nearest* model and refits, so that crossings are shared fairly. It takes any model.

# %%
for threshold in 3, 1.5, 1:
    plain = one_after_another(thick, threshold)
    repaired = rl.ransac_many(rl.Line, thick, threshold=threshold, rng=0)
    verdicts = ["one line" if len(found) == 1 else "several" for found in (plain, repaired)]
    print(f"τ = {threshold:3}: our loop finds {verdicts[0]}, ransac_many {verdicts[1]}")

# %% [markdown]
# The repairs forgive a threshold that is a little tight, but not one as small as the noise. With
# several models, be generous: take $\tau$ near $3\sigma$.
#
# ## Back to the cup
#
# Can we simply hand it the cup's edge pixels? The outer rim has about 750, of 11,000.

# %%
assert round(cup_edges.sum(), -3) == 11_000
trials = rl.required_trials(750 / 11_000, 5, 0.99)
print(f"For 99% confidence: {trials / 1e6:.0f} million trials")

# %% [markdown]
# With $m = 5$, a share of 7% is hopeless. But we have been treating an image as a bag of points,
# and it is more than that: **pixels that touch usually belong together**. So group the edge pixels
# into chains of neighbours, and keep the two longest.

# %%
chains = shapes.longest_chains(cup_edges, 4)
rims = np.vstack(chains[:2])
fits = rl.ransac_many(rl.Ellipse, rims, threshold=1.5, max_models=2, rng=0)
assert abs(fits[0].inliers.sum() - 750) < 25 and 0.4 < fits[0].inliers.mean() < 0.5
figures.show(
    plots.ellipses(cup, rims, fits),
    alt="Two ellipses follow the outer and inner rims. The spoon and the saucer are outliers.",
)
for fit in fits:
    major, minor = fit.model.semi_axes
    print(f"Minor axis / major axis: {minor / major:.1f}")

# %% [markdown]
# The outer rim now has nearly half of the points. We still needed a robust fit, because its chain
# wanders off along the spoon and the saucer.
#
# Seen from afar, at an angle $\alpha$ above the table, a circle keeps its width while its depth
# shrinks by $\sin\alpha$. So $\sin\alpha \approx 0.8$: the camera looked down at a little over
# 50°. The two rims agree, which is a welcome check.
#
# ### A perfect fit that is wrong
#
# The fourth chain is a clean piece of the saucer's edge. Let us recover the saucer from it.

# %%
saucer = rl.ransac(rl.Ellipse, chains[3], threshold=1.5, rng=0)
assert saucer.inliers.mean() > 0.95
figures.show(
    plots.ellipses(cup, chains[3], [saucer]),
    alt="An ellipse follows a short arc of the saucer closely, then swings far outside the saucer.",
)

# %% [markdown]
# Over 95% of the points are inliers, and the ellipse is absurd. This time the fit is geometric, and
# outliers are not to blame. Very different ellipses share almost the same short arc, so a pixel of
# error decides among them. **Small residuals vouch for a curve only where there are data.** Ask how
# much of the outline the inliers cover, before you believe the rest.
#
# ## Many small shapes: voting
#
# When a picture holds dozens of shapes, each has a tiny share, and sampling for them one at a time
# is slow. The **Hough transform** of [lecture 10](10_hough.ipynb) finds them all at once.
#
# Write a line as $x\cos\theta + y\sin\theta = d$. Here $\theta$ is the *angle* of its normal, from
# $0°$ up to $180°$, and the *offset* $d$ is its signed distance from the origin. Cut the
# $(\theta, d)$ plane into bins, each with a counter: the **accumulator**. For every angle, each
# point computes its $d$ and votes for the nearest bin. `tally` does that counting.

# %%
figures.show_source(textbook.polar_votes)

# %% [markdown]
# One point's votes trace a sinusoid, and the sinusoids of points in a row all cross at that row's
# bin. Its neighbours fill up too, so we take the fullest bin, silence a window around it, and
# repeat. As $(\theta + 180°, -d)$ is the same line as $(\theta, d)$, a window that leaves one end
# of the accumulator comes back at the other, upside down.

# %%
figures.show_source(textbook.polar_peaks)

# %%
angles, offsets = polar_grid((100, 100))
grid = textbook.Accumulator(textbook.polar_votes(points, angles, offsets), angles, offsets)
figures.show(
    voting_plots.election(points, grid, textbook.polar_peaks(grid.votes, min_votes=18)),
    alt="The scene of three lines beside its accumulator, in which three peaks are marked.",
)

# %% [markdown]
# These are the three lines that we found by sampling, from a single vote. Circles work the same
# way. For each radius, a point votes for all the centres at that distance from it: a ring. The
# rings of a true circle's points all pass through its centre.

# %%
coins = data.coins()
coin_edges = feature.canny(coins, sigma=3)
circles = [peak.model for peak in rl.hough_circles(coin_edges, radii=range(15, 35))]
figures.show(
    plots.circles(coins, coin_edges, circles),
    alt="Four rows of six ancient coins. Each has one circle on its rim.",
)
print(f"{len(circles)} coins. Trials to sample one: {rl.required_trials(1 / 24, 2, 0.99)}")

# %% [markdown]
# *Greek coins from Pompeii. Photograph: Brooklyn Museum, as distributed with scikit-image.*
#
# All 24 are found. A random sample of three is clean only if its second and third points fall on
# the coin of its first, so RANSAC would need over 2600 trials to be 99% sure of one coin. Voting
# has its own limit: at 100 bins an axis, a circle takes a million counters, and an ellipse ten
# thousand million. That is why we sampled for the cup.
#
# ## Line segments
#
# A line is infinite, but the edge of a wall is not. Here is the strongest Hough line in a
# street, with the edge pixels that voted for it.

# %%
street, street_edges = shapes.half_size_edges("street.png")
line = rl.hough_lines(street_edges, min_votes=150)[0].model
pixels = edge_points(street_edges)
figures.show(
    plots.along_a_line(street, line, pixels[abs(line.residuals(pixels)) <= 1]),
    alt="A line across a street scene. Its voters form long runs, with a few strays between.",
)

# %% [markdown]
# *Photograph from Peter Corke's `mvtb-data` package.*
#
# Some voters form long runs. Others belong to edges that merely cross the line. To get a
# **segment** we use two facts that the vote ignored.
#
# **Direction.** The gradient of the brightness points the way in which it rises fastest, which is
# straight across an edge. So a pixel of this line should have a gradient close to its normal
# $\mathbf n$, and one that crosses it will not.
#
# **Position.** Along the line's direction $t$, a pixel lies at
# $s_i = t \cdot p_i$. Sort the $s_i$, and cut wherever two neighbours are more than
# a few pixels apart. A run that is long enough is a segment, with ends at
# $d\,\mathbf n + s_{\min}t$ and $d\,\mathbf n + s_{\max}t$.
#
# The library's `segments` applies both ideas locally. It groups touching pixels that face the same
# way, votes within each group for its straightest part, and grows that along its line up to the
# first wide gap. A window's edge then has no need to outvote a whole wall.

# %%
ends = rl.images.segments(street, min_length=15)
figures.show(
    plots.segments(street, ends),
    alt="Segments outline the doors, windows and ledges of the street. The tree has almost none.",
)

# %% [markdown]
# The tree is full of edge pixels, and has almost no segments. See, too, how the ledges and the
# pavement all aim at one spot, at the end of the street. Homework 8 finds that **vanishing point**.
#
# The best-known detector of this kind is LSD, by Grompone von Gioi and colleagues. It uses neither
# RANSAC nor a vote. It grows regions of pixels whose gradients agree, and keeps a region only if
# pure noise would rarely produce one so well aligned. Ours shares the grouping, but is not LSD.
#
# ## Questions
#
# **1.** RANSAC fits a circle to each sample of three points. Does the bias of the algebraic fit
# harm these hypotheses?
#
# <details><summary>Answer</summary>
#
# No. One circle passes exactly through three points, so both costs are zero there, and both fits
# agree. The choice matters for the residuals, and for the final refit.
#
# </details>

# %% [markdown]
# **2.** A circle is a special ellipse. Why not always fit ellipses? Suppose that 30% of the points
# are genuine.
#
# <details><summary>Answer</summary>
#
# For 99% confidence, $m = 3$ takes 169 trials and $m = 5$ takes 1893. The two extra parameters also
# let a short arc, or a chance pattern, be fitted in many more ways. Use the simplest model that is
# true.
#
# </details>

# %% [markdown]
# **3.** Four lines have 100 points each, and there is no clutter. Which round of sequential RANSAC
# needs the most trials?
#
# <details><summary>Answer</summary>
#
# The first. Any line will do, so a sample is good if its second point is on the same line as its
# first: a chance of about $1/4$. It rises to $1/3$, then $1/2$, then 1. With clutter the last round
# is the longest, since it finds nothing and must try hard to be sure of that.
#
# </details>

# %% [markdown]
# **4.** Along a line, voters lie at $s = 0, 1, \dots, 30$, at 55, and at $80, 81, \dots, 120$. What
# segments do you get with gaps of up to 4 and a least length of 15? And with gaps of up to 25?
#
# <details><summary>Answer</summary>
#
# Two, of lengths 30 and 40; the lone voter is dropped. With gaps of 25, that one stray pixel joins
# them into a segment of length 120, much of which is not there.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the text and the answers.
assert [rl.required_trials(0.3, m, 0.99) for m in (3, 5)] == [169, 1893]
slants = [np.degrees(np.arcsin(np.divide(*fit.model.semi_axes[::-1]))) for fit in fits]
assert all(50 < slant < 56 for slant in slants)
assert both_fits(30)[1].radius < 5

# %% [markdown]
# ## Summary
#
# - An algebraic fit is linear and quick, but biased on short arcs. Start from it, then minimise
#   true distances.
# - A short arc does not fix a curve, however small the residuals are.
# - For several models, sample and remove, or vote. Sampling suits few models with many parameters,
#   and voting suits many models with few.
# - Pixels have neighbours and directions. Grouping by them can save millions of trials.
# - A segment is a run of a line's inliers that face the right way and leave no wide gap.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $c$, $R$ | a circle's centre and radius | `center`, `radius` |
# | $r_i$ | distance of point $i$ from the shape | `model.residuals(points)` |
# | $\theta$ | the parameters; in a vote, the normal's angle | `fit.model`; `angles` |
# | $d$ | a line's signed distance from the origin | `offsets` |
# | $m$ | points in a sample: 2, 3 or 5 here | `sample_size` |
# | $\sigma$, $\tau$ | the noise, and the inlier threshold | `sigma`, `threshold` |
#
# ## Further reading
#
# - W. Gander, G. Golub and R. Strebel, "Least-squares fitting of circles and ellipses", *BIT* 34,
#   1994. Algebraic against geometric.
# - A. Fitzgibbon, M. Pilu and R. Fisher, "Direct least square fitting of ellipses", *IEEE PAMI*
#   21(5), 1999. The constraint $4AC - B^2 = 1$.
# - R. Grompone von Gioi, J. Jakubowicz, J.-M. Morel and G. Randall, "LSD: a line segment detector",
#   *Image Processing On Line* 2, 2012.
#
# In [lecture 12](12_registration.ipynb) we return to maps, with a new difficulty: two scans of one
# object, and no matches between them.
