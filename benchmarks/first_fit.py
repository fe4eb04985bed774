"""How much longer the first fit after installing takes than the second.

python -m benchmarks.first_fit POSTS EPOCH
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import new_server, timed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("posts", type=Path)
    parser.add_argument("epoch")
    arguments = parser.parse_args()
    fit = ("fit", "--replace", "--epoch", arguments.epoch)
    with new_server() as server, TemporaryDirectory(ignore_cleanup_errors=True) as caches:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(caches, "installed"))
        print("the first commands after installing:")
        timed(server, "ingest", arguments.posts)
        timed(server, *fit)
        print("again:")
        timed(server, *fit)
        os.environ["NUMBA_CACHE_DIR"] = str(Path(caches, "upgraded"))
        print("with no compiled code and no ingest before it, as after an upgrade:")
        timed(server, *fit)


if __name__ == "__main__":
    main()
