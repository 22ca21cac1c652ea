# %% [markdown]
# # Homework 6: RANSAC
#
# A butterfly is symmetric, but where exactly is its axis? A feature matcher can pair spots on one
# wing with spots on the other, and most of its pairs will be of no use. By the end of this notebook
# your own RANSAC will have found the axis anyway, and will have chosen its settings by
# calculation.
#
# **100 points, two to three hours, after lecture 08.** Each task is marked on its own, so if you
# are stuck, move on.
#
# - Run the cells in order. Replace each `raise NotImplementedError()` with your code, then run the
#   check below it. Hidden tests give the other points, and ask only for what the task states.
# - You may assume valid input. Leave the arrays that you are given unchanged.
# - Use `math`, NumPy and SciPy freely. An answer that calls `robustlib`'s RANSAC or planning
#   functions, or another library's RANSAC, earns nothing; the check will tell you.
# - **Open-book** tasks are in the lecture. Try them from memory first.
#
# | Symbol | In code | Meaning |
# |---|---|---|
# | $m$ | `sample_size` | how many points fix a model |
# | $k$ | `trials` | how many samples are drawn |
# | $\varepsilon$ | `inlier_ratio` | the share of the points that are inliers |
# | $p$ | `confidence` | the chance that at least one sample is *clean*: free of outliers |
# | $\sigma$ | `sigma` | the standard deviation of the noise |
# | $\tau$ | `threshold` | the largest residual of an inlier |

# %% given="setup"
import math

import numpy as np
import scipy.stats  # noqa: F401

import robustlib as rl
from coursekit.checker import Checker, assert_integer, assert_mask, assert_tuple
from robustlib import DegenerateError, figures

checker = Checker(
    rules_out=[
        "robustlib.consensus",
        "skimage.measure.fit.ransac",
        "sklearn.linear_model._ransac",
        "cv2.estimateAffine2D",
        "cv2.estimateAffinePartial2D",
        "cv2.findHomography",
    ]
)

# %% [markdown]
# ## Task 1. How many trials?
#
# Suppose that each point of a sample is an inlier with probability $\varepsilon$, whatever the
# others are. Return, as an `int`, the least $k \ge 1$ for which
#
# $$1 - (1 - \varepsilon^m)^k \ge p.$$
#
# Here $0 < \varepsilon \le 1$ and $0 < p < 1$. The answer must come at once, and be right to six
# digits, even when $\varepsilon^m$ is as small as $10^{-20}$.
#
# <details><summary>Hint: solving for k</summary>
#
# Take logarithms. Both are negative, and dividing by a negative number turns the inequality round.
# One value of $\varepsilon$ needs a line of its own.
#
# </details>
# <details><summary>Hint: tiny chances</summary>
#
# In floating point, `1 - 1e-20` is exactly 1. Look up `math.log1p`.
#
# </details>

# %% task="required_trials" open_book=true
from robustlib.consensus.planning import required_trials  # noqa: E402


# %% test="visible" points=2
@checker
def test_lines_and_homographies():
    trials = required_trials(0.5, 2, 0.99)
    assert_integer(trials, "the number of trials")
    assert trials != 16, "16 trials fall just short of p = 0.99. Round up."
    assert trials == 17, f"ε = 0.5, m = 2 and p = 0.99 need 17 trials, not {trials}."
    trials = required_trials(0.7, 4, 0.99)
    assert trials == 17, f"ε = 0.7 and m = 4 need 17 trials, not {trials}. ε counts the inliers."


# %% test="hidden" points=4
@checker
def test_least_count_that_is_enough():
    rng = np.random.default_rng(61)
    for _ in range(60):
        ratio, size, p = rng.uniform(0.3, 0.98), int(rng.integers(1, 7)), rng.uniform(0.5, 0.9999)
        trials = required_trials(ratio, size, p)
        assert_integer(trials, "the number of trials")
        miss = 1 - ratio**size
        assert miss**trials <= 1 - p, "Too few trials to reach p. Use all of ε, m, p, and round up."
        assert miss ** (trials - 1) > 1 - p, "Fewer trials would reach p. Return the least k."


# %% test="hidden" points=2
@checker
def test_extreme_inlier_ratios():
    try:
        certain = required_trials(1.0, 4, 0.999)
    except (ValueError, ArithmeticError):
        certain = None
    assert certain == 1, "With ε = 1 the first sample is clean, so k = 1. Avoid log(0)."
    for ratio, size in (0.02, 8), (0.01, 10):
        try:
            clean_samples = required_trials(ratio, size, 0.95) * ratio**size
        except (ValueError, ArithmeticError):
            clean_samples = math.nan
        assert math.isclose(math.exp(-clean_samples), 0.05, rel_tol=1e-5), (
            "The count is inaccurate for tiny εᵐ, where 1 − εᵐ rounds towards 1. Use log1p."
        )


