from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.metrics import adjusted_rand_score

from analytics.arrays import one_hot
from analytics.communities import blocks, wording
from analytics.communities.consensus import consensus
from analytics.communities.contrast import Contrast
from analytics.communities.evidence import Evidence
from analytics.communities.lineage import Known, trace_lineage
from analytics.epoch import Epoch
from analytics.model import Memory, fit_epoch
from analytics.planted import Habits, draw_posts, user_name
from analytics.settings import Settings
from tests.models import naive

QUICK = Settings(topics=6, communities=8, sweeps=20)
GROUP = np.arange(160) % 4


def random_evidence(random, users=30):
    ties = np.triu(random.random((users, users)) < 0.3, 1).astype(np.float32)
    words = random.poisson(0.8, (users, 12)).astype(np.float32)
    return Evidence(sparse.csr_array(ties + ties.T), sparse.csr_array(words))


@pytest.mark.parametrize("count", [3, 8, 13])
@pytest.mark.parametrize("with_topics", [False, True])
def test_word_field_matches_its_twin(count, with_topics):
    random = np.random.default_rng(count)
    evidence, membership = random_evidence(random), random.dirichlet(np.ones(count), 30).astype(np.float32)
    expected = random.dirichlet(np.ones(12), count).T if with_topics else None
    twin = naive.word_field(evidence.words.toarray().astype(float), membership, expected, wording)
    np.testing.assert_allclose(wording.word_field(evidence, membership, expected), twin, atol=1e-3)


def test_softmax_matches_its_twin():
    field = np.random.default_rng(0).normal(0, 15, (200, 7)).astype(np.float32)
    np.testing.assert_allclose(blocks.softmax(field), special.softmax(field, axis=1), atol=1e-6)


def test_a_cut_that_one_partition_makes_is_outvoted():
    astray = np.where(GROUP == 3, 2, np.where((GROUP == 0) & (np.arange(160) < 80), 3, GROUP))
    votes = consensus([one_hot(labels) for labels in (GROUP, astray, 3 - GROUP)], np.ones(160), 4)
    assert adjusted_rand_score(GROUP, votes.argmax(axis=1)) == 1


def test_groups_that_have_scattered_are_not_one_but_groups_that_mix_are():
    random, group = np.random.default_rng(0), np.arange(600) % 6
    # Groups 0 and 1 mix with each other; 2 and 3 with everyone.
    chance = 0.1 * (np.maximum(group, 1)[:, None] == np.maximum(group, 1))
    chance[np.isin(group, (2, 3))] = chance[:, np.isin(group, (2, 3))] = 0.015
    ties = np.triu(random.random(chance.shape) < chance, 1).astype(np.float32)
    evidence = Evidence(sparse.csr_array(ties + ties.T), sparse.csr_array((600, 0), dtype=np.float32))
    assert np.argwhere(np.triu(Contrast(evidence, group, 6).same, 1)).tolist() == [[0, 1]]


def test_merging_costs_are_what_the_score_loses():
    evidence = random_evidence(np.random.default_rng(1))
    evidence, labels = Evidence(evidence.ties, sparse.csr_array((30, 0), dtype=np.float32)), np.arange(30) % 4
    costs = blocks.merging_costs(evidence, labels)
    for kept, absorbed in [(0, 3), (1, 3), (2, 3)]:
        loss = blocks.score(evidence, labels) - blocks.score(
            evidence, np.where(labels == absorbed, kept, labels)
        )
        assert costs[kept, absorbed] == pytest.approx(loss, abs=1e-3)


