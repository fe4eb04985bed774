"""Mentions, reposts and quotes written in a post's text."""

import re

from graphstore.records import Account, Link

MENTION = re.compile(r"(?:\b(RT|QT) +)?(?<![\w/])@([\w-]*\w)")
KINDS = {"RT": "repost", "QT": "quote", "": "mention"}


def links_in(text: str) -> tuple[Link, ...]:
    """One link for each user named, of the kind that their first naming has."""
    links: dict[str, Link] = {}
    for marker, handle in MENTION.findall(text):
        links.setdefault(handle.casefold(), Link(KINDS[marker], Account(handle)))
    return tuple(links.values())
