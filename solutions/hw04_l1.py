# %% [markdown]
# # Homework 4: Norms and L1 fits
#
# In 1857 Ernst Engel asked how much of its income a household spends on food. One line through his
# data describes the typical household, and hides how much they differ. You will draw the lines of
# the thrifty and the lavish too, and then empty a crossroads of its traffic. Two tools do it all:
# reweighting, and the linear program.
#
# **100 points, two to three hours, after lectures 05 and 06.** No task depends on another.
#
# - Put your code in place of each `raise NotImplementedError()`, and run the check beneath it.
#   Hidden tests give the remaining points, for things that the task states.
# - Inputs are valid arrays of floats. Do not change them.
# - You may use NumPy, `rl.lstsq`, `scipy.sparse` and SciPy's `linprog`. An answer earns nothing if
#   it calls `robustlib`'s norms or its sparse, L1 or robust fits, `scipy.optimize.minimize`, or a
#   regression from statsmodels or scikit-learn.
# - The first three tasks are **open-book**: the lectures show how. The rest build on them, so it
#   pays to write them unaided.
#
# In the fitting tasks, `A` has shape `(n, m)`, `b` has shape `(n,)`, and the residuals of the `m`
# coefficients $\theta$ are $r = \mathbf b - A\theta$. Add no intercept: if one is wanted, `A`
# already has a column of ones. If several answers are equally good, return any of them.

# %% given="setup"
import math

import numpy as np
from scipy.optimize import linprog  # noqa: F401, RUF100

import robustlib as rl
from coursekit.checker import Checker, assert_tuple
from robustlib import FitError, figures  # noqa: F401, RUF100
from robustlib.datasets.traffic import traffic

checker = Checker(
    rules_out=[
        "numpy.linalg._linalg.norm in lp_norm",
        "scipy.linalg._misc.norm in lp_norm",
        "robustlib.norms",
        "robustlib.regression.lad",
        "robustlib.regression.lasso",
        "robustlib.regression.simplex",
        "robustlib.regression.subsets",
        "robustlib.robust",
        "scipy.optimize._minimize.minimize",
        "sklearn.linear_model",
        "statsmodels.regression",
        "statsmodels.robust",
    ]
)

# %% [markdown]
# The checks work backwards: they choose an answer, and build a problem around it. Run this cell;
# you need not study it.


# %% given="helpers"
def planted(residuals, pulls, width, rng):
    """Make up A, b and a θ that leaves these residuals, and at which these pulls cancel."""
    A = rng.normal(size=(len(pulls), width))
    A -= np.outer(pulls, pulls @ A) / (pulls @ pulls)
    theta = rng.uniform(1, 5, width) * (-1) ** np.arange(width)
    return A, A @ theta + residuals, theta


def assert_vector(value, length):
    """Require an array of shape (length,) that holds only finite numbers."""
    assert isinstance(value, np.ndarray), f"Return an array, not {type(value).__name__}."
    assert value.shape == (length,), (
        f"Return the unknowns alone, with shape ({length},), not {value.shape}."
    )
    assert np.isfinite(value).all(), "The result is not finite. Did you divide by zero?"


# %% [markdown]
# ## Task 1. The size of a vector
#
# Return, as a `float`, the size of a vector `x` of shape `(n,)`:
#
# | `p` | Return |
# |---|---|
# | 0 | the number of entries that are not zero |
# | any positive number | $(\sum_i \lvert x_i \rvert^p)^{1/p}$ |
# | `math.inf` | the largest $\lvert x_i \rvert$ |
#
# It must work for the zero vector, and also where $|x_i|^p$ is too large or too small for a float
# although the answer is not. Do not call `np.linalg.norm` in this task.
#
# <details><summary>Hint: staying in range</summary>
#
# By homogeneity you may divide `x` by any positive number, and multiply the result by it. Which
# number leaves every power at most 1, and one of them exactly 1?
#
# </details>

# %% task="lp_norm" open_book=true
from robustlib.norms import lp_norm  # noqa: E402


