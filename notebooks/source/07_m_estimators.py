# %% [markdown]
# # 7. M-estimators: listen less to the loudest
#
# Belgium's statistical survey recorded the country's international telephone calls from 1950 to
# 1973. How fast did they grow? We fit a straight line by least squares.

# %%
from itertools import combinations

import numpy as np

import robustlib as rl
from robustlib import datasets, figures
from robustlib.datasets.tables import Table
from robustlib.figures import m_estimators as plots
from robustlib.robust.least_median import least_medians
from robustlib.robust.reweighting import reweight

Straight = rl.Polynomial.of_degree(1)  # straight lines; `coef` holds (intercept, slope)
phones = datasets.phones()
plain = Straight.fit(*phones)
figures.show(
    plots.lines(phones, {"least squares": plain}, plots.PHONES),
    alt="Calls rise gently, but six years tower above the rest. The fitted line follows neither.",
)
print(f"Slope: {plain.coef[1]:.1f} million calls a year. Calls in 1950: {plain(50):.0f} million.")

# %% [markdown]
# *Data: Rousseeuw and Leroy, Robust Regression and Outlier Detection, 1987.*
#
# The line describes almost none of the years, and it starts with a negative number of calls. There
# was no telephone craze: from 1964 to 1969 the survey counted *minutes* instead of calls, and parts
# of 1963 and 1970 were affected too. Those figures are **outliers**. They do not come from the
# process that we are modelling.
#
# Here you could delete them by hand. With a million points, or twenty variables, the fit must look
# after itself. There are three classic remedies. **Robust statistics**, today's subject, gives
# suspicious points less say. [RANSAC](08_ransac.ipynb) hunts for a subset that is free of them, and
# the [Hough transform](10_hough.ipynb) lets every point vote.
#
# **In about 70 minutes you will learn to**
#
# - read from a loss function how it will treat an outlier;
# - measure the noise without being misled by the outliers;
# - derive the reweighting algorithm that minimises such a loss;
# - spot the outliers that defeat it, and choose a start that they cannot spoil.
#
# You need derivatives and least squares, which [lecture 1](01_least_squares.ipynb) reviews.
#
# ## What least squares believes
#
# The line $y = \theta_0 + \theta_1 x$ has two parameters, the intercept and the slope. It misses
# point $i$ by the **residual** $r_i = y_i - \theta_0 - \theta_1 x_i$, and least squares minimises
# $\sum_i r_i^2$. Why squares?
#
# Suppose that the errors are independent and Gaussian, with standard deviation $\sigma$. Each line
# then makes the data that we saw more or less probable. This *likelihood* is a product of bell
# curves, one for each point:
#
# $$\text{likelihood} \propto \prod_i \exp\Big(-\frac{r_i^2}{2\sigma^2}\Big) =
# \exp\Big(-\sum_i \frac{r_i^2}{2\sigma^2}\Big).$$
#
# Making this large means making the sum of squares small. So for Gaussian noise, least squares
# finds the most likely line. The trouble lies in the supposition. Compare the Gaussian with a world
# in which one error in twenty is ten times as large.

# %%
figures.show(
    plots.tails(),
    alt="Two bell curves look alike. On a logarithmic axis the Gaussian's tails are far lower.",
)

# %% [markdown]
# On the left you can hardly tell them apart. On the right, a $7\sigma$ error is no surprise to one
# and all but impossible to the other. Least squares would sooner ruin the whole line than admit
# to such a residual.
#
# Real outliers need not follow this law, or any law that we know. So we want a method that is
# **robust**: nearly as precise as least squares when the noise is Gaussian, little affected when it
# is only roughly so, and not wrecked by a few gross errors.
#
# ## A gentler cost
#
# We keep the sum, and replace the square by a **loss** $\rho$ that grows more slowly:
#
# $$\hat\theta = \arg\min_\theta \sum_i \rho(u_i), \qquad u_i = \frac{r_i(\theta)}{\sigma}.$$
#
# This is an **M-estimator**. The M is for "maximum likelihood type": if the errors have density
# $f$, the argument above leads to $\rho = -\log f$. The **scale** $\sigma$ is the size of an
# ordinary error. Dividing by it lets one loss serve for metres and for millions of calls.
#
# It matters that $\rho$ is *inside* the sum. Take the simplest model, a constant $\theta$, with six
# readings of one length, $\sigma = 1$ and $\rho(u) = \log(1 + u^2)$.

