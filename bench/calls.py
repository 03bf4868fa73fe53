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
ALLOCATION = "allocate and free 40 kB"

# For each case, the seconds from one call to the next with one calling thread, and with two.
Teams = dict[str, tuple[float, float]]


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


def compare(rules: Rules) -> tuple[dict[str, Times], Teams]:
    own = times_of(rules.build, rules)
    baseline = times_of(rules.baseline, rules) if rules.baseline else {}

    def row(key: str, *peer: Any) -> Times:
        return Times(own[key], baseline.get(key, math.nan), *peer)

    alone = {
        f"{FORMULAS[name]}, {n:,} f32": row(
            f"{name}{n}", *(fastest_peer(FORMULAS[name], n) if rules.peers else ())
        )
        for name, n in CASES
    } | {ALLOCATION: row("allocate", own["malloc"], "malloc")}
    teams = {f"{FORMULAS[name]}, {n:,} f32": f"{name}{n}" for name, n in CASES}
    return alone, {
        title: (own[f"{key}/1"], own[f"{key}/2"])
        for title, key in (teams | {ALLOCATION: "allocate"}).items()
        if f"{key}/2" in own
    }


def print_teams(teams: Teams) -> None:
    """Prints the calls a second that one calling thread makes, and two together."""
    print("\n| calling threads | one, million/s | two, million/s | gain (target 1.7) |")
    print("| --- | --: | --: | --: |")
    for title, (one, two) in teams.items():
        print(f"| {title} | {1e-6 / one:.2f} | {1e-6 / two:.2f} | {one / two:.2f} |", flush=True)
