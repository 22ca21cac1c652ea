# %% [markdown]
# # 5. Norms: how large is a vector?
#
# A camera watches a crossroads that is never empty. From eleven of its frames we would like one
# picture of the road alone. So we ask for the picture that is *closest to all the frames*, and
# least squares answers: take their mean.

# %%
import numpy as np

import robustlib as rl
from robustlib import figures
from robustlib.datasets.traffic import traffic
from robustlib.figures import norms as plots
from robustlib.norms import lp_norm

frames, greys = traffic(), (60, 230)
figures.show(
    figures.pictures(
        {"One of the frames": frames[4], "The mean of all": frames.mean(axis=0)}, greys
    ),
    alt="Cars and a lorry at a crossroads. In the mean they have become pale streaks on the road.",
)

# %% [markdown]
# *Film from Peter Corke's `mvtb-data` package.*
#
# The traffic has turned into ghosts. Look at the pale arc that the lorry leaves across the shadow,
# or the streaks at the upper left. The arithmetic is right, so the question must have been wrong.
#
# At each pixel, an answer leaves eleven residuals. To call it *closest*, we boiled those eleven
# numbers down to one, and we did it by squaring out of habit. A rule for the size of a vector is a
# **norm**. There are many, and by the end we shall have one that clears the road.
#
# **After this lecture you can**
#
# - test whether a formula is a norm, and compute the $\ell_p$ norms;
# - read a norm's character from the shape of its unit ball;
# - explain why counting non-zero entries is hard to optimise, and why $\ell_1$ can stand in for it.
#
# **Time:** about 55 minutes. **You need:** vectors. [Lecture 3](03_regularization.ipynb) helps.
#
# ## Three rules for a size
#
# A norm gives each vector $x$ a real number $\|x\|$, so that for all vectors $x, y$ and every
# scalar $c$, real or complex:
#
# 1. **Absolute homogeneity:** $\|c\,x\| = |c|\,\|x\|$. Twice the vector has twice the size, and
#    turning it round changes nothing.
# 2. **The triangle inequality:** $\|x + y\| \le \|x\| + \|y\|$. A detour is never a short cut.
# 3. **Definiteness:** $\|x\| = 0$ only if $x$ is the zero vector.
#
# We need not add that sizes are never negative. Rule 1 gives $\|0\| = 0$, and then
# $0 = \|x - x\| \le \|x\| + \|{-x}\| = 2\|x\|$.
#
# Each rule does a job in fitting. By the first, a change from metres to millimetres cannot change
# which fit is best. By the third, only a perfect fit costs nothing. And the first two together
# give, for $0 \le t \le 1$,
#
# $$\|t\,x + (1 - t)\,y\| \le t\,\|x\| + (1 - t)\,\|y\|.$$
#
# This says that **every norm is convex**: between two points, its graph never rises above the
# chord. The cost $\|\mathbf b - A\theta\|$ of a linear model inherits that. It has no false valley,
# because from any $\theta$ that is not best, the straight path to a best one leads downhill.
#
# ## A family of norms
#
# How far is it from one street corner to another, four blocks east and three north?

# %%
figures.show(
    plots.three_lengths(4, 3),
    alt="On a grid, the diagonal has length 5, the route by streets 7, and the longer leg alone 4.",
)

# %% [markdown]
# A crow flies 5. A taxi drives 7. A king on a chessboard needs 4 moves, since he can go north for
# free while going east. In $n$ dimensions these are
#
# $$\|x\|_2 = \sqrt{\sum_i x_i^2}, \qquad \|x\|_1 = \sum_i |x_i|, \qquad
# \|x\|_\infty = \max_i |x_i|.$$
#
# The first is the familiar $\sqrt{x^\top x}$. The first two are members of one family, the
# **$\ell_p$ norms**, with one for each real $p \ge 1$:
#
# $$\|x\|_p = \Big(\sum_i |x_i|^p\Big)^{1/p}.$$
#
# So $\ell_3$ is the cube root of the summed cubes, and there is nothing wrong with $\ell_{2.1}$.
# Do keep the absolute values. Without them, $(-1, 1)$ would have an $\ell_3$ size of zero, and
# $(-1)^{2.1}$ is not even a real number.

