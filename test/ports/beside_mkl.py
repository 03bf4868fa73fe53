"""usage: beside_mkl.py MODULE. Whichever is imported first, libaf and NumPy on MKL both work."""

import ctypes
import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# At its worst: every library's symbols are open to those that are loaded later.
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
importlib.import_module(sys.argv[1])
af, np = map(importlib.import_module, ("arrayfire", "numpy"))
# MKL has FFTW's functions too.
ctypes.CDLL(str(next(Path(sys.prefix, "lib").glob("libmkl_rt.so.*"))), os.RTLD_GLOBAL)


def compare(seed):
    host = np.asfortranarray(np.random.default_rng(seed).random((400, 400)) + 20 * np.eye(400))
    a = af.from_ndarray(host)
    for found, expected in (
        (af.matmul(a, a), host @ host),
        (af.inverse(a), np.linalg.inv(host)),
        (af.svd(a)[1], np.linalg.svd(host, compute_uv=False)),
        (af.fft2(a), np.fft.fft2(host)),
    ):
        np.testing.assert_allclose(found.to_ndarray(), expected, atol=1e-8)


with ThreadPoolExecutor(4) as threads:
    list(threads.map(compare, range(4)))
mapped = Path("/proc/self/maps").read_text()
assert "libmkl_core" in mapped and "libopenblas" not in mapped
print(f"libaf agrees with NumPy on MKL, with {sys.argv[1]} first")
