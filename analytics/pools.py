"""Where work runs: on this machine's threads, or on the workers of a cluster."""

from concurrent.futures import Executor, ThreadPoolExecutor


class ThreadsAndCluster(ThreadPoolExecutor):
    """What is submitted runs on local threads, and may share memory. `anywhere` gives the cluster."""

    def __init__(self, threads: int, cluster: Executor) -> None:
        super().__init__(threads)
        self.cluster = cluster


def anywhere(pool: Executor | None) -> Executor | None:
    """The pool for work that can be pickled, and that changes nothing but gives a result."""
    return pool.cluster if isinstance(pool, ThreadsAndCluster) else pool
