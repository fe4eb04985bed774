"""One epoch's results as a piece of graph, before it is stored."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graphstore.database import Row


def key(label: str, *parts: int) -> str:
    """Names a node among the results of one run or event."""
    return "/".join((label, *map(str, parts)))


class Edge(NamedTuple):
    start: str
    type: str
    end: str
    properties: Row


class Fan(NamedTuple):
    """Edges between one result node and many users or posts. Each row starts with the user's or post's id."""

    query: str
    node: str
    rows: list[tuple[Any, ...]]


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
