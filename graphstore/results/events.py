"""The graph that one epoch of a tracked event makes."""

import numpy as np

from analytics.events.tracking import NEGLIGIBLE_INTEREST, EventFit
from analytics.periods import Period
from graphstore.database import Row
from graphstore.results.piece import Fan, Piece, key

EVENT = key("Event")


def event_owner(name: str) -> str:
    return f"event {name}"


def event_piece(event: Row, period: Period, fit: EventFit) -> Piece:
    """`event` holds the event's name and settings."""
    piece = Piece()
    if period.index == 0:
        piece.node(EVENT, **event)
    state = piece.node(
        key("EventState", period.index),
        event=event["name"],
        epoch=period.index,
        label=period.label,
        start=period.start,
        end=period.end,
        words=fit.words,
        weights=fit.weights,
        popularity=fit.popularity,
        posts=fit.seed_posts,
        seedPosts=fit.seed_counts,
    )
    piece.edge(state, "STATE_OF", EVENT)
    if period.index:
        piece.edge(key("EventState", period.index - 1), "EVOLVES_TO", state, similarity=fit.similarity)
    interested = np.flatnonzero(fit.interest >= NEGLIGIBLE_INTEREST)
    users = [fit.users[user] for user in interested.tolist()]
    piece.user_fans.append(Fan("interested_in", state, users, [fit.interest[interested]]))
    piece.post_fans.append(Fan.weighted("about", state, fit.telling))
    return piece
