"""What a user's words say of their community."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from analytics.accelerate import kernel
from analytics.arrays import Floats, Ints
from analytics.communities.evidence import Evidence
from analytics.simd import FLOATS, INTS, LANES, ZEROS, Code, Lowering, intrinsic, lowering, padded_copy

# Uses of a word by everyone alike: so many, and so many more for each real use. Without the first, rare
# words would count against small communities; without the second, so would words that one has not used.
PSEUDO_USES = (4.0, 2.0)
WORD_WEIGHT = 40.0
REPETITION = 0.8  # the power of a user's number of words that divides their evidence
SHORT_TEXT = 100.0
TOPIC_SHARE = 0.1  # of a community's words, that are taken from its topics where those are known
FRACTION_BITS = 23
BITS_OF_ROOT_HALF = 0x3F3504F3


def word_field(evidence: Evidence, membership: Floats, expected: Floats | None = None) -> Floats:
    """Σ_w X_uw log((n_cw / s_c + κ_w) / (n_w + κ_w)), scaled down since words are far from independent.

    n_cw counts block c's uses of w, and s_c is its share of all words; both leave out the user's own.
    `expected` (words by blocks) is each block's p(w) by its topics.
    """
    words, blocks = evidence.words, membership.shape[1]
    length = evidence.length.astype(np.float32)
    shares = padded_copy(membership)
    sizes = length @ shares
    table = padded_copy(np.zeros((words.shape[1], blocks), np.float32))
    if expected is not None:
        table[:, :blocks] = TOPIC_SHARE * expected * sizes[:blocks]
    field = np.zeros(shares.shape, np.float32)
    sum_log_lifts(
        field,
        words.indptr,
        words.indices,
        words.data,
        length,
        shares,
        np.float32(1 if expected is None else 1 - TOPIC_SHARE),
        sizes,
        table,
        evidence.uses,
        PSEUDO_USES[0] + PSEUDO_USES[1] * evidence.uses,
    )
    return field[:, :blocks] * (WORD_WEIGHT / (length[:, None] + SHORT_TEXT) ** REPETITION)


@kernel
def sum_log_lifts(
    field: Floats,
    offsets: Ints,
    words: Ints,
    counts: Floats,
    length: Floats,
    shares: Floats,
    counted: np.float32,
    sizes: Floats,
    table: Floats,
    uses: Floats,
    pseudo_uses: Floats,
) -> None:
    """Adds `counted` times the blocks' words to the table first."""
    total, one = 0.0, np.float32(1)
    for user in range(len(shares)):
        total += length[user]
        for entry in range(np.uint64(offsets[user]), np.uint64(offsets[user + 1])):
            _add_scaled(table, words[entry], shares, user, counted * counts[entry])
    own, scale = np.zeros(len(sizes), np.float32), np.zeros(len(sizes), np.float32)
    for user in range(len(shares)):
        for block in range(len(sizes)):
            own[block] = counted * shares[user, block]
            scale[block] = (total - length[user]) / max(
                sizes[block] - shares[user, block] * length[user], one
            )
        for entry in range(np.uint64(offsets[user]), np.uint64(offsets[user + 1])):
            word, count = np.uint32(words[entry]), counts[entry]
            inverse = one / (uses[word] - count + pseudo_uses[word])
            _add_log_lift(field, user, table, word, own, scale, count, pseudo_uses[word], inverse)


@intrinsic
def _add_scaled(_: Any, target: Any, target_row: Any, source: Any, source_row: Any, factor: Any) -> Lowering:
    """target[target_row] += factor * source[source_row]"""

    def emit(code: Code) -> None:
        builder, into, out_of = code.builder, code.row(0), code.row(2)
        factors = code.spread(code.arguments[4], FLOATS)
        with code.blocks(0) as offset:
            added = builder.fmul(code.load(out_of, offset), factors)
            code.store(builder.fadd(code.load(into, offset), added), into, offset)

    return lowering(types.void(target, target_row, source, source_row, types.float32), emit)


@intrinsic
def _add_log_lift(
    _: Any,
    field: Any,
    user: Any,
    table: Any,
    word: Any,
    own: Any,
    scale: Any,
    count: Any,
    pseudo: Any,
    inverse: Any,
) -> Lowering:
    """field[user] += count * log((max(table[word] − count * own, 0) * scale + pseudo) * inverse)"""

    def emit(code: Code) -> None:
        builder, (into, uses, own, scale) = code.builder, map(code.row, (0, 2, 4, 5))
        count, pseudo, inverse = (code.spread(number, FLOATS) for number in code.arguments[6:])
        with code.blocks(0) as offset:
            others = builder.fsub(code.load(uses, offset), builder.fmul(count, code.load(own, offset)))
            others = builder.select(builder.fcmp_ordered(">", others, ZEROS), others, ZEROS)
            lift = builder.fmul(builder.fadd(builder.fmul(others, code.load(scale, offset)), pseudo), inverse)
            added = builder.fmul(count, _logarithm(builder, lift))
            code.store(builder.fadd(code.load(into, offset), added), into, offset)

    return lowering(types.void(field, user, table, word, own, scale, *[types.float32] * 3), emit)


def _logarithm(builder: Any, values: Any) -> Any:
    """To about 1e-6: x = 2^e m with m near 1, and log m = 2 artanh((m − 1) / (m + 1)) by its series."""

    def every(kind: Any, value: float) -> Any:
        return ir.Constant(kind, [value] * LANES)

    bits, shift, one = builder.bitcast(values, INTS), every(INTS, FRACTION_BITS), every(FLOATS, 1.0)
    exponent = builder.ashr(builder.sub(bits, every(INTS, BITS_OF_ROOT_HALF)), shift)
    near_one = builder.bitcast(builder.sub(bits, builder.shl(exponent, shift)), FLOATS)
    ratio = builder.fdiv(builder.fsub(near_one, one), builder.fadd(near_one, one))
    square, series = builder.fmul(ratio, ratio), every(FLOATS, 2 / 5)
    for coefficient in (2 / 3, 2.0):
        series = builder.fadd(builder.fmul(series, square), every(FLOATS, coefficient))
    whole = builder.fmul(builder.sitofp(exponent, FLOATS), every(FLOATS, math.log(2)))
    return builder.fadd(whole, builder.fmul(series, ratio))
