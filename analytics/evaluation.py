"""Measures of a fit: held-out perplexity, topic coherence and diversity, and agreement between fits."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import comb

from analytics.arrays import Floats, Ints, normalised, one_hot, positions, rows_at
from analytics.epoch import Epoch, Links
from analytics.model import Step
from analytics.text import Tokens
from analytics.topics.coherence import TOP_WORDS, Cooccurrence

HELD_OUT = 0.1


@dataclass(frozen=True)
class Holdout:
    train: Epoch
    words: Tokens
    links: Links


@dataclass(frozen=True)
class Surprise:
    """Negative log probabilities, summed so that epochs can be added up."""

    total: float = 0.0
    count: int = 0

    @classmethod
    def of(cls, probabilities: Floats) -> "Surprise":
        return cls(float(-np.log(probabilities, dtype=np.float64).sum()), len(probabilities))

    def __add__(self, other: "Surprise") -> "Surprise":
        return Surprise(self.total + other.total, self.count + other.count)

    @property
    def perplexity(self) -> float | None:
        return float(np.exp(self.total / self.count)) if self.count else None


def hold_out(epoch: Epoch, random: np.random.Generator) -> Holdout:
    """Hide a tenth of the tokens and of the links."""
    tokens, links = epoch.tokens, epoch.links
    hidden_tokens, hidden_links = (
        random.random(len(tokens.ids)) < HELD_OUT,
        random.random(len(links)) < HELD_OUT,
    )
    train = replace(epoch, links=links.at(~hidden_links), given_tokens=tokens.keeping(~hidden_tokens))
    return Holdout(train, tokens.keeping(hidden_tokens), links.at(hidden_links))


def _mixtures(step: Step, post: Ints, user: Ints) -> Floats:
    """The topic mixture of each post's document, or the user's prior where there is no document."""
    document = np.append(step.situation.documents.post_document, -1)[post]
    return normalised(rows_at(step.estimates.documents, document) + step.estimates.document_prior[user])


def word_surprise(step: Step, holdout: Holdout) -> Surprise:
    """Of the hidden tokens whose word is in the sampler's vocabulary."""
    documents, estimates = step.situation.documents, step.estimates
    word = positions(holdout.words.words, documents.tokens.words)[holdout.words.ids]
    word, post = word[word >= 0], holdout.words.post[word >= 0]
    phi = normalised(estimates.words + estimates.priors.word, axis=0)
    return Surprise.of((_mixtures(step, post, holdout.train.author[post]) * phi[word]).sum(axis=1))


def link_surprise(step: Step, holdout: Holdout, repeats: bool = True) -> Surprise:
    """Of the hidden links' targets, where some other link of the epoch has that target.

    Without `repeats`, the default model must predict by its communities alone, as the published one does.
    """
    estimates, priors = step.estimates, step.estimates.priors
    links = holdout.links.at(np.isin(holdout.links.target, holdout.train.links.target))
    routes = normalised(estimates.routes + priors.route, axis=0)
    communities = (1 - priors.home_share) * _mixtures(step, links.post, links.source) @ routes.T
    communities += priors.home_share * priors.home[links.source]
    psi = normalised(estimates.targets + priors.target, axis=0)
    chance = (communities * psi[links.target]).sum(axis=1)
    if repeats and not step.situation.variant.pools_posts:
        chance = _with_repeats(chance, links, holdout.train)
    return Surprise.of(chance)


def _with_repeats(chance: Floats, links: Links, train: Epoch) -> Floats:
    """A sender turns to their communities about once for each distinct target, and otherwise repeats one."""
    seen, size = train.links, len(train.users)
    sent = sparse.csr_array((np.ones(len(seen)), (seen.source, seen.target)), (size, size))
    fresh = np.diff(sent.indptr)[links.source] + 1
    repeated = sent[links.source, links.target] if len(links) else 0
    return (repeated + fresh * chance) / (sent.sum(axis=1)[links.source] + fresh)


def coherence(topics: list[list[str]], tokens: Tokens) -> float | None:
    """Mean NPMI of the pairs among each topic's top ten words."""
    cooccurrence = Cooccurrence(tokens.counts())
    found = (positions(words[:TOP_WORDS], tokens.words) for words in topics)
    scores = [cooccurrence.npmi(words[words >= 0]) for words in found]
    return float(np.mean(scores)) if scores else None


def diversity(topics: list[list[str]]) -> float:
    """The share of distinct words among all the topics' top ten."""
    words = [word for topic in topics for word in topic[:TOP_WORDS]]
    return len(set(words)) / max(len(words), 1)


def topic_agreement(first: list[list[str]], second: list[list[str]]) -> float:
    """The share of top words in common, with the two fits' topics paired as well as they can be."""
    tops = [[set(words[:TOP_WORDS]) for words in topics] for topics in (first, second)]
    shared = np.array(
        [[len(one & other) / max(len(one), len(other), 1) for other in tops[1]] for one in tops[0]]
    )
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / max(shared.shape))


def adjusted_rand_index(first: Ints, second: Ints) -> float:
    table = one_hot(first).T.astype(np.float64) @ one_hot(second)
    together, rows, columns = (
        comb(counts, 2).sum() for counts in (table, table.sum(axis=1), table.sum(axis=0))
    )
    by_chance = rows * columns / max(comb(len(first), 2), 1)
    most = (rows + columns) / 2
    return float((together - by_chance) / (most - by_chance)) if most > by_chance else 1.0
