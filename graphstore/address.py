"""Where a Neo4j server is, and how to log in to it."""

import os
import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str = field(repr=False)
    username: str
    password: str = field(repr=False)
    database: str | None = None
    login_source: str = "NEO4J_USERNAME and NEO4J_PASSWORD"

    @property
    def shown(self) -> str:
        """The URI without any login that was written into it."""
        return re.sub(r"^([\w+]+://)?.*@", r"\1", self.uri).partition("?")[0]


def address_from_environment() -> Address | None:
    if not os.environ.get("NEO4J_URI"):
        return None
    return Address(
        os.environ["NEO4J_URI"],
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )
