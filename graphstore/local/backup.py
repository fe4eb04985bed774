"""A workspace's graph as one file, in Neo4j's own dump format."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from analytics.errors import CotideError
from graphstore.local.server import LocalServer

DUMP = "neo4j.dump"
DUMP_SIGNATURE = b"DZV1"  # one zstd stream with a checksum follows


def back_up(server: LocalServer, file: Path) -> None:
    if not server.exists():
        raise CotideError(f"{server.workspace} is not a workspace: name one with --workspace")
    if file.exists():
        raise CotideError(f"{file} exists: name a new file")
    if not file.parent.is_dir():
        raise CotideError(f"{file.parent}: no such folder")
    with server.lock(), TemporaryDirectory(dir=file.parent, prefix=".cotide-") as folder:
        was_running = server.process() is not None
        # Only a store that was shut down cleanly can be dumped.
        server.start()
        server.stop()
        try:
            server.admin("database", "dump", "neo4j", f"--to-path={Path(folder).resolve()}")
            Path(folder, DUMP).chmod(0o600)
            Path(folder, DUMP).rename(file)
        finally:
            if was_running:
                server.start()


def restore_into(server: LocalServer, file: Path) -> None:
    if not file.is_file():
        raise CotideError(f"{file}: no such file")
    _check_whole(file)
    with server.lock():
        if server.exists() or (server.home / "data" / "databases" / "system").exists():
            raise CotideError(f"{server.workspace} already holds a graph: restore into a new --workspace")
        # The data moves into place only when it is whole, so a failed restore leaves no half of a graph.
        with TemporaryDirectory(dir=server.home) as folder:
            shutil.copyfile(file, Path(folder, DUMP))
            Path(folder, "restore.conf").write_text(f"server.directories.data={Path(folder).name}/data\n")
            try:
                server.admin(
                    "database",
                    "load",
                    "neo4j",
                    f"--from-path={folder}",
                    f"--additional-config={folder}/restore.conf",
                )
            except CotideError as error:
                raise CotideError(f"{file} could not be read as a backup; {error}") from None
            if (server.home / "data").exists():
                shutil.rmtree(server.home / "data")
            Path(folder, "data").rename(server.home / "data")


def _check_whole(file: Path) -> None:
    """Reads to the very end, where the checksum is."""
    with file.open("rb") as dump:
        if dump.read(len(DUMP_SIGNATURE)) != DUMP_SIGNATURE:
            raise CotideError(f"{file} is not a backup made by cotide db backup")
        try:
            stream = pa.input_stream(dump, compression="zstd")
            while stream.read(1 << 20):
                pass
        except OSError:
            raise CotideError(f"{file} is damaged or cut short: restore another backup") from None
