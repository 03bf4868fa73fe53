"""Runs clang-tidy once on each file named on standard input that the build compiles."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> int:
    wanted = {str(Path(line.strip()).resolve()) for line in sys.stdin}
    commands = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    # One command a file, where the build has one for each instruction set. The kernels are seen
    # through the sources that CMake writes for them.
    chosen = {
        command["file"]: command
        for command in commands
        if command["file"] in wanted or (len(wanted) > 50 and command["file"].endswith(".kernel.c"))
    }
    settings = f"--config-file={Path(__file__).parent.parent / '.clang-tidy'}"
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "compile_commands.json").write_text(json.dumps(list(chosen.values())))

        def check(file: str) -> bool:
            command = ["clang-tidy", "--quiet", settings, "-p", folder, file]
            run = subprocess.run(command, capture_output=True, text=True)
            if run.returncode:
                print(run.stdout or run.stderr, flush=True)
            return run.returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            passed = list(pool.map(check, chosen))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
