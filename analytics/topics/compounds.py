"""Finding topics that hold two subjects.

A sampler moves one word at a time, so two subjects that share a few words can stay in one topic for ever,
and the newer one then takes over its id. They show in the topic's top words, which fall into two sets that
seldom meet in a post.
"""

import numpy as np
from scipy import sparse

from analytics.arrays import Flags, Floats, Ints, normalised, offsets_of, top_indexes

TOP_WORDS = 20
FEWEST_WORDS = 3  # of the top words, in either subject
SMALLEST_PART = 0.15
RARELY = 0.6  # as a share of how often the two sets would meet if they were one subject
ENOUGH_POSTS = 60  # on either side, with two of its words; a few long posts would pass for a subject
ENOUGH_MEETINGS = 50.0  # that would be expected; fewer can be missing by chance
PSEUDO_COUNT = 0.5


def separated(topic: Ints, document: Ints, word: Ints, counts: Floats, past: Floats) -> tuple[Ints, int]:
    """The tokens' topics with each second subject in a new one, and how many new ones there are.

    `counts` and `past` are words by topics. New topics are numbered on from their last column, and the
    subject that is more like a topic's past stays in it.
    """
    order, starts = (
        np.argsort(topic, kind="stable"),
        offsets_of(np.bincount(topic, minlength=counts.shape[1])),
    )
    telling, result, added = counts * normalised(counts), topic.copy(), 0
    for slot in range(past.shape[1]):
        tokens = order[starts[slot] : starts[slot + 1]]
        post = np.cumsum(np.diff(document[tokens], prepend=document[tokens][:1]) > 0)
        posts = sparse.csr_array(
            (np.ones(len(tokens)), (post, word[tokens])), (post.max(initial=0) + 1, len(counts))
        )
        top = top_indexes(telling[:, slot], TOP_WORDS)
        top_words = posts[:, top]
        side = _sides((top_words.T @ top_words).toarray())
        leaning = top_words @ side
        if min(np.sum(leaning >= 2), np.sum(leaning <= -2)) >= ENOUGH_POSTS:
            result[tokens[_leaving(posts, leaning, past[:, slot])[post]]] = counts.shape[1] + added
            added += 1
    return result, added


def _sides(meetings: Floats) -> Floats:
    """1 or −1 for each word, by the cut that the fewest meetings cross; all 0 if there is no clear one."""
    np.fill_diagonal(meetings, 0)
    degree, side = meetings.sum(axis=1), np.zeros(len(meetings))
    if np.count_nonzero(degree) < 2 * FEWEST_WORDS:
        return side
    # Without the leading direction, which is the degrees, the next one orders the words from side to side.
    scale = 1 / np.sqrt(degree + 1e-9)
    surplus = (meetings - np.outer(degree, degree) / degree.sum()) * np.outer(scale, scale)
    used = np.flatnonzero(degree)
    order = used[np.argsort((np.linalg.eigh(surplus)[1][:, -1] * scale)[used])]
    lowest = RARELY
    for cut in range(FEWEST_WORDS, len(order) - FEWEST_WORDS + 1):
        left, right = order[:cut], order[cut:]
        share = degree[left].sum() / degree.sum()
        expected = share * (1 - share) * degree.sum()
        rate = meetings[np.ix_(left, right)].sum() / expected
        if rate < lowest and min(share, 1 - share) >= SMALLEST_PART and expected >= ENOUGH_MEETINGS:
            lowest, side[left], side[right] = rate, 1, -1
    return side


def _leaving(posts: sparse.csr_array, leaning: Floats, past: Floats) -> Flags:
    """The posts of the second subject. Those that lean one way by their top words teach the others' side."""
    first, second = (posts.T @ chosen for chosen in (leaning > 0, leaning < 0))
    usual = PSEUDO_COUNT * (first + second > 0)
    odds = np.log((normalised(second + usual) + 1e-12) / (normalised(first + usual) + 1e-12))
    in_second: Flags = posts @ odds > 0
    first_fit, second_fit = (past @ words / (np.linalg.norm(words) + 1e-9) for words in (first, second))
    return ~in_second if second_fit > first_fit else in_second
