"""cotide query"""

from pathlib import Path

import click

from cli.commands.options import format_option, workspace_option
from cli.output import print_rows
from cli.terminal import TerminalProgress


@click.command()
@click.argument("query", metavar="NAME-OR-CYPHER")
@click.option("--param", "parameters", metavar="K=V", multiple=True, help="A parameter of the query.")
@format_option
@workspace_option
def query(query: str, parameters: tuple[str, ...], format: str, workspace: Path) -> None:
    """Ask the graph a question. It only reads."""
    from cli.context import open_database

    with open_database(workspace, TerminalProgress()) as database:
        print_rows(*database.ask(query, dict(parameter.split("=", 1) for parameter in parameters)), format)
