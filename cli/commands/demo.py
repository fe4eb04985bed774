"""cotide demo"""

from pathlib import Path

import click

from cli.commands.options import FOLDER, named_workspace, usable_cores
from cli.terminal import TerminalProgress

DEMO_WORKSPACE = Path(".cotide-demo")


@click.command()
@click.option(
    "--workspace", type=FOLDER, help=f"Folder for the demo's own Neo4j.  [default: {DEMO_WORKSPACE}]"
)
@click.pass_context
def demo(context: click.Context, workspace: Path | None) -> None:
    """Run everything on a made-up network with a planted story."""
    from cli.commands.db import print_connection
    from cli.context import open_database
    from cli.jobs.demo import run_demo
    from graphstore.local.server import LocalServer

    workspace, progress = named_workspace(context, workspace) or DEMO_WORKSPACE, TerminalProgress()
    server = LocalServer(workspace, progress)
    with open_database(workspace, progress, local=True) as database:
        run_demo(database, server.home, usable_cores(), progress)
    print_connection(server)