# %% test="visible" points=2
@checker
def test_three_and_four():
    for p, wanted in (0, 2), (1, 7), (2, 5), (math.inf, 4):
        size = lp_norm(np.array([3.0, 0, -4]), p)
        assert isinstance(size, float), f"Return a float, not {type(size).__name__}."
        assert math.isclose(size, wanted), (
            f"For p = {p}, (3, 0, −4) has size {wanted}, not {size:g}. "
            "Check the absolute values and the root."
        )


# %% test="hidden" points=2
@checker
def test_any_exponent():
    rng = np.random.default_rng(41)
    for p in 0.25, 0.5, 1, 2.1, 3, 7:
        shares = rng.dirichlet(np.ones(6))
        x = 2.5 * shares ** (1 / p) * [1, -1, -1, 1, -1, 1]
        assert math.isclose(lp_norm(x, p), 2.5), "The formula must hold for any p, whole or not."
    assert lp_norm(np.array([1e-30, 0, -2, 0, 5]), 0) == 3, "For p = 0, even a tiny entry counts."


# %% test="hidden" points=2
@checker
def test_zero_tiny_and_huge_vectors():
    for p in 0, 0.5, 1, 3, math.inf:
        assert lp_norm(np.zeros(4), p) == 0, "The zero vector has size 0. Avoid dividing 0 by 0."
    for unit in 1e-200, 1e200:
        assert math.isclose(lp_norm(unit * np.array([3, -4, -5]), 3), 6 * unit), (
            "The powers left the range of floats. Divide by the largest size first."
        )


# %% [markdown]
# ## Question 1. The maximum norm
#
# 1. Prove that $\|x\|_\infty = \max_i |x_i|$ is a norm on $\mathbb R^n$.
# 2. Prove that $\|x\|_\infty \le \|x\|_2 \le \|x\|_1$.
# 3. The *median* of the $|x_i|$ would ignore outliers altogether. For $n = 3$, which of the three
#    rules of a norm does it break? Give a counterexample for each.

# %% [markdown] written="maximum_norm" points=9
# **Model answer.**
#
# 1. *Homogeneity:* $\max_i |c x_i| = \max_i |c|\,|x_i| = |c| \max_i |x_i|$, as $|c| \ge 0$.
#    *Triangle inequality:* for each $i$, $|x_i + y_i| \le |x_i| + |y_i| \le \|x\|_\infty +
#    \|y\|_\infty$. The right side does not depend on $i$, so it bounds the maximum of the left.
#    *Definiteness:* if the maximum is 0, then $0 \le |x_i| \le 0$ for each $i$, so $x = 0$.
# 2. Square all three. The largest $x_i^2$ is one of the non-negative terms of $\sum x_i^2$. And
#    $(\sum |x_i|)^2$ is $\sum x_i^2$ plus the non-negative cross terms $|x_i|\,|x_j|$.
# 3. It is homogeneous. It is not definite, as $(1, 0, 0)$ has median 0. So has $(0, 1, 0)$, yet
#    their sum has median 1, which breaks the triangle inequality.
#
# **Rubric.** Part 1: homogeneity, with $|c|$, 1; the triangle inequality, 3 (at most 1 if it
# assumes that the maxima fall at the same entry); definiteness, 1. Part 2: 1 for each inequality.
# Part 3: 1 for each counterexample.

# %% [markdown]
# ## Task 2. L1 by reweighting
#
# Write IRLS from start to finish. Begin with the ordinary least-squares fit. Then, exactly `rounds`
# times, replace $\theta$ by the minimiser of $\sum_i w_i r_i^2$, where the weights
#
# $$w_i = \frac{1}{\max(\delta, |r_i|)}$$
#
# come from the residuals of the previous fit. Return the last $\theta$. With `rounds = 0`, that is
# the ordinary fit.
#
# <details><summary>Hint: a weighted fit</summary>
#
# `rl.lstsq(A, b, w)` takes the weights as they are. `np.linalg.lstsq` takes none, so you would
# scale the rows yourself. By what, if their *squares* are to be weighted by $w_i$?
#
# </details>
# <details><summary>Hint: the floor</summary>
#
# `np.max` finds the largest entry of one array. `np.maximum` compares entry by entry.
#
# </details>


