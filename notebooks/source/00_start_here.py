# %% [markdown]
# # 0. Start here: fitting models when some data are wrong
#
# Someone took two photographs, turning a little in between. A program has joined them, and nobody
# told it where they overlap.

# %%
import numpy as np

import robustlib as rl
from robustlib import datasets, figures
from robustlib.figures import start_here as plots
from robustlib.regression.least_squares import normal_equations

figures.show(
    plots.preview("panorama"),
    alt="Two photographs of a brick building among trees, and the one wide picture that they make.",
)

# %% [markdown]
# *Photographs: Peter Corke's `mvtb-data` package.*
#
# The program looked for spots that appear in both pictures, and worked out how one picture must be
# stretched to lie on the other. But one window looks much like the next, so some of its pairs were
# plain wrong. It had to find the answer without knowing which data to believe.
#
# That is the subject of this course. It has three aims: to fit a model to measurements, which is
# called **regression**; to make the fit survive a few bad measurements; and, with a method called
# **RANSAC**, to find the model even when most of them are bad.
#
# **After this lecture you can**
#
# - say what a model, a residual and an outlier are;
# - show how one bad point spoils the usual fit, and name three remedies;
# - pick your way through the course, and run its lectures and homework.
#
# **Time:** about 25 minutes. **You need:** a little Python with NumPy. Later lectures use matrices,
# derivatives and some probability.
#
# ## Two kinds of model
#
# A **model** is a description with a few adjustable numbers, its **parameters**. To *fit* it is to
# choose the numbers that suit the data best. Our models are of two kinds.
#
# ### A shape
#
# The data are points, and we want the line, circle or ellipse on which they lie. Thousands of
# pixels then shrink to a few numbers that you can use: where the coin is, and how large.

# %%
figures.show(
    plots.preview("shapes"),
    alt="A circle drawn on the rim of an ancient coin, and an ellipse on the rim of a coffee cup.",
)

# %% [markdown]
# *Coin: Brooklyn Museum. Cup: Rachel Michetti. Both as distributed with scikit-image.*
#
# ### A map
#
# The data are two views of one thing, and we want the motion that carries one onto the other. The
# panorama is such a map, with eight parameters. Laying one 3D scan on another takes six: three to
# turn it, and three to shift it. You will do that in [lecture 12](12_registration.ipynb).

# %%
figures.show(
    plots.preview("scans"),
    alt="Two pieces of a scanned rabbit, first askew, and then joined into one.",
)

# %% [markdown]
# *Two pieces cut from one scan, by the Stanford Computer Graphics Laboratory.*
#
# ### Many models at once
#
# A picture seldom holds just one shape. Below, each straight edge is a model of its own, and to any
# one of them, all the other edges are a distraction. Such **line segments** let a program measure a
# building or follow a road. [Lecture 11](11_shapes.ipynb) finds them.

# %%
figures.show(
    plots.preview("segments"),
    alt="A white church, and a drawing of it made of the straight segments that were detected.",
)

# %% [markdown]
# *Photograph: `mvtb-data`. The best-known detector of segments is LSD, by Grompone von Gioi and
# colleagues; this picture comes from the course's own.*
#
# Those four pictures are stored results from later in the course. Now let us compute something.
#
# ## A first fit
#
# The simplest useful model is the line $y = \theta_0 + \theta_1 x$. Its parameters are the
# intercept $\theta_0$ and the slope $\theta_1$, together called $\theta$. We simulate eleven
# measurements of the line $y = 1 + 0.5x$, each with a small random error, or **noise**.
#
# No line passes through them all. The amount by which a line misses point $i$ is its **residual**,
#
# $$r_i = y_i - (\theta_0 + \theta_1 x_i).$$
#
# To compare lines we need one number for all the misses. **Least squares** takes the cost
# $\sum_i r_i^2$, and chooses the line that makes it least.

# %%
truth = np.array([1, 0.5])
x = np.arange(11.0)
y = truth[0] + truth[1] * x + np.random.default_rng(3).normal(0, 0.3, len(x))


def fit_line(x, y):
    """Return the intercept and the slope of the least-squares line."""
    return normal_equations(np.column_stack([np.ones(len(x)), x]), y)


best = fit_line(x, y)
figures.show(
    plots.residuals(x, y, {"A guess": np.array([2.5, 0.1]), "Least squares": best}),
    alt="A guessed line misses the points by long residuals, the least-squares line by short ones.",
)
print(f"Intercept {best[0]:.1f}, slope {best[1]:.2f}")

# %% [markdown]
# The fit is close to the truth, and it took no searching. At the least cost, the derivative of the
# cost in each parameter is zero, which gives
#
# $$\sum_i r_i = 0, \qquad \sum_i x_i r_i = 0.$$
#
# These are two linear equations in $\theta_0$ and $\theta_1$, and the library solves them in two
# lines. Its matrix `A` has a row $(1, x_i)$ for each point, and `b` holds the $y_i$.
# [Lecture 1](01_least_squares.ipynb) explains the rest.

# %%
figures.show_source(normal_equations)

