"""Has the libraries take turns at each workload, so that a machine whose speed drifts treats them
alike, and checks their results against each other."""

import math
import os
import pickle
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from formula import COMPILERS
from workload import Workload

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "libaf-dev/compiled"

# The peers at their best: malloc keeps its pages, so that page faults do not flatter libaf's cache.
PEER_SETTINGS = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
# Where there is AVX-512, NumPy also runs without it: some processors then sort six times faster.
NUMPY_WITHOUT_AVX512 = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}
THREAD_VARIABLES = [
    "AF_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "PJRT_NPROC",
]


@dataclass
class Rules:
    build: Path
    baseline: Path | None
    peers: bool
    threads: int
    seconds: float

    def environment(self, build: Path) -> dict[str, str]:
        own = {"AF_BACKEND": "cpu", "LIBAF": str(build.resolve() / "lib/libaf.so")}
        return dict(os.environ) | dict.fromkeys(THREAD_VARIABLES, str(self.threads)) | own

    def environments(self, library: str) -> list[dict[str, str]]:
        """Each is tried, and the best time counts."""
        if library == "libaf":
            return [self.environment(self.build)]
        cache = CACHE / f"{library}-{self.threads}"  # the code depends on the number of threads
        compilers = {
            "TORCHINDUCTOR_CACHE_DIR": str(cache),
            "TORCHINDUCTOR_COMPILE_THREADS": "1",  # or its helpers start while the clock runs
            "JAX_COMPILATION_CACHE_DIR": str(cache),
            "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
            "JAX_PLATFORMS": "cpu",
            "JAX_CPU_ENABLE_ASYNC_DISPATCH": "0",  # saves waking a thread for each call
        }
        peer = self.environment(self.build) | PEER_SETTINGS | compilers
        if library == "numpy" and "avx512f" in Path("/proc/cpuinfo").read_text():
            return [peer, peer | NUMPY_WITHOUT_AVX512]
        return [peer]


@dataclass
class Times:
    """In seconds. NaN stands for what was not timed, or failed."""

    own: float = math.nan
    baseline: float = math.nan
    fastest: float = math.nan
    peer: str = ""
    failed: bool = False


class Worker:
    """A process of worker.py, which starts when it is first asked, and again after a failure."""

    def __init__(self, library: str, group: str, environment: dict[str, str]) -> None:
        self.command = [sys.executable, str(Path(__file__).with_name("worker.py")), library, group]
        self.environment = environment
        self.process: subprocess.Popen[bytes] | None = None

    def ask(self, *request: Any) -> tuple[float, list[Any]] | None:
        self.process = self.process or subprocess.Popen(
            self.command, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            answer: tuple[float, list[Any]] = pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError):
            self.stop()
            return None
        return answer

    def stop(self) -> None:
        if self.process:
            self.process.communicate()
        self.process = None


def agree(results: list[Any], expected: list[Any], tolerance: float) -> bool:
    def close(result: Any, reference: Any) -> bool:
        reference = reference.astype(np.complex128)
        limit = tolerance * np.max(np.abs(reference))
        return bool(result.shape == reference.shape and np.max(np.abs(result - reference)) <= limit)

    return len(results) == len(expected) and all(map(close, results, expected))


def library_of(name: str) -> str:
    return re.split("[. ]", name)[0]


def take_turns(workload: Workload, rules: Rules, workers: dict[str, list[Worker]]) -> Times:
    peers = [name for name in workload.implementations if name != "libaf" and rules.peers]
    own = ["baseline", "libaf"] if rules.baseline else ["libaf"]
    seconds: dict[str, float] = defaultdict(lambda: math.inf)
    results: dict[str, list[Any]] = {}
    faults = []
    # The likely winners go first, so that the others can stop early.
    for name in own + sorted(peers, key=lambda name: not name.startswith(COMPILERS)):
        for worker in workers[library_of(name)]:
            rival = math.inf if name in own else min(seconds[peer] for peer in peers)
            asked = "libaf" if name in own else name
            if answer := worker.ask(workload.name, asked, rules.seconds, rival):
                seconds[name], results[name] = min(seconds[name], answer[0]), answer[1]
            else:
                faults.append(f"{name} failed")
    finished = [name for name in peers + own if name in results]
    faults += [
        f"{name} disagrees with {finished[0]}"
        for name in finished[1:]
        if not agree(results[name], results[finished[0]], workload.tolerance)
    ]
    print(", ".join([*(f"{n} {seconds[n] * 1e3:.3g}" for n in finished), *faults]), file=sys.stderr)
    if faults:
        return Times(failed=True)
    fastest, peer = min(((seconds[name], name) for name in peers), default=(math.nan, ""))
    return Times(seconds["libaf"], seconds.get("baseline", math.nan), fastest, peer)


def compare(group: str, workloads: list[Workload], rules: Rules) -> Iterator[Times]:
    workers = {
        library: [Worker(library, group, each) for each in rules.environments(library)]
        for library in {library_of(name) for each in workloads for name in each.implementations}
    }
    if rules.baseline:
        workers["baseline"] = [Worker("libaf", group, rules.environment(rules.baseline))]
    try:
        for number, workload in enumerate(workloads, 1):
            progress = f"{group} {number}/{len(workloads)}: {workload.name}: "
            print(progress, end="", file=sys.stderr, flush=True)
            yield take_turns(workload, rules, workers)
    finally:
        for each in workers.values():
            for worker in each:
                worker.stop()