# %% task="l1_irls" open_book=true
def l1_irls(A, b, delta, rounds):
    """Return the (m,) coefficients after an ordinary fit and `rounds` reweighted ones."""
    theta = np.linalg.lstsq(A, b)[0]
    for _ in range(rounds):
        root_weights = np.maximum(delta, np.abs(b - A @ theta)) ** -0.5
        theta = np.linalg.lstsq(root_weights[:, None] * A, root_weights * b)[0]
    return theta


# %% test="visible" points=3
@checker
def test_from_the_mean_to_the_median():
    fits = [l1_irls(np.ones((3, 1)), np.array([1.0, 2, 9]), 1e-6, k) for k in (0, 1, 40)]
    for theta in fits:
        assert_vector(theta, 1)
    assert abs(fits[0][0] - 4) < 1e-6, "With no rounds, return the ordinary fit: here the mean, 4."
    assert abs(fits[1][0] - 2.421) > 0.01, "Your weights act twice. Scale the rows by √w, not w."
    assert abs(fits[1][0] - 3.032) < 0.001, (
        f"From 4, the weights 1/3, 1/2 and 1/5 lead to 3.032, not {fits[1][0]:.3f}. "
        "Use the sizes of the residuals."
    )
    assert abs(fits[2][0] - 2) < 0.001, "It should end at the median, 2. Renew the weights."


# %% test="hidden" points=4
@checker
def test_each_round_is_a_weighted_fit():
    rng = np.random.default_rng(42)
    for rounds, width in enumerate([2, 4, 1, 3]):
        A, b = rng.normal(size=(25, width)), 5 * rng.standard_t(2, 25)
        before, after = (l1_irls(A.copy(), b.copy(), 1e-9, k) for k in (rounds, rounds + 1))
        assert_vector(after, width)
        imbalance = A.T @ ((b - A @ after) / np.abs(b - A @ before))
        assert np.allclose(imbalance, 0, atol=1e-6), (
            "One more round must be one more fit, weighted by the latest residuals alone."
        )


# %% test="hidden" points=3
@checker
def test_the_floor():
    rng = np.random.default_rng(43)
    for delta in 0.7, 2.0:
        A, b = rng.normal(size=(30, 2)), rng.standard_t(2, 30)
        A[0] = b[0] = 0  # a residual that is exactly zero from the start
        theta = l1_irls(A.copy(), b.copy(), delta, 60)
        assert_vector(theta, 2)
        assert np.allclose(A.T @ np.clip(b - A @ theta, -delta, delta), 0, atol=1e-5), (
            "The fit should settle at the minimum of Huber's loss. Divide by the larger of "
            "`delta` and |r|, not by their sum or with a floor of your own."
        )


# %% [markdown]
# ## Task 3. L1 as a linear program
#
# Return the $\theta$ that minimises $\sum_i |r_i|$, by one call to `linprog`. (The docstring writes
# `p` for our `m`.) Here and in Tasks 4 to 6, the problems have at most a few hundred rows and
# numbers of ordinary size, so dense matrices will do, and nothing needs rescaling.
#
# `linprog(c, A_ub=G, b_ub=g, bounds=...)` minimises $c \cdot z$ subject to $Gz \le g$, and its
# result holds $z$ as `.x`. If that is `None`, read its `.message`.
#
# <details><summary>Hint: on paper first</summary>
#
# List the variables, in order. Write each inequality with the variables on the left of a $\le$ and
# a constant on the right. `np.block` then assembles $G$ just as you wrote it.
#
# </details>
# <details><summary>Hint: bounds</summary>
#
# What does `linprog` assume about the sign of a variable, if you say nothing?
#
# </details>

# %% task="lad_linear_program" open_book=true
from robustlib.regression.lad import lad_linear_program  # noqa: E402


# %% test="visible" points=3
@checker
def test_a_falling_line_with_an_outlier():
    A = np.column_stack([np.ones(5), np.arange(5)])
    theta = lad_linear_program(A, np.array([9.0, 7, 50, 3, 1]))
    assert_vector(theta, 2)
    assert abs(theta[1]) > 1e-6, "The slope is stuck at 0. Free the bounds, so it can be negative."
    assert np.allclose(theta, [9, -2], atol=1e-5), (
        f"Four of the points lie on y = 9 − 2x, but you found {theta.round(3)}. "
        "Each row needs its own slack, which bounds the residual from both sides."
    )


