"""Telling original posts from copies, so that repetition is not taken for discussion."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analytics.arrays import Flags, Floats, expand_ranges, top_indexes
from analytics.text import Tokens

RUN_LENGTH = 5
MAX_SHARED_WORDS = 0.6
CANDIDATES_PER_PICK = 50


def scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 hash of each number."""
    mixed = numbers + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def original_posts(tokens: Tokens) -> Flags:
    """Posts with words that repeat no earlier post.

    A post repeats if an earlier one has the same words in any order, or if half of its runs of
    `RUN_LENGTH` words stand in earlier posts, as when a repost is cut short or a template filled in.
    """
    lengths = np.diff(tokens.offsets)
    # Differences of a running sum hash any run of words; the sum wraps around.
    running = np.concatenate((np.zeros(1, np.uint64), np.cumsum(scrambled(tokens.ids.astype(np.uint64)))))
    _, firsts = np.unique(np.diff(running[tokens.offsets]), return_index=True)
    original = np.zeros(len(lengths), bool)
    original[firsts] = lengths[firsts] > 0

    runs = np.where(original, np.maximum(lengths - RUN_LENGTH + 1, 0), 0)
    starts = expand_ranges(tokens.offsets[:-1], runs)
    post = tokens.post[starts]
    hashes = running[starts + RUN_LENGTH] + running[starts + 2] - running[starts] - running[starts + 1]
    order = np.argsort(hashes)
    hashes, post = hashes[order], post[order]
    opens = np.ones(len(post), bool)
    opens[1:] = hashes[1:] != hashes[:-1]
    earliest = np.minimum.reduceat(post, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    repeated = np.bincount(post[earliest < post], minlength=len(lengths))
    return original & (2 * repeated < np.maximum(runs, 1))


def best_distinct(counts: sparse.csr_array, scores: Floats, count: int) -> list[int]:
    """The posts with the highest positive scores, leaving out any that mostly repeats a better one."""
    chosen: dict[int, set[int]] = {}
    for post in top_indexes(scores, count * CANDIDATES_PER_PICK).tolist():
        words = set(counts.indices[counts.indptr[post] : counts.indptr[post + 1]].tolist())
        if all(len(words & other) <= MAX_SHARED_WORDS * len(words | other) for other in chosen.values()):
            chosen[post] = words
        if len(chosen) == count:
            break
    return list(chosen)
