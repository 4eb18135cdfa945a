"""Seconds for `horotree reproduce` to find that a suite has nothing left to do.

    python benchmarks/idle_workflow.py [SUITE]

Empty files in a temporary folder stand in for the results, since only their dates are read.
"""

import contextlib
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from horotree.pipeline.config import load_config
from horotree.pipeline.plan import Plan
from horotree.pipeline.tracking import receipt

if __name__ == "__main__":
    suite, seconds = (sys.argv[1:] or ["graphs"])[0], []
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        (plan := Plan(load_config(suite))).write()
        results = [job.result for job in plan.jobs.values()]
        report = [plan.folder / "report.html", plan.folder / "runs.csv", receipt(suite)]
        for path in map(Path, [*plan.downloads, *results, *report]):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        for _ in range(3):
            command, start = [sys.executable, "-m", "horotree.cli"], time.perf_counter()
            run = subprocess.run([*command, "reproduce", suite], capture_output=True, text=True)
            seconds.append(time.perf_counter() - start)
            assert "Nothing to be done" in run.stdout + run.stderr, run.stderr
    print(f"{suite}, {len(results)} jobs: {median(seconds):.1f} s")
