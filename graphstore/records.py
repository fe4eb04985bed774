"""What every reader yields, whatever the file's format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Account(NamedTuple):
    """A user as a file names them: by handle, by the platform's lasting id, or both."""

    handle: str | None
    id: str | None = None


class Link(NamedTuple):
    """An interaction, aimed at a user or, where the file names no user, at the author of a post."""

    kind: str
    target: Account | None
    parent: str | None = None
    weight: float = 1.0


class Record(NamedTuple):
    """A post with its interactions or, when `text` is None, interactions alone.

    The same row of data has the same `id` in any file, which is what makes loading repeatable.
    """

    id: str
    author: Account
    at: int  # microseconds since 1970, UTC
    text: str | None
    links: tuple[Link, ...] = ()


def split_time(at: int | None) -> tuple[int | None, int | None]:
    """Seconds and nanoseconds: numbers travel to Neo4j far faster than datetimes."""
    return (None, None) if at is None else (at // 1_000_000, at % 1_000_000 * 1000)


class BadRow(NamedTuple):
    line: int
    cause: str


@dataclass(frozen=True)
class Source:
    """An opened file: how it was understood, and its rows, to be read once."""

    format: str
    columns: dict[str, str]  # role, such as "author", to the column that fills it
    rows: Iterator[Record | BadRow]
