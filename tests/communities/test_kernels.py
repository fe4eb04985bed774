"""Each kernel against a slow, obvious twin."""

from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from analytics.communities.changepoints import UNDECIDED, Series, course, posterior
from analytics.communities.consensus import consensus
from analytics.communities.evidence import Evidence
from analytics.communities.louvain import moved_nodes
from analytics.communities.mixing import separation
from analytics.communities.objective import Nodes, Prices, score
from analytics.communities.placement import improved, placement_scores

PRICES = Prices(0.7, 1.5)


def random_users(random, count=30):
    group = np.arange(count) % 3
    ties = np.triu(random.poisson(0.1 + 0.5 * (group[:, None] == group)), 1).astype(float)
    wording = (random.normal(size=(count, 5)) + np.eye(3, 5)[group]).astype(np.float32)
    return Nodes.of(Evidence(sparse.csr_array(ties + ties.T), random.random(count) * 30, wording), 8.0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("set_size", [1, 3])
def test_placement_scores_are_those_of_the_whole_partition(seed, set_size):
    random = np.random.default_rng(seed)
    nodes = random_users(random).joined(np.arange(30) // set_size)
    labels = np.append(np.arange(len(nodes) - 1) % 3, 3)
    twin = np.array(
        [
            [
                score(nodes.joined(np.where(np.arange(len(nodes)) == node, group, labels)), PRICES)
                for group in range(4)
            ]
            for node in range(len(nodes))
        ]
    )
    np.testing.assert_allclose(
        placement_scores(nodes, labels, PRICES), twin - twin.max(axis=1, keepdims=True), atol=1e-3
    )


@pytest.mark.parametrize("seed", range(4))
def test_moves_raise_the_score(seed):
    random = np.random.default_rng(seed)
    users, labels = random_users(random), random.integers(6, size=30)
    assert score(users.joined(improved(users, labels, PRICES, random.permutation(30))), PRICES) > score(
        users.joined(labels), PRICES
    )


@pytest.mark.parametrize("seed", range(3))
def test_louvain_leaves_no_move_that_raises_modularity(seed):
    random = np.random.default_rng(seed)
    ties = random_users(random).ties
    labels, graph = moved_nodes(ties, 2.0, random.permutation(30)), nx.from_scipy_sparse_array(ties.matrix())

    def modularity(labels):
        return nx.community.modularity(
            graph, [np.flatnonzero(labels == one) for one in set(labels)], resolution=2
        )

    moved = (
        np.where(np.arange(30) == node, labels[other], labels) for node in graph for other in graph[node]
    )
    assert max(map(modularity, moved)) <= modularity(labels) + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_the_posterior_is_the_sum_over_all_paths(seed):
    random = np.random.default_rng(seed)
    fit, prior, hazard = random.normal(0, 2, (5, 3)), random.random(3) / 3, 0.2
    twin = np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        steps = [hazard * prior[now] + (1 - hazard) * (before == now) for before, now in pairwise(path)]
        twin[range(5), path] += prior[path[0]] * np.prod(steps) * np.exp(fit[range(5), path].sum())
    np.testing.assert_allclose(posterior(fit, prior, hazard), twin / twin[0].sum())
    second = Series(np.vstack((fit[:2], fit)), np.array([0, 2, 7]), np.array([prior[::-1], prior]))
    np.testing.assert_allclose(second.posterior(np.array([0.5, hazard]))[2:], twin / twin[0].sum())
    assert second.log_evidence(hazard)[1] == pytest.approx(np.log(twin[0].sum()))


@pytest.mark.parametrize(
    ("second", "states", "support"),
    [
        ([0.01, 0.3, 0.8, 0.98], [0, 0, 1, 1], [0.99, 0.7, 0.97, 0.98]),
        ([0.01, 0.9, 0.9, 0.02], [0, 0, 0, 0], [0.99, 0.1, 0.1, 0.98]),
        ([0.5, 0.99, 0.0, 0.96], [1, 1, 0, 1], [0.5, 0.99, 0.99, 0.96]),
        ([0.2, 0.8], [UNDECIDED] * 2, [1, 1]),
    ],
)
def test_a_state_changes_only_between_sure_steps(second, states, support):
    found = course(np.column_stack((1 - np.array(second), second)), np.array([0, 1]))
    assert found.state.tolist() == states
    np.testing.assert_allclose(found.support, support)


def test_the_variance_of_separation_is_about_that_of_resamples():
    random, labels = np.random.default_rng(0), np.arange(200) % 2
    means = np.array([[3, 1], [1, 3]])[labels]
    found = [separation(random.poisson(means).astype(float), labels) for _ in range(300)]
    estimates = [one.estimate[0, 1] for one in found]
    assert np.mean(estimates) == pytest.approx(0.5, abs=0.01)
    assert 1 <= np.mean([one.variance[0, 1] for one in found]) / np.var(estimates) < 1.7


def test_a_cut_that_one_partition_makes_is_outvoted():
    group = np.arange(160) % 4
    astray = np.where(group == 3, 2, np.where((group == 0) & (np.arange(160) < 80), 3, group))
    assert adjusted_rand_score(group, consensus([group, astray, 3 - group], np.ones(160))) == 1
