# %% [markdown]
# # 10. The Hough transform: let every point vote
#
# Where are the straight lines of this church? An edge detector has reduced the photograph to the
# pixels where its brightness changes sharply. You see roofs and walls among them. The computer has
# a list of some twelve thousand points, in no useful order.

# %%
import numpy as np

import robustlib as rl
from robustlib import datasets, figures
from robustlib.datasets.shapes import TRUE_LINES, half_size_edges, three_lines
from robustlib.figures import hough as plots
from robustlib.hough import textbook
from robustlib.hough.grids import polar_grid

church, edges = half_size_edges("church.png")
assert round(edges.sum(), -3) == 12_000
figures.show(
    plots.edge_map(church, edges),
    alt="A white church with steep roofs, and its edge pixels: many straight runs, and some grass.",
)

# %% [markdown]
# *Photograph from Peter Corke's `mvtb-data` package.*
#
# There is no single line to fit here. Whichever one we want, every other line is made of outliers
# to it, and even the longest has only a few percent of the points. That is far beyond the
# [M-estimators](07_m_estimators.ipynb), and a long wait for [RANSAC](08_ransac.ipynb).
#
# RANSAC proposes a model and asks which points agree. The **Hough transform** (say "huff") turns
# the question round: it takes a point, and asks which models *it* would agree with.
#
# **After this lecture you can**
#
# - turn a point into a curve in parameter space, and count votes by hand;
# - explain why lines are written with an angle and an offset;
# - pick the true peaks from an accumulator, and choose the size of its bins;
# - decide between Hough and RANSAC for a new problem.
#
# **Time:** about 55 minutes. **You need:** sines and cosines, and lecture 8 for the last section.
#
# ## From image space to parameter space
#
# A line $y = ax + b$ is fixed by two numbers, so it is a single point $(a, b)$ of a second plane,
# the **parameter space**. The plane of the data is the **image space**.
#
# One data point $(x_i, y_i)$ cannot tell us the line, but it rules most lines out. Those that pass
# through it satisfy $y_i = a x_i + b$. Now $x_i$ and $y_i$ are known, and $a$ and $b$ are free:
#
# $$b = -x_i \, a + y_i.$$
#
# That is a line in parameter space. Here are four points, and the four lines that they become.

# %%
four = np.array([[0, 1], [1, 2], [3, 4], [2, 0]])
figures.show(
    plots.slope_space(four),
    alt="Four points become four lines. Three of the lines meet at slope 1 and intercept 1.",
)

# %% [markdown]
# Where two of these lines cross, one pair $(a, b)$ suits both points: it is the line that joins
# them. Three of them meet at $(1, 1)$, because three of the points lie on $y = x + 1$. The outlier
# $(2, 0)$ crosses the others one at a time, and *does not move their meeting place at all*.
#
# So looking for points in a row has become looking for a busy crossing. That we can do by
# counting.
#
# ## Bin, vote, count
#
# 1. **Bin.** Cut the parameter space into cells, each with a counter at zero. This array is the
#    **accumulator**.
# 2. **Vote.** Each point adds one to every bin whose line passes through it. For each slope $a$,
#    that is the bin nearest to $b = y_i - a x_i$.
# 3. **Count.** The fullest bins are the lines.

# %%
slopes, intercepts = np.arange(-2, 4), np.arange(-4, 7)
counts = textbook.slope_intercept_votes(four, slopes, intercepts)
figures.show(
    plots.ballot_box(counts, slopes, intercepts),
    alt="A grid of vote counts. The bin at slope 1 and intercept 1 holds 3, and no other as many.",
)

