# %% [markdown]
# # Homework 2: Regularisation
#
# One photograph is blurred, and another has lost half of its pixels. Neither holds enough to say
# what was there, so you will have to add a belief: that pictures are smooth, or that they are made
# of a few waves. You will write the penalties that say so, and let the data choose their strength.
#
# **100 points, two to three hours, after lecture 03.** The tasks are marked separately, and none
# needs your answer to another.
#
# - Write your code where it says `raise NotImplementedError()`, then run the check that follows.
#   Hidden tests give the other points, for the same specification.
# - Arrays hold floats, and input is valid. Work on copies: the caller still needs its arrays.
# - Use NumPy's and SciPy's linear algebra. Calling `robustlib`'s ridge or lasso, or a fit or
#   cross-validation from scikit-learn or statsmodels, earns nothing.
# - Tasks 1 and 2 are **open-book**: the lecture shows them. You will learn more by deriving them.
#
# Throughout, $A$ has $n$ rows and $p$ columns $a_j$, $\mathbf b$ has shape `(n,)`, and the
# coefficients $\theta$ (`coef`) have shape `(p,)`. A penalty is added to the plain sum of squares,
# with no factor of $1/2$ or $1/n$.

# %% given="setup"
import numpy as np
from scipy.fft import idctn
from skimage import data

from coursekit.checker import Checker, assert_tuple
from robustlib import figures
from robustlib.datasets.blur import blurred_clock, motion_blur

checker = Checker(
    rules_out=[
        "robustlib.regression.lasso",
        "robustlib.regression.ridge",
        "sklearn.linear_model",
        "sklearn.model_selection",
        "statsmodels.regression",
    ]
)


def lstsq(A, b):
    """The coefficients that minimise ‖b − A coef‖². Use this in your answers if you like."""
    return np.linalg.lstsq(A, b)[0]


def assert_vector(value, length, meaning="the coefficients"):
    """Require a finite array of shape (length,)."""
    assert isinstance(value, np.ndarray) and value.shape == (length,), (
        f"Return {meaning} as an array of shape ({length},)."
    )
    assert np.isfinite(value).all(), f"Some of {meaning} are not finite. Did you divide by 0?"


# %% [markdown]
# ## Task 1. Ridge
#
# For $\lambda > 0$, return the $\theta$ that minimises
#
# $$\|\mathbf b - A\theta\|^2 + \lambda \|\theta\|^2.$$
#
# $A$ may have more columns than rows, or columns that repeat. Your answer should keep six digits
# even if $A$ has a condition number of $10^7$ and $\lambda$ is tiny.
#
# <details><summary>Hint: no new solver</summary>
#
# Which $p$ extra equations have $\lambda\|\theta\|^2$ as their sum of squared residuals? Stack them
# under $A$ and $\mathbf b$, and call `lstsq`.
#
# </details>
# <details><summary>Hint: keeping digits</summary>
#
# A float holds about 16 digits, and forming $A^\top A$ squares the condition number.
#
# </details>

# %% task="tikhonov" open_book=true
from robustlib.regression.ridge import tikhonov  # noqa: E402


# %% test="visible" points=2
@checker
def test_shrinks_towards_zero():
    coef = tikhonov(np.eye(2), np.array([3.0, 4.0]), 4.0)
    assert_vector(coef, 2)
    assert not np.allclose(coef, [3 / 17, 4 / 17]), "You penalised by λ². Stack √λ, not λ."
    assert np.allclose(coef, [0.6, 0.8]), f"For A = I the answer is b / (1 + λ), not {coef}."


# %% test="hidden" points=5
@checker
def test_tall_wide_and_repeated_columns():
    rng = np.random.default_rng(21)
    for n, p, lam in (20, 4, 0.3), (5, 12, 2.0), (7, 7, 40.0):
        A, b = rng.normal(size=(n, p)), rng.normal(size=n)
        A[:, 1] = A[:, 0]
        coef = tikhonov(A.copy(), b.copy(), lam)
        assert_vector(coef, p)
        assert np.allclose(A.T @ (b - A @ coef), lam * coef, atol=1e-7), (
            "The gradient of the cost is not zero. It must hold that Aᵀ(b − Aθ) = λθ."
        )


