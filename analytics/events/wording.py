"""The event's topic model: which words belong to it, and how much of each post they make up.

A post has a share s of event words, one of a few levels, and p(w | post) = s θ_E(w) + (1 - s) θ_B(w).
θ_E is learnt only from posts that hold a seed and θ_B only from the others. A mixture left free
would hand the event whatever subject is liveliest in a quiet epoch.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics.accelerate import kernel
from analytics.arrays import Flags, Floats, Ints, normalised
from analytics.events.surprise import surprise

LEVELS = np.array([0.0, 0.1, 0.25, 0.45, 0.7, 0.95])
FIRST_LEVEL_WEIGHTS = np.array([0.9, 0.02, 0.02, 0.02, 0.02, 0.02])
ROUNDS = 12
SMOOTHING = 0.1
MIN_LIFT = 1.5
MIN_SURPRISE = 7.0
EVIDENCE_KEPT = 0.5
# The last wording counts as this many words: it fills a quiet epoch and yields to a busy one.
LAST_WORDING_WORDS = 100.0
MAX_RATIO = 1e9

MIN_RELATIVE_FOCUS = 0.4
# A seed that has hardly been seen is taken to be specific.
PRIOR_FOCUS = 0.25
PRIOR_FOCUS_WORDS = 300.0


@dataclass(frozen=True)
class Wording:
    """What is known of the event's words. Every array runs over one vocabulary."""

    weights: Floats  # θ_E
    seen: Floats  # decayed uses in posts that hold a seed
    expected: Floats  # the uses that the background would have given those posts
    size: float  # decayed number of words in those posts


def fit_wording(
    counts: sparse.csr_array, original: Flags, seeds: Ints, last: Wording
) -> tuple[Wording, Floats]:
    """The new wording, and the expected number of event words in each post.

    `counts` is posts by words, and `seeds` are the words that put a post on the event.
    """
    is_seed = np.zeros(counts.shape[1], bool)
    is_seed[seeds] = True
    seeded = counts @ is_seed.astype(float) > 0
    unseeded = (original & ~seeded).astype(float)
    seen, elsewhere = (original & seeded).astype(float) @ counts, unseeded @ counts
    size = float(seen.sum())
    kept = EVIDENCE_KEPT if size else 1.0

    # When everyone is discussing the event, only earlier epochs show that its words are not ordinary.
    usual = np.where(last.weights > 0, last.expected / max(last.size, 1) * elsewhere.sum(), np.inf)
    rest = np.minimum(elsewhere, usual)
    level_weights = FIRST_LEVEL_WEIGHTS
    all_seen, all_size = seen + kept * last.seen, size + kept * last.size
    for _ in range(ROUNDS):
        background = np.where(is_seed, 0, normalised(rest + SMOOTHING))
        expected = size * background
        all_expected = expected + kept * last.expected
        belongs = (
            is_seed
            | _stands_out(seen, size, background, rest.sum())
            | _stands_out(all_seen, all_size, all_expected / max(all_size, 1), rest.sum())
        )
        excess = np.maximum(seen - expected, 0) + min(LAST_WORDING_WORDS, kept * last.size) * last.weights
        weights = normalised(excess * belongs)
        ratio = weights / np.maximum(background, 1 / MAX_RATIO)
        on_event, claimed, level_counts = _attribute(
            counts.indptr, counts.indices, counts.data, ratio, LEVELS, level_weights, unseeded
        )
        rest = np.maximum(elsewhere - claimed, 0)
        level_weights = normalised(level_counts + FIRST_LEVEL_WEIGHTS)
    return Wording(weights, all_seen, all_expected, all_size), on_event


def seed_focus(counts: sparse.csr_array, original: Flags, seeds: Ints) -> Floats:
    """For each seed, the words in its posts that are there because of it, and all their other words."""
    everywhere = original.astype(float) @ counts
    holds = (counts[:, seeds] > 0).astype(float).multiply(original[:, None])
    together = sparse.csr_array(holds.T @ counts)
    focus = np.zeros((len(seeds), 2))
    for row, seed in enumerate(seeds):
        seen = together[[row]].toarray()[0]
        rest = everywhere - seen
        seen[seed] = 0
        background = normalised(rest + SMOOTHING)
        excess = (seen - seen.sum() * background)[_stands_out(seen, seen.sum(), background, rest.sum())]
        focus[row] = excess.sum(), seen.sum()
    return focus


def specific_seeds(focus: Floats) -> Flags:
    """Seeds whose posts have a vocabulary of their own, unlike those of "people" beside "kyiv"."""
    share = (focus[:, 0] + PRIOR_FOCUS * PRIOR_FOCUS_WORDS) / (focus[:, 1] + PRIOR_FOCUS_WORDS)
    return share >= MIN_RELATIVE_FOCUS * share.max()


def _stands_out(seen: Floats, size: float, background: Floats, background_size: float) -> Flags:
    """Words that are clearly, and not by chance, commoner among `size` words than in the background."""
    found = seen > MIN_LIFT * size * background
    # A collection gathered by keyword has next to no background; its smoothing then stands in.
    compared = max(background_size, size)
    found[found] = surprise(seen[found], size, background[found] * compared, compared) > MIN_SURPRISE
    return found


@kernel
def _attribute(
    offsets: Ints,
    words: Ints,
    counts: Floats,
    ratio: Floats,
    levels: Floats,
    level_weights: Floats,
    tallied: Floats,
) -> tuple[Floats, Floats, Floats]:
    """The E-step: event words by post, event uses by word in the tallied posts, and posts by level.

    With ρ = θ_E / θ_B, P(s | post) ∝ P(s) Π (s ρ + 1 - s), and a word is the event's with
    probability s ρ / (s ρ + 1 - s).
    """
    on_event = np.zeros(len(offsets) - 1)
    claimed = np.zeros(len(ratio))
    level_counts = np.zeros(len(levels))
    log_prior, log_rest = np.log(level_weights), np.log1p(-levels)
    odds = levels / (1 - levels)
    log_gain = np.log1p(np.outer(ratio, odds))
    chance = 1 - np.exp(-log_gain)
    posterior = np.empty(len(levels))
    for post in range(len(on_event)):
        start, end = offsets[post], offsets[post + 1]
        if start == end:
            continue
        length = counts[start:end].sum()
        for level in range(len(levels)):
            posterior[level] = log_prior[level] + length * log_rest[level]
        for use in range(start, end):
            if ratio[words[use]] > 0:
                for level in range(len(levels)):
                    posterior[level] += counts[use] * log_gain[words[use], level]
        top = posterior.max()
        for level in range(len(levels)):
            posterior[level] = np.exp(posterior[level] - top)
        posterior /= posterior.sum()
        level_counts += posterior
        for use in range(start, end):
            if ratio[words[use]] > 0:
                taken = 0.0
                for level in range(len(levels)):
                    taken += counts[use] * posterior[level] * chance[words[use], level]
                on_event[post] += taken
                claimed[words[use]] += tallied[post] * taken
    return on_event, claimed, level_counts
