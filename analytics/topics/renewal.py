"""Which topics an epoch has: those that carry on, return, or are new.

A short scouting run holds the known topics rigid beside some empty ones. What the known topics explain
badly then has nowhere to go but an empty one, so a new subject cannot take over an old id.
"""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics.arrays import Floats, Ints, normalised
from analytics.gibbs.chain import Chain
from analytics.topics.interests import Interests
from analytics.topics.memory import NEW, Situation

SPARE_SHARE = 0.5
FEWEST_SPARE = 3
RIGIDITY = 3.0
UPDATE_EVERY = 10
SAME_SUBJECT = 0.6
INCUMBENCY = 2.0
SMALLEST_SHARE = 0.05  # of an even share
FAINTEST = 0.15


@dataclass(frozen=True)
class Scouted:
    ids: list[int]  # NEW for a new topic
    topic: Ints  # each token's place in `ids`; len(ids) is the background, and -1 a topic that was dropped


def scout(
    situation: Situation, most: int, sweeps: int, random: np.random.Generator, pool: Executor | None
) -> Scouted:
    memory, corpus = situation.memory, situation.documents.corpus
    spare = most - len(memory.alive) + max(FEWEST_SPARE, round(SPARE_SHARE * most))
    ids = memory.words.ids + [NEW] * spare
    carried = memory.words.read(situation.documents.tokens.words, ids)
    # Even a topic with a short past must outweigh what this epoch could add to it.
    rigid = (
        RIGIDITY
        * normalised(carried, axis=0)
        * np.maximum(memory.words.totals(ids), len(corpus.words) / most)
    )
    interests = Interests(situation, ids, random)
    chain = Chain(corpus, situation.priors(ids, interests.document_prior(), rigid), random, pool)
    for sweep in range(1, sweeps + 1):
        chain.sweep(links=False)
        if sweep % UPDATE_EVERY == 0:
            interests.update(chain)
            chain.set_document_prior(interests.document_prior())

    candidates = _Candidates(situation, chain, ids)
    candidates.merge_duplicates()
    chosen = candidates.strongest(most)
    place = np.full(len(ids) + 1, -1)
    place[chosen], place[-1] = np.arange(len(chosen)), len(chosen)
    return Scouted(
        [ids[slot] for slot in chosen], place[np.append(candidates.merged_into, len(ids))][chain.topic]
    )


class _Candidates:
    """Topics compared by the words of their whole posts, which is alike however a subject was cut in two."""

    def __init__(self, situation: Situation, chain: Chain, ids: list[int]) -> None:
        documents, corpus = situation.documents, chain.corpus
        ones, document = np.ones(len(corpus.words), np.float32), documents.token_document
        topics = sparse.csr_array((ones, (document, chain.topic)), (len(corpus.owner), chain.topics))[:, :-1]
        words = sparse.csr_array(
            (ones, corpus.words, corpus.offsets), (len(corpus.owner), len(documents.tokens.words))
        )
        self._sizes = topics.sum(axis=0, dtype=np.float64)
        shares = sparse.diags_array(1 / np.maximum(topics.sum(axis=1), 1)) @ topics
        self._profiles = (shares.T @ words).toarray().astype(np.float64)
        self._overall = normalised(self._profiles.sum(axis=0)) + 1e-12
        self._known = np.array(ids) != NEW
        self._alive = np.isin(ids, situation.memory.alive)
        self.merged_into = np.arange(len(ids))

    def _lift(self, profiles: Floats) -> Floats:
        return (normalised(profiles) - self._overall) / np.sqrt(self._overall)

    def merge_duplicates(self) -> None:
        lifts = self._lift(self._profiles)
        directions = lifts / (np.linalg.norm(lifts, axis=1, keepdims=True) + 1e-12)
        alike = directions @ directions.T
        np.fill_diagonal(alike, -1)
        alike[self._sizes == 0] = alike[:, self._sizes == 0] = -1
        while alike.max() > SAME_SUBJECT:
            pair = divmod(int(alike.argmax()), len(alike))
            absorbed, kept = sorted(
                pair, key=lambda slot: (self._alive[slot], self._known[slot], self._sizes[slot])
            )
            self._profiles[kept] += self._profiles[absorbed]
            self._sizes[kept] += self._sizes[absorbed]
            self._sizes[absorbed] = 0
            self.merged_into[self.merged_into == absorbed] = kept
            lift = self._lift(self._profiles[kept])
            directions[kept] = lift / (np.linalg.norm(lift) + 1e-12)
            alike[kept] = alike[:, kept] = np.where(self._sizes > 0, directions @ directions[kept], -1)
            alike[absorbed] = alike[:, absorbed] = alike[kept, kept] = -1

    def strongest(self, most: int) -> Ints:
        """The largest candidates, with a head start for live topics, and without the tiny or the featureless."""
        words = np.maximum(self._profiles.sum(axis=1), 1)
        # Sampling alone gives a chi-square distance of about one for each word, over the sample's size.
        distinctness = (self._lift(self._profiles) ** 2).sum(axis=1) - len(self._overall) / words
        strength = self._sizes * np.where(self._alive, INCUMBENCY, 1)
        worthy = (strength >= SMALLEST_SHARE * self._sizes.sum() / most) & (self._sizes > 0)
        ranked = np.argsort(-strength, kind="stable")
        chosen = ranked[worthy[ranked]][:most]
        return np.sort(chosen) if len(chosen) else ranked[:1]
