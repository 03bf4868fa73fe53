"""Sharing arrays through DLPack, with no copy."""

import ctypes
from typing import Any

from ._binding import adopt, call

# A capsule keeps the address of its name, so these must live as long as the module.
_FRESH = b"dltensor"
_USED = b"used_dltensor"

_CUDA_MEMORY = (2, 13)  # kDLCUDA and kDLCUDAManaged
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


class _Tensor(ctypes.Structure):
    """DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
    )


class _Export:
    """One DLPack tensor, which is freed with this object unless a consumer has taken it."""

    def __init__(self, address: int) -> None:
        self._tensor = _Tensor.from_address(address)
        self._device = (self._tensor.device_type, self._tensor.device_id)
        self._capsule = _new_capsule(address, _FRESH, None)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(self, *, stream: object = None) -> object:
        if not _capsule_is_named(self._capsule, _FRESH):
            raise BufferError("this tensor has been taken already; call to_dlpack again")
        return self._capsule

    def __del__(self) -> None:
        if _capsule_is_named(self._capsule, _FRESH):
            _rename_capsule(self._capsule, _USED)
            self._tensor.deleter(ctypes.addressof(self._tensor))


def to_dlpack(array: Any) -> Any:
    """An object over the array's memory, for one call of `numpy.from_dlpack` or the like."""
    address = ctypes.c_void_p()
    call("afx_to_dlpack", ctypes.byref(address), array.arr, error=BufferError)
    return _Export(address.value or 0)


def from_dlpack(source: Any) -> Any:
    """An `arrayfire.Array` over the memory of an object that has `__dlpack__`."""
    on_cuda = hasattr(source, "__dlpack_device__") and source.__dlpack_device__()[0] in _CUDA_MEMORY
    capsule = source.__dlpack__(stream=_LEGACY_STREAM) if on_cuda else source.__dlpack__()
    handle = ctypes.c_void_p()
    tensor = ctypes.c_void_p(_capsule_pointer(capsule, _FRESH))
    call("afx_from_dlpack", ctypes.byref(handle), tensor, error=BufferError)
    _rename_capsule(capsule, _USED)
    return adopt(handle)
