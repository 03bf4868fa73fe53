"""Mutation testing of the API: fails for each function that can be wrong while every test passes.

One run of the Criterion programs shows which tests call which function. Each function is then made
wrong (see mutants.c), and the tests that call it are run, the quickest first, until one fails.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path

FUNCTION_LISTS = Path(__file__).parents[2] / "src/api/functions"
PATIENCE = 300  # seconds for one test, which a wrong value may send round a loop for ever

# Functions that no test on the CPU backend can tell from their mutants, and why.
EXEMPT = {
    "afcl_*": "needs OpenCL: test/memory/opencl.c",
    "afcu_*": "needs CUDA: test/memory/cuda.c",
    "afx_program_*": "needs a GPU backend: test/suite/memory_buffers.c",
    "af_memory_manager_set_add_memory_management_fn": "needs OpenCL: test/memory/opencl_manager.c",
    "af_memory_manager_set_remove_memory_management_fn": "likewise",
    "af_set_backend": "needs two backends: test/loader/loader.c",
    "af_set_device": "needs two devices: test/gpu/devices.c",
    "af_sync": "the CPU has no queue to wait for",
    "afx_scope_sync": "likewise",
    "af_mark_event": "likewise",
    "af_block_event": "likewise",
    "af_enqueue_wait_event": "likewise",
    "af_init": "any other call does the same",
    "af_create_handle": "its elements are undefined",
    "af_set_fft_plan_cache_size": "it changes no result",
}

# The tests that use support/forms.h compare libaf with itself.
SELF_COMPARISONS = re.compile(r"_forms/|_every_form")


def listed_functions():
    text = "".join(path.read_text() for path in sorted(FUNCTION_LISTS.glob("*.def")))
    return re.findall(r"^[A-Z_]+\(\s*(\w+),", text, re.MULTILINE)


def run(mutants, program, option, timeout=None, **settings):
    environment = {f"AF_TEST_{name.upper()}": value for name, value in settings.items()}
    environment = {**os.environ, **environment, "LD_PRELOAD": mutants}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.call([program, option], env=environment, timeout=timeout, **quiet)


def trace(mutants, programs):
    """Gives each function's passing tests as (seconds, program, test, its refused calls)."""
    callers = defaultdict(list)
    for program in programs:
        with tempfile.NamedTemporaryFile("r") as log, tempfile.NamedTemporaryFile("r") as tap:
            run(mutants, program, f"--tap={tap.name}", trace=log.name)
            passed = re.findall(r"^ok - (\w+)::(\w+) .*\(([\d.]+)s\)$", tap.read(), re.MULTILINE)
            calls = defaultdict(list)
            for test, function, call in map(str.split, log):
                calls[test, function].append(call)
        seconds = {f"{suite}/{name}": float(time) for suite, name, time in passed}
        for (test, function), numbers in calls.items():
            if "0" in numbers and test in seconds and not SELF_COMPARISONS.search(test):
                callers[function].append((seconds[test], program, test, f",{','.join(numbers)},"))
    return callers


@cache
def passes(mutants, program, test, **settings):
    try:
        return run(mutants, program, f"--filter={test}", PATIENCE, **settings) == 0
    except subprocess.TimeoutExpired:
        return False


def killer(mutants, function, callers):
    """Gives a test that fails when the function is wrong, or None."""
    for _, program, test, refused in sorted(callers):
        trial = partial(passes, mutants, program, test)
        if trial(mutant=function, spare=refused):
            continue
        # Rewriting a result evaluates it, which by itself fails a test that counts buffers. Most
        # tests bear it for every function at once, which takes one run to learn.
        if trial(mutant="*", sham="1") or trial(mutant=function, sham="1"):
            return test
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mutants", help="the library built from mutants.c")
    parser.add_argument("programs", nargs="+", help="Criterion programs")
    parser.add_argument("--only", default="*", help="a pattern for the functions to try")
    options = parser.parse_args()

    functions = listed_functions()
    assert functions, f"there is no function in {FUNCTION_LISTS}"
    faults = [
        f"{pattern} is exempt, but is not on the function list"
        for pattern in EXEMPT
        if not any(fnmatch(function, pattern) for function in functions)
    ]
    callers = trace(options.mutants, [program for program in options.programs if program])
    for function in functions:
        if not fnmatch(function, options.only) or any(fnmatch(function, p) for p in EXEMPT):
            continue
        if test := killer(options.mutants, function, callers[function]):
            print(f"{function}: {test}", flush=True)
        elif callers[function]:
            faults.append(f"{function} can be wrong, and the tests that call it still pass")
        else:
            faults.append(f"{function} succeeds in no passing test")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