# %% [markdown]
# Check the column $a = 1$ yourself. The values of $y_i - x_i$ are $1, 1, 1$ and $-2$, so the bin
# $b = 1$ gets three votes and the bin $b = -2$ gets one. Almost all the votes are wrong, but wrong
# votes scatter, while right ones pile up.
#
# ### A line that has no bin
#
# Try the points $(2, 0)$, $(2, 1)$ and $(2, 3)$. They become $b = -2a$, $b = -2a + 1$ and
# $b = -2a + 3$: three *parallel* lines, which never meet. A vertical line has no slope. Steep lines
# are nearly as bad, since turning from 88° to 89° takes the slope from 29 to 57. No finite grid of
# slopes holds them all, and buildings are full of them.
#
# ## The polar form
#
# Describe a line by its unit normal, $\mathbf n = (\cos\theta, \sin\theta)$. Walking along the line
# never takes you any further in the direction $\mathbf n$, so all its points have one value of
# $\mathbf n \cdot (x, y)$:
#
# $$x \cos\theta + y \sin\theta = d.$$
#
# The **angle** $\theta$ is that of the normal, and the **offset** $d$ is the line's signed distance
# from the origin. (Many books call it $\rho$, which for us is a loss.) The vertical line $x = 2$ is
# now nothing special: $\theta = 0$, $d = 2$.
#
# Both numbers are bounded. With the origin at a corner of the image, $|d|$ is at most the diagonal.
# And adding $180°$ to $\theta$ negates both the sine and the cosine, so **$(\theta + 180°, -d)$ is
# the same line as $(\theta, d)$**. Angles from $0°$ up to $180°$ are therefore enough.
#
# What does a point become? Write it as $x_i = R\cos\varphi$, $y_i = R\sin\varphi$. Then
#
# $$d = R\cos\varphi\cos\theta + R\sin\varphi\sin\theta = R\cos(\theta - \varphi),$$
#
# a sinusoid, whose amplitude is the point's distance from the origin.
#
# **Predict first.** The slider draws a line through each of our four points, all with one normal.
# At which $\theta$ will three of those lines merge? Will their offset be positive or negative?