# %% test="hidden" points=3
@checker
def test_exact_with_any_number_of_columns():
    rng = np.random.default_rng(44)
    for count, width in (9, 1), (30, 3), (60, 6):
        r = rng.normal(size=count) * (np.arange(count) >= width)
        A, b, best = planted(r, np.sign(r), width, rng)
        theta = lad_linear_program(A, b)
        assert_vector(theta, width)
        assert np.allclose(theta, best, atol=1e-5), (
            "Another θ has a lower L1 cost. Charge 1 for each slack, and nothing for θ."
        )


# %% test="hidden" points=3
@checker
def test_outliers_on_both_sides():
    rng = np.random.default_rng(45)
    for degree in 1, 2:
        A, best = np.vander(np.linspace(-1, 1, 40), degree + 1), rng.uniform(1, 5, degree + 1)
        b = A @ best
        b[3::5] += rng.uniform(20, 900, 8) * np.tile([1, -1], 4)
        theta = lad_linear_program(A, b)
        assert_vector(theta, degree + 1)
        assert np.allclose(theta, best, atol=1e-5), (
            "Outliers above or below an exact curve moved the fit. Bound both r and −r."
        )


# %% [markdown]
# ## Task 4. The best worst case
#
# A machinist who asks whether an edge is straight cares about its worst point, and not its average.
# The **minimax** fit minimises $\|r\|_\infty = \max_i |r_i|$.
#
# Turn this into a linear program. Return `(theta, worst)`: the coefficients, and that least
# possible maximum as a `float`.
#
# <details><summary>Hint: a maximum as a bound</summary>
#
# The maximum of some numbers is the smallest number that is at least as large as each of them. How
# many slack variables does that take?
#
# </details>


# %% task="minimax_fit"
def minimax_fit(A, b):
    """Return the (m,) coefficients whose largest absolute residual is least, and that residual."""
    shared = np.ones((len(A), 1))
    result = linprog(
        np.append(np.zeros(A.shape[1]), 1),
        A_ub=np.block([[A, -shared], [-A, -shared]]),
        b_ub=np.concatenate([b, -b]),
        bounds=(None, None),
    )
    return result.x[:-1], float(result.x[-1])


# %% test="visible" points=3
@checker
def test_a_line_for_a_parabola():
    x = np.arange(5.0)
    result = minimax_fit(np.column_stack([np.ones(5), x]), x**2 + 3)
    assert_tuple(result, "theta", "worst")
    theta, worst = result
    assert_vector(theta, 2)
    assert np.allclose(theta, [1, 4], atol=1e-5), (
        f"For y = x² + 3 at x = 0, …, 4 the best line is 1 + 4x, not {theta.round(3)}. "
        "One number must bound every residual, from above and from below."
    )
    assert isinstance(worst, float), f"Return `worst` as a float, not {type(worst).__name__}."
    assert abs(worst - 2) < 1e-5, f"The largest |r| is 2, not {worst:.3f}."


# %% test="hidden" points=5
@checker
def test_no_fit_has_a_smaller_maximum():
    rng = np.random.default_rng(46)
    for count, width in (8, 2), (30, 3), (80, 5):
        r = rng.uniform(-0.9, 0.9, count)
        r[: width + 1] = (-1) ** np.arange(width + 1)
        A, b, best = planted(3 * r, r * (np.abs(r) == 1), width, rng)
        result = minimax_fit(A, b)
        assert_tuple(result, "theta", "worst")
        assert_vector(result[0], width)
        assert np.allclose(result[0], best, atol=1e-5), (
            "Another θ has a smaller maximum. Coefficients may be negative, and cost nothing."
        )


# %% test="hidden" points=4
@checker
def test_reports_the_worst_residual():
    rng = np.random.default_rng(47)
    readings = rng.exponential(4, 15)
    cases = [(np.ones((15, 1)), readings, np.ptp(readings) / 2), (np.eye(3), readings[:3], 0)]
    cases += [(np.array([[1.0], [0]]), np.array([2.0, side]), 7) for side in (7, -7)]
    for A, b, least in cases:
        result = minimax_fit(A.copy(), b.copy())
        assert_tuple(result, "theta", "worst")
        assert_vector(result[0], A.shape[1])
        assert abs(np.abs(b - A @ result[0]).max() - least) < 1e-5, "The fit is not the minimax."
        assert abs(result[1] - least) < 1e-5, "`worst` is the largest |r|, on either side."


