"""NumPy and libaf share memory through DLPack, with no copy, and either may let go first."""

import ctypes
import gc
import tempfile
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
    for version in (None, (1, 0)):
        export = libaf.to_dlpack(af.randu(10))
        export.__dlpack__(max_version=version)
        del export
        assert live_buffers() == 0


class Holder:
    """Hands over a capsule that was made earlier, as producers did before DLPack 1."""

    def __init__(self, capsule):
        self.capsule = capsule

    def __dlpack__(self, *, stream=None):
        return self.capsule


def a_capsule_outlives_its_producer():
    holder = Holder(libaf.to_dlpack(af.range(3)).__dlpack__())
    assert_array_equal(np.from_dlpack(holder), range(3))


def an_export_may_be_written_taken_twice_or_copied():
    array = af.range(3)
    export = libaf.to_dlpack(array)
    copied = np.from_dlpack(export, copy=True)
    legacy = np.from_dlpack(Holder(export.__dlpack__(copy=True)))
    np.from_dlpack(export, device="cpu", copy=False)[1] = 7
    assert_array_equal(values(array), [0, 7, 2])
    assert_array_equal(np.from_dlpack(export), [0, 7, 2])
    assert_array_equal([copied, legacy], [range(3)] * 2)
    with np.testing.assert_raises_regex(BufferError, r"not \(2, 0\)"):
        export.__dlpack__(max_version=(1, 0), dl_device=(2, 0))


def a_read_only_source_is_shared_until_it_is_written():
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, np.eye(3))
        host = np.load(file.name, mmap_mode="r")
        array = libaf.from_dlpack(host)
        assert address(array) == host.ctypes.data and af.sum(array) == 3
        assert not np.from_dlpack(libaf.to_dlpack(array)).flags.writeable
        array[0, 1] = 5
        assert_array_equal(values(array), [[1, 5, 0], [0, 1, 0], [0, 0, 1]])
        assert_array_equal(host, np.eye(3))


def an_import_may_be_a_copy():
    for wrap in (lambda host: host, lambda host: Holder(host.__dlpack__())):
        host = np.arange(6.0).reshape(2, 3).copy()
        watch = weakref.ref(host)
        array = libaf.from_dlpack(wrap(host), copy=True)
        host[0, 0] = 9
        del host
        assert watch() is None
        assert_array_equal(values(array), [[0, 1, 2], [3, 4, 5]])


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
a_capsule_outlives_its_producer()
an_export_may_be_written_taken_twice_or_copied()
a_read_only_source_is_shared_until_it_is_written()
an_import_may_be_a_copy()
every_type_makes_a_round_trip()
functions_take_any_layout()
a_refused_tensor_is_explained_and_freed()
a_producer_on_cuda_is_told_which_stream_must_wait()
