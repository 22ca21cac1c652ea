# %% [markdown]
# # Homework 5: M-estimators
#
# A page was photographed in uneven light, and the paper on one side came out about as dark as
# the ink on the other. To even it out, you need to know how bright the bare paper is everywhere.
# That is a regression in which every letter is an outlier. At the end of this notebook you will
# solve it three ways, with a scale, a loop and a loss that are all your own.
#
# **100 points, two to three hours, after lecture 07.** The tasks are marked separately, and none
# calls another.
#
# - Write your code where it says `raise NotImplementedError()`. The check under each task runs at
#   once. Hidden tests award the other points, for things that the task spells out.
# - All input is valid and finite. Do not modify the arrays that you receive.
# - NumPy and SciPy are allowed, and so is `np.linalg.lstsq`. Ready-made robust tools are not: an
#   answer that calls `robustlib`'s losses, scales or estimators, those of statsmodels or
#   scikit-learn, or SciPy's `least_squares` or `median_abs_deviation`, earns nothing.
# - Tasks 1 and 2 are **open-book**: the lecture runs them.
#
# As in the lecture, $r$ is a residual, $\sigma$ the scale and $u = r/\sigma$. A loss $\rho$ has the
# pull $\psi = \rho'$ and the weight $w = \psi(u)/u$.
#
# Tasks 5 and 6 fit any **linear model**. Row $i$ of an `(n, m)` matrix `A` describes point $i$, and
# the residuals of the coefficients $\theta$ are `b - A @ theta`. For a line, that row is $(1,
# x_i)$, `b` holds the $y_i$, and $\theta$ is the intercept and then the slope.

# %% given="setup"
import math

import numpy as np
import skimage.data

import robustlib as rl
from coursekit.checker import Checker, assert_integer, assert_mask, assert_tuple
from robustlib import checks, figures  # noqa: F401, RUF100
from robustlib.robust.scale import MEDIAN_OF_GAUSSIAN  # noqa: F401, RUF100

checker = Checker(
    rules_out=[
        "robustlib.robust",
        "scipy.optimize._lsq.least_squares.least_squares",
        "scipy.stats._stats_py.median_abs_deviation",
        "sklearn.linear_model._huber",
        "sklearn.linear_model._ransac",
        "sklearn.linear_model._theil_sen",
        "statsmodels.robust",
    ]
)

# %% [markdown]
# ## Task 1. The size of an ordinary error
#
# Return the MAD scale of $n \ge 1$ residuals, as a `float`:
#
# $$\hat\sigma = \frac{\operatorname{median}_i |r_i|}{0.6745}.$$
#
# Measure the residuals from zero, where the model is, and not from their own median. A model that
# misses every point by 5 should not be told that its errors are small.
#
# <details><summary>Hint</summary>
#
# `np.median` knows what to do with an even count. Does the absolute value go inside it or outside?
#
# </details>

# %% task="mad_scale" open_book=true
from robustlib.robust.scale import mad_scale  # noqa: E402


# %% test="visible" points=2
@checker
def test_ignores_a_wild_residual():
    scale = mad_scale(np.array([1.0, -2, 3, -4, 900]))
    assert isinstance(scale, float), f"Return the scale as a float, not {type(scale).__name__}."
    assert scale < 100, "The wild residual got in. Use a median, not a mean."
    assert math.isclose(scale, 3 / 0.6745, rel_tol=1e-3), (
        f"The sizes 1, 2, 3, 4, 900 have median 3, which gives 4.448, not {scale:.3f}. "
        "Take absolute values first, and divide by 0.6745."
    )


