"""An epoch as the sampler's corpus: a document for each post or, pooled, for each user."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analytics.arrays import Flags, Ints, expand_ranges, offsets_of
from analytics.epoch import Epoch, Links
from analytics.gibbs.chain import Corpus
from analytics.text import Tokens

SMALL_VOCABULARY = 2_000
LARGEST_VOCABULARY = 100_000
MOST_LINK_REPEATS = 100


@dataclass(frozen=True)
class Documents:
    corpus: Corpus
    tokens: Tokens  # of every post, in the sampler's vocabulary
    sampled: Flags  # posts whose words are in the corpus; copies are not
    post_document: Ints  # each post's document, or -1

    @cached_property
    def token_document(self) -> Ints:
        return np.repeat(np.arange(len(self.corpus.owner), dtype=np.uint32), np.diff(self.corpus.offsets))

    @cached_property
    def link_document(self) -> Ints:
        return np.repeat(
            np.arange(len(self.corpus.owner), dtype=np.uint32), np.diff(self.corpus.link_offsets)
        )

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Posts by words."""
        return self.tokens.counts()


def without_rare_words(tokens: Tokens) -> Tokens:
    """A word used once says nothing of topics, but a very small epoch has few others."""
    if len(tokens.words) <= SMALL_VOCABULARY:
        return tokens
    uses = np.bincount(tokens.ids)
    kept = np.zeros(len(uses), bool)
    kept[
        np.argsort(-uses, kind="stable")[: np.clip((uses > 1).sum(), SMALL_VOCABULARY, LARGEST_VOCABULARY)]
    ] = True
    return tokens.keeping(kept[tokens.ids])


def documents_of(epoch: Epoch, pooled: bool) -> Documents:
    tokens, links, posts = without_rare_words(epoch.tokens), epoch.links, len(epoch.texts)
    if pooled:
        sampled = np.ones(posts, bool)
        owner, post_document, link_document = np.arange(len(epoch.users)), epoch.author, links.source
    else:
        sampled = epoch.original
        # A word counts once in a post, or one pasted log could make a topic.
        distinct = tokens.counts()
        tokens = Tokens(tokens.words, distinct.indptr.astype(np.int64), distinct.indices.astype(np.int32))
        # A user's links that no post carries make one more document.
        owner, post_document = np.concatenate((epoch.author, np.arange(len(epoch.users)))), np.arange(posts)
        link_document = np.where(links.post >= 0, links.post, posts + links.source)

    order = np.argsort(link_document, kind="stable")
    order = np.repeat(order, _repeats(links, pooled)[order])
    lengths = np.bincount(post_document, np.diff(tokens.offsets) * sampled, len(owner)).astype(np.int64)
    link_counts = np.bincount(link_document[order], minlength=len(owner))
    used = lengths + link_counts > 0
    corpus = Corpus(
        owner[used],
        offsets_of(lengths[used]),
        tokens.ids[sampled[tokens.post]],
        offsets_of(link_counts[used]),
        links.source[order],
        links.target[order],
    )
    return Documents(corpus, tokens, sampled, np.where(used, np.cumsum(used) - 1, -1)[post_document])


def _repeats(links: Links, in_full: bool) -> Ints:
    """How often the sampler sees each link. In the published model that is its weight.

    In the default model users return to their own targets (a Dirichlet process around their communities'
    targets), so only about log2(1 + w) of a pair's w interactions speak for a community.
    """
    if in_full or not len(links):
        return np.clip(np.round(links.weight), 1, MOST_LINK_REPEATS).astype(np.int64)
    _, pair, sizes = np.unique(links.pairs(), return_inverse=True, return_counts=True)
    wanted = np.clip(np.round(np.log2(1 + np.bincount(pair, links.weight))), 1, MOST_LINK_REPEATS).astype(
        np.int64
    )
    rank = np.empty(len(pair), np.int64)
    rank[np.argsort(pair, kind="stable")] = expand_ranges(np.zeros_like(sizes), sizes)
    return wanted[pair] // sizes[pair] + (rank < wanted[pair] % sizes[pair])
