"""Dask worker processes on this machine, and what happens to them."""

import os
import resource
import signal
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from distributed import Client, LocalCluster

WATCH_SECONDS = 0.02


@contextmanager
def local_cluster(workers: int, memory_limit: int | None = None) -> Iterator[Client]:
    """Dask ends a worker that passes the limit, in bytes."""
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory_limit,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=50,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def processes(client: Client) -> set[int]:
    return set(client.run(os.getpid).values())


def peak_memory(client: Client) -> int:
    """The most bytes that any of the workers has ever held."""
    return max(client.run(_own_peak).values())


def _own_peak() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, getrusage would also count the process that started this one.
    with open("/proc/self/status") as status:
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))


@contextmanager
def killing_a_worker(client: Client, after_tasks: int) -> Iterator[None]:
    """Kills one worker in the middle of a task, once it has done so many more."""
    address, process = min(client.run(os.getpid).items())

    def progress(dask_worker: Any) -> tuple[int, int]:
        return dask_worker.state.executed_count, dask_worker.state.executing_count

    def kill() -> bool:
        while not over:
            done, running = client.run(progress, workers=[address])[address]
            if running and done >= before + after_tasks:
                os.kill(process, signal.SIGKILL)
                return True
            time.sleep(WATCH_SECONDS)
        return False

    before, over = client.run(progress)[address][0], False
    with ThreadPoolExecutor(1) as beside:
        killed = beside.submit(kill)
        try:
            yield
        finally:
            over = True
        assert killed.result(), "the work was over before the worker could be killed"
