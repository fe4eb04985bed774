"""Progress and notices in a notebook or a script."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from analytics.progress import Progress, showing_compiling
from cotide.api.messages import in_python
from cotide.cells import printable

WITH_TOTAL = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
WITHOUT_TOTAL = "{desc}: {n:,.0f} [{elapsed}]"


class LibraryProgress(Progress):
    """Bars are plain text, which every kind of notebook shows. Notices go to the logger "cotide"."""

    def notice(self, message: str) -> None:
        with tqdm.external_write_mode(sys.stderr):
            logging.getLogger("cotide").warning(printable(in_python(message)))

    @contextmanager
    def task(self, description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        with tqdm(
            desc=printable(description),
            total=total,
            bar_format=WITH_TOTAL if total else WITHOUT_TOTAL,
            leave=False,
            disable=not ("ipykernel" in sys.modules or sys.stderr.isatty()),
        ) as bar:

            def advance(amount: float) -> None:
                # Fractions may add up to a hair over the total, which tqdm warns of.
                bar.update(min(amount, total - bar.n - 1e-9) if total else amount)

            with showing_compiling(printable(description), bar.set_description_str):
                yield advance
