"""Times one library on one group, in a process of its own: worker.py LIBRARY GROUP MATCH OUTPUT."""

import importlib
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from workload import Workload, af, torch

WARM_UP_SECONDS = 0.1
SECONDS = 0.4
LEAST_RUNS = 5
COMPARED = 200_003  # elements of each result, at most, spread over all of it


def best_time(work: Callable[[], Any]) -> float:
    times: list[float] = []
    warm = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < warm:
        work()
    while len(times) < LEAST_RUNS or sum(times) < SECONDS:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def samples_of(results: list[Any]) -> list[Any]:
    return [np.ravel(each)[:: np.size(each) // COMPARED + 1].copy() for each in results]


def measure(library: str, workload: Workload) -> tuple[float, list[Any]]:
    inputs, function = workload.inputs(), workload.implementations[library]
    convert = af.upload if library == "libaf" else torch.from_numpy if library == "torch" else None
    arguments = [convert(array) for array in inputs] if convert else inputs

    def work() -> list[Any]:
        result = function(*arguments)
        results = list(result) if isinstance(result, tuple | list) else [result]
        if library == "libaf":
            af.finish(results)
        return results

    results = [each.download() if library == "libaf" else np.asarray(each) for each in work()]
    if workload.summary:
        results = workload.summary(library, inputs, results)
    samples = samples_of(results)
    del results
    return best_time(work), samples


def main(library: str, group: str, match: str, output: str) -> None:
    figures = {
        workload.name: measure(library, workload)
        for workload in importlib.import_module(f"groups.{group}").WORKLOADS
        if library in workload.implementations and match in workload.name
    }
    Path(output).write_bytes(pickle.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
