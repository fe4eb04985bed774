from itertools import count

import pytest

from tests.graph.corpus import COLUMNS, write_table


@pytest.fixture
def load(cotide, tmp_path):
    """Ingests rows as a CSV file, and returns the command's counts."""
    numbers = count()

    def run(rows, columns=COLUMNS):
        [counts] = cotide.rows("ingest", write_table(tmp_path / f"{next(numbers)}.csv", rows, columns))
        return counts

    return run