# %%
figures.explore(
    lambda angle: plots.polar_space(four, angle),
    angle=figures.slider("angle θ (degrees)", range(0, 180, 15), start=30),
    alt="Parallel lines through the four points, and four sinusoids. Three cross at 135 degrees.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# They merge at $135°$. The line $y = x + 1$ *runs* at $45°$, but $\theta$ belongs to its normal.
# The offset is $\sin 135° \approx 0.71$, positive because $\mathbf n$ points from the origin
# towards the line.
#
# </details>

# %% [markdown]
# The slider shows a second way to think of the vote. For one angle, project all the points on to
# the normal, and make a histogram. If you are looking along a row of points, they land in one bin.
# The code does exactly that, angle by angle; `tally` is the histogram.

# %%
figures.show_source(textbook.polar_votes)

# %% [markdown]
# ## Finding the peaks
#
# For a harder test we simulate three noisy lines, with 60, 40 and 30 points, and add 100 points of
# clutter. One line has a wide gap, and one is vertical. The bins measure $1°$ by 1 unit.
#
# We draw the accumulator with its angles running across, and darker bins for more votes. There are
# three lines, so let us take the three fullest bins.


# %% jupyter={"source_hidden": true}
# This folded cell defines `vote`, which lays out the bins and calls `polar_votes`.
def vote(points, size=1, side=100):
    """The accumulator of a square scene, with bins of `size` degrees by `size` units."""
    angles, offsets = polar_grid((side, side), np.radians(size), size)
    return textbook.Accumulator(textbook.polar_votes(points, angles, offsets), angles, offsets)


# %%
points = three_lines(clutter=100, rng=0)
grid = vote(points)
fullest = np.argwhere(grid.votes >= np.sort(grid.votes, axis=None)[-3])
figures.show(
    plots.election(points, grid, fullest),
    alt="Two of the three fullest bins are neighbours, and give one line twice. A line is missed.",
)

# %% [markdown]
# We found the strongest line twice, and missed the one with the gap. A line that is turned by a
# degree still passes through most of the same points, so a peak has shoulders, and the shoulder of
# a tall peak can be higher than the top of a low one.
#
# The cure is **non-maximum suppression**. Take the fullest bin, silence a window around it, and
# repeat until no bin has enough votes.
#
# One trap remains. Look at the vertical line, at $\theta = 0°$ and $d = 70$. Half of its peak lies
# at the *opposite* edge, near $179°$ and $d = -69$, since $(\theta + 180°, -d)$ is the same line.
# The accumulator is a Möbius strip: its ends join, with a twist. A window that runs off one end
# must come back at the other, upside down. (In the code each angle is a *row*, so the picture's
# left and right ends are the first and last rows.)

# %%
figures.show_source(textbook.polar_peaks)

# %%
peaks = textbook.polar_peaks(grid.votes, min_votes=18)
figures.show(
    plots.election(points, grid, peaks),
    alt="With suppression there are three peaks, and their lines follow the three rows of points.",
)
for row, column in peaks:
    angle, offset = np.degrees(grid.angles[row]), grid.offsets[column]
    print(f"θ = {angle:3.0f}°, d = {offset:2.0f}: {grid.votes[row, column]} votes")

# %% [markdown]
# Three lines, once each. The strongest has only 41 votes from its 60 points, as noise has pushed
# the others into neighbouring bins. A bin also gives its line only to the nearest degree. So finish
# as RANSAC does: collect the points near each line, and refit them by least squares.
#
# ## The lines of the church
#
# `rl.hough_lines` takes an edge map, votes, and refits each peak. It suppresses more thoroughly
# than a window can: once a line is found, its pixels' votes are withdrawn from *every* bin.

# %%
found = rl.hough_lines(edges, min_votes=160)
figures.show(
    plots.lines_on(church, [peak.model for peak in found]),
    alt="Lines follow the ridge, the eaves, the foot of the walls and several upright edges.",
)
print(f"{len(found)} lines. The best has {found[0].votes / edges.sum():.0%} of the edge pixels.")

# %% [markdown]
# One vote has found these lines, although for the best line 97% of the data are outliers. Notice
# what it did not find: where the lines *end*. They run on into the sky, since a bin knows how many
# pixels voted for it but not where they were. Short edges, such as the sides of a window, are
# outvoted however crisp they are.
#
# ## What voting assumes
#
# The assumptions are those of RANSAC. Each true line must have enough points, and **no wrong line
# may gather more support than a right one**. When they hold, three strengths follow:
#
# - **Gaps do not matter.** Each point votes alone, so a dashed or half-hidden line still adds up.
# - **Several models cost no more than one.** They are just more peaks.
# - **Scattered clutter is tolerated**, since it spreads its votes over many bins.
#
# Tolerated is not the same as harmless. Here are 1000 points with no line in them at all.

# %%
noise = np.random.default_rng(0).uniform(0, 256, (1000, 2))
chance = vote(noise, side=256)
figures.show(
    plots.election(noise, chance, np.argwhere(chance.votes == chance.votes.max())),
    alt="Evenly scattered points. Their accumulator is a grainy band, and still has a fullest bin.",
)
typical = chance.votes[chance.votes > 0].mean()
print(f"Fullest bin: {chance.votes.max()} votes. Mean of the bins with any: {typical:.1f}.")

# %% [markdown]
# A peak four times the average, from nothing! A bin stands for a strip of width $\Delta d$. If the
# strip has length $\ell$, and $n$ points are spread over an area $A$, it expects
#
# $$\mu = n \, \ell \, \Delta d / A$$
#
# of them, with a standard deviation of about $\sqrt\mu$. Even the diagonal, with $\ell = 362$, has
# only $\mu = 5.5$, so 15 votes is at least four standard deviations too many. That is rare for one
# bin, but we took the best of tens of thousands.
#
# So set `min_votes` above what clutter of the same density gives. The formula also exposes a bias:
# long strips collect more, and so chance favours lines through the middle of the image.
#
# ## Choosing the bin size
#
# **Predict first.** We raise the noise to $\sigma = 1$ and the clutter to 300 points, and take the
# three best peaks. Smaller bins describe a line more precisely. Will the smallest do best?

# %%
rough = three_lines(clutter=300, sigma=1, rng=0)


def best_three(size):
    binned = vote(rough, size)
    reach = round(8 / size)  # in bins, so that the window always spans the same angles
    return binned, textbook.polar_peaks(binned.votes, binned.votes.max() // 2, reach)[:3]


figures.explore(
    lambda size: plots.election(rough, *best_three(size)),
    size=figures.slider("bin size", [0.25, 0.5, 1, 2, 4, 8], start=4),
    alt="The three best lines at the chosen bin size. With bins of 4, the vertical line is lost.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Sizes 1 and 2 find all three lines, 0.5 only just does, and the others fail. Smaller bins split a
# line's votes among many neighbours, until a lucky bin beats the weakest line. Larger bins fill
# with clutter and with pieces of other lines, and the answers are coarse as well.
#
# </details>

# %% [markdown]
# The width $\Delta d$ plays the part of RANSAC's band, so it should be a few times the noise:
# $2\sigma$ holds 68% of a line's points at best, and $4\sigma$ holds 95%. If the clutter is heavy,
# stay at the low end.
#
# The angle step $\Delta\theta$ follows from that. The nearest angle on the grid may be wrong by
# $\Delta\theta / 2$. Projected at that angle, a line of length $L$ is smeared over offsets of
# $L \sin(\Delta\theta / 2) \approx L \, \Delta\theta / 2$. To keep the smear within a bin, we need
#
# $$\Delta\theta \le 2 \, \Delta d / L \quad \text{(in radians)}.$$
#
# With $1°$ and one pixel, that holds up to $L = 115$ pixels. Longer lines want finer angles. One
# grid must serve all the lines in a picture, long and short, sharp and blurred, and so no size is
# right for them all.
#
# ## More parameters
#
# Nothing in "bin, vote, count" is special to lines. A point lies on a circle of radius $r$ about
# $c$ exactly when $c$ lies on a circle of radius $r$ about the point. So each point
# votes for a ring of centres.

# %%
turns = np.radians([0, 35, 80, 110, 160, 205, 250, 310])
rim = 10 * np.column_stack([np.cos(turns), np.sin(turns)])
figures.show(
    plots.center_space(rim, radius=10),
    alt="Eight points on a circle each draw a ring. All eight rings pass through the centre.",
)

# %% [markdown]
# If the radius is unknown, we need a plane of centres for each radius. That is still practical, and
# `rl.hough_circles` does it. But with $B$ bins on each axis, $q$ parameters take $B^q$ counters,
# and a point, which gives one equation, votes in about $B^{q-1}$ of them. **The cost is exponential
# in the number of parameters.** Here is the memory, at four bytes a counter.

# %%
print(f"Circles in a 256 × 256 image, at 100 radii: {4 * 256 * 256 * 100 / 1e6:.0f} MB")
for name, parameters in ("line", 2), ("circle", 3), ("ellipse", 5), ("homography", 8):
    print(f"{name:>10}, 100 bins an axis: {4 * 100**parameters:.0e} bytes")

# %% [markdown]
# An ellipse takes 40 gigabytes. A homography, the eight-parameter map between two photographs of a
# plane, takes a million times that. Plain voting stops at about three parameters.
#
# ## Hough against RANSAC
#
# Both methods look for the largest consensus. Hough scores every model on a grid, while RANSAC
# scores a few that the data suggest. One angle costs one pass over the points, and so does one
# trial. So let us give each 180 passes and a band 2 units wide, and hide a line among 1000 points.

# %% jupyter={"source_hidden": true}
# This folded cell defines `contest`, which gives one scene to both methods.
angles, offsets = polar_grid((60, 100), offset_step=2)


def contest(share, seed):
    """Whether Hough, and whether RANSAC, comes within 3 units of the true line."""
    scene = datasets.line_scene(1000, outlier_share=1 - share, sigma=0.5, rng=seed)
    votes = textbook.polar_votes(scene.points, angles, offsets)
    row, column = np.unravel_index(votes.argmax(), votes.shape)
    voted = rl.Line([np.cos(angles[row]), np.sin(angles[row])], -offsets[column])
    sampled = rl.textbook_ransac(rl.Line, scene.points, threshold=1, trials=180, rng=seed).model
    return scene.error(voted) < 3, scene.error(sampled) < 3


# %%
shares = np.array([0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2])
hough, ransac = np.mean([[contest(share, seed) for seed in range(30)] for share in shares], 1).T
assert hough[3:].min() == 1 and ransac[3] < 0.8 and max(hough[0], ransac[0]) < 0.2
figures.show(
    plots.race(shares, {"Hough": hough, "RANSAC": ransac}, 1 - (1 - shares**2) ** 180),
    alt="Hough finds every line down to 5% of genuine points. RANSAC starts to miss sooner.",
)
print(f"At ε = 5%, RANSAC needs {rl.required_trials(0.05, 2, 0.99)} trials for 99% confidence.")

# %% [markdown]
# Each mark is 30 scenes. At 5%, Hough still finds every line, and RANSAC often runs out of trials.
# It does beat the thin black curve, $1 - (1 - \varepsilon^2)^{180}$, which is its chance of a clean
# sample: clutter that happens to lie near the line makes a usable sample too. To be 99% sure of a
# clean one, it would need ten times the trials.
#
# At 1% both nearly always fail, and more work would save neither. Ten genuine points no longer
# stand out from the luckiest strip of clutter, so the assumption that they share is broken.
#
# | | Hough | RANSAC |
# |---|---|---|
# | Work grows with | the number of bins | $1/\varepsilon^m$ |
# | Parameters | two or three, in a known range | many, if inliers are common |
# | Several models | all in one vote | one after another |
# | Chance | none | a new sample every trial |
# | Tolerance | the bin size | the threshold |
#
# ## Questions
#
# **1.** Which bin holds the pixel row $y = 40$? Which holds the diagonal $y = x$?
#
# <details><summary>Answer</summary>
#
# The row has the normal $(0, 1)$, so $\theta = 90°$ and $d = 40$. The diagonal has the normal
# $(-1, 1)/\sqrt2$ and passes through the origin: $\theta = 135°$, $d = 0$.
#
# </details>

# %% [markdown]
# **2.** You let 500 points vote, with 180 angles, and no vote falls off the grid. What is the sum
# of the accumulator? How does it change if the points all lie on one line?
#
# <details><summary>Answer</summary>
#
# It is $500 \times 180 = 90{,}000$ either way, as each point votes once for each angle. A line adds
# no votes; it only concentrates them. This makes a good first test of your own code.
#
# </details>

# %% [markdown]
# **3.** A straight edge is 1000 pixels long, and its angle falls halfway between two of the grid's.
# The bins are $1°$ by one pixel. About how many votes does its best bin get?
#
# <details><summary>Answer</summary>
#
# The votes are smeared over $1000 \sin 0.5° \approx 8.7$ bins, so each gets about 115. An edge a
# fifth as long can beat it, just by lying at an angle of the grid.
#
# </details>

# %% [markdown]
# **4.** Which method would you choose for (a) the 12 lines of a sports court, among thousands of
# edge pixels; (b) a homography, from matches of which half are right?
#
# <details><summary>Answer</summary>
#
# (a) Hough: two parameters, many models, and a small share for each. (b) RANSAC: no accumulator
# holds eight parameters, while 72 trials give 99% confidence.
#
# </details>


# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the text and the answers.
def finds_every_line(size):
    binned, best = best_three(size)
    theta, d = binned.angles[best[:, 0]], binned.offsets[best[:, 1]]
    rows = [rough[abs(line.residuals(rough)) < 0.3] for line in TRUE_LINES]
    return all(abs(row @ [np.cos(theta), np.sin(theta)] - d).max(0).min() < 4 for row in rows)


assert [size for size in (0.25, 0.5, 1, 2, 4, 8) if finds_every_line(size)] == [0.5, 1, 2]
assert np.tan(np.radians([88, 89])).round().tolist() == [29, 57]
assert grid.offsets[grid.votes[179].argmax()] == -69
assert round(1000 * np.hypot(256, 256) / 256**2, 1) == 5.5
assert round(2 / np.radians(1)) == 115 and round(1000 * np.sin(np.radians(0.5)), 1) == 8.7
assert rl.required_trials(0.5, 4, 0.99) == 72

# %% [markdown]
# ## Summary
#
# - A point becomes the curve of all the models through it. Points of one model meet at its bin.
# - Use the polar form, which is bounded and treats all directions alike. Its ends join with a
#   twist.
# - Suppress the neighbours of each peak, demand more votes than chance gives, and refit.
# - Voting copes with gaps, with several models and with much clutter, and involves no luck.
# - Its cost is exponential in the number of parameters, and its bins can be too small or too large.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\theta$ | in this lecture, the angle of a line's normal | `angles`, in radians |
# | $d$ | signed distance of the line from the origin | `offsets`; a `Line` stores $-d$ |
# | $\Delta\theta$, $\Delta d$ | the size of a bin | `angle_step`, `offset_step` |
# | $\sigma$ | standard deviation of the noise | `sigma` |
# | $\varepsilon$ | share of genuine points, of $n$ | `share` |
# | $m$ | points in a RANSAC sample | `sample_size` |
#
# ## Further reading
#
# - P. Hough, "Method and means for recognizing complex patterns", US patent 3,069,654, 1962. It
#   finds the tracks of particles in a bubble chamber, by slope and intercept.
# - R. Duda and P. Hart, "Use of the Hough transformation to detect lines and curves in pictures",
#   *Communications of the ACM* 15(1), 1972. The polar form.
# - D. Ballard, "Generalizing the Hough transform to detect arbitrary shapes", *Pattern Recognition*
#   13(2), 1981. Voting for shapes that have no equation.
# - OpenCV's tutorial "Hough Line Transform", for `cv2.HoughLines` and `cv2.HoughLinesP`.
#
# You now have three remedies for outliers: weigh them down, sample past them, or outvote them.
# Homework 8 makes the vote sharper, and finds where a street vanishes. If you would like more,
# [lecture 11](11_shapes.ipynb) goes on to circles, ellipses and lines with ends.
