"""NumPy and libaf read each other's files."""

import itertools
import tempfile
from pathlib import Path

import arrayfire as af
import libaf
import numpy as np
from numpy.testing import assert_array_equal, assert_raises_regex


def check_both_ways(path, host, version=None):
    with path.open("wb") as file:
        np.lib.format.write_array(file, host, version)
    array = libaf.load_npy(path)
    libaf.save_npy(path, array)
    for back in np.from_dlpack(libaf.to_dlpack(array)), np.load(path):
        assert back.dtype == host.dtype.newbyteorder("=")
        assert_array_equal(back, host)


def every_type_order_and_version(path):
    numbers = np.random.default_rng(0).integers(0, 100, (2, 3, 4, 5))
    for code, ending, order in itertools.product("?bBhHiIqQefdFD", "<>", "CF"):
        host = numbers * (1 + 2j) if code in "FD" else numbers
        check_both_ways(path, host.astype(ending + code, order))
    for version in (1, 0), (2, 0), (3, 0):
        check_both_ways(path, numbers, version)


def shapes_of_several_slabs_and_of_none(path):
    for shape in (700, 1001), (1, 300, 30, 71), (3, 200_000), (200_000, 3), (1, 5), (0,), (2, 0, 3):
        check_both_ways(path, np.arange(np.prod(shape), dtype="i4").reshape(shape))


def refusals(path):
    for host, words in (
        (np.array([{}]), "Python objects"),
        (np.zeros(2, [("x", "f4"), ("y", "f4")]), "records"),
        (np.zeros(2, "M8[s]"), "dates"),
        (np.zeros((2,) * 5), "5 dimensions"),
    ):
        np.save(path, host)
        with assert_raises_regex(RuntimeError, f"{path.name}.*{words}"):
            libaf.load_npy(path)


def a_picture_is_a_stack_of_one(path):
    path.write_bytes(b"P2 3 2 4095 1 2 3 4 5 4095")
    stack = libaf.load_image_stack(str(path))
    assert stack.dtype() == af.Dtype.u16
    assert_array_equal(np.from_dlpack(libaf.to_dlpack(stack)), [[1, 2, 3], [4, 5, 4095]])


with tempfile.TemporaryDirectory() as folder:
    name = Path(folder) / "Größe.npy"
    every_type_order_and_version(name)
    shapes_of_several_slabs_and_of_none(name)
    refusals(name)
    a_picture_is_a_stack_of_one(name)
