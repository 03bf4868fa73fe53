"""worker.py LIBRARY GROUP: times one library, in a process of its own. It reads pickled requests
from standard input, and pickles each time and samples of the results to standard output."""

import importlib
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from workload import Inputs, Workload, af, jax, torch

WARM_UP_SHARE = 0.2
LEAST_RUNS = 5
HOPELESS_AFTER_RUNS, HOPELESS_FACTOR = 2, 2.5
COMPARED = 200_003  # elements of each result, at most, spread over all of it


def best_time(work: Callable[[], Any], seconds: float, rival: float) -> float:
    """Stops early where the work is far slower than the rival's time, since it will not count."""
    times: list[float] = []
    began = time.perf_counter()
    while time.perf_counter() < began + seconds * WARM_UP_SHARE:
        work()
    while len(times) < LEAST_RUNS or time.perf_counter() < began + seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if len(times) == HOPELESS_AFTER_RUNS and min(times) > rival * HOPELESS_FACTOR:
            break
    return min(times)


def samples_of(results: list[Any]) -> list[Any]:
    return [np.ravel(each)[:: np.size(each) // COMPARED + 1].copy() for each in results]


def arguments_for(library: str, workload: Workload, inputs: Inputs) -> list[Any]:
    if library == "libaf":
        return list(map(af.from_dlpack if workload.by_dlpack else af.upload, inputs))
    if library == "torch":
        return list(map(torch.from_numpy, inputs))
    if library == "jax":
        jax.config.update("jax_enable_x64", any(each.dtype == np.float64 for each in inputs))
        return list(map(jax.device_put, inputs))
    return inputs


def measure(
    library: str, workload: Workload, name: str, seconds: float, rival: float
) -> tuple[float, list[Any]]:
    inputs, function = workload.inputs(), workload.implementations[name]
    arguments = arguments_for(library, workload, inputs)

    def work() -> list[Any]:
        result = function(*arguments)
        results = list(result) if isinstance(result, tuple | list) else [result]
        if library == "libaf":
            af.finish(results)
        elif library == "jax":
            for each in results:
                each.block_until_ready()
        return results

    # This first run is also the one that compiles.
    results = [each.download() if library == "libaf" else np.asarray(each) for each in work()]
    if workload.summary:
        results = workload.summary(library, inputs, results)
    samples = samples_of(results)
    del results
    return best_time(work, seconds, rival), samples


def main(library: str, group: str) -> None:
    workloads = {each.name: each for each in importlib.import_module(f"groups.{group}").WORKLOADS}
    np.seterr(all="ignore")
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError):
        os.dup2(2, 1)  # whatever a library prints stays out of the answers
        while True:
            workload, *request = pickle.load(sys.stdin.buffer)
            pickle.dump(measure(library, workloads[workload], *request), answers)
            answers.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
