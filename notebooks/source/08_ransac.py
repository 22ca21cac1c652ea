# %% [markdown]
# # 8. RANSAC: guess, then count the votes
#
# How large is this coin? An edge detector marks every pixel where the brightness changes sharply.
# The rim is among those pixels, so we fit a circle to them by least squares.

# %%
import numpy as np

import robustlib as rl
from robustlib import datasets, figures
from robustlib.figures import ransac as plots

photograph, edges = datasets.coin_edges()
plain_circle = rl.Circle.fit(edges)
figures.show(
    plots.coin(photograph, edges, plain_circle),
    alt="An ancient coin and its edge points. The least-squares circle lies far inside the rim.",
)

# %% [markdown]
# *A Greek coin from Pompeii. Photograph: Brooklyn Museum, as distributed with scikit-image.*
#
# The circle is far too small. The detector also found the design stamped on the coin, and least
# squares tried to please those points too. They are **outliers**: not poor measurements of the rim,
# but good measurements of something else. Mismatched features between two photographs are outliers
# in the same sense, and so is a passer-by in a laser scan of a wall.
#
# If we knew which points lay on the rim, the fit would be easy. If we knew the circle, picking the
# points would be easy. We know neither, and **RANSAC** (*random sample consensus*) breaks the
# deadlock by guessing.
#
# **After this lecture you can**
#
# - run RANSAC by hand, and write it in a dozen lines;
# - work out how many guesses it needs, and choose its threshold;
# - recognise a consensus that is wrong, or merely lucky;
# - use it with a model of your own.
#
# **Time:** about 60 minutes. **You need:** least squares and a little probability.
#
# ## Agreement instead of distance
#
# We start with a line, and with simulated data, so that we can check every answer. Of these 100
# points, half are *genuine*: they come from a line, with Gaussian noise of standard deviation
# $\sigma = 1$. The other half are clutter. The *error* of a fit is how far the true line strays
# from it, at worst, within the picture.

# %%
scene = datasets.line_scene(100, outlier_share=0.5, sigma=1, rng=3)
points = scene.points
figures.show(
    plots.least_squares(scene),
    alt="Points along a line, among clutter. The least-squares line is too flat, and too high.",
)

# %% [markdown]
# The clutter drags least squares off course. Yet your eye finds the line at once, and not by adding
# up squares: it notices that many points *agree*. Let us make that precise.
#
# The **residual** $r_i(\theta)$ is the shortest distance from point $i$ to the model with
# parameters $\theta$. Given a **threshold** $\tau$, the point is an **inlier** of that model if
# $|r_i(\theta)| \le \tau$. The inliers form the model's **consensus**, and we want the largest:
#
# $$\hat\theta = \arg\max_\theta \; \#\{\, i : |r_i(\theta)| \le \tau \,\}.$$
#
# In a sum of squares, a point ten times as far away counts a hundred times as much. Here each point
# has one vote, and a distant point can do no more than withhold it.
#
# The price is that a count moves in jumps, so there is no derivative to set to zero. We must try
# candidates, and the data can supply them. Two points fix a line, three fix a circle, and four
# matched pairs fix a *homography*, the map that lays one photograph over another. Call this
# smallest number the **sample size** $m$. If all $m$ points happen to be genuine, their model
# should be near the truth.
#
# ## One step at a time
#
# We run 20 trials with $\tau = 2$, keep a record, and replay it.
#
# **Step 1: sample.** Draw $m = 2$ points at random.

# %%
fit = rl.textbook_ransac(rl.Line, points, threshold=2, trials=20, rng=0, trace=True)
first = fit.trace[0]
figures.show(plots.sample(points, first), alt="Two of the hundred points are marked as the sample.")

# %% [markdown]
# **Step 2: hypothesise.** Fit the model to the sample alone. If the sample is *degenerate*, like
# two copies of one point, it fixes no model and we move on.

