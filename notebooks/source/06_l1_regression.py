# %% [markdown]
# # 6. L1 regression: a median for lines
#
# Was the camera level? To find out, walk down a column of pixels until the sky ends. Do that all
# across the picture, and fit a line to the skyline.

# %%
import numpy as np
from scipy.optimize import linprog

import robustlib as rl
from robustlib import figures
from robustlib.datasets.skyline import skyline
from robustlib.datasets.tables import Table
from robustlib.figures import l1_regression as plots
from robustlib.regression.lad import lad_linear_program
from robustlib.robust.reweighting import reweight

photo, outline = skyline()
figures.show(
    plots.horizon(photo, outline, with_l1=False),
    alt="A level skyline with a tower. The least-squares line slopes up through the empty sky.",
)

# %% [markdown]
# *Photograph from Peter Corke's `mvtb-data` package.*
#
# Four columns in five end on the distant trees, just above the roof, and yet least squares has
# drawn a horizon in mid-air. The tower did that. In [lecture 5](05_norms.ipynb) we rid a road of
# its traffic by trading the $\ell_2$ norm for $\ell_1$. The same trade works here, but we shall
# need new ways to compute it.
#
# **After this lecture you can**
#
# - say why an L1 fit resists outliers, and what it gives up in return;
# - compute it by repeated least squares, and exactly as a linear program;
# - recognise the outliers that it cannot resist.
#
# **Time:** about 75 minutes. **You need:** [lecture 1](01_least_squares.ipynb) and
# [lecture 5](05_norms.ipynb).
#
# ## Least absolute deviations
#
# Keep the linear model, with residuals $r_i = b_i - a_i \cdot \theta$, where $a_i$ is row $i$ of
# $A$. For a line, $a_i = (1, x_i)$ and $b_i = y_i$. Change only the cost:
#
# $$\hat\theta = \arg\min_\theta \|\mathbf b - A\theta\|_1 = \arg\min_\theta \sum_i |r_i|.$$
#
# This is **L1 regression**, or **least absolute deviations**. On eleven well-behaved points near
# $y = 1 + 2x$, you can hardly tell it from least squares.

# %%
rng = np.random.default_rng(1)
noise = rng.normal(0, 0.8, 11)
x = np.arange(11) + rng.uniform(-0.2, 0.2, 11)
clean = Table(x, 1 + 2 * x + noise)
figures.show(plots.both_fits(clean), alt="On points with no outlier, the two lines nearly agree.")

# %% [markdown]
# **Predict first.** We lift one point, further and further. Least squares will follow it without
# end. Will the L1 line follow more slowly, or do something else?


# %%
def lifted(error):
    return Table(x, clean.y + error * (np.arange(11) == 9))


