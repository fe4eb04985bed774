"""Sums of a table's rows. They add in the order given, as a product with a sparse matrix would."""

import numpy as np

from analytics.accelerate import kernel
from analytics.arrays import Floats, Ints


def sums_by(labels: Ints, table: Floats, count: int) -> Floats:
    """For each label, the sum of the rows that have it."""
    sums = np.zeros((count, table.shape[1]), table.dtype)
    _add_rows(sums, labels.astype(np.uint32), table)
    return sums


def sums_of_runs(offsets: Ints, rows: Ints, table: Floats, labels: Ints, count: int) -> Floats:
    """For each label, the sum of the runs that have it. Run r is the rows[offsets[r]:offsets[r + 1]]."""
    sums = np.zeros((count, table.shape[1]), table.dtype)
    _add_runs(sums, labels.astype(np.uint32), offsets, rows, table, np.zeros(table.shape[1], table.dtype))
    return sums


@kernel
def _add_rows(sums: Floats, labels: Ints, table: Floats) -> None:
    for row in range(len(labels)):
        label = labels[row]
        for column in range(table.shape[1]):
            sums[label, column] += table[row, column]


@kernel
def _add_runs(sums: Floats, labels: Ints, offsets: Ints, rows: Ints, table: Floats, run_sum: Floats) -> None:
    for run in range(len(labels)):
        for entry in range(offsets[run], offsets[run + 1]):
            row = rows[entry]
            for column in range(len(run_sum)):
                run_sum[column] += table[row, column]
        label = labels[run]
        for column in range(len(run_sum)):
            sums[label, column] += run_sum[column]
            run_sum[column] = 0
