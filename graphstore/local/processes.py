"""Ending a Java process, and knowing that it has ended."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from analytics.errors import CotideError

STOP_SECONDS = 300


def ask_to_stop(process: psutil.Process) -> None:
    """On Windows `terminate` kills outright, which leaves a store that cannot be backed up."""
    if sys.platform != "win32":
        process.terminate()
        return
    command = [sys.executable, "-I", str(Path(__file__).with_name("windows.py")), str(process.pid)]
    if subprocess.run(command, capture_output=True).returncode and is_alive(process):
        raise CotideError(f"Neo4j (process {process.pid}) could not be asked to stop")


def is_alive(process: psutil.Process) -> bool:
    try:
        # A dying process keeps its files locked until its last thread has gone.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def await_exit(process: psutil.Process) -> None:
    deadline = time.monotonic() + STOP_SECONDS
    while is_alive(process):
        if time.monotonic() > deadline:
            raise CotideError(f"Neo4j (process {process.pid}) has not stopped after {STOP_SECONDS} s")
        time.sleep(0.1)
