"""Progress and notices on standard error."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from analytics.progress import Progress, showing_compiling
from cotide.cells import printable

LOG_SECONDS = 10


def write_utf8_to_files() -> None:
    """Redirected on Windows, output would take a code page that lacks emoji, and CSV's line ends twice."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="")


class TerminalProgress(Progress):
    """Bars in a terminal. In a log, a line now and then."""

    def notice(self, message: str) -> None:
        print(printable(message), file=sys.stderr, flush=True)

    @contextmanager
    def task(self, description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        if not sys.stderr.isatty():
            yield self._logging(description, total)
            return
        from rich import console, progress

        columns = (
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(text_format_no_percentage="{task.fields[count]}"),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(
            *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
        ) as bars:
            task = bars.add_task(printable(description), total=total, count="")
            with showing_compiling(printable(description), lambda text: bars.update(task, description=text)):
                yield lambda amount: bars.update(
                    task, advance=amount, count=f"{bars.tasks[0].completed + amount:,.0f}"
                )

    def _logging(self, description: str, total: float | None) -> Callable[[float], None]:
        done, told = 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, told
            done += amount
            if time.monotonic() - told > LOG_SECONDS:
                told = time.monotonic()
                self.notice(f"{description}: {done / total:.0%}" if total else f"{description}: {done:,.0f}")

        return advance
