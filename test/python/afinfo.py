"""usage: afinfo.py PROGRAM. It describes what can run, and says what to do about the rest."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(*arguments, status=0, **variables):
    done = subprocess.run(
        [sys.argv[1], *arguments], env=os.environ | variables, capture_output=True
    )
    assert done.returncode == status, done
    return (done.stdout + done.stderr).decode(errors="replace") if status == 2 else done.stdout


def report(*arguments, **settings):
    whole = json.loads(run("--json", *arguments, **settings))
    return whole, {backend["name"]: backend for backend in whole["backends"]}


whole, backends = report("--check", AF_BACKEND="cpu", AF_NUM_THREADS="3", AF_MEM_LIMIT="64M")
assert whole["api"] == "3.10.0" and whole["default_backend"] == "cpu"
assert whole["environment"]["AF_NUM_THREADS"] == "3"
(processor,) = backends["cpu"]["devices"]
assert processor["compute_units"] == 3 and processor["memory_limit"] == 64 << 20
assert processor["double_precision"] is True and processor["accelerator"] is False
assert list(backends) == ["cuda", "opencl", "cpu"]
for backend in backends.values():
    if backend["available"]:
        assert Path(backend["library"]).name.startswith(f"libaf{backend['name']}.so")
        assert {device["check"] for device in backend["devices"]} == {"passed"}
    else:
        assert backend["reason"] and backend["advice"]

text = run(AF_BACKEND="cpu", AF_MEM_LIMIT="64M").decode()
assert "default backend: cpu\n" in text and "memory limit: 64.0 MiB\n" in text
assert "AF_MEM_LIMIT: 64M\n" in text
# Only --check gives this key. Values are paths and advice, which may hold any word.
assert not re.search(r"^ *check:", text, re.MULTILINE)
assert re.search(r"^ *check: passed$", run("--check", AF_BACKEND="cpu").decode(), re.MULTILINE)

# Nothing in the environment spoils the JSON.
whole, _ = report(AF_NOTE='"\\\n\té\udcff', AF_SHOW_LOAD_PATH="1")
assert whole["environment"]["AF_NOTE"] == '"\\\n\té\ufffd'

whole, backends = report(status=1, AF_BACKEND="abacus")
assert "abacus" in whole["error"] and backends["cpu"]["available"]
_, backends = report(status=1, AF_BACKEND="cpu", AF_NUM_THREADS="many")
assert "AF_NUM_THREADS" in backends["cpu"]["reason"] and "unset" in backends["cpu"]["advice"]
_, backends = report("--check", status=1, AF_MEM_LIMIT="1")
assert "cannot allocate" in backends["cpu"]["devices"][0]["check"]

with tempfile.TemporaryDirectory() as folder:
    if backends["opencl"]["available"]:
        _, without = report(OCL_ICD_VENDORS=folder, OCL_ICD_FILENAMES="")
        assert "pocl-opencl-icd" in without["opencl"]["advice"]

    # A loader with no backend beside it.
    shutil.copy(whole["library"], Path(folder) / "libaf.so.3")
    _, backends = report(status=1, LD_LIBRARY_PATH=folder)
    assert "libaf-opencl" in backends["opencl"]["advice"]
    assert "libopenblas-serial-dev" in backends["cpu"]["advice"]

assert "unknown argument '--jsno'" in run("--jsno", status=2)
assert b"--check" in run("--help")