# %%
figures.show(
    plots.sample(points, first, with_line=True),
    alt="The line through the two sampled points. It does not follow the row of genuine points.",
)

# %% [markdown]
# **Step 3: score.** Count the points within $\tau$ of the hypothesis. Dividing by the number of
# points $n$ gives its *inlier share*.

# %%
assert first.inliers.sum() == 11
figures.show(
    plots.votes(points, [first], threshold=2),
    alt="A narrow band about the first hypothesis holds 11 points. The rest are outliers to it.",
)

# %% [markdown]
# Only 11 votes. The guess was bad, but it cost very little, and the score tells us that it was bad.
#
# **Step 4: repeat.** Draw afresh, and again. Here are trials 3 and 4.

# %%
assert scene.genuine[fit.trace[3].sample].all()
figures.show(
    plots.votes(points, fit.trace[2:4], threshold=2),
    alt="Trial 3 misses the row of points and has 4 inliers. Trial 4 runs along it and has 47.",
)

# %% [markdown]
# Trial 4 drew two genuine points: a **clean** sample. Nobody told the algorithm so, but the score
# gives it away.
#
# **Step 5: keep the best.** Remember the largest consensus so far.

# %%
winner = max(fit.trace, key=lambda trial: trial.inliers.sum())
figures.show(
    plots.scores(fit.trace),
    alt="The scores of 20 trials. Bad guesses score about 10 or less. Trial 7 leads, with 49.",
)
print(f"Trial {winner.number} wins with {winner.inliers.sum()} inliers.")

# %% [markdown]
# **Step 6: refit.** The winning line passes exactly through two noisy points and inherits their
# noise. But it has told us which points to trust, and on those, least squares is the right tool.
# So fit the whole consensus, then find the inliers of that final line.

# %%
figures.show(
    plots.result(scene, fit, threshold=2),
    alt="The refitted line lies almost on the true line, with the clutter marked as outliers.",
)
print(f"Error before the refit: {scene.error(winner.model):.1f}")
print(f"Error after the refit:  {scene.error(fit.model):.1f}")

# %% [markdown]
# The refit cuts the error from 2.1 to 0.7. A few points of clutter count as inliers, since they
# fell within the band. No method could tell them from genuine points.
#
# Here are steps 1 to 5, in the very code that we just ran. Find each step in it.

# %%
figures.show_source(rl.consensus.textbook.largest_consensus)

# %% [markdown]
# Nothing in it mentions lines: it needs only `fit` and `residuals`. Each trial is a tiny fit and
# one pass over the data, so $k$ trials take time in proportion to $kn$. That is more than one
# least-squares fit, but far less than trying every possible sample.
#
# ## How many trials?
#
# **Predict first.** We keep to 20 trials and replace more and more of the points by clutter. Will
# the error grow steadily, or stay small and then jump? Will RANSAC survive once the outliers are
# the majority?


# %%
def with_clutter(share):
    cluttered = datasets.line_scene(100, outlier_share=share, rng=3)
    found = rl.textbook_ransac(rl.Line, cluttered.points, threshold=2, trials=20, rng=0)
    return plots.result(cluttered, found, threshold=2)


