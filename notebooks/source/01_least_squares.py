# %% [markdown]
# # 1. Least squares: the best wrong answer
#
# The corners of a chessboard lie in straight rows. Do they still, in a photograph? A corner
# detector has measured the nine marked below, each to a fraction of a pixel.

# %%
import numpy as np

import robustlib as rl
from robustlib import figures
from robustlib.datasets.chessboard import chessboard
from robustlib.figures import least_squares as plots
from robustlib.models.hyperplanes import perpendicular_fit
from robustlib.regression.least_squares import normal_equations

photograph, corners = chessboard(3)
top_row = corners[0]
figures.show(
    plots.board(photograph, top_row),
    alt="A person holds a tilted chessboard. Nine corners along its top row are marked.",
)

# %% [markdown]
# *One of OpenCV's sample photographs, as distributed in Peter Corke's `mvtb-data`.*
#
# No line passes through all nine, but that proves nothing, since no measurement is exact. We need
# the line that misses them *least*. Then we can ask whether the misses look like accidents.
#
# **After this lecture you can**
#
# - turn a fitting problem into a cost, and that cost into a matrix;
# - derive the best line by perpendicular distance, and the normal equations;
# - choose between those two fits, and say how a polynomial's degree changes the result;
# - explain why least squares cannot survive an outlier.
#
# **Time:** about 75 minutes. **You need:** matrices, eigenvectors and partial derivatives.
#
# ## Just enough points
#
# ### A line through two points
#
# The familiar $y = \theta_0 + \theta_1 x$ cannot describe a vertical line. The **implicit** form
# treats all directions alike:
#
# $$ax + by + c = 0, \qquad (a, b) \ne (0, 0).$$
#
# Multiplying $(a, b, c)$ by any non-zero number gives the same line, so there are really two
# unknowns, and two different points fix them. You can check that both points satisfy
#
# $$a = y_1 - y_2, \qquad b = x_2 - x_1, \qquad c = x_1 y_2 - x_2 y_1.$$
#
# On exact data, any pair would do. Here are twelve simulated points with a little noise.

# %%
rng = np.random.default_rng(1)
steps = np.linspace(0, 10, 12)
points = np.column_stack([steps, 1 + steps / 2 + rng.normal(0, 0.7, 12)])
figures.show(
    plots.pair_lines(points, [(0, 11), (3, 4), (6, 9)]),
    alt="Twelve points rise roughly in line. Three pairs of them give three different lines.",
)

# %% [markdown]
# Each pair tells its own story, and close neighbours tell the wildest. We shall want all twelve to
# have a say. But first, what if the model is a curve?
#
# ### A parabola through three points
#
# **Try it on paper.** Which parabola $y = \theta_0 + \theta_1 x + \theta_2 x^2$ passes through
# $(-1, 1)$, $(0, -1)$ and $(2, 7)$?
#
# <details><summary>Answer</summary>
#
# Each point gives an equation: $\theta_0 - \theta_1 + \theta_2 = 1$, then $\theta_0 = -1$, then
# $\theta_0 + 2\theta_1 + 4\theta_2 = 7$. Putting the second into the others leaves
# $\theta_2 - \theta_1 = 2$ and $\theta_1 + 2\theta_2 = 4$. So $\theta = (-1, 0, 2)$, and
# $y = 2x^2 - 1$.
#
# </details>

# %% [markdown]
# The curve is not linear in $x$, but the equations are **linear in the unknowns** $\theta$: the
# powers of $x$ are just known numbers. So a linear solver can do the work.

# %%
x3, y3 = np.array([-1.0, 0, 2]), np.array([1.0, -1, 7])
parabola = rl.Polynomial(np.linalg.solve(np.column_stack([x3**0, x3**1, x3**2]), y3))
assert np.allclose(parabola.coef, [-1, 0, 2])
figures.show(plots.curve(x3, y3, parabola), alt="A parabola passes exactly through three points.")

