"""usage: cuda_libraries.py toolkit|wheels. The CUDA backend takes NVIDIA's libraries from there.

They are the real ones, which cannot work on the stand-in driver, so this shows only that they load.
"""

import ctypes
import os
import sys
import sysconfig
from pathlib import Path

# Too old a card to compile for: NVRTC's cache would call private functions of the driver.
os.environ["STANDIN_ARCHITECTURE"] = "35"
site = Path(sysconfig.get_path("platlib"))


def load_all(folder):
    library = ctypes.CDLL(str(site / folder / "libafcuda.so.3"))
    a, out = ctypes.c_void_p(), ctypes.byref(ctypes.c_void_p())
    side, c32 = ctypes.c_longlong(256), 1
    data, dims = (ctypes.c_float * (2 * 256 * 256))(), (ctypes.c_longlong * 2)(side, side)
    assert library.af_create_array(ctypes.byref(a), data, 2, dims, c32) == 0
    library.af_matmul(out, a, a, 0, 0)
    library.af_fft(out, a, ctypes.c_double(1), side)
    library.af_cholesky_inplace(out, a, True)
    library.af_sin(out, a)
    library.af_eval(out._obj)
    mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    for name in ("nvrtc", "nvrtc-builtins", "cublas", "cufft", "cusolver"):
        (path,) = (path for path in mapped if f"/lib{name}.so" in path)
        assert Path(path).is_relative_to(site / "nvidia") == (sys.argv[1] == "wheels"), path
    print(f"{folder}: CUDA's libraries load from {Path(path).parent}", flush=True)


# Each binding has its own copy of the backend.
for folder in ("arrayfire", "arrayfire_wrapper/binaries"):
    if os.fork() == 0:
        load_all(folder)
        sys.exit()
    assert os.wait()[1] == 0
