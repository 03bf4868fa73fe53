"""Each rule of tools/layers.py fires on a small tree that breaks it, and only there."""

import subprocess
import sys
import tempfile
from pathlib import Path

TOOL = Path(__file__).parents[2] / "tools/layers.py"
LAYERS = ("base", "ops", "api/c", "backend/interface", "backend/common", "backend/kernels")
BACKENDS = ("backend/cpu", "backend/gpu", "backend/cuda", "backend/opencl", "backend/host")
HEADERS = {f"{folder}/x.h": "" for folder in LAYERS + BACKENDS} | {
    "backend/common/memory/ledger.h": ""
}

# A file and its one line of code.
BAD = [
    ("ops/a.c", "if (backend_id == AF_BACKEND_CPU) {}"),
    ("backend/kernels/image/a.h", "#ifdef DEVICE_CODE"),
    ("backend/kernels/image/b.h", "#if defined(__AVX2__)"),
    ("backend/kernels/image/c.h", "#include <immintrin.h>"),
    ("backend/kernels/image/d.h", "x = _mm256_add_ps(x, x);"),
    ("backend/kernels/image/e.h", "__builtin_prefetch(x);"),
    ("api/c/a.c", "LAUNCH(call, launch, parameters, out);"),
    ("api/c/b.c", 'puts("//"); lock_acquire(&ledger.lock);'),
    ("backend/common/a.c", '#include "backend/common/memory/ledger.h"'),
    ("base/a.c", '#include "backend/common/x.h"'),
    ("backend/common/b.c", '#include "ops/x.h"'),
    ("ops/b.c", '#include "api/c/x.h"'),
    ("ops/c.c", '#include "../backend/cpu/x.h"'),
    ("ops/d.c", "#  include <backend/cpu/x.h>"),
    ("ops/e.c", '#define TEMPLATE "backend/cpu/x.h"'),
    ("backend/gpu/a.c", '#include "backend/cuda/x.h"'),
    ("backend/cpu/a.c", '#include "backend/gpu/x.h"'),
    # The step by which an operation would reach the CPU indirectly.
    ("backend/kernels/support/a.h", '#include "backend/cpu/x.h"'),
    *((f"api/c/{Path(folder).name}.c", f'#include "{folder}/x.h"') for folder in BACKENDS),
]
GOOD = [
    ("ops/f.c", "// backend_id"),
    ("ops/g.c", '#include "backend/kernels/support/b.h"'),
    ("ops/h.c", "LAUNCH(call, launch, parameters, out);"),
    ("api/c/c.c", '#include "ops/x.h" /* no LAUNCH */'),
    ("backend/kernels/support/b.h", "#if !defined(DEVICE_CODE) && defined(__AVX2__)"),
    ("backend/cpu/kernels/a.h", "x = _mm256_add_ps(x, x);"),
    ("backend/common/memory/a.c", "lock_acquire(&ledger.lock);"),
    ("backend/cuda/a.c", '#include "backend/gpu/x.h"'),
]


def check(files):
    """The exit status, and the file and line of each complaint."""
    with tempfile.TemporaryDirectory() as root:
        for name, line in (HEADERS | dict(files)).items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"/* A comment\n*/ \n{line}\n")
        run = subprocess.run([sys.executable, TOOL, root], stdout=subprocess.PIPE, text=True)
    lines = [line for line in run.stdout.splitlines() if line.startswith(root)]
    return run.returncode, {line[len(root) + 1 :].split(": ")[0] for line in lines}


assert check(GOOD) == (0, set())
status, places = check(GOOD + BAD)
expected = {f"{name}:3" for name, _ in BAD}
assert status == 1 and places == expected, places ^ expected
assert check([("elsewhere/a.c", "")]) == (1, {"elsewhere/a.c:1"})
