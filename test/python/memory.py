"""The module's statistics, snapshot, limit and hook, and the lines of Python that reports name."""

import gc
import inspect
import os
import re
import threading
import unittest
from pathlib import Path

os.environ["AF_LEAK_REPORT"] = "1"

import arrayfire as af
import libaf

MIB = 1 << 20


def here():
    return inspect.currentframe().f_back.f_lineno


def leave_garbage():
    cycle = [af.randu(10 * MIB)]
    cycle.append(cycle)


class Memory(unittest.TestCase):
    def test_every_statistic_is_there_and_follows_arrays(self):
        header = (Path(__file__).parents[2] / "include/af/usage.h").read_text()
        names = [name.lower() for name in re.findall(r"AFX_MEM_(\w+) = \d", header)]
        before = libaf.memory_statistics()
        self.assertEqual(list(before), names)
        held = af.randu(MIB), af.constant(1, 5)
        after = libaf.memory_statistics(0)
        growth = [after[name] - before[name] for name in ("live", "live_buffers", "live_handles")]
        self.assertEqual(growth, [4 * MIB, 1, 2])
        del held
        libaf.reset_memory_peaks()
        self.assertEqual(libaf.memory_statistics()["peak_live"], before["live"])
        self.assertRaisesRegex(RuntimeError, "device is 99", libaf.memory_statistics, 99)

    def test_the_snapshot_names_the_line_in_each_thread(self):
        held = []

        def hoard():
            for _ in range(50):
                held.append((af.randu(37, 41), here()))

        threads = [threading.Thread(target=hoard) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        group = libaf.memory_snapshot()["handles"][0]
        found = [group[name] for name in ("count", "bytes", "shape", "type", "call", "caller")]
        self.assertEqual(found, [150, 150 * 6144, "37x41", "f32", "af_randu", "hoard"])
        self.assertEqual(
            group["stack"][0], {"function": "hoard", "file": __file__, "line": held[0][1]}
        )

    def test_the_hook_collects_cycles_at_the_limit(self):
        gc.disable()
        self.addCleanup(gc.enable)
        self.addCleanup(libaf.set_memory_limit, None)
        libaf.set_memory_limit(64 * MIB)
        leave_garbage()
        self.assertRaisesRegex(RuntimeError, "limit 64.0 MiB", leave_garbage)
        libaf.collect_when_out_of_memory()
        for _ in range(3):
            leave_garbage()
        libaf.collect_when_out_of_memory(False)
        self.assertRaisesRegex(RuntimeError, "limit 64.0 MiB", leave_garbage)
        gc.collect()
        self.assertRaises(ValueError, libaf.set_memory_limit, -1)


unittest.main()