# %% test="hidden" points=3
@checker
def test_keeps_its_digits():
    rng = np.random.default_rng(22)
    for _ in range(3):
        left, right = (np.linalg.qr(rng.normal(size=(n, 5))).Q for n in (12, 5))
        A, truth = left * np.geomspace(1, 1e-7, 5) @ right.T, rng.normal(size=5)
        coef = tikhonov(A, A @ truth, 1e-24)
        assert_vector(coef, 5)
        assert np.allclose(coef, truth, atol=1e-6), (
            "Digits are lost when A is ill conditioned. Do not form AᵀA."
        )


# %% [markdown]
# ## Task 2. One sweep of the lasso
#
# No column of $A$ is all zeros, and the cost is
#
# $$\|\mathbf b - A\theta\|^2 + \lambda \sum_j |\theta_j|.$$
#
# Start from `coef`. For $j = 0, 1, \dots, p - 1$ in that order, replace $\theta_j$ by the value
# that minimises the cost, with the others held at their *latest* values. Return the result as a new
# array.
#
# <details><summary>Hint: one coordinate</summary>
#
# With $r$ the current residuals, the data alone would set $\theta_j$ to
# $\theta_j + a_j \cdot r / \|a_j\|^2$. Move that towards zero. By how much, given the column's
# length, and that the square has no factor of $1/2$?
#
# </details>
# <details><summary>Hint: keeping up</summary>
#
# When $\theta_j$ changes, the residuals change by a multiple of $a_j$.
#
# </details>

# %% task="coordinate_sweep" open_book=true
from robustlib.regression.lasso import coordinate_sweep  # noqa: E402


# %% test="visible" points=3
@checker
def test_soft_thresholds_independent_columns():
    coef = coordinate_sweep(np.eye(3), np.array([3, -0.5, -4]), np.zeros(3), 2.0)
    assert_vector(coef, 3)
    assert not np.allclose(coef, [1, 0, -2]), "The threshold is λ/2: differentiate the square."
    assert np.allclose(coef, [2, 0, -3]), (
        f"Expected (2, 0, −3), not {coef}. Move each value towards 0, and stop there."
    )


# %% test="hidden" points=7
@checker
def test_each_step_is_the_best_one():
    rng = np.random.default_rng(23)
    for n, p in (12, 6), (4, 9), (8, 8):
        A, b = rng.normal(0.5, 1, (n, p)), rng.normal(0, 2, n)
        start, lam = rng.normal(size=p), rng.uniform(2, 9)
        coef = coordinate_sweep(A.copy(), b.copy(), start.copy(), lam)
        assert_vector(coef, p)
        for j in range(p):
            options = np.append(coef[: j + 1], start[j + 1 :]) + np.outer(
                [0, 1e-5, -1e-5], np.eye(p)[j]
            )
            costs = np.sum((b - options @ A.T) ** 2, axis=1) + lam * np.abs(options).sum(axis=1)
            assert costs.argmin() == 0, (
                "A step is not the best for its coordinate. Begin at `coef`, allow for the "
                "column's length, and update the residuals after every step."
            )


# %% test="hidden" points=3
@checker
def test_leaves_its_input_alone():
    b, start = np.array([5.0, -6]), np.array([1.0, 1])
    coef = coordinate_sweep(np.eye(2), b, start, 1.0)
    assert_vector(coef, 2)
    assert np.allclose(coef, [4.5, -5.5]), "The sweep is wrong from a start that is not zero."
    assert b.tolist() == [5, -6] and start.tolist() == [1, 1], "You changed your input. Copy it."


# %% [markdown]
# ## Task 3. Ridge that ignores the units
#
# Plain ridge gives other predictions if you switch a column from metres to millimetres, or the
# response from Celsius to kelvin. Mend both. Return the intercept $c$, as a float, and the $\theta$
# that minimise
#
# $$\|\mathbf b - c - A\theta\|^2 + \lambda \sum_j (\sigma_j \theta_j)^2, \qquad \lambda > 0.$$
#
# Here $\sigma_j$ is the standard deviation of column $j$, as `np.std` computes it. The intercept is
# not penalised. A column whose entries are all equal says nothing, and gets $\theta_j = 0$.
#
# <details><summary>Hint: the intercept</summary>
#
# For any $\theta$, the best $c$ makes the residuals average to zero. Substitute it, and what is
# left involves only centred columns and a centred $\mathbf b$.
#
# </details>
# <details><summary>Hint: the scales</summary>
#
# In the unknowns $\sigma_j\theta_j$ this is plain ridge; convert back at the end. Rounding can make
# the `std` of equal numbers tiny but not 0, so find those columns by comparing their entries.
#
# </details>