# %% [markdown]
# ## Task 2. A threshold from the noise
#
# An inlier's error has $d$ independent Gaussian components, each with mean 0 and standard deviation
# $\sigma$, and its residual is the *length* of that error. For the distance from a line $d = 1$;
# for a match between two images $d = 2$; for a point in space $d = 3$.
#
# Return the $\tau$ for which an inlier's residual is at most $\tau$ with probability `coverage`,
# to six digits, for any $d \ge 1$ and any coverage between 0 and 1.
#
# <details><summary>Hint: which distribution?</summary>
#
# A sum of $d$ squared standard Gaussians has the chi-squared distribution with $d$ degrees of
# freedom. What must you do to the residual to make it such a sum?
#
# </details>
# <details><summary>Hint: from a probability to a value</summary>
#
# Each distribution in `scipy.stats` has `cdf`, from a value to the probability of lying below it,
# and `ppf`, which goes back.
#
# </details>

# %% task="noise_threshold"
from robustlib.consensus.planning import noise_threshold  # noqa: E402


# %% test="visible" points=2
@checker
def test_familiar_thresholds():
    for dimensions, wanted in (1, 1.960), (2, 2.448):
        tau = noise_threshold(1.0, dimensions, 0.95)
        assert isinstance(tau, float), f"Return τ as a float, not as {type(tau).__name__}."
        assert abs(tau - wanted**2) > 0.01, "That is τ². Residuals are unsquared: take the root."
        assert abs(tau - wanted) < 0.001, (
            f"For σ = 1, d = {dimensions} and 95%, τ is {wanted:.3f}, not {tau:.3f}. "
            "The residual is the length of an error with d components, of either sign."
        )


# %% test="hidden" points=3
@checker
def test_scales_with_the_noise():
    for sigma in 0.003, 0.4, 25.0:
        for dimensions in 1, 2:
            tau = noise_threshold(sigma, dimensions, 0.95)
            unit = noise_threshold(1.0, dimensions, 0.95)
            assert 1.5 < unit < 3, "At σ = 1 and 95%, τ is about 2 when d is 1 or 2."
            assert math.isclose(tau, sigma * unit, rel_tol=1e-5), (
                "Doubling σ must double τ: σ is a standard deviation, not a variance."
            )


# %% test="hidden" points=5
@checker
def test_keeps_the_share_asked_for():
    from scipy.special import gammainc

    rng = np.random.default_rng(62)
    for dimensions in [1, 2, 3, 4, 9] * 4:
        coverage = rng.uniform(0.3, 0.999)
        tau = noise_threshold(1.0, dimensions, coverage)
        kept = gammainc(dimensions / 2, tau**2 / 2)  # the Gaussian's mass in a ball of radius τ
        assert tau > 0 and abs(kept - coverage) < 1e-5, (
            "Your τ keeps another share of the inliers than `coverage`. It must follow both the "
            "coverage and d: (τ/σ)² is a quantile of the chi-squared distribution."
        )


# %% [markdown]
# ## Task 3. The exact number of trials
#
# A real sample never holds the same point twice, so its points are not independent as Task 1
# supposed. There are $n$ points, of which $I$ are inliers, with $m \le I \le n$. Each sample is a
# set of $m$ different points, all sets being equally likely, and the samples are independent of
# one another.
#
# Return, as an `int`, the least $k \ge 1$ that gives at least one clean sample with probability
# $p$ or more. It must work for $n$ up to a million and $m$ up to 8.
#
# <details><summary>Hint: one sample</summary>
#
# Draw the points one by one. The first is an inlier with probability $I/n$. Given that it was, how
# many inliers are left, and among how many points?
#
# </details>
# <details><summary>Hint: many samples</summary>
#
# Only the chance of one clean sample has changed. From there on, argue as in Task 1, but write it
# out again, so that a slip there cannot cost you points here.
#
# </details>

# %% task="exact_trials"
from robustlib.consensus.planning import exact_trials  # noqa: E402


# %% test="visible" points=3
@checker
def test_twenty_points():
    trials = exact_trials(10, 20, 4, 0.99)
    assert_integer(trials, "the number of trials")
    assert trials != 72, "72 is Task 1's count. Each inlier drawn leaves one fewer to draw."
    assert trials != 103, "103 trials fall just short of p = 0.99. Round up."
    assert trials == 104, (
        f"I = 10, n = 20, m = 4 and p = 0.99 need 104 trials, not {trials}. "
        "Both the inliers and the points become fewer with each draw."
    )


