"""Fifty kills at random points, of the command, the server and the importer: python -m benchmarks.kills

It is the suite's own test of interruptions at greater length, so it runs where that test lives.
"""

import subprocess
import sys

if __name__ == "__main__":
    sys.exit(subprocess.call([sys.executable, "-m", "tests.graph.many_kills"]))
