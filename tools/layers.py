"""Checks that the code under a source folder keeps to its layers. See docs/developing.md."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SHARED = ("base/", "backend/interface/", "backend/common/", "backend/kernels/")
FUNCTION_LIST = ("api/everything.h", "api/functions.def")

# What each folder may include besides its own files. Whatever an entry may include is allowed too,
# so a forbidden file cannot be reached by way of an allowed one.
MAY_INCLUDE = {
    "base/": (),
    "backend/interface/": SHARED,
    "backend/common/": SHARED,
    "backend/kernels/": SHARED,
    "backend/host/": SHARED,
    "backend/gpu/": SHARED,
    "backend/cpu/": (*SHARED, "backend/host/"),
    "backend/opencl/": (*SHARED, "backend/host/", "backend/gpu/"),
    "backend/cuda/": (*SHARED, "backend/host/", "backend/gpu/"),
    "ops/": SHARED,
    "api/": (*SHARED, "ops/", "window/interface.h"),
    "window/": ("base/",),
    "unified/": ("base/", *FUNCTION_LIST),
    "afinfo/": ("base/",),
}


class Ban(NamedTuple):
    """Words that may not appear under `folder`, except under `exempt`."""

    words: str
    advice: str
    folder: str
    exempt: tuple[str, ...] = ()


BANS = (
    Ban("backend_id", "an operation asks for a tuning figure or an override instead", "ops/"),
    Ban(
        r"DEVICE_CODE|__(OPENCL|CUDA|AVX|SSE|FMA|ARM|x86|aarch64)\w*",
        "only kernels/support/ knows which compiler reads a shared kernel",
        "backend/kernels/",
        ("backend/kernels/support/",),
    ),
    Ban(
        r"_mm\d*_\w+|__m\d+\w*|\w+intrin\.h|arm_\w+\.h|__builtin_\w+|vector_size",
        "an intrinsic belongs in a backend's override, or in kernels/support/",
        "backend/kernels/",
        ("backend/kernels/support/",),
    ),
    Ban("LAUNCH|launch_kernel|backend_launch", "an entry point calls an operation instead", "api/"),
    Ban(
        r"ledger\.(h|lock)|ledger_\w+",
        "only the memory manager uses its ledger; see memory/budget.h",
        "",
        ("backend/common/memory/",),
    ),
)

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*')""", re.S
)
# A template is named by a macro, and included through it.
INCLUDE = re.compile(r'\s*#\s*(?:include\s*["<]|define\s+\w+\s+")([^">]+)')


def code_lines(path: Path) -> list[str]:
    """The file's lines without their comments."""
    text = COMMENT_OR_LITERAL.sub(lambda m: m[1] or "\n" * m[0].count("\n"), path.read_text())
    return text.splitlines()


def included(root: Path, name: str, line: str) -> str | None:
    """The file under `root` that this line of the file `name` includes, if any."""
    if match := INCLUDE.match(line):
        for folder in (os.path.dirname(name), ""):
            target = os.path.normpath(os.path.join(folder, match[1]))
            if (root / target).is_file():
                return target
    return None


def faults(root: Path, name: str) -> Iterator[tuple[int, str]]:
    """The line and the message of each fault in one file."""
    layer = next((folder for folder in MAY_INCLUDE if name.startswith(folder)), None)
    if layer is None:
        yield 1, "this folder is not among the layers of tools/layers.py"
        return
    bans = [ban for ban in BANS if name.startswith(ban.folder) and not name.startswith(ban.exempt)]
    for number, line in enumerate(code_lines(root / name), 1):
        target = included(root, name, line)
        if target and not target.startswith((layer, *MAY_INCLUDE[layer])):
            yield number, f"{target}: {layer} may not include it"
        for ban in bans:
            if match := re.search(rf"\b({ban.words})\b", line):
                yield number, f"{match[0]}: {ban.advice}"


def main() -> int:
    root = Path(sys.argv[1])
    found = [
        f"{path}:{number}: {message}"
        for path in sorted(root.rglob("*"))
        if path.suffix in (".c", ".h", ".inc", ".def")
        for number, message in faults(root, path.relative_to(root).as_posix())
    ]
    print("\n".join(found) or "layers: every file keeps to its own")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
