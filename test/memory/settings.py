"""The environment variables about memory, on the program that the first argument names."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)


def run(**settings):
    return subprocess.run(
        [PROGRAM], env=os.environ | settings, capture_output=True, errors="replace", check=False
    )


def snapshot(**settings):
    return json.loads(run(**settings).stdout)


class Settings(unittest.TestCase):
    def test_the_snapshot_is_json_and_nothing_else_is_printed(self):
        result = run()
        self.assertEqual(result.stderr, "")
        found = json.loads(result.stdout)
        self.assertEqual(
            [(each["size"], each["device"], each["call"]) for each in found["buffers"]],
            [(12288, 0, "af_create_handle"), (1024, 0, "afx_scope_alloc")],
        )
        self.assertEqual(found["buffers"][1]["scope"], '"odd\\\n\xff é')
        self.assertEqual((found["live_bytes"], found["peak_live_bytes"]), (13312, 17408))
        self.assertEqual(found["reserved_bytes"], found["peak_reserved_bytes"])

    def test_the_forms_of_a_limit(self):
        total = snapshot()["devices"][0]["limit_bytes"]
        for text, limit in {
            "1G": 1 << 30,
            "200 MiB": 200 << 20,
            "512Mi": 512 << 20,
            "1.5gb": 3 << 29,
            " 64k\r\n": 64 << 10,
            ".5 M": 1 << 19,
            "50%": total // 2,
            "12.5 %": total // 8,
            "1000000": 1000000,
            "100000 B": 100000,
            "1000T": total,
            "": total,
        }.items():
            found = snapshot(AF_MEM_LIMIT=text)["devices"][0]
            self.assertEqual(found["limit_bytes"], limit, text)
            self.assertLessEqual(found["peak_reserved_bytes"], limit, text)

    def test_any_other_limit_shows_the_forms(self):
        wrong = "lots -1G 0 0% 101% 1,5G 2GG 1.5 G 1e9 0x10 nan 1.2.3M 99999999999T"
        for text in wrong.split():
            result = run(AF_MEM_LIMIT=text)
            self.assertEqual(result.returncode, 1, text)
            self.assertRegex(result.stdout, f'AF_MEM_LIMIT is "{text}".*2G, 200 MiB, 1.5gb, 50%')
        self.assertIn("limit 10.0 KiB", run(AF_MEM_LIMIT="10k").stdout)

    def test_the_log_keeps_a_running_total(self):
        words = [line.split() for line in run(AF_TRACE="mem").stderr.splitlines()]
        self.assertEqual(
            [(each[1], int(each[2]), int(each[each.index("total") + 1])) for each in words],
            [
                ("alloc", 5120, 5120),
                ("alloc", 12288, 17408),
                ("free", 5120, 12288),
                ("alloc", 1024, 13312),
            ],
        )

    def test_the_timeline_is_a_chrome_trace(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "trace.json")
            for _ in range(2):
                run(AF_MEM_TRACE=str(path))
                events = json.loads(path.read_text())["traceEvents"]
                counters = [each["args"] for each in events if each["ph"] == "C"]
                totals = [each["live_bytes"] for each in counters]
                self.assertEqual(totals, [5120, 17408, 12288, 13312, 13312])
                self.assertLess(counters[-1]["reserved_bytes"], counters[-2]["reserved_bytes"])
            self.assertIn("cannot be written", run(AF_MEM_TRACE=folder).stdout)

    def test_the_leak_report_lists_what_is_held(self):
        report = run(AF_LEAK_REPORT="1").stderr
        self.assertRegex(report, "12.0 KiB in 1 handle from af_create_handle: 3000\\S* f32")
        self.assertRegex(report, "77 bytes of host memory from af_alloc_host")
        self.assertNotIn("af_alloc_device_v2", report)

    def test_debugging_caches_nothing(self):
        found = snapshot(AF_MEM_DEBUG="1")
        self.assertEqual((found["driver_allocations"], found["driver_frees"]), (3, 1))
        self.assertEqual(found["live_bytes"], 12001)


unittest.main()