# %% task="standardised_ridge"
def standardised_ridge(A, b, lam):
    """Return the free intercept and the coefficients of ridge on standardised columns."""
    varies = np.ptp(A, axis=0) > 0
    spreads = A[:, varies].std(axis=0)
    scores = (A - A.mean(axis=0))[:, varies] / spreads
    normal = scores.T @ scores + lam * np.eye(len(spreads))
    coef = np.zeros(A.shape[1])
    coef[varies] = np.linalg.solve(normal, scores.T @ (b - b.mean())) / spreads
    return float(np.mean(b - A @ coef)), coef


# %% test="visible" points=3
@checker
def test_halves_a_slope():
    result = standardised_ridge(np.array([[10.0], [30.0]]), np.array([101.0, 109.0]), 2.0)
    assert_tuple(result, "the intercept", "the coefficients")
    intercept, coef = result
    assert_vector(coef, 1)
    assert not np.isclose(coef[0], 2), "That is σθ. Convert back to the column's own units."
    assert np.isclose(coef[0], 0.2), (
        f"With λ = n, the slope 0.4 is halved to 0.2, not {coef[0]:.3f}. "
        "Centre, and scale by np.std, which divides by n."
    )
    assert np.isclose(intercept, 101), "The fit must pass through the means of the column and of b."


# %% test="hidden" points=7
@checker
def test_columns_in_very_different_units():
    rng = np.random.default_rng(24)
    for n, p, lam in (30, 3, 5.0), (6, 10, 0.5), (15, 5, 80.0):
        A, b = rng.normal(4, 1, (n, p)) * np.geomspace(1e-3, 1e3, p), rng.normal(273, 5, n)
        intercept, coef = standardised_ridge(A.copy(), b.copy(), lam)
        assert_vector(coef, p)
        residuals = b - intercept - A @ coef
        assert abs(residuals.mean()) < 1e-6, "A free intercept makes the residuals average to 0."
        pulls = (residuals - residuals.mean()) @ A / A.std(axis=0)
        assert np.allclose(pulls, lam * A.std(axis=0) * coef, atol=1e-5), (
            "These coefficients are not the best. Give each column its own mean and scale."
        )


# %% test="hidden" points=3
@checker
def test_a_column_that_never_changes():
    rng = np.random.default_rng(25)
    A, b = rng.normal(size=(7, 2)), rng.normal(9, 1, 7)
    _, without = standardised_ridge(A.copy(), b.copy(), 1.5)
    for level in 0.0, 1.0, 0.1:
        intercept, coef = standardised_ridge(np.insert(A, 1, level, axis=1), b.copy(), 1.5)
        assert_vector(coef, 3)
        assert np.allclose(coef, np.insert(without, 1, 0)) and without.all(), (
            "A constant column must get the coefficient 0, and change nothing else."
        )
        assert np.isclose(intercept, np.mean(b - A @ without)), "The intercept must not change."


# %% [markdown]
# ## Task 4. Prefer smooth
#
# A bright wall is no less likely than a dark one. What is unlikely is a *jagged* one. So penalise
# the differences between neighbours, and not the values. Return the $\theta$ that minimises
#
# $$\|\mathbf b - A\theta\|^2 + \lambda \|D\theta\|^2, \qquad \lambda > 0.$$
#
# For `order=1`, $D\theta$ lists the $p - 1$ differences $\theta_{j+1} - \theta_j$. For `order=2` it
# lists the $p - 2$ differences of those, and so on, up to order 3. The two ends are not neighbours.
# $A$ may be wide, and you may assume that the minimiser is unique.
#
# <details><summary>Hint: the matrix</summary>
#
# $D = DI$. So do to the identity matrix what $D$ does to a vector: see `np.diff`, and think about
# which axis.
#
# </details>
# <details><summary>Hint: solving</summary>
#
# Once more the penalty is a sum of squared residuals. How many extra equations are there now?
#
# </details>


# %% task="smooth_fit"
def smooth_fit(A, b, lam, order):
    """Return the coefficients that fit best, with a penalty on their differences of some order."""
    roughness = np.sqrt(lam) * np.diff(np.eye(A.shape[1]), order, axis=0)
    return lstsq(np.vstack([A, roughness]), np.pad(b, (0, len(roughness))))


