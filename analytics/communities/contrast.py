"""Whether two groups of users are really two, judged on evidence that played no part in forming them."""

import numpy as np

from analytics.arrays import Flags, Floats, Ints
from analytics.communities.blocks import one_hot, word_field
from analytics.communities.evidence import Evidence

SIGNIFICANT = 3.5  # standard errors
FREE_MIXING = 0.65  # ties between the groups, as a share of what chance gives
CLEAR_GAP = 4.0  # standard deviations; cutting one bell curve in two gives 2.7, and one flat spread 3.5
ENOUGH_WRITERS = 10


class Contrast:
    """Each property is a table over all pairs of groups. Users labelled -1 take no part."""

    def __init__(self, evidence: Evidence, labels: Ints, count: int) -> None:
        membership = one_hot(labels, count)
        pairs = evidence.ties.copy()
        # A pair is one observation however often it interacts, but a heavy pair counts for more.
        effective = pairs.data.sum() / max(float(pairs.data @ pairs.data), 1e-9)
        between = (membership.T @ (pairs @ membership)).astype(np.float64) * effective
        ends = np.diag(between)[:, None] + between
        self._crossing = between
        self._by_chance = ends * ends.T / np.maximum(ends + ends.T, 1e-9)
        self.mixing = (between + 0.5) / (self._by_chance + 0.5)
        self._gap, self._certainty, self._writers = _word_contrast(evidence, membership)

    @property
    def _links_part(self) -> Flags:
        shortfall = (self._by_chance - self._crossing) / np.sqrt(self._by_chance / 2 + 1)
        return (self.mixing < FREE_MIXING) & (shortfall > SIGNIFICANT)

    @property
    def _links_join(self) -> Flags:
        excess = (self._crossing - self._by_chance / 3) / np.sqrt(self._by_chance / 3 + 1)
        return (self.mixing >= FREE_MIXING) & (excess > SIGNIFICANT)

    @property
    def _camps(self) -> Flags:
        return (self._gap > CLEAR_GAP) & (self._certainty > SIGNIFICANT)

    @property
    def distinct(self) -> Flags:
        """Shown to be two: by links, by words where links do not object, or by words that leave no doubt."""
        return self._links_part | self._camps | ((self._certainty > SIGNIFICANT) & ~self._links_join)

    @property
    def same(self) -> Flags:
        """Shown to be one: links mix freely, or there are many writers and nothing tells them apart."""
        enough = np.minimum.outer(self._writers, self._writers) >= ENOUGH_WRITERS
        alike = enough & (self._certainty < SIGNIFICANT / 2) & (self.mixing >= FREE_MIXING)
        return (self._links_join & ~self._camps) | alike

    @property
    def closeness(self) -> Floats:
        """Orders the pairs for merging."""
        return np.minimum(self.mixing, 1) - self._gap / CLEAR_GAP + self._links_join


def _word_contrast(evidence: Evidence, membership: Floats) -> tuple[Floats, Floats, Floats]:
    """How far apart two groups' writers lie along the axis that favours one group's words over the other's.

    Returns that distance in standard deviations and in standard errors, and the writers in each group.
    """
    length = evidence.length[:, None]
    per_word = word_field(evidence, membership) / np.sqrt(length + 1)
    count = membership.shape[1]
    mean, variance, writers = np.zeros((count, count)), np.zeros((count, count)), np.zeros(count)
    for group in range(count):
        rows = per_word[(membership[:, group] > 0) & (evidence.length > 0)]
        writers[group] = len(rows)
        if len(rows) > 1:
            margins = rows[:, [group]] - rows
            mean[group], variance[group] = margins.mean(axis=0), margins.var(axis=0, ddof=1)
    distance = np.where(np.minimum.outer(writers, writers) > 2, mean + mean.T, 0)
    error = variance / np.maximum(writers - 1, 1)[:, None]
    gap = distance / np.sqrt((variance + variance.T) / 2 + 1e-9)
    return gap, distance / np.sqrt(error + error.T + 1e-9), writers