figures.explore(
    with_clutter,
    share=figures.slider("outlier share", np.arange(10) / 10, start=0.3),
    alt="The line found in 20 trials, against the truth, at the chosen share of outliers.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The line stays close to the truth up to 80% clutter, and at 90% it is lost altogether. A majority
# is not needed. What runs out is luck: clean samples become so rare that 20 draws contain none.
#
# </details>

# %% [markdown]
# We can calculate how much luck we need. Let $\varepsilon$ be the share of genuine points, so that
# $1 - \varepsilon$ is the outlier share, and suppose that each point is drawn independently.
#
# - One sample is clean with probability $\varepsilon^m$.
# - It is spoilt with probability $1 - \varepsilon^m$.
# - All $k$ samples are spoilt with probability $(1 - \varepsilon^m)^k$.
#
# We want at least one clean sample with **confidence** $p$, so we ask that
# $(1 - \varepsilon^m)^k \le 1 - p$. Take logarithms, and divide by $\log(1 - \varepsilon^m)$. It is
# negative, so the inequality turns round:
#
# $$k \ge \frac{\log(1 - p)}{\log(1 - \varepsilon^m)}.$$
#
# Round *up*, or the promise is broken. If $\varepsilon = 1$, one trial is enough; if
# $\varepsilon = 0$, no number is. Here is $k$ for $p = 0.99$.

# %%
shares = (0.99, 0.7, 0.6, 0.5, 0.2)
print("    ε =", *(f"{share:8}" for share in shares))
for m in (2, 3, 4, 8):
    print(f"m = {m}: ", *(f"{rl.required_trials(share, m, 0.99):8}" for share in shares))

# %% [markdown]
# A circle ($m = 3$) needs just 2, 11 or 19 trials when 99%, 70% or 60% of the points are genuine.
# Such numbers mean nothing without their $m$: a homography ($m = 4$) needs 2, 17 and 34. The number
# of points does not appear at all, while the sample size acts exponentially. At
# $\varepsilon = 0.5$, going from $m = 2$ to $m = 8$ takes us from 17 trials to 1177. That is why
# samples are as small as the model allows.
#
# ### Does the formula hold?
#
# For $\varepsilon = 0.5$ and $m = 4$ it promises 99% after 72 trials. Let us play that game 20,000
# times. NumPy's `hypergeometric` draws distinct points, as RANSAC does, and says how many of them
# were genuine.


# %% jupyter={"source_hidden": true}
# This folded cell defines success_rates, which simulates many runs of RANSAC.
def success_rates(n, runs=20_000, trials=100):
    """The share of runs with a clean sample of 4 within 1, 2, … trials."""
    genuine_drawn = np.random.default_rng(0).hypergeometric(n // 2, n // 2, 4, (runs, trials))
    return np.logical_or.accumulate(genuine_drawn == 4, axis=1).mean(axis=0)


# %%
formula = 1 - (1 - 0.5**4) ** np.arange(1, 101)
simulated = {n: success_rates(n) for n in (1000, 20)}
figures.show(
    plots.success(formula, simulated),
    alt="Success against trials. With 1000 points it follows the formula; with 20 it stays below.",
)
for n, rates in simulated.items():
    print(f"{n:4} points: {rates[72 - 1]:.0%} of runs succeed within 72 trials")

# %% [markdown]
# With 1000 points the formula is excellent. With 20 it is optimistic: 96%, so we fail about four
# times as often as promised. We assumed independent draws, but a sample never holds a point twice,
# and each genuine point that we take leaves fewer for the next draw. You will repair the formula in
# the homework.
#
# **We rarely know $\varepsilon$.** Fortunately the search itself estimates it. Start with a large
# $k$. Whenever a hypothesis takes the lead, use its inlier share as $\varepsilon$ and compute $k$
# again; stop once that many trials are done. A poor leader underestimates $\varepsilon$, which only
# keeps us searching for longer.

# %%
for leader in (first, winner):
    share = leader.inliers.mean()
    print(f"After trial {leader.number}: ε ≈ {share}, so k = {rl.required_trials(share, 2, 0.99)}")

# %% [markdown]
# **A clean sample is not yet a good fit.** Two genuine points that lie close together can point
# almost anywhere. To see how much this matters, take data with no clutter at all.

# %%
tidy = datasets.line_scene(1000, outlier_share=0, rng=0)
tidy_fit = rl.textbook_ransac(rl.Line, tidy.points, threshold=2, trials=500, rng=0, trace=True)
typical_share = np.median([trial.inliers.mean() for trial in tidy_fit.trace])
print(f"The median two-point line keeps {typical_share:.0%} of the points.")
print(f"The best one, refitted, keeps {tidy_fit.inliers.mean():.0%}.")

# %% [markdown]
# Every sample was clean, yet a typical one loses about a quarter of the points. So $p$ is the
# chance of one clean sample and no more. Treat $k$ as a minimum, and always refit.
#
# **Predict first.** Back to the scene with half clutter, and a new random seed. As we add trials,
# can the best score ever fall? Can the error ever rise?


# %%
def search(trials):
    return rl.textbook_ransac(rl.Line, points, threshold=2, trials=trials, rng=6)


figures.explore(
    lambda trials: plots.result(scene, search(trials), threshold=2),
    trials=figures.slider("trials", [1, 2, 3, 4, 5, 10, 20, 50, 100, 200], start=3),
    alt="The best line after the chosen number of trials. After only three, it is far off.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# With the same seed, a longer run repeats the shorter one and then goes on, so its best score
# cannot fall. The error can rise: here 200 trials do slightly worse than 100. Among good lines, the
# winner is the one that leans to catch one more point, and it need not be the truest.
#
# </details>

# %% [markdown]
# ## Choosing the threshold
#
# **Predict first.** The noise is still $\sigma = 1$. What goes wrong with $\tau = 0.1$, and what
# with $\tau = 50$? Which mistake will the *number* of inliers warn you of?


# %%
def with_threshold(threshold):
    found = rl.textbook_ransac(rl.Line, points, threshold=threshold, trials=100, rng=0)
    return plots.result(scene, found, threshold)


figures.explore(
    with_threshold,
    threshold=figures.slider("threshold τ", [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 50], start=10),
    alt="The fitted line and its band at the chosen threshold. A wide band takes in much clutter.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# A tight band rejects most of the genuine points, so the fit rests on a handful, and the low count
# warns you. A wide band admits the clutter, and the refit slides back to plain least squares while
# the count looks better than ever. Never choose $\tau$ by the number of inliers.
#
# </details>

# %% [markdown]
# Choose it from the noise. The distance of a genuine point from the true line is Gaussian, and 95%
# of a Gaussian lies within $1.96\sigma$ of its mean. We can check that on a large scene.

# %%
large = datasets.line_scene(100_000, outlier_share=0.5, sigma=1, rng=0)
within = np.abs(large.truth.residuals(large.points)) <= 1.96
figures.show(
    plots.threshold_tradeoff(large, marked=1.96),
    alt="The share of genuine points kept levels off near 2 sigma. That of clutter keeps rising.",
)
print(f"Within 1.96σ: {within[large.genuine].mean():.0%} of the genuine points,")
print(f"and {within[~large.genuine].mean():.0%} of the clutter.")

# %% [markdown]
# Beyond $3\sigma$, a wider band gains almost nothing but clutter. So take $\tau$ between $2\sigma$
# and $3\sigma$, *in the units of your data*. If you do not know $\sigma$, measure it on a few
# points that you trust. The factor 1.96 holds for a distance to a curve; an error in two
# coordinates at once needs a larger one, which the homework asks you to find.
#
# ## When the vote goes wrong
#
# RANSAC makes two assumptions: there are enough genuine points to draw a clean sample, and **no
# wrong model gathers more support than the right one**. Scattered clutter is harmless because it
# disagrees with itself. Let us break that. We take a scene with 60% outliers, and pack them into
# one small spot, as a glint of sunlight might.

# %%
glint = datasets.line_scene(100, outlier_share=0.6, rng=3)
glint.points[~glint.genuine] = np.random.default_rng(0).normal([30, 48], 1, size=(60, 2))
fooled = rl.textbook_ransac(rl.Line, glint.points, threshold=2, trials=1000, rng=0)
assert fooled.inliers.sum() > glint.genuine.sum()
figures.show(
    plots.result(glint, fooled, threshold=2),
    alt="The fitted line runs through a tight clump of outliers and cuts across the true line.",
)

# %% [markdown]
# A thousand trials, a large consensus, and the wrong line. More trials cannot help: the search did
# its job, and this line really does have more votes than the true one. The cure is knowledge that
# the count lacks, such as thinning dense spots beforehand, or rejecting impossible slopes.
#
# ### A consensus from nothing
#
# There is a quieter danger. The loop always has a winner, even when there is no line to find.

# %%
noise = datasets.line_scene(100, outlier_share=1, rng=1)
lucky = rl.textbook_ransac(rl.Line, noise.points, threshold=2, trials=1000, rng=0, trace=True)
figures.show(
    plots.result(noise, lucky, threshold=2),
    alt="Evenly scattered points. A band across them happens to hold more than a dozen.",
)
scores = [trial.inliers.sum() for trial in lucky.trace]
print(
    f"The median trial scores {np.median(scores):.0f}, the luckiest {max(scores)} (before refit)."
)

# %% [markdown]
# The band covers part of the picture, so any line collects a few votes, and we kept the luckiest of
# a thousand. We therefore need one more setting: **how large a consensus must be** before we accept
# it. If you know how many inliers to expect, demand nearly that many. Otherwise, demand more than
# luck would give.
#
# `rl.ransac`, the version for real work, does the former if you pass `min_inliers`, and the latter
# if you do not. It also refits each promising hypothesis, and stops by the adaptive rule above, so
# the threshold is all that you must supply. (Its very first call on your computer takes ten seconds
# or more, while numba compiles it.)

# %%
try:
    rl.ransac(rl.Line, noise.points, threshold=2, rng=0)
except rl.NoConsensusError:
    print("NoConsensusError: chance could explain the best line.")

# %% [markdown]
# ## A model of your own
#
# A tracker follows a thrown ball, but often locks on to something else. Can we still measure
# gravity? The height is a parabola in time, $h = at^2 + bt + c$ with $a = -g/2$, so three frames
# fix it. RANSAC needs only that sample size, a weighted least-squares `fit`, and `residuals` in the
# data's units.


# %%
class Flight:
    sample_size = 3

    def __init__(self, coefficients):
        self.coefficients = coefficients

    @classmethod
    def fit(cls, time, height, weights=None):
        root = np.ones(len(time)) if weights is None else np.sqrt(weights)
        return cls(np.linalg.lstsq(root[:, None] * np.vander(time, 3), root * height)[0])

    def residuals(self, time, height):
        return height - np.polyval(self.coefficients, time)


# %% [markdown]
# These data are simulated with $g = 9.81$ m/s² and $\sigma = 0.03$ m, so we set $\tau = 3\sigma$.

# %%
time, height = datasets.thrown_ball(rng=0)
plain_flight = Flight.fit(time, height)
throw = rl.ransac(Flight, time, height, threshold=0.09, rng=0)
figures.show(
    plots.flight(time, height, plain_flight, throw),
    alt="RANSAC's parabola follows the arc of the ball. That of least squares is much too flat.",
)
for name, model in (("Least squares", plain_flight), ("RANSAC", throw.model)):
    print(f"{name}: g = {-2 * model.coefficients[0]:.1f} m/s²")

# %% [markdown]
# ## The coin, measured
#
# Edge points sit on whole pixels, and a hand-struck coin is not quite round, so we allow 1.5
# pixels.

# %%
rim = rl.ransac(rl.Circle, edges, threshold=1.5, rng=0)
figures.show(
    plots.coin(photograph, edges, plain_circle, rim),
    alt="RANSAC's circle follows the rim of the coin. The edges of the design are outliers.",
)
print(f"Radius by least squares: {plain_circle.radius:.0f} pixels")
print(f"Radius by RANSAC: {rim.model.radius:.0f} pixels, at ε ≈ {rim.inliers.mean():.1f}")

# %% [markdown]
# The radius is 32 pixels, not 22. The rim holds a minority of the points, and wins because the
# others cannot agree on any circle.
#
# ## Questions
#
# **1.** You fit a homography ($m = 4$) to matches of which 60% are right. A friend remembers that
# "60% needs 19 trials". What confidence do 19 trials give you?
#
# <details><summary>Answer</summary>
#
# $1 - (1 - 0.6^4)^{19} \approx 0.928$, so you fail about one time in 14. Your friend's number is
# for $m = 3$. You need 34.
#
# </details>

# %% [markdown]
# **2.** Five points give a steadier line than two. Why not sample five, when $\varepsilon = 0.5$?
#
# <details><summary>Answer</summary>
#
# Only one sample in 32 would be clean, instead of one in 4, so 99% confidence would take 146 trials
# instead of 17. The refit buys the steadiness more cheaply, and from all the inliers.
#
# </details>

# %% [markdown]
# **3.** How many more trials does it take to raise the confidence from 99% to 99.99%?
#
# <details><summary>Answer</summary>
#
# Twice as many, before rounding, since $\log 0.0001 = 2 \log 0.01$. Confidence is cheap. Low inlier
# shares and large samples are what cost.
#
# </details>

# %% [markdown]
# **4.** A scene holds two lines, of 40 and 30 points, and 30 points of clutter. What does RANSAC
# return, and how would you find the other line?
#
# <details><summary>Answer</summary>
#
# Given enough trials, the line of 40: to it, the other line is just more outliers. Remove its
# inliers and run again. The second search is the easier, since its share has risen from $30/100$ to
# about $30/60$. Stop at `NoConsensusError`.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the answers.
assert scene.error(search(200).model) > scene.error(search(100).model)
for share in (0.8, 0.9):
    crowded = datasets.line_scene(100, outlier_share=share, rng=3)
    line = rl.textbook_ransac(rl.Line, crowded.points, threshold=2, trials=20, rng=0).model
    assert (crowded.error(line) < 2) == (share == 0.8)
miss = (1 - 0.6**4) ** 19
assert (round(1 - miss, 3), round(1 / miss)) == (0.928, 14)
assert rl.required_trials(0.5, 5, 0.99) == 146

# %% [markdown]
# ## Summary
#
# - RANSAC fits minimal random samples, keeps the largest consensus, and refits it.
# - It is simple, suits any model that a few points determine, and survives a majority of outliers.
# - It needs at least $\log(1 - p) / \log(1 - \varepsilon^m)$ trials, which explodes when
#   $\varepsilon$ is small or $m$ is large.
# - It has settings to justify: the threshold comes from the noise, and a consensus must beat luck.
# - It promises a clean sample, probably. It does not promise the largest possible consensus, nor
#   that the largest is the one you wanted.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\theta$ | the model's parameters | `fit.model` |
# | $r_i$ | residual of point $i$, of $n$ points | `model.residuals(points)` |
# | $\sigma$ | standard deviation of the noise | `sigma` |
# | $\tau$ | largest residual of an inlier | `threshold` |
# | $m$ | points in a sample | `sample_size` |
# | $\varepsilon$ | share of genuine points | `inlier_ratio` |
# | $k$ | number of trials | `trials` |
# | $p$ | chance of at least one clean sample | `confidence` |
#
# ## Further reading
#
# - M. Fischler and R. Bolles, "Random sample consensus", *Communications of the ACM* 24(6), 1981.
#   The original, which locates a camera from landmarks.
# - R. Hartley and A. Zisserman, *Multiple View Geometry in Computer Vision*, 2nd edition, section
#   4.7. Thresholds and adaptive stopping.
# - O. Chum, J. Matas and J. Kittler, "Locally optimized RANSAC", DAGM 2003. Why a clean sample is
#   not enough.
# - L. Moisan and B. Stival, "A probabilistic criterion to detect rigid point matches between two
#   images and estimate the fundamental matrix", *IJCV* 57(3), 2004. Telling a consensus from luck.
#
# Next, [lecture 9](09_panorama.ipynb) sets RANSAC to work on matches between photographs, and
# builds a panorama.