# %% test="visible" points=3
@checker
def test_bridges_a_gap():
    coef = smooth_fit(np.eye(5)[[0, 4]], np.array([0.0, 8.0]), 2.0, 1)
    assert_vector(coef, 5)
    assert np.allclose(np.diff(coef, 2), 0), (
        "Between two measured points, order 1 draws a straight line. Penalise differences only."
    )
    assert np.allclose(coef, [2, 3, 4, 5, 6]), (
        f"Expected (2, 3, 4, 5, 6), not {coef.round(2)}. The penalty is λ‖Dθ‖², so stack √λ D."
    )


# %% test="hidden" points=5
@checker
def test_polynomials_cost_nothing():
    rng = np.random.default_rng(26)
    for order in 1, 2, 3:
        A, truth = rng.normal(size=(6, 15)), np.polyval(rng.normal(size=order), np.arange(15) / 5)
        coef = smooth_fit(A, A @ truth, 50.0, order)
        assert_vector(coef, 15)
        assert np.allclose(coef, truth, atol=1e-5), (
            "A polynomial of degree below `order` has no penalty, and must be recovered exactly. "
            "Repeat the differencing `order` times, with no extra rows at the ends."
        )


# %% test="hidden" points=7
@checker
def test_no_nudge_lowers_the_cost():
    rng = np.random.default_rng(27)
    for n, p, lam, order in (20, 8, 0.4, 1), (7, 16, 6.0, 2), (10, 10, 2.5, 3), (5, 9, 30.0, 1):
        A, b = rng.normal(size=(n, p)), rng.normal(3, 2, n)
        coef = smooth_fit(A.copy(), b.copy(), lam, order)
        assert_vector(coef, p)
        options = coef + 1e-5 * np.vstack([np.zeros(p), np.eye(p), -np.eye(p)])
        costs = np.sum((b - options @ A.T) ** 2, 1) + lam * np.sum(np.diff(options, order) ** 2, 1)
        assert costs.argmin() == 0, "Nearby coefficients cost less. Check D, and the root of λ."


# %% [markdown]
# ## Question 1. When is the smooth fit unique?
#
# 1. Derive the linear system that the $\theta$ of Task 4 satisfies.
# 2. Ridge always has one solution. Prove that Task 4 has exactly one if and only if no vector
#    $v \ne 0$ has both $Av = 0$ and $Dv = 0$.
# 3. Suppose that each row of $A$ reads off one entry of $\theta$, and that the order is 2. How many
#    different entries must be measured? What does the fit become as $\lambda \to \infty$?

# %% [markdown] written="smooth_uniqueness" points=8
# **Model answer.**
#
# 1. The gradient is $-2A^\top(\mathbf b - A\theta) + 2\lambda D^\top D\theta$. It vanishes when
#    $(A^\top A + \lambda D^\top D)\,\theta = A^\top \mathbf b$.
# 2. Call that matrix $M$. Then $v^\top M v = \|Av\|^2 + \lambda\|Dv\|^2$. If no $v \ne 0$ makes
#    both terms zero, $M$ is positive definite, and the cost has one minimiser. If some $v$ does,
#    adding it to a minimiser changes neither term of the cost, and gives another.
# 3. $Dv = 0$ means that $v_j$ is a straight line in $j$. A line that is zero at two places is zero
#    everywhere, so two entries are enough, and one is not. An infinite $\lambda$ allows only lines,
#    so the fit becomes the least-squares line through the measurements.
#
# **Rubric.** Part 1: the system, 2. Part 2: the quadratic form, 1; each direction, 1. Part 3: the
# lines that cost nothing, 1; two entries, 1; the least-squares line, and not zero, 1.

# %% [markdown]
# ## Task 5. Let the data choose λ
#
# Residuals always favour $\lambda = 0$, because they judge a fit on the rows that made it.
# **Cross-validation** judges it on rows that it has not seen.
#
# Put row $i$ into fold `i % folds`, where $2 \le$ `folds` $\le n$. For each `lam` in `lams` and
# each fold, call `fit(A_rest, b_rest, lam)` on the rows of all the *other* folds. It returns
# coefficients; use them to predict the rows of this fold.
#
# Every row is thus predicted once for each `lam`. Return the mean of those $n$ squared errors, as
# an array with one entry for each `lam`, in the order given.
#
# <details><summary>Hint: splitting</summary>
#
# `np.arange(n) % folds == fold` is a mask, and `~mask` is the rest.
#
# </details>
# <details><summary>Hint: uneven folds</summary>
#
# If `folds` does not divide $n$, the mean of the folds' means is not the mean over the rows.
#
# </details>


