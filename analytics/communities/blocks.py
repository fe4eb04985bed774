"""A degree-corrected block model with a word distribution for each block, fitted by mean-field updates."""

import numpy as np
from scipy.special import xlogy

from analytics.accelerate import kernel
from analytics.arrays import Floats, Ints, one_hot
from analytics.communities.evidence import Evidence
from analytics.communities.wording import word_field

PSEUDO_TIES = 20.0
MAX_ROUNDS = 24
WORDS_EVERY = 3  # rounds; words cost more than links, and change less
SETTLED = 0.004
DAMPING = 0.5
NEGLIGIBLE_ODDS = 20.0  # in logarithms


def _tie_rates(evidence: Evidence, membership: Floats, neighbours: Floats) -> tuple[Floats, Floats]:
    """ω, the ties between each two blocks relative to chance, and each block's share of all ties.

    A pair with few ties leans on one rate for inside and one for between. No two blocks may be tied more
    strongly to each other than each is within, or a block could be "those who are talked at".
    """
    total = max(evidence.degree.sum(), 1e-9)
    share = evidence.degree @ membership / total
    observed, by_chance = (membership.T @ neighbours).astype(np.float64), np.outer(share, share) * total
    inside, inside_by_chance = observed.trace(), by_chance.trace()
    within = max((inside + 1) / (inside_by_chance + 1), 1.0)
    between = min((observed.sum() - inside + 1) / (by_chance.sum() - inside_by_chance + 1), 1.0)
    usual = np.where(np.eye(len(share), dtype=bool), within, between)
    rates = (observed + PSEUDO_TIES * usual) / (by_chance + PSEUDO_TIES)
    return np.minimum(rates, np.minimum.outer(rates.diagonal(), rates.diagonal())), share


def link_field(evidence: Evidence, membership: Floats) -> Floats:
    """Σ_d (Σ_v A_uv r_vd) log ω_cd − d_u Σ_d ω_cd D_d / 2m"""
    neighbours = evidence.ties @ membership
    rates, share = _tie_rates(evidence, membership, neighbours)
    expected = np.outer(evidence.degree.astype(np.float32), (rates @ share).astype(np.float32))
    return neighbours @ np.log(rates).astype(np.float32) - expected


@kernel
def softmax(field: Floats) -> Floats:
    """Of each row. NumPy is slow along rows as short as these."""
    shares = np.zeros(field.shape, np.float32)
    for user in range(len(field)):
        highest, total = field[user].max(), np.float32(0)
        for block in range(field.shape[1]):
            if field[user, block] > highest - NEGLIGIBLE_ODDS:
                shares[user, block] = np.exp(field[user, block] - highest)
                total += shares[user, block]
        for block in range(field.shape[1]):
            shares[user, block] /= total
    return shares


def refine(
    evidence: Evidence, membership: Floats, bias: Floats | float = 0.0, expected: Floats | None = None
) -> Floats:
    """Damped updates until the memberships settle. `bias` is added to each user's log odds."""
    target = membership
    for round in range(MAX_ROUNDS):
        if round % WORDS_EVERY == 0:
            by_words, checked = word_field(evidence, membership, expected) + bias, target
        sizes = np.log(membership.sum(axis=0) + 1e-9)
        target = softmax(link_field(evidence, membership) + by_words + sizes)
        membership = (
            target
            if round == 0 and not membership.any(axis=1).all()
            else membership + DAMPING * (target - membership)
        )
        if round % WORDS_EVERY == WORDS_EVERY - 1 and np.abs(
            target - checked
        ).sum() <= SETTLED * WORDS_EVERY * len(target):
            break
    return target


def score(evidence: Evidence, labels: Ints) -> float:
    """The log likelihood that a partition gains over none.

    Words also tell apart users who mix freely, such as formal and chatty ones, so they count for less
    the more ties there are.
    """
    membership = one_hot(labels)
    links = _link_likelihood((membership.T @ (evidence.ties @ membership)).astype(np.float64))
    words = float((word_field(evidence, membership) * membership).sum(dtype=np.float64))
    sizes = np.bincount(labels)
    return links + words / (1 + evidence.degree.mean()) + float(xlogy(sizes, sizes / len(labels)).sum())


def _link_likelihood(between: Floats) -> float:
    ends = between.sum(axis=1)
    return (
        float(xlogy(between, between).sum() - 2 * xlogy(ends, ends).sum() + xlogy(ends.sum(), ends.sum())) / 2
    )


def merging_costs(evidence: Evidence, labels: Ints) -> Floats:
    """For each two blocks, about how much log likelihood their merger would lose."""
    membership = one_hot(labels)
    between = (membership.T @ (evidence.ties @ membership)).astype(np.float64)
    sizes, ends, inside = membership.sum(axis=0, dtype=np.float64), between.sum(axis=1), between.diagonal()

    def gain(first: Floats, second: Floats) -> Floats:
        return xlogy(first + second, first + second) - xlogy(first, first) - xlogy(second, second)

    links = gain(ends[:, None], ends)
    for block, row in enumerate(between):
        # Each third block's ties with the two are pooled, and so are the ties among the two.
        thirds = gain(row, between).sum(axis=1) - gain(row[block], row) - gain(row, inside)
        among = gain(inside[block] + row, inside + row) + gain(inside[block], row) + gain(inside, row)
        links[block] -= thirds + among / 2
    fit = (membership.T @ word_field(evidence, membership)).astype(np.float64)
    moving = (fit.diagonal()[:, None] - fit) * sizes
    words = (moving + moving.T) / np.add.outer(sizes, sizes)
    return links + words / (1 + evidence.degree.mean()) - gain(sizes[:, None], sizes)
