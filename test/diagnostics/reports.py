"""usage: reports.py FOLDER [CLASS...]. The reports on the planted programs in the folder."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(sys.argv.pop(1))
ARRAY = 300 * 200 * 4
FORMULA = "exp((a + b) * 2) - k2"


def run(program, *arguments, **settings):
    environment = os.environ | settings
    environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    command = [PROGRAMS / f"planted_{program}", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def place(source, mark):
    lines = (Path(__file__).parent / source).read_text().splitlines()
    [number] = [i + 1 for i, line in enumerate(lines) if line.endswith(f"// {mark}")]
    return f"{source}:{number}"


def leaks(program):
    """Each group of the report, with the first place that it names."""
    report = run(program, AF_LEAK_REPORT="1").stderr
    return re.findall(r"^  (\d.*)\n    in (.*)", report, re.MULTILINE)


def trace(*arguments, **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.json")
        assert run("costs", *arguments, AF_PROFILE=str(path), **settings).stderr == ""
        return json.loads(path.read_text())["traceEvents"]


class Leaks(unittest.TestCase):
    def test_groups_come_largest_first_with_their_lines(self):
        expected = [
            (r"7.6 MiB in 1 handle from af_index: 3x2 f64 \(view\)", "leak_dependents", "view"),
            (r"3.8 MiB in 1 handle from af_exp: 1000x1000 f32 \(pen", "leak_dependents", "pending"),
            (
                r"^[23]\.\d MiB of records in 10000 handles from af_constant: 37x1 s16",
                "leak_constants",
                "constants",
            ),
            ("1.2 MiB in 200 handles from af_mul: 37x41 f32$", "leak_products", "products"),
            ("600.0 KiB in 100 handles from af_add: 37x41 f32$", "leak_sums", "sums"),
            ("9.0 KiB in 9 handles from af_create_handle: .*; 6 of other", "leak_others", "shapes"),
            ("4.0 KiB in 1 buffer from af_get_device_ptr: .*locked", "leak_others", "lock"),
            ("1 handle from af_create_random_engine: a random engine", "leak_others", "engine"),
            ("1 handle from af_create_event: an event", "leak_others", "event"),
        ]
        found, direct = leaks("leaks"), leaks("leaks_direct")
        self.assertEqual([what for what, _ in found], [what for what, _ in direct])
        self.assertEqual(len(found), len(expected))
        for i, (what, function, mark) in enumerate(expected):
            self.assertRegex(found[i][0], what)
            self.assertRegex(found[i][1], f"^{function} at .*/{place('leaks.c', mark)}$")
            self.assertRegex(direct[i][1], rf"^{function} at .*_direct\+0x")

    def test_a_stripped_program_gets_addresses(self):
        found = leaks("leaks_stripped")
        self.assertEqual(len({where for _, where in found}), 9)
        for _, where in found:
            self.assertRegex(where, r"planted_leaks_stripped\+0x[0-9a-f]{3,5}$")

    def test_other_kinds_count_once_each(self):
        with tempfile.TemporaryDirectory() as folder:
            try:
                result = run("leaks", "other", "kinds", AF_LEAK_REPORT="1", AF_WINDOW_OUTPUT=folder)
            except subprocess.CalledProcessError as failure:
                if failure.returncode != 77:
                    raise
                self.skipTest("this build has no windows")
        found = [(each["kind"], each["count"]) for each in json.loads(result.stdout)["handles"]]
        self.assertEqual(found, [("list of features", 1), ("window", 1)])
        self.assertIn("5 buffers from af_fast", result.stderr)

    def test_nothing_is_printed_without_a_leak_or_unasked(self):
        self.assertEqual(run("leaks", "none", AF_LEAK_REPORT="1").stderr, "")
        self.assertEqual(run("leaks", AF_LEAK_REPORT="0", AF_PROFILE="off").stderr, "")

    def test_a_program_may_ask_after_its_first_call(self):
        report = run("leaks", "ask", "too", "late").stderr
        self.assertRegex(report, "600.0 KiB in 100 handles from calls before .*: 37x41 f32\n")

    def test_the_snapshot_carries_the_same(self):
        found = json.loads(run("leaks", AF_LEAK_REPORT="1").stdout)
        [group] = [each for each in found["handles"] if each["call"] == "af_add"]
        facts = [group[name] for name in ("count", "bytes", "shape", "type", "caller")]
        self.assertEqual(facts, [100, 614400, "37x41", "f32", "leak_sums"])
        self.assertEqual(f"leaks.c:{group['stack'][0]['line']}", place("leaks.c", "sums"))
        self.assertEqual(group["stack"][1]["function"], "main")
        buffers = [each["call"] for each in found["buffers"] if each["caller"] == "leak_sums"]
        self.assertEqual(buffers, ["af_add"] * 100)
        self.assertEqual(
            sum(each["bytes"] for each in found["handles"]) + 4096, found["live_bytes"]
        )

    def test_without_recording_the_snapshot_has_shapes(self):
        groups = json.loads(run("leaks").stdout)["handles"]
        found = [(each["count"], each["caller"]) for each in groups if each["shape"] == "37x41"]
        self.assertEqual(found, [(300, None)])


class Cxx(unittest.TestCase):
    def test_the_caller_is_not_the_header(self):
        found = leaks("leaks_cxx")
        self.assertEqual(len(found), 2)
        for (what, where), call, mark in zip(
            found, ("af_retain_array", "af_mul"), ("copy", "product"), strict=True
        ):
            self.assertIn(f"from {call}: 37x41 f32", what)
            self.assertRegex(where, f"^model::remember.* at .*{place('leaks.cpp', mark)}$")


class Profile(unittest.TestCase):
    def test_the_table_is_short_and_has_each_kind_of_row(self):
        table = run("costs", AF_PROFILE="1").stderr
        self.assertLess(table.count("\n"), 60)
        self.assertRegex(table, r" 6 +[\d.]+ MiB  af_matmul 300x200 f32 in multiply at costs.c")
        forced = f"300x200 f32, forced by af_get_data_ptr in fuse at {place('costs.c', 'forcing')}"
        self.assertRegex(table, rf" 4 +2.7 MiB  {re.escape(FORMULA)}\n +{forced}")
        self.assertRegex(
            table, r" 5 +1.1 MiB  copy: a write .*\n.*af_assign_seq in write_to_shared"
        )
        self.assertRegex(table, r" 4 +937.5 KiB  transfer: to the host\n")

    def test_the_trace_names_each_cause_and_has_the_memory(self):
        events = trace()
        spans = [each for each in events if each["ph"] == "X"]

        def causes(category):
            return {
                (each["name"].split()[-1], each["args"]["caller"].split()[0])
                for each in spans
                if each["cat"] == category
            }

        self.assertEqual(causes("copy"), {("shares", "write_to_shared")})
        self.assertEqual(causes("cut"), {("depth", "chain"), ("expression", "reshape_pending")})
        kernel = [each for each in spans if each["name"] == FORMULA][-1]
        self.assertEqual(kernel["args"]["bytes"], 3 * ARRAY)
        call = [each for each in spans if each["name"] == "af_get_data_ptr"][-1]
        self.assertTrue(call["ts"] <= kernel["ts"] <= call["ts"] + call["dur"] - kernel["dur"])
        self.assertEqual(len({each["tid"] for each in spans if each["name"] == "af_matmul"}), 2)
        live = [each["args"]["live_bytes"] for each in events if each["ph"] == "C"]
        self.assertEqual(live[:2], [240640, 481280])

    def test_only_the_trace_keeps_every_shape(self):
        table = run("costs", "new", "shapes", AF_PROFILE="1").stderr
        self.assertRegex(table, " 1498 +-  af_constant many other shapes")
        calls = [each for each in trace("new", "shapes") if each["name"] == "af_constant"]
        shapes = [each["args"]["shape"] for each in calls]
        self.assertEqual(shapes, [f"{n}x1 u8" for n in range(1, 1501)])

    def test_a_line_ending_is_no_part_of_a_path(self):
        with tempfile.TemporaryDirectory() as folder:
            run("costs", "brief", AF_PROFILE=f"{folder}/a b.json\r", AF_MEM_TRACE=f"{folder}/c\r")
            self.assertEqual(sorted(os.listdir(folder)), ["a b.json", "c"])

    def test_a_file_that_cannot_be_written_is_an_error(self):
        with self.assertRaises(subprocess.CalledProcessError) as failure:
            run("costs", AF_PROFILE="/dev/null/profile.json", AF_PRINT_ERRORS="1")
        self.assertRegex(failure.exception.stderr, "AF_PROFILE is .* cannot be written")


class Device(unittest.TestCase):
    def test_kernels_are_on_the_devices_track(self):
        events = trace("brief")
        [track] = [each["tid"] for each in events if each["name"] == "thread_name"]
        work = [each for each in events if each["ph"] == "X" and each["tid"] == track]
        self.assertEqual([each["name"][:4] for each in work], ["exp("] * 4 + ["fill"])
        self.assertTrue(all(each["dur"] > 0 for each in work))
        self.assertLessEqual({"compile", "transfer", "wait"}, {each.get("cat") for each in events})

    def test_the_table_has_the_devices_time(self):
        # The emulation's clock gives every launch a millisecond.
        time = "4.0 ms" if os.environ["AF_BACKEND"] == "cuda" else r"\d \w+"
        table = run("costs", "brief", AF_PROFILE="1").stderr
        self.assertRegex(table, rf"{time} +[\d.]+ \w+ +4 +2.7 MiB  {re.escape(FORMULA)}")


unittest.main()
