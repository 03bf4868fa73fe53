"""Times libaf beside its peers, and prints how many times faster it is than the fastest of them."""

import argparse
import importlib
import math
import os
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import calls
import chart
import footprint
import windows
from contest import Rules, Times, compare
from workload import Workload

GROUPS = [
    "fused",
    "expressions",
    "core",
    "arrays",
    "linalg",
    "signal",
    "image",
    "vision",
    "programs",
    "idioms",
]
REPORTS = ["calls", "footprint", "windows"]  # these are C programs, and not lists of workloads


def mean_of(ratios: list[float]) -> float:
    """NaN if any workload failed, since a mean of the rest would mislead."""
    return math.nan if any(map(math.isnan, ratios)) else statistics.geometric_mean(ratios)


def ratio_column(title: str, ratios: list[float]) -> list[str]:
    return [title, *(f"{ratio:.2f}" for ratio in ratios), f"**{mean_of(ratios):.2f}**"]


def print_table(
    title: str, names: list[str], runs: dict[int, list[Times]], rules: Rules, target: float | None
) -> None:
    """Prints times for the first number of threads, and ratios for each."""
    unit, scale, style = ("ns", 1e9, ".0f") if title == "calls" else ("ms", 1e3, ".3g")

    def shown(seconds: float) -> str:
        return format(seconds * scale, style)

    def ratios(heading: str, field: str) -> list[list[str]]:
        return [
            ratio_column(
                heading if threads == rules.threads else f"on {threads}",
                [getattr(times, field) / times.own for times in run],
            )
            for threads, run in runs.items()
        ]

    first = runs[rules.threads]
    last = "**geometric mean**" + (f" (target {target})" if target and rules.peers else "")
    columns = [[title, *names, last], [f"libaf, {unit}", *(shown(t.own) for t in first), ""]]
    if rules.peers:
        fastest = [f"{shown(times.fastest)} ({times.peer})" for times in first]
        columns += [[f"fastest peer, {unit}", *fastest, ""], *ratios("ratio", "fastest")]
    if rules.baseline:
        columns.append([f"baseline, {unit}", *(shown(times.baseline) for times in first), ""])
        columns += ratios("baseline ÷ libaf", "baseline")
    rows = list(zip(*columns, strict=True))
    rows.insert(1, ("---", *["--:"] * (len(columns) - 1)))
    shown_rows = rows if len(columns) > 2 else rows[:-1]
    print("", *(f"| {' | '.join(row)} |" for row in shown_rows), sep="\n", flush=True)


def selected(group: str, matches: list[str]) -> list[Workload]:
    return [
        workload
        for workload in importlib.import_module(f"groups.{group}").WORKLOADS
        if not matches or any(match.lower() in workload.name.lower() for match in matches)
    ]


def parse_arguments() -> argparse.Namespace:
    known = GROUPS + REPORTS
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", help=f"any of {', '.join(known)}; all by default")
    add("--match", action="append", help="only workloads whose name contains this; may be repeated")
    add("--list", action="store_true", help="print the workloads' names, and time nothing")
    add("--alone", action="store_true", help="leave out the peers")
    add("--baseline", type=Path, help="the folder of a second build of libaf, to time beside this")
    add("--seconds", type=float, default=0.5, help="to spend on each timing; 0.5 by default")
    add(
        "--threads",
        type=int,
        action="append",
        help="may be repeated; by default all processors, and in a whole run also one",
    )
    add("--build", type=Path, default=Path("build"), help="the build folder")
    arguments = parser.parse_args()
    for group in set(arguments.groups) - set(known):
        parser.error(f"there is no group {group}; there are {', '.join(known)}")
    for build in filter(None, [] if arguments.list else [arguments.build, arguments.baseline]):
        if not (build / "lib/libaf.so").exists():
            parser.error(f"{build} is not a build of libaf: it has no lib/libaf.so")
    partial = arguments.match or arguments.alone or arguments.list
    if not arguments.threads:
        arguments.threads = [len(os.sched_getaffinity(0))]
        if not (partial or arguments.groups) and arguments.threads != [1]:
            arguments.threads.append(1)
    if min(arguments.threads) < 1:
        parser.error("--threads must be at least 1")
    arguments.groups = arguments.groups or (GROUPS if partial else known)
    if not any(g in REPORTS or selected(g, arguments.match) for g in arguments.groups):
        parser.error(f"no workload's name contains {' or '.join(map(repr, arguments.match))}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    threads, peers = arguments.threads, not arguments.alone
    rules = Rules(arguments.build, arguments.baseline, peers, threads[0], arguments.seconds)
    strips, failures = [], []
    for group in arguments.groups:
        workloads = selected(group, arguments.match) if group in GROUPS else []
        names = [workload.name for workload in workloads]
        if arguments.list:
            print(*(f"{group}: {name}\n" for name in names), sep="", end="")
        elif group == "footprint":
            footprint.report(rules.build, rules.environment(rules.build))
        elif group == "windows":
            windows.report(rules.build, rules.environment(rules.build), arguments.seconds)
        elif group == "calls":
            rows, teams = calls.compare(rules)
            print_table(group, list(rows), {rules.threads: list(rows.values())}, rules, None)
            calls.print_teams(teams)
        elif workloads:
            target = importlib.import_module(f"groups.{group}").TARGET
            runs = {n: list(compare(group, workloads, replace(rules, threads=n))) for n in threads}
            print_table(group, names, runs, rules, target)
            failures += [names[i] for run in runs.values() for i, t in enumerate(run) if t.failed]
            ratios = [t.fastest / t.own for t in runs[rules.threads] if not t.failed]
            if peers and ratios:
                strips.append(chart.Strip(group, ratios, target))
    if strips:
        path = arguments.build / "ratios.svg"
        path.write_text(chart.draw(strips))
        print(f"\nThe chart is {path}.", file=sys.stderr)
    if failures:
        sys.exit("\n".join(["These failed, or their results disagree:", *failures]))


if __name__ == "__main__":
    main()