# %% task="cross_validate"
def cross_validate(fit, A, b, lams, folds):
    """Return, for each of `lams`, the mean squared error in predicting rows that were held out."""
    totals = np.zeros(len(lams))
    for fold in range(folds):
        held = np.arange(len(b)) % folds == fold
        for k, lam in enumerate(lams):
            totals[k] += np.sum((b[held] - A[held] @ fit(A[~held], b[~held], lam)) ** 2)
    return totals / len(b)


# %% test="visible" points=3
@checker
def test_a_shrunken_mean():
    def shrunken_mean(A, b, lam):
        return np.array([b.sum() / (len(b) + lam)])

    errors = cross_validate(shrunken_mean, np.ones((4, 1)), np.array([1.0, 5, 3, 7]), [0, 2], 2)
    assert_vector(errors, 2, "the errors")
    assert not np.isclose(errors[0], 5), "The fit saw the rows that judge it. Hold them out."
    assert not np.isclose(errors[0], 8), "Row i belongs to fold i % folds: deal them like cards."
    assert np.allclose(errors, [17, 14]), (
        f"Expected (17, 14), not {errors.round(2)}. Average the squared errors, with no root."
    )


# %% test="hidden" points=6
@checker
def test_trains_on_all_the_other_folds():
    for n, folds in (12, 3), (11, 4), (5, 5):
        seen = []

        def spy(A, b, lam, seen=seen):
            assert np.array_equal(A[:, 0], b), "The rows of A and of b must stay paired."
            seen.append((lam, sorted(b.tolist())))
            return np.zeros(1)

        rows = np.arange(float(n))
        cross_validate(spy, rows[:, None].copy(), rows.copy(), [0.5, 3.0], folds)
        rests = [[i for i in range(n) if i % folds != fold] for fold in range(folds)]
        assert sorted(seen) == sorted((lam, rest) for lam in (0.5, 3.0) for rest in rests), (
            "Call fit once for each λ and each fold, on exactly the rows of the other folds."
        )


# %% test="hidden" points=6
@checker
def test_every_row_counts_equally():
    rng = np.random.default_rng(28)
    for n, folds in (10, 3), (17, 5), (6, 6):
        A, b, lams = rng.normal(size=(n, 2)), rng.normal(size=n), [2.0, 0.1, 7.0]
        errors = cross_validate(
            lambda A, b, lam: np.array([lam, 1]), A.copy(), b.copy(), lams, folds
        )
        assert_vector(errors, 3, "the errors")
        assert np.allclose(errors, [np.mean((b - A @ (lam, 1)) ** 2) for lam in lams]), (
            "Average over all n rows, even when folds differ in size, and keep the order of `lams`."
        )


# %% [markdown]
# ## Task 6. The elastic net
#
# Among columns that look alike, the lasso picks one almost at random, while ridge shares the credit
# but gives no zeros. The **elastic net** takes both penalties. Return the $\theta$ that minimises
#
# $$\|\mathbf b - A\theta\|^2 + \lambda_1 \sum_j |\theta_j| + \lambda_2 \sum_j \theta_j^2,$$
#
# for $\lambda_1 > 0$ and $\lambda_2 \ge 0$. With $\lambda_2 = 0$, you have written a whole lasso.
#
# This time a column may be all zeros. Start from $\theta = 0$, and sweep until no coefficient moves
# by more than $10^{-9}$ in a whole sweep, which can take a thousand sweeps. Coefficients that
# should be zero must be exactly 0.
#
# <details><summary>Hint: one coordinate again</summary>
#
# With the others fixed, the cost in $t = \theta_j$ is $\alpha t^2 - 2\beta t + \lambda_1 |t|$ plus
# a constant. Find $\alpha$ and $\beta$: only one of them involves $\lambda_2$. Then treat $t > 0$,
# $t < 0$ and the corner as the lecture did.
#
# </details>
# <details><summary>Hint: stopping</summary>
#
# Track the largest *absolute* change during a sweep. While you debug, use a `for` loop with a
# generous limit, so that a slip cannot run for ever.
#
# </details>


