"""Reading answers that are too large to hold."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import neo4j

import cypher
from graphstore.database import Database

Result = TypeVar("Result")
Rows = Iterator[Sequence[Any]]
Read = Callable[[str], tuple[list[str], Rows]]


def stream(database: Database, work: Callable[[Read], Result], /, **parameters: Any) -> Result:
    """`work` gets a function from a query's name to its columns and rows, which arrive as they are consumed.

    The driver calls `work` again after a passing fault, so it must start its output afresh.
    """

    def attempt(transaction: neo4j.ManagedTransaction) -> Result:
        def read(query: str) -> tuple[list[str], Rows]:
            result = transaction.run(cypher.load(query), parameters)
            return list(result.keys()), map(tuple, result)

        return work(read)

    with database.session() as session:
        return session.execute_read(attempt)
