"""The cost of small calls: libaf from C, beside the peers from Python and malloc."""

import subprocess
import timeit
from pathlib import Path

import numpy as np

from workload import torch

REPEATS = 2000


def report(build: Path, environment: dict[str, str]) -> None:
    output = subprocess.check_output([build / "bin/bench_calls"], env=environment, text=True)
    times = {name: float(value) for name, value in map(str.split, output.splitlines())}
    peers = {}
    for name, array in {"numpy": np.ones(24, np.float32), "torch": torch.ones(24)}.items():
        runs = timeit.repeat(
            "a + b", number=REPEATS, repeat=100, globals={"a": array, "b": array * 2}
        )
        peers[name] = min(runs) / REPEATS
    fastest = min(peers, key=lambda name: peers[name])
    print("\n| calls | libaf, ns | peer, ns | ratio | target |\n|---|--:|--:|--:|--:|")
    for name, own, peer, theirs, target in [
        ("add, evaluate and release 24 elements", times["add"], fastest, peers[fastest], 1),
        ("allocate and free 40 kB", times["allocate"], "malloc", times["malloc"], 1 / 3),
    ]:
        print(
            f"| {name} | {own * 1e9:.0f} | {theirs * 1e9:.0f} ({peer}) | {theirs / own:.2f} | {target:.2f} |"
        )
