"""worker.py LIBRARY GROUP: times one library, in a process of its own, on each workload that is
named on standard input. Pickles the time and samples of the results to standard output."""

import importlib
import os
import pickle
import sys
import time
from collections.abc import Callable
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
    while len(times) < LEAST_RUNS or time.perf_counter() < warm + SECONDS:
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


def main(library: str, group: str) -> None:
    workloads = {each.name: each for each in importlib.import_module(f"groups.{group}").WORKLOADS}
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # whatever a library prints stays out of the answers
        for line in sys.stdin:
            pickle.dump(measure(library, workloads[line.rstrip("\n")]), answers)
            answers.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