# %% [markdown]
# ### Any degree
#
# To pass a polynomial of degree $D$ through $n$ points, write one row for each point:
#
# $$\underbrace{\begin{pmatrix} 1 & x_1 & \cdots & x_1^D \\ \vdots & \vdots & & \vdots \\
# 1 & x_n & \cdots & x_n^D \end{pmatrix}}_{A}
# \underbrace{\begin{pmatrix} \theta_0 \\ \vdots \\ \theta_D \end{pmatrix}}_{\theta} =
# \underbrace{\begin{pmatrix} y_1 \\ \vdots \\ y_n \end{pmatrix}}_{\mathbf b}.$$
#
# $A$ is the **design matrix**; one made of powers is called a *Vandermonde* matrix. With
# $n = D + 1$ different $x_i$ it is square and invertible, because $A\theta = 0$ would give a
# polynomial more roots than its degree allows, unless $\theta = 0$. So exactly one curve
# **interpolates** the points.
#
# ## Too many points
#
# Now let each height carry an error: $y_i = f(x_i) + e_i$. An interpolating curve would copy the
# errors faithfully. If we keep the degree low instead, there are more equations than unknowns. The
# system is **overdetermined**, and usually has no solution.
#
# So we ask for less. Call $r_i = y_i - f_\theta(x_i)$ the **residual** of point $i$, and make
# $\sum_i r_i^2 = \|\mathbf b - A\theta\|^2$ as small as possible. That is **least squares**. Let us
# try it before we derive it. We report the *root mean square* (RMS) of the misses, which is in the
# units of $y$.
#
# **Predict first.** These ten points come from our parabola, with noise. Which degree will come
# closest to the *points*? Which will come closest to the *true curve*?


# %%
def rms(values):
    return np.sqrt(np.mean(np.square(values)))


x, grid = np.linspace(-1, 2, 10), np.linspace(-1, 2, 200)
y = parabola(x) + np.random.default_rng(2).normal(0, 0.6, 10)


def with_degree(degree):
    fit = rl.Polynomial.fit(x, y, degree=degree)
    to_points, to_truth = rms(fit.residuals(x, y)), rms(fit(grid) - parabola(grid))
    title = f"RMS from the points: {to_points:.2f}. From the truth: {to_truth:.2f}"
    return plots.curve(x, y, fit, parabola, title)