# %% [markdown]
# ## Task 5. Quantile regression
#
# An L1 line has about half of the points below it. To put a share $q$ below it instead, charge the
# two sides at different rates. A point *above* the fit ($r > 0$) costs $q\,r$, and a point *below*
# it costs $(1 - q)\,|r|$.
#
# Return the $\theta$ of least total cost, for any $0 < q < 1$.
#
# <details><summary>Hint: one way</summary>
#
# Sketch the cost of one point against $r$. It is the larger of two straight lines, as $|r|$ was.
#
# </details>
# <details><summary>Hint: another way</summary>
#
# Any number is the difference of two non-negative ones, which may have different prices. `linprog`
# takes equations as `A_eq` and `b_eq`, and `bounds` may list a pair for each variable.
#
# </details>


# %% task="quantile_fit"
def quantile_fit(A, b, q):
    """Return the (m,) coefficients of the fit that has about a share q of the points below it."""
    count, width = A.shape
    result = linprog(
        np.repeat([0, q, 1 - q], [width, count, count]),
        A_eq=np.hstack([A, np.eye(count), -np.eye(count)]),
        b_eq=b,
        bounds=[(None, None)] * width + [(0, None)] * (2 * count),
    )
    return result.x[:width]


# %% test="visible" points=4
@checker
def test_quantiles_of_nine_numbers():
    for q, wanted, mirrored in (0.8, 8, 2), (0.25, 3, 7):
        theta = quantile_fit(np.ones((9, 1)), np.arange(1.0, 10), q)
        assert_vector(theta, 1)
        assert abs(theta[0] - mirrored) > 1e-5, (
            "The sides are swapped. With r = b − Aθ, a point above the fit costs q · r."
        )
        assert abs(theta[0] - wanted) < 1e-5, (
            f"For 1, …, 9 and q = {q}, the best constant is {wanted}, not {theta[0]:.3f}. "
            "The two rates are q and 1 − q."
        )


# %% test="hidden" points=6
@checker
def test_no_fit_is_cheaper():
    rng = np.random.default_rng(48)
    for q, width in (0.1, 2), (0.37, 4), (0.5, 3), (0.95, 2):
        r = rng.standard_t(2, 40) * (np.arange(40) >= width)
        A, b, best = planted(r, q - 0.5 + np.sign(r) / 2, width, rng)
        theta = quantile_fit(A, b, q)
        assert_vector(theta, width)
        assert np.allclose(theta, best, atol=1e-5), (
            "Another θ costs less. All the coefficients depend on q, and any may be negative."
        )


# %% test="hidden" points=4
@checker
def test_leaves_the_right_share_below():
    rng = np.random.default_rng(49)
    x = rng.uniform(1, 9, 90)
    A, b = np.column_stack([np.ones(90), x]), 20 + x * rng.uniform(1, 5, 90)
    for q in 0.15, 0.62, 0.85:
        theta = quantile_fit(A.copy(), b.copy(), q)
        assert_vector(theta, 2)
        r = b - A @ theta
        assert np.mean(r < -1e-5) <= q <= np.mean(r < 1e-5), (
            "A share q of the points should lie below the line, give or take those on it."
        )


# %% [markdown]
# ## Question 2. Why a share q?
#
# Let $A$ have a column of ones, and let $\hat\theta$ solve Task 5. Of the $n$ points, $N_-$ lie
# below the fit, $N_0$ on it and $N_+$ above it.
#
# 1. Prove that $N_- \le q\,n \le N_- + N_0$.
# 2. One of the points above the fit is moved further up, by any amount $d > 0$. Prove that
#    $\hat\theta$ is still a best fit.
#
# <details><summary>Hint</summary>
#
# For part 1, raise the whole fit very slightly, and then lower it. For part 2, by how much can the
# move raise the cost of $\hat\theta$, and by how much that of a fit very close to it?
#
# </details>

