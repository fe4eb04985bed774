"""Compiling the kernels in the background, once after installing, while a command reads or waits."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).parent


def compile_ahead() -> "subprocess.Popen[bytes] | None":
    """Starts `rehearsal` if it has not yet run for this code. It ends by itself within seconds.

    Nothing waits for it or depends on it: a job compiles whatever it does not find in the cache.
    """
    with suppress(OSError):
        stamp = _stamp()
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch(exist_ok=False)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "analytics.rehearsal"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    return None


def _stamp() -> Path:
    """It lies with the compiled code, so that it goes when that is deleted."""
    sources = sorted((str(file), file.stat().st_mtime_ns) for file in PACKAGE.rglob("*.py"))
    digest = hashlib.sha256(ascii((sys.version, sources)).encode()).hexdigest()
    return Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE / "__pycache__") / f"rehearsed-{digest[:16]}"
