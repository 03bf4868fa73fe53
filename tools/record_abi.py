"""Adds what is new in the public headers to test/abi/released.def. It never changes a line."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
RECORD = ROOT / "test/abi/released.def"
COMPILER = ["cc", f"-I{ROOT}/include", f"-I{ROOT}/src", "-x", "c", "-"]
INCLUDES = "#include <api/everything.h>\n"


def public_text() -> str:
    """The preprocessed declarations that come from our own headers, on one line."""
    whole = subprocess.check_output([*COMPILER, "-E"], input=INCLUDES, text=True)
    parts = re.split(r'^# \d+ "(.*?)".*$', whole, flags=re.MULTILINE)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    own = " ".join(text for file, text in pairs if file.startswith(str(ROOT)))
    return " ".join(own.replace("_Bool", "bool").split())


def unnamed(parameters: str) -> str:
    """The types of a list of parameters."""
    named = r"(?<=[ *])(?!(?:int|long|char|short)\b)\w+(?= ?(\[\w*\])?$)"
    return ", ".join(re.sub(named, "", each.strip()).strip() for each in parameters.split(","))


def fields(body: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each member's path and type."""
    for inner, outer, member in re.findall(r"\w+ \{(.*?)\} (\w+);|([^;]+);", body + " "):
        if inner:
            yield from fields(inner, f"{prefix}{outer}.")
            continue
        first, *others = (name.strip() for name in member.split(","))
        kind, name = re.findall(r"(.*[ *])(\w+)$", first)[0]
        yield from ((prefix + each, kind.strip()) for each in [name, *others])


def entries(text: str) -> Iterator[tuple[str, str]]:
    """Each line as a printf format, and the number that the compiler must supply for it."""
    for body, name in re.findall(r"typedef enum (?:\w+ )?\{(.*?)\} (\w+);", text):
        yield f"SIZE({name}, %lld)", f"sizeof({name})"
        for constant in re.findall(r"(?:^|,) ?(\w+)", body):
            yield f"CONSTANT({constant}, %lld)", constant
    structure = r"typedef struct (?:\w+ )?\{((?:[^{}]|\{[^{}]*\})*)\} (\w+);"
    for body, name in re.findall(structure, text):
        yield f"SIZE({name}, %lld)", f"sizeof({name})"
        for field, kind in fields(re.sub(r" (union|struct) \{", r"\1 {", body).strip()):
            yield f"FIELD({name}, {field}, %lld, {kind})", f"offsetof({name}, {field})"
    for kind, name in re.findall(r"typedef ([\w *]+[ *])(\w+);", text):
        yield f"TYPE({name}, {kind.strip()})", "0"
    for result, name, taken in re.findall(r"typedef ([\w *]+)\(\*(\w+)\) ?\((.*?)\);", text):
        yield f"TYPE({name}, {result}(*)({unnamed(taken)}))", "0"
    for result, name, taken in re.findall(r'"default"\)\)\) ([\w *]+[ *])(\w+)\((.*?)\);', text):
        yield f"FUNCTION({name}, {result}({unnamed(taken)}))", "0"


def main() -> None:
    calls = [
        f'printf("{line}\\n", (long long){number});' for line, number in entries(public_text())
    ]
    source = f"{INCLUDES}#include <stdio.h>\nint main(void) {{ {' '.join(calls)} }}"
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/describe"
        subprocess.run([*COMPILER, "-w", "-o", program], input=source, text=True, check=True)
        lines = subprocess.check_output([program], text=True).splitlines(keepends=True)
    recorded = RECORD.read_text().splitlines(keepends=True)
    new = [line for line in lines if line not in recorded]
    RECORD.write_text("".join(recorded + new))
    print(f"{len(new)} lines added")


if __name__ == "__main__":
    main()
