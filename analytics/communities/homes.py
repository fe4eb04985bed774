"""Each user's home communities in one epoch."""

import numpy as np

from analytics.arrays import Floats, normalised, one_hot, positions, rows_at
from analytics.communities.blocks import refine
from analytics.communities.memory import CarriedEvidence, gather
from analytics.communities.search import Search
from analytics.communities.states import CommunityMemory
from analytics.epoch import Epoch

OWN_WEIGHT = 2.0  # in ties
PRIMARY_LEAD = 1.02


class Homes:
    def __init__(self, epoch: Epoch, memory: CommunityMemory, most: int, random: np.random.Generator) -> None:
        place = positions(epoch.users, memory.users)
        self._epoch, self._known = epoch, len(memory.users)
        self._gathered = gathered = gather(epoch, place, self._known, memory.evidence)
        self._row = np.where(place >= 0, np.searchsorted(gathered.users, place), -1)
        self._search = Search(gathered.now, gathered.past, gathered.active, most, random)
        self._blocks, self._bias = self._search.best(memory.places()[gathered.users])
        self._evidence = self._search.whole

    def learn_from_topics(self, words: list[str], word_counts: Floats, user_topics: Floats) -> None:
        """Expect a community to use the words of its topics, even those that no member has used yet."""
        if not user_topics.size:
            return
        topic_words = normalised(word_counts[:, : user_topics.shape[1]], axis=0)
        expected = rows_at(
            topic_words @ normalised(user_topics.T @ self.blocks(), axis=0),
            positions(self._gathered.words, words),
        )
        # The topics know nothing of some words, such as the names of accounts.
        usual = normalised(self._evidence.uses)[:, None]
        known = expected.any(axis=1, keepdims=True)
        expected = np.where(known, normalised(expected, axis=0) * usual[known].sum(), usual)
        refined = refine(self._evidence, self._blocks, self._bias, expected)
        # The links have been sampled for these communities, so each must keep an active member.
        if len(np.unique(refined[self._gathered.active].argmax(axis=1))) == refined.shape[1]:
            self._blocks = refined

    def blocks(self) -> Floats:
        """For each of the epoch's users, the chance of each community being their primary one."""
        return rows_at(self._blocks, self._row)

    def membership(self) -> Floats:
        """The share of a user's ties in each community, with the primary one always the largest.

        Accounts that are named but never active are placed by who names them.
        """
        weights = self._evidence.ties @ self._blocks + OWN_WEIGHT * self._blocks
        primary = one_hot(self._blocks.argmax(axis=1), weights.shape[1])
        rival = (weights * (1 - primary)).max(axis=1, keepdims=True)
        own = rows_at(np.maximum(weights, PRIMARY_LEAD * rival * primary), self._row)
        return normalised(
            np.where((self._row >= 0)[:, None], own, self._epoch.ties() @ self.blocks())
        ).astype(np.float32)

    def carried_evidence(self) -> CarriedEvidence:
        return self._gathered.carried(self._evidence, self._known)
