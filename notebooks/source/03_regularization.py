# %% [markdown]
# # 3. Regularisation: when the data are not enough
#
# The camera moved while this picture of a wall clock was taken, so each pixel is the average of a
# run of about 38 sharp ones. Averaging is linear. For each row of the picture, then, we can write
# $A\theta = \mathbf b$ and solve for the sharp row $\theta$. What could go wrong?

# %%
import numpy as np

import robustlib as rl
from robustlib import figures
from robustlib.datasets.blur import blurred_clock, gaussian_blur
from robustlib.figures import regularization as plots
from robustlib.regression.lasso import coordinate_sweep, soft_threshold
from robustlib.regression.ridge import tikhonov

photo, smear = blurred_clock()
frame, greys = np.s_[:, 18:218], (-80, 120)  # the solution is wider than the photograph
exact = np.linalg.lstsq(smear, photo.T)[0].T
figures.show(
    figures.pictures({"The photograph": photo, "An exact solution": exact[frame]}, greys),
    alt="A clock smeared sideways. The exact solution has sharper edges but is buried in grain.",
)

# %% [markdown]
# *Photograph by Stefan van der Walt, public domain, as distributed with scikit-image.*
#
# Blur the picture on the right and you get the one on the left, to the last digit. The fit is
# perfect, and the result is full of grain that was never on the wall. No better solver can help,
# for the data really do not say that this picture is wrong. *We* know it is, because we know what
# pictures are like. **Regularisation** is how we tell the solver.
#
# **After this lecture you can**
#
# - explain why a perfect fit can be a terrible estimate;
# - derive and compute fits with a squared, a counting and an absolute penalty;
# - choose the penalty to suit what you believe, and its strength to suit the noise.
#
# **Time:** about 70 minutes. **You need:** [lecture 1](01_least_squares.ipynb), and the SVD.
#
# ## Why regularise?
#
# Least squares can let us down in two ways. There may be **many solutions**: a row of the clock
# has 200 equations but 237 unknowns, since light strayed in from beyond the frame. Or there may be
# one solution that is **unstable**, so that a little noise moves it a long way.
#
# To study the second in a case where we know the truth, we simulate one row of 60 pixels. It is out
# of focus, and has noise of standard deviation $\sigma = 0.05$. This $A$ is square and invertible.
# We scale its columns to length 1, which also brightens the row.
#
# Throughout, the *error* of an estimate is its distance from the truth, over the truth's length.

# %%
A, sigma = gaussian_blur(60, width=2), 0.05
x = np.arange(60)
hills = sum(
    height * np.exp(-0.5 * ((x - middle) / width) ** 2)
    for height, middle, width in [(1, 18, 3), (0.8, 27, 2.5), (0.5, 45, 4)]
)
noise = np.random.default_rng(0).normal(0, sigma, 60)
b = A @ hills + noise
figures.show(
    plots.inversion(hills, b, rl.lstsq(A, b)),
    alt="Three gentle hills and their blurred measurements. The exact solution zigzags enormously.",
)

# %% [markdown]
# Read the vertical axis: the truth is about 1, and the estimate runs to hundreds of thousands.
#
# The singular value decomposition shows why. It gives perpendicular unit patterns $v_j$ and $u_j$
# with $Av_j = s_j u_j$: pattern $j$ survives the blur with strength $s_j$. To undo the blur, least
# squares divides by that strength:
#
# $$\hat\theta = \sum_j \frac{1}{s_j}\,(u_j \cdot \mathbf b)\; v_j.$$

# %%
figures.show(
    plots.directions(A, sigma),
    alt="The strengths fall by eight powers of ten. Strong patterns are smooth, weak ones jagged.",
)

# %% [markdown]
# Broad waves pass through, and zigzags all but vanish. The noise, however, was added *after* the
# blur, and puts about $\sigma$ into every $u_j \cdot \mathbf b$. That is the dotted line, and half
# of the patterns lie below it. Divided by a tiny $s_j$, the noise comes back as a giant zigzag.
#
# Many signals fit the data nearly as well as one another. So let us say which of them we prefer,
# by adding a **penalty** $P$ that is large for implausible ones:
#
# $$\hat\theta = \arg\min_\theta \; \|\mathbf b - A\theta\|^2 + \lambda\, P(\theta).$$
#
# The number $\lambda \ge 0$ is the exchange rate between fitting the data and pleasing us. We shall
# try three penalties, which express two different beliefs.
#
# ## Prefer small: the Tikhonov penalty
#
# The wild estimate is huge, so charge for size: $P(\theta) = \|\theta\|^2 = \sum_j \theta_j^2$.
# This is **Tikhonov regularisation**, known in statistics as **ridge regression**. The gradient of
# the cost is $-2A^\top(\mathbf b - A\theta) + 2\lambda\theta$, and it vanishes when
#
# $$(A^\top A + \lambda I)\,\theta = A^\top \mathbf b.$$
#
# For $\lambda > 0$ there is always exactly one solution, even with fewer equations than unknowns,
# because $v^\top (A^\top A + \lambda I)\,v = \|Av\|^2 + \lambda\|v\|^2 > 0$ for every $v \ne 0$.
#
# We need no new solver, and need not form $A^\top A$. The penalty is itself a sum of squared
# residuals: those of the extra equations $\sqrt\lambda\,\theta_j = 0$. Stack them under the real
# ones. `rl.ridge` is this, with input checks and care for extreme cases.

