"""The search for one epoch's partition: carry on from the last, merge, split, or start afresh."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from analytics.arrays import Flags, Floats, Ints, one_hot
from analytics.communities.blocks import merging_costs, refine, score
from analytics.communities.consensus import consensus
from analytics.communities.contrast import Contrast
from analytics.communities.evidence import Evidence
from analytics.communities.spectral import cluster, embed

HELD_OUT = 0.25
# Log odds, fixed and for each tie: in favour of a user's last community, and that one epoch must show
# before their past is set aside. Ties are far from independent, so the odds that they give are overstated.
LOYALTY = (5.0, 1.0)
DEFECTION = (15.0, 1.0)
FRESH_MARGIN = 0.05  # in log likelihood for each active user, by which a fresh start must win
HEIR_SHARE = 0.75
SMALLEST = 3
WORD_EMPHASES = (0.5, 0.2, 0.7, 0.3, 0.6, 0.4)  # against links, in each fresh start
PROBES = 3  # of the fresh starts; the others are made only if one of these does well
MANY_USERS = 20_000  # among whom starts differ little, so that one probe will do
WORDS_PER_TIE = 20


def compact(labels: Ints) -> Ints:
    """Labels renumbered from 0, with -1 kept."""
    used = np.unique(labels[labels >= 0])
    return np.where(labels >= 0, np.searchsorted(used, labels), -1)


def _group_sizes(labels: Ints) -> Ints:
    """For each user, how many have the same label."""
    return np.bincount(labels + 1)[labels + 1]


def _odds(rate: tuple[float, float], evidence: Evidence) -> Floats:
    return (rate[0] + rate[1] * evidence.degree[:, None]).astype(np.float32)


class _Offer(NamedTuple):
    """A way to split one community."""

    gain: float
    leaving: Ints
    sudden: bool = False  # the past shows the two parts as one


class Search:
    """Partitions are found on most of the evidence, and the part that is held out judges them.

    Any partition fits the evidence that formed it, even in a random network.
    """

    def __init__(
        self, now: Evidence, past: Evidence, active: Flags, most: int, random: np.random.Generator
    ) -> None:
        self.now, self.past, self._active, self._most, self._random = now, past, active, most, random
        salt = int(random.integers(2**62))
        self._seen_now, self._held_now = now.divided(HELD_OUT, salt)
        self._seen_past, self._held_past = past.divided(HELD_OUT, salt)
        self._pool()

    def best(self, carried: Ints) -> tuple[Floats, Floats | float]:
        """Memberships and the bias toward the last ones, given each user's last community or -1.

        Afterwards `past` lacks what has proved outdated, and `whole` is all the evidence that is left.
        """
        carried = compact(np.where(np.isin(carried, carried[self._active]), carried, -1))
        if carried.max() < 0:
            return self._settled(self.whole, self._agreed(self._fresh_starts())), 0.0
        # These labels are older than this epoch's evidence, so all of it can judge them.
        merged = self._merged(self.now, carried, doubtful_too=False)
        # Members of a merged community would be pulled apart again by their past.
        self._forget(self._active & (_group_sizes(merged) > _group_sizes(carried)))
        labels = self._after_defections(merged)
        labels = self._split(self._settled(self._seen, labels, self._loyalty(labels, labels)).argmax(axis=1))
        best = self._settled(self.whole, labels, self._loyalty(merged, labels))

        # Loyalty costs likelihood, so a fresh start is measured against the partition without it.
        margin = FRESH_MARGIN * self._active.sum()
        to_beat = score(self.whole, self._refined(self.whole, best.argmax(axis=1))) + margin
        starts = self._fresh_starts()
        probes = list(islice(starts, PROBES if len(carried) < MANY_USERS else 1))
        if any(
            score(self.whole, self._refined(self.whole, probe.argmax(axis=1))) > to_beat for probe in probes
        ):
            rival = self._refined(self.whole, self._agreed([*probes, *starts]))
            if score(self.whole, rival) > to_beat:
                return self._settled(self.whole, rival), 0.0
        return best, self._loyalty(merged, best.argmax(axis=1))

    def _pool(self) -> None:
        self.whole = self.now + self.past
        self._seen, self._held = self._seen_now + self._seen_past, self._held_now + self._held_past

    def _forget(self, users: Flags) -> None:
        if users.any():
            self.past, self._seen_past, self._held_past = (
                part.without(users) for part in (self.past, self._seen_past, self._held_past)
            )
            self._pool()

    def _loyalty(self, carried: Ints, labels: Ints) -> Floats:
        """A bias toward the community in which most of a user's old one now is."""
        before = one_hot(carried)
        flow = before.T @ one_hot(labels)
        heirs = (flow > HEIR_SHARE * flow.sum(axis=1, keepdims=True)).astype(np.float32)
        return _odds(LOYALTY, self.past) * (before @ heirs)

    def _settled(self, evidence: Evidence, labels: Ints, bias: Floats | float = 0.0) -> Floats:
        """Refined memberships, in communities that each have an active member and are not tiny."""
        membership = refine(evidence, one_hot(labels), bias)
        labels, count = membership.argmax(axis=1), membership.shape[1]
        active = np.bincount(labels[self._active], minlength=count)
        known = np.bincount(labels, minlength=count)
        kept = ((active > 0) & (known >= SMALLEST)) | (np.arange(count) == active.argmax())
        if kept.all():
            return membership
        remaining = compact(np.where(kept[labels], labels, -1))
        return self._settled(evidence, remaining, bias if isinstance(bias, float) else bias[:, kept])

    def _refined(self, evidence: Evidence, labels: Ints) -> Ints:
        return self._settled(evidence, labels).argmax(axis=1)

    def _after_defections(self, carried: Ints) -> Ints:
        before = one_hot(carried)
        labels = refine(self.now, before, _odds(DEFECTION, self.now) * before).argmax(axis=1)
        defected = (carried >= 0) & (labels != carried) & self._active
        self._forget(defected)
        return compact(np.where(defected, labels, carried))

    def _fresh_starts(self) -> Iterator[Floats]:
        by_links, by_words = embed(self._seen, self._most, self._random)
        for emphasis in WORD_EMPHASES:
            yield self._settled(self._seen, cluster(by_links, by_words, emphasis, self._most, self._random))

    def _agreed(self, starts: Iterable[Floats]) -> Ints:
        """What the starts agree on, above all for well-known users, and held-out evidence bears out."""
        weight = np.log1p(self._seen.degree + self._seen.length / WORDS_PER_TIE)
        votes = consensus(list(starts), weight, self._most)
        return self._checked(self._refined(self._seen, compact(refine(self._seen, votes).argmax(axis=1))))

    def _checked(self, labels: Ints) -> Ints:
        merged = self._merged(self._held, labels, doubtful_too=True)
        return labels if merged is labels else self._split(self._refined(self._seen, merged))

    def _merged(self, judge: Evidence, labels: Ints, doubtful_too: bool) -> Ints:
        """Merge the pairs shown to be one or, for a new partition, all that are not shown to be two."""
        while (count := labels.max() + 1) > 1:
            contrast = Contrast(judge, labels, count)
            joinable = np.triu(~contrast.distinct if doubtful_too else contrast.same, 1)
            if not joinable.any():
                break
            labels = self._cheapest_merger(labels, joinable)
        return labels

    def _cheapest_merger(self, labels: Ints, allowed: Flags) -> Ints:
        costs = np.where(np.triu(allowed, 1), merging_costs(self._seen, labels), np.inf)
        kept, absorbed = divmod(int(costs.argmin()), len(costs))
        return compact(np.where(labels == absorbed, kept, labels))

    def _split(self, labels: Ints) -> Ints:
        """Split communities, the greatest gain first, while there is room and held-out evidence agrees."""
        offers: dict[int, _Offer | None] = {}
        start = labels
        while (count := labels.max() + 1) < self._most:
            for community in sorted(set(range(count)) - offers.keys()):
                offers[community] = self._offer(np.flatnonzero(labels == community))
            made = [(offer, community) for community, offer in offers.items() if offer]
            if not made:
                break
            offer, community = max(made, key=lambda pair: pair[0].gain)
            if offer.sudden:
                self._forget((labels == community) & self._active)
            labels = labels.copy()
            labels[offer.leaving] = count
            del offers[community]
        if labels is start:
            return labels
        # A new community may have been cut out of several old ones, a piece from each.
        labels = self._settled(self._seen, labels, self._loyalty(start, labels)).argmax(axis=1)
        return self._merged(self._held, labels, doubtful_too=False)

    def _offer(self, members: Ints) -> _Offer | None:
        """The better split of two: by this epoch alone, and by all the evidence."""
        active = self._active[members]
        if active.sum() < 2 * SMALLEST:
            return None
        now, held_now, past = (
            self._seen_now.among(members),
            self._held_now.among(members),
            self.past.among(members),
        )
        views = [(now, held_now)]
        if past.ties.nnz or past.words.nnz:
            views.append((self._seen.among(members), self._held.among(members)))
        offers = []
        for seen, held in views:
            halves = refine(
                seen, one_hot(cluster(*embed(seen, 2, self._random), 1.0, 2, self._random), 2)
            ).argmax(axis=1)
            if np.bincount(halves[active], minlength=2).min() < SMALLEST:
                continue
            if Contrast(held, halves, 2).distinct[0, 1] and not Contrast(held_now, halves, 2).same[0, 1]:
                sudden = seen is now and bool(Contrast(past, halves, 2).same[0, 1])
                offers.append(_Offer(score(now + held_now, halves), members[halves == 1], sudden))
        return max(offers, key=lambda offer: offer.gain, default=None)
