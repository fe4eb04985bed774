"""The co-evolution model, one epoch at a time: communities, then topics, then communities again."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

import numpy as np
from threadpoolctl import threadpool_limits

from analytics.arrays import Floats, normalised
from analytics.communities.homes import Homes
from analytics.communities.states import CommunityMemory, Found, community_states, flow_into
from analytics.epoch import Epoch
from analytics.ledger import SHARE_SCALE, Ledger
from analytics.results import EpochFit, TopicState
from analytics.settings import Settings
from analytics.topics.documents import documents_of
from analytics.topics.memory import DECAY, Groups, Situation, TopicMemory
from analytics.topics.sampling import Estimates, sample
from analytics.topics.states import topic_states, user_counts, user_interest

SETTLED_GAIN = 0.02  # in log likelihood for each word or link, over the last third of the sweeps


@dataclass(frozen=True)
class Memory:
    """All that one epoch hands to the next."""

    topics: TopicMemory = field(default_factory=TopicMemory)
    communities: CommunityMemory = field(default_factory=CommunityMemory)


@dataclass(frozen=True)
class Step:
    fit: EpochFit
    memory: Memory
    situation: Situation
    estimates: Estimates


def fit_epoch(
    index: int,
    epoch: Epoch,
    settings: Settings,
    memory: Memory,
    pool: Executor | None = None,
    advance: Callable[[float], None] = lambda sweeps: None,
) -> Step:
    """Fit an epoch in which someone is active. The result depends on nothing but the first four arguments."""
    # A linear algebra library orders its sums by its number of threads.
    with threadpool_limits(1):
        random = np.random.default_rng([settings.seed, index])
        carried = memory.communities.joined_by(epoch)
        homes = Homes(epoch, carried, settings.communities, random) if settings.variant.home_share else None
        groups = _groups(epoch, carried, homes, settings.communities)
        documents = documents_of(epoch, settings.variant.pools_posts)
        situation = Situation(epoch.users, documents, groups, memory.topics, settings.variant)
        estimates = sample(situation, settings, random, pool, advance)

        counts = user_counts(epoch, situation, estimates)
        interest = user_interest(situation, estimates, counts)
        topics: list[TopicState] = []
        topic_memory = memory.topics
        if len(documents.corpus.words) or not settings.variant.renews_topics:
            topics, topic_memory = topic_states(index, epoch, situation, estimates, interest, settings.topics)
        topic_ids = [topic.id for topic in topics]
        interest, counts = interest[:, : len(topics)], counts[:, : len(topics)]

        routes = normalised(estimates.routes + estimates.priors.route, axis=0)[:, : len(topics)]
        if homes:
            homes.learn_from_topics(documents.tokens.words, estimates.words, counts)
            membership, discussed = homes.membership(), interest.T @ homes.blocks()
            carried = replace(carried, evidence=homes.carried_evidence())
        else:
            membership = _published_membership(epoch, estimates, interest, routes)
            discussed = (routes * interest.sum(axis=0)).T
        found = Found(
            membership, topic_ids, normalised(discussed, axis=0), estimates.targets + DECAY * groups.targets
        )
        communities, moved_from, carried = community_states(index, epoch, found, carried, fixed=homes is None)

        if topics:
            community_ids = [str(community.id) for community in communities[: len(routes)]]
            topic_memory = replace(
                topic_memory,
                interests=topic_memory.interests.updated(Ledger.of(epoch.users, topic_ids, counts), DECAY),
                routes=Ledger.of(community_ids, topic_ids, SHARE_SCALE * routes),
            )
        fresh_start = np.full(len(epoch.users), np.nan)
        fresh_start[estimates.switching_users] = estimates.fresh_start
        fit = EpochFit(
            topics,
            communities,
            interest,
            membership,
            moved_from,
            fresh_start,
            estimates.trace,
            _settled(estimates.trace),
        )
        return Step(fit, Memory(topic_memory, carried), situation, estimates)


def _groups(epoch: Epoch, memory: CommunityMemory, homes: Homes | None, most: int) -> Groups:
    if homes is None:
        slots = list(range(most))
        return Groups(
            np.full((len(epoch.users), most), 1 / most, np.float32),
            memory.targets.read(epoch.users, slots),
            slots,
        )
    home = homes.membership()
    # A community inherits the link targets of the old ones, in proportion to the members that they gave it.
    inherited = normalised(flow_into(epoch, home, memory).astype(np.float32), axis=1)
    former = [memory.known.ids[column.argmax()] if column.any() else -1 for column in inherited.T]
    home = np.where(home.any(axis=1, keepdims=True), home, np.float32(1 / home.shape[1]))
    return Groups(home, memory.targets.read(epoch.users, memory.known.ids) @ inherited, former)


def _published_membership(epoch: Epoch, estimates: Estimates, interest: Floats, routes: Floats) -> Floats:
    """By an active user's links and topics; for other users, by the links to them."""
    mixtures = np.where(interest.any(axis=1, keepdims=True), interest, 1 / interest.shape[1])
    return normalised(
        np.where(epoch.active[:, None], estimates.senders + mixtures @ routes.T, estimates.targets)
    )


def _settled(trace: list[float]) -> bool:
    late = trace[-max(len(trace) // 3, 2) :]
    return len(trace) > 2 and float(np.polyfit(np.linspace(0, 1, len(late)), late, 1)[0]) < SETTLED_GAIN