# %%
figures.show_source(tikhonov)

# %% [markdown]
# ### What it does to each pattern
#
# Since $A^\top A v_j = s_j^2 v_j$, the equations separate, one for each pattern:
#
# $$\hat\theta = \sum_j \frac{s_j}{s_j^2 + \lambda}\,(u_j \cdot \mathbf b)\; v_j.$$

# %%
s = np.geomspace(1e-3, 3, 100)
gains = {"least squares": 1 / s} | {f"λ = {lam}": s / (s**2 + lam) for lam in (0.001, 0.01, 0.1)}
figures.show(
    plots.curves(s, gains, "singular value s", "gain: what u · b is multiplied by"),
    alt="The gain of least squares grows without limit as s falls. Ridge's peaks, then falls too.",
)

# %% [markdown]
# Where $s_j^2 \gg \lambda$, the gain is still about $1/s_j$. Where $s_j^2 \ll \lambda$, it falls
# towards zero: ridge gives up on what the data cannot tell it. The gain peaks at
# $s_j = \sqrt\lambda$, so noise is never amplified more than $1/(2\sqrt\lambda)$ times.
#
# **Predict first.** As $\lambda$ grows from tiny to large, what happens to the residuals? Does the
# error do the same?


# %%
def ridge_on_hills(lam):
    coef = rl.ridge(A, b, lam)
    residual = np.sqrt(np.mean((b - A @ coef) ** 2))
    return plots.estimates(hills, {f"Residuals of {residual / sigma:.1f} σ": coef})


