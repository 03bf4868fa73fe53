"""NumPy and libaf share memory through DLPack, with no copy, and either may let go first."""

import ctypes
import gc
import weakref

import arrayfire as af
import libaf
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal


def live_buffers():
    return af.device_mem_info()["lock"]["buffers"]


def address(array):
    pointer = ctypes.c_void_p()
    af.safe_call(af.backend.get().af_get_raw_ptr(ctypes.byref(pointer), array.arr))
    return pointer.value


def values(array):
    flat = np.empty(array.elements(), af.util.to_typecode[array.type()])
    af.safe_call(af.backend.get().af_get_data_ptr(ctypes.c_void_p(flat.ctypes.data), array.arr))
    return flat.reshape(array.dims(), order="F")


def import_shares_memory():
    host = np.arange(12.0).reshape(3, 4)
    array = libaf.from_dlpack(host)
    assert address(array) == host.ctypes.data and live_buffers() == 0
    doubled = array * 2
    host[1, 2] = -1
    array[2, 3] = -2
    assert host[2, 3] == -2
    assert_array_equal(values(array), host)
    assert_array_equal(values(doubled), 2 * np.arange(12.0).reshape(3, 4))


def import_ends_in_either_order():
    host = np.arange(100_000.0)
    watch = weakref.ref(host)
    array = libaf.from_dlpack(host)
    del host
    assert watch() is not None and af.sum(array) == 99_999 * 50_000
    del array
    assert watch() is None

    host = np.arange(5.0)
    array = libaf.from_dlpack(host)
    del array
    assert_array_equal(host, range(5))


def export_ends_in_either_order():
    for array_first in (True, False):
        array = af.range(3, 4, dim=1) + 1
        af.eval(array)
        before = address(array)
        host = np.from_dlpack(libaf.to_dlpack(array))
        assert host.ctypes.data == before and live_buffers() == 1
        array[0, 0] = 9
        expected = [[9, 2, 3, 4], [1, 2, 3, 4], [1, 2, 3, 4]]
        if array_first:
            del array
            af.device_gc()
            assert_array_equal(host, expected)
            del host
        else:
            del host
            assert_array_equal(values(array), expected)
            del array
        assert live_buffers() == 0


def an_export_that_nobody_takes_is_freed():
    libaf.to_dlpack(af.randu(10))
    assert live_buffers() == 0


def every_type_makes_a_round_trip():
    for code in "?bBhHiIqQefdFD":
        host = np.array([[1, 0, 1], [0, 0, 1]]).astype(code)
        back = np.from_dlpack(libaf.to_dlpack(libaf.from_dlpack(host)))
        assert back.dtype == host.dtype and back.ctypes.data == host.ctypes.data
        assert_array_equal(back, host)


def functions_take_any_layout():
    whole = np.random.default_rng(0).random((40, 40))
    layouts = [whole, whole.T, whole[::2, 1::2], whole[::-1, ::-1], whole.T[:, ::-1], whole[1:, 1:]]
    layouts.append(np.lib.stride_tricks.as_strided(whole, (40, 40), (8, 0)))
    for host in layouts:
        array = libaf.from_dlpack(host)
        assert_allclose(values(af.exp(array)), np.exp(host))
        assert_allclose(values(af.sum(array, 1)), host.sum(1))
        assert_allclose(values(af.matmul(array, array)), host @ host)
        assert_allclose(values(af.fft(array)), np.fft.fft(host, axis=0), atol=1e-12)
        assert_array_equal(values(array.T), host.T)
        assert_array_equal(values(array[3:7, 2]), host[3:7, 2])


def a_refused_tensor_is_explained_and_freed():
    host = np.zeros((1, 2, 1, 2, 2))
    watch = weakref.ref(host)
    with np.testing.assert_raises_regex(BufferError, "5 dimensions"):
        libaf.from_dlpack(host)
    del host
    gc.collect()
    assert watch() is None


def a_producer_on_cuda_is_told_which_stream_must_wait():
    class Producer:
        def __init__(self, device_type):
            self.device_type = device_type

        def __dlpack_device__(self):
            return self.device_type, 0

        def __dlpack__(self, *, stream=None):
            self.stream = stream
            return np.zeros(3).__dlpack__()

    cpu, cuda, pinned, managed = 1, 2, 3, 13
    for device_type, stream in (cpu, None), (cuda, 1), (pinned, None), (managed, 1):
        producer = Producer(device_type)
        libaf.from_dlpack(producer)
        assert producer.stream == stream


import_shares_memory()
import_ends_in_either_order()
export_ends_in_either_order()
an_export_that_nobody_takes_is_freed()
every_type_makes_a_round_trip()
functions_take_any_layout()
a_refused_tensor_is_explained_and_freed()
a_producer_on_cuda_is_told_which_stream_must_wait()
