"""Sharing arrays through DLPack, with no copy."""

from __future__ import annotations

import collections
import ctypes
import sys
from typing import Any

from ._binding import adopt, call, handle_of, make

_VERSION = (1, 0)
_SHARED, _COPY, _HOST_COPY = range(3)  # afx_export

_HOST = (1, 0)
_HOST_MEMORY = (1, 3)  # kDLCPU and kDLCUDAHost
_CUDA_MEMORY = (2, 13)  # kDLCUDA and kDLCUDAManaged
# The memory that each af_backend can share. Its own is the first.
_BACKEND_MEMORY = {1: _HOST_MEMORY, 2: _CUDA_MEMORY, 4: (4,)}
# A producer has the stream that it is given wait for the tensor. libaf's own waits for this one.
_LEGACY_STREAM = 1

_new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_capsule_is_named = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_IsValid", ctypes.pythonapi)
)
_rename_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)


_Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class _Tensor(ctypes.Structure):
    """DLTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


class _Legacy(ctypes.Structure):
    """DLManagedTensor. A capsule keeps the address of its name, so the names live here."""

    FRESH, USED = b"dltensor", b"used_dltensor"
    _fields_ = (("tensor", _Tensor), ("manager_ctx", ctypes.c_void_p), ("deleter", _Deleter))


class _Versioned(ctypes.Structure):
    """DLManagedTensorVersioned."""

    FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", _Deleter),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


class _Offer:
    """A capsule that has been handed out.

    Its destructor cannot be Python code, because a consumer that fails drops it with an exception
    pending. So it is kept here until it has been taken, or nobody else has it.
    """

    def __init__(self, kind: type[_Legacy] | type[_Versioned], address: int) -> None:
        self.managed = kind.from_address(address)
        self.capsule = _new_capsule(address, kind.FRESH, None)
        self._alone = sys.getrefcount(self.capsule)

    def settle(self) -> bool:
        """Frees the tensor if nobody can take it any more. False while somebody still may."""
        is_held = sys.getrefcount(self.capsule) > self._alone
        if not _capsule_is_named(self.capsule, self.managed.FRESH):
            return True
        if not is_held:
            self.managed.deleter(ctypes.addressof(self.managed))
        return not is_held


_offers: collections.deque[_Offer] = collections.deque()


def _settle_offers() -> None:
    for _ in range(len(_offers)):
        try:
            offer = _offers.popleft()
        except IndexError:  # another thread has had it
            return
        if not offer.settle():
            _offers.append(offer)


def _integer(function: str, *arguments: Any) -> int:
    value = ctypes.c_int()
    call(function, ctypes.byref(value), *arguments, error=BufferError)
    return value.value


class _Export:
    """An array, as the producer of DLPack's protocol for Python."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __dlpack_device__(self) -> tuple[int, int]:
        memory = _BACKEND_MEMORY[_integer("af_get_backend_id", self._array.arr)]
        return memory[0], _integer("af_get_device_id", self._array.arr)

    def __dlpack__(
        self,
        *,
        stream: object = None,  # any will do, since an export waits for libaf's work
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        _settle_offers()
        is_versioned = max_version is not None and max_version[0] >= _VERSION[0]
        how = _COPY if copy else _SHARED
        if dl_device is not None and tuple(dl_device) != (own := self.__dlpack_device__()):
            place = f"the array is on DLPack's device {own}, not {tuple(dl_device)}"
            if copy is False:
                raise BufferError(f"{place}, and copy is False")
            if tuple(dl_device) != _HOST or not is_versioned:
                raise BufferError(f"{place}; it can be copied only to the host, and by DLPack 1")
            how = _HOST_COPY
        address = ctypes.c_void_p()
        out = ctypes.byref(address)
        if is_versioned:
            call("afx_to_dlpack_versioned", out, self._array.arr, how, error=BufferError)
        else:
            array = self._array
            if copy:
                array = make("af_copy_array", array.arr, error=BufferError)
            call("afx_to_dlpack", out, array.arr, error=BufferError)
        offer = _Offer(_Versioned if is_versioned else _Legacy, address.value or 0)
        capsule = offer.capsule  # held before another thread can settle the offer
        _offers.append(offer)
        return capsule

    def __del__(self) -> None:
        if not sys.is_finalizing():
            _settle_offers()


def to_dlpack(array: Any) -> Any:
    """An object over the array's memory, for `numpy.from_dlpack` or the like.

    The consumer may write to it, or ask for a copy on the same device or on the host.
    """
    handle_of("array", array)
    return _Export(array)


def _capsule_of(source: Any, copy: bool | None) -> object:
    memory = source.__dlpack_device__()[0] if hasattr(source, "__dlpack_device__") else _HOST[0]
    usable = _HOST_MEMORY + _BACKEND_MEMORY[_integer("af_get_active_backend")]
    if copy and memory not in usable:
        return source.__dlpack__(max_version=_VERSION, dl_device=_HOST, copy=True)
    stream = {"stream": _LEGACY_STREAM} if memory in _CUDA_MEMORY else {}
    no_copy = {"copy": False} if copy is False else {}
    try:
        return source.__dlpack__(max_version=_VERSION, **stream, **no_copy)
    except TypeError:  # the protocol's sign of a producer from before version 1
        return source.__dlpack__(**stream)


def from_dlpack(source: Any, *, copy: bool | None = None) -> Any:
    """An `arrayfire.Array` over the memory of an object that has `__dlpack__`.

    A read-only source is never written: the first write gives the array a copy of its own. With
    `copy=True` it has one from the start, and the source may be on another device.
    """
    capsule = _capsule_of(source, copy)
    kind = _Versioned if _capsule_is_named(capsule, _Versioned.FRESH) else _Legacy
    managed: ctypes.Structure = kind.from_address(_capsule_pointer(capsule, kind.FRESH))
    handle = ctypes.c_void_p()
    out = ctypes.byref(handle)
    if kind is _Legacy and not copy:
        call("afx_from_dlpack", out, ctypes.byref(managed), error=BufferError)
    elif kind is _Legacy:
        lent = _Versioned(version=_VERSION, tensor=managed.tensor)
        call("afx_from_dlpack_versioned", out, ctypes.byref(lent), True, error=BufferError)
        if managed.deleter:
            managed.deleter(ctypes.addressof(managed))
    else:
        call("afx_from_dlpack_versioned", out, ctypes.byref(managed), bool(copy), error=BufferError)
    _rename_capsule(capsule, kind.USED)
    return adopt(handle)
