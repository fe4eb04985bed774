"""Which topics an epoch has: those that carry on, return, or are new.

A short scouting run holds the known topics rigid beside some empty ones. What the known topics explain
badly then has nowhere to go but an empty one, so a new subject cannot take over an old id.
"""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics.arrays import Floats, Ints, normalised, one_hot, top_indexes
from analytics.gibbs.chain import Chain, counted
from analytics.topics.coherence import TOP_WORDS, Cooccurrence
from analytics.topics.compounds import separated
from analytics.topics.interests import UPDATE_EVERY, Interests
from analytics.topics.memory import NEW, Situation

SPARE_SHARE = 0.5
FEWEST_SPARE = 3
RIGIDITY = 3.0  # a known topic's prior, in multiples of its past
RIGID_BACKGROUND = 20.0  # or the background would adopt the largest subject
LOOSENING = 3.0  # of the posts' prior
# Cosines above which two candidates are one. Sampling noise makes a fragment look less like its source.
SAME_SUBJECT = 0.75
SAME_SUBJECT_OF_FRAGMENT = 0.55
FRAGMENT_TOKENS = 1000
INCUMBENCY = 1.5
INCOHERENCE = 0.35  # NPMI below the median, which marks a heap of other topics' rare words
COHERENCE_WEIGHT = 6.0
REDUNDANCY_POWER = 3
SMALLEST_SHARE = 0.1  # of an even share
# A topic that fills less of its posts than this, relative to the others, is only a sprinkling of words.
LEAST_PRESENCE = 0.55


@dataclass(frozen=True)
class Scouted:
    ids: list[int]  # NEW for a new topic
    reported: int  # the first so many of `ids`; the others are minor subjects
    topic: Ints  # each token's place in `ids`; len(ids) is the background, and -1 a topic that was dropped


def scout(
    situation: Situation, most: int, sweeps: int, random: np.random.Generator, pool: Executor | None
) -> Scouted:
    memory, corpus = situation.memory, situation.documents.corpus
    room = most + max(FEWEST_SPARE, round(SPARE_SHARE * most))
    ids = memory.words.ids + [NEW] * (room - len(memory.alive))
    # Even a topic with a short past must outweigh what this epoch could add to it.
    subjects = situation.subjects(ids)
    rigid = RIGIDITY * subjects * np.maximum(memory.words.totals(ids), len(corpus.words) / most)
    interests = Interests(situation, ids, random)
    chain = Chain(
        corpus,
        situation.priors(ids, interests.document_prior(LOOSENING), rigid, RIGID_BACKGROUND),
        random,
        pool,
    )
    for sweep in range(1, sweeps + 1):
        chain.sweep(links=False)
        if sweep % UPDATE_EVERY == 0:
            interests.update(chain)
            chain.set_document_prior(interests.document_prior(LOOSENING))

    documents, background = situation.documents, len(ids)
    topic, added = separated(
        chain.topic, documents.token_document, corpus.words, chain.word_counts(), subjects
    )
    ids = ids + [NEW] * added
    # The background goes last again.
    topic = np.r_[:background, len(ids), background : len(ids)][topic]
    candidates = _Candidates(situation, topic, ids)
    candidates.merge_duplicates()
    # Minor subjects keep their slots, unreported, or their words would seep into the reported topics.
    reported = candidates.strongest(most, most)
    chosen = np.concatenate((reported, np.setdiff1d(candidates.strongest(room, most), reported)))
    place = np.full(len(ids) + 1, -1)
    place[chosen], place[-1] = np.arange(len(chosen)), len(chosen)
    return Scouted(
        [ids[slot] for slot in chosen],
        len(reported),
        place[np.append(candidates.merged_into, len(ids))][topic],
    )


