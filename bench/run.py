"""Times libaf beside its peers, and prints how many times faster it is than the fastest of them."""

import argparse
import importlib
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from workload import Workload

HERE = Path(__file__).parent

# Groups that are not a list of workloads: each is a module here with a `report` function.
REPORTS = ["calls", "footprint"]

# The peers at their best: malloc keeps its pages, so that page faults do not flatter libaf's cache.
PEER_SETTINGS = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}

Figures = dict[str, tuple[float, list[Any]]]


def measure(library: str, group: str, match: str, environment: dict[str, str]) -> Figures:
    print(f"timing {group} with {library}", file=sys.stderr, flush=True)
    with tempfile.NamedTemporaryFile() as output:
        command = [sys.executable, str(HERE / "worker.py"), library, group, match, output.name]
        settings = environment if library == "libaf" else environment | PEER_SETTINGS
        subprocess.run(command, env=settings, check=True)
        figures: Figures = pickle.load(output)
    return figures


def check(workload: Workload, library: str, results: list[Any], expected: list[Any]) -> None:
    for result, reference in zip(results, expected, strict=True):
        reference = reference.astype(np.complex128)
        limit = workload.tolerance * np.max(np.abs(reference))
        if result.shape != reference.shape or not np.max(np.abs(result - reference)) <= limit:
            sys.exit(f"{workload.name}: {library} disagrees with the first peer")


def report_group(group: str, match: str, environment: dict[str, str]) -> None:
    module = importlib.import_module(f"groups.{group}")
    workloads = [workload for workload in module.WORKLOADS if match in workload.name]
    libraries = dict.fromkeys(name for each in workloads for name in each.implementations)
    figures = {library: measure(library, group, match, environment) for library in libraries}
    rows, ratios = [], []
    for workload in workloads:
        runs = {library: figures[library][workload.name] for library in workload.implementations}
        peers = [library for library in runs if library != "libaf"]
        for library, (_, results) in runs.items():
            check(workload, library, results, runs[peers[0]][1])
        own, (theirs, fastest) = runs["libaf"][0], min((runs[peer][0], peer) for peer in peers)
        ratios.append(theirs / own)
        rows.append(
            f"| {workload.name} | {own * 1e3:.2f} | {theirs * 1e3:.2f} ({fastest}) | {ratios[-1]:.2f} |"
        )
    if ratios:
        print(
            f"\n| {group} | libaf, ms | fastest peer, ms | ratio |\n|---|--:|--:|--:|",
            *rows,
            sep="\n",
        )
        mean = statistics.geometric_mean(ratios)
        print(f"| **geometric mean** (target {module.TARGET}) | | | **{mean:.2f}** |", flush=True)


def main() -> None:
    known = sorted(path.stem for path in (HERE / "groups").glob("[a-z]*.py")) + REPORTS
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--match", default="", help="only workloads whose name contains this")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    for group in set(arguments.groups) - set(known):
        parser.error(f"there is no group {group}; there are {', '.join(known)}")

    variables = [
        "AF_NUM_THREADS",
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ]
    environment = dict(os.environ) | dict.fromkeys(variables, str(arguments.threads))
    environment |= {"AF_BACKEND": "cpu", "LIBAF": str(arguments.build.resolve() / "lib/libaf.so")}
    for group in arguments.groups or known:
        if group in REPORTS:
            importlib.import_module(group).report(arguments.build, environment)
        else:
            report_group(group, arguments.match, environment)


if __name__ == "__main__":
    main()
