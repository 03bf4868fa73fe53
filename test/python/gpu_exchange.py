"""gpu_exchange.py PEER: tensors go between libaf and `torch` or `cupy`, on side streams too.

Where libaf's backend is the CPU, it rehearses with PyTorch on the host, or with NumPy for CuPy.
"""

import contextlib
import ctypes
import importlib
import os
import sys
import traceback

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

# The binding would load Numba's CUDA support, which nothing here needs.
sys.modules["numba"] = None

CYCLES = 400_000_000  # of a GPU: about a fifth of a second
SIDE = 1024


class Torch:
    def __init__(self, on_gpu):
        self.module, self.on_gpu = importlib.import_module("torch"), on_gpu

    def upload(self, host):
        return self.module.from_numpy(host.copy()).to("cuda" if self.on_gpu else "cpu")

    def download(self, tensor):
        return tensor.cpu().numpy()

    def address(self, tensor):
        return tensor.data_ptr()

    def side_stream(self):
        cuda = self.module.cuda
        return cuda.stream(cuda.Stream()) if self.on_gpu else contextlib.nullcontext()

    def dawdle(self):
        if self.on_gpu:
            self.module.cuda._sleep(CYCLES)


class CuPy:
    SPIN = """extern "C" __global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {}
    }"""

    def __init__(self, on_gpu):
        self.module, self.on_gpu = importlib.import_module("cupy" if on_gpu else "numpy"), on_gpu

    def upload(self, host):
        return self.module.array(host)

    def download(self, tensor):
        return tensor.get() if self.on_gpu else tensor

    def address(self, tensor):
        return tensor.data.ptr if self.on_gpu else tensor.ctypes.data

    def side_stream(self):
        if self.on_gpu:
            return self.module.cuda.Stream(non_blocking=True)
        return contextlib.nullcontext()

    def dawdle(self):
        if self.on_gpu:
            self.module.RawKernel(self.SPIN, "spin")((1,), (1,), (np.int64(CYCLES),))


def values(array):
    flat = np.empty(array.elements(), af.util.to_typecode[array.type()])
    af.safe_call(af.backend.get().af_get_data_ptr(ctypes.c_void_p(flat.ctypes.data), array.arr))
    return flat.reshape(array.dims(), order="F")


def export(array):
    return peer.module.from_dlpack(libaf.to_dlpack(array))


def slowly(array):
    """The same values, once libaf's stream has been busy for a while."""
    identity = af.identity(SIDE, SIDE)
    for _ in range(500 if peer.on_gpu else 1):
        array = af.matmul(identity, array)
    return array


def every_type_makes_a_round_trip_without_a_copy():
    for code in "?bBhiqefdFD":
        host = np.array([[1, 0, 1], [0, 0, 1]]).astype(code)
        tensor = peer.upload(host)
        back = export(libaf.from_dlpack(tensor))
        assert back.dtype == tensor.dtype and peer.address(back) == peer.address(tensor), code
        assert_array_equal(peer.download(back), host)


def functions_take_any_layout():
    host = np.random.default_rng(0).random((40, 40))
    tensor = peer.upload(host)
    for part in (lambda a: a, lambda a: a.T, lambda a: a[::2, 1::2], lambda a: a[1:, 1:]):
        array = libaf.from_dlpack(part(tensor))
        assert_allclose(values(af.exp(array)), np.exp(part(host)))
        assert_allclose(values(af.sum(array, 1)), part(host).sum(1))
        assert_allclose(values(af.matmul(array, array)), part(host) @ part(host))


def a_large_tensor_is_taken_whole():
    """In an expandable segment, it spans many of the driver's mappings."""
    tensor = peer.upload(np.ones((1 << 26) if peer.on_gpu else 100, np.int32))
    assert af.sum(libaf.from_dlpack(tensor)) == len(tensor)


def an_import_waits_for_the_producer():
    for stream in (contextlib.nullcontext, peer.side_stream):
        with stream():
            tensor = peer.upload(np.zeros(1000, np.float32))
            # The first turn compiles the kernels, which would hide a race.
            for turn in range(1, 4):
                peer.dawdle()
                tensor += 1
                assert af.sum(libaf.from_dlpack(tensor)) == 1000 * turn


def an_export_waits_for_libaf():
    for stream in (contextlib.nullcontext, peer.side_stream):
        with stream():
            for turn in range(1, 4):
                tensor = export(slowly(af.constant(turn, SIDE, SIDE)))
                assert float(tensor.min()) == float(tensor.max()) == turn


def a_tensor_is_not_reused_while_libaf_reads_it():
    with peer.side_stream():
        seed = peer.upload(np.ones((SIDE, SIDE), np.float32))
        for turn in range(1, 4):
            array = libaf.from_dlpack(seed * turn)
            result = af.matmul(slowly(af.identity(SIDE, SIDE)), array)
            del array
            squatter = seed * -1  # the peer's allocator gives it the same memory
            assert af.min(result) == af.max(result) == turn
            del squatter


def an_export_outlives_its_array():
    tensor = export(af.range(1000) + 1)
    af.device_gc()
    af.eval(af.constant(0, 1000) + 0)
    assert_array_equal(peer.download(tensor), np.arange(1000) + 1)


CHECKS = [
    every_type_makes_a_round_trip_without_a_copy,
    functions_take_any_layout,
    a_large_tensor_is_taken_whole,
    an_import_waits_for_the_producer,
    an_export_waits_for_libaf,
    a_tensor_is_not_reused_while_libaf_reads_it,
    an_export_outlives_its_array,
]

# The peer goes first, so that it loads its own copies of NVIDIA's libraries.
peer = {"torch": Torch, "cupy": CuPy}[sys.argv[1]](os.environ["AF_BACKEND"] == "cuda")
af, libaf = importlib.import_module("arrayfire"), importlib.import_module("libaf")

failures = 0
for check in CHECKS:
    try:
        check()
    except Exception:
        failures += 1
        print(f"FAILED with {sys.argv[1]}: {check.__name__}", traceback.format_exc(), sep="\n")
sys.exit(failures)
