"""Times libaf's CUDA backend beside PyTorch and CuPy, each in a process of its own."""

import argparse
import ctypes
import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from contest import agree
from gpu_workloads import Case, cases
from worker import samples_of
from workload import af, torch

LIBRARIES = ["torch", "cupy", "libaf"]
COPY, LAUNCH, ALLOCATIONS = "copy", "launch", "allocations"
PEER_TARGET = 0.95
AFX_MEM_DRIVER_ALLOCATIONS = 7

Figures = dict[str, tuple[float, list[Any]]]


class Library:
    """Moves arrays to and from one library's device. A rehearsal keeps the peers on the host."""

    def __init__(self, name: str, rehearsal: bool) -> None:
        self.name, self.rehearsal = name, rehearsal
        modules = {"libaf": "binding", "cupy": "numpy" if rehearsal else "cupy"}
        self.module: Any = importlib.import_module(modules.get(name, name))

    def upload(self, values: Any) -> Any:
        if self.name == "torch":
            return torch.from_numpy(values).to("cpu" if self.rehearsal else "cuda")
        return af.upload(values) if self.name == "libaf" else self.module.asarray(values)

    def download(self, array: Any) -> Any:
        if self.name == "torch":
            return array.cpu().numpy()
        if self.name == "libaf":
            return array.download()
        return array if self.rehearsal else array.get()

    def queue(self, function: Callable[..., Any], *arguments: Any) -> Any:
        result = function(self.module, *arguments)
        if self.name == "libaf":
            af.run("eval", result)
        return result

    def wait(self) -> None:
        if self.name == "libaf":
            af.run("sync", -1)
        elif not self.rehearsal:
            cuda = self.module.cuda
            (cuda if self.name == "torch" else cuda.Device()).synchronize()

    def seconds(self, work: Callable[[], Any], repeats: int = 10) -> float:
        """The best mean over runs of queued work, so that the device is never left waiting."""
        times = []
        for _ in range(2 if self.rehearsal else 10):
            self.wait()
            start = time.perf_counter()
            for _ in range(repeats):
                work()
            self.wait()
            times.append((time.perf_counter() - start) / repeats)
        return min(times)


def measure(library: Library, case: Case) -> tuple[float, list[Any]]:
    arguments = [library.upload(values) for values in case.inputs()]
    function = case.implementations[library.name]
    samples = samples_of([library.download(library.queue(function, *arguments))])
    return library.seconds(lambda: library.queue(function, *arguments)), samples


def driver_allocations() -> int:
    count = ctypes.c_size_t()
    af.run("afx_mem_statistic", ctypes.byref(count), -1, AFX_MEM_DRIVER_ALLOCATIONS)
    return count.value


def steady_allocations(library: Library) -> int:
    """How often libaf asks the driver for memory in a loop that has been round twice already."""
    a = library.upload(np.ones((64, 64), np.float32))
    counts = []
    for _ in range(20):
        library.queue(lambda _, x: af.call("sum", af.call("matmul", x, x, 0, 0) + x, 1), a)
        counts.append(driver_allocations())
    return counts[-1] - counts[1]


def work_as(name: str, rehearsal: bool, match: str, output: Path) -> None:
    library = Library(name, rehearsal)
    figures = {case.name: measure(library, case) for case in cases(rehearsal) if match in case.name}
    if name == "libaf":
        figures[ALLOCATIONS] = steady_allocations(library), []
    if name == "torch":
        source = library.upload(np.ones(1 << (16 if rehearsal else 28), np.float32))
        target, a, b = source.clone(), source[:24].clone(), source[:24].clone()
        figures[COPY] = library.seconds(lambda: target.copy_(source)) / (2 * source.nbytes), []
        figures[LAUNCH] = library.seconds(lambda: a + b, 2000), []
    output.write_bytes(pickle.dumps(figures))


def report(figures: dict[str, Figures], launch: float, rehearsal: bool) -> None:
    seconds_per_byte, verdicts = figures["torch"][COPY][0], []
    print(f"| CUDA; a copy moves {1e-9 / seconds_per_byte:.0f} GB/s ", end="")
    print("| libaf, µs | fastest peer, µs | ratio | share of copy | target | met |")
    print("|---|--:|--:|--:|--:|---|---|")

    def row(name: str, cells: str, target: str, met: bool) -> None:
        verdicts.append(met)
        print(f"| {name} | {cells} | {target} | {'yes' if met else 'NO'} |")

    def beside(own: float, theirs: float, peer: str) -> str:
        return f"{own * 1e6:.1f} | {theirs * 1e6:.1f} ({peer}) | {theirs / own:.2f}"

    for case in (case for case in cases(rehearsal) if case.name in figures["libaf"]):
        runs = {name: figures[name][case.name] for name in LIBRARIES}
        for name, (_, samples) in runs.items():
            if not agree(samples, runs[LIBRARIES[0]][1], case.tolerance):
                sys.exit(f"{case.name}: {name} disagrees with the first peer")
        own = runs.pop("libaf")[0]
        theirs, peer = min((seconds, name) for name, (seconds, _) in runs.items())
        cells, share = beside(own, theirs, peer), case.moved * seconds_per_byte / own
        if case.share:
            row(case.name, f"{cells} | {share:.0%}", f"{case.share:.0%}", share >= case.share)
        else:
            row(case.name, f"{cells} |", f"ratio {PEER_TARGET}", theirs / own >= PEER_TARGET)
    theirs = figures["torch"][LAUNCH][0]
    cells = beside(launch, theirs, "torch")
    row("add 24 elements, libaf from C", f"{cells} |", "ratio 1", launch <= theirs)
    count = figures["libaf"][ALLOCATIONS][0]
    row(f"driver allocations in a steady loop: {count}", "| | |", "0", count == 0)
    met = f"{sum(verdicts)} of {len(verdicts)} targets met"
    print("results agree; " + ("a rehearsal, whose times mean nothing" if rehearsal else met))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds bin and lib")
    parser.add_argument("--match", default="", help="only workloads whose name contains this")
    parser.add_argument(
        "--rehearse",
        action="store_true",
        help="try it without a GPU: small sizes, PyTorch on the host, and NumPy for CuPy",
    )
    parser.add_argument("--worker", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.worker:
        name, output = arguments.worker
        work_as(name, arguments.rehearse, arguments.match, Path(output))
        return

    build = arguments.build.resolve()
    ours = os.environ | {"AF_BACKEND": "cuda", "LIBAF": str(build / "lib/libaf.so")}
    # The bundle's libraries must not take the place of the peers' own.
    if "LIBAF_LIBRARY_PATH" in ours:
        ours["LD_LIBRARY_PATH"] = ours["LIBAF_LIBRARY_PATH"]
    figures = {}
    for name in LIBRARIES:
        print(f"timing {name}", file=sys.stderr, flush=True)
        with tempfile.NamedTemporaryFile() as file:
            command = [sys.executable, *sys.argv, "--worker", name, file.name]
            subprocess.run(command, env=ours if name == "libaf" else None, check=True)
            figures[name] = pickle.load(file)
    calls = subprocess.check_output([build / "bin/bench_calls", "add24"], env=ours, text=True)
    launch = dict(map(str.split, calls.splitlines()))["add24"]
    report(figures, float(launch), arguments.rehearse)


if __name__ == "__main__":
    main()
