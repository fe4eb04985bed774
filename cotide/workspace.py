"""Which database a command works on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from analytics.errors import CotideError
from analytics.progress import Progress
from graphstore.address import address_from_environment
from graphstore.database import Database, connect
from graphstore.local.server import LocalServer
from graphstore.schema import stored_format


@contextmanager
def open_database(workspace: Path, progress: Progress, local: bool = False) -> Iterator[Database]:
    """The server that NEO4J_URI names, unless `local`; otherwise the workspace's, started if need be."""
    named = None if local else address_from_environment()
    server = LocalServer(workspace, progress)
    with (
        nullcontext() if named else server.naming_a_full_disk(),
        connect(named or server.start()) as database,
    ):
        stored_format(database)
        yield database


def own_server(workspace: Path, progress: Progress) -> LocalServer | None:
    """The workspace's server, unless NEO4J_URI names another."""
    return None if address_from_environment() else LocalServer(workspace, progress)


def has_database(workspace: Path) -> bool:
    return address_from_environment() is not None or LocalServer(workspace, Progress()).exists()


def no_workspace(workspace: Path) -> str:
    return f"no workspace in {workspace} yet: start with cotide ingest FILE, or name one with --workspace"


def open_existing(workspace: Path, progress: Progress) -> AbstractContextManager[Database]:
    """For commands that need data: in the wrong folder, they should not leave an empty server running."""
    if not has_database(workspace):
        raise CotideError(f"there is {no_workspace(workspace)}")
    return open_database(workspace, progress)