# %% test="hidden" points=6
@checker
def test_agrees_with_counting_every_sample():
    from itertools import combinations

    rng = np.random.default_rng(63)
    for _ in range(30):
        count, size, p = int(rng.integers(7, 13)), int(rng.integers(1, 5)), rng.uniform(0.5, 0.999)
        good = int(rng.integers(size, count))
        miss = np.mean([sample[-1] >= good for sample in combinations(range(count), size)])
        trials = exact_trials(good, count, size, p)
        assert_integer(trials, "the number of trials")
        assert miss**trials <= 1 - p, "Too few trials. Draw without replacement, and round up."
        assert miss ** (trials - 1) > 1 - p, "Too many trials. Check the chance of a clean sample."


# %% test="hidden" points=3
@checker
def test_no_outliers_and_many_points():
    try:
        certain = exact_trials(30, 30, 4, 0.99)
    except (ValueError, ArithmeticError):
        certain = None
    assert certain == 1, "With I = n the first sample is clean, so k = 1. Avoid log(0)."
    for good, size in (400_000, 8), (3_000, 8), (20_000, 3):
        try:
            clean_samples = exact_trials(good, 10**6, size, 0.95) * (good / 10**6) ** size
        except (ValueError, ArithmeticError):
            clean_samples = math.nan
        assert 2.99 < clean_samples < 3.05, (
            "Among a million points the count should be close to Task 1's. Avoid products that "
            "overflow, and use log1p for a tiny chance."
        )


# %% [markdown]
# ## Question 1. What does the formula promise?
#
# A classmate has 20 matches, of which 10 are right. They run Task 1's 72 trials with $m = 4$ and
# say: "so my homography is accurate with probability 99%."
#
# 1. Prove that Task 3's count is never below Task 1's, when $\varepsilon = I/n$.
# 2. What is the true chance that their 72 trials include a clean sample?
# 3. Why might the homography be poor even after a clean sample? Name one remedy.

# %% [markdown] written="formula_promise" points=8
# **Model answer.**
#
# 1. A sample is clean with probability $q = \prod_{j=0}^{m-1} (I-j)/(n-j)$. Since $I \le n$, we
#    have $n(I-j) \le I(n-j)$, so each factor is at most $I/n$ and $q \le \varepsilon^m$. Any $k$
#    with $(1-q)^k \le 1-p$ therefore has $(1-\varepsilon^m)^k \le 1-p$ too, so the least $k$ for
#    $q$ is no smaller than the least for $\varepsilon^m$.
# 2. $q = 210/4845 = 0.0433$, and $1 - (1-q)^{72} = 95.9\%$.
# 3. Inliers are noisy, and four of them that lie close together or nearly in line give a model that
#    is far off elsewhere. Refitting to the whole consensus by least squares averages the noise out.
#
# **Rubric.** Part 1: the product, 1; the bound on each factor, 2; from chances to counts, 1.
# Part 2: 95.9%, 2 (1 for the right method). Part 3: noise or a near-degenerate sample, 1; a
# refit, local optimisation or more trials, 1.

# %% [markdown]
# ## Task 4. The RANSAC loop
#
# Write the loop for any model. You are given two functions: `fit(rows)` returns the model through
# some rows of `points`, and `residuals(model, points)` returns one distance for each row, which may
# be negative. Run exactly `trials` trials. In each:
#
# 1. Draw `sample_size` *different* rows at random, using `rng` and no other source of chance.
# 2. Call `fit` on them, once. If it raises `DegenerateError`, that trial is used up.
# 3. Find the model's consensus: the points with $|r| \le \tau$.
#
# Return the largest consensus as a boolean array of shape `(n,)`, all `False` if no sample gave a
# model. Any of several equally large ones will do. Do not refit.
#
# <details><summary>Hint: drawing a sample</summary>
#
# `rng.choice` can draw row numbers. Read what its argument `replace` does by default.
#
# </details>
# <details><summary>Hint: what to remember</summary>
#
# One mask is enough: the best so far. Start it empty, and the case of no model looks after itself.
#
# </details>

# %% task="largest_consensus" open_book=true
from robustlib.consensus.textbook import largest_consensus  # noqa: E402

# %% [markdown]
# To watch your loop at work, the checks give it a stand-in for a model, whose luck is fixed in
# advance. Run this cell; you need not study it.


