"""Times libaf beside its peers, and prints how many times faster it is than the fastest of them."""

import argparse
import importlib
import os
import pickle
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

import chart
from workload import Workload

HERE = Path(__file__).parent

GROUPS = ["fused", "core", "arrays", "linalg", "signal", "image", "programs"]
# Groups that are not a list of workloads: each is a module here with a `report` function.
REPORTS = ["calls", "footprint"]

# The peers at their best: malloc keeps its pages, so that page faults do not flatter libaf's cache.
PEER_SETTINGS = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
# Where there is AVX-512, NumPy also runs without it: some processors then sort six times faster.
NUMPY_WITHOUT_AVX512 = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}
THREAD_VARIABLES = [
    "AF_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
]


def environment_for(build: Path, threads: int) -> dict[str, str]:
    own = {"AF_BACKEND": "cpu", "LIBAF": str(build.resolve() / "lib/libaf.so")}
    return dict(os.environ) | dict.fromkeys(THREAD_VARIABLES, str(threads)) | own


def settings_to_try(library: str) -> list[dict[str, str]]:
    if library == "libaf":
        return [{}]
    if library == "numpy" and "avx512f" in Path("/proc/cpuinfo").read_text():
        return [PEER_SETTINGS, PEER_SETTINGS | NUMPY_WITHOUT_AVX512]
    return [PEER_SETTINGS]


def start_worker(library: str, group: str, environment: dict[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, HERE / "worker.py", library, group],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def ask(worker: subprocess.Popen[bytes], workload: Workload) -> tuple[float, list[Any]]:
    assert worker.stdin and worker.stdout
    worker.stdin.write(f"{workload.name}\n".encode())
    worker.stdin.flush()
    try:
        answer: tuple[float, list[Any]] = pickle.load(worker.stdout)
    except EOFError:
        sys.exit(f"{workload.name}: a library failed")
    return answer


def check(workload: Workload, library: str, results: list[Any], expected: list[Any]) -> None:
    for result, reference in zip(results, expected, strict=True):
        reference = reference.astype(np.complex128)
        limit = workload.tolerance * np.max(np.abs(reference))
        if result.shape != reference.shape or not np.max(np.abs(result - reference)) <= limit:
            sys.exit(f"{workload.name}: {library} disagrees with the first peer")


def compare(
    group: str, workloads: list[Workload], environment: dict[str, str]
) -> Iterator[tuple[float, float, str]]:
    """libaf's time, the fastest peer's, and its name. The libraries take turns at each workload, so
    that a machine whose speed drifts treats them alike."""
    libraries = {name for each in workloads for name in each.implementations}
    with ExitStack() as stack:
        workers = {
            name: [
                stack.enter_context(start_worker(name, group, environment | settings))
                for settings in settings_to_try(name)
            ]
            for name in libraries
        }
        for number, workload in enumerate(workloads, 1):
            print(
                f"{group} {number}/{len(workloads)}: {workload.name}", file=sys.stderr, flush=True
            )
            runs = {
                name: min((ask(worker, workload) for worker in workers[name]), key=itemgetter(0))
                for name in workload.implementations
            }
            peers = [name for name in runs if name != "libaf"]
            for name, (_, results) in runs.items():
                check(workload, name, results, runs[peers[0]][1])
            yield runs["libaf"][0], *min((runs[peer][0], peer) for peer in peers)


def report_group(group: str, match: str, build: Path, threads: list[int]) -> chart.Strip | None:
    """Prints times for the first number of threads, and ratios for each."""
    module = importlib.import_module(f"groups.{group}")
    workloads = [workload for workload in module.WORKLOADS if match in workload.name]
    if not workloads:
        return None
    runs = [list(compare(group, workloads, environment_for(build, count))) for count in threads]
    ratios = [[theirs / own for own, theirs, _ in run] for run in runs]
    rows = [
        [group, "libaf, ms", "fastest peer, ms", "ratio", *(f"on {n}" for n in threads[1:])],
        ["---", *["--:"] * (2 + len(threads))],
    ]
    for workload, (own, theirs, peer), *each in zip(workloads, runs[0], *ratios, strict=True):
        times = [f"{own * 1e3:.3g}", f"{theirs * 1e3:.3g} ({peer})"]
        rows.append([workload.name, *times, *(f"{ratio:.2f}" for ratio in each)])
    means = [f"**{statistics.geometric_mean(each):.2f}**" for each in ratios]
    rows.append([f"**geometric mean** (target {module.TARGET})", "", "", *means])
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", flush=True)
    return chart.Strip(group, ratios[0], module.TARGET)


def main() -> None:
    known = GROUPS + REPORTS
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--match", default="", help="only workloads whose name contains this")
    parser.add_argument(
        "--threads",
        type=int,
        action="append",
        help="may be repeated; by default all processors, and in a whole run also one",
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    for group in set(arguments.groups) - set(known):
        parser.error(f"there is no group {group}; there are {', '.join(known)}")
    threads = arguments.threads or [len(os.sched_getaffinity(0))]
    if min(threads) < 1:
        parser.error("--threads must be at least 1")
    if not (arguments.threads or arguments.groups or arguments.match) and threads != [1]:
        threads.append(1)

    strips = []
    for group in arguments.groups or (GROUPS if arguments.match else known):
        if group in REPORTS:
            environment = environment_for(arguments.build, threads[0])
            importlib.import_module(group).report(arguments.build, environment)
        elif strip := report_group(group, arguments.match, arguments.build, threads):
            strips.append(strip)
    if strips:
        path = arguments.build / "ratios.svg"
        path.write_text(chart.draw(strips))
        print(f"\nThe chart is {path}.", file=sys.stderr)
    elif not set(arguments.groups) & set(REPORTS):
        parser.error(f"no workload's name contains {arguments.match!r}")


if __name__ == "__main__":
    main()
