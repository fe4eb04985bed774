"""From memberships to named communities with a history, and to what the next epoch needs."""

from dataclasses import dataclass, field, replace

import numpy as np

from analytics.arrays import Floats, Ints, no_ints, normalised, positions, rows_at, top_indexes
from analytics.communities.lineage import Known, Lineage, fixed_lineage, member_flow, trace_lineage
from analytics.communities.memory import CarriedEvidence
from analytics.epoch import Epoch
from analytics.ledger import SHARE_SCALE, Ledger
from analytics.results import CommunityState, Descent

LEADERS = 3
TOP_TARGETS = 300
NEGLIGIBLE_TOPIC = 0.005


@dataclass(frozen=True)
class CommunityMemory:
    users: list[str] = field(default_factory=list)  # all who have been active, in order of appearance
    community: Ints = field(default_factory=no_ints)  # the id of each one's community, or -1
    known: Known = field(default_factory=Known)
    evidence: CarriedEvidence = field(default_factory=CarriedEvidence)
    targets: Ledger = field(default_factory=Ledger)  # decayed link counts: users by communities
    topics: Ledger = field(default_factory=Ledger)  # p(z | c) as last reported: topics by communities

    def joined_by(self, epoch: Epoch) -> "CommunityMemory":
        new = np.flatnonzero((positions(epoch.users, self.users) < 0) & epoch.active)
        users = self.users + [epoch.users[user] for user in new]
        return replace(
            self, users=users, community=np.append(self.community, np.full(len(new), -1, np.int32))
        )

    def places(self) -> Ints:
        """Each user's community as a place among the known ones, or -1."""
        place = np.full(self.known.next_id + 1, -1)
        place[self.known.ids] = np.arange(len(self.known.ids))
        return place[self.community]


@dataclass(frozen=True)
class Found:
    """The communities of one epoch, before they have ids."""

    membership: Floats  # the epoch's users by communities
    topic_ids: list[int]
    topics: Floats  # p(z | c), topics by communities
    targets: Floats  # link counts with the decayed earlier ones, users by communities


def flow_into(epoch: Epoch, membership: Floats, memory: CommunityMemory) -> Ints:
    before = memory.places()[positions(epoch.users, memory.users)[epoch.active]]
    return member_flow(
        before, membership[epoch.active].argmax(axis=1), (len(memory.known.ids), membership.shape[1])
    )


def community_states(
    index: int, epoch: Epoch, found: Found, memory: CommunityMemory, fixed: bool
) -> tuple[list[CommunityState], Ints, CommunityMemory]:
    """The states, the community that each user moved from, and the memory."""
    known, count = memory.known, found.membership.shape[1]
    primary = np.where(found.membership.any(axis=1), found.membership.argmax(axis=1), -1)
    sizes, active_sizes = (
        np.bincount(primary[users], minlength=count) for users in (primary >= 0, epoch.active)
    )
    lineage = (fixed_lineage if fixed else trace_lineage)(
        known, flow_into(epoch, found.membership, memory), active_sizes
    )
    targets = Ledger.of(epoch.users, lineage.ids, found.targets)
    topics = Ledger.of([str(id) for id in found.topic_ids], lineage.ids, SHARE_SCALE * found.topics)
    descents = _descents(lineage, memory, topics, targets)

    psi = normalised(found.targets.astype(np.float64), axis=0)
    standing = _standing(epoch, primary)
    states = [
        CommunityState(
            id,
            lineage.changes[slot],
            descents[slot],
            top_indexes(np.where(primary == slot, standing, 0), LEADERS).tolist(),
            int(sizes[slot]),
            int(active_sizes[slot]),
            {
                topic: share
                for topic, share in zip(found.topic_ids, found.topics[:, slot].tolist(), strict=True)
                if share >= NEGLIGIBLE_TOPIC
            },
            {int(user): float(psi[user, slot]) for user in top_indexes(psi[:, slot], TOP_TARGETS)},
        )
        for slot, id in enumerate(lineage.ids)
    ]
    states += [
        CommunityState(known.ids[old], "ended", [Descent(known.last_epoch[old], known.ids[old], 0, 0.0, 0.0)])
        for old in lineage.ended
    ]

    place = positions(epoch.users, memory.users)
    before = np.append(memory.places(), -1)[place]
    followed = rows_at(lineage.descends, before)[np.arange(len(primary)), primary]
    moved_from = np.where(epoch.active & ~followed, np.array([*known.ids, -1])[before], -1)

    now_known = known.after(index, lineage, active_sizes)
    community = np.array([*lineage.heirs, -1], np.int32)[memory.places()]
    community[place[epoch.active]] = np.array(lineage.ids)[primary[epoch.active]]
    community[~np.isin(community, now_known.ids)] = -1
    silent = now_known.ids[count:]
    targets, topics = memory.targets.updated(targets, 0.0, silent), memory.topics.updated(topics, 0.0, silent)
    return (
        states,
        moved_from,
        replace(memory, community=community, known=now_known, targets=targets, topics=topics),
    )


def _descents(
    lineage: Lineage, memory: CommunityMemory, topics: Ledger, targets: Ledger
) -> list[list[Descent]]:
    known, edges = memory.known, np.argwhere(lineage.descends).tolist()
    pairs = [(lineage.ids[child], known.ids[parent]) for parent, child in edges]
    similarities = zip(
        topics.similarities(memory.topics, pairs), targets.similarities(memory.targets, pairs), strict=True
    )
    descents: list[list[Descent]] = [[] for _ in lineage.ids]
    for (parent, child), (by_topics, by_links) in zip(edges, similarities, strict=True):
        members = int(lineage.flow[parent, child])
        descents[child].append(
            Descent(known.last_epoch[parent], known.ids[parent], members, by_topics, by_links)
        )
    return descents


def _standing(epoch: Epoch, primary: Ints) -> Floats:
    """Active users rank by how many of their own community name them, and then by how much they write."""
    links, size = epoch.links, len(epoch.users)
    inside = links.at(primary[links.source] == primary[links.target])
    admirers = np.bincount(
        np.unique(inside.source.astype(np.int64) * size + inside.target) % size, minlength=size
    )
    activity = np.bincount(np.concatenate((epoch.author, links.source)), minlength=size)
    return epoch.active * (admirers + activity / (activity.max() + 1))
