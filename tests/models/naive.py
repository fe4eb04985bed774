"""Slow, obvious twins of the kernels, and the exact posterior of a tiny corpus."""

from itertools import product
from math import exp, lgamma, log

import numpy as np


def log_polya(counts, prior):
    """The probability of draws in a given order from a Dirichlet-multinomial."""
    each = sum(lgamma(n + a) - lgamma(a) for n, a in zip(counts, prior, strict=True))
    return each + lgamma(sum(prior)) - lgamma(sum(counts) + sum(prior))


def log_joint(corpus, priors, document_prior, topic, link_topic, link_route):
    topics, communities = priors.word.shape[1], priors.target.shape[1]
    documents = np.zeros((len(corpus.owner), topics))
    words, targets, routes = (
        np.zeros(priors.word.shape),
        np.zeros(priors.target.shape),
        np.zeros(priors.route.shape),
    )
    total = 0.0
    for document in range(len(corpus.owner)):
        for token in range(corpus.offsets[document], corpus.offsets[document + 1]):
            documents[document, topic[token]] += 1
            words[corpus.words[token], topic[token]] += 1
        for link in range(corpus.link_offsets[document], corpus.link_offsets[document + 1]):
            through_home, community = divmod(link_route[link], communities)
            documents[document, link_topic[link]] += 1
            targets[corpus.targets[link], community] += 1
            if through_home:
                total += log(priors.home_share * priors.home[corpus.sources[link], community])
            else:
                total += log(1 - priors.home_share)
                routes[community, link_topic[link]] += 1
    tables = [
        (documents, document_prior[corpus.owner]),
        (words.T, priors.word.T),
        (routes.T, priors.route.T),
        (targets.T, priors.target.T),
    ]
    return total + sum(log_polya(*row) for counts, prior in tables for row in zip(counts, prior, strict=True))


def exact_posterior(corpus, priors, history=None):
    """The chance of each (topics, link topics, link routes, switches). δ ~ Beta(1, 1) is integrated out."""
    topics, links = priors.word.shape[1], len(corpus.targets)
    routes = priors.target.shape[1] * (2 if priors.home_share else 1)
    users = 0 if history is None else len(history)
    choices = [(topics, len(corpus.words)), (topics, links), (routes, links), (2, users)]
    weights = {}
    for state in product(*(product(range(values), repeat=count) for values, count in choices)):
        *assignments, switches = state
        prior = priors.document + (0 if history is None else history * np.array(switches)[:, None])
        switching = log_polya([sum(switches), users - sum(switches)], [1, 1])
        weights[state] = exp(log_joint(corpus, priors, prior, *assignments) + switching)
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def word_field(counts, membership, expected, model):
    """Each user's words against the blocks' uses of them, counted again without that user."""
    field, trust = np.zeros(membership.shape), 0 if expected is None else model.TOPIC_SHARE
    pseudo = model.PSEUDO_USES[0] + model.PSEUDO_USES[1] * counts.sum(axis=0)
    for user, block in np.ndindex(field.shape):
        others, shares = np.delete(counts, user, axis=0), np.delete(membership[:, block], user)
        uses = (1 - trust) * shares @ others
        if trust:
            uses += trust * expected[:, block] * (membership[:, block] @ counts).sum()
        share = (shares @ others).sum() / others.sum()
        field[user, block] = counts[user] @ np.log((uses / share + pseudo) / (others.sum(axis=0) + pseudo))
    lengths = counts.sum(axis=1, keepdims=True)
    return field * model.WORD_WEIGHT / (lengths + model.SHORT_TEXT) ** model.REPETITION
