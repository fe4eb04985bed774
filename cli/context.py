"""Which database a command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from analytics.progress import Progress
from graphstore.address import address_from_environment
from graphstore.database import Database, connect
from graphstore.local.server import LocalServer
from graphstore.schema import stored_format


@contextmanager
def open_database(workspace: Path, progress: Progress, local: bool = False) -> Iterator[Database]:
    """The server that NEO4J_URI names, unless `local`; otherwise the workspace's, started if need be."""
    named = None if local else address_from_environment()
    with connect(named or LocalServer(workspace, progress).start()) as database:
        stored_format(database)
        yield database