# %%
figures.explore(
    with_degree,
    degree=figures.slider("degree", range(10), start=9),
    alt="A polynomial fitted to ten noisy points. At degree 9 it hits them all, and swings wildly.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# The distance from the points never grows, since a higher degree can always imitate a lower one,
# and at degree 9 it is zero. The distance from the truth is least at degree 2. Beyond that the
# curve spends its freedom on the noise: it **overfits**. Small residuals alone cannot choose a
# model; the homework finds something that can.
#
# </details>

# %% [markdown]
# ## The distance to a line
#
# Those residuals were vertical. But in a photograph, $x$ is measured no better than $y$, and the
# natural miss is the *shortest* way to the line.
#
# Use the free scale of $(a, b, c)$ to make $a^2 + b^2 = 1$. Then $\mathbf n = (a, b)$ is the line's
# **unit normal**, and the line is $\mathbf n \cdot p + c = 0$, for points $p = (x, y)$. Any point
# can be written $p = p_0 + r\,\mathbf n$: a foot $p_0$ on the line, then a step $r$ across it.
# Hence
#
# $$\mathbf n \cdot p + c = (\mathbf n \cdot p_0 + c) + r\,\|\mathbf n\|^2 = r.$$
#
# Put a point into the line's equation, and out comes its distance, positive on the normal's side.

# %%
figures.show(
    plots.distances(points, rl.Line(normal=[-0.2, 1], offset=-2.2)),
    alt="A line that is too flat, its unit normal, and a perpendicular from each point to it.",
)

# %% [markdown]
# This candidate is too flat. The best line solves
#
# $$\min_{\mathbf n,\, c} \; \sum_{i=1}^n (\mathbf n \cdot p_i + c)^2
# \quad \text{subject to} \quad \|\mathbf n\| = 1.$$
#
# The constraint matters. Without it, $\mathbf n = 0$ and $c = 0$ would fit any data perfectly.
#
# ## Three choices in every fit
#
# We have now posed the same kind of problem twice. Some unknown process produced the data. We pick
# a family of models $f_\theta$, and look for the member whose *discrepancy* from the data is least.
# This is **regression**:
#
# $$\hat\theta = \arg\min_\theta \sum_{i=1}^n \rho\big(r_i(\theta)\big).$$
#
# The function $\rho$ is the price of a residual. Before any fit, then, ask three questions.
#
# | Question | Today | Later |
# |---|---|---|
# | Which model? | lines, polynomials | [maps](02_transforms.ipynb), [shapes](11_shapes.ipynb) |
# | Which optimiser? | linear algebra | iteration, [random sampling](08_ransac.ipynb) |
# | Which distance? | $\rho(r) = r^2$ | [other norms](05_norms.ipynb) |
#
# Squares are easy to differentiate, but there is a deeper reason for them. If each error is drawn
# separately from a Gaussian bell curve of standard deviation $\sigma$, the probability density of
# our data is proportional to
#
# $$\prod_i e^{-r_i^2 / 2\sigma^2} = \exp\Big(-\frac{1}{2\sigma^2} \sum_i r_i^2\Big),$$
#
# which is greatest where the sum of squares is least. For such noise, least squares is the
# **maximum-likelihood** fit. Remember the condition: we shall break it.
#
# ## Solving for the line
#
# **First the offset.** It has no constraint, so set the cost's derivative in $c$ to zero:
#
# $$2 \sum_i (\mathbf n \cdot p_i + c) = 0 \quad\Longrightarrow\quad
# c = -\mathbf n \cdot \bar p.$$
#
# Whatever its direction, the best line passes through the **centroid** $\bar p$, the mean
# of the points. All that is left is to turn it.
#
# **Predict first.** In half a turn, how many minima will the cost have? What angle will separate
# the best line from the worst?

# %%
figures.explore(
    lambda degrees: plots.turning(points, degrees),
    degrees=figures.slider("angle", range(0, 180, 5), start=60),
    alt="A line turns about the centroid. Its cost is a wave, with one trough and one crest.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# There is one minimum and one maximum, a right angle apart. Two special directions at right angles
# should make you think of the eigenvectors of a symmetric matrix.
#
# </details>

# %% [markdown]
# **Then the direction.** With centred points $\tilde p_i = p_i - \bar p$,
# written as columns, the cost is
#
# $$\sum_i (\mathbf n^\top \tilde p_i)^2 = \mathbf n^\top S\, \mathbf n, \qquad
# S = \sum_i \tilde p_i \tilde p_i^\top.$$
#
# The **scatter matrix** $S$ is symmetric, so it has perpendicular unit eigenvectors $v_1,
# v_2$, with eigenvalues $\lambda_1 \le \lambda_2$. Any unit vector is $\mathbf n =
# v_1 \cos\varphi + v_2 \sin\varphi$, and costs
#
# $$\lambda_1 \cos^2\varphi + \lambda_2 \sin^2\varphi =
# \lambda_1 + (\lambda_2 - \lambda_1) \sin^2\varphi.$$
#
# That is the wave in the picture. It is lowest at $\varphi = 0$: **the normal is the eigenvector
# with the smallest eigenvalue**, and that eigenvalue is the cost.

# %%
centred = points - points.mean(axis=0)
eigenvalues, eigenvectors = np.linalg.eigh(centred.T @ centred)  # the smallest comes first
line = rl.Line.fit(points)
assert np.isclose(abs(line.normal @ eigenvectors[:, 0]), 1)
print(f"Eigenvalues: {eigenvalues[0]:.1f} and {eigenvalues[1]:.1f}")
print(f"Cost of the library's line: {np.sum(line.residuals(points) ** 2):.1f}")

# %% [markdown]
# The library never forms $S$. Stack the centred points as the rows of $P$, and take its *singular
# value decomposition* (SVD), $P = U \Sigma V^\top$, where $U$ and $V$ have orthonormal columns and
# $\Sigma$ is diagonal. Its entries, largest first, are the **singular values**, which measure how
# far the points extend along each row of $V^\top$. Then $S = P^\top P = V \Sigma^2 V^\top$, so the
# normal is the last row of $V^\top$.

# %%
figures.show_source(perpendicular_fit)

# %% [markdown]
# The helper `centre` subtracts the centroid. The same code fits a plane in space, where the `if`
# refuses points that lie on one line. It also takes **weights**, and minimises $\sum_i w_i r_i^2$,
# so that a point of weight 2 counts as two points. Scaling a row by $\sqrt{w_i}$ scales its square
# by $w_i$. Today all the weights are 1.
#
# ## Two families of problems
#
# Many fits in computer vision come down to one of two forms.
#
# | Minimise | Over | Solved by | Example |
# |---|---|---|---|
# | $\lVert A\theta \rVert^2$ | unit vectors $\theta$ | the SVD of $A$ | a line |
# | $\lVert \mathbf b - A\theta \rVert^2$ | all $\theta$ | the normal equations | a polynomial |
#
# In the first, $\|A\theta\|^2$ is the sum of the *squared* products of $\theta$ with each row, and
# we have just solved it, with $A = P$: the answer is the last row of $V^\top$. The second is the
# one that we used on trust.
#
# ## The normal equations
#
# Expand the cost. The two cross terms are the same number, so
#
# $$E(\theta) = (\mathbf b - A\theta)^\top (\mathbf b - A\theta)
# = \mathbf b^\top \mathbf b - 2\,\theta^\top A^\top \mathbf b + \theta^\top A^\top\! A\, \theta.$$
#
# The gradient of $\theta^\top v$ is $v$. For a symmetric $M$, that of
# $\theta^\top M \theta$ is $2M\theta$, just as $m\theta^2$ has derivative $2m\theta$. So
# $\nabla E = 2A^\top\! A\,\theta - 2A^\top \mathbf b$, which vanishes when
#
# $$\boxed{A^\top\! A\, \hat\theta = A^\top \mathbf b.}$$
#
# These **normal equations** are a square system, with one row for each unknown. If the columns of
# $A$ are independent, $A^\top\! A$ is invertible, and
# $\hat\theta = (A^\top\! A)^{-1} A^\top \mathbf b$. Weights go on the diagonal of a matrix $W$, and
# the same steps give $A^\top W A\,\hat\theta = A^\top W \mathbf b$.

# %%
figures.show_source(normal_equations)

# %%
A, b = np.column_stack([np.ones(12), points[:, 0]]), points[:, 1]
theta = normal_equations(A, b)
assert np.allclose(A.T @ (b - A @ theta), 0)
figures.show(
    plots.bowl(points, theta),
    alt="The best line with its vertical residuals. Elliptical contours of the cost surround it.",
)
print(f"y = {theta[0]:.2f} + {theta[1]:.2f} x")

# %% [markdown]
# Each point on the right is a whole line on the left. The cost is a bowl with one bottom: a step
# $h$ away from $\hat\theta$ adds exactly $\|Ah\|^2$. The bowl is long and slanted
# because a higher intercept can partly make up for a lower slope.
#
# Why the name? The normal equations say that $A^\top(\mathbf b - A\hat\theta) = 0$: the
# residual vector is *normal*, that is perpendicular, to every column of $A$. What remains is
# exactly what the model cannot express.
#
# ### Derive with the formula, compute without it
#
# The **condition number** of $A$, its largest singular value over its smallest, says how much it
# can magnify a relative error. Floating point holds about 16 digits, and a condition number of
# $10^8$ costs about 8 of them. Forming $A^\top\! A$ *squares* that number.
#
# It is better to factor $A = QR$, with orthonormal columns in $Q$ and a triangular $R$. The normal
# equations then reduce to $R\,\hat\theta = Q^\top \mathbf b$, and nothing is squared. `rl.lstsq` is
# built on this. Let both methods recover a polynomial whose coefficients are all 1, from noise-free
# data.


# %%
def by_qr(A, b):
    Q, R = np.linalg.qr(A)
    return np.linalg.solve(R, Q.T @ b)


degrees = range(3, 12)
designs = [np.vander(np.linspace(0, 1, 50), degree + 1, increasing=True) for degree in degrees]
errors = {
    name: [np.abs(solve(design, design.sum(axis=1)) - 1).max() for design in designs]
    for name, solve in (("normal equations", normal_equations), ("QR", by_qr))
}
assert errors["normal equations"][-1] > 10_000 * errors["QR"][-1]
figures.show(
    plots.rounding_errors(degrees, errors),
    alt="Both errors grow with the degree, that of the normal equations about twice as steeply.",
)
print(f"Condition number at degree 11: {np.linalg.cond(designs[-1]):.0e}")

# %% [markdown]
# At degree 11 the normal equations have lost nearly all their digits, and raised no error. The
# trouble is that high powers look alike on $[0, 1]$, so the columns are almost dependent. Far from
# the origin they are more alike still, so it also pays to centre and scale $x$.
#
# ## Vertical or perpendicular?
#
# We now own two "least-squares lines": **ordinary** least squares, by vertical distance, and
# **total** least squares, by perpendicular distance. They answer different questions. Take 20,000
# points on $y = 2x$, and add noise first to $y$ alone, then equally to both coordinates.

# %%
exact = np.outer(rng.normal(0, 2, 20_000), [1, 2])
clouds = {
    "Noise in y only": exact + rng.normal(0, [0, 3], exact.shape),
    "Equal noise in x and y": exact + rng.normal(0, 1, exact.shape),
}
figures.show(
    plots.two_distances(clouds, truth=rl.Line([2, -1], 0)),
    alt="With noise in y, the perpendicular fit is too steep. With noise in both, the vertical "
    "fit is too flat.",
)
for name, cloud in clouds.items():
    vertical, normal = rl.Polynomial.fit(*cloud.T, degree=1).coef[1], rl.Line.fit(cloud).normal
    print(f"{name}: slope {vertical:.1f} vertical, {-normal[0] / normal[1]:.1f} perpendicular")

# %% [markdown]
# Each finds the slope 2 when its assumption holds, and more data will not rescue the other. The
# ordinary slope is $\sum \tilde x_i \tilde y_i / \sum \tilde x_i^2$. Noise in $x$ swells only the
# denominator, here from a variance of 4 to one of 5, so 2 shrinks to $2 \cdot 4/5 = 1.6$.
#
# Use vertical distance when $x$ is known, like a time or a dial's setting. Use perpendicular
# distance when both coordinates are measured equally well, like pixels.
#
# ## One bad point
#
# Now we break the Gaussian assumption. Someone mistypes a single height, and we fit by ordinary
# least squares.
#
# **Predict first.** Eleven points are still right. As the twelfth rises, will the line at some
# stage give up on it?

# %%
figures.explore(
    lambda lift: plots.dragged(points, row=1, lift=lift),
    lift=figures.slider("error in y", range(0, 26, 5), start=20),
    alt="One point lies far above the others. The fitted line tips towards it and misses the rest.",
)

# %% [markdown]
# <details><summary>What happens</summary>
#
# Never. $\hat\theta$ is a fixed matrix times $\mathbf b$, so twice the error moves the line twice
# as far, without limit. The derivative of $r^2$ is $2r$: the worse a point is, the harder it pulls.
#
# </details>

# %% [markdown]
# One such **outlier** can outvote any number of good points. Much of this course is about that
# weakness, and its remedies call least squares as an inner step.
#
# ## Is the row straight?
#
# The corners are pixels, so we fit by perpendicular distance. Then comes a habit worth keeping for
# life: **plot the residuals**.

# %%
straight = rl.Line.fit(top_row)
across = straight.residuals(top_row)
along = (top_row - top_row.mean(axis=0)) @ [straight.normal[1], -straight.normal[0]]
bent = rl.Polynomial.fit(along, across, degree=2)
figures.show(
    plots.bend(along, across, bent),
    alt="The residuals form a smooth arch, five pixels high, which a parabola follows closely.",
)
print(f"RMS from the line:     {rms(across):.1f} pixels")
print(f"RMS from the parabola: {rms(bent.residuals(along, across)):.1f} pixels")

# %% [markdown]
# The vertical axis points down, as it does in the photograph. Noise would scatter about zero, but
# these residuals form a smooth curve, and one more parameter cuts them from 1.8 pixels to 0.1. The
# row is bent, with its ends drooping towards the middle of the picture. This is the *barrel
# distortion* of a wide-angle lens, and such boards are photographed in order to measure it.
#
# ## Questions
#
# **1.** The simplest model is a constant, $y = \theta_0$. What are $A$ and the least-squares fit?
#
# <details><summary>Answer</summary>
#
# $A$ is a column of ones, so the normal equation reads $n\theta_0 = \sum_i y_i$. The fit is the
# mean, and least squares inherits the mean's weakness for outliers.
#
# </details>

# %% [markdown]
# **2.** Which of these can the normal equations fit, as they stand?
# (a) $y = \theta_0 \sin x + \theta_1 \cos x$; (b) $y = \sin(\theta_0 x)$;
# (c) $y = \theta_0 + \theta_1 e^{-x}$.
#
# <details><summary>Answer</summary>
#
# (a) and (c), which are sums of known functions with unknown coefficients. Each function makes one
# column of $A$. In (b) the unknown is inside the sine.
#
# </details>

# %% [markdown]
# **3.** What does each of our two line fits make of points on a vertical line? And of the four
# corners of a square?
#
# <details><summary>Answer</summary>
#
# On a vertical line, the column of $x$ is a multiple of the column of ones, so $A^\top\! A$ is
# singular, while the perpendicular fit is exact. For the square, $\lambda_1 = \lambda_2$: every
# line through the centre is equally good by perpendicular distance. The ordinary fit picks the
# horizontal one.
#
# </details>

# %% [markdown]
# **4.** You change the units of $y$ from metres to millimetres, fit, and convert the line back. Is
# it the same line?
#
# <details><summary>Answer</summary>
#
# By vertical distance, yes: every cost is multiplied by the same number. By perpendicular distance,
# in general no, since stretching one axis changes what is perpendicular.
#
# </details>

# %% jupyter={"source_hidden": true}
# This folded cell checks the answer about the degree.
misses = [rms(rl.Polynomial.fit(x, y, degree=d)(grid) - parabola(grid)) for d in range(10)]
assert np.argmin(misses) == 2

# %% [markdown]
# ## Summary
#
# - A fit is a model, a distance and an optimiser. With noise, use more points than unknowns.
# - The perpendicular line passes through the centroid, and its normal is the direction of least
#   scatter.
# - A model that is linear in $\theta$ obeys $A^\top\! A\,\hat\theta = A^\top \mathbf b$. Solve it
#   by QR or the SVD.
# - Least squares is the most likely fit under Gaussian noise, and one outlier can ruin it.
# - Small residuals do not prove a model right, but a pattern in them shows it wrong.
#
# | Symbol | Meaning | In the code |
# |---|---|---|
# | $\theta$ | parameters, lowest power first | `coef` |
# | $A$, $\mathbf b$ | design matrix, observations | `A`, `b` |
# | $r_i$ | residual of point $i$, of $n$ | `residuals` |
# | $w_i$ | its weight | `weights` |
# | $\mathbf n$, $c$ | a line's unit normal and offset | `normal`, `offset` |
# | $\bar p$, $\tilde p_i$ | centroid, centred point | `centroid`, `centred` |
# | $D$ | degree of a polynomial | `degree` |
#
# ## Further reading
#
# - S. Boyd and L. Vandenberghe, *Introduction to Applied Linear Algebra*, chapters 12 and 13. Least
#   squares and data fitting, at a gentle pace.
# - L. N. Trefethen and D. Bau, *Numerical Linear Algebra*, lectures 11, 18 and 19. Where the digits
#   go.
# - K. Pearson, "On lines and planes of closest fit to systems of points in space", *Philosophical
#   Magazine*, 1901. The perpendicular fit.
#
# Track A goes on to [lecture 2](02_transforms.ipynb), which fits a map between two pictures. Track
# B goes to [lecture 7](07_m_estimators.ipynb), and tackles the outlier.
