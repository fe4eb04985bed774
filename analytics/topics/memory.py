"""What the sampler carries from epoch to epoch, and the priors that it makes of that."""

from dataclasses import dataclass, field

import numpy as np

from analytics.arrays import Floats, normalised, positions
from analytics.gibbs.chain import Priors
from analytics.ledger import Ledger
from analytics.settings import Variant
from analytics.topics.documents import Documents

WORD_PRIOR = 0.01  # β
TARGET_PRIOR = 0.01  # γ
ROUTE_FLOOR = 0.1
ROUTE_CARRY = 10.0  # ε
DECAY = 0.5  # of counts in each epoch, and so also η
MOST_REMEMBERED_POSTS = 20.0
NEW = -1  # stands for the id of a topic that has none yet


@dataclass(frozen=True)
class TopicMemory:
    alive: list[int] = field(default_factory=list)
    next_id: int = 0
    last_epoch: list[int] = field(default_factory=list)  # in which each of `words.ids` was alive
    words: Ledger = field(default_factory=Ledger)  # decayed counts of live topics, then of resting ones
    wording: Ledger = field(default_factory=Ledger)  # each topic's words as last reported
    origins: Ledger = field(default_factory=Ledger)  # the words that set each topic apart at its birth
    marks: Ledger = field(default_factory=Ledger)  # the same, as decayed counts of all its life
    interests: Ledger = field(default_factory=Ledger)  # users by topics
    routes: Ledger = field(default_factory=Ledger)  # λ: communities by topics


@dataclass(frozen=True)
class Groups:
    """The communities as the sampler needs them."""

    home: Floats  # the epoch's users by communities
    targets: Floats  # earlier links to each user, by communities
    former: list[int]  # the community that each was in the last epoch, or -1


@dataclass(frozen=True)
class Situation:
    """All that is given when an epoch's sampling starts."""

    users: list[str]
    documents: Documents
    groups: Groups
    memory: TopicMemory
    variant: Variant

    def history(self, ids: list[int]) -> Floats:
        """Each user's earlier topic counts. In posts they are capped, or heavy users could not drift."""
        history = DECAY * self.memory.interests.read(self.users, ids)
        history[np.bincount(self.documents.corpus.owner, minlength=len(self.users)) == 0] = 0
        if self.variant.pools_posts:
            return history
        return history / np.maximum(history.sum(axis=1, keepdims=True) / MOST_REMEMBERED_POSTS, 1)

    def subjects(self, ids: list[int]) -> Floats:
        """Words by topics: half a topic's recent wording and half that of its birth, so it cannot wander."""
        recent, first = (
            ledger.read(self.documents.tokens.words, ids)
            for ledger in (self.memory.words, self.memory.origins)
        )
        return normalised(normalised(recent, axis=0) + normalised(first, axis=0), axis=0)

    def priors(self, ids: list[int], document: Floats, carried_words: Floats, background: float) -> Priors:
        """With a document for each post, one more topic, the last, soaks up words that mark no subject.

        Its prior is `background` times the epoch's own word counts.
        """
        communities = [str(id) for id in self.groups.former]
        # The parts of a split community each take its row.
        routes = self.memory.routes.read(communities, ids)[positions(communities, communities)]
        route = ROUTE_FLOOR + ROUTE_CARRY * normalised(routes, axis=0)
        word = WORD_PRIOR + carried_words
        if not self.variant.pools_posts:
            uses = np.bincount(self.documents.corpus.words, minlength=len(word))
            word = np.column_stack((word, WORD_PRIOR + background * uses))
            route = np.column_stack((route, np.full(len(route), ROUTE_FLOOR)))
        target = TARGET_PRIOR + DECAY * self.groups.targets
        word, route, target = (table.astype(np.float32) for table in (word, route, target))
        return Priors(document, word, route, target, self.groups.home, self.variant.home_share)