# %% [markdown] written="quantile_share" points=9
# **Model answer.**
#
# 1. Raise the intercept by an $h > 0$ smaller than every non-zero $|r_i|$. The points below or on
#    the fit each cost $(1 - q)h$ more, and those above $qh$ less. This cannot be a gain, so
#    $(1 - q)(N_- + N_0) \ge q N_+$. Adding $q(N_- + N_0)$ to both sides gives $N_- + N_0 \ge qn$.
#    Lowering it instead gives $q(N_+ + N_0) \ge (1 - q)N_-$, and so $qn \ge N_-$.
# 2. For every $\theta$ near enough to $\hat\theta$, the point is above the fit before and after the
#    move, so the cost rises by the same constant $qd$. Thus $\hat\theta$ is still a local minimum.
#    The cost is a sum of convex functions, so a local minimum is a global one.
#
# **Rubric.** Part 1: a small shift of the intercept, 1; the change of cost, with the points on the
# fit counted correctly, 2; each bound, 1. Part 2: the cost changes by a constant near
# $\hat\theta$, 2; convexity, 2. An argument that the balance of forces depends only on the signs,
# and suffices for a minimum, earns the same.

# %% [markdown]
# ## Task 6. The smallest solution
#
# Now `A` has *fewer* rows than columns, and its rows are independent, so $A\theta = \mathbf b$ has
# many exact solutions. Return the one with the least $\|\theta\|_1$. This is called **basis
# pursuit**. Lecture 5 came near to it with the lasso; yours must be exact, to five decimals.
#
# <details><summary>Hint: what has moved?</summary>
#
# The absolute values are now on the unknowns, so those are what need slack variables. The data are
# no longer in the cost at all. They are constraints, for `A_eq` and `b_eq`.
#
# </details>


# %% task="basis_pursuit"
def basis_pursuit(A, b):
    """Return the (m,) solution of A @ theta = b whose absolute values have the least sum."""
    parts = linprog(np.ones(2 * A.shape[1]), A_eq=np.hstack([A, -A]), b_eq=b).x
    positive, negative = np.split(parts, 2)
    return positive - negative


# %% test="visible" points=4
@checker
def test_touches_a_corner():
    for row, wanted in ([1.0, 3, 2], [0, 2, 0]), ([1.0, 2, -6], [0, 0, -1]):
        theta = basis_pursuit(np.array([row]), np.array([6.0]))
        assert_vector(theta, 3)
        assert abs(row @ theta - 6) < 1e-5, "Your θ does not solve Aθ = b. Use equations."
        assert np.allclose(theta, wanted, atol=1e-5), (
            f"For {row} · θ = 6, the smallest solution is {wanted}, not {theta.round(3)}. "
            "Minimise the sum of the sizes, and allow either sign."
        )


# %% test="hidden" points=5
@checker
def test_recovers_a_sparse_vector():
    rng = np.random.default_rng(50)
    for count, width in (20, 40), (30, 70):
        A, truth = rng.normal(size=(count, width)), np.zeros(width)
        truth[rng.choice(width, 4, replace=False)] = rng.uniform(1, 9, 4) * [1, -1, 1, -1]
        theta = basis_pursuit(A, A @ truth)
        assert_vector(theta, width)
        assert np.allclose(theta, truth, atol=1e-5), (
            "A sparse vector with entries of both signs was not recovered from enough equations."
        )


# %% test="hidden" points=5
@checker
def test_smallest_even_if_not_very_sparse():
    rng = np.random.default_rng(51)
    for count, width in (2, 5), (6, 15), (12, 20):
        best = rng.normal(0, 3, width) * (rng.permutation(width) < count)
        slopes = np.where(best == 0, rng.uniform(-0.9, 0.9, width), np.sign(best))
        A, prices = rng.normal(size=(count, width)), rng.normal(size=count)
        A += np.outer(prices, slopes - prices @ A) / (prices @ prices)
        theta = basis_pursuit(A.copy(), A @ best)
        assert_vector(theta, width)
        assert np.allclose(A @ theta, A @ best, atol=1e-4), "Every equation must hold exactly."
        assert np.allclose(theta, best, atol=1e-5), (
            "Another solution has a smaller L1 norm. Charge the same for every unknown."
        )


