import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binom, chisquare

from robustlib import checks, kernels
from robustlib.consensus.chance import log_binomial_tail
from robustlib.consensus.solvers import GEOMETRIES, CompiledSolver
from tests.library.scenes import scene, seeds


@pytest.mark.parametrize("family", [family for family, _ in GEOMETRIES])
@given(seed=seeds)
def test_the_kernels_agree_with_the_readable_models(family, seed):
    data = scene(family, seed, 50, 10, noise=1).data
    solver = CompiledSolver(family, data, np.ones(60), 3.0)
    samples = np.arange(12 * checks.sample_size(family, data)).reshape(12, -1)
    winner, guess, support = solver.best_of(samples, 0.0)
    model = family.fit(*(array[samples[winner]] for array in data))
    assert_allclose(solver.model(guess).residuals(*data), model.residuals(*data), atol=0.01)
    errors = (solver.model(guess).residuals(*data) / 3) ** 2
    assert_allclose(solver.squared_errors(guess), errors, atol=1e-9)
    assert support == pytest.approx(np.sum(1 - np.minimum(errors, 1)), abs=0.01)


@given(st.lists(st.tuples(*[st.sampled_from([-0.0, 0.0, 1.0, 2.5])] * 2), min_size=1))
def test_equal_points_share_a_group_and_a_vote(points):
    ranking = np.arange(len(points))
    groups, members, starts, votes = kernels.sampling.group_rows(np.array(points), 0.0, ranking)
    distinct = list(dict.fromkeys(points))
    assert groups.tolist() == [distinct.index(point) for point in points]
    assert members.tolist() == groups.argsort(kind="stable").tolist()
    assert np.diff(starts).tolist() == [points.count(point) for point in distinct]
    assert_allclose(votes, [1 / points.count(point) for point in points])


def test_every_sample_of_distinct_groups_is_equally_likely():
    samples = kernels.sampling.draw_samples(30_000, 3, np.arange(10), np.arange(0, 11, 2), 1)
    counts = Counter(tuple(sorted(sample)) for sample in samples.tolist())
    allowed = {s for s in itertools.combinations(range(10), 3) if len({r // 2 for r in s}) == 3}
    assert set(counts) == allowed
    assert chisquare(list(counts.values())).pvalue > 1e-3


def test_every_order_is_equally_likely():
    counts = Counter(tuple(kernels.sampling.permutation(4, 10 * seed)) for seed in range(5000))
    assert set(counts) == set(itertools.permutations(range(4)))
    assert chisquare(list(counts.values())).pvalue > 1e-3


@given(st.integers(20, 100), st.floats(0.001, 0.1))
def test_the_binomial_bound_is_above_the_tail_and_close(successes, chance):
    assert (
        -1e-9
        < log_binomial_tail(successes, 100, chance) - binom.logsf(successes - 1, 100, chance)
        < 0.2
    )
