"""The cost of small calls: libaf from C, beside the peers from Python and malloc."""

import subprocess
import timeit
from pathlib import Path

import numpy as np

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


def report(build: Path, environment: dict[str, str]) -> None:
    output = subprocess.check_output([build / "bin/bench_calls"], env=environment, text=True)
    times = {name: float(value) for name, value in map(str.split, output.splitlines())}
    rows = [
        (f"{FORMULAS[name]}, {n:,} f32", times[f"{name}{n}"], *fastest_peer(FORMULAS[name], n))
        for name, n in CASES
    ]
    rows.append(("allocate and free 40 kB", times["allocate"], times["malloc"], "malloc"))
    print("\n| calls | libaf, ns | peer, ns | ratio |\n|---|--:|--:|--:|")
    for name, own, theirs, peer in rows:
        print(f"| {name} | {own * 1e9:.0f} | {theirs * 1e9:.0f} ({peer}) | {theirs / own:.2f} |")