# %% task="elastic_net"
def elastic_net(A, b, lam1, lam2):
    """Return the coefficients that fit best, with both an absolute and a squared penalty."""
    coef, left_over, energies = np.zeros(A.shape[1]), b.copy(), np.sum(A**2, axis=0)
    while True:
        previous = coef.copy()
        for j in np.flatnonzero(energies):
            pull = A[:, j] @ left_over + energies[j] * coef[j]
            coef[j] = np.sign(pull) * max(abs(pull) - lam1 / 2, 0) / (energies[j] + lam2)
            left_over -= (coef[j] - previous[j]) * A[:, j]
        if np.abs(coef - previous).max() <= 1e-9:
            return coef


# %% given="optimality"
def assert_optimal(coef, A, b, lam1, lam2, advice):
    """Require that the elastic net's cost rises whichever way one coefficient moves."""
    assert_vector(coef, A.shape[1])
    options = coef + 1e-5 * np.vstack([0 * coef, np.eye(len(coef)), -np.eye(len(coef))])
    penalties = np.sum(lam1 * np.abs(options) + lam2 * options**2, axis=1)
    costs = np.sum((b - options @ A.T) ** 2, axis=1) + penalties
    assert costs.argmin() == 0, f"Nearby coefficients cost less. {advice}"


# %% test="visible" points=4
@checker
def test_thresholds_and_then_shrinks():
    coef = elastic_net(np.eye(3), np.array([7, -0.5, -4]), 2.0, 2.0)
    assert_vector(coef, 3)
    assert np.allclose(coef, [2, 0, -1]), (
        f"For A = I, threshold by λ₁/2 and then divide by 1 + λ₂: (2, 0, −1), not {coef.round(2)}."
    )
    A, b = np.array([[2.0, 1], [0, 3]]), np.array([5.0, 4])
    coef = elastic_net(A.copy(), b.copy(), 1.0, 0.5)
    assert_optimal(coef, A, b, 1.0, 0.5, "Allow for each column's length, and keep sweeping.")


# %% test="hidden" points=6
@checker
def test_tall_and_wide_with_exact_zeros():
    rng = np.random.default_rng(29)
    for n, p, lam1, lam2 in (25, 8, 9.0, 1.5), (6, 12, 3.0, 4.0), (20, 6, 14.0, 0.0):
        A, b = rng.normal(size=(n, p)) * rng.uniform(0.2, 2, p), rng.normal(0, 2, n)
        A_given, b_given = A.copy(), b.copy()
        coef = elastic_net(A_given, b_given, lam1, lam2)
        assert np.array_equal(A, A_given) and np.array_equal(b, b_given), "You changed your input."
        assert_optimal(coef, A, b, lam1, lam2, "Check the step for a column of any length.")
        assert not coef[np.abs(coef) < 1e-6].any(), (
            "A coefficient that is dropped must be exactly 0."
        )


# %% test="hidden" points=5
@checker
def test_twin_columns_share_equally():
    rng = np.random.default_rng(30)
    for sign in 1, -1:
        A = rng.normal(size=(15, 3))[:, [0, 0, 1, 2]]
        b = sign * A @ (2, 2, 1, 0) + rng.normal(0, 0.1, 15)
        coef = elastic_net(A.copy(), b.copy(), 1.0, 0.25)
        assert_vector(coef, 4)
        assert abs(coef[0] - coef[1]) < 1e-5, (
            "Equal columns must get equal coefficients. Sweep until nothing moves, however long."
        )
        assert_optimal(coef, A, b, 1.0, 0.25, "Check the step when columns are equal.")


# %% test="hidden" points=3
@checker
def test_an_empty_column_and_a_heavy_penalty():
    A, b = np.array([[0, 2, 1], [0, 1, 3], [0, 1, 1.0]]), np.array([-4, -5, -3.0])
    for lam1 in 0.5, 1000.0:
        try:
            coef = elastic_net(A.copy(), b.copy(), lam1, 0.0)
        except ZeroDivisionError:
            coef = np.full(3, np.nan)
        assert_optimal(
            coef, A, b, lam1, 0.0, "Stop on the absolute change, and skip empty columns."
        )


# %% [markdown]
# ## Question 2. Why twins share
#
# 1. Derive the step that your elastic net takes for one coordinate.
# 2. Two columns of $A$ are equal. Prove that if $\lambda_2 > 0$, their coefficients are equal too.
# 3. What can you say about those two coefficients if $\lambda_2 = 0$?