# %% [markdown]
# ## Task 7. A median for points
#
# Where should a depot stand, so that the straight roads to $n$ villages are shortest in total? The
# **geometric median** of the points $p_i$ is the $c$ that minimises
#
# $$\sum_i \|p_i - c\|_2.$$
#
# It resists outliers. Unlike the median of each coordinate, it does not depend on the direction of
# the axes. But this is no linear program, so adapt IRLS.
#
# Given `points` of shape `(n, d)`, return $c$ with shape `(d,)`. Call the mean distance of
# the points from their mean the *spread*. Your answer must:
#
# - be right to within $10^{-5}$ spreads, in any dimension, and whatever the units;
# - cope when a point coincides with the answer, or with one of your estimates;
# - cope with repeated points, even if they are all the same.
#
# On the tests' data, 300 rounds from the mean are enough.
#
# <details><summary>Hint: one round</summary>
#
# Write each distance as a weight times a squared distance. Which point minimises a weighted sum of
# squared distances? There is one weight for each point, not one for each coordinate.
#
# </details>
# <details><summary>Hint: the floor, and when to stop</summary>
#
# A floor of $10^{-6}$ is huge if the points are atoms measured in metres. What should it be
# proportional to? Before you stop early at a small step, reread question 2 of lecture 6.
#
# </details>


# %% task="geometric_median"
def geometric_median(points):
    """Return the (d,) point whose distances to the (n, d) points have the least sum."""
    mean = points.mean(axis=0)
    offsets, shift = points - mean, np.zeros_like(mean)
    floor = 1e-9 * np.linalg.norm(offsets, axis=1).mean()
    if floor == 0:
        return mean
    for _ in range(1000):
        weights = 1 / np.maximum(floor, np.linalg.norm(offsets - shift, axis=1))
        previous, shift = shift, weights @ offsets / weights.sum()
        if np.linalg.norm(shift - previous) < floor / 1000:  # leaving a point takes steps of ~floor
            break
    return mean + shift


# %% test="visible" points=4
@checker
def test_four_villages():
    centre = geometric_median(np.array([[0.0, 0], [3, 0], [40, 40], [0, 6]]))
    assert_vector(centre, 2)
    assert not np.allclose(centre, [10.75, 11.5], atol=0.1), "That is the mean. Reweight it."
    assert np.allclose(centre, [2, 2], atol=2e-4), (
        f"The depot belongs where the diagonals cross, at (2, 2), not at {centre.round(4)}. "
        "Give each point one weight, 1 over its distance, and repeat until it settles."
    )


# %% test="hidden" points=5
@checker
def test_any_dimension():
    rng = np.random.default_rng(52)
    turns = 2 * np.pi * np.arange(3) / 3
    star = np.column_stack([np.cos(turns), np.sin(turns)])  # three unit pulls that cancel
    for dimensions in 2, 3, 20:
        planes = [np.linalg.qr(rng.normal(size=(dimensions, 2)))[0] for _ in range(4)]
        arms = np.vstack([star @ plane.T for plane in planes]) * rng.uniform(1, 9, (12, 1))
        best = rng.normal(0, 20, dimensions)
        centre = geometric_median(best + arms)
        assert_vector(centre, dimensions)
        assert np.linalg.norm(centre - best) < 1e-4, (
            "Another point has a smaller sum of distances. Use the Euclidean distance in all d "
            "coordinates, and enough rounds."
        )


# %% test="hidden" points=4
@checker
def test_landing_on_a_point():
    cases = [
        ([[0, 0], [-9, 0], [3, 0], [3, 1], [3, -1]], [3 - 3**-0.5, 0]),
        ([[1, 2], [9, 3], [-4, 3]], [1, 2]),
        ([[5, -1], [5, -1], [5, -1], [0, 7]], [5, -1]),
        ([[4, 6], [4, 6]], [4, 6]),
    ]
    for points, best in cases:
        centre = geometric_median(np.array(points, dtype=float))
        assert_vector(centre, 2)
        assert np.allclose(centre, best, rtol=0, atol=1e-4), (
            "An estimate that lands on a point may or may not be the answer. Put a small floor "
            "under the distances, and do not stop at the first small step."
        )


