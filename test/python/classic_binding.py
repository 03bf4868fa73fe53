"""PyPI's arrayfire 3.8.0 gets NumPy's values through libaf, in several processes too."""

import multiprocessing
import os

import arrayfire as af
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal


def matrix(seed, side):
    return np.random.default_rng(seed).random((side, side))


def compute(seed):
    # Large enough for the CPU backend's threads, which a forked child must start again.
    a = af.from_ndarray(np.asfortranarray(matrix(seed, 600)))
    return af.sum(af.exp(a))


def check_values():
    host = np.asfortranarray(matrix(0, 16) + 16 * np.eye(16))
    a = af.from_ndarray(host)
    assert_allclose((af.sqrt(a) * 2 - a).to_ndarray(), np.sqrt(host) * 2 - host)
    assert_allclose(af.matmul(a, a).to_ndarray(), host @ host)
    assert_allclose(af.solve(a, a[:, 3]).to_ndarray(), np.eye(16)[3], atol=1e-12)
    assert_allclose(af.fft(a).to_ndarray(), np.fft.fft(host, axis=0), atol=1e-12)
    # The binding passes this dimension as 32 bits, and leaves out the last argument of af_and.
    assert_allclose(af.mean(a, dim=0).to_ndarray().ravel(), host.mean(0))
    assert af.count((a > 0.25).logical_and(a < 0.5)) == ((host > 0.25) & (host < 0.5)).sum()
    assert_array_equal(af.sort(a).to_ndarray(), np.sort(host, axis=0))
    a[2:5, 1] = host[2:5, 1] = -1
    assert_array_equal(a.to_ndarray(), host)
    with np.testing.assert_raises_regex(RuntimeError, "16x16"):
        af.matmul(a, a[:3, :])


def check_processes():
    expected = [np.exp(matrix(seed, 600)).sum() for seed in range(2)]
    assert_allclose(compute(0), expected[0])
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            answers = pool.map_async(compute, range(2))
            if method == "fork" and af.get_active_backend() != "cpu":
                with np.testing.assert_raises_regex(RuntimeError, "forked"):
                    answers.get(120)
            else:
                assert_allclose(answers.get(120), expected)


if __name__ == "__main__":
    assert af.get_backend() == "unified", "the binding did not go through libaf"
    assert af.get_active_backend() == os.environ.get("AF_BACKEND", af.get_active_backend())
    check_values()
    check_processes()
    print(f"arrayfire agrees with NumPy on {af.get_active_backend()}")