figures.explore(
    lambda error: plots.both_fits(lifted(error), corner=(11, 62)),
    error=figures.slider("error in y", [0, 1, 2, 5, 10, 20, 30, 40], start=20),
    alt="One point is 20 too high. Least squares tilts up to it; the L1 line stays with the rest.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Once the point is above the L1 line, that line does not move at all. An error of 40, or of a
# million, gives the same fit as an error of 2.
#
# </details>

# %% [markdown]
# ### Springs and ropes
#
# The derivative of a point's cost is the force with which it pulls on the line. For $r^2$ that is
# $2r$: a spring, which pulls harder as it stretches. For $|r|$ it is $\pm 1$: a rope over a pulley,
# with the same load however long it is. The line comes to rest where the forces, and their turning
# moments, cancel:
#
# $$\sum_i s_i = 0, \qquad \sum_i s_i\,x_i = 0, \qquad s_i = \operatorname{sign}(r_i).$$
#
# A point *on* the line sits at the corner of $|r|$, and supplies whatever $s_i$ between $-1$ and 1
# is needed. No distances appear here, only sides. As with a median, you may move a point as far as
# you like, provided that it stays on its side.
#
# ## L1 against least squares
#
# Here are contour maps of the two costs for the clean data. Each position in them, an intercept and
# a slope, is one line.

# %%
figures.show(
    plots.landscapes(clean, centre=rl.lstsq(clean.design, clean.y)),
    alt="The contours of least squares are ellipses. Those of L1 are polygons, bent at creases.",
)

# %% [markdown]
# **L1 is not smooth.** Both costs are convex, but L1 is made of flat facets, with a crease wherever
# one residual changes sign. There is no gradient to set to zero, and no closed form.
#
# **Its residuals are sparse.** On a facet the cost is linear, so you can slide without climbing
# until you meet a crease, and then along that until you meet another. So some best line passes
# exactly through two of the points. With $m$ parameters, it is $m$ points.

# %%
spoilt = lifted(20)
A, b = spoilt.design, spoilt.y
plain, exact = rl.lstsq(A, b), rl.lad(A, b).coef
for name, theta in (("Least squares", plain), ("L1", exact)):
    print(f"{name:13}", *(f"{size:5.2f}" for size in abs(b - A @ theta)))

# %% [markdown]
# These are the sizes of the residuals, with the outlier in place. Least squares hardly minds small
# ones, so it spreads the damage around. L1 has two exact zeros, and leaves the whole error on the
# culprit, where it is easy to spot. The *parameters* are not sparse: that takes an $\ell_1$ penalty
# on $\theta$, the lasso.
#
# **It can be unstable.** If a facet is level, every line on it is equally good. If it is nearly
# level, a nudge sends the minimum to its far end. Below, the second point moves by just 0.1.

# %%
arches = [Table(np.array([0, second, 2, 3]), np.array([0.0, 1, 1, 0])) for second in (0.95, 1.05)]
figures.show(
    plots.both_fits(*arches),
    alt="Two nearly equal sets of four points. The L1 line falls in one and rises in the other.",
)

# %% [markdown]
# | | Least squares | L1 |
# |---|---|---|
# | An outlier in $y$ | pulls without limit | pulls with force 1 |
# | Cost | smooth | creased where $r_i = 0$ |
# | Minimiser | unique, moves smoothly | may tie, or jump |
# | Residuals | rarely zero | $m$ or more are zero |
# | Work | one linear system | a sequence of them |
#
# ## Weighted least squares
#
# How can we compute such a fit? Begin with an easier problem. Suppose that someone gives us a
# **confidence** $c_i \ge 0$ in each point. Turn these into **weights** $w_i = c_i / \sum_j c_j$,
# and minimise $\sum_i w_i r_i^2$. With the weights on the diagonal of $W$, the gradient is
# $-2A^\top W(\mathbf b - A\theta)$, so
#
# $$A^\top W A\,\theta = A^\top W \mathbf b.$$
#
# A common factor of the weights cancels. So making them sum to 1 only helps us to read them, and
# equal weights give the ordinary fit. If point $i$ has a known noise $\sigma_i$, take
# $c_i = 1/\sigma_i^2$. In code, multiply $a_i$ and $b_i$ by $\sqrt{w_i}$ and solve as usual, since
# $w_i r_i^2 = (\sqrt{w_i}\,r_i)^2$.
#
# Let us keep full confidence in ten points, and lose it in the outlier.

# %%
for doubted in (1, 0.9, 0.5, 0.1):
    confidences = np.where(np.arange(11) == 9, doubted, 1.0)
    print(f"Confidence {doubted:3}: slope {rl.lstsq(A, b, confidences)[1]:.2f}")
figures.show(
    plots.weighted(spoilt, confidences),
    alt="With a tenth of the others' weight, the outlier barely lifts the fitted line.",
)

# %% [markdown]
# Mild doubt achieves little, but a confidence of 0.1 nearly restores the slope of 2. Of course, we
# cheated: we knew which point to doubt.
#
# ## Iteratively reweighted least squares
#
# The residuals can tell us. An absolute value is a square with a weight:
#
# $$|r_i| = \frac{1}{|r_i|}\,r_i^2.$$
#
# A spring of stiffness $1/|r_i|$, stretched by $|r_i|$, pulls just as a rope does. We do not know
# the final residuals, so we use the latest ones. This is **iteratively reweighted least squares**,
# or **IRLS**:
#
# 1. Fit with equal weights.
# 2. Compute the residuals, and set $w_i = 1/|r_i|$.
# 3. Fit with those weights, and go back to step 2 until the fit stops moving.
#
# Here is step 2 on the least-squares line, and the fit that results.

# %%
weights = 1 / abs(b - A @ plain)
figures.show(
    plots.weighted(spoilt, weights),
    alt="Points near the first line get most weight, the outlier least. The new line is flatter.",
)

# %% [markdown]
# The outlier has the least weight, and nobody told us to doubt it. Points that happened to lie near
# the bad line are trusted too much, but the next rounds mend that. After three more:

# %%
for _ in range(3):
    weights = 1 / abs(b - A @ rl.lstsq(A, b, weights))
figures.show(
    plots.weighted(spoilt, weights),
    alt="The outlier has almost no weight, and the line runs along the ten good points.",
)

# %% [markdown]
# The outlier has all but lost its say. The weight is gathering on the points nearest the line.
#
# The library's loop takes the fit and the rule for the weights as functions. It can also divide the
# residuals by a *scale* first. We have no need of that, and will pass a scale of 1.

# %%
figures.show_source(reweight)

# %% [markdown]
# ### Why each round helps
#
# For any $d > 0$, expanding $(|r| - d)^2 \ge 0$ gives
#
# $$|r| \le \frac{r^2}{2d} + \frac d2, \qquad \text{with equality at } |r| = d.$$

# %%
r = np.linspace(-2.5, 2.5, 501)
bounds = {"|r|": abs(r)} | {f"d = {d}": r**2 / (2 * d) + d / 2 for d in (2, 0.7)}
figures.show(
    figures.curves(r, bounds, "residual r", "cost"),
    alt="A wide and a narrow parabola each rest inside the V of the absolute value, touching it.",
)

# %% [markdown]
# Give each point the parabola whose $d$ is its present $|r_i|$. Their sum equals the L1 cost now,
# and is nowhere below it. Minimising that sum is precisely our weighted fit. So the sum falls, and
# presses the L1 cost down beneath it.
#
# Each round is one least-squares problem, for which there are fast solvers even with millions of
# rows. That is the attraction of IRLS. The drawback is that it may need many rounds.
#
# ### A floor under the residuals
#
# We have built a trap for ourselves. Some residuals are heading for exactly zero, and we divide by
# them. The cure is a small **floor** $\delta$:
#
# $$w_i = \frac{1}{\max(\delta, |r_i|)}.$$
#
# This changes the problem a little. No parabola may now be narrower than the one with $d = \delta$,
# so we are minimising a V with a rounded tip, known as **Huber's loss**:
#
# $$h(r) = \begin{cases} r^2/(2\delta) + \delta/2 & \text{if } |r| \le \delta, \\ |r| &
# \text{otherwise.} \end{cases}$$
#
# (Lecture 7 shifts and scales it, which moves no minimum.) It exceeds $|r|$ by $\delta/2$ at most.
# So for $n$ points, its minimiser has an L1 cost within $n\delta/2$ of the best. Let us try three
# floors. `rl.Absolute(floor=delta).weights` is the rule above, and we hand it to the loop.


# %%
def irls(A, b, start, rounds, loss):
    return reweight(
        fit=lambda weights: rl.lstsq(A, b, weights),
        residuals=lambda theta: b - A @ theta,
        weigh=loss.weights,
        estimate_scale=lambda r: 1.0,
        model=start,
        max_iterations=rounds,
    )[0]


# %%
excess = {}
for delta in (1, 0.01, 1e-6):
    path = [plain]
    for _ in range(79):
        path.append(irls(A, b, path[-1], 1, rl.Absolute(floor=delta)))
    costs = [rl.norm(b - A @ theta, 1) for theta in path]
    excess[f"δ = {delta:g}"] = np.array(costs) - rl.norm(b - A @ exact, 1)
    assert excess[f"δ = {delta:g}"][-1] <= len(b) * delta / 2
figures.show(
    plots.convergence(excess),
    alt="Each run levels off at a height near its floor. The smallest floor takes the most fits.",
)

# %% [markdown]
# A lower floor gives a closer answer, and takes longer to reach it. Note that $\delta$ has the
# units of $\mathbf b$: choose it well below your noise.
#
# ### Other exponents
#
# Since $|r|^p = |r|^{p-2}\,r^2$, the same loop lowers the $\ell_p$ cost for any $0 < p \le 2$, with
#
# $$w_i = \max(\delta, |r_i|)^{p-2}.$$
#
# For $p < 1$ a point pulls *less* as it moves away, which sounds ideal. But the cost is no longer
# convex. We fit a constant to five readings near 0 and three near 5, from two starts.

# %%
readings = np.array([-0.2, 0, 0.1, 0.2, 0.4, 4.9, 5, 5.1])
ones = np.ones((8, 1))
ends = {start: irls(ones, readings, np.array([start]), 100, rl.Lp(0.5))[0] for start in (1.5, 4.3)}
figures.show(
    plots.valleys(readings, 0.5, ends),
    alt="The cost has a deep valley near 0 and a shallow one near 5. One run ends in each.",
)
for start, end in ends.items():
    print(f"From {start} to {end:.1f}")

# %% [markdown]
# Every reading has a notch of its own, and the answer depends on where you begin. A sensible
# beginning is the L1 fit.
#
# ## Linear programs
#
# IRLS only approaches the L1 fit. To land on it, we use the flat facets. A **linear program**
# minimises a linear cost under linear inequalities:
#
# $$\min_z \; f \cdot z \quad \text{subject to} \quad Gz \le g.$$
#
# For example, minimise $z_1 + 2z_2 + 3z_3$ subject to
#
# $$z_1 + z_2 + z_3 \ge 1, \qquad z_1 - z_2 \le 3, \qquad z_3 \ge 0.$$
#
# To turn a $\ge$ into a $\le$, negate both sides. Then SciPy can solve it.

# %%
f, G, g = [1, 2, 3], [[-1, -1, -1], [1, -1, 0], [0, 0, -1]], [-1, 3, 0]
default = linprog(f, A_ub=G, b_ub=g)
free = linprog(f, A_ub=G, b_ub=g, bounds=(None, None))
for name, result in (("Default bounds", default), ("No bounds", free)):
    print(f"{name}: z = {result.x.round().astype(int)}, cost {round(result.fun)}")
figures.show(
    plots.feasible_region(free.x, default.x),
    alt="A wedge of feasible points, crossed by lines of equal cost. The optimum is at its tip.",
)

# %% [markdown]
# The picture is the slice $z_3 = 0$. The optimum is the corner $(2, -1, 0)$, with cost 0. To prove
# it, write the cost as $1.5\,(z_1 + z_2 + z_3) - 0.5\,(z_1 - z_2) + 1.5\,z_3$, which the three
# constraints keep at or above $1.5 - 1.5 + 0$.
#
# Why did the first call miss it? **Unless told otherwise, `linprog` keeps every variable
# non-negative.** In a fit, that would silently forbid a negative slope.
#
# ### L1 as a linear program
#
# An absolute value is not linear, but $|r| \le t$ is just two linear inequalities, $-t \le r \le
# t$. So give each point a **slack** variable $t_i$, and solve
#
# $$\min_{\theta,\,t} \; \sum_i t_i \quad \text{subject to} \quad -t_i \le b_i - a_i \cdot \theta
# \le t_i.$$
#
# At the optimum $t_i = |r_i|$, for a larger $t_i$ could be lowered at a profit. With
# $z = (\theta, t)$, the constraints are
#
# $$\begin{pmatrix} A & -I \\ -A & -I \end{pmatrix} \begin{pmatrix} \theta \\ t \end{pmatrix} \le
# \begin{pmatrix} \mathbf b \\ -\mathbf b \end{pmatrix}.$$
#
# You will find this block matrix in the code. The lines around it change to units in which the
# numbers are near 1, and back again.

# %%
figures.show_source(lad_linear_program)

# %%
assert np.allclose(lad_linear_program(A, b), exact)
print("Linear program:", lad_linear_program(A, b).round(2))
print("IRLS:          ", path[-1].round(2))

# %% [markdown]
# The model must be linear *in $\theta$*: a polynomial qualifies, but a rotation does not. IRLS is
# less fussy, and needs only a weighted fit.
#
# The classic solver is the **simplex method**, which walks downhill from corner to corner. For us,
# a corner is a line through two points, and a step swaps one of them. `rl.lad` is a simplex method
# built for this one problem, and is the function to use in practice.
#
# ## Was the camera level?

# %%
figures.show(
    plots.horizon(photo, outline),
    alt="The L1 line runs level along the trees, straight past the foot of the tower.",
)
for name, fit in (("Least squares", rl.Linear.fit), ("L1", rl.lad)):
    slope = fit(outline.design, outline.y).coef[1]
    print(f"{name}: tilted by {abs(np.degrees(np.arctan(slope))):.0f}°")

# %% [markdown]
# It was. Least squares would have had us turn the picture by 7°. We set no threshold, gave no
# starting guess, and never said which columns to distrust.
#
# ## Leverage: where L1 fails
#
# So far our outliers have been wrong in $y$. Now we add one point to the clean data, at $y = 5$,
# and slide it to the right.
#
# **Predict first.** It is one against eleven, and it can pull only with force 1. Can it win?


# %%
def with_far_point(position):
    return Table(np.append(x, position), np.append(clean.y, 5))


figures.explore(
    lambda position: plots.both_fits(with_far_point(position), corner=(83, 30)),
    position=figures.slider("position in x", [10, 20, 25, 30, 33, 35, 40, 50, 60, 80], start=60),
    alt="Eleven points rise steeply at the left. Both lines ignore them for one point far right.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# It can. L1 holds out long after least squares has given way, and then collapses abruptly. From
# a position of 35 onwards, it passes exactly through the outlier.
#
# </details>

# %% [markdown]
# The force is limited, but the moment $s_i x_i$ is not. Turn the line about the middle of the good
# points, $x = 5$. Each unit of slope costs them about $\sum_i |x_i - 5| \approx 30$, and saves an
# outlier at $x_0$ the amount $|x_0 - 5|$. Beyond $x_0 \approx 35$, the deal is worth taking.
#
# A point far out in $x$ is said to have high **leverage**. Worse, its residual ends up as zero, so
# it looks like the best point of all. **L1 resists outliers in $\mathbf b$, not in $A$.**
#
# A group can share the lever. Suppose that the photograph had ended just after the tower.

# %%
kept = outline.x <= 385
cropped = Table(outline.x[kept], outline.y[kept])
figures.show(
    plots.horizon(photo[:, :390], cropped),
    alt="With the tower at the picture's edge, both lines climb steeply from the trees to its top.",
)
print(f"The tower has {np.mean(cropped.x >= 285):.0%} of the columns.")

# %% [markdown]
# The tower is still well in the minority, but it holds one end of the see-saw, and now L1 is no
# better than least squares. To do better, a bad point must be able to lose its pull altogether.
#
# ## Questions
#
# **1.** What is the L1 fit of a constant to 1, 2, 7 and 100?
#
# <details><summary>Answer</summary>
#
# Anything from 2 to 7. Two ropes pull up and two pull down, and the cost is 104 throughout. This is
# a level facet, in one dimension.
#
# </details>

# %% [markdown]
# **2.** You start IRLS from a line through two of the points, with a tiny floor. The first round
# hardly moves it. Has it converged?
#
# <details><summary>Answer</summary>
#
# Not necessarily. Those two points have weight $1/\delta$, and pin the line whether it is good or
# bad. If it is bad, their residuals grow from about $\delta$ by some factor each round, and it
# creeps free. With IRLS, a small step does not prove that you are near the end.
#
# </details>

# %% [markdown]
# **3.** How large is the linear program for a cubic through 1000 points?
#
# <details><summary>Answer</summary>
#
# It has 1004 variables and 2000 inequalities. But each inequality mentions only five variables,
# which is why the library builds a sparse matrix.
#
# </details>

# %% [markdown]
# **4.** If L1 is so much safer, why use least squares at all?
#
# <details><summary>Answer</summary>
#
# It is quicker, and under Gaussian noise more accurate. L1 uses only the sides on which the points
# fall, and needs about $\pi/2$ times as many of them for the same precision. It is the most likely
# fit for noise with the heavier-tailed *Laplace* density, proportional to $e^{-|r|/\sigma}$.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the text and the answers.
assert all(np.allclose(rl.lad(A, lifted(error).y).coef, exact) for error in (2, 40, 1e6))
assert round(np.mean(outline.y > 170), 1) == 0.8 and round(abs(x - 5).sum()) == 30
for position in (30, 35, 80):
    far = with_far_point(position)
    miss = rl.lad(far.design, far.y).residuals(far.design, far.y)[-1]
    assert np.isclose(miss, 0) == (position >= 35)
assert {abs(np.array([1, 2, 7, 100]) - level).sum() for level in (2, 4, 7)} == {104}

# %% [markdown]
# ## Summary
#
# - L1 regression minimises $\sum |r_i|$. It is convex, needs no threshold, and ignores how far off
#   an outlier is in $y$.
# - IRLS approaches it by weighted fits, with $w_i = 1/\max(\delta, |r_i|)$.
# - Slack variables turn it into a linear program, which gives it exactly.
# - Its minimiser can tie or jump, and a single point with enough leverage captures it.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $A$, $\mathbf b$ | $n$ equations in $m$ parameters $\theta$ | `A`, `b`, `theta` |
# | $r_i$, $s_i$ | a residual and its sign | `b - A @ theta` |
# | $w_i$ | its weight | `weights` |
# | $\delta$ | floor under $\lvert r_i \rvert$ | `floor` |
# | $p$ | exponent of the cost | `rl.Lp(p)` |
# | $t_i$ | slack: a bound on $\lvert r_i \rvert$ | `slack` |
#
# ## Further reading
#
# - R. Koenker, *Quantile Regression*, Cambridge University Press, 2005. L1 and its lopsided
#   relatives, which you will meet in the homework.
# - S. Portnoy and R. Koenker, "The Gaussian hare and the Laplacian tortoise", *Statistical Science*
#   12(4), 1997. How L1 can be made fast.
# - P. Rousseeuw and A. Leroy, *Robust Regression and Outlier Detection*, Wiley, 1987. Leverage.
#
# Two ways lead on from here. [Lecture 7](07_m_estimators.ipynb) designs costs whose pull fades to
# nothing, and [lecture 8](08_ransac.ipynb) lets the points vote.
