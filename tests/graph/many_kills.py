"""Fifty kills at random points, of the command, the server and the importer: python -m benchmarks.kills"""

import os
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from analytics.progress import Progress
from graphstore.local.server import LocalServer
from tests.graph.kills import BULK, JOBS, Victim

KILLS = 50
SERVER_EVERY = 5
WHILE_IMPORTING = {1: "importer", 2: "command"}  # in these rounds of the jobs, for the bulk load


def main() -> None:
    # The trials wipe their database, so they must never reach one that the environment names.
    os.environ.pop("NEO4J_URI", None)
    chance, trials = random.Random(0), []
    with TemporaryDirectory() as folder:
        server = LocalServer(Path(folder), Progress())
        try:
            victims = {job: Victim(server, job, Path(folder)) for job in JOBS}
            for number in range(KILLS):
                job, round = JOBS[number % len(JOBS)], number // len(JOBS)
                aimed = WHILE_IMPORTING.get(round) if job == BULK else None
                target = aimed or ("command" if round % SERVER_EVERY else "server")
                trials.append(victims[job].kill(target, chance, while_importing=bool(aimed)))
                print(f"{job}, of {victims[job].writes} writes, {target} killed: {trials[-1]}", flush=True)
        finally:
            server.stop()
    whole, recovered = sum(t.whole_in_between for t in trials), sum(t.recovered for t in trials)
    print(f"Of {KILLS} kills, {whole} left only whole epochs and {recovered} recovered exactly.")
    sys.exit(min(whole, recovered) < KILLS)


if __name__ == "__main__":
    main()
