"""One epoch's results as a piece of graph, before it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphstore.database import BATCH, Row


def key(label: str, *parts: int) -> str:
    """Names a node among the results of one run or event."""
    return "/".join((label, *map(str, parts)))


class Edge(NamedTuple):
    start: str
    type: str
    end: str
    properties: Row


class Fan(NamedTuple):
    """Edges between one result node and many users or posts. Columns take far less memory than rows."""

    query: str
    node: str
    ids: Sequence[str]  # of the users or posts
    columns: Sequence[NDArray[Any]]  # a masked value is left unset

    @classmethod
    def weighted(cls, query: str, node: str, weights: Sequence[tuple[str, float]]) -> "Fan":
        return cls(query, node, [id for id, _ in weights], [np.array([weight for _, weight in weights])])

    def rows(self, elements: Mapping[str, str]) -> Iterator[list[tuple[Any, ...]]]:
        """A batch at a time. Each row starts with the element id of its user or post."""
        for start in range(0, len(self.ids), BATCH):
            part = slice(start, start + BATCH)
            ends = map(elements.get, self.ids[part])
            yield list(zip(ends, *(column[part].tolist() for column in self.columns), strict=True))


@dataclass
class Piece:
    nodes: dict[str, Row] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    user_fans: list[Fan] = field(default_factory=list)
    post_fans: list[Fan] = field(default_factory=list)

    def node(self, node: str, /, **properties: Any) -> str:
        self.nodes[node] = properties
        return node

    def edge(self, start: str, type: str, end: str, /, **properties: Any) -> None:
        self.edges.append(Edge(start, type, end, properties))
