"""A degree-corrected block model with a word distribution for each block, fitted by mean-field updates."""

import numpy as np
from scipy.special import softmax

from analytics.accelerate import kernel
from analytics.arrays import Floats, Ints
from analytics.communities.evidence import Evidence

PSEUDO_WORDS = 5000.0
WORD_WEIGHT = 2.0
SHORT_TEXT = 25.0
MAX_ROUNDS = 30
SETTLED = 0.002
DAMPING = 0.5
SLIGHT_MEMBERSHIP = 0.02


def one_hot(labels: Ints, count: int | None = None) -> Floats:
    """Memberships from labels; -1 gives a row of zeros."""
    return (labels[:, None] == np.arange(labels.max(initial=-1) + 1 if count is None else count)).astype(
        np.float32
    )


def _rates(evidence: Evidence, membership: Floats, neighbours: Floats) -> tuple[float, float, Floats]:
    """ω_in and ω_out, the ties inside and between blocks relative to chance, and each block's share of ties."""
    total = max(evidence.degree.sum(), 1e-9)
    share = evidence.degree @ membership / total
    inside, expected = float((neighbours * membership).sum(dtype=np.float64)), float(share @ share) * total
    # One tie's worth of doubt keeps both rates finite.
    within, between = (inside + 1) / (expected + 1), (total - inside + 1) / (total - expected + 1)
    return max(within, 1.0), min(between, 1.0), share


def link_field(evidence: Evidence, membership: Floats) -> Floats:
    """log(ω_in / ω_out) Σ_v A_uv r_vc − (ω_in − ω_out) d_u D_c / 2m"""
    neighbours = evidence.ties @ membership
    within, between, share = _rates(evidence, membership, neighbours)
    degree = evidence.degree[:, None]
    others = share - membership * degree / max(evidence.degree.sum(), 1e-9)
    return np.log(within / between) * neighbours - (within - between) * degree * others


def word_field(evidence: Evidence, membership: Floats, expected: Floats | None = None) -> Floats:
    """2 / √(n_u + 25) Σ_w X_uw log(p_c(w) / p(w)), where p_c leaves out the user's own words.

    p_c is smoothed toward `expected` (words by blocks), or else toward the corpus's p. The square root
    allows for a user's words being far from independent.
    """
    words = evidence.words
    field = np.zeros(membership.shape, np.float64)
    if not words.nnz:
        return field
    overall = np.bincount(words.indices, words.data, words.shape[1])[:, None] + 1e-9
    overall /= overall.sum()
    pseudo_words = min(PSEUDO_WORDS, evidence.length.sum() / 10)
    smoothing = pseudo_words * (overall if expected is None else expected)
    table = np.ascontiguousarray(words.T @ membership + smoothing, np.float32)
    field += words @ np.log(table / overall).astype(np.float32)
    floor = np.ascontiguousarray(np.broadcast_to(smoothing, table.shape), np.float32)
    leave_out_own(field, words.indptr, words.indices, words.data, membership, table, floor)
    length = evidence.length[:, None]
    field -= length * np.log(
        np.maximum(table.sum(axis=0, dtype=np.float64) - membership * length, pseudo_words)
    )
    return field * WORD_WEIGHT / np.sqrt(length + SHORT_TEXT)


@kernel
def leave_out_own(
    field: Floats,
    offsets: Ints,
    words: Ints,
    counts: Floats,
    membership: Floats,
    table: Floats,
    floor: Floats,
) -> None:
    """Add Σ_w X_uw log(1 − r_uc X_uw / table_wc) to the field, where the membership is more than slight."""
    for user in range(len(membership)):
        for block in range(membership.shape[1]):
            share = membership[user, block]
            if share > SLIGHT_MEMBERSHIP:
                total = 0.0
                for entry in range(offsets[user], offsets[user + 1]):
                    word, count = words[entry], counts[entry]
                    own = min(share * count, table[word, block] - floor[word, block]) / table[word, block]
                    # The series is as good as the logarithm for a small share, and most are small.
                    total -= count * (own + own * own / 2 if own < 0.05 else -np.log(max(1 - own, 1e-6)))
                field[user, block] += total


def field(evidence: Evidence, membership: Floats, expected: Floats | None = None) -> Floats:
    """Each user's log odds for each block, given everyone else's membership."""
    sizes = membership.sum(axis=0, dtype=np.float64)
    return (
        link_field(evidence, membership) + word_field(evidence, membership, expected) + np.log(sizes + 1e-9)
    )


def refine(
    evidence: Evidence, membership: Floats, bias: Floats | float = 0.0, expected: Floats | None = None
) -> Floats:
    """Damped updates until the memberships settle. `bias` is added to each user's log odds."""
    target = membership
    for _ in range(MAX_ROUNDS):
        previous, target = (
            target,
            softmax(field(evidence, membership, expected) + bias, axis=1).astype(np.float32),
        )
        unplaced = membership.sum(axis=1, keepdims=True) == 0
        membership = np.where(unplaced, target, DAMPING * membership + (1 - DAMPING) * target)
        if np.abs(target - previous).sum() <= SETTLED * len(membership):
            break
    return target


def score(evidence: Evidence, labels: Ints) -> float:
    """The log likelihood that a partition gains over none."""
    membership = one_hot(labels)
    neighbours = evidence.ties @ membership
    within, between, _ = _rates(evidence, membership, neighbours)
    inside = float((neighbours * membership).sum(dtype=np.float64))
    links = (inside * np.log(within) + (evidence.degree.sum() - inside) * np.log(between)) / 2
    sizes = np.bincount(labels)
    return float(
        links
        + (word_field(evidence, membership) * membership).sum()
        + np.log(sizes[labels] / len(labels)).sum()
    )