# %%
for p in (1, 2, 2.1, 3, 10, np.inf):
    print(f"p = {p:<4} the norm of (-1, 2) is {rl.norm([-1, 2], p):.3f}")

# %% [markdown]
# As $p$ grows, the largest entry takes over. To see why, call its size $M$. The sum holds one term
# $M^p$, and $n$ terms that are at most $M^p$, so
#
# $$M \le \|x\|_p \le n^{1/p} M.$$
#
# Since $n^{1/p} \to 1$, the norm is squeezed down to $M$. That is how the **maximum norm** earns
# the name $\ell_\infty$.

# %%
exponents = np.linspace(1, 12, 100)
vectors = [(1, 1, 1, 1), (1, 0.8, 0.5, 0.2), (1, 0, 0, 0)]
sizes = {f"x = {x}": [rl.norm(x, p) for p in exponents] for x in vectors}
figures.show(
    figures.curves(exponents, sizes, "p", "norm of x"),
    alt="Three vectors have norms 4, 2.5 and 1 at p = 1. All three approach 1 as p grows.",
)

# %% [markdown]
# Think of these as three lists of errors. For $p = 1$, four errors are four times as bad as one.
# For large $p$ it hardly matters how many there are: only the worst one counts.
#
# The library takes $M$ out as a factor, too. Otherwise $3^{1000}$ would overflow on the way to an
# answer of about 3. We come to $p < 1$ shortly.

# %%
figures.show_source(lp_norm)

# %% [markdown]
# ### Are they really norms?
#
# Take $\ell_1$. The factor $|c|$ comes out of the sum, which is rule 1. Adding up
# $|x_i + y_i| \le |x_i| + |y_i|$ over $i$ gives rule 2. And terms that are never negative sum to
# zero only if each is zero, which is rule 3. For general $p$, rule 2 is *Minkowski's inequality*;
# the next section shows why it holds.
#
# **Your turn.** Show that $\ell_\infty$ is a norm. The homework asks for the proof in full.
#
# <details><summary>The idea</summary>
#
# Rules 1 and 3 go as for $\ell_1$. For rule 2, beware that $x$, $y$ and $x + y$ may each peak at a
# different entry. So bound *every* $|x_i + y_i|$ by $\|x\|_\infty + \|y\|_\infty$, and take the
# maximum over $i$ last.
#
# </details>

# %% [markdown]
# ## Unit balls
#
# The **unit ball** of a norm is the set of vectors with $\|x\| \le 1$. It is a complete portrait.
# By rule 1, $\|x\|$ is the factor by which you must scale the ball for its edge to reach $x$.
#
# **Predict first.** For $p = 2$ the ball is a disc. Which four points stay on its edge whatever
# $p$ is? What shapes do you expect at 1 and at infinity? The formula works for $0 < p < 1$ as well:
# why might we have left that out?

