"""Which communities descend from which, read from the flow of members between two epochs."""

from dataclasses import dataclass, field

import numpy as np

from analytics.arrays import Flags, Ints, normalised

CARRIES_ON = 0.6  # share of an old community's members that makes a new one its heir
STEMS_FROM = 0.5  # share of a new community's known members that makes an old one its origin
KNOWN_PART = 0.25  # below this share of known members, a community is new whoever they are
KEEPS_ID = 2 / 3
SIZE_CHANGE = 1.25
MISSED_MEMBERS = 3
SILENT_KEPT = 2  # times the number of live communities


@dataclass(frozen=True)
class Known:
    """The communities that users still belong to: the live ones, and those that fell silent."""

    ids: list[int] = field(default_factory=list)
    last_epoch: list[int] = field(default_factory=list)
    active_size: list[int] = field(default_factory=list)
    alive: list[int] = field(default_factory=list)
    next_id: int = 0

    def after(self, index: int, lineage: "Lineage", sizes: Ints) -> "Known":
        """A community without a trace in this epoch keeps its members, in case they return."""
        gone = np.flatnonzero(~lineage.flow.any(axis=1) & ~lineage.descends.any(axis=1)).tolist()
        awaited = [old for old in gone if self.ids[old] in self.alive and old not in lineage.ended]
        silent = awaited + [old for old in gone if old not in awaited][: SILENT_KEPT * len(sizes)]
        return Known(
            lineage.ids + [self.ids[old] for old in silent],
            [index] * len(sizes) + [self.last_epoch[old] for old in silent],
            sizes.tolist() + [self.active_size[old] for old in silent],
            lineage.ids + [self.ids[old] for old in awaited],
            max(self.next_id, max(lineage.ids) + 1),
        )


@dataclass(frozen=True)
class Lineage:
    flow: Ints  # active members, from each known community to each present one
    descends: Flags  # in the same shape
    ids: list[int]
    changes: list[str]
    heirs: list[int]  # for each known community, the id that its silent members have now
    ended: list[int]  # places among the known communities


def member_flow(before: Ints, now: Ints, shape: tuple[int, int]) -> Ints:
    """`before` is each active user's place among the known communities, or -1."""
    flow = np.zeros(shape, np.int64)
    np.add.at(flow, (before[before >= 0], now[before >= 0]), 1)
    return flow


def trace_lineage(known: Known, flow: Ints, sizes: Ints) -> Lineage:
    """An id passes on unless a merger or a split leaves no community that is mostly the old one."""
    share_out, share_in = normalised(flow.astype(float), axis=1), normalised(flow.astype(float), axis=0)
    mostly_known = flow >= KNOWN_PART * sizes
    descends = (share_out >= CARRIES_ON) | ((share_in > STEMS_FROM) & mostly_known)
    # A handful who stayed on from a community that has dissolved do not make a merger.
    last_size = np.array(known.active_size)[:, None]
    descends &= (flow >= KNOWN_PART * last_size) | ((share_in > STEMS_FROM) & (flow > 0))
    descends &= np.isin(known.ids, known.alive)[:, None] | (share_in > STEMS_FROM)

    ids, changes, next_id = [], [], known.next_id
    for community, size in enumerate(sizes):
        parents = np.flatnonzero(descends[:, community])
        heir_of = None
        if len(parents) == 0:
            change = "born"
        elif len(parents) == 1 and descends[parents[0]].sum() == 1:
            heir_of = parents[0]
            change = (
                growth(known.active_size[heir_of], size) if known.ids[heir_of] in known.alive else "returned"
            )
        else:
            change = "merged" if len(parents) > 1 else "split"
            dominant = np.minimum(share_in, share_out)[parents, community] > KEEPS_ID
            heir_of = parents[dominant][0] if dominant.any() else None
        ids.append(next_id if heir_of is None else known.ids[heir_of])
        next_id += heir_of is None
        changes.append(change)
    heirs = [
        ids[(row * kin).argmax()] if kin.any() else id
        for id, row, kin in zip(known.ids, flow, descends, strict=True)
    ]
    return Lineage(flow, descends, ids, changes, heirs, _ended(known, flow, descends, sizes))


def _ended(known: Known, flow: Ints, descends: Flags, sizes: Ints) -> list[int]:
    """Live communities without an heir. Silence in an epoch in which hardly anyone writes ends none."""
    alive, last_sizes = np.isin(known.ids, known.alive), np.array(known.active_size)
    expected = last_sizes * sizes.sum() / max(last_sizes[alive].sum(), 1)
    return np.flatnonzero(
        alive & ~descends.any(axis=1) & (flow.any(axis=1) | (expected >= MISSED_MEMBERS))
    ).tolist()


def fixed_lineage(known: Known, flow: Ints, sizes: Ints) -> Lineage:
    """The published model's communities are slots that last for ever."""
    changes = [
        growth(known.active_size[slot], size) if known.ids else "born" for slot, size in enumerate(sizes)
    ]
    return Lineage(flow, np.eye(*flow.shape) > 0, list(range(len(sizes))), changes, known.ids, [])


def growth(before: int, now: int) -> str:
    """A change counts if it is both sizeable and more than chance would give."""
    if abs(now - before) <= np.sqrt(now + before) or max(now, before) < SIZE_CHANGE * min(now, before):
        return "stable"
    return "grew" if now > before else "shrank"