class _Candidates:
    """Topics compared by the words of their whole posts, which is alike however a subject was cut in two."""

    def __init__(self, situation: Situation, topic: Ints, ids: list[int]) -> None:
        documents, corpus = situation.documents, situation.documents.corpus
        ones, document = np.ones(len(corpus.words), np.float32), documents.token_document
        topics = sparse.csr_array((ones, (document, topic)), (len(corpus.owner), len(ids) + 1))[:, :-1]
        words = sparse.csr_array(
            (ones, corpus.words, corpus.offsets), (len(corpus.owner), len(documents.tokens.words))
        )
        self._sizes = topics.sum(axis=0, dtype=np.float64)
        shares = sparse.diags_array(1 / np.maximum(topics.sum(axis=1), 1)) @ topics
        self._shares, self._topics = shares.tocsc(), topics.tocsc()
        self._profiles = (shares.T @ words).toarray().astype(np.float64)
        self._overall = normalised(self._profiles.sum(axis=0)) + 1e-12
        self._words = counted(corpus.words, topic, (words.shape[1], len(ids) + 1))[:, :-1]
        self._cooccurrence = Cooccurrence(words)
        self._known = np.array(ids) != NEW
        self._alive = np.isin(ids, situation.memory.alive)
        self._alike = np.zeros((len(ids), len(ids)))
        self.merged_into = np.arange(len(ids))

    def _lift(self, profiles: Floats) -> Floats:
        return (normalised(profiles) - self._overall) / np.sqrt(self._overall)

    def _thresholds(self) -> Floats:
        smaller = np.minimum.outer(self._sizes, self._sizes)
        return np.where(smaller < FRAGMENT_TOKENS, SAME_SUBJECT_OF_FRAGMENT, SAME_SUBJECT)

    def merge_duplicates(self) -> None:
        lifts = self._lift(self._profiles)
        directions = lifts / (np.linalg.norm(lifts, axis=1, keepdims=True) + 1e-12)
        alike = self._alike = directions @ directions.T
        np.fill_diagonal(alike, -1)
        alike[self._sizes == 0] = alike[:, self._sizes == 0] = -1
        while (duplicates := alike > self._thresholds()).any():
            pair = divmod(int(np.where(duplicates, alike, -1).argmax()), len(alike))
            absorbed, kept = sorted(
                pair, key=lambda slot: (self._alive[slot], self._known[slot], self._sizes[slot])
            )
            self._profiles[kept] += self._profiles[absorbed]
            self._words[:, kept] += self._words[:, absorbed]
            self._sizes[kept] += self._sizes[absorbed]
            self._sizes[absorbed] = 0
            self.merged_into[self.merged_into == absorbed] = kept
            lift = self._lift(self._profiles[kept])
            directions[kept] = lift / (np.linalg.norm(lift) + 1e-12)
            alike[kept] = alike[:, kept] = np.where(self._sizes > 0, directions @ directions[kept], -1)
            alike[absorbed] = alike[:, absorbed] = alike[kept, kept] = -1

    def strongest(self, count: int, most: int) -> Ints:
        """The largest and most coherent candidates, live ones favoured, and none tiny or scattered."""
        joined = sparse.csr_array(one_hot(self.merged_into, len(self._sizes)))
        filled = (self._shares @ joined).multiply(self._topics @ joined).sum(axis=0, dtype=np.float64)
        present = filled * self._sizes.sum() >= LEAST_PRESENCE * filled.sum() * self._sizes
        strength = self._sizes * np.where(self._alive, INCUMBENCY, 1)
        kept = (strength >= SMALLEST_SHARE * self._sizes.sum() / most) & (self._sizes > 0) & present
        kept[strength.argmax()] = True
        tops = [top_indexes(words, TOP_WORDS) for words in self._words.T]
        coherence = np.array([self._cooccurrence.npmi(words) for words in tops])
        if kept.sum() <= most:
            kept &= coherence > np.median(coherence[kept]) - INCOHERENCE
        worth = strength * np.exp(COHERENCE_WEIGHT * coherence)
        while kept.sum() > count:
            # Little is lost with a topic that another one nearly covers.
            uses = np.bincount(
                np.concatenate([tops[slot] for slot in np.flatnonzero(kept)]), minlength=len(self._words)
            )
            own_words = np.array([np.sum(1 / np.maximum(uses[words], 1)) for words in tops]) / TOP_WORDS
            uncovered = ((1 - self._alike[:, kept].max(axis=1, initial=0)) * own_words) ** REDUNDANCY_POWER
            kept[np.where(kept, worth * uncovered, np.inf).argmin()] = False
        return np.flatnonzero(kept)