# %% given="scripted_model"
class ScriptedModel:
    """Whatever is drawn, trial j has `counts[j]` inliers at τ = 1, or is degenerate for None.

    The last count repeats for ever. There are 40 points, and every sample is kept in `samples`.
    """

    def __init__(self, *counts):
        self.counts, self.samples = counts, []
        self.points = np.arange(80.0).reshape(40, 2)

    def fit(self, rows):
        self.samples.append(np.array(rows))
        assert len(self.samples) <= 1000, "Your loop is still running after 1000 trials."
        count = self.counts[min(len(self.samples), len(self.counts)) - 1]
        if count is None:
            raise DegenerateError("this sample gives no model, so catch this error and go on")
        return count

    def residuals(self, model, points):
        rank = np.asarray(points)[:, 0] // 2
        return np.where(rank < model, 0.5, 3.0) * (-1) ** rank

    def run(self, loop, *settings, seed=0):
        """Call a loop with m = 3, τ = 1 and its further settings."""
        rng = np.random.default_rng(seed)
        return loop(self.fit, self.residuals, self.points, 3, 1.0, *settings, rng)


# %% test="visible" points=3
@checker
def test_keeps_the_best_of_five_trials():
    model = ScriptedModel(6, None, 20, 9, 12)
    inliers = model.run(largest_consensus, 5)
    assert_mask(inliers, 40)
    assert len(model.samples) == 5, f"5 trials should call fit 5 times, not {len(model.samples)}."
    assert inliers.sum() <= 20, "Outliers got in. Residuals may be negative: compare |r| with τ."
    assert inliers.sum() == 20, "Return the largest consensus of all, not the first or the last."


# %% test="hidden" points=4
@checker
def test_draws_fair_samples():
    runs = [ScriptedModel(10) for _ in range(3)]
    for model, seed in zip(runs, (1, 1, 2), strict=True):
        model.run(largest_consensus, 300, seed=seed)
        assert np.array_equal(model.points, ScriptedModel().points), "Leave `points` unchanged."
        assert all(rows.shape == (3, 2) for rows in model.samples), (
            "Give fit `sample_size` rows of `points`, and do not refit."
        )
    first, again, other = ([frozenset(rows[:, 0]) for rows in run.samples] for run in runs)
    assert all(len(rows) == 3 for rows in first), "A sample holds a point twice: see `replace`."
    assert len(set(first)) > 250, "The same samples keep coming. Draw afresh in each trial."
    assert len(set().union(*first, *other)) == 40, "Some point is never drawn. Check the range."
    assert first == again and first != other, "Draw with `rng`, and with no other generator."


# %% test="hidden" points=4
@checker
def test_applies_the_threshold():
    for seed, tau in enumerate([0.25, 2.0, 16.0]):
        rng = np.random.default_rng(seed)
        steps = rng.permutation([0, 0.5, -0.5, 0.9, -0.9, 1, -1, 1.1, -1.1, 3, -3, 50, -50])
        points = np.column_stack([tau * steps, np.arange(13)])
        inliers = largest_consensus(np.mean, lambda _, rows: rows[:, 0], points, 2, tau, 4, rng)
        assert_mask(inliers, 13)
        assert not inliers[abs(steps) > 1].any(), "Outliers got in. Compare |r|, unsquared, with τ."
        assert inliers[abs(steps) < 1].all(), "Inliers were lost. Compare |r|, unsquared, with τ."
        assert inliers[abs(steps) == 1].all(), "A point at exactly |r| = τ is an inlier: use ≤."


# %% test="hidden" points=4
@checker
def test_survives_degenerate_samples():
    for counts, best in ((None, None, 7, None, 31), 31), ((25, None, 4), 25), ((None,), 0):
        model = ScriptedModel(*counts)
        inliers = model.run(largest_consensus, 5)
        assert len(model.samples) == 5, "A degenerate sample uses up one trial; then go on."
        assert inliers is not None, "If no sample gives a model, return a mask that is all False."
        assert_mask(inliers, 40)
        assert np.array_equal(inliers, np.arange(40) < best), "Return the largest consensus seen."


# %% [markdown]
# ## Task 5. Knowing when to stop
#
# To plan the trials you need the number of inliers, which is what RANSAC is meant to find out. The
# way round is to plan as you go: the best consensus so far is a cautious estimate.
#
# The trials are those of Task 4. You are also given `trials_needed(inlier_count)`, which returns
# the number of trials *in total* that so many inliers call for, and never rises with the count.
#
# 1. The budget starts at `max_trials`.
# 2. When a consensus is the largest so far, and has at least `sample_size` points, the budget
#    becomes `trials_needed` of its size, but never more than `max_trials`. Do not call
#    `trials_needed` for a smaller consensus: no clean sample could be drawn from it.
# 3. Stop as soon as the trials made, degenerate ones included, reach or exceed the budget.
#
# Return `(inliers, trials)`: the mask of the largest consensus as in Task 4, and the number of
# trials made, as an `int`.
#
# <details><summary>Hint: which kind of loop?</summary>
#
# `for _ in range(budget)` reads `budget` once, before the first trial.
#
# </details>
# <details><summary>Hint: a late stroke of luck</summary>
#
# If trial 9 finds a consensus that calls for 4 trials, stop there and then. You have made 9.
#
# </details>