figures.explore(
    ridge_on_hills,
    lam=figures.slider("λ", [1e-5, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100], start=0.001),
    alt="The ridge estimate against the three hills. With a small penalty, it still wobbles.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The residuals only grow, since we care less and less about them. The error falls until
# $\lambda$ is about 0.1, and then rises as the hills are pressed flat. So never choose $\lambda$ by
# the smallest residuals: that always picks 0.
#
# </details>

# %% [markdown]
# ### How strong a penalty?
#
# The estimate is linear in $\mathbf b$, so its error has two parts. One is the **bias**: what the
# penalty would do to the signal even with no noise. The other is the noise that gets through.

# %%
lams = np.geomspace(1e-4, 100, 31)
bias = np.array([rl.ridge(A, A @ hills, lam) - hills for lam in lams])
leak = np.array([rl.ridge(A, noise, lam) for lam in lams])
parts = {"both": bias + leak, "bias": bias, "noise let through": leak}
errors = {
    name: np.linalg.norm(part, axis=1) / np.linalg.norm(hills) for name, part in parts.items()
}
figures.show(
    plots.curves(lams, errors, "λ", "error"),
    alt="Bias rises with the penalty and noise falls. The error is least near where they cross.",
)
misfits = np.sqrt(np.mean((b - (hills + bias + leak) @ A.T) ** 2, axis=1))
for name, k in (
    ("Best λ", errors["both"].argmin()),
    ("Residuals of σ", abs(misfits - sigma).argmin()),
):
    print(f"{name}: λ = {lams[k]:.2f}, error {errors['both'][k]:.0%}")

# %% [markdown]
# In practice we have no truth to compare with. But if we know $\sigma$, we know that the truth
# itself would leave residuals of that size, and that fitting any closer is fitting noise. So raise
# $\lambda$ until the root-mean-square residual reaches $\sigma$. This **discrepancy principle**
# lands close to the best here. For unknown $\sigma$, the homework builds *cross-validation*.
#
# ## Prefer few: the L0 penalty
#
# Now point the same blurry lens at the night sky. The truth is four stars, and darkness.

# %%
stars = np.zeros(60)
stars[[12, 30, 36, 48]] = 3, 4, 2.5, 1.5
sky = A @ stars + noise
figures.show(
    plots.estimates(stars, {"Ridge, λ = 0.01": rl.ridge(A, sky, 0.01)}, stems=True),
    alt="Ridge spreads each of four stars into a low, wide hump, with ripples between them.",
)

# %% [markdown]
# Ridge smears them, and no $\lambda$ will stop it. One pixel of brightness 4 costs 16, while four
# pixels of brightness 1 cost only 4. It *likes* to spread things out.
#
# What we believe now is that $\theta$ is **sparse**: most of its entries are exactly zero. So
# charge a flat fee for each one that is not. That count is written
#
# $$P(\theta) = \|\theta\|_0 = \#\{\, j : \theta_j \ne 0 \,\}.$$
#
# A count has no useful gradient. If we knew *which* entries to use, the rest would be least squares
# on those columns of $A$. But $p$ unknowns have $2^p$ subsets, which for our 60 is about $10^{18}$,
# and the general problem is *NP-hard*: nobody knows a method that is always fast. This penalty
# makes the problem harder, not easier.
#
# There are two ways out. `rl.best_subset` searches exactly, but takes at most 25 columns.
# **Orthogonal matching pursuit**, `rl.omp`, is greedy and fast. It repeats three steps, $k$ times:
#
# 1. Pick the column that is most nearly parallel to the residuals.
# 2. Refit all the columns picked so far, by least squares.
# 3. Compute the new residuals.
#
# We try both on the 20 pixels around the two close stars.

# %%
near = slice(22, 42)
searched = rl.best_subset(A[near, near], sky[near], lam=0.05)
greedy = rl.omp(A[near, near], sky[near], k=2)
figures.show(
    plots.estimates(stars[near], {"Best subset": searched, "Greedy": greedy}, stems=True, first=22),
    alt="The best subset finds both stars exactly. The greedy method puts each one pixel off.",
)
print("Best subset:", x[near][searched != 0], " Greedy:", x[near][greedy != 0])

# %% [markdown]
# The exact search is superb. The greedy one is fooled by the overlap of the two blurs into picking
# pixel 31 first, and it never takes a choice back. We would like something as dependable as ridge
# that still gives zeros.
#
# ## The convex compromise: the L1 penalty
#
# Between counting the entries and squaring them lies adding their sizes:
#
# $$P(\theta) = \|\theta\|_1 = \sum_j |\theta_j|.$$
#
# This is the **lasso**. One pixel of 4 now costs the same as four pixels of 1, so spreading earns
# nothing. And the cost is **convex**: it never bulges above a chord between two of its points, so
# it has no false valley to get stuck in. But why should it give exact zeros?
#
# ### One unknown
#
# Take the smallest possible problem, $(c - \theta)^2 + \lambda P(\theta)$, where the data alone
# would say $\theta = c$.
#
# - **Ridge** gives $\theta = c/(1 + \lambda)$: smaller, but zero only if $c$ is.
# - **L0** compares paying $\lambda$ for $\theta = c$ with paying $c^2$ for $\theta = 0$. It keeps
#   $c$ if $|c| > \sqrt\lambda$, and otherwise drops it.
# - **The lasso's** slope for $\theta > 0$ is $2(\theta - c) + \lambda$, which vanishes at
#   $c - \lambda/2$. That is positive only if $c > \lambda/2$. Likewise for $\theta < 0$. In
#   between, the cost rises on both sides of 0, so the minimum is the corner itself.
#
# The last rule is called the **soft threshold** of $c$ by $\lambda/2$:
#
# $$\theta = \operatorname{sign}(c)\,\max\left(|c| - \lambda/2, \; 0\right).$$

# %%
c = np.linspace(-3, 3, 601)
rules = {
    "ridge": c / (1 + 2),
    "L0": np.where(abs(c) > np.sqrt(2), c, 0),
    "lasso": [soft_threshold(value, 2 / 2) for value in c],
}
figures.show(
    plots.curves(c, rules, "c, what the data say", "estimate θ, for λ = 2", log=False),
    alt="Ridge is a shallow line. The other two are zero near the middle; only L0 then jumps.",
)

# %% [markdown]
# A square is flat at zero, so the faintest pull from the data moves a ridge coefficient. An
# absolute value has a corner there, and holds on until the pull is strong enough.
# [Lecture 5](05_norms.ipynb) shows the same thing geometrically.
#
# ### Many unknowns: coordinate descent
#
# There is no closed form, but we can solve for one unknown at a time. Let $r = \mathbf b - A\theta$
# be the current residuals, and $a_j$ a column with *energy* $e = \|a_j\|^2$. If $\theta_j$ changes
# to $t$, the sum of squares becomes
#
# $$\|r - (t - \theta_j)\,a_j\|^2 = e\,(c - t)^2 + \text{constant}, \qquad
#   c = \theta_j + a_j \cdot r / e.$$
#
# That is the problem we just solved, with $\lambda/e$ for $\lambda$. So soft-threshold $c$ by
# $\lambda/(2e)$, or, what is the same, threshold $ec$ by $\lambda/2$ and divide by $e$. Then update
# $r$, and go on to the next column. One pass over them all is a **sweep**.

# %%
figures.show_source(coordinate_sweep)

# %%
coef, progress = np.zeros(60), {}
for sweeps in range(1, 1001):
    coef = coordinate_sweep(A, sky, coef, 0.3)
    if sweeps in (1, 10, 1000):
        progress[f"Sweep {sweeps}"] = coef
assert np.allclose(coef, rl.lasso(A, sky, 0.3), atol=1e-6)
figures.show(
    plots.estimates(stars, progress, stems=True),
    alt="After one sweep each star is a wide smear. After 1000 the four stars are sharp spikes.",
)

# %% [markdown]
# No step can raise the cost, and the sweeps converge to the minimum. They are slow when
# neighbouring columns look alike, as here. `rl.lasso` reaches the same answer sooner, by solving
# for all the nonzero coefficients at once.
#
# **Predict first.** As $\lambda$ grows, which star goes out first? Will the survivors be too
# bright, too dim, or just right?


# %%
def lasso_on_stars(lam):
    found = rl.lasso(A, sky, lam)
    return plots.estimates(stars, {f"{np.count_nonzero(found)} of 60 not zero": found}, stems=True)


figures.explore(
    lasso_on_stars,
    lam=figures.slider("λ", [0.001, 0.01, 0.03, 0.1, 0.3, 1, 2, 4, 7, 10], start=0.01),
    alt="The lasso's spikes against the stars. A small penalty leaves many tiny false ones.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Most of the false specks vanish, and then the faintest star. The survivors grow too dim, since the
# soft threshold takes something from every coefficient. A common remedy is to let the lasso choose
# the columns, and then refit those by plain least squares.
#
# </details>

# %% [markdown]
# Plotting every coefficient against $\lambda$ gives the **regularisation path**, and shows the two
# characters side by side. Ridge's coefficients fade together. The lasso's reach zero and drop out.
# Under a heavy penalty it, too, confuses the close pair, and lights a pixel between them.

# %%
path_lams = np.geomspace(0.01, 30, 50)
solvers = {"Ridge": rl.ridge, "Lasso": rl.lasso}
coefs = {name: [solve(A, sky, lam) for lam in path_lams] for name, solve in solvers.items()}
figures.show(
    plots.paths(path_lams, coefs, stars),
    alt="Ridge's many coefficients shrink smoothly. The lasso's few large ones hit zero in turn.",
)

# %% [markdown]
# ## A wrong belief
#
# The lasso beat ridge handsomely. Is it simply the better method? Let us give it the hills.

# %%
figures.show(
    plots.estimates(hills, {"Ridge": rl.ridge(A, b, 0.1), "Lasso": rl.lasso(A, b, 0.1)}),
    alt="Ridge follows the three hills. The lasso turns them into a row of sharp spikes.",
)

# %% [markdown]
# We asked for spikes and we got spikes, crisp and convincing and not there. Blurred, they match the
# data about as well as the hills do. **Where the data are silent, the answer is your own assumption
# handed back to you.**
#
# Note, too, that every penalty here acts on the *parameters*. The residuals are still squared, so
# none of this protects against outliers. For that, [lecture 6](06_l1_regression.ipynb) will move
# the absolute value to the residuals.
#
# ## Back to the clock
#
# A clock on a wall is more like hills than stars, so we use ridge. We have subtracted the mean
# grey, so that "small" means "near grey" and not "near black". All the rows share one $A$, and one
# call solves them all.
#
# **Predict first.** One end of the slider will be grainy. What will the other look like?


# %%
def deblur(lam):
    stacked = np.vstack([smear, np.sqrt(lam) * np.eye(237)])
    sharp = rl.lstsq(stacked, np.vstack([photo.T, np.zeros((237, len(photo)))])).T
    return figures.pictures({"The photograph": photo, f"Ridge, λ = {lam:g}": sharp[frame]}, greys)


figures.explore(
    deblur,
    lam=figures.slider("λ", [1e-6, 1e-4, 0.001, 0.003, 0.01, 0.1, 1], start=0.003),
    alt="With ridge most of the grain is gone. The clock is round, with a rim and a hand.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# A heavy penalty brings the blur back, and then fades everything to grey: all bias, and no noise.
#
# </details>

# %% [markdown]
# In between, the clock is round again, with a hand that points to the lower right. The echoes on
# either side remain. A ripple that fits a whole number of times into 38 pixels averages to nothing,
# so the camera never recorded it. Nor did the camera move quite as evenly as our $A$ supposes.
#
# ## Questions
#
# **1.** Does the square in the Tikhonov penalty matter? Take $A = I$ and $\mathbf b = (3, 4)$, and
# compare $\lambda\|\theta\|^2$ with $\lambda\|\theta\|$ at $\lambda = 1$ and 10.
#
# <details><summary>Answer</summary>
#
# It does. Ridge gives $\mathbf b/(1 + \lambda)$: $(1.5, 2)$ and $(0.27, 0.36)$. Without the square,
# $\theta$ still points along $\mathbf b$, but its length is the soft threshold of
# $\|\mathbf b\| = 5$. That gives $(2.7, 3.6)$, and then exactly zero. It is another estimator, and
# no linear system yields it.
#
# </details>

# %% [markdown]
# **2.** One column of $A$ holds lengths in metres. You convert it to millimetres. Do the
# predictions of least squares change? Do those of ridge?
#
# <details><summary>Answer</summary>
#
# Least squares divides that coefficient by 1000, and predicts as before. Ridge now charges a
# millionth as much for the same effect, so the column escapes its penalty. Put the columns on a
# common scale first, and leave an intercept unpenalised.
#
# </details>

# %% [markdown]
# **3.** What is the smallest $\lambda$ at which the lasso returns all zeros?
#
# <details><summary>Answer</summary>
#
# At $\theta = 0$ the residuals are $\mathbf b$, so coordinate $j$ stays put if
# $|a_j \cdot \mathbf b| \le \lambda/2$. All stay once $\lambda \ge 2\max_j |a_j \cdot \mathbf b|$.
# That is where the last curve of the path reaches zero.
#
# </details>

# %% jupyter={"source_hidden": true}
# Folded away: the claims about the clock, the hills and the stars, put to the test.
assert rl.lasso(A, sky, 7).argmax() == 31
assert np.allclose(exact @ smear.T, photo)
assert 0.45 < np.mean(np.linalg.svdvals(A) < sigma) < 0.55
assert np.linalg.norm(b - A @ rl.lasso(A, b, 0.1)) < 1.1 * np.linalg.norm(noise)
assert 1e5 < abs(rl.lstsq(A, b)).max() < 1e6
assert rl.omp(A[near, near], sky[near], k=1).argmax() + near.start == 31
assert np.allclose(
    [rl.ridge(np.eye(2), [3, 4], lam) for lam in (1, 10)], [[1.5, 2], [3 / 11, 4 / 11]]
)
assert np.allclose(soft_threshold(5, 1 / 2) * np.array([3, 4]) / 5, [2.7, 3.6])
largest = 2 * abs(sky @ A).max()
assert rl.lasso(A, sky, 0.99 * largest).any() and not rl.lasso(A, sky, 1.01 * largest).any()

# %% [markdown]
# ## Summary
#
# When many answers fit the data, a penalty says which you prefer. It trades noise for bias, and
# $\lambda$ sets the rate.
#
# | Penalty | Belief | Effect on one unknown | Solver |
# |---|---|---|---|
# | $\sum \theta_j^2$ | all are small | scales it down | one least-squares fit |
# | number of $\theta_j \ne 0$ | few are not zero | keeps or drops it | search, or greed |
# | $\sum \lvert\theta_j\rvert$ | few matter | soft threshold | coordinate descent |
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $A, \mathbf b$ | $n$ equations in $p$ unknowns | `A`, `b` |
# | $\theta$ | the unknowns | `coef` |
# | $\lambda$ | strength of the penalty $P$ | `lam` |
# | $\sigma$ | standard deviation of the noise | `sigma` |
# | $s_j, u_j, v_j$ | singular values and vectors of $A$ | `np.linalg.svd(A)` |
#
# ## Further reading
#
# - P. C. Hansen, *Discrete Inverse Problems: Insight and Algorithms*, SIAM, 2010. Deblurring, the
#   SVD, and ways to choose $\lambda$.
# - R. Tibshirani, "Regression shrinkage and selection via the lasso", *Journal of the Royal
#   Statistical Society B* 58(1), 1996.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, 2nd edition,
#   chapter 3. All three penalties, as a statistician sees them.
#
# A penalty is a preference. In [lecture 4](04_rotations.ipynb) what we know is absolute: the map
# must be a rotation.
