"""The folder in which a new database is built, and the moves that put it in place of an empty one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from graphstore.local.processes import await_exit

DATABASE, LOGS = Path("data/databases/neo4j"), Path("data/transactions/neo4j")


class Staging:
    """The folder is laid out as a server's home. Only the holder of its lock may use it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self.folder = home / "data" / "staging"  # on the database's disk, so that moving is renaming
        self.mark = f"-Dcotide.staging={self.folder}"  # on the command line of the process that fills it
        self._replaced = self.folder / "replaced"

    @contextmanager
    def held(self, patience: float) -> Iterator[None]:
        """Raises Timeout if another command has it. The folder holds users' text, so it never stays."""
        with FileLock(self._home / "staging.lock", timeout=patience):
            self._delete()
            try:
                yield
            finally:
                self._delete()

    def tidy(self) -> None:
        """Deal with what a killed command has left."""
        if self.folder.exists():
            with suppress(Timeout), self.held(patience=0):
                pass

    def put_in_place(self) -> None:
        """The server must be stopped and locked. After the first move, `finish_moving` can do the rest."""
        if (self._home / DATABASE).exists():
            (self._home / DATABASE).rename(self._replaced)
        else:
            self._replaced.mkdir()
        self.finish_moving()

    def finish_moving(self) -> None:
        """Before every start of the server. It never replaces a database."""
        with FileLock(self._home / "moving.lock"):
            if self._replaced.exists() and not (self._home / DATABASE).exists():
                for part in (LOGS, DATABASE):
                    if (self.folder / part).exists():
                        shutil.rmtree(self._home / part, ignore_errors=True)
                        (self._home / part).parent.mkdir(exist_ok=True)
                        (self.folder / part).rename(self._home / part)

    def _delete(self) -> None:
        if not self.folder.exists():
            return
        self.finish_moving()
        for process in psutil.process_iter(["cmdline"]):
            if self.mark in (process.info["cmdline"] or ()):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
                await_exit(process)
        shutil.rmtree(self.folder)
