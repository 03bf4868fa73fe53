"""Times libaf's CUDA backend beside PyTorch, torch.compile and CuPy, each in a process of its own.

A call that fails, crashes or hangs costs only its own figure.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from contest import agree
from gpu_worker import ALLOCATIONS, COMPILED, COPY, LAUNCH, Figure, Request
from gpu_workloads import Case

LIBRARIES = ["libaf", "torch", "cupy", COMPILED]
PEER_TARGET = 0.95
MISSING = Figure(failure="not run")


def run_worker(request: Request, environment: dict[str, str], seconds: float) -> list[Figure]:
    """Gives at least one figure. The last tells how the worker ended, if that was badly."""
    figures = []
    with tempfile.NamedTemporaryFile() as file:
        pickle.dump(request, file)
        file.flush()
        command = [sys.executable, str(Path(__file__).with_name("gpu_worker.py")), file.name]
        try:
            status = subprocess.run(command, env=environment, timeout=seconds).returncode
            ending = f"the process ended with status {status}" if status else ""
        except subprocess.TimeoutExpired:
            ending = "out of time"
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                figures.append(Figure(**pickle.load(file)))
    return [*figures, Figure(failure=ending)] if ending else figures


def run_library(request: Request, environment: dict[str, str], deadline: float) -> list[Figure]:
    figures: list[Figure] = []
    while len(figures) < len(request.tasks()) and (seconds := deadline - time.monotonic()) > 0:
        request.first = len(figures)
        figures += run_worker(request, environment, seconds)
    return figures


def small_launch(build: Path, environment: dict[str, str]) -> Figure:
    try:
        command = [str(build / "bin/bench_calls"), "add24"]
        output = subprocess.check_output(command, env=environment, text=True, timeout=20)
    except (OSError, subprocess.SubprocessError) as error:
        return Figure(failure=repr(error))
    return Figure(float(dict(map(str.split, output.splitlines()))["add24"]))


class Report:
    """Prints the rows of a table, and remembers what went wrong."""

    def __init__(self, seconds_per_byte: float) -> None:
        self.seconds_per_byte = seconds_per_byte
        self.verdicts: list[bool] = []
        self.faults: list[str] = []  # libaf's
        self.notes: list[str] = []  # the peers'
        copy = f"; a copy moves {1e-9 / seconds_per_byte:.0f} GB/s" if seconds_per_byte else ""
        print(
            f"| CUDA{copy} | libaf, µs | fastest peer, µs | ratio | share of copy | target | met |"
        )
        print("|---|--:|--:|--:|--:|---|---|")

    def row(self, name: str, cells: str, target: str, met: bool) -> None:
        self.verdicts.append(met)
        print(f"| {name} | {cells} | {target} | {'yes' if met else 'NO'} |")

    def fault(self, name: str, what: str) -> None:
        self.faults.append(f"{name}: libaf: {what}")
        print(f"| {name} | FAILED | | | | | |")

    def add(self, case: Case, figures: dict[str, Figure], target: float = PEER_TARGET) -> None:
        own = figures.pop("libaf", MISSING)
        self.notes += [f"{case.name}: {n}: {f.failure}" for n, f in figures.items() if f.failure]
        ran = {name: figure for name, figure in figures.items() if not figure.failure}
        peers = {
            n: f.value for n, f in ran.items() if agree(own.samples, f.samples, case.tolerance)
        }
        if own.failure or (ran and not peers):
            self.fault(case.name, own.failure or f"the result is not that of {' or '.join(ran)}")
            return
        self.notes += [f"{case.name}: {name}: another result" for name in ran if name not in peers]
        if not peers:
            print(f"| {case.name} | {own.value * 1e6:.1f} | none, so unchecked | | | | |")
            return
        theirs, peer = min((seconds, name) for name, seconds in peers.items())
        cells = f"{own.value * 1e6:.1f} | {theirs * 1e6:.1f} ({peer}) | {theirs / own.value:.2f}"
        if case.share and self.seconds_per_byte:
            share = case.moved * self.seconds_per_byte / own.value
            self.row(case.name, f"{cells} | {share:.0%}", f"{case.share:.0%}", share >= case.share)
        else:
            self.row(case.name, f"{cells} |", f"ratio {target}", theirs / own.value >= target)


def report(request: Request, figures: dict[str, dict[str, Figure]]) -> bool:
    table = Report(figures[COPY]["torch"].value)
    for case in request.cases():
        table.add(case, figures[case.name])
    table.add(Case("add 24 elements, libaf from C", list, {}), figures[LAUNCH], target=1)
    name, count = "driver allocations in a steady loop", figures[ALLOCATIONS]["libaf"]
    if count.failure:
        table.fault(name, count.failure)
    else:
        table.row(f"{name}: {count.value}", "| | |", "0", count.value == 0)
    print("", *(f"- {line}" for line in table.faults + table.notes), sep="\n")
    met = f"{sum(table.verdicts)} of {len(table.verdicts)} targets met"
    print(f"{len(table.faults)} faults in libaf, {len(table.notes)} in the peers; ", end="")
    print("a rehearsal, whose times mean nothing" if request.rehearsal else met)
    return not table.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds bin and lib")
    parser.add_argument("--group", choices=["workloads", "algorithms"], default="workloads")
    parser.add_argument("--match", default="", help="only workloads whose name contains this")
    parser.add_argument("--seconds", type=float, default=3600, help="report what there is by then")
    parser.add_argument(
        "--rehearse",
        action="store_true",
        help="try it without a GPU: small sizes, PyTorch on the host, and NumPy for CuPy",
    )
    arguments = parser.parse_args()
    build, deadline = arguments.build.resolve(), time.monotonic() + arguments.seconds
    theirs = dict(os.environ)
    ours = theirs | {"AF_BACKEND": "cuda", "LIBAF": str(build / "lib/libaf.so")}
    # The bundle's libraries must not take the place of the peers' own.
    if "LIBAF_LIBRARY_PATH" in ours:
        ours["LD_LIBRARY_PATH"] = ours["LIBAF_LIBRARY_PATH"]

    figures: dict[str, dict[str, Figure]] = defaultdict(dict)
    figures[LAUNCH]["libaf"] = small_launch(build, ours)
    for library in LIBRARIES:
        print(f"timing {library}", file=sys.stderr, flush=True)
        request = Request(library, arguments.group, arguments.match, arguments.rehearse)
        # Each but the last leaves half of what remains to the others.
        until = deadline if library == LIBRARIES[-1] else (time.monotonic() + deadline) / 2
        found = iter(run_library(request, ours if library == "libaf" else theirs, until))
        for name, implementation in request.tasks():
            figures[name][implementation] = next(found, MISSING)
    sys.exit(not report(request, figures))


if __name__ == "__main__":
    main()
