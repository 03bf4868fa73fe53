"""Frames a second: on an X server of the benchmark's own, and into PNG files."""

import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = 30
SERVER = "Xvfb -displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset"
NO_DESKTOP = {
    **dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "AF_WINDOW_OUTPUT"], ""),
    **dict.fromkeys(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], "disabled:"),
}


def report(build: Path, environment: dict[str, str], seconds: float) -> None:
    def rates(**settings: str) -> list[list[str]]:
        command = [str(build / "bin/bench_windows"), str(seconds)]
        output = subprocess.check_output(
            command, env=environment | NO_DESKTOP | settings, encoding="utf-8"
        )
        return [line.split(maxsplit=1) for line in output.splitlines()]

    if not (build / "lib/libafwindow.so").exists():
        print("leaving out windows, which were not built", file=sys.stderr)
        return
    with subprocess.Popen(SERVER.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            shown = rates(DISPLAY=f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
    with tempfile.TemporaryDirectory() as folder:
        written = rates(AF_WINDOW_OUTPUT=folder)
    print(f"\n| frames a second | on a display (target {TARGET}) | into files |\n|---|--:|--:|")
    for (on_display, name), (into_files, _) in zip(shown, written, strict=True):
        print(f"| {name} | {on_display} | {into_files} |")