# %% test="hidden" points=4
@checker
def test_splits_the_sizes_in_half():
    rng = np.random.default_rng(51)
    for count, centre in (1, 0), (7, 0), (31, 40), (2, 0), (20, -9):
        r = centre + rng.standard_cauchy(count)
        middle = np.sort(np.abs(r))[[(count - 1) // 2, count // 2]]
        assert math.isclose(0.6745 * mad_scale(r), middle.mean(), rel_tol=1e-3), (
            "Measure from zero, not from the residuals' own median. "
            "With an even count, the median is the mean of the middle two."
        )


# %% [markdown]
# ## Task 2. The reweighting loop
#
# Write IRLS for any model and any loss. You get a first `model`, and four functions:
#
# | Function | Returns |
# |---|---|
# | `residuals(model)` | the residuals $r$, of shape `(n,)` |
# | `estimate_scale(r)` | $\sigma > 0$ |
# | `weigh(u)` | the weights $w$ of scaled residuals |
# | `fit(weights)` | the weighted least-squares model |
#
# In each round, take the scale and the weights from the current model's residuals, and call `fit`
# once. If that moves the residuals from $r$ to $r'$, the loop has **converged** when
#
# $$\sqrt{\frac1n \sum_i w_i\,(r'_i - r_i)^2} \le \texttt{tolerance} \cdot \sigma +
# \texttt{rounding},$$
#
# with this round's $w$ and $\sigma$. Stop then, or after `max_iterations` rounds. Return `(model,
# fits, converged)`: the latest model, the number of calls to `fit`, and a `bool`.
#
# <details><summary>Hint: who takes the square root?</summary>
#
# `fit` does. Hand it the weights as they are.
#
# </details>
# <details><summary>Hint: two ways out</summary>
#
# Return from inside the loop when the test passes, and after the loop when it never did. Converging
# in the very last round still counts.
#
# </details>

# %% task="reweight" open_book=true
from robustlib.robust.reweighting import reweight  # noqa: E402


# %% test="visible" points=3
@checker
def test_six_readings():
    readings = np.array([9.8, 10.3, 9.6, 10.1, 10.2, 22.0])
    functions = (
        lambda weights: np.average(readings, weights=weights),
        lambda length: readings - length,
        lambda u: 1 / (1 + u**2),
        lambda r: 0.5,
    )
    result = reweight(*functions, 12.0, 1)
    assert_tuple(result, "model", "fits", "converged")
    assert abs(result[0] - 10.1557) < 0.001, (
        f"One round from 12 gives 10.156, not {result[0]:.3f}. "
        "Weigh r / σ, and pass those weights to fit unchanged."
    )
    assert_integer(result[1], "the number of fits")
    assert result[1] == 1 and not result[2], "After one fit, it has not yet converged."
    length, fits, converged = reweight(*functions, 12.0, 100)
    assert abs(length - 10.035) < 0.01, "The loop should settle near 10.035. Renew the residuals."
    assert converged and 2 < fits < 100, "Stop, and report convergence, once the fit has settled."


# %% test="hidden" points=6
@checker
def test_each_fit_gets_fresh_weights():
    rng = np.random.default_rng(52)
    table, seen = rng.normal(size=(7, 9)) * rng.uniform(1, 30, (7, 1)), []

    def fit(weights):  # a model is just a row of the table
        seen.append(np.array(weights))
        return len(seen)

    result = reweight(fit, lambda k: table[k].copy(), np.exp, lambda r: float(np.ptp(r)), 0, 5)
    assert_tuple(result, "model", "fits", "converged")
    assert len(seen) == 5, "Without convergence, call fit exactly max_iterations times."
    for r, weights in zip(table, seen, strict=False):
        assert np.allclose(np.log(weights) * np.ptp(r), r), (
            "Each fit needs weigh(r / σ), with the residuals and the scale of the latest model."
        )
    assert result[0] == 5, "Return the latest model."
    assert result[1] == 5 and not result[2], "Running out of rounds is not convergence."


# %% test="hidden" points=5
@checker
def test_stops_at_the_right_round():
    def run(scale, *settings):
        models = iter(range(1, 10_000))
        return reweight(
            lambda weights: next(models),
            lambda k: np.array([1, 1000, 1, 1]) * 0.5**k,
            lambda u: np.array([16.0, 0, 0, 0]),
            lambda r: scale,
            0,
            *settings,
        )

    for settings, wanted in [
        ((10.0, 50, 1e-3, 0.0), 8),
        ((0.01, 50, 0.03, 0.0), 13),
        ((10.0, 50, 1e-3, 0.1), 5),
        ((10.0, 50, 1.0, 0.0), 1),
    ]:
        model, fits, converged = run(*settings)
        assert_integer(fits, "the number of fits")
        assert model == wanted and converged, (
            "The loop stops at another round. Compare the weighted root-mean-square change with "
            "tolerance · σ + rounding."
        )
        assert fits == wanted, "Count the fits from 1."
    assert run(10.0, 8, 1e-3, 0.0)[2], "Converging in the last round allowed is still converging."


# %% [markdown]
# ## Task 3. A loss from its pull
#
# Losses are designed by drawing the pull that one wants. Hampel's has three straight pieces, with
# corners at $0 < a \le b < c$. It trusts, then resists, then lets go. For $u \ge 0$,
#
# $$\psi(u) = \begin{cases} u & u \le a \\ a & a < u \le b \\ a\,\dfrac{c - u}{c - b} & b < u \le c
# \\ 0 & c < u, \end{cases}$$
#
# and $\psi(-u) = -\psi(u)$. Work out the loss $\rho$, which is continuous and has $\rho(0) = 0$,
# and the weight $w$, which at $u = 0$ is its limit.
#
# `u` is an array of any shape, of floats or integers. Return `(rho, psi, weights)`: three float
# arrays of that shape.
#
# <details><summary>Hint: integrating</summary>
#
# $\rho(u)$ is the area under $\psi$ from 0 to $|u|$: a triangle, then a rectangle, then part of
# another triangle. Each piece starts from the value at which the last one ended.
#
# </details>
# <details><summary>Hint: pieces in NumPy</summary>
#
# Work with `np.abs(u)` and restore the sign at the end. `np.select` or `np.clip` can replace a
# chain of `if`s.
#
# </details>


# %% task="hampel"
def hampel(u, a, b, c):
    """Return the cost, the pull and the weight of each scaled residual under Hampel's loss."""
    size = np.abs(u, dtype=float)
    rising, level, falling = (np.clip(size, lo, hi) - lo for lo, hi in ((0, a), (a, b), (b, c)))
    pull = rising - a * (falling / (c - b))
    rho = rising**2 / 2 + a * level + a * falling * (1 - falling / (2 * (c - b)))
    weights = np.where(size <= a, 1.0, pull / np.maximum(size, a))
    return rho, np.sign(u) * pull, weights


# %% test="visible" points=3
@checker
def test_one_residual_on_each_piece():
    result = hampel(np.array([1.0, -3, 6, 10]), 2.0, 4.0, 8.0)
    assert_tuple(result, "rho", "psi", "weights")
    rho, psi, weights = result
    assert np.allclose(psi, [1, -2, 1, 0]), f"ψ should be 1, −2, 1, 0, not {psi}. Mind the sign."
    assert np.allclose(weights, [1, 2 / 3, 1 / 6, 0]), "The weight is ψ(u) / u, never negative."
    assert np.allclose(rho, [0.5, 4, 9, 10]), (
        f"The areas under ψ are 0.5, 4, 9 and 10, not {rho}. "
        "Each piece of ρ starts where the last one ended, and beyond c it stays level."
    )


# %% test="hidden" points=3
@checker
def test_pull_has_the_three_pieces():
    rng = np.random.default_rng(53)
    for a, b, c in np.cumsum(rng.uniform(0.3, 3, (5, 3)), axis=1):
        u = np.append(rng.uniform(-1.5 * c, 1.5 * c, 60), [a, b, c, -a, -b, -c])
        drawn = np.interp(u, [-c, -b, -a, a, b, c], [0, -a, -a, a, a, 0])
        assert np.allclose(hampel(u, a, b, c)[1], drawn), (
            "ψ is wrong for some corners. Use a, b and c, and include the corners themselves."
        )


# %% test="hidden" points=5
@checker
def test_cost_is_the_area_under_the_pull():
    for a, b, c in (1.0, 2.5, 3.0), (0.5, 0.5, 4.0), (1.7, 3.4, 8.5):
        u = np.arange(-1000, 1001) / 100
        rho, psi, _ = hampel(u, a, b, c)
        assert abs(rho[1000]) < 1e-9 < rho[0], "ρ must be 0 at 0, and positive far from it."
        assert np.allclose(np.diff(rho), (psi[1:] + psi[:-1]) / 200, atol=1e-6), (
            "The slope of your ρ is not your ψ, or ρ jumps at a corner. Check each piece's area."
        )


# %% test="hidden" points=3
@checker
def test_weights_zeros_and_integers():
    u = np.arange(-7, 8).reshape(3, 5)
    results = hampel(u, 1.5, 2.5, 6.5)
    assert all(np.shape(part) == (3, 5) for part in results), "Keep the shape of u."
    assert results[2][1, 2] == 1, "A zero residual has weight 1, the limit of ψ(u) / u."
    for part, wanted in zip(results, hampel(1.0 * u, 1.5, 2.5, 6.5), strict=True):
        assert np.allclose(part, wanted), "Integer residuals get rounded results. Use floats."
    assert np.allclose(results[2] * u, results[1]), "The weight times u must be ψ(u)."


# %% [markdown]
# ## Task 4. Setting the premium
#
# A new loss needs its own version of Huber's 1.345. The lecture found the efficiency to be
# $E[\psi']^2 / E[\psi^2]$, where $E$ averages over a standard Gaussian $u$. Integrating by parts
# gets rid of the derivative, and the result holds even if $\psi$ jumps:
#
# $$\text{efficiency} = \frac{E[u\,\psi(u)]^2}{E[\psi(u)^2]}, \qquad E[g] = \int_{-\infty}^\infty
# g(u)\,\frac{e^{-u^2/2}}{\sqrt{2\pi}}\,du.$$
#
# `psi(u, c)` returns the pull of a number or an array `u`, at the tuning constant `c`. The pull may
# jump, as one that drops to 0 at $|u| = c$ does. Return the $c$ that has the given `efficiency`, as
# a `float` within 0.005 of the truth. That $c$ lies between 0.5 and 10, and over this range the
# efficiency rises with $c$.
#
# <details><summary>Hint: the averages</summary>
#
# Random draws are too noisy for this. Lay a grid from −10 to 10. It places a jump only to within
# one step, so make the step well below 0.005. Weight each of its points by the Gaussian density,
# scaled so that the weights add up to 1.
#
# </details>
# <details><summary>Hint: the search</summary>
#
# Try the middle of the range, see which half holds the answer, and repeat. Or let
# `scipy.optimize.brentq` do that.
#
# </details>


# %% task="tuning_for"
def tuning_for(psi, efficiency):
    """Return the tuning constant at which `psi(u, c)` has this efficiency under Gaussian noise."""
    u = np.linspace(-8, 8, 16_001)
    chances = np.exp(-(u**2) / 2)
    chances /= chances.sum()
    low, high = 0.5, 10.0
    while high - low > 1e-4:
        middle = (low + high) / 2
        pull = psi(u, middle)
        if (chances @ (u * pull)) ** 2 < efficiency * (chances @ pull**2):
            low = middle
        else:
            high = middle
    return (low + high) / 2


# %% test="visible" points=3
@checker
def test_finds_the_constants_of_the_lecture():
    def huber(u, c):
        return np.clip(u, -c, c)

    def tukey(u, c):
        return u * np.maximum(1 - (u / c) ** 2, 0) ** 2

    for psi, wanted in (huber, 1.345), (tukey, 4.685):
        c = tuning_for(psi, 0.95)
        assert isinstance(c, float), f"Return c as a float, not as {type(c).__name__}."
        assert abs(c - wanted) < 0.005, (
            f"At 95%, {psi.__name__.title()}'s constant is {wanted}, not {c:.3f}. "
            "Square the numerator, and weight by a Gaussian density that adds up to 1."
        )


# %% test="hidden" points=5
@checker
def test_any_efficiency():
    for wanted, height in (0.9, 1), (1.7, 1), (3.1, 0.2), (4.4, 7), (7.3, 1):
        efficiency = (1 + 4 / wanted**2) ** 1.5 / (1 + 2 / wanted**2) ** 3  # of the pull below
        c = tuning_for(lambda u, c, k=height: k * u * np.exp(-((u / c) ** 2)), efficiency)
        assert abs(c - wanted) < 0.005, (
            "c is off for another pull or efficiency. Use both arguments, search all of 0.5 to "
            "10, and let the grid reach far into the tails."
        )


# %% test="hidden" points=4
@checker
def test_a_pull_that_jumps():
    for wanted in 1.23, 2.07, 2.81:
        edge = wanted * math.exp(-(wanted**2) / 2) * math.sqrt(2 / math.pi)
        c = tuning_for(lambda u, c: u * (np.abs(u) <= c), math.erf(wanted / math.sqrt(2)) - edge)
        assert abs(c - wanted) < 0.005, (
            "c is off for a pull that jumps to 0. Use E[uψ], and a grid finer than the accuracy "
            "that you need."
        )


# %% [markdown]
# ## Question 1. What bounded pull can and cannot do
#
# Hold $\sigma = 1$, and use Huber's loss with constant $c$.
#
# 1. You fit a constant to $n$ readings. Of these, $k < n/2$ may be anything at all, and the rest
#    lie between $-M$ and $M$. Use the balance of the pulls to prove that the estimate lies between
#    $-M - c$ and $M + c$.
# 2. You fit the slope of $y = \theta x$. There are $n - 1$ good points with $|x_i| \le 1$, and one
#    bad point $(X, Y)$ with $X > n - 1$. Prove that the fitted line passes within $c$ of the bad
#    point, wherever that is. What is the breakdown point?

# %% [markdown] written="bounded_pull" points=8
# **Model answer.**
#
# 1. The estimate $\hat\theta$ satisfies $\sum_i \psi(y_i - \hat\theta) = 0$. If
#    $\hat\theta > M + c$, each good reading has a residual below $-c$, and pulls with exactly $-c$.
#    Each bad one pulls with at most $+c$. The sum is then at most $-(n-k)c + kc = (2k - n)c < 0$, a
#    contradiction. The other side is symmetric.
# 2. The balance is $X\,\psi(Y - \theta X) = -\sum_{\text{good}} x_i\,\psi(r_i)$, whose right side
#    is at most $(n-1)c$ in size. So $|\psi(Y - \theta X)| \le (n-1)c/X < c$, which happens only on
#    the quadratic part: $|Y - \theta X| < c$. Hence $\theta$ is within $c/X$ of $Y/X$, which can be
#    made as large as we like. One point is enough, and the breakdown point is $1/n$.
#
# **Rubric.** Part 1: the balance equation, 1; the good readings' pulls, 1; the bound on the bad
# ones and the contradiction, 2. Part 2: the balance with its factor $x$, 1; the bound on the bad
# point's pull, 1; from pull to residual, 1; $1/n$, 1.

# %% [markdown]
# ## Task 5. A shrinking scale
#
# Now a whole M-estimator, with another cure for the false valleys of a redescending loss. At a
# large enough scale, every residual is on the loss's convex part, and the fit is close to least
# squares. So start there, and shrink the scale gently, following the valley as it narrows. This is
# called *graduated non-convexity*.
#
# Use the loss $\rho(u) = \frac12\,u^2 / (1 + u^2)$. Its weight is yours to derive.
#
# 1. Start from least squares. The first scale is twice its largest $|r|$, or `final_scale` if that
#    is more.
# 2. A **stage** is exactly `steps` rounds of IRLS at one scale, going on from the latest fit.
# 3. If that scale was `final_scale`, stop. Otherwise multiply it by `shrink`, which is between 0
#    and 1, raise it to `final_scale` if it fell below, and run another stage.
#
# Return `(scales, path)`, arrays of shapes `(stages,)` and `(stages, m)`: the scale of each stage,
# and the coefficients at its end. `A` has full column rank.
#
# <details><summary>Hint: the weighted fit</summary>
#
# `lstsq` squares what you give it. To minimise $\sum w_i r_i^2$, multiply row $i$ of both `A` and
# `b` by $\sqrt{w_i}$. The next residuals come from the *unweighted* `A` and `b`.
#
# </details>
# <details><summary>Hint: the schedule</summary>
#
# The scales depend on nothing but the first fit, so you can list them all before the first stage.
#
# </details>


# %% given="regression_tools"
def made_up_regression(count, columns, outlier_share, shift, rng):
    """Return A, b and the true coefficients. The noise is 0.1, and outliers are `shift` higher."""
    A = np.column_stack([np.ones(count), rng.uniform(-1, 1, (count, columns - 1))])
    truth, wild = rng.uniform(-3, 3, columns), rng.permutation(count) < outlier_share * count
    return A, A @ truth + rng.normal(0, 0.1, count) + shift * wild, truth


def balanced(A, pulls):
    """Tell whether the pulls, one for each row, cancel in every column of A."""
    return bool(np.all(np.abs(pulls @ A) <= 1e-6 * (np.abs(pulls) @ np.abs(A)) + 1e-12))


def assert_path(result, columns):
    """Require an array of scales, and a row of coefficients for each."""
    assert_tuple(result, "scales", "path")
    assert all(isinstance(part, np.ndarray) for part in result), "Return two NumPy arrays."
    scales, path = result
    assert scales.ndim == 1 and path.shape == (len(scales), columns) and len(scales), (
        "Return one scale and one row of coefficients for each stage. The start is not a stage."
    )


# %% task="anneal"
def anneal(A, b, final_scale, shrink, steps):
    """Return the scales, and the coefficients at each, of an M-estimate whose scale shrinks."""
    theta = np.linalg.lstsq(A, b)[0]
    scales, path = [max(2 * np.abs(b - A @ theta).max(), final_scale)], []
    while scales[-1] > final_scale:
        scales.append(max(shrink * scales[-1], final_scale))
    for scale in scales:
        for _ in range(steps):
            roots = 1 / (1 + ((b - A @ theta) / scale) ** 2)  # the weight is the square of this
            theta = np.linalg.lstsq(roots[:, None] * A, roots * b)[0]
        path.append(theta)
    return np.array(scales), np.array(path)


# %% test="visible" points=4
@checker
def test_from_the_mean_to_the_cluster():
    readings = np.array([9.8, 10.3, 9.6, 10.1, 10.2, 22.0])
    result = anneal(np.ones((6, 1)), readings, 1.0, 0.5, 1)
    assert_path(result, 1)
    scales, path = result
    assert np.isclose(scales[0], 20), "The mean misses by 10 at worst, so the first scale is 20."
    assert len(scales) == 6 and np.allclose(scales, [20, 10, 5, 2.5, 1.25, 1]), (
        f"The scales should be 20, 10, 5, 2.5, 1.25, 1, not {scales}. End at final_scale exactly."
    )
    assert abs(path[0, 0] - 11.388) < 0.002, (
        f"One round at σ = 20 takes 12 to 11.388, not to {path[0, 0]:.3f}. "
        "The weight is ρ'(u) / u, and the rows are multiplied by its square root."
    )
    assert abs(path[-1, 0] - 10.01) < 0.02, "The last stage should be at the five good readings."


# %% test="hidden" points=4
@checker
def test_follows_the_schedule():
    rng = np.random.default_rng(54)
    for shift, final, shrink in (9, 0.3, 0.7), (-40, 0.2, 0.35), (0, 50.0, 0.5):
        A, b, _ = made_up_regression(30, 2, 0.1, shift, rng)
        result = anneal(A, b, final, shrink, 2)
        assert_path(result, 2)
        scales, worst = result[0], np.abs(b - np.polyval(np.polyfit(A[:, 1], b, 1), A[:, 1])).max()
        assert np.isclose(scales[0], max(2 * worst, final)), (
            "Begin at twice the largest absolute residual, but never below final_scale."
        )
        assert np.isclose(scales[-1], final) and np.all(scales[:-1] > final), (
            "Run one stage at final_scale, and stop there."
        )
        assert np.allclose(scales[1:], np.maximum(shrink * scales[:-1], final)), (
            "Multiply the scale by `shrink` after each stage."
        )


# %% test="hidden" points=6
@checker
def test_each_stage_goes_on_from_the_last():
    rng = np.random.default_rng(55)
    for columns in 1, 3, 5:
        A, b, _ = made_up_regression(40, columns, 0.25, 6, rng)
        result = anneal(A, b, 0.4, 0.6, 1)
        assert_path(result, columns)
        scales, path = result
        assert len(scales) > 2, "These data need several stages."
        for scale, before, after in zip(scales[1:], path, path[1:], strict=False):
            weights = (1 + ((b - A @ before) / scale) ** 2) ** -2
            assert balanced(A, weights * (b - A @ after)), (
                "With steps = 1, a stage is one weighted fit. Its weights ρ'(u) / u come from the "
                "previous stage's coefficients, at the new scale."
            )


# %% test="hidden" points=6
@checker
def test_settles_in_the_right_valley():
    rng = np.random.default_rng(56)
    for columns, shift in (2, 25), (3, -8), (4, 300):
        A, b, truth = made_up_regression(120, columns, 0.3, shift, rng)
        result = anneal(A, b, 0.5, 0.5, 25)
        assert_path(result, columns)
        u = (b - A @ result[1][-1]) / 0.5
        assert np.abs(result[1][-1] - truth).max() < 0.1, (
            "The fit ends in a false valley. Start each stage from the latest coefficients."
        )
        assert balanced(A, u / (1 + u**2) ** 2), (
            "The pulls do not balance at the end. Make `steps` fits in a stage, with new "
            "residuals and weights for each."
        )


# %% [markdown]
# ## Task 6. Least trimmed squares
#
# A shrinking scale still starts from least squares, so leverage can fool it. LMedS is not fooled,
# but it is noisy, since its cost is a single residual. **Least trimmed squares** takes the best of
# both: its cost $Q(\theta)$ is the *sum* of the `keep` smallest squared residuals.
#
# A **concentration step** picks the `keep` rows with the smallest $|r|$, breaking ties in any way,
# and fits those rows by least squares. You may assume that they determine a fit. `keep` may be as
# large as $n$.
#
# Each row of `starts`, of shape `(k, m)`, is a first guess at $\theta$. From every one of them,
# make concentration steps until $Q$ no longer falls. Of the $k$ results, return the one with the
# least $Q$ as `(theta, kept)`: its coefficients, of shape `(m,)`, and a boolean mask of shape
# `(n,)` that marks exactly `keep` rows, those of its smallest $|r|$.
#
# <details><summary>Hint: exactly so many rows</summary>
#
# Comparing with a cut-off value keeps too many rows when residuals tie. `np.argsort` does not.
#
# </details>
# <details><summary>Hint: when to stop</summary>
#
# Compute $Q$ afresh after each fit, from the rows that are *now* the nearest. Go on only if it is
# strictly smaller. The start that looks best at first need not end best.
#
# </details>


# %% given="trimming_tools"
def trimmed_cost(result, A, b, keep):
    """Require coefficients and the mask of their `keep` nearest rows. Return Q."""
    assert_tuple(result, "theta", "kept")
    theta, kept = result
    assert np.shape(theta) == A.shape[1:], "Return one coefficient for each column of A."
    assert_mask(kept, len(b))
    assert kept.sum() == keep, "Mark exactly `keep` rows, even if some residuals tie."
    sizes = np.abs(b - A @ theta)
    assert np.all(sizes[~kept] >= sizes[kept].max() - 1e-9), (
        "The mask is not the rows nearest to the θ that you return. Rank them by |r|, and go on "
        "until Q stops falling."
    )
    return np.sum(sizes[kept] ** 2)


# %% task="trimmed_squares"
def trimmed_squares(A, b, keep, starts):
    """Return the coefficients of least trimmed squares, and the mask of the rows that count."""

    def trim(theta):
        squares = (b - A @ theta) ** 2
        kept = np.zeros(len(b), dtype=bool)
        kept[np.argsort(squares)[:keep]] = True
        return squares[kept].sum(), theta, kept

    def descend(theta):
        cost, theta, kept = trim(theta)
        while (refit := trim(np.linalg.lstsq(A[kept], b[kept])[0]))[0] < cost:
            cost, theta, kept = refit
        return cost, theta, kept

    return min(map(descend, starts), key=lambda result: result[0])[1:]


# %% test="visible" points=4
@checker
def test_two_points_with_leverage():
    x, y = np.array([[0, 1, 2, 3, 4, 20, 21], [1.1, 2.9, 5, 6.9, 9.1, 3, 2]])
    A = np.column_stack([np.ones(7), x])
    result = trimmed_squares(A, y, 5, np.array([[5.0, -0.1], [0, 3], [4, 0]]))
    trimmed_cost(result, A, y, 5)
    assert result[1][:5].all(), "Only the second start finds the five good points. Keep the best."
    assert np.allclose(result[0], [1, 2]), "The rows are right. Return their least-squares fit."


# %% test="hidden" points=6
@checker
def test_concentrates_to_the_end():
    rng = np.random.default_rng(57)
    for columns, keep in (1, 150), (2, 160), (4, 155), (3, 240), (2, 300):
        A, b, truth = made_up_regression(300, columns, 0.15, -5, rng)
        result = trimmed_squares(A, b, keep, truth[None] + 0.5)
        trimmed_cost(result, A, b, keep)
        theta, kept = result
        assert balanced(A[kept], (b - A @ theta)[kept]), (
            "Another step would still lower Q. Do not stop after a fixed number of steps."
        )


# %% test="hidden" points=5
@checker
def test_keeps_the_best_ending():
    rng = np.random.default_rng(58)
    for _ in range(6):
        A, b, truth = made_up_regression(30, 3, 0.4, 1.5, rng)
        starts = truth + rng.normal(0, 2, (6, 3))
        each = [trimmed_cost(trimmed_squares(A, b, 17, s[None]), A, b, 17) for s in starts]
        together = trimmed_cost(trimmed_squares(A, b, 17, starts), A, b, 17)
        assert math.isclose(together, min(each), rel_tol=1e-6), (
            "One of the starts does better alone. Follow each to its end, and compare them by "
            "the sum of the kept squares only."
        )


# %% test="hidden" points=3
@checker
def test_tied_residuals():
    A, b = np.ones((9, 1)), np.array([4.0, 50, 4, 4, -30, 4, 4, 4, 4])
    for keep in 5, 6:
        cost = trimmed_cost(trimmed_squares(A, b, keep, np.array([[7.0]])), A, b, keep)
        assert cost < 1e-12, "A majority of equal readings should be fitted exactly."


# %% [markdown]
# ## Question 2. Why concentration ends
#
# 1. Prove that a concentration step never raises $Q$.
# 2. Prove that your loop stops after finitely many steps, from any start. Must it stop at the least
#    possible $Q$? Give a reason or an example.
# 3. With $n = 100$, compare `keep = 52` with `keep = 90`. What does each gain, and what does it
#    risk?

# %% [markdown] written="concentration_ends" points=8
# **Model answer.**
#
# 1. Let $S$ be the rows nearest to $\theta$, and $\theta'$ their least-squares fit. Then
#    $Q(\theta') \le \sum_{i \in S} r_i(\theta')^2 \le \sum_{i \in S} r_i(\theta)^2 = Q(\theta)$.
#    The first inequality holds because $Q$ sums the smallest squares, and $S$ is just one choice of
#    as many. The second holds because $\theta'$ minimises the sum over $S$.
# 2. After a step, $\theta$ is fixed by the subset that was fitted. While the loop goes on, $Q$
#    falls strictly, so no subset comes twice, and there are finitely many. The end need not be the
#    best: fit a constant to 0, 0, 0, 10, 11, 12 with `keep = 3`. From 11 it stays at 11 with $Q =
#    2$, although 0 has $Q = 0$.
# 3. With 52, up to 48 outliers can be left out, but on clean data the fit ignores nearly half of
#    the information, and is noisy. With 90 it is far more precise, but an 11th outlier must be
#    kept, and can ruin it.
#
# **Rubric.** Part 1: each inequality with its reason, 1.5. Part 2: finitely many subsets and strict
# descent, 2; a local minimum, with an example or a sound reason, 1. Part 3: breakdown, 1;
# efficiency, 1.

# %% [markdown]
# ## Finale: the paper behind the ink
#
# Nothing from here on is marked. We model the paper's brightness as a cubic polynomial in $x$ and
# $y$. That is a linear model with ten coefficients, and one pixel in 13 is plenty to fit it. (The
# photograph is scikit-image's sample `page`.)

# %%
page = skimage.data.page().astype(float)
y, x = np.indices(page.shape).reshape(2, -1) / page.shape[1] - 0.5
everywhere = np.column_stack([x**i * y**j for i in range(4) for j in range(4 - i)])
A, b = everywhere[::13], page.ravel()[::13]
plain = rl.lstsq(A, b)

a = tuning_for(lambda u, a: hampel(np.asarray(u), a, 2 * a, 4 * a)[1], 0.95)
by_hampel, fits, _ = reweight(
    lambda weights: rl.lstsq(A, b, weights),
    lambda theta: b - A @ theta,
    lambda u: hampel(u, a, 2 * a, 4 * a)[2],
    mad_scale,
    plain,
)
sigma = mad_scale(b - A @ by_hampel)
print(f"Hampel's corners: {a:.2f}, {2 * a:.2f}, {4 * a:.2f}. Your loop made {fits} fits.")
print(f"The scale fell from {mad_scale(b - A @ plain):.0f} grey levels to {sigma:.0f}.")

surfaces = {
    "Hampel": by_hampel,
    "shrinking scale": anneal(A, b, 3 * sigma, 0.7, 3)[1][-1],
    "trimmed squares": trimmed_squares(A, b, int(0.6 * len(b)), plain[None])[0],
}

# %% [markdown]
# Follow one row of pixels through a line of text. Every dip is a stroke of ink. Least squares sags
# into them; do your three surfaces stay on the paper?

# %%
row, columns = 95, np.arange(page.shape[1])
along_row = everywhere.reshape(*page.shape, -1)[row]
figure, (axes,) = figures.chart("x (pixels)", "brightness")
figures.draw_curve(axes, columns, page[row], figures.DATA, label="pixels", linewidth=0.5)
figures.draw_curve(axes, columns, along_row @ plain, figures.BASELINE)
for look, (name, theta) in zip(figures.SERIES, surfaces.items(), strict=False):
    figures.draw_curve(axes, columns, along_row @ theta, look, label=name)
figures.legend(figure)
figures.show(figure, alt="Three robust curves run along the paper. Least squares lies below them.")

# %% [markdown]
# Divide the photograph by your surface, and the shadow is gone.

# %%
evened = page / (everywhere @ by_hampel).reshape(page.shape)
figure, (before, after) = figures.photographs([page, evened.clip(0, 1)], height=2.6)
before.set_title("As photographed")
after.set_title("Divided by your paper")
figures.show(figure, alt="A printed page, dark on its left, and the same page evenly white.")

# %% [markdown]
# Things to try: how far can you raise `keep` before the trimmed surface sags, and what does that
# tell you about the share of ink? Does `anneal` find the main sequence in
# `rl.datasets.stars_cyg()`, or do the giants hold it?
#
# **Handing in:** use *Kernel > Restart Kernel and Run All Cells*, look for "Passed" under every
# check, then save and submit `hw05_m_estimators.ipynb` without renaming it.