# %% test="hidden" points=4
@checker
def test_any_units():
    corners = np.array([[-2.0, -1], [1, -3], [16, 8], [-2, 6]])  # the diagonals cross at 0
    for unit in 1e-10, 1e-4, 1e7:
        centre = geometric_median(unit * (corners + 100))
        assert_vector(centre, 2)
        assert np.linalg.norm(centre / unit - 100) < 1e-4, (
            "The answer depends on the units. Make the floor, and any tolerance, a small "
            "multiple of the spread."
        )


# %% [markdown]
# ## Finale: dinner tables and an empty road
#
# This part carries no points. First, Engel's 235 Belgian households. Your two L1 solvers should
# agree, and your three fits should each win in their own norm.

# %%
engel = rl.datasets.engel()
A, b = engel.design, engel.y
fits = {"L1": lad_linear_program(A, b), "L1 by IRLS": l1_irls(A, b, 1e-6, 200)}
fits |= {"least squares": l1_irls(A, b, 1e-6, 0), "minimax": minimax_fit(A, b)[0]}
for name, theta in fits.items():
    sizes = (f"L{p} {lp_norm(b - A @ theta, p):5.0f}" for p in (1, 2, math.inf))
    print(f"{name:14} slope {theta[1]:.2f}", *sizes, sep="   ")

figure, (axes,) = figures.chart("income (francs a year)", "spent on food (francs)", height=4.2)
figures.draw_points(axes, np.transpose(engel), figures.DATA, markersize=3, label="households")
incomes = np.array([300, 5000])
for q, look in zip((0.9, 0.5, 0.1), figures.SERIES, strict=False):
    intercept, slope = quantile_fit(A, b, q)
    label = f"q = {q}: slope {slope:.2f}"
    figures.draw_curve(axes, incomes, intercept + slope * incomes, look, label=label)
figures.legend(figure, columns=2)
figures.show(figure, alt="Food spending against income. Three quantile lines open like a fan.")

# %% [markdown]
# The lines open like a fan. Poor households all spend much alike, and richer ones have a choice.
#
# Now the crossroads of lecture 5, from Peter Corke's `mvtb-data` package. A tile of 20 by 20 pixels
# is a point in 400 dimensions. The eleven frames give eleven such points, and those with a car in
# them are outliers.

# %%
frames = traffic()[:, 60:220, 100:300]
road = np.zeros(frames.shape[1:])
for row, column in np.ndindex(8, 10):
    tile = np.s_[20 * row : 20 * row + 20, 20 * column : 20 * column + 20]
    road[tile].flat = geometric_median(np.array([frame[tile].ravel() for frame in frames]))
figures.show(
    figures.pictures({"One frame": frames[4], "Your geometric medians": road}, (60, 230)),
    alt="A lorry crosses the junction. In the geometric median, the road is empty.",
)

# %% [markdown]
# Then we throw away half of the pixels in a piece of your empty road, and ask basis pursuit for
# them back. It takes each tile of 8 by 8 to be the smallest sum of cosine waves that matches the
# pixels that are left.

# %%
piece = road[16:72, 24:96]
waves = np.cos(np.pi * np.outer(np.arange(8) + 0.5, np.arange(8)) / 8)
waves = np.kron(waves, waves)  # each column is one pattern on a tile
known, restored = np.random.default_rng(0).random(piece.shape) < 0.5, np.zeros(piece.shape)
for row, column in np.ndindex(7, 9):
    tile = np.s_[8 * row : 8 * row + 8, 8 * column : 8 * column + 8]
    pixels, seen = piece[tile].ravel(), known[tile].ravel()
    restored[tile].flat = waves @ basis_pursuit(waves[seen], pixels[seen])
figures.show(
    figures.pictures(
        {"Half of the pixels": piece * known, "Your basis pursuit": restored}, (60, 230)
    ),
    alt="A piece of road with half its pixels blacked out, and restored with its markings visible.",
)

# %% [markdown]
# Try `np.linalg.pinv(waves[seen]) @ pixels[seen]`, the smallest solution in $\ell_2$, in place of
# basis pursuit. What does it put in the holes?
#
# **To hand in:** restart the kernel and run all the cells, make sure that every check says
# "Passed", and save the file as `hw04_l1.ipynb`.
