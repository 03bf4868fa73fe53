"""PyPI's arrayfire-py gets NumPy's values on the backend named, in several processes too.

Its package has the name of the older binding's, so test/install/run gives it an environment.
"""

import array
import multiprocessing
import sys

import arrayfire as af
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

BACKEND = sys.argv[1]
# The wrapper loads one backend's library, never libaf, so it takes no notice of AF_BACKEND.
af.set_backend(af.BackendType[BACKEND])


def upload(host):
    return af.Array(array.array("d", host.ravel("F")), dtype=af.float64, shape=host.shape)


def download(a):
    return np.reshape(af.flat(a).to_list(), a.shape, order="F")


def matrix(seed, side):
    return np.random.default_rng(seed).random((side, side))


def compute(seed):
    return af.sum(af.exp(upload(matrix(seed, 600))))


def check_values():
    host = matrix(0, 16) + 16 * np.eye(16)
    a = upload(host)
    assert_allclose(download(af.sqrt(a) * a - a), np.sqrt(host) * host - host)
    assert_allclose(download(af.matmul(a, a)), host @ host)
    assert_allclose(download(af.solve(a, a[:, 3])), np.eye(16)[3], atol=1e-12)
    assert_allclose(download(af.imag(af.fft(a))), np.fft.fft(host, axis=0).imag, atol=1e-12)
    assert_allclose(download(af.sum(a, axis=1)), host.sum(1))
    assert_array_equal(download(af.sort(a)), np.sort(host, axis=0))
    a[2:5, 1] = host[2:5, 1] = -1
    assert_array_equal(download(a), host)
    with np.testing.assert_raises_regex(RuntimeError, "16x16"):
        af.matmul(a, a[:3, :])


def check_exchange():
    import libaf

    host = matrix(0, 4)
    shared = libaf.from_dlpack(host)
    host[1, 2] = -1
    assert_array_equal(download(shared), host)
    assert np.from_dlpack(libaf.to_dlpack(shared)).ctypes.data == host.ctypes.data


def check_processes():
    expected = [np.exp(matrix(seed, 600)).sum() for seed in range(2)]
    assert_allclose(compute(0), expected[0])
    for method in ("fork", "spawn") if BACKEND == "cpu" else ("spawn",):
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert_allclose(pool.map_async(compute, range(2)).get(120), expected)


if __name__ == "__main__":
    assert af.get_backend().backend_type.name == BACKEND
    check_values()
    if BACKEND == "cpu":
        check_exchange()
    check_processes()
    print(f"arrayfire-py agrees with NumPy on {BACKEND}")