# %%
figures.explore(
    plots.ball,
    p=figures.slider("p", [0.3, 0.5, 0.7, 1, 1.3, 1.6, 2, 3, 5, 10, np.inf], start=2),
    alt="The unit ball for the chosen p, with a chord. At p = 2 it is a disc that holds the chord.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The points $(\pm 1, 0)$ and $(0, \pm 1)$ never move. The ball is a square at infinity and a
# diamond at 1. Below 1 its sides cave in, and the midpoint of the chord is left outside.
#
# </details>

# %%
families = {"p ≥ 2": [2, 3, 6, np.inf], "1 ≤ p ≤ 2": [2, 1.5, 1.2, 1], "p < 1": [0.8, 0.5, 0.3]}
figures.show(
    plots.nested_balls(families),
    alt="Balls swell from a disc to a square, flatten from a disc to a diamond, then become stars.",
)

# %% [markdown]
# The triangle inequality says exactly that **the ball is convex**: it holds the chord between any
# two of its points. We saw that a norm is convex, which gives one direction. For the other, take
# non-zero $x$ and $y$, and write
#
# $$\frac{x + y}{\|x\| + \|y\|} = t\,\frac{x}{\|x\|} + (1 - t)\,\frac{y}{\|y\|}, \qquad
# t = \frac{\|x\|}{\|x\| + \|y\|}.$$
#
# The right side lies on a chord. If that is in the ball, the left side has size at most 1, which is
# rule 2. For $p \ge 1$ each $|x_i|^p$ is a convex function, so the set $\sum |x_i|^p \le 1$ is
# convex, and we have proved Minkowski's inequality.
#
# The stars are not convex, so they must break the rule:

# %%
print("Straight to (1, 1):", rl.norm([1, 1], 0.5))
print("By way of (1, 0):  ", rl.norm([1, 0], 0.5) + rl.norm([0, 1], 0.5))

# %% [markdown]
# The detour is half as long! For $0 < p < 1$ we speak of a **quasi-norm**. It keeps rules 1 and 3,
# but loses convexity. Why would anyone want it? Because it is so fond of the axes.
#
# ## Sparse vectors, and counting
#
# The **support** of $x$ is the set of positions at which it is not zero. A vector is
# **$s$-sparse** if its support has at most $s$ members, and their number is written
#
# $$\|x\|_0 = \#\{\, i : x_i \ne 0 \,\}.$$
#
# Thus $(0, 2, 0, 0, -1, 0)$ is 2-sparse, and its support is the second and fifth positions. In the
# plane, the 1-sparse vectors are the two axes.
#
# At one pixel of our film, the residuals from the true road are nearly sparse: close to zero,
# except in the few frames in which something drives past.
#
# **Your turn.** Everyone calls it "the $\ell_0$ norm". Is it one?
#
# <details><summary>Answer</summary>
#
# No. Doubling $x$ leaves the count unchanged, so rule 1 fails. The other two hold: only the zero
# vector has an empty support, and $x + y$ can be non-zero only where $x$ or $y$ is.
#
# </details>

# %% [markdown]
# ### The limit of small p
#
# The name comes from a limit. Leave off the outer root, and look at a single term $|x_i|^p$.

# %%
entry = np.arange(-800, 801) / 500
figures.show(
    figures.curves(
        entry, {f"p = {p}": abs(entry) ** p for p in (2, 1, 0.5, 0.05)}, "entry", "cost"
    ),
    alt="A parabola, a V, a cusp, and at p = 0.05 a level line with one narrow notch at zero.",
)

# %% [markdown]
# As $p \to 0$, the term $|x_i|^p = e^{p \log |x_i|}$ tends to 1 for any entry but zero, which
# always costs 0. Hence $\|x\|_p^p \to \|x\|_0$. The tiniest entries are the last to get there.

# %%
nearly_sparse = np.array([0.01, 2, 0.5, -0.009, -1, 0.000012])
for p in (0.1, 0.01, 0.001):
    print(f"p = {p:<6} the sum is {np.sum(abs(nearly_sparse) ** p):.2f}")
print(f"The count is {rl.norm(nearly_sparse, 0):.0f}")

# %% [markdown]
# The curve for small $p$ also shows why $\ell_0$ is hard to minimise. It is level everywhere but in
# one notch, so no slope tells you where to go. You are left with trying supports, and 5 positions
# among 100 can be chosen in 75 million ways. In general the problem is NP-hard.
#
# Of the four curves, the V is special: $p = 1$ is the **smallest exponent that is still convex**.
#
# ### Who notices small entries?
#
# Our six-entry vector is nearly sparse. Let us wipe out its four small entries, and see which norm
# is grateful.

# %%
sparse = np.where(abs(nearly_sparse) >= 1, nearly_sparse, 0)
for p in (1, 2):
    before, after = rl.norm(nearly_sparse, p), rl.norm(sparse, p)
    print(f"p = {p}: {before:.6f} with them, {after:.6f} without: {before / after - 1:.1%} more")
figures.show(
    plots.shares(nearly_sparse),
    alt="The entry 0.5 has 5% of the squares, 14% of the absolute values, and 17% of the count.",
)

# %% [markdown]
# They add 17.3% to $\ell_1$, but only 2.5% to $\ell_2$. Squaring makes a small number far smaller,
# so an $\ell_2$ optimiser gains almost nothing by finishing one off. In $\ell_1$, the last step
# from 0.01 to 0 pays as well as the step from 2 to 1.99.
#
# The count goes to the other extreme, and charges as much for 0.000012 as for 2. To $\ell_0$,
# nothing with noise in it is ever sparse.
#
# ## Why corners give sparsity
#
# Take one equation in two unknowns, $a \cdot \theta = 1$. Its solutions form a line. To find the
# *smallest* solution, inflate a ball from the origin until it first touches that line.
#
# **Predict first.** As the line turns, the point of contact with a disc glides smoothly round. What
# does the point of contact with a diamond do?


# %%
def smallest_solutions(degrees):
    a = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    j = abs(a).argmax()
    return plots.touching(a, {2: a / (a @ a), 1: np.eye(2)[j] / a[j]})


figures.explore(
    smallest_solutions,
    degrees=figures.slider("direction of a (°)", range(0, 91, 10), start=30),
    alt="A line touches a disc at a point off the axes. It touches a diamond at a corner.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# It stays on one corner, and at 45° jumps to the next. The corners lie on the axes, so one entry is
# exactly zero. The disc gives a zero only if the line is exactly upright or level.
#
# </details>

# %% [markdown]
# A smooth ball has one tangent at each point. A corner has a whole fan of them, so it catches a
# whole range of lines. The algebra agrees, for any number of unknowns:
#
# $$1 = \sum_j a_j \theta_j \le \max_j |a_j| \; \sum_j |\theta_j| = \|a\|_\infty \|\theta\|_1.$$
#
# No solution can have an $\ell_1$ norm below $1/\|a\|_\infty$, and we reach that bound by staking
# everything on the largest $|a_j|$. In $\ell_2$ the nearest point is the foot of the perpendicular,
# $a/\|a\|_2^2$, which gives every unknown a share.
#
# ### Thirty equations, a hundred unknowns
#
# In more dimensions the diamond also has edges and ridges, on which *most* entries are zero. Let us
# hide five numbers among 100, and reveal only 30 random combinations of them. Lecture 3's lasso
# minimises $\|\mathbf b - A\theta\|_2^2 + \lambda \|\theta\|_1$. With a faint $\lambda$ it must all
# but solve the equations, so it comes very near to the solution of least $\ell_1$ norm.

# %%
A = np.random.default_rng(0).normal(size=(30, 100))
truth = np.zeros(100)
truth[[8, 27, 45, 70, 91]] = 2, -1.5, 1, 3, -2
b = A @ truth
by_l2, by_l1 = np.linalg.pinv(A) @ b, rl.lasso(A, b, lam=0.1)
assert abs(by_l1 - truth).max() < 0.01
figures.show(
    plots.recovery(truth, {r"Smallest in $\ell_2$": by_l2, r"Smallest in $\ell_1$": by_l1}),
    alt="One solution is a hundred small bars. The other is five bars, right on the truth.",
)

# %% [markdown]
# Both fit the data. The $\ell_2$ answer is a haze, while $\ell_1$ finds all five numbers to within
# 0.01, without searching through 75 million supports. This is the idea behind *compressed sensing*.
#
# ### When the corner is the wrong one
#
# Does $\ell_1$ always find the sparsest solution? Try these two equations:
#
# $$\theta_1 + 0.4\,\theta_3 = 1, \qquad \theta_2 + 0.4\,\theta_3 = 1.$$
#
# Choosing $\theta_3$ fixes the other two, so we can plot the cost of every solution. The sparsest
# is $(0, 0, 2.5)$.

# %%
third = np.arange(-100, 351) / 100
solutions = np.column_stack([1 - third / 2.5, 1 - third / 2.5, third])
costs = {f"p = {p}": np.sum(abs(solutions) ** p, axis=1) for p in (1, 0.5)}
figures.show(
    figures.curves(third, costs, "θ₃", "sum of |θ|ᵖ"),
    alt="The cost for p = 1 has one minimum, at 0. For p = 0.5 there is a deeper one at 2.5.",
)
for name, cost in costs.items():
    print(f"{name} prefers {solutions[cost.argmin()]}")

# %% [markdown]
# No: $\ell_1$ picks $(1, 1, 0)$, since two entries of 1 are cheaper than one of 2.5. It measures
# size, and only tends to favour zeros. Here the third column of the system is short, so its unknown
# must be large to have any effect. Scale the columns to equal length before you trust $\ell_1$.
#
# The quasi-norm has the right minimum, but look at the price. It has a second valley, and a method
# that walks downhill from $\theta_3 = 0.5$ will end in the wrong one.
#
# ## One pixel, then the whole road
#
# Here is one pixel in the shadow, through the eleven frames. Twice, something bright drives over
# it. We want the grey level $\theta$ whose residuals $r_i = b_i - \theta$ have the least norm, and
# with one unknown we can simply try them all.
#
# **Predict first.** For $p = 2$ we get the mean. To ignore the two vehicles, should $p$ go up or
# down?

# %%
readings = np.array([98.0, 101, 101, 101, 98, 95, 238, 96, 96, 95, 237])
assert np.allclose(readings, frames[:, 176, 306], atol=5)


def closest_level(p):
    return min(np.arange(90, 240, 0.5), key=lambda level: lp_norm(readings - level, p))


figures.explore(
    lambda p: plots.summary(readings, closest_level(p), p),
    p=figures.slider("p", [0.5, 1, 1.25, 1.5, 2, 3, 5, 10, np.inf], start=1),
    alt="Nine readings lie near 98 and two near 238. For p = 1 the level runs through the nine.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Down. A large $p$ fears large residuals, so it moves *towards* the vehicles. At $p = 1$ the fit
# accepts two large residuals in return for nine tiny ones: a nearly sparse vector.
#
# </details>

# %% [markdown]
# Three of these answers have names.
#
# - **$\ell_2$: the mean.** The derivative of $\sum (b_i - \theta)^2$ vanishes when
#   $\sum (b_i - \theta) = 0$.
# - **$\ell_1$: the median.** Raising $\theta$ a little takes it further from each reading below,
#   and nearer to each one above, all by the same amount. That pays until the two counts are equal.
# - **$\ell_\infty$: the midrange.** The worst residual belongs to the smallest reading or the
#   largest, so go half way between them.
#
# Now we do this at every pixel.

# %%
assert (closest_level(1), closest_level(np.inf)) == (np.median(readings), (95 + 238) / 2)
median, midrange = np.median(frames, axis=0), (frames.min(axis=0) + frames.max(axis=0)) / 2
figures.show(
    figures.pictures(
        {r"Closest in $\ell_1$": median, r"Closest in $\ell_\infty$": midrange}, greys
    ),
    alt="On the left the junction is empty. On the right it shows the vehicles of every frame.",
)

# %% [markdown]
# In $\ell_1$ the junction is clear, though no frame showed it so. Vehicles that stood still remain,
# like the van at the lower right, since at their pixels they are the majority. The maximum norm has
# made the opposite picture, a record of everything that passed. Only the meaning of *closest*
# changed.
#
# ## Questions
#
# **1.** One sensor makes a single error of 10 in 100 readings. Another is off by 1 every time.
# Which is better?
#
# <details><summary>Answer</summary>
#
# In $\ell_1$ the first, by 10 against 100. In $\ell_\infty$ the second, by 1 against 10. In
# $\ell_2$ they tie at 10. Choosing a norm is saying which kind of error you can live with.
#
# </details>

# %% [markdown]
# **2.** You turn your coordinate axes by 45°. Which of $\ell_1$, $\ell_2$ and $\ell_\infty$ notice?
#
# <details><summary>Answer</summary>
#
# All but $\ell_2$, whose ball is round. The vector $(1, 0)$ becomes $(1, 1)/\sqrt 2$, with $\ell_1$
# norm $\sqrt 2$ and maximum $1/\sqrt 2$. Use $\ell_1$ and $\ell_\infty$ only where the entries mean
# something one by one, as separate measurements do.
#
# </details>

# %% [markdown]
# **3.** The square has corners too. Does the smallest solution in $\ell_\infty$ tend to be sparse?
#
# <details><summary>Answer</summary>
#
# Quite the reverse. Its corners are at $(\pm 1, \pm 1)$, so it favours entries of *equal size*.
# Corners attract solutions; they give sparsity only if they lie on the axes.
#
# </details>

# %% [markdown]
# **4.** Is the sum of squares $\|x\|_2^2$ a norm?
#
# <details><summary>Answer</summary>
#
# No: doubling $x$ makes it four times as large. But it has the same minimiser as $\|x\|_2$, so
# least squares is still a fit in a norm.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the text and the answers.
assert round(np.prod(np.arange(96, 101) / np.arange(1, 6)) / 1e6) == 75
sensors = 10 * np.eye(100)[0], np.ones(100)
table = [[rl.norm(errors, p) for errors in sensors] for p in (1, 2, np.inf)]
assert np.allclose(table, [[10, 100], [10, 10], [10, 1]])
assert (np.diff(costs["p = 0.5"][(third >= 0) & (third <= 0.5)]) > 0).all()

# %% [markdown]
# ## Summary
#
# A norm is absolutely homogeneous, definite, and obeys the triangle inequality. That makes it
# convex, and so safe to minimise. The smaller $p$ is, the more it favours exact zeros, and
# $\ell_1$ goes as far that way as convexity allows.
#
# | Size | Unit ball | Convex? | Best constant |
# |---|---|---|---|
# | $\ell_\infty$ | square | yes | midrange |
# | $\ell_2$ | disc | yes | mean |
# | $\ell_1$ | diamond | yes | median |
# | $\ell_p$, $p < 1$ | star | no | one of the readings |
# | $\ell_0$ | the axes | no | the commonest reading |
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\lVert x \rVert_p$ | the $\ell_p$ norm of $n$ entries | `rl.norm(x, p)` |
# | $p$ | here, always the exponent | `p` |
# | $\lVert x \rVert_0$ | the number of non-zero entries | `rl.norm(x, 0)` |
# | $\theta$, $r_i$ | unknowns, residuals | `level`, `readings - level` |
#
# ## Further reading
#
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, Cambridge University Press, 2004, chapter 6.
#   How the choice of norm shapes the residuals.
# - E. Candès and M. Wakin, "An introduction to compressive sampling", *IEEE Signal Processing
#   Magazine* 25(2), 2008. When $\ell_1$ is sure to find the sparsest solution.
# - B. Natarajan, "Sparse approximate solutions to linear systems", *SIAM Journal on Computing*
#   24(2), 1995. The proof that $\ell_0$ is hard.
#
# A median fits one constant. [Lecture 6](06_l1_regression.ipynb) carries its good sense over to
# lines, and to any linear model.