# %% [markdown] written="twin_columns" points=8
# **Model answer.**
#
# 1. Let $r$ be the residuals with $\theta_j$ set to 0. The cost in $t = \theta_j$ is
#    $(\|a_j\|^2 + \lambda_2)\,t^2 - 2\beta t + \lambda_1|t|$ plus a constant, with
#    $\beta = a_j \cdot r$. Setting the slope to zero on either side of the corner gives
#    $t = \operatorname{sign}(\beta) \max(|\beta| - \lambda_1/2, 0) / (\|a_j\|^2 + \lambda_2)$.
# 2. Suppose that they are $x \ne y$, and replace both by $(x + y)/2$. The residuals do not change.
#    The absolute penalty does not rise, since $|x + y| \le |x| + |y|$. The squared penalty falls by
#    $\lambda_2 (x - y)^2/2 > 0$. So unequal coefficients were not the minimum.
# 3. Only their sum is determined. Every split of it into two parts that do not have opposite signs
#    costs the same, so the minimiser is not unique unless that sum is 0.
#
# **Rubric.** Part 1: the cost in one unknown, 1; both signs and the corner, 2. Part 2: averaging
# the two, 1; the effect on all three terms, 2. Part 3: any split, 1; the condition on the signs, 1.

# %% [markdown]
# ## Finale: two rescues
#
# No marks for this part. First the lecture's clock (a public-domain photograph by Stefan van der
# Walt), now at half size and with your smoothing penalty. Your cross-validation picks its strength
# on three rows.

# %%
photo = blurred_clock()[0][:124].reshape(62, 2, 100, 2).mean(axis=(1, 3))
smear = motion_blur(100, length=19)


def smooth(A, b, lam):
    return smooth_fit(A, b, lam, 1)


lams = np.geomspace(1e-6, 1, 7)
errors = np.mean([cross_validate(smooth, smear, row, lams, 5) for row in photo[15::17]], axis=0)
lam = lams[errors.argmin()]
print(f"Cross-validation chooses λ = {lam:g}.")
figures.show(
    figures.curves(lams, {"held-out pixels": errors}, "λ", "mean squared error", scale="log"),
    alt="The error on held-out pixels falls to a minimum as the penalty grows, and then rises.",
)

sharp = np.array([smooth(smear, row, lam) for row in photo])[:, 9:109]
figures.show(
    figures.pictures({"The photograph": photo, "Your smoothing penalty": sharp}, (-80, 120)),
    alt="The smeared clock, and beside it a round one with a rim and a hand.",
)

# %% [markdown]
# Next we throw away half the pixels of a portrait: the astronaut Eileen Collins, photographed by
# NASA. Each 8 × 8 block is a sum of 64 cosine waves, as in JPEG, but we have only about 32
# equations for their strengths. Ridge believes that all the waves are weak. The elastic net
# believes that most are absent.

# %%
portrait = data.astronaut()[50:178, 160:288].mean(axis=2).reshape(64, 2, 64, 2).mean(axis=(1, 3))
kept = np.random.default_rng(0).random(portrait.shape) < 0.5
waves = idctn(np.eye(64).reshape(64, 8, 8), axes=(1, 2), norm="ortho").reshape(64, 64).T

by_ridge, by_net = np.zeros((2, 64, 64))
for top, left in 8 * np.indices((8, 8)).reshape(2, -1).T:
    block = np.s_[top : top + 8, left : left + 8]
    A, b = waves[kept[block].ravel()], portrait[block][kept[block]]
    intercept, coef = standardised_ridge(A, b, 1.0)
    by_ridge[block] = (intercept + waves @ coef).reshape(8, 8)
    by_net[block] = (b.mean() + waves @ elastic_net(A, b - b.mean(), 20.0, 0.01)).reshape(8, 8)

views = {"What is left": portrait * kept, "Ridge": by_ridge, "Elastic net": by_net}
figures.show(
    figures.pictures(views, (0, 255)), alt="A face with half its pixels black, and two repairs."
)
for name in "Ridge", "Elastic net":
    miss = np.abs(views[name] - portrait)[~kept].mean()
    print(f"{name}: the lost pixels are off by {miss:.0f} grey levels on average.")

# %% [markdown]
# Try `order=2` on the clock. How few pixels can you keep and still see a face?
#
# **When you have finished,** run *Kernel > Restart Kernel and Run All Cells* and look for "Passed"
# under every task. Save, and hand in `hw02_regularization.ipynb` under that name.