# %%
readings = np.array([9.8, 10.3, 9.6, 10.1, 10.2, 22.0])
lengths = np.linspace(6, 24, 18_001)
squares = (readings - lengths[:, None]) ** 2
costs = {"ρ of the whole": np.log1p(squares.sum(axis=1)), "sum of ρ": np.log1p(squares).sum(axis=1)}
figures.show(
    plots.comparison(lengths, costs, ("candidate length, θ", "cost")),
    alt="The sum of losses dips sharply at 10. The loss of the whole has a shallow minimum at 12.",
)
for name, cost in costs.items():
    print(f"{name}: least at θ = {lengths[cost.argmin()]:.2f}")

# %% [markdown]
# Applying $\rho$ to the whole error gives 12, the plain mean. An increasing function of the sum of
# squares is least exactly where that sum is, so nothing was gained. Applied to each residual, it
# tames the wild reading alone, and we get 10.03.
#
# ### Cost and pull
#
# Which $\rho$? Look at its derivative, $\psi = \rho'$. At the best line, the total cost has zero
# derivative in $\theta_0$ and in $\theta_1$:
#
# $$\sum_i \psi(u_i) = 0, \qquad \sum_i \psi(u_i)\,x_i = 0.$$
#
# Think of the line as a rod, and of $\psi(u_i)$ as the force with which point $i$ **pulls** on it.
# The forces balance, and so do their turning moments.
#
# For least squares, $\rho = u^2/2$ and $\psi = u$: each point is a spring, and pulls without limit.
# Here are four better-mannered losses, each with a **tuning constant** $c$.
#
# | Loss | $\rho(u)$ | Usual $c$ |
# |---|---|---|
# | Huber | $u^2/2$ if $\lvert u \rvert \le c$, else $c \lvert u \rvert - c^2/2$ | 1.345 |
# | Cauchy | $\frac{c^2}{2} \log(1 + u^2/c^2)$ | 2.385 |
# | Geman–McClure | $\frac{u^2}{2} / (1 + u^2/c^2)$ | 3.787 |
# | Tukey | $\frac{c^2}{6} [1 - (1 - u^2/c^2)^3]$ if $\lvert u \rvert \le c$, else $c^2/6$ | 4.685 |

# %%
figures.show(
    plots.losses(),
    alt="Five losses agree near zero. Further out, Huber's pull levels off and three others fade.",
)

# %% [markdown]
# Near zero they all imitate least squares. Further out, Huber's pull stops growing. The other three
# are **redescending**: their pull fades, and Tukey's reaches exactly zero.
#
# **Predict first.** Twenty simulated points follow a line of slope 2. You lift one more point,
# higher and higher. For each of least squares, Huber and Tukey: will the slope keep rising, level
# off, or come back? (We shall see shortly how `rl.irls` finds these fits.)


# %%
def noisy_line(count):
    x = np.linspace(0, 10, count)
    return Table(x, 2 * x + 1 + np.random.default_rng(1).normal(0, 1, count))


def three_fits(table):
    start = Straight.fit(*table)
    huber = rl.irls(Straight, *table, loss=rl.Huber(), start=start).model
    tukey = rl.irls(Straight, *table, loss=rl.Tukey(), start=start).model
    return {"least squares": start, "Huber": huber, "Tukey": tukey}


def with_point(x, y):
    return Table(*np.column_stack([noisy_line(20), (x, y)]))


