"""usage: snippets.py COMPILER. Runs the whole programs in the manual, on the build in AF_PATH.

Those are the C and C++ blocks that have a main function, and the Python blocks that import
arrayfire. A text block that is the next block after one is what it must print.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIBRARIES = Path(os.environ["AF_PATH"]) / "lib"
SIGNS = {"c": "int main(", "cpp": "int main(", "python": "import arrayfire"}


def output_of(language, code, folder):
    command = [sys.executable, "-c", code]
    if language != "python":
        command = [f"{folder}/snippet"]
        options = ["-Wall", "-Werror", f"-I{ROOT}/include", "-o", *command]
        libraries = [f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", "-laf", "-lm"]
        source = ["-std=c17", "-xc", "-"] if language == "c" else ["-xc++", "-", "-lstdc++"]
        compiler = [sys.argv[1], *options, *source, *libraries]
        subprocess.run(compiler, input=code, text=True, check=True)
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


ran = set()
for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    for (language, code), (kind, expected) in zip(blocks, [*blocks, ("", "")][1:], strict=True):
        if SIGNS.get(language, "\0") not in code:
            continue
        print(f"{page.name}: {language}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            output = output_of(language, code, folder)
        assert kind != "text" or output == expected, f"it printed:\n{output}"
        ran.add((page.name, language))
assert ran >= {("bindings.md", "c"), *(("tutorial.md", language) for language in SIGNS)}
