"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from analytics.periods import UNITS
from analytics.settings import MODELS, Settings

Command = Callable[..., Any]
DEFAULT_WORKSPACE = ".cotide"
WORKSPACE_HELP = "Folder of the local Neo4j, also set by COTIDE_WORKSPACE.  [default: .cotide]"


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def named_workspace(context: click.Context, value: Path | None) -> Path | None:
    """--workspace may stand before or after the command's name."""
    return value or context.find_root().params.get("workspace")


def _workspace(context: click.Context, _: click.Parameter, value: Path | None) -> Path:
    return named_workspace(context, value) or Path(os.environ.get("COTIDE_WORKSPACE") or DEFAULT_WORKSPACE)


def _day(_: click.Context, __: click.Parameter, value: datetime | None) -> str | None:
    return value.date().isoformat() if value else None


def checked_name(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (re.fullmatch(r"\S(.{0,98}\S)?", value) and value.isprintable()):
        raise click.BadParameter("a name has 1 to 100 printable characters, with no space at either end")
    return value


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


FOLDER = click.Path(file_okay=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])
workspace_option = click.option("--workspace", type=FOLDER, callback=_workspace, help=WORKSPACE_HELP)
format_option = click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print results.",
)
time_options = together(
    click.option(
        "--epoch",
        type=click.Choice(UNITS, case_sensitive=False),
        help="Length of an epoch.  [default: suits the data]",
    ),
    click.option("--timezone", metavar="TZ", help="Zone in which epochs begin.  [default: UTC]"),
    click.option("--since", type=DAY, metavar="DATE", callback=_day, help="First day to include."),
    click.option("--until", type=DAY, metavar="DATE", callback=_day, help="Last day to include."),
)
sampler_options = together(
    click.option(
        "--model", type=click.Choice(list(MODELS)), help="paper is the published model.  [default: default]"
    ),
    click.option(
        "--seed", type=click.IntRange(0, 2**62), metavar="N", help=f"Random seed.  [default: {Settings.seed}]"
    ),
    click.option(
        "--sweeps",
        type=click.IntRange(1, 100_000),
        metavar="N",
        help=f"Gibbs sweeps an epoch.  [default: {Settings.sweeps}]",
    ),
    click.option(
        "--threads",
        type=click.IntRange(1, 1024),
        metavar="N",
        default=usable_cores,
        help="Threads; results do not depend on it.  [default: all cores]",
    ),
)