# %% task="adaptive_consensus"
def adaptive_consensus(
    fit, residuals, points, sample_size, threshold, trials_needed, max_trials, rng
):
    """Return the mask of the largest consensus, and how many trials it took to be sure of it."""
    best = np.zeros(len(points), dtype=bool)
    made, budget = 0, max_trials
    while made < budget:
        made += 1
        try:
            model = fit(rng.choice(points, size=sample_size, replace=False))
        except DegenerateError:
            continue
        agree = np.abs(residuals(model, points)) <= threshold
        if agree.sum() > best.sum():
            best = agree
            if best.sum() >= sample_size:
                budget = min(trials_needed(int(best.sum())), max_trials)
    return best, made


# %% test="visible" points=3
@checker
def test_stops_when_the_budget_is_spent():
    # 5 inliers call for 24 trials. The third trial finds 20, which call for only 6.
    model = ScriptedModel(5, 4, 20, 10)
    result = model.run(adaptive_consensus, lambda count: 120 // count, 100)
    assert_tuple(result, "inliers", "trials")
    inliers, trials = result
    assert_mask(inliers, 40)
    assert_integer(trials, "the number of trials")
    made = len(model.samples)
    assert made != 9, "trials_needed gives the total, not the number of further trials."
    assert made != 12, "Set the budget from the best consensus so far, not from the latest."
    assert made == 6, f"The budget falls to 6 trials, but your loop made {made}."
    assert trials == 6, f"Your loop made 6 trials, but reports {trials}."
    assert inliers.sum() == 20, "Return the largest consensus, of the points with |r| ≤ τ."


# %% test="hidden" points=6
@checker
def test_follows_the_best_consensus():
    for counts, wanted in [
        ((40,), 2),
        ((8, 5), 10),
        ((4, 10, 6, 16, 3), 5),
        ((4, 4, 4, 4, 4, 4, 30, 35), 7),
        ((4, 4, 4, 20, 39), 4),
    ]:
        model = ScriptedModel(*counts)
        inliers, trials = model.run(adaptive_consensus, lambda count: 80 // count, 60)
        assert len(model.samples) == wanted, (
            "Stop as soon as the trials made reach or pass the total that the best consensus needs."
        )
        assert trials == wanted, "Report the trials made, which can be more than the budget."
        assert np.array_equal(inliers, np.arange(40) < max(counts[:wanted])), (
            "Return the largest consensus of the trials made."
        )


# %% test="hidden" points=5
@checker
def test_copes_with_hopeless_data():
    def trials_needed(count):
        assert count >= 3, "Call trials_needed only with a count of at least `sample_size`."
        return 90 // count

    for counts, wanted, best in [
        ((4,), 15, 4),
        ((1, 2, 0), 15, 2),
        ((None,), 15, 0),
        ((None, 18, None), 5, 18),
    ]:
        model = ScriptedModel(*counts)
        inliers, trials = model.run(adaptive_consensus, trials_needed, 15)
        assert len(model.samples) <= 15, "Never make more than max_trials, degenerate or not."
        assert trials == len(model.samples) == wanted, "Count every trial, degenerate ones too."
        assert_mask(inliers, 40)
        assert inliers.sum() == best, "Return the largest consensus, however small it is."
    model = ScriptedModel(3)
    model.run(adaptive_consensus, trials_needed, 50)
    assert len(model.samples) == 30, "A consensus of exactly `sample_size` points sets the budget."


# %% test="hidden" points=3
@checker
def test_finds_a_line_among_outliers():
    def fit(rows):
        assert len(np.unique(rows, axis=0)) == len(rows) == 2, "Give fit two different points."
        return np.polyfit(*np.transpose(rows), 1)

    def residuals(line, rows):
        return rows[:, 1] - np.polyval(line, rows[:, 0])

    for seed in range(4):
        rng = np.random.default_rng(seed)
        x, truth = np.arange(12.0), rng.permutation(12) < 8
        points = np.column_stack([x, 2 * x + np.where(truth, 0, rng.uniform(0.1, 0.3, 12))])
        inliers, _ = adaptive_consensus(
            fit, residuals, points, 2, 0.001, lambda count: 400 // count, 500, rng
        )
        assert np.array_equal(inliers, truth), (
            "A plain line was missed. Draw afresh in each trial, and compare |r| with τ."
        )


# %% [markdown]
# ## Task 6. A whole RANSAC for mirror symmetry
#
# Now a model that the library does not have. A **mirror** is a line $\mathbf n \cdot x + c
# = 0$ with $\|\mathbf n\| = 1$. It sends a point $a$ to
#
# $$M(a) = a - 2\,(\mathbf n \cdot a + c)\,\mathbf n,$$
#
# which `reflect` below computes. The data are matches from $a_i$ (`src`) to $b_i$
# (`dst`), two float arrays of shape `(n, 2)`. A match's residual is $\|M(a_i) -
# b_i\|$.
#
# 1. **Sample.** One match fixes a mirror, so $m = 1$. Draw `trials` matches with `rng`. A match
#    with $a = b$ is degenerate as a sample, though it can be an inlier. You may
#    assume that some sample is not degenerate.
# 2. **Score.** Keep the largest consensus: the matches with a residual of at most $\tau$.
# 3. **Refit**, once, to that consensus by least squares. Let $d_i = b_i -
#    a_i$, and let $u_i$ be the midpoints of its matches, with mean $\bar{u}$. Then
#    $\mathbf n$ is the eigenvector with the *smallest* eigenvalue of
#    $$S = 4 \sum_i (u_i - \bar{u})(u_i - \bar{u})^\top - \sum_i
#    d_i d_i^\top,$$
#    and $c = -\mathbf n \cdot \bar{u}$. Question 2 asks you why.
# 4. **Report** `(normal, offset, inliers)`: $\mathbf n$ with shape `(2,)` and either sign, $c$, and
#    the boolean mask, of shape `(n,)`, of the inliers *of the refitted mirror*.
#
# Write it without your earlier tasks. Helper functions of your own are welcome.
#
# <details><summary>Hint: the mirror of one match</summary>
#
# Draw a point and its image. Where does the mirror cross the segment between them, and at what
# angle?
#
# </details>
# <details><summary>Hint: the refit in NumPy</summary>
#
# If the rows of `D` are the $d_i$, then `D.T @ D` is $\sum_i d_i d_i^\top$.
# `np.linalg.eigh` sorts the eigenvalues upwards, and returns the eigenvectors as *columns*.
#
# </details>


# %% given="mirror_tools"
def reflect(points, normal, offset):
    """Return the mirror images of (n, 2) points."""
    return points - 2 * np.outer(points @ normal + offset, normal)


def mirror_matches(degrees, inlier_count, outlier_count, sigma, rng):
    """Make up src, dst and the true inlier mask, for a mirror whose normal has this angle."""
    normal = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
    count = inlier_count + outlier_count
    truth = rng.permutation(count) < inlier_count
    src = rng.uniform(0, 400, (count, 2))
    dst = reflect(src, normal, -normal @ (230, 180)) + rng.normal(0, sigma, (count, 2))
    slips = rng.uniform(30, 150, (count, 2)) * rng.choice([-1, 1], (count, 2))
    dst[~truth] += slips[~truth]
    return src, dst, truth


def assert_mirror(result, count):
    """Require a unit normal, an offset, and a mask for `count` matches."""
    assert_tuple(result, "normal", "offset", "inliers")
    normal, offset, inliers = result
    assert np.shape(normal) == (2,), "Return the normal with shape (2,)."
    assert np.ndim(offset) == 0, "Return the offset as one number."
    assert np.isfinite(normal).all(), "The normal is not finite. Skip samples with a = b."
    assert abs(np.linalg.norm(normal) - 1) < 1e-6, "The normal must have length 1."
    assert_mask(inliers, count)


# %% task="find_mirror"
def find_mirror(src, dst, threshold, trials, rng):
    """Return the normal, offset and inlier mask of the mirror that the most matches agree with."""

    def consensus(normal, offset):
        return np.linalg.norm(reflect(src, normal, offset) - dst, axis=1) <= threshold

    steps, middles = dst - src, (src + dst) / 2
    best = np.zeros(len(src), dtype=bool)
    for row in rng.integers(len(src), size=trials):
        if not steps[row].any():
            continue
        normal = steps[row] / np.linalg.norm(steps[row])
        agree = consensus(normal, -normal @ middles[row])
        if agree.sum() > best.sum():
            best = agree

    centre = middles[best].mean(axis=0)
    spread = middles[best] - centre
    normal = np.linalg.eigh(4 * spread.T @ spread - steps[best].T @ steps[best])[1][:, 0]
    offset = float(-normal @ centre)
    return normal, offset, consensus(normal, offset)


# %% test="visible" points=4
@checker
def test_finds_a_slanted_mirror():
    rng = np.random.default_rng(0)
    src, dst, truth = mirror_matches(30, 20, 20, 0.0, rng)
    result = find_mirror(src, dst, 2.0, 100, rng)
    assert_mirror(result, 40)
    normal, offset, inliers = result
    assert abs(np.dot(normal, [-0.5, 0.866])) < 0.99, (
        "Your normal runs along the mirror. Take the eigenvector of the smallest eigenvalue."
    )
    assert abs(np.dot(normal, [0.866, 0.5])) > 0.999, (
        "The normal should be ±(0.866, 0.5). A sample's mirror bisects its match at a right angle, "
        "and eigh returns eigenvectors as columns."
    )
    assert np.allclose(reflect(src, normal, offset)[truth], dst[truth], atol=0.01), (
        "The direction is right, but the mirror is misplaced. Check the sign: c = −n · ū."
    )
    assert np.array_equal(inliers, truth), "The mirror is right, but the mask is not its inliers."


# %% test="hidden" points=5
@checker
def test_any_direction_and_few_inliers():
    rng = np.random.default_rng(64)
    for degrees, good, bad, trials in (0, 30, 30, 80), (90, 30, 30, 80), (125, 6, 194, 900):
        src, dst, truth = mirror_matches(degrees, good, bad, 0.0, rng)
        result = find_mirror(src.copy(), dst.copy(), 0.5, trials, rng)
        assert_mirror(result, good + bad)
        assert np.allclose(reflect(src, *result[:2])[truth], dst[truth], atol=0.01), (
            "The mirror was missed. It may have any direction, and inliers may be rare: "
            "use all the trials, one match in each, and keep the largest consensus."
        )
        assert np.array_equal(result[2], truth), "The mask must mark the mirror's inliers."


# %% test="hidden" points=6
@checker
def test_refits_by_least_squares():
    rng = np.random.default_rng(65)
    for degrees in 20, 75, 110, 160:
        src, dst, truth = mirror_matches(degrees, 25, 15, 0.05, rng)
        result = find_mirror(src, dst, 3.0, 80, rng)
        assert_mirror(result, 40)
        angle, offset = math.atan2(result[0][1], result[0][0]), result[1]
        costs = []
        for turn, shift in (0, 0), (2e-6, 0), (-2e-6, 0), (0, 2e-4), (0, -2e-4):
            normal = np.array([math.cos(angle + turn), math.sin(angle + turn)])
            costs.append(np.sum((reflect(src, normal, offset + shift) - dst)[truth] ** 2))
        assert costs[0] < 1 and costs[0] == min(costs), (
            "A nearby mirror fits the inliers better. Refit to the whole consensus (step 3), "
            "with the midpoints centred and both terms of S."
        )


# %% test="hidden" points=4
@checker
def test_mask_belongs_to_the_returned_mirror():
    rng = np.random.default_rng(66)
    for degrees, tau in (40, 3.0), (100, 0.2), (170, 8.0):
        src, dst, _ = mirror_matches(degrees, 150, 50, tau / 2, rng)
        result = find_mirror(src, dst, tau, 100, rng)
        assert_mirror(result, 200)
        distances = np.linalg.norm(reflect(src, *result[:2]) - dst, axis=1)
        assert np.array_equal(result[2], distances <= tau), (
            "The mask is not that of the mirror you return. Compute it again after the refit, "
            "comparing the unsquared distance ‖M(a) − b‖ with τ."
        )
        assert result[2].sum() > 50, "The mirror was missed on noisy matches. Check steps 2 and 3."


# %% test="hidden" points=3
@checker
def test_points_matched_to_themselves():
    rng = np.random.default_rng(67)
    turns = np.radians(np.arange(0, 360, 18))  # on a circle, so that no mirror holds three of them
    elsewhere = (900, 700) + 100 * np.column_stack([np.cos(turns), np.sin(turns)])
    for degrees in 10, 55, 160:
        src, dst, truth = mirror_matches(degrees, 12, 10, 0.0, rng)
        on_mirror = (src + dst)[truth][:4] / 2
        src, dst = np.vstack([elsewhere, on_mirror, src]), np.vstack([elsewhere, on_mirror, dst])
        result = find_mirror(src, dst, 0.5, 120, rng)
        assert_mirror(result, 46)
        assert np.array_equal(result[2], [False] * 20 + [True] * 4 + list(truth)), (
            "A match with a = b fixes no mirror, so skip it as a sample. "
            "It is still an inlier if it lies on the mirror."
        )


# %% [markdown]
# ## Question 2. Why that eigenvector?
#
# Show that step 3 of Task 6 minimises $\sum_i \|M(a_i) - b_i\|^2$ over $c$ and unit
# vectors $\mathbf n$. Then say in a sentence what each of the two terms of $S$ asks of the mirror.
#
# <details><summary>Hint</summary>
#
# Split $M(a_i) - b_i$ into its components along $\mathbf n$ and along the mirror.
# Only one of them depends on $c$.
#
# </details>

# %% [markdown] written="mirror_derivation" points=8
# **Model answer.** Let $t$ be a unit vector along the mirror, and $e_i =
# M(a_i) - b_i$. Then $\mathbf n \cdot e_i = -2(\mathbf n \cdot u_i + c)$ and
# $t \cdot e_i = -t \cdot d_i$, whose square is $\|d_i\|^2 -
# (\mathbf n \cdot d_i)^2$. The cost is therefore
#
# $$4 \sum_i (\mathbf n \cdot u_i + c)^2 - \sum_i (\mathbf n \cdot d_i)^2 + \sum_i
# \|d_i\|^2.$$
#
# Its derivative in $c$ vanishes at $c = -\mathbf n \cdot \bar{u}$. What remains is
# $\mathbf n^\top S \mathbf n$ plus a constant, which over unit vectors is least at the eigenvector
# of the smallest eigenvalue. The first term asks the mirror to pass through the midpoints; the
# second asks it to be perpendicular to the matches.
#
# **Rubric.** The two components, 3. The best $c$, 2. The quadratic form and its minimiser, 2. The
# meaning of both terms, 1.

# %% [markdown]
# ## Finale: the axis of a butterfly
#
# No points here, only the reward. Matching the photograph with a flipped copy of itself pairs each
# spot with one that looks like its mirror image. (The photograph comes with Peter Corke's
# `mvtb-data` package.)
#
# First a rough look. The midpoints of the right matches lie on the axis, so your adaptive loop can
# find it as a plain line, with a threshold from Task 2 and a budget from Task 3.

# %%
photo = rl.datasets.photograph("butterfly.jpg")
matches = rl.images.match(photo, photo[:, ::-1], ratio=0.9)
src, dst = matches.src, matches.dst * (-1, 1) + (photo.shape[1] - 1, 0)  # undo the flip
midpoints = (src + dst) / 2
sigma = 3.0  # pixels: a guess, which allows for wings that are not quite alike

on_line, trials = adaptive_consensus(
    rl.Line.fit,
    rl.Line.residuals,
    midpoints,
    2,
    noise_threshold(sigma / 2, 1, 0.95),  # a midpoint moves half as far as one end does
    lambda count: exact_trials(count, len(midpoints), 2, 0.999),
    10_000,
    np.random.default_rng(0),
)
print(f"{on_line.sum()} of {len(src)} midpoints line up. Your loop stopped after {trials} trials.")

figure, (axes,) = figures.photographs([photo // 2 + 127], height=5)
figures.draw_consensus(axes, midpoints, on_line)
figures.legend(figure)
figures.show(figure, alt="A butterfly. The midpoints that line up run along its body.")

# %% [markdown]
# A line uses only the midpoints. A mirror also asks that each match cross it at a right angle,
# which is a stricter test. Once you have the mirror, you can replace one side of the picture by the
# reflection of the other. If your axis is right, the result still looks like a butterfly.

# %%
trials = required_trials(0.05, 1, 0.999)  # enough even if only one match in 20 is right
threshold = noise_threshold(sigma, 2, 0.95)
normal, offset, inliers = find_mirror(src, dst, threshold, trials, np.random.default_rng(0))
print(f"{inliers.sum()} of {len(src)} matches agree with the mirror, to {threshold:.1f} pixels.")

height, width = photo.shape[:2]
pixels = np.indices((width, height)).reshape(2, -1).T
far_side = pixels[pixels @ normal + offset > 0]
x, y = reflect(far_side, normal, offset).round().clip(0, (width - 1, height - 1)).astype(int).T
symmetric = photo.copy()
symmetric[far_side[:, 1], far_side[:, 0]] = photo[y, x]

figure, (left, right) = figures.photographs([photo // 2 + 127, symmetric], height=3.3)
gaps = np.full(src.shape, np.nan)  # a curve breaks at NaN, so one curve can draw every match
x, y = np.stack([src, dst, gaps], axis=1)[inliers].reshape(-1, 2).T
figures.draw_curve(left, x, y, figures.INLIER, linewidth=0.6)
figures.draw_line(left, rl.Line(normal, offset), figures.ESTIMATE, label="your mirror")
left.set_title("The matches that agree")
right.set_title("One side, reflected")
figures.legend(figure)
figures.show(figure, alt="Matches join the two wings. Beside it, a perfectly symmetric butterfly.")

# %% [markdown]
# Try `"eiffel-1.png"`, or a face or a façade of your own, photographed straight on. What happens to
# the consensus if you halve `sigma`?
#
# **Before you hand in:** choose *Kernel > Restart Kernel and Run All Cells*, see that each check
# says "Passed", and save. Hand in this file under its own name, `hw06_ransac.ipynb`.