# %% [markdown]
# ## One bad point
#
# Noise is small and touches every point. An **outlier** is another matter: a point that does not
# come from the model at all, such as a typing slip, a reflection, or a wrong match. The other
# points are **inliers**.
#
# **Predict first.** We spoil only the last measurement. It is one against ten. Can it, all alone,
# make a rising line fall?


# %%
def spoil(mistake):
    spoilt = np.append(y[:-1], y[-1] + mistake)
    return plots.one_outlier(x, spoilt, fit_line(x, spoilt), truth)


figures.explore(
    spoil,
    mistake=figures.slider("mistake", range(-20, 21, 5), start=-15),
    alt="Ten points rise gently and one lies far below. The fitted line slopes the wrong way.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# It can. Each 10 units of mistake change the slope by about 0.45, so a mistake of −15 is enough.
# The equation $\sum_i r_i = 0$ shows why: one huge residual must be balanced by all the others.
#
# </details>

# %% [markdown]
# Least squares is not a bad method. When the errors follow the bell curve, it is hard to beat. But
# a miss ten times as large costs a hundred times as much, so it will sacrifice many good points to
# please one bad one.
#
# ### It happens with real data
#
# In 1857 the statistician Ernst Engel published the budgets of Belgian households. Of each extra
# franc of income, how much goes on food? That is the slope of a line.

# %%
income, food = datasets.engel()
others = income < income.max()
everyone, all_but_one = fit_line(income, food), fit_line(income[others], food[others])
figures.show(
    plots.households(income, food, everyone, all_but_one),
    alt="Spending on food rises with income. One very rich household pulls the fitted line down.",
)
print(f"All {len(income)} households: {100 * everyone[1]:.0f} centimes in the franc")
print(f"Without the richest: {100 * all_but_one[1]:.0f} centimes")

# %% [markdown]
# One household in 235 moves the answer from 55 centimes to 49. Its figures may be perfectly
# correct: perhaps a straight line just does not describe the rich. "Outlier" means *outside this
# model*, and such a point can be the most interesting one that you have.
#
# ## Three remedies
#
# Here we could spot the odd point by eye. A program that handles thousands of matches a second
# cannot ask us. It needs a **robust** method, one that outliers cannot lead far astray, and there
# are three main ideas. This stored picture tries them all on the same cluttered points.

# %%
figures.show(
    plots.preview("remedies"),
    alt="Three ways to a line: outliers get small weights, miss the consensus, or lose the vote.",
)

# %% [markdown]
# 1. **Weigh.** *Robust statistics* replaces the square by a gentler cost, so that distant points
#    count for less. In the picture, the size of a point is its weight. See lectures
#    [6](06_l1_regression.ipynb) and [7](07_m_estimators.ipynb).
# 2. **Sample.** *RANSAC* draws a line through two random points, and counts how many others agree.
#    After many tries it keeps the best. See [lecture 8](08_ransac.ipynb).
# 3. **Vote.** In the *Hough transform*, each point votes for every line that passes through it.
#    Each cell of the picture stands for one line, and the darkest has the most votes. See
#    [lecture 10](10_hough.ipynb).
#
# None is best at everything. By the end you will meet a new problem with three questions: which
# **model**, which **loss** to charge for a residual, and which **algorithm** to make it small?
#
# ## Finding your way
#
# You can take all twelve lectures in order, or follow one of two shorter tracks.

# %%
stops = {
    "Everything": list(range(1, 13)),
    "Track A": [1, 2, 3, 4, 5, 6, 8, 9, 11, 12],
    "Track B": [7, 8, 10],
}
figures.show(
    plots.tracks(stops),
    alt="Track A stops at every lecture but 7 and 10. Track B stops at 7, 8 and 10.",
)

# %% [markdown]
# **Track A, model fitting,** builds from least squares through rotations and norms to RANSAC, and
# applies them to pictures and scans. It recaps what it needs of the two lectures that it skips, and
# has every homework but the fifth.
#
# **Track B, robust fitting,** goes straight to the three remedies, with homeworks 5, 6 and 8. If
# least squares is new to you or rusty, read lecture 1 first.
#
# ### How a lecture works
#
# A lecture is a notebook of about an hour. Run its cells from the top with Shift+Enter; the sliders
# come alive once you have. When it says *predict first*, commit to a guess before you look, since a
# wrong guess teaches you most. Change any number you like. *Kernel > Restart Kernel and Run All
# Cells* gives you a clean run.
#
# The algorithms live in `robustlib`, a small library that is meant to be read. Colours keep their
# meaning: inliers are blue dots, outliers are orange crosses, and the truth is dashed and black.
#
# ### How homework works
#
# Each of the nine homeworks, in `assignments/`, takes two to three hours and is worth 100 points.
# You write a few functions and a short argument or two, and finish by running your own code on real
# data.
#
# Under each task is a check that answers at once, and names the likely mistake. Hidden tests give
# the other points, and ask only for what the task states. *Open-book* tasks rehearse the lecture;
# the rest go a step beyond it. Your copy of the library may leave out a function that you have yet
# to write.
#
# ### The notation
#
# These symbols return from lecture to lecture. There is no need to learn them now.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\theta$ | the parameters | `model`, `coef` |
# | $r_i$ | residual of point $i$, of $n$ | `residuals` |
# | $A$, $\mathbf b$ | the equations $A\theta \approx \mathbf b$ | `A`, `b` |
# | $\sigma$ | standard deviation of the noise | `sigma`, `scale` |
# | $\rho$ | the loss: what a residual costs | `loss` |
# | $w_i$ | weight of a point | `weights` |
# | $\lambda$ | strength of a penalty | `lam` |
# | $\delta$ | a floor that keeps a weight finite | `floor` |
# Geometry has its own.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $p_i$, $q_i$ | a point and its match | `src`, `dst` |
# | $R$, $t$ | a rotation and a shift | `rotation`, `translation` |
# | $\mathbf n$ | unit normal of a line or plane | `normal` |
#
# RANSAC brings four more.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\tau$ | largest residual of an inlier | `threshold` |
# | $\varepsilon$ | share of genuine points, which follow the model | `inlier_ratio` |
# | $m$ | points needed to fix a model | `sample_size` |
# | $k$ | number of trials | `trials` |
#
# Custom gives a few letters a second job, and the lecture then says so. Thus $\theta$ is an angle
# in the Hough transform, $A$ the matrix of a map, $q$ a quaternion, $R$ a radius and $\lambda$ an
# eigenvalue, while $p$ may be a probability, an exponent or a number of unknowns.
#
# Vectors are plain letters, except for $\mathbf b$ and $\mathbf n$, since $b$ and $n$ often stand
# for numbers. In formulas a point is a column. In code, $n$ points are the *rows* of an array, each
# $(x, y)$ or $(x, y, z)$. In an image, $y$ runs down. A map always goes from `src`, the source, to
# `dst`, the destination.
#
# ## Check your installation
#
# Run this cell. It tries the parts that later lectures rely on, and should print four lines. If it
# fails, follow the steps in the `README.md` that came with the course.

# %%
import cv2  # noqa: E402, RUF100
import numba  # noqa: E402, RUF100
from skimage import data  # noqa: E402, RUF100

assert np.allclose(rl.Line.fit([[0, 2], [1, 2], [5, 2]]).normal, [0, 1])
print("The library fits a line.")
assert numba.njit(lambda number: 2 * number)(21) == 42
print("Numba compiles.")
assert datasets.photograph("church.png").ndim == 3
print("The photographs are installed.")
assert cv2.Canny(data.coins(), 100, 200).any()
print("OpenCV finds edges in a picture from scikit-image.")

# %% [markdown]
# Last, go back and drag the slider. If the line moves, you are ready. Now and then a cell will
# pause for some seconds the first time that you run it, while numba compiles a part of the library.
#
# ## Questions
#
# **1.** You find the outline of a ball in one photograph. Then you steady a shaky video, frame
# against frame. Which is a shape, and which a map? What might the outliers be?
#
# <details><summary>Answer</summary>
#
# The ball's outline is a shape, and the edges of its pattern or its shadow are outliers. The shake
# is a map from each frame to the next. Its outliers are wrong matches, and right matches on things
# that really moved.
#
# </details>

# %% [markdown]
# **2.** Ten points each miss a line by 1, and an eleventh misses it by 30. What share of the
# least-squares cost is due to the eleventh?
#
# <details><summary>Answer</summary>
#
# $900 / 910$, or 99%. The other ten hardly have a say in where the line goes next.
#
# </details>

# %% [markdown]
# **3.** Why not fit by least squares, delete the point with the largest residual, and fit again?
#
# <details><summary>Answer</summary>
#
# For our one bad point, that works. But the residuals come from a line that the outliers have
# already pulled towards themselves. A group of them, or one far out to the side, can draw it so
# close that a good point looks the worst.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the numbers in the answers.
last = np.eye(len(x))[-1]
assert round(fit_line(x, y + 10 * last)[1] - best[1], 2) == 0.45
assert fit_line(x, y - 15 * last)[1] < 0 < best[1]

# %% [markdown]
# ## Summary
#
# - A model is a shape or a map with a few parameters. A residual says how far it misses a point.
# - Least squares handles noise well, but a single outlier can take it anywhere.
# - The remedies are to weigh, to sample and to vote.
#
# ## Further reading
#
# - R. Szeliski, *Computer Vision: Algorithms and Applications*, 2nd edition, 2022. The wider field,
#   with panoramas and line detection.
# - P. Rousseeuw and A. Leroy, *Robust Regression and Outlier Detection*, 1987. Outliers as a
#   statistician sees them, with many real examples.
# - R. Grompone von Gioi, J. Jakubowicz, J.-M. Morel and G. Randall, "LSD: a line segment detector",
#   *Image Processing On Line* 2, 2012.
#
# Go on to [lecture 1](01_least_squares.ipynb), or on track B to [lecture 7](07_m_estimators.ipynb).
