"""The compiled search of `lmeds` and of the robust start, against the plain one."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import robustlib as rl
from robustlib import kernels
from robustlib.models.geometries import geometry_of
from robustlib.robust.compiled import CompiledProblem
from robustlib.robust.least_median import least_medians
from robustlib.robust.problem import problem_for
from robustlib.robust.scale import HALF_BREAKDOWN, half_width, s_scale
from tests.library.scenes import EVERY_MODEL, random_rotation, scene, seeds, uncompiled

each_model = pytest.mark.parametrize(("family", "dimension"), EVERY_MODEL)


@settings(max_examples=20)
@given(seeds, st.integers(3, 60), st.integers(1, 9))
def test_the_kernel_keeps_the_same_finalists(seed, rows, keep):
    problem = problem_for(rl.Circle, scene(rl.Circle, seed, rows, 10, noise=1).data)
    rng, compiled = np.random.default_rng(seed), CompiledProblem(problem, "circle")
    samples = np.array([problem.draw(rng) for _ in range(30)])
    models, medians = np.empty((keep, 3)), np.full(keep, np.inf)
    compiled.loops.measure_samples(compiled.columns, samples, rows // 2 + 6, models, medians)
    found = [compiled.public(model) for model in models[medians.argsort()]]
    expected = least_medians(problem.fit_rows, problem.residuals, samples, keep)
    widths = [[half_width(problem.residuals(m), 3) for m in each] for each in (found, expected)]
    assert widths[0] == pytest.approx(widths[1])


@each_model
def test_steps_lead_to_the_weighted_fit(family, dimension):
    data = scene(family, 0, 60, 20, noise=0.1, dimension=dimension).data
    problem, rng = problem_for(family, data), np.random.default_rng(0)
    compiled = CompiledProblem(problem, geometry_of(problem.family, problem.data))
    weights = rng.random(80) * (np.arange(80) < 60)
    step = compiled.fit_from(compiled.least_medians(500, 5, rng)[0])
    *_, model = (step(weights) for _ in range(4))
    expected = np.abs(family.fit(*data, weights=weights).residuals(*data))
    assert compiled.residuals(model)[:60] == pytest.approx(expected[:60], abs=1e-3)


@each_model
def test_a_bare_majority_is_found_with_few_calls_to_fit(family, dimension):
    truth = scene(family, 3, 104, 96, noise=1, dimension=dimension)
    with patch.object(family, "fit", wraps=family.fit) as fit:
        assert truth.error(rl.lmeds(family, *truth.data, rng=0).model) < 1.5
    assert 0 < fit.call_count < 10


def test_a_subclass_is_searched_with_its_own_fit():
    family = uncompiled(rl.Line)
    with patch.object(family, "fit", wraps=family.fit) as fit:
        rl.lmeds(family, *scene(rl.Line, 0, noise=1).data, rng=0)
    assert fit.call_count > 500


@pytest.mark.parametrize(
    ("family", "src_shape", "dst_shape"),
    [(rl.Rigid, [1, 1e-3, 1e-3], 1), (rl.Affine, 1, [1, 1, 0])],
    ids=["a thin rod", "a projection"],
)
def test_matches_whose_clean_samples_are_all_flat(family, src_shape, dst_shape):
    rng = np.random.default_rng(0)
    src, dst = rng.uniform(-300, 300, (2, 100, 3))
    src[:60] *= src_shape
    dst[:60] = rng.normal(src[:60] @ random_rotation(rng, 3), 0.01) * dst_shape
    assert rl.lmeds(family, src, dst, rng=0).model.residuals(src, dst)[:60].max() < 0.05


@pytest.mark.parametrize("family", [rl.Line, rl.Homography, rl.Ellipse])
def test_wild_rows_at_the_top_cost_no_digits(family):
    truth = scene(family, 0, 60, 40)
    for array in truth.data:
        array[60:] *= 1e30
    assert truth.error(rl.lmeds(family, *(a[::-1] for a in truth.data), rng=0).model) < 1e-6


@pytest.mark.parametrize("family", [rl.Circle, rl.Ellipse, rl.Affine, rl.Homography])
def test_rounding_does_not_hide_that_points_lie_on_a_line(family):
    points = [100, 200] + np.arange(30)[:, None] * [0.1, 0.3]
    data = [points, np.random.default_rng(0).random((30, 2))][: len(family.data_widths)]
    with pytest.raises(rl.DegenerateError, match="line"):
        rl.lmeds(family, *data, rng=0)


@given(seeds, st.floats(0.1, 10))
def test_the_compiled_cost_is_tukeys(seed, cutoff):
    u, loss = np.random.default_rng(seed).standard_cauchy(40), rl.Tukey(cutoff)
    expected = np.array([loss.rho(u).sum(), loss.psi(u) @ u]) / loss.rho(np.inf)
    assert kernels.regression.reweighting.biweight_cost(u, cutoff) == pytest.approx(expected)
    mean_cost = HALF_BREAKDOWN.rho(u / s_scale(u, 0, 1e-9)).mean()
    assert mean_cost == pytest.approx(HALF_BREAKDOWN.rho(np.inf) / 2)
