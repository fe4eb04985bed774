"""The graph that one epoch of a run makes."""

import numpy as np

from analytics.arrays import Floats, Ints
from analytics.epoch import Epoch
from analytics.periods import Period
from analytics.results import CommunityState, EpochFit, TopicState
from graphstore.database import Row
from graphstore.results.piece import Fan, Piece, key
from graphstore.users import Users

NEGLIGIBLE_MEMBERSHIP = 0.1
NEGLIGIBLE_INTEREST = 0.05
RUN = key("Run")


def run_owner(name: str) -> str:
    return f"run {name}"


def community_label(leaders: list[str], id: int) -> str:
    return ", ".join(leaders) or f"community {id}"


def run_piece(run: Row, period: Period, epoch: Epoch, fit: EpochFit | None, users: Users) -> Piece:
    """`run` holds the run's name and settings. An epoch in which nobody is active has no fit."""
    piece = Piece()
    if period.index == 0:
        piece.node(RUN, **run)
    node = piece.node(
        key("Epoch", period.index),
        run=run["name"],
        index=period.index,
        label=period.label,
        start=period.start,
        end=period.end,
        posts=len(epoch.texts),
        tokens=len(epoch.tokens.ids),
        links=len(epoch.links),
        users=int(epoch.active.sum()),
        converged=fit.converged if fit else None,
        trace=fit.trace if fit else None,
    )
    piece.edge(RUN, "HAS_EPOCH", node)
    if period.index:
        piece.edge(key("Epoch", period.index - 1), "NEXT", node)
    if fit:
        shared = {"run": run["name"], "epoch": period.index, "start": period.start}
        interested = _worth_an_edge(fit.interest, NEGLIGIBLE_INTEREST)
        for column, topic in enumerate(fit.topics):
            state = _add_topic(piece, shared, topic)
            chosen = np.flatnonzero(interested[:, column])
            piece.user_fans.append(
                Fan("interested_in", state, _ids(epoch, chosen), [fit.interest[chosen, column]])
            )
        for community in fit.communities:
            _add_community(piece, shared, community, epoch, users)
        _add_members(piece, period.index, epoch, fit)
    return piece


def _ids(epoch: Epoch, users: Ints) -> list[str]:
    return [epoch.users[user] for user in users.tolist()]


def _worth_an_edge(weights: Floats, negligible: float) -> Floats:
    return (weights >= np.minimum(negligible, weights.max(axis=1, keepdims=True, initial=0))) & (weights > 0)


def _add_state(piece: Piece, kind: str, shared: Row, id: int, is_new: bool, **properties: object) -> str:
    state = piece.node(key(f"{kind}State", shared["epoch"], id), **shared, **{kind.lower(): id}, **properties)
    if is_new:
        piece.node(
            key(kind, id),
            run=shared["run"],
            id=id,
            label=properties["label"],
            leaders=properties.get("leaders"),
        )
    piece.edge(state, "STATE_OF", key(kind, id))
    piece.edge(state, "IN_EPOCH", key("Epoch", shared["epoch"]))
    return state


def _add_topic(piece: Piece, shared: Row, topic: TopicState) -> str:
    state = _add_state(
        piece,
        "Topic",
        shared,
        topic.id,
        topic.previous_epoch is None,
        label=topic.label,
        words=topic.words,
        weights=topic.weights,
        popularity=topic.popularity,
        change=topic.change,
    )
    if topic.previous_epoch is not None:
        piece.edge(
            key("TopicState", topic.previous_epoch, topic.id),
            "EVOLVES_TO",
            state,
            similarity=topic.similarity,
        )
    piece.post_fans.append(Fan.weighted("about", state, topic.telling))
    return state


def _add_community(piece: Piece, shared: Row, community: CommunityState, epoch: Epoch, users: Users) -> None:
    leaders = users.names([epoch.users[user] for user in community.leaders])
    state = _add_state(
        piece,
        "Community",
        shared,
        community.id,
        all(parent.id != community.id for parent in community.parents),
        label=community_label(leaders, community.id),
        leaders=leaders,
        size=community.size,
        activeSize=community.active_size,
        change=community.change,
    )
    for parent in community.parents:
        piece.edge(
            key("CommunityState", parent.epoch, parent.id),
            "EVOLVES_TO",
            state,
            members=parent.members,
            topicSimilarity=parent.topic_similarity,
            linkSimilarity=parent.link_similarity,
        )
    for topic, weight in community.topics.items():
        piece.edge(state, "DISCUSSES", key("TopicState", shared["epoch"], topic), weight=weight)
    piece.user_fans.append(
        Fan.weighted(
            "links_to", state, [(epoch.users[user], weight) for user, weight in community.targets.items()]
        )
    )


def _add_members(piece: Piece, index: int, epoch: Epoch, fit: EpochFit) -> None:
    """What is true of a user in this epoch as a whole goes on their primary membership."""
    belongs, leading = _worth_an_edge(fit.membership, NEGLIGIBLE_MEMBERSHIP), fit.membership.argmax(axis=1)
    for column, community in enumerate(fit.communities[: belongs.shape[1]]):
        members = np.flatnonzero(belongs[:, column])
        primary, moved_from, fresh_start = (
            leading[members] == column,
            fit.moved_from[members],
            fit.fresh_start[members],
        )
        columns = [
            fit.membership[members, column],
            primary,
            epoch.active[members],
            np.ma.masked_array(moved_from, ~primary | (moved_from < 0)),
            np.ma.masked_array(fresh_start, ~primary | np.isnan(fresh_start)),
        ]
        state = key("CommunityState", index, community.id)
        piece.user_fans.append(Fan("member_of", state, _ids(epoch, members), columns))
