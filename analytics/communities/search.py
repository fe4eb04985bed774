"""The search for one epoch's partition: carry on from the last, merge, split, or start afresh."""

import numpy as np

from analytics.arrays import Flags, Floats, Ints
from analytics.communities.blocks import one_hot, refine, score
from analytics.communities.contrast import Contrast
from analytics.communities.evidence import Evidence
from analytics.communities.spectral import cluster, embed

HELD_OUT = 0.3
LOYALTY = 1.0  # log odds in favour of a user's last community
DEFECTION = 8.0  # log odds that one epoch must show before a user's past is set aside
FRESH_MARGIN = 0.02  # a fresh start must beat the carried partition by this share of its score
SMALLEST = 3
WORD_EMPHASES = (0.5, 1.0, 2.0)


def compact(labels: Ints) -> Ints:
    """Labels renumbered from 0, with -1 kept."""
    used = np.unique(labels[labels >= 0])
    return np.where(labels >= 0, np.searchsorted(used, labels), -1)


class Search:
    """Partitions are found on most of the evidence; the part of this epoch's that is held out judges them."""

    def __init__(
        self, now: Evidence, past: Evidence, active: Flags, most: int, random: np.random.Generator
    ) -> None:
        self.now, self.past, self.active, self.most, self.random = now, past, active, most, random
        self._salt = int(random.integers(2**62))
        self._seen_now, self._held_out = now.divided(HELD_OUT, self._salt)
        self._seen_past = past.divided(HELD_OUT, self._salt)[0]
        self._seen = self._seen_now + self._seen_past

    def best(self, carried: Ints) -> tuple[Floats, Floats | float]:
        """Memberships, given each user's last community or -1. `past` then lacks what proved outdated."""
        carried = compact(np.where(np.isin(carried, carried[self.active]), carried, -1))
        fresh = None
        labels = None
        if carried.max() >= 0:
            # These labels are older than this epoch's evidence, so all of it can judge them.
            carried = self._merged(self.now, carried, doubtful_too=False)
            labels = self._split(self._refined(self._seen, self._after_defections(carried)))
        fresh = self._split(self._fresh())
        whole = self.now + self.past
        rival = self._settled(whole, fresh, 0.0)
        if labels is None:
            return rival, 0.0
        warm = self._settled(whole, labels, LOYALTY * self._loyalty(carried, labels))
        standing = score(whole, warm.argmax(axis=1))
        better = score(whole, rival.argmax(axis=1)) > standing + FRESH_MARGIN * abs(standing)
        best = rival if better else warm
        return best, LOYALTY * self._loyalty(carried, best.argmax(axis=1))

    def _loyalty(self, carried: Ints, labels: Ints) -> Floats:
        """For each user, 1 for the community in which most of their old one now is."""
        before = one_hot(carried)
        flow = before.T @ one_hot(labels)
        return before @ (flow > 0.75 * flow.sum(axis=1, keepdims=True)).astype(np.float32)

    def _settled(self, evidence: Evidence, labels: Ints, bias: Floats | float) -> Floats:
        membership = refine(evidence, one_hot(labels), bias)
        kept = self._large_enough(membership.argmax(axis=1), membership.shape[1])
        if kept.all():
            return membership
        return self._settled(evidence, self._only(membership.argmax(axis=1), kept), 0.0)

    def _large_enough(self, labels: Ints, count: int) -> Flags:
        sizes = np.bincount(labels[self.active], minlength=count)
        known = np.bincount(labels, minlength=count)
        return ((sizes > 0) & (known >= SMALLEST)) | (np.arange(count) == sizes.argmax())

    def _only(self, labels: Ints, kept: Flags) -> Ints:
        return compact(np.where(kept[labels], labels, -1))

    def _refined(self, evidence: Evidence, labels: Ints) -> Ints:
        return self._settled(evidence, labels, 0.0).argmax(axis=1)

    def _forget(self, users: Flags) -> None:
        if users.any():
            self.past, self._seen_past = self.past.without(users), self._seen_past.without(users)
            self._seen = self._seen_now + self._seen_past

    def _after_defections(self, carried: Ints) -> Ints:
        before = one_hot(carried)
        labels = refine(self.now, before, DEFECTION * before).argmax(axis=1)
        defected = (carried >= 0) & (labels != carried) & self.active
        self._forget(defected)
        return compact(np.where(defected, labels, carried))

    def _fresh(self) -> Ints:
        by_links, by_words = embed(self._seen, self.most, self.random)
        starts = (
            cluster(np.hstack((by_links, emphasis * by_words)), self.most, self.random)
            for emphasis in WORD_EMPHASES
        )
        labels = max(
            (self._refined(self._seen, start) for start in starts), key=lambda found: score(self._seen, found)
        )
        return self._refined(self._seen, self._merged(self._held_out, labels, doubtful_too=True))

    def _merged(self, judge: Evidence, labels: Ints, doubtful_too: bool) -> Ints:
        """Merge the pairs shown to be one or, for a new partition, all that are not shown to be two."""
        while (count := labels.max() + 1) > 1:
            contrast = Contrast(judge, labels, count)
            joinable = np.triu(~contrast.distinct if doubtful_too else contrast.same, 1)
            if not joinable.any():
                break
            kept, absorbed = divmod(int(np.where(joinable, contrast.closeness, -np.inf).argmax()), count)
            labels = compact(np.where(labels == absorbed, kept, labels))
        return labels

    def _split(self, labels: Ints) -> Ints:
        """Split communities, the greatest gain first, while there is room and the held-out evidence agrees."""
        offers: dict[int, tuple[float, Ints, bool]] = {}
        changed = False
        while (count := labels.max() + 1) < self.most:
            for community in set(range(count)) - offers.keys():
                offers[community] = self._offer(np.flatnonzero(labels == community))
            community = max(sorted(offers), key=lambda community: offers[community][0])
            gain, leaving, sudden = offers.pop(community)
            if gain <= 0:
                break
            if sudden:
                self._forget((labels == community) & self.active)
            labels, changed = labels.copy(), True
            labels[leaving] = count
        if not changed:
            return labels
        return self._refined(
            self._seen, self._merged(self._held_out, self._refined(self._seen, labels), False)
        )

    def _offer(self, members: Ints) -> tuple[float, Ints, bool]:
        """The gain from splitting these users, those who would leave, and whether their past denies it."""
        offer = (0.0, members[:0], False)
        if self.active[members].sum() < 2 * SMALLEST:
            return offer
        judge, past = self._held_out.among(members), self._seen_past.among(members)
        views = [self._seen_now.among(members)]
        if past.ties.nnz or past.words.nnz:
            views.append(views[0] + past)
        for view in views:
            halves = refine(
                view, one_hot(cluster(np.hstack(embed(view, 2, self.random)), 2, self.random), 2)
            ).argmax(axis=1)
            if np.bincount(halves[self.active[members]], minlength=2).min() < SMALLEST:
                continue
            if (
                Contrast(judge, halves, 2).distinct[0, 1]
                and (gain := score(views[0] + judge, halves)) > offer[0]
            ):
                sudden = view is views[0] and bool(Contrast(past, halves, 2).same[0, 1])
                offer = (gain, members[halves == 1], sudden)
        return offer
