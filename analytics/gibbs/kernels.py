"""One shard's Gibbs draws. Every table holds counts plus priors.

Indexes are unsigned, which spares numba the test for negative ones.
"""

import numpy as np

from analytics.accelerate import kernel
from analytics.arrays import Floats, Ints
from analytics.gibbs.vectors import copy_and_scale, copy_row, dot_without, find_term, set_term
from analytics.simd import prefetch_row

ONE = np.float32(1)
LOOK_AHEAD = np.uint64(4)


@kernel
def _advance(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """A 64-bit congruential generator (Knuth's MMIX constants), read from its top 24 bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@kernel
def gather_rows(copy: Floats, table: Floats, rows: Ints) -> None:
    for place in range(len(rows)):
        copy_row(copy, place, table, rows[place])


@kernel
def draw_words(
    state: np.uint64,
    owner: Ints,
    offsets: Ints,
    words: Ints,
    topic: Ints,
    link_offsets: Ints,
    link_topic: Ints,
    document_prior: Floats,
    word_rows: Ints,
    word_table: Floats,
    topic_totals: Floats,
    moves: Ints,
) -> int:
    """p(z) ∝ (n_dz + α_dz) (n_zw + β_zw) / (n_z + β_z). Returns how many tokens moved.

    Each move is logged as the word's row in the whole corpus, and the old and new topic in 16 bits each.
    Most tokens keep their topic. The draw therefore tests that first, at the cost of one dot product and
    no write, and the processor can run ahead to the next tokens.
    """
    width = np.uint64(word_table.shape[1])
    level, weights = np.zeros(width, np.float32), np.zeros(width, np.float32)
    running = np.zeros(width, np.float32)
    # The inverse that a total would have with one more token is kept ready, since a move waits for it.
    inverse, next_inverse = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for z in range(width):
        inverse[z] = 1 / topic_totals[z] if topic_totals[z] > 0 else 0
        next_inverse[z] = ONE / np.float32(topic_totals[z] + 1)
    last = np.uint64(max(len(words) - 1, 0))
    moved = np.uint64(0)
    for document in range(len(owner)):
        start, end = offsets[document], offsets[document + 1]
        copy_and_scale(level, weights, inverse, document_prior, owner[document])
        for token in range(start, end):
            z = topic[token]
            level[z] += ONE
            weights[z] = level[z] * inverse[z]
        for link in range(link_offsets[document], link_offsets[document + 1]):
            z = link_topic[link]
            level[z] += ONE
            weights[z] = level[z] * inverse[z]

        for token in range(start, end):
            prefetch_row(word_table, words[min(token + LOOK_AHEAD, last)])
            word, old = words[token], topic[token]
            state, uniform = _advance(state)
            # Both sides are multiplied by the old topic's total, which keeps a division off this path.
            others = np.float32(topic_totals[old] - 1)
            staying = (level[old] - ONE) * (word_table[word, old] - ONE)
            leaving = dot_without(running, weights, word_table, word, old)
            if not (uniform * others) * leaving >= (ONE - uniform) * staying:
                continue

            # A second number picks among the other topics, and need not wait for the test above.
            state, uniform = _advance(state)
            new = find_term(running, uniform * leaving)
            if (
                new >= width or inverse[new] == 0 or new == old
            ):  # rounding carried the point past the last topic
                continue

            word_table[word, old] -= ONE
            word_table[word, new] += ONE
            level[old] -= ONE
            level[new] += ONE
            topic_totals[old] -= 1
            topic_totals[new] += 1
            inverse[old], next_inverse[old] = ONE / others, inverse[old]
            inverse[new], next_inverse[new] = next_inverse[new], ONE / np.float32(topic_totals[new] + 1)
            set_term(weights, old, level[old] * inverse[old])
            set_term(weights, new, level[new] * inverse[new])
            topic[token] = new
            moves[moved, 0], moves[moved, 1] = (
                word_rows[word],
                np.uint32(old) << np.uint32(16) | np.uint32(new),
            )
            moved += np.uint64(1)
    return int(moved)


@kernel
def apply_moves(word_table: Floats, moves: Ints) -> None:
    for move in range(len(moves)):
        word, topics = moves[move, 0], moves[move, 1]
        word_table[word, np.uint32(topics >> 16)] -= ONE
        word_table[word, np.uint16(topics)] += ONE


@kernel
def _choose(shares: Floats, count: int, uniform: np.float32) -> int:
    total = np.float32(0)
    for place in range(count):
        total += shares[place]
        shares[place] = total
    point, passed = uniform * total, 0
    for place in range(count - 1):
        passed += shares[place] <= point
    return passed


@kernel
def draw_links(
    state: np.uint64,
    documents: Ints,
    owner: Ints,
    offsets: Ints,
    topic: Ints,
    link_offsets: Ints,
    targets: Ints,
    link_topic: Ints,
    link_community: Ints,
    document_prior: Floats,
    route_table: Floats,
    target_table: Floats,
    community_totals: Floats,
) -> None:
    """p(z, c) ∝ (n_dz + α_dz) λ_zc ψ_cv, with λ and ψ collapsed."""
    communities, topics = route_table.shape
    route_totals = route_table.sum(axis=0)
    level, by_topic = np.zeros(topics, np.float32), np.zeros(topics, np.float32)
    reach, by_community = np.zeros(communities, np.float32), np.zeros(communities, np.float32)
    for document in documents:
        first, after = link_offsets[document], link_offsets[document + 1]
        user = owner[document]
        for z in range(topics):
            level[z] = document_prior[user, z]
        for token in range(offsets[document], offsets[document + 1]):
            level[topic[token]] += ONE
        for link in range(first, after):
            level[link_topic[link]] += ONE

        for link in range(first, after):
            target, z, c = targets[link], link_topic[link], link_community[link]
            level[z] -= ONE
            target_table[target, c] -= ONE
            community_totals[c] -= 1
            route_table[c, z] -= ONE
            route_totals[z] -= ONE

            by_topic[:] = 0
            for c in range(communities):
                reached = target_table[target, c] / np.float32(community_totals[c])
                reach[c] = reached
                for z in range(topics):
                    by_topic[z] += route_table[c, z] * reached
            for z in range(topics):
                by_topic[z] = level[z] * (by_topic[z] / route_totals[z])
            state, uniform = _advance(state)
            z = _choose(by_topic, topics, uniform)
            for c in range(communities):
                by_community[c] = route_table[c, z] * reach[c] / route_totals[z]
            state, uniform = _advance(state)
            c = _choose(by_community, communities, uniform)

            level[z] += ONE
            target_table[target, c] += ONE
            community_totals[c] += 1
            route_table[c, z] += ONE
            route_totals[z] += ONE
            link_topic[link], link_community[link] = z, c


@kernel
def tally(table: Floats, rows: Ints, columns: Ints, weights: Floats | None) -> None:
    """table[rows[i], columns[i]] += weights[i], or 1"""
    for place in range(len(rows)):
        table[rows[place], columns[place]] += ONE if weights is None else weights[place]


@kernel
def draw_from_rows(state: np.uint64, table: Floats, rows: Ints, drawn: Ints) -> None:
    """For each row named, a column in proportion to that row's values."""
    shares = np.zeros(table.shape[1], np.float32)
    for place in range(len(rows)):
        for column in range(len(shares)):
            shares[column] = table[rows[place], column]
        state, uniform = _advance(state)
        drawn[place] = _choose(shares, len(shares), uniform)
