"""One epoch's run of the sampler, from priors to estimates averaged over the late sweeps."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from analytics.arrays import Floats, Ints
from analytics.gibbs.chain import Chain, Priors, counted
from analytics.settings import Settings
from analytics.topics.interests import UPDATE_EVERY, Interests
from analytics.topics.memory import DECAY, NEW, Situation
from analytics.topics.renewal import scout

SCOUTING_SHARE = 0.3
AVERAGED_SHARE = 0.3
LINKS_EVERY = 5  # sweeps, where they mostly follow their senders' homes and so settle at once
CARRIED_WEIGHT = 0.5  # of a topic's past against its present
BACKGROUND_PRIOR = 0.5  # loose enough for the background to learn which words are general


@dataclass(frozen=True)
class Estimates:
    """Mean counts. Tables over topics have the background as a last column, if the model has one."""

    ids: list[int]
    priors: Priors
    words: Floats  # words by topics
    documents: Floats  # documents by topics
    document_prior: Floats  # users by topics
    users: Floats  # users by topics, never with the background
    user_prior: Floats
    routes: Floats  # communities by topics, of the links that their topic routed
    targets: Floats  # users by communities
    senders: Floats  # users by communities
    switching_users: Ints
    fresh_start: Floats  # the posterior of s = 0, for each of the switching users
    trace: list[float]  # mean log likelihood of a word or link, through the sweeps


def sample(
    situation: Situation,
    settings: Settings,
    random: np.random.Generator,
    pool: Executor | None,
    advance: Callable[[float], None],
) -> Estimates:
    chain, interests, ids, sweeps = _start(situation, settings, random, pool)
    advance(settings.sweeps - sweeps)
    documents, corpus = situation.documents, chain.corpus
    sums: dict[str, Floats] = {}
    trace, samples = [], 0
    links_every = LINKS_EVERY if situation.variant.home_share else 1
    for remaining in reversed(range(sweeps)):
        chain.sweep(links=remaining % links_every == 0)
        advance(1)
        if remaining % UPDATE_EVERY:
            continue
        interests.update(chain)
        chain.set_document_prior(interests.document_prior())
        words, targets = chain.word_counts(), chain.target_counts()
        trace.append(_log_likelihood(chain.priors, words, targets))
        if remaining <= AVERAGED_SHARE * sweeps:
            samples += 1
            by_document = counted(documents.token_document, chain.topic, (len(corpus.owner), chain.topics))
            drawn = {
                "words": words,
                "documents": by_document,
                "document_prior": interests.document_prior(),
                "users": interests.counts,
                "user_prior": interests.alpha,
                "routes": chain.route_counts()[0],
                "targets": targets,
                "senders": counted(corpus.sources, chain.link_route % chain.communities, targets.shape),
                "fresh_start": 1 - interests.switch.chance,
            }
            _add_to(sums, drawn)
            del drawn, by_document
    for values in sums.values():
        values /= samples
    estimates = Estimates(ids, chain.priors, switching_users=interests.switch.users, trace=trace, **sums)
    return estimates if situation.variant.pools_posts else _with_one_background(estimates)


def _add_to(sums: dict[str, Floats], drawn: dict[str, Floats]) -> None:
    """In place, since these are the largest tables of a fit."""
    for name, values in drawn.items():
        if name in sums:
            sums[name] += values
        else:
            sums[name] = values.copy()


def _with_one_background(estimates: Estimates) -> Estimates:
    """Minor subjects join the background, so that even perplexity is that of the reported topics."""
    count = len(estimates.ids)

    def folded(table: Floats) -> Floats:
        return np.column_stack((table[:, :count], table[:, count:].sum(axis=1)))

    return replace(
        estimates,
        priors=replace(
            estimates.priors, word=folded(estimates.priors.word), route=folded(estimates.priors.route)
        ),
        words=folded(estimates.words),
        documents=folded(estimates.documents),
        document_prior=folded(estimates.document_prior),
        routes=folded(estimates.routes),
        users=estimates.users[:, :count],
        user_prior=estimates.user_prior[:, :count],
    )


def _start(
    situation: Situation, settings: Settings, random: np.random.Generator, pool: Executor | None
) -> tuple[Chain, Interests, list[int], int]:
    """The chain, the interests, the ids of the topics to report, and how many sweeps are left."""
    memory, corpus = situation.memory, situation.documents.corpus
    scouted, sweeps = None, settings.sweeps
    if not situation.variant.renews_topics:
        ids = list(range(settings.topics))
    elif len(corpus.words):
        scouting = int(SCOUTING_SHARE * sweeps)
        scouted = scout(situation, settings.topics, scouting, random, pool)
        ids, sweeps = scouted.ids, sweeps - scouting
    else:
        ids = [NEW]  # links need some topic, though none is reported

    if scouted:
        sizes = np.bincount(scouted.topic[scouted.topic >= 0], minlength=len(ids) + 1)[:-1]
        # A topic's past weighs the same against its present in a quiet epoch as in a busy one.
        carried = CARRIED_WEIGHT * sizes * situation.subjects(ids)
    else:
        carried = DECAY * memory.words.read(situation.documents.tokens.words, ids)
    interests = Interests(situation, ids, random)
    chain = Chain(
        corpus, situation.priors(ids, interests.document_prior(), carried, BACKGROUND_PRIOR), random, pool
    )
    if scouted:
        chain.topic[:] = np.where(scouted.topic >= 0, scouted.topic, len(ids))
        chain.set_priors(chain.priors)
        interests.update(chain)
        chain.set_document_prior(interests.document_prior())
    return chain, interests, ids[: scouted.reported] if scouted else ids, sweeps


def _log_likelihood(priors: Priors, words: Floats, targets: Floats) -> float:
    """Of each word given its topic and each target given its community."""
    total = 0.0
    for counts, prior in ((words, priors.word), (targets, priors.target)):
        used = np.nonzero(counts)
        totals = counts.sum(axis=0, dtype=np.float64) + prior.sum(axis=0, dtype=np.float64)
        total += float(counts[used] @ np.log((counts[used] + prior[used]) / totals[used[1]]))
    return total / max(float(words.sum(dtype=np.float64) + targets.sum(dtype=np.float64)), 1)