def test_three_communities_that_begin_to_mix_merge_at_once():
    memory = Memory()
    for index, group in enumerate([GROUP, GROUP, GROUP // 3]):
        step = fit_epoch(index, posts(group, group, seed=index).epoch(), QUICK, memory)
        memory = step.memory
    assert sorted(community.change for community in step.fit.communities) == ["merged", "stable"]


def found(epoch, settings=QUICK):
    return fit_epoch(0, epoch, settings, Memory()).fit.membership


def posts(community, camp, habits=Habits(), seed=0):  # noqa: B008
    return draw_posts(community, one_hot(camp, 4) + 0.02, habits, np.random.default_rng(seed))


@pytest.mark.parametrize("seed", range(3))
def test_links_alone_words_alone_and_both_together(seed):
    silent = posts(GROUP, 0 * GROUP, seed=seed).epoch()
    silent = replace(silent, texts=[""] * len(silent.texts))
    unlinked = posts(GROUP, GROUP, Habits(link_chance=0), seed).epoch()
    crossed = posts(GROUP // 2, GROUP % 2, seed=seed).epoch()
    for epoch in (silent, unlinked, crossed):
        assert adjusted_rand_score(GROUP, found(epoch).argmax(axis=1)) > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_a_network_without_communities_has_one(seed):
    assert found(posts(0 * GROUP, 0 * GROUP, seed=seed).epoch()).shape[1] == 1


def test_heavy_links_outweigh_light_ones_and_a_bridge_belongs_to_both_sides():
    edges = [(a, b, 1.0) for side in (0, 15) for a in range(side, side + 15) for b in range(side, a)]
    edges += [(30, user, 50.0) for user in (0, 1, 2)] + [(30, user, 1.0) for user in range(15, 21)]
    sources, targets, weights = zip(
        *((user_name(a), user_name(b), weight) for a, b, weight in edges), strict=True
    )
    membership = found(
        Epoch.from_columns(sources=sources, targets=targets, weights=weights, link_posts=[""] * len(edges))
    )
    assert membership[30].argmax() == membership[1].argmax() != membership[16].argmax()
    assert membership[30, membership[16].argmax()] > 0.15


def test_a_user_belongs_with_those_they_repost_rather_than_those_they_mention():
    edges = [
        (a, b, (a + b) % 2 == 0) for side in (0, 15) for a in range(side, side + 15) for b in range(side, a)
    ]
    edges += [(30, user, True) for user in (0, 1, 2)] + [(30, user, False) for user in range(15, 20)]
    sources, targets, reposts = zip(
        *((user_name(a), user_name(b), kind) for a, b, kind in edges), strict=True
    )
    links = {
        "sources": sources,
        "targets": targets,
        "weights": [1] * len(edges),
        "link_posts": [""] * len(edges),
    }
    for given, companion in ((reposts, 1), ((), 16)):
        primary = found(Epoch.from_columns(**links, reposts=given)).argmax(axis=1)
        assert primary[1] != primary[16]
        assert primary[30] == primary[companion]


def test_movers_are_named_with_where_they_came_from_and_their_break_in_interests():
    memory, habits = Memory(), Habits(posts_per_user=12)
    for index in range(3):
        group = np.where((np.arange(160) < 4) & (index == 2), (GROUP + 1) % 4, GROUP)
        step = fit_epoch(index, posts(group, group, habits, index).epoch(), replace(QUICK, sweeps=60), memory)
        memory = step.memory
    fit = step.fit
    ids = np.array([community.id for community in fit.communities])[fit.membership.argmax(axis=1)]
    assert np.flatnonzero(fit.moved_from >= 0).tolist() == [0, 1, 2, 3]
    assert fit.moved_from[:4].tolist() == ids[4:8].tolist()
    assert np.flatnonzero(fit.fresh_start > 0.5).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("flow", "sizes", "ids", "changes"),
    [
        ([[38, 2], [1, 39]], [39, 41], [5, 7], ["stable", "stable"]),
        ([[40, 0], [0, 20]], [70, 20], [5, 7], ["grew", "shrank"]),
        ([[20, 20, 0], [0, 0, 40]], [20, 20, 40], [8, 9, 7], ["split", "split", "stable"]),
        ([[32, 8, 0], [0, 0, 40]], [32, 8, 40], [5, 8, 7], ["split", "split", "stable"]),
        ([[40], [40]], [80], [8], ["merged"]),
        ([[39, 0, 1], [0, 40, 0]], [39, 40, 30], [5, 7, 8], ["stable", "stable", "born"]),
        ([[40], [2]], [42], [5], ["stable"]),
    ],
)
def test_lineage(flow, sizes, ids, changes):
    lineage = trace_lineage(Known([5, 7], [0, 0], [40, 40], [5, 7], 8), np.array(flow), np.array(sizes))
    assert (lineage.ids, lineage.changes) == (ids, changes)


def test_a_nearly_empty_epoch_ends_no_community():
    lone_post = Epoch.from_columns(["1"], [user_name(0)], ["w1 w2"])
    memory, changes = Memory(), []
    for index, epoch in enumerate(
        [posts(GROUP, GROUP).epoch(), lone_post, posts(GROUP, GROUP, seed=1).epoch()]
    ):
        step = fit_epoch(index, epoch, QUICK, memory)
        memory = step.memory
        changes.append({community.id: community.change for community in step.fit.communities})
    assert list(changes[1].values()) == ["shrank"]
    assert changes[2].keys() == changes[0].keys()
    assert sorted(changes[2].values()) == ["grew", "stable", "stable", "stable"]
