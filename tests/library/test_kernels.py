import itertools
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binom, chisquare

import robustlib as rl
from robustlib import checks, kernels
from robustlib.consensus import compiled
from robustlib.consensus.attempt import Job
from robustlib.consensus.luck import log_binomial_tail
from robustlib.models.geometries import GEOMETRIES, geometry_of
from tests.library.scenes import scene, seeds

each_geometry = pytest.mark.parametrize(("family", "dimension"), GEOMETRIES)


def solving(family, data):
    """Return a solver in the frame that a search would use, and what turns guesses into models."""
    job = Job(family, data, None, checks.sample_size(family, data), 3.0, 0.99, 10, 0)
    frame = compiled.attempt_on(job, np.arange(len(data[0])), geometry_of(family, data)).frame
    solver, votes = frame.solver(job), np.ones(len(data[0]))
    rough = kernels.layout.in_single_precision(solver.columns, votes)
    return solver._replace(votes=votes, rough=rough), partial(frame.model, job)


@each_geometry
@given(seed=seeds)
def test_the_kernels_agree_with_the_readable_models(family, dimension, seed):
    truth = scene(family, seed, 50, 10, dimension=dimension)
    (solver, model_of), size = solving(family, truth.data), checks.sample_size(family, truth.data)
    _, guess, support, solvable = solver.best_of(np.arange(10 * size).reshape(10, -1), 0.0)
    assert solvable > 0
    assert truth.error(model_of(guess)) < 1e-6
    errors = (model_of(guess).residuals(*truth.data) / 3) ** 2
    if family is not rl.Ellipse:
        assert_allclose(solver.measure(guess).errors, errors, atol=1e-9)
    assert support == pytest.approx(np.sum(1 - np.minimum(errors, 1)), abs=0.05)


@each_geometry
@settings(max_examples=5)
@given(seed=seeds)
def test_refitting_converges_to_least_squares(family, dimension, seed):
    truth = scene(family, seed, 1500, noise=0.5, dimension=dimension)
    (solver, model_of), size = solving(family, truth.data), checks.sample_size(family, truth.data)
    guess = solver.best_of(np.arange(200 * size).reshape(200, -1), 0.0)[1]
    for _ in range(6):
        guess = solver.refit(guess, 1e6, 1500)  # so wide that every weight is 1
    found, best = model_of(guess), family.fit(*truth.data)
    tolerance = 0.02 if family is rl.Ellipse else 1e-5
    assert_allclose(found.residuals(*truth.data), best.residuals(*truth.data), atol=tolerance)
    if hasattr(found, "matrix"):
        assert family(found.matrix) == found  # the constructor refuses a map of a wider family


@each_geometry
@pytest.mark.parametrize("scored", [False, True])
def test_the_search_runs_alike_compiled_and_interpreted(family, dimension, scored, monkeypatch):
    data = scene(family, 0, 150, 300, noise=1, dimension=dimension).data
    options = {"threshold": 3, "scores": np.arange(450) % 200 if scored else None, "rng": 0}
    fit = rl.ransac(family, *data, **options)
    monkeypatch.setattr(compiled, "LONGEST_COMPILED_SEARCH", 0)
    monkeypatch.delattr(compiled, "compiled_search")
    interpreted = rl.ransac(family, *data, **options)
    assert (interpreted.model, interpreted.trials) == (fit.model, fit.trials)


def test_matches_that_move_together_are_the_best_company():
    rng = np.random.default_rng(0)
    matches = rng.uniform(0, 640, (4, 1000))
    matches[:, 500:520] = rng.normal([[100], [200], [360], [430]], 0.1, (4, 20))
    best = kernels.consensus.evidence.best_company(matches, np.arange(1000), np.arange(1001), 22)
    assert set(best) > set(range(500, 520))


@given(st.lists(st.tuples(*[st.sampled_from([-0.0, 0.0, 1.0, 2.5])] * 2), min_size=1))
def test_equal_points_share_a_group_and_a_vote(points):
    ranking, columns = np.arange(len(points)), np.array(points).T.copy()
    groups, members, starts, votes = kernels.sampling.group_rows(columns, 0.0, ranking)
    distinct = list(dict.fromkeys(points))
    assert groups.tolist() == [distinct.index(point) for point in points]
    assert members.tolist() == groups.argsort(kind="stable").tolist()
    assert np.diff(starts).tolist() == [points.count(point) for point in distinct]
    assert_allclose(votes, [1 / points.count(point) for point in points])


def test_every_sample_of_distinct_groups_is_equally_likely():
    samples = np.empty((30_000, 3), np.intp)
    kernels.sampling.draw_samples(np.arange(10), np.arange(0, 11, 2), np.array([1]), samples)
    counts = Counter(tuple(sorted(sample)) for sample in samples.tolist())
    allowed = {s for s in itertools.combinations(range(10), 3) if len({r // 2 for r in s}) == 3}
    assert set(counts) == allowed
    assert chisquare(list(counts.values())).pvalue > 1e-3


def test_every_order_is_equally_likely():
    counts = Counter(tuple(kernels.sampling.random_rows(4, 4, 10 * seed)) for seed in range(5000))
    assert set(counts) == set(itertools.permutations(range(4)))
    assert chisquare(list(counts.values())).pvalue > 1e-3


@given(st.integers(20, 100), st.floats(0.001, 0.1))
def test_the_binomial_bound_is_above_the_tail_and_close(successes, chance):
    assert (
        -1e-9
        < log_binomial_tail(successes, 100, chance) - binom.logsf(successes - 1, 100, chance)
        < 0.2
    )
