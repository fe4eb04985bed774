"""Users' topic mixtures θ_u, and the prior that they give to the users' documents."""

import numpy as np

from analytics.arrays import Floats, normalised
from analytics.gibbs.chain import Chain, counted
from analytics.topics.memory import Situation
from analytics.topics.switch import Switch

UPDATE_EVERY = 10  # sweeps
POOLED_PRIOR = 0.1  # α
COMMUNITY_PULL = 3.0  # in posts: how far a user is expected to share their community's topics
BACKGROUND_WEIGHT = 1.0  # in words of each post
FLOOR = 1e-4
# δ. Where users are much like their community, the data cannot tell it, and a learnt one would wander.
CARRY_ON = 0.95


class Interests:
    """Pooled, θ_u is collapsed and counted in words and links. Otherwise it is counted in posts, and
    re-estimated between sweeps around the topics of the user's communities.
    """

    def __init__(self, situation: Situation, ids: list[int], random: np.random.Generator) -> None:
        self._variant, self._home = situation.variant, situation.groups.home
        self.switch = Switch(situation.history(ids), random, None if self._variant.pools_posts else CARRY_ON)
        self.counts: Floats = np.zeros((len(situation.users), len(ids)), np.float32)
        documents = situation.documents
        self._token_owner = documents.corpus.owner.astype(np.uint32)[documents.token_document]
        self._link_owner = documents.corpus.owner.astype(np.uint32)[documents.link_document]
        self._token_weight = (1 / np.maximum(np.diff(documents.corpus.offsets), 1)).astype(np.float32)[
            documents.token_document
        ]
        self._posts = np.bincount(self._token_owner, self._token_weight, len(self.counts)).astype(np.float32)[
            :, None
        ]
        self.alpha = self.switch.prior(self._base())

    def update(self, chain: Chain) -> None:
        shape = (len(self.counts), chain.topics)
        if self._variant.pools_posts:
            self.counts = counted(self._token_owner, chain.topic, shape)
            self.counts += counted(self._link_owner, chain.link_topic, shape)
        else:
            words = counted(self._token_owner, chain.topic, shape, self._token_weight)
            self.counts = self._posts * normalised(words[:, :-1])
        base = self._base()
        self.switch.draw(self.counts, base)
        self.alpha = self.switch.prior(base)

    def document_prior(self, loosening: float = 1.0) -> Floats:
        """A looser prior lets words change topic more freely, which helps while the topics take shape."""
        if self._variant.post_concentration is None:
            return self.alpha
        mixture = loosening * self._variant.post_concentration * normalised(self.counts + self.alpha) + FLOOR
        return np.column_stack((mixture, np.full(len(mixture), BACKGROUND_WEIGHT, np.float32)))

    def _base(self) -> Floats:
        if self._variant.pools_posts:
            return np.full_like(self.counts, POOLED_PRIOR)
        overall = normalised(self.counts.sum(axis=0) + 1)
        profiles = normalised(self._home.T @ self.counts + len(overall) * overall)
        return COMMUNITY_PULL * (self._home @ profiles)
