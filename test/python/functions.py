"""The functions of the module `libaf` give NumPy's answers."""

import os
import warnings

import arrayfire as af
import libaf
import numpy as np
from libaf._functions import _METHODS
from numpy.testing import assert_allclose, assert_array_equal, assert_raises_regex

random = np.random.default_rng(0)


def upload(host):
    return libaf.from_dlpack(np.array(host, order="F"))


def download(array, shape=-1):
    return np.from_dlpack(libaf.to_dlpack(array)).reshape(shape, order="F")


def scatter_is_ufunc_at():
    for op, ufunc in {"add": np.add, "mul": np.multiply, "min": np.fmin, "max": np.fmax}.items():
        for dim in range(2):
            totals, at = random.random((7, 7)), random.integers(6, size=40)
            values = random.random((7, 40) if dim else (40, 7))
            values[3, 3] = totals[2, 2] = np.nan
            result = libaf.scatter(upload(totals), upload(at), upload(values), dim, op)
            ufunc.at(totals, (slice(None), at) if dim else at, values)
            assert_allclose(download(result, (7, 7)), totals)
    at = random.integers(50, size=200_000)
    for one, dtype in (1, np.int32), (0.5, np.float32), (2j, np.complex64), (2**63, np.uint64):
        counts = libaf.scatter(upload(np.zeros(50, dtype)), upload(at), one)
        assert_array_equal(download(counts), np.bincount(at).astype(dtype) * dtype(one))


def search_sorted_is_searchsorted():
    types = np.uint8, np.int16, np.int32, np.uint32, np.int64, np.uint64, np.float32, np.float64
    for first in types:
        table = np.sort(random.uniform(-20, 20, 99).astype(np.int64).astype(first))
        for second in types:
            values = random.uniform(-22, 22, (9, 9)).astype(np.int64).astype(second)
            for side in "left", "right":
                found = libaf.search_sorted(upload(table), upload(values), side)
                assert_array_equal(download(found, (9, 9)), np.searchsorted(table, values, side))
    assert download(libaf.search_sorted(upload([1, 2, 3]), 2.5)) == [2]


def quantile_is_numpys():
    fractions = np.linspace(0, 1, 41)
    for method in _METHODS:
        for length in 1, 2, 5, 10, 11, 40:
            for host in random.random((length, 3)), random.integers(99, size=(length, 3)):
                expected = np.quantile(host, fractions, 0, method=method)
                found = download(libaf.quantile(upload(host), fractions, 0, method), (41, 3))
                assert found.dtype == expected.dtype, method
                assert_allclose(found, expected, 1e-12, err_msg=method)
        host = random.random((6, 9))
        host[host < 0.15] = host[2] = np.nan
        for policy, function in {"propagate": np.quantile, "omit": np.nanquantile}.items():
            found = libaf.quantile(upload(host), [0.9, 0.4], 1, method, policy)
            with warnings.catch_warnings(action="ignore"):  # of the row that is all NaN
                expected = function(host, [0.9, 0.4], 1, method=method)
            assert_allclose(download(found, (6, 2)), expected.T, 1e-12, err_msg=method)
    host = random.random((500, 400))
    assert_allclose(download(libaf.quantile(upload(host), 0.99)), np.quantile(host, 0.99))


def eig_is_numpys():
    real = random.normal(size=(30, 30, 2))
    for host in real, real + 1j * real[::-1]:
        values, vectors = libaf.eig(upload(host))
        values, vectors = download(values, (30, 2)), download(vectors, host.shape)
        alone = download(libaf.eigvals(upload(host)), (30, 2))
        for k in range(2):
            expected = np.sort(np.linalg.eigvals(host[..., k]))
            assert_allclose(np.sort(values[:, k]), expected, 1e-9)
            assert_allclose(np.sort(alone[:, k]), expected, 1e-9)
            assert_allclose(host[..., k] @ vectors[..., k], vectors[..., k] * values[:, k], 1e-9)
    for upper in False, True:
        values = download(libaf.eigh(upload(real[..., 0]), upper)[0])
        assert_allclose(values, np.linalg.eigvalsh(real[..., 0], "U" if upper else "L"))


def assignment_broadcasts_and_may_be_checked():
    host, row = random.random((4, 3)), random.random((1, 3))
    array = upload(host)
    array[1:3, :], host[1:3, :] = upload(row), row
    assert_array_equal(download(array, (4, 3)), host)
    os.environ["AF_CHECK_INDICES"] = "1"
    with assert_raises_regex(IndexError, "index 7 is outside dimension 0, whose extent is 5"):
        af.range(5)[af.Array([7])] = -1
    del os.environ["AF_CHECK_INDICES"]


def mistakes_are_named():
    x = upload([1.0, 2.0])
    assert_raises_regex(ValueError, "op is 'sum'", libaf.scatter, x, x, x, op="sum")
    assert_raises_regex(TypeError, "indices is of type list", libaf.scatter, x, [0], 1)
    assert_raises_regex(RuntimeError, "from 0 to 1", libaf.quantile, x, 50)


scatter_is_ufunc_at()
search_sorted_is_searchsorted()
quantile_is_numpys()
eig_is_numpys()
assignment_broadcasts_and_may_be_checked()
mistakes_are_named()
