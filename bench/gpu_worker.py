"""gpu_worker.py FILE: times one library on a GPU. The file holds a pickled Request, and a Figure is
added to it for each task."""

import ctypes
import importlib
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from contest import library_of
from gpu_workloads import Case
from worker import samples_of
from workload import af, torch

COMPILED = "torch.compile"
COPY, LAUNCH, ALLOCATIONS = "copy", "launch", "allocations"
AFX_MEM_DRIVER_ALLOCATIONS = 7
TASK_SECONDS, TIMING_SECONDS = 90, 0.3


@dataclass
class Request:
    library: str
    group: str
    match: str
    rehearsal: bool  # small sizes, and the peers on the host
    first: int = 0  # of the tasks

    def cases(self) -> list[Case]:
        cases: list[Case] = importlib.import_module(f"gpu_{self.group}").cases(self.rehearsal)
        return [case for case in cases if self.match in case.name]

    def tasks(self) -> list[tuple[str, str]]:
        """The name of a case or of another measurement, and that of an implementation."""
        others = {"libaf": [ALLOCATIONS], "torch": [COPY, LAUNCH]}.get(self.library, [])
        if self.library == COMPILED:
            cases = [case for case in self.cases() if "torch" in case.implementations]
            return [(case.name, COMPILED) for case in cases if case.compiles]
        return [(name, self.library) for name in others] + [
            (case.name, name)
            for case in self.cases()
            for name in case.implementations
            if library_of(name) == self.library
        ]


@dataclass
class Figure:
    value: float = 0  # seconds, for a case
    samples: list[Any] = field(default_factory=list)
    failure: str = ""


class Library:
    """Moves arrays to and from one library's device, and times work there."""

    def __init__(self, name: str, rehearsal: bool) -> None:
        self.name, self.rehearsal = name, rehearsal
        modules = {"libaf": "binding", "cupy": "numpy" if rehearsal else "cupy"}
        self.module: Any = importlib.import_module(modules.get(name, name))
        if name == "torch":
            torch.backends.cudnn.benchmark = True

    def upload(self, values: Any) -> Any:
        if self.name == "torch":
            return torch.from_numpy(values).to("cpu" if self.rehearsal else "cuda")
        return af.upload(values) if self.name == "libaf" else self.module.asarray(values)

    def download(self, array: Any) -> Any:
        if self.name == "torch":
            return array.cpu().numpy()
        if self.name == "libaf":
            return array.download()
        return np.asarray(array) if self.rehearsal else array.get()

    def queue(self, function: Callable[..., Any], *arguments: Any) -> list[Any]:
        result = function(self.module, *arguments)
        results = list(result) if isinstance(result, tuple | list) else [result]
        if self.name == "libaf":
            for each in results:
                af.run("eval", each)
        return results

    def wait(self) -> None:
        if self.name == "libaf":
            af.run("sync", -1)
        elif not self.rehearsal:
            cuda = self.module.cuda
            (cuda if self.name == "torch" else cuda.Device()).synchronize()

    def mean_time(self, work: Callable[[], Any], repeats: int) -> float:
        self.wait()
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        self.wait()
        return (time.perf_counter() - start) / repeats

    def seconds(self, work: Callable[[], Any]) -> float:
        """The best mean over runs of queued work, so that the device is never left waiting."""
        once = self.mean_time(work, 1)
        if self.rehearsal or once > TIMING_SECONDS:
            return once
        repeats = max(1, int(TIMING_SECONDS / 10 / once))
        return min(self.mean_time(work, repeats) for _ in range(10))


def measure(library: Library, case: Case, implementation: str) -> Figure:
    function = case.implementations["torch" if implementation == COMPILED else implementation]
    if implementation == COMPILED:
        torch.compiler.reset()
        backend = "eager" if library.rehearsal else "inductor"
        function = torch.compile(function, fullgraph=True, dynamic=False, backend=backend)
    inputs = case.inputs()
    work = partial(library.queue, function, *map(library.upload, inputs))
    results = list(map(library.download, work()))
    if case.summary:
        results = case.summary(library.name, inputs, results)
    return Figure(library.seconds(work), samples_of(results))


def steady_allocations(library: Library) -> Figure:
    """How often libaf asks the driver for memory in a loop that has been round twice already."""
    a = library.upload(np.ones((64, 64), np.float32))
    counts, count = [], ctypes.c_size_t()
    for _ in range(20):
        library.queue(lambda _, x: af.call("sum", af.call("matmul", x, x, 0, 0) + x, 1), a)
        af.run("afx_mem_statistic", ctypes.byref(count), -1, AFX_MEM_DRIVER_ALLOCATIONS)
        counts.append(count.value)
    return Figure(counts[-1] - counts[1])


def seconds_per_byte(library: Library) -> Figure:
    source = library.upload(np.ones(1 << (16 if library.rehearsal else 28), np.float32))
    target = source.clone()
    return Figure(library.seconds(lambda: target.copy_(source)) / (2 * source.nbytes))


def small_launch(library: Library) -> Figure:
    a, b = (library.upload(np.ones(24, np.float32)) for _ in range(2))
    return Figure(library.seconds(lambda: a + b))


def main(path: str) -> None:
    with open(path, "r+b", buffering=0) as file:
        request: Request = pickle.load(file)
        library = Library(library_of(request.library), request.rehearsal)
        cases = {case.name: case for case in request.cases()}
        others = {ALLOCATIONS: steady_allocations, COPY: seconds_per_byte, LAUNCH: small_launch}
        for name, way in request.tasks()[request.first :]:
            signal.alarm(TASK_SECONDS)
            try:
                figure = (
                    measure(library, cases[name], way) if name in cases else others[name](library)
                )
            except Exception as error:
                traceback.print_exc(limit=-3)
                figure = Figure(failure=repr(error)[:120])
            file.write(pickle.dumps(vars(figure)))
            if figure.failure and library.name == "libaf":
                return  # the context may be ruined


if __name__ == "__main__":
    main(sys.argv[1])
