"""The thinnest binding that lets the workloads be written as formulas.

libaf is column-major, so an array here is the NumPy array with its axes reversed: dimension 0 is
NumPy's last axis. Both sides then walk the same memory in the same order.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

library = ctypes.CDLL(os.environ["LIBAF"])

# By af_dtype.
TYPES = [np.dtype(name) for name in "f4 c8 f8 c16 ? i4 u4 u1 i8 u8 i2 u2 f2 i1".split()]  # noqa: SIM905

Dim = ctypes.c_longlong
Index = tuple[slice | int, ...]


class Seq(ctypes.Structure):
    _fields_ = [("begin", ctypes.c_double), ("end", ctypes.c_double), ("step", ctypes.c_double)]


@cache
def function(name: str) -> Any:
    return getattr(library, name if name.startswith("afx_") else "af_" + name)


def last_error() -> RuntimeError:
    message = ctypes.c_char_p()
    library.af_get_last_error(ctypes.byref(message), None)
    return RuntimeError(message.value)


def run(name: str, *arguments: Any) -> None:
    """Calls af_<name>. A float goes as a double, and a tuple as its length and its dim_t values."""
    converted: list[Any] = []
    for argument in arguments:
        kind = type(argument)
        if kind is tuple:
            converted += [len(argument), (Dim * len(argument))(*argument)]
        else:
            converted.append(ctypes.c_double(argument) if isinstance(argument, float) else argument)
    if function(name)(*converted):
        raise last_error()


def call_many(name: str, outputs: int, *arguments: Any) -> list[Array]:
    """Calls a function whose first arguments receive arrays."""
    results = [Array() for _ in range(outputs)]
    run(name, *(ctypes.byref(result._as_parameter_) for result in results), *arguments)
    return results


def call(name: str, *arguments: Any) -> Array:
    result = Array()
    run(name, ctypes.byref(result._as_parameter_), *arguments)
    return result


def upload(values: NDArray[Any]) -> Array:
    values = np.ascontiguousarray(values)
    data = values.ctypes.data_as(ctypes.c_void_p)
    return call("create_array", data, values.shape[::-1], TYPES.index(values.dtype))


def from_dlpack(values: NDArray[Any]) -> Array:
    """Shares the memory, and unlike `upload` keeps the order of the axes."""
    capsule, python = ctypes.py_object(values.__dlpack__()), ctypes.pythonapi
    python.PyCapsule_GetPointer.restype = ctypes.c_void_p
    tensor = ctypes.c_void_p(python.PyCapsule_GetPointer(capsule, b"dltensor"))
    result = call("afx_from_dlpack", tensor)
    python.PyCapsule_SetDestructor(capsule, None)  # libaf calls the tensor's deleter
    return result


def finish(arrays: list[Array]) -> None:
    """Evaluates the arrays and waits for the device."""
    if len(arrays) == 1:
        failed = library.af_eval(arrays[0])
    else:
        handles = (ctypes.c_void_p * len(arrays))(*(array._as_parameter_ for array in arrays))
        failed = library.af_eval_multiple(len(arrays), handles)
    if failed or library.af_sync(-1):
        raise last_error()


def operator(name: str) -> Callable[[Array, Array | float], Array]:
    entry = function(name)

    def apply(self: Array, other: Array | float) -> Array:
        result = Array()
        if entry(ctypes.byref(result._as_parameter_), self, self.like(other), False):
            raise last_error()
        return result

    return apply


def reflected(name: str) -> Callable[[Array, float], Array]:
    apply = operator(name)
    return lambda self, other: apply(self.like(other), self)


@cache
def number(value: float, type: int) -> Array:
    return call("constant", float(value), (1,), type)


def sequences(slices: Index) -> Any:
    """Takes slices and positions in NumPy's order of axes."""
    each = [
        Seq(s, s, 1) if isinstance(s, int) else Seq(s.start or 0, (s.stop or 0) - 1, s.step or 1)
        for s in reversed(slices)
    ]
    return (Seq * len(slices))(*each)


class Array:
    def __init__(self) -> None:
        self._as_parameter_ = ctypes.c_void_p()

    def __del__(self, release: Any = library.af_release_array) -> None:
        release(self._as_parameter_)

    @property
    def type(self) -> int:
        result = ctypes.c_int()
        library.af_get_type(ctypes.byref(result), self)
        return result.value

    def download(self) -> NDArray[Any]:
        dims = [Dim() for _ in range(4)]
        run("get_dims", *map(ctypes.byref, dims), self)
        values = np.empty([dim.value for dim in reversed(dims)], TYPES[self.type])
        run("get_data_ptr", values.ctypes.data_as(ctypes.c_void_p), self)
        return values

    def like(self, other: Array | float) -> Array:
        """A number as an array of this type."""
        return other if isinstance(other, Array) else number(other, self.type)

    def __getitem__(self, slices: Index) -> Array:
        return call("index", self, len(slices), sequences(slices))

    def __setitem__(self, slices: Index, values: Array) -> None:
        handle = ctypes.byref(self._as_parameter_)
        run("assign_seq", handle, self, len(slices), sequences(slices), values)

    def __matmul__(self, other: Array) -> Array:
        return call("matmul", other, self, 0, 0)

    def __neg__(self) -> Array:
        return self.like(0) - self

    __add__ = operator("add")
    __sub__ = operator("sub")
    __mul__ = operator("mul")
    __truediv__ = operator("div")
    __pow__ = operator("pow")
    __gt__ = operator("gt")
    __lt__ = operator("lt")
    __xor__ = operator("bitxor")
    __rshift__ = operator("bitshiftr")
    __radd__ = reflected("add")
    __rsub__ = reflected("sub")
    __rmul__ = reflected("mul")
    __rtruediv__ = reflected("div")
