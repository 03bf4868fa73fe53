"""The cost of small calls: libaf from C, beside the peers from Python and malloc."""

import math
import subprocess
import timeit
from pathlib import Path
from typing import Any

import numpy as np

from contest import Rules, Times
from workload import torch

REPEATS = 1000

# By their names in calls.c.
FORMULAS = {"add": "a + b", "formula": "a * b + a - b", "sum": "a.sum()"}
CASES = [("add", 24), ("formula", 100), ("formula", 10_000), ("sum", 100), ("sum", 10_000)]


def fastest_peer(formula: str, length: int) -> tuple[float, str]:
    arrays = {"numpy": np.ones(length, np.float32), "torch": torch.ones(length)}
    timers = {
        name: timeit.Timer(formula, globals={"a": a, "b": a * 2}) for name, a in arrays.items()
    }
    return min((min(timer.repeat(50, REPEATS)) / REPEATS, name) for name, timer in timers.items())


def times_of(build: Path, rules: Rules) -> dict[str, float]:
    program = build / "bin/bench_calls"
    output = subprocess.check_output([program], env=rules.environment(build), text=True)
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def compare(rules: Rules) -> dict[str, Times]:
    own = times_of(rules.build, rules)
    baseline = times_of(rules.baseline, rules) if rules.baseline else {}

    def row(key: str, *peer: Any) -> Times:
        return Times(own[key], baseline.get(key, math.nan), *peer)

    return {
        f"{FORMULAS[name]}, {n:,} f32": row(
            f"{name}{n}", *(fastest_peer(FORMULAS[name], n) if rules.peers else ())
        )
        for name, n in CASES
    } | {"allocate and free 40 kB": row("allocate", own["malloc"], "malloc")}
