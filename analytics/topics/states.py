"""From the sampler's estimates to named topics with a history, and to what the next epoch needs."""

from dataclasses import replace

import numpy as np

from analytics.arrays import Floats, normalised, top_indexes
from analytics.copies import best_distinct
from analytics.epoch import Epoch
from analytics.ledger import Ledger
from analytics.results import TopicState
from analytics.topics.memory import DECAY, NEW, Situation, TopicMemory
from analytics.topics.sampling import Estimates

TOP_WORDS = 20
LABEL_WORDS = 3
TELLING_POSTS = 10
TELLING_PRIOR_WORDS = 5
REPORTED_PAST = 0.2
REPORTED_PRIOR = 0.1
# The least cosines of a topic's telling words, against a sudden takeover and against a slow one.
LIKE_ITS_PAST = 0.67
LIKE_ITS_BIRTH = 0.5
MOST_RESTING = 1.0  # times the number of topics


def user_counts(epoch: Epoch, situation: Situation, estimates: Estimates) -> Floats:
    """Users by topics. A copy is not sampled, but it still shows what its sender cares about."""
    copies = np.flatnonzero(~situation.documents.sampled)
    topic_of_word = normalised(estimates.words)[:, : len(estimates.ids)]
    # Squaring lets a post's leading topic claim the words that it shares with others.
    shares = normalised((situation.documents.counts[copies] @ topic_of_word) ** 2)
    counts = estimates.users.copy()
    np.add.at(counts, epoch.author[copies], shares)
    return counts


def user_interest(situation: Situation, estimates: Estimates, counts: Floats) -> Floats:
    """θ_u. The default model reports what users wrote, and its prior only tips the balance."""
    prior = (
        estimates.user_prior
        if situation.variant.pools_posts
        else REPORTED_PRIOR * normalised(estimates.user_prior)
    )
    return normalised(counts + prior) * counts.any(axis=1, keepdims=True)


def topic_states(
    index: int, epoch: Epoch, situation: Situation, estimates: Estimates, interest: Floats, most: int
) -> tuple[list[TopicState], TopicMemory]:
    memory, words = situation.memory, situation.documents.tokens.words
    counts = estimates.words[:, : len(estimates.ids)]
    past = estimates.priors.word[:, : len(estimates.ids)]
    wording = counts + (REPORTED_PAST if situation.variant.renews_topics else 1) * past
    ids = _identities(situation, estimates.ids, counts)
    reported = Ledger.of(words, ids, wording)
    last_epoch = dict(zip(memory.words.ids, memory.last_epoch, strict=True))
    known = [id for id in ids if id in last_epoch]
    similarity = dict(
        zip(known, reported.similarities(memory.wording, [(id, id) for id in known]), strict=True)
    )
    popularity = normalised(interest.sum(axis=0, dtype=np.float64))
    phi = normalised(wording.astype(np.float64), axis=0)
    telling = _telling_posts(epoch, situation, estimates, phi)

    states = []
    for slot, id in enumerate(ids):
        top = top_indexes(phi[:, slot], TOP_WORDS)
        change = "continued" if id in memory.alive else "returned" if id in last_epoch else "born"
        states.append(
            TopicState(
                id,
                _label(
                    [
                        words[word]
                        for word in top[
                            np.argsort(-(phi[top, slot] ** 2) / phi[top].sum(axis=1), kind="stable")
                        ]
                    ],
                    id,
                ),
                [words[word] for word in top],
                phi[top, slot].tolist(),
                float(popularity[slot]),
                change,
                telling[slot],
                last_epoch.get(id),
                similarity.get(id),
            )
        )

    born = np.array([id not in last_epoch for id in ids])
    resting = [id for id in memory.words.ids if id not in ids][: round(MOST_RESTING * most)]
    return states, replace(
        memory,
        alive=ids,
        next_id=max(memory.next_id, max(ids) + 1),
        last_epoch=[index] * len(ids) + [last_epoch[id] for id in resting],
        words=memory.words.updated(Ledger.of(words, ids, counts), DECAY, resting),
        wording=memory.wording.updated(reported, 0.0, resting),
        origins=memory.origins.updated(Ledger.of(words, ids, _telling_counts(counts) * born), 1.0, resting),
        marks=memory.marks.updated(Ledger.of(words, ids, _telling_counts(counts)), DECAY, resting),
    )


def _identities(situation: Situation, ids: list[int], counts: Floats) -> list[int]:
    """New topics get new ids, and so does a known one whose words have left its subject."""
    if not situation.variant.renews_topics:
        return ids
    memory, words, now = situation.memory, situation.documents.tokens.words, _telling_counts(counts)
    # Sampling noise lengthens a short topic's vector without turning it, so it is taken off.
    length = np.sqrt(np.maximum((now**2 - now * normalised(counts)).sum(axis=0), 1e-9))
    new = np.array(ids) == NEW
    for earlier, cosine in ((memory.marks, LIKE_ITS_PAST), (memory.origins, LIKE_ITS_BIRTH)):
        new |= (earlier.read(words, ids) * now).sum(axis=0) < cosine * length * earlier.lengths(ids)
    return np.where(new, situation.memory.next_id + np.cumsum(new) - 1, ids).tolist()


def _telling_counts(counts: Floats) -> Floats:
    """Words that all topics use say little of a subject, so each counts by the topic's share of its uses."""
    return counts * normalised(counts)


def _label(words: list[str], id: int) -> str:
    """The first few words, of which none is a mere variant of another."""
    by_stem: dict[str, str] = {}
    for word in words:
        by_stem.setdefault(
            word.lstrip("#").removesuffix("s")[:6] if word.isascii() and word[-1].isalpha() else word, word
        )
    return " ".join(list(by_stem.values())[:LABEL_WORDS]) or f"topic {id}"


def _telling_posts(
    epoch: Epoch, situation: Situation, estimates: Estimates, phi: Floats
) -> list[list[tuple[str, float]]]:
    """For each topic, the distinct posts with the most of its likeliest words and little else."""
    documents = situation.documents
    counts = documents.counts
    lengths = counts.sum(axis=1)
    distinct = counts.sign()
    topic_of_word = normalised(estimates.words + 1e-9)
    typical = topic_of_word[:, : phi.shape[1]] * np.sqrt(phi / np.maximum(phi.max(axis=0, initial=0), 1e-12))
    scores = (distinct @ typical.astype(np.float32)) * (
        documents.sampled / (lengths + TELLING_PRIOR_WORDS)
    ).astype(np.float32)[:, None]
    leading = scores.argmax(axis=1)
    telling = []
    for slot in range(phi.shape[1]):
        posts = best_distinct(counts, np.where(leading == slot, scores[:, slot], 0), TELLING_POSTS)
        telling.append([(epoch.post_ids[post], float(scores[post, slot])) for post in posts])
    return telling
