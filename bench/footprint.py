"""How much memory libaf holds beyond what is live, on each backend that can run."""

import subprocess
import sys
from pathlib import Path

TRACES = {
    "fixed": "fixed shapes",
    "batches": "varying batch sizes",
    "kept": "varying batches whose results are kept",
    "growing": "a growing array",
    "random": "random sizes",
    "survivors": "phases with small survivors",
    "loop": "a loop that is hard to pack",
}
TARGETS = {"cpu": 1.3, "opencl": 1.6, "cuda": 1.3}


def report(build: Path, environment: dict[str, str]) -> None:
    def run(trace: str, backend: str) -> list[float]:
        output = subprocess.check_output(
            [build / "bin/bench_footprint", trace],
            env=environment | {"AF_BACKEND": backend},
            text=True,
        )
        return [float(word) for word in output.split()]

    print(
        "\n| footprint | backend | peak live, MiB | reserved ÷ live | resident ÷ live | target "
        "| driver allocations, second half |\n|---|---|--:|--:|--:|--:|--:|"
    )
    for backend, target in TARGETS.items():
        for trace, name in TRACES.items():
            try:
                live, reserved, resident, calls = run(trace, backend)
            except subprocess.CalledProcessError:
                if backend == "cpu":
                    raise
                print(f"leaving out {backend}", file=sys.stderr)
                break
            ratio = f"{resident / live:.2f}" if resident else ""
            print(
                f"| {name} | {backend} | {live / 2**20:.0f} | {reserved / live:.2f} | {ratio} "
                f"| {target} | {calls:.0f} |"
            )
    few, many = run("crowd", "cpu")
    print(
        f"\nAllocating and freeing mixed sizes: {few * 1e9:.0f} ns among 10 live buffers, "
        f"{many * 1e9:.0f} ns among 100,000."
    )