# %%
figures.explore(
    lambda y: plots.dragged(with_point(10, y), three_fits(with_point(10, y)), corner=(11, 85)),
    y=figures.slider("height", [20, 21, 22, 23, 24, 26, 30, 40, 50, 60, 80], start=60),
    alt="One high point tilts the least-squares line. Huber's and Tukey's stay with the others.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Each does what its $\psi$ does. Least squares follows your point for ever. Huber gives a little
# and then holds, however high you go. Tukey gives a little, then lets go and returns.
#
# </details>

# %% [markdown]
# ### The price of insurance
#
# On clean data, distrust wastes information. How much? Fit a constant to $n$ standard Gaussian
# errors $u_i$. Expanding $\sum \psi(u_i - \hat\theta) = 0$ to first order gives
# $\hat\theta \approx \sum \psi(u_i) / \sum \psi'(u_i)$. Write $E$ for an average over the Gaussian.
# The numerator has variance $n\,E[\psi^2]$ and the denominator is close to $n\,E[\psi']$, so
# $\hat\theta$ has a variance of about $E[\psi^2] / (n\,E[\psi']^2)$.
#
# The mean has variance $1/n$. Dividing that by ours gives the **efficiency**,
# $E[\psi']^2 / E[\psi^2]$.

# %%
u = np.random.default_rng(0).normal(size=500_000)
for name, loss in plots.LOSSES.items():
    dpsi = (loss.psi(u + 0.01) - loss.psi(u - 0.01)) / 0.02
    print(f"{name:14} {dpsi.mean() ** 2 / np.mean(loss.psi(u) ** 2):4.0%}")

# %% [markdown]
# That explains the odd constants in the table. Each was chosen so that the premium is 5%: like
# discarding one point in twenty. A smaller $c$ buys more protection at a higher price.
#
# ## How large is an ordinary error?
#
# Everything hangs on $\sigma$. If it is too large, every $u_i$ is small and we are back at least
# squares. If it is too small, good points are treated as outliers.
#
# We cannot use the root-mean-square residual, since the outliers inflate it and then hide behind
# it. Use a median instead. Half of all Gaussian errors lie within $0.6745\sigma$ of zero, so
#
# $$\hat\sigma = \frac{\operatorname{median}_i |r_i|}{0.6745}
# \approx 1.483\,\operatorname{median}_i |r_i|.$$
#
# This is the **MAD scale**, for *median absolute deviation*. Let us try both on errors with $\sigma
# = 1$, replacing more and more of them by 20.

# %%
errors, spoilt_shares = np.random.default_rng(0).normal(size=1000), np.arange(61) / 100
spoilt = [np.where(np.arange(1000) < 1000 * share, 20, errors) for share in spoilt_shares]
scales = {
    "root mean square": np.sqrt(np.mean(np.square(spoilt), axis=1)),
    "MAD scale": np.array([rl.mad_scale(r) for r in spoilt]),
}
figures.show(
    plots.comparison(spoilt_shares, scales, ("share of outliers", "estimate of σ")),
    alt="The root mean square climbs at once. The MAD scale stays low until half are outliers.",
)
for name, estimates in scales.items():
    print(f"At 10% outliers, the {name} is {estimates[10]:.1f}")

# %% [markdown]
# The MAD scale drifts upwards, but it cannot run away until the outliers reach the middle of the
# sorted list. Remember that cliff at one half.
#
# ## Minimising by reweighting
#
# The balance equations are not linear, but we can make them look so. Define the **weight**
#
# $$w_i = \frac{\psi(u_i)}{u_i},$$
#
# taking the limit at $u_i = 0$, which is 1 for the losses in the table. Since $\psi(u_i) = w_i r_i
# / \sigma$, the equations become
#
# $$\sum_i w_i r_i = 0, \qquad \sum_i w_i r_i x_i = 0.$$
#
# If the weights were fixed, these would say that the line minimises $\sum w_i r_i^2$. That is
# **weighted least squares**, and it is easy: multiply each point's equation by $\sqrt{w_i}$ and fit
# as usual. The weights need the line and the line needs the weights, so we take turns.
#
# ### Six steps
#
# 1. Decide on the **scale**: a known $\sigma$, or the MAD scale, renewed in each round.
# 2. Make a **first fit**, for now by least squares.
# 3. Compute the **residuals** $r_i$.
# 4. Turn them into **weights** $w_i$.
# 5. **Fit again**, by weighted least squares.
# 6. **Repeat** from step 3, until the line stops moving.
#
# The recipe goes by the name IRLS, for **iteratively reweighted least squares**. We follow it on
# the telephone calls with Tukey's loss, whose weight is $(1 - u^2/c^2)^2$ up to $c$ and 0 beyond.
# First, steps 1 to 4.

# %%
calls = rl.irls(Straight, *phones, loss=rl.Tukey(), start=plain, trace=True)
figures.show(
    plots.step(phones, calls.trace[0], 0, plots.PHONES),
    alt="The least-squares line misses nearly every year. All the weights are still above a half.",
)

# %% [markdown]
# A timid beginning. The line is so bad that the scale is 51, and no year looks outrageous. But the
# highest years lose a little weight, so the next line is a little flatter. That shrinks the scale,
# which makes those years look worse. Here we are five fits later.

# %%
figures.show(
    plots.step(phones, calls.trace[5], 5, plots.PHONES),
    alt="The line is much flatter, and the six high years have lost all their weight.",
)

# %% [markdown]
# The six years have lost their voice. From here the line drops into place.

# %%
assert calls.converged
figures.show(
    plots.step(phones, calls.trace[10], 10, plots.PHONES),
    alt="The line runs through the ordinary years. 1964 to 1970 have no weight, and 1963 has half.",
)
print(f"Slope: {calls.model.coef[1]:.1f}. Years with no weight:", phones.x[calls.weights == 0])

# %% [markdown]
# The growth was 1.1 million calls a year, not 5.0. The weights are a diagnosis, too: they point at
# the years when the counting changed, and are even half suspicious of 1963. This is the loop that
# ran. Its `weigh` is the loss's $w(u)$, and nothing in it is special to lines.

# %%
figures.show_source(reweight)

# %% [markdown]
# ### Why it goes downhill
#
# Hold $\sigma$ fixed, and let a point have the residual $u_0$ and weight $w_0$. In the next fit its
# loss is in effect replaced by the parabola
#
# $$\rho(u_0) + \tfrac12 w_0\,(u^2 - u_0^2).$$
#
# The two touch at $u_0$. As a function of $u^2$, the loss has slope $w/2$. Our weights never rise
# with $|u|$, so that function is concave, and lies below its tangent. That tangent is the parabola.

# %%
figures.show(
    plots.parabolas([1.5, 3, 5.5]),
    alt="Three parabolas each touch Tukey's loss from above. The outermost is a level line.",
)

# %% [markdown]
# The weighted fit lowers the sum of the parabolas. The true cost starts equal to that sum and can
# never exceed it, so it falls too.
#
# It is tempting to use the weight $\rho(u)/u^2$ instead, so that $w u^2$ *equals* the loss. But
# minima depend on slopes, not on values. Try both rules on the six readings, whose best fit we
# know.

# %%
rules = {"ψ(u) / u": lambda u: 2 / (1 + u**2), "ρ(u) / u²": lambda u: np.log1p(u**2) / u**2}
for name, weigh in rules.items():
    length = readings.mean()
    for _ in range(50):
        length = np.average(readings, weights=weigh(readings - length))
    print(f"{name} settles at {length:.2f}")

# %% [markdown]
# Both settle, but only the first settles at the minimum, 10.03.
#
# ## Where it fails: leverage
#
# **Predict first.** Back to the twenty points. This time your point stays at height 11, and you
# slide it to the right. Which of the three fits will resist?

# %%
figures.explore(
    lambda x: plots.dragged(with_point(x, 11), three_fits(with_point(x, 11)), corner=(63, 28)),
    x=figures.slider("position", [5, 10, 15, 20, 25, 30, 35, 40, 50, 60], start=25),
    alt="A stray point to the right flattens least squares. The robust lines still resist it.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# In the end, none. Far enough out, one point captures all three lines.
#
# </details>

# %% [markdown]
# Look again at the moment, $\psi(u_i)\,x_i$. We limited the force, but not the length of the lever.
# A point far out in $x$ has high **leverage**. It swings the first line towards itself, so its
# residual is *small*, and reweighting sees nothing wrong with it.
#
# Nature does this too. These are 47 stars of the cluster CYG OB1. Most lie on the *main sequence*,
# where hotter means brighter. Four are giants: cool, yet very bright.

# %%
stars = datasets.stars_cyg()
misled = three_fits(stars)
assert {round(line.coef[1], 1) for line in misled.values()} == {-0.4}
figures.show(
    plots.lines(stars, misled, plots.STARS),
    alt="A rising band of stars, and four giants at the top left. All three fitted lines fall.",
)

# %% [markdown]
# *Data: Rousseeuw and Leroy, 1987.*
#
# The three lines lie on top of one another, with slope $-0.4$. They say that hotter stars are
# dimmer! To see why, give each slope its best intercept and plot the total cost, with the scale
# held at 0.4, which is about the scatter of the main sequence.

# %%
figures.show(
    plots.valleys(stars, scale=0.4),
    alt="Huber's cost has one valley, at a negative slope. Tukey's has a second, deeper one too.",
)

# %% [markdown]
# These are two different failures. Huber's loss is **convex**: its graph never bends downwards, so
# there is only one valley. The start does not matter, but the valley itself is in the wrong place.
# Tukey's loss has a deeper valley in the right place, and IRLS never got there, since it only walks
# downhill. **A redescending loss needs a robust start.**
#
# ## Least median of squares
#
# The median rescued the scale, so let it rescue the line. **Least median of squares**, or LMedS,
# chooses
#
# $$\hat\theta = \arg\min_\theta \; \operatorname{median}_i \; r_i(\theta)^2.$$
#
# It seeks the thinnest strip that holds half of the points, and does not care where the others are.
# No scale is needed.
#
# This cost is full of kinks and false valleys, so we simply try candidates: the lines through pairs
# of points. Ranking them by $|r|$ is the same as ranking by $r^2$.
# (`half_width` is the median of $|r|$, moved up a place or so because every candidate fits its own
# pair perfectly.)

# %%
figures.show_source(least_medians)


# %% jupyter={"source_hidden": true}
# This folded cell defines median_line, which runs that search on the lines through given pairs.
def median_line(table, pairs):
    def through(rows):
        return Straight.fit(table.x[rows], table.y[rows])

    return least_medians(through, lambda line: line.residuals(*table), np.array(pairs), keep=1)[0]


# %%
rough = median_line(stars, list(combinations(range(47), 2)))
figures.show(
    plots.strips(stars, {"least squares": misled["least squares"], "LMedS": rough}, plots.STARS),
    alt="Least squares needs a wide strip to hold half of the stars. LMedS needs a thin one.",
)

# %% [markdown]
# The giants no longer matter. But this line is decided by a few points at the edge of a strip, so
# it is noisy. Use each method for what it does well: LMedS to find the valley, and Tukey to find
# its bottom.

# %%
polished = rl.irls(Straight, *stars, loss=rl.Tukey(), start=rough)
fits = {"least squares": misled["least squares"], "Tukey": polished.model}
figures.show(
    plots.lines(stars, fits, plots.STARS, kept=polished.weights > 0),
    alt="The robust line rises along the main sequence. Just the four giants are outliers.",
)
automatic = rl.irls(Straight, *stars, loss=rl.Tukey())
print(f"Slope: {polished.model.coef[1]:.1f}. Stars with no weight: {sum(polished.weights == 0)}.")
print(f"With no start given: {automatic.model.coef[1]:.1f}")

# %% [markdown]
# The slope is now 2.3, and exactly the four giants have no weight. They are not mistakes. They are
# the most interesting stars in the picture, and the robust fit is what makes them stand out.
#
# In practice, leave out `start`, as in the last call. For a loss that is not convex, `rl.irls` then
# finds a robust start by a similar search. LMedS itself, with a final refit, is `rl.lmeds`.
#
# ## The breakdown point
#
# An estimator's **breakdown point** is the smallest share of the data that, placed as badly as
# possible, can move the estimate arbitrarily far. For least squares one point will do, so it is
# $1/n$. Leverage makes it $1/n$ for Huber's line too. For the median and LMedS it is about one
# half.
#
# We simulate a line of slope 2, and gather a growing share of its 100 points into one clump:
# either high above the line, or far to its right. LMedS now tries only 60 random pairs.


# %% jupyter={"source_hidden": true}
# This folded cell defines slopes_with, which spoils a share of the points and fits them four ways.
def slopes_with(share, spot):
    rng = np.random.default_rng(0)
    moved = rng.permutation(100) < round(100 * share)
    points = np.column_stack(noisy_line(100))
    points[moved] = rng.normal(spot, 1, (moved.sum(), 2))
    table = Table(*points.T)
    start = median_line(table, [rng.choice(100, 2, replace=False) for _ in range(60)])
    best = rl.irls(Straight, *table, loss=rl.Tukey(), start=start).model
    found = three_fits(table) | {"LMedS, then Tukey": best}
    return {name: line.coef[1] for name, line in found.items()}


# %%
shares = np.array([0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55])
spots = {"Outliers far up": (8, 60), "Outliers far to the right": (60, 5)}
slopes = {title: [slopes_with(share, spot) for share in shares] for title, spot in spots.items()}
up, right = (dict(zip(shares, results, strict=True)) for results in slopes.values())
assert all(up[0.2][name] < 2.2 and right[0.05][name] < 0.1 for name in ("Huber", "Tukey"))
assert all(abs(side[0.45]["LMedS, then Tukey"] - 2) < 0.1 for side in (up, right))
figures.show(
    plots.breakdown(shares, slopes),
    alt="Slope against outlier share. Only the fit that starts from LMedS lasts in both panels.",
)

# %% [markdown]
# Against the high clump, Huber and Tukey from least squares hold out to 20%. Against leverage they
# are lost by 5%. With the robust start, Tukey is still right at 45% in both panels.
#
# No method that treats all lines alike can promise more than one half. Beyond that, the outliers
# could form a line of their own, and it would have the better claim.
#
# ## Questions
#
# **1.** Under Huber's loss, one point is $10\sigma$ above the fitted line. You move it to
# $1000\sigma$. What happens to its weight, and to the line?
#
# <details><summary>Answer</summary>
#
# Its weight, $c/|u|$, becomes a hundred times smaller. Its pull, $wu = c$, stays the same, so the
# forces still balance and the line does not move. A small weight does not mean no influence.
#
# </details>

# %% [markdown]
# **2.** A program applies Tukey's loss to raw residuals, forgetting $\sigma$. The noise is about a
# centimetre, and the outliers are a metre off. What happens if the data are in metres? In
# micrometres?
#
# <details><summary>Answer</summary>
#
# In metres, even the outliers are well inside $c = 4.685$ and keep nearly full weight, so we get
# almost least squares. In micrometres nearly every residual is beyond $c$, so hardly any point has
# a weight and the fit fails.
#
# </details>

# %% [markdown]
# **3.** Which estimate of a constant does the loss $\rho(u) = |u|$ give?
#
# <details><summary>Answer</summary>
#
# Each point pulls with $\psi = \pm 1$, so the forces balance when as many lie above as below: at
# the median. Huber's loss moves from the median to the mean as $c$ grows.
# [Lecture 6](06_l1_regression.ipynb) fits lines with $|u|$.
#
# </details>

# %% [markdown]
# **4.** Eleven of twenty points lie *exactly* on the current line. What is the MAD scale, and what
# should a program do about it?
#
# <details><summary>Answer</summary>
#
# It is 0, so $r/\sigma$ is undefined. A majority is fitted perfectly, and that line is the answer.
# `rl.irls` keeps the scale just above rounding error, so those points keep their weight.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers and the answers in the text.
assert round(calls.trace[0].scale) == 51
low, near, high, higher = (three_fits(with_point(10, y)) for y in (20, 22, 40, 80))
assert np.allclose(high["Huber"].coef, higher["Huber"].coef, atol=1e-4)
assert near["Tukey"].coef[1] > max(low["Tukey"].coef[1], higher["Tukey"].coef[1])
assert all(line.coef[1] < 0.2 for line in three_fits(with_point(60, 11)).values())

# %% [markdown]
# ## Summary
#
# - Least squares is the best guess under Gaussian noise, and one gross error can ruin it.
# - An M-estimator minimises $\sum \rho(r_i/\sigma)$. The pull $\psi = \rho'$ shows how it behaves.
# - Take $\sigma$ from the median residual, and minimise by refitting with weights $\psi(u)/u$.
# - Huber needs no special start, and resists wild $y$ only. Tukey can resist leverage too, from a
#   robust start such as LMedS.
# - All of them need a majority of good points.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\theta$ | parameters | `fit.model` |
# | $r_i$, $u_i$ | residual, and $r_i/\sigma$ | `model.residuals(x, y)` |
# | $\sigma$ | scale of the noise | `fit.scale` |
# | $\rho$, $\psi$ | loss, and its derivative | `loss.rho`, `loss.psi` |
# | $w_i$ | weight, $\psi(u_i)/u_i$ | `fit.weights` |
# | $c$ | tuning constant | `loss.tuning` |
#
# ## Further reading
#
# - P. Huber, "Robust estimation of a location parameter", *Annals of Mathematical Statistics* 35,
#   1964. Where M-estimators begin.
# - P. Rousseeuw and A. Leroy, *Robust Regression and Outlier Detection*, 1987. LMedS, leverage, and
#   both of today's data sets.
# - R. Maronna, R. Martin and V. Yohai, *Robust Statistics: Theory and Methods*, 2006. Efficiency,
#   breakdown, and how to have both.
# - C. Stewart, "Robust parameter estimation in computer vision", *SIAM Review* 41(3), 1999.
#
# In photographs the good points are often a minority. [Lecture 8](08_ransac.ipynb) keeps the random
# pairs, and finds a way past one half.
