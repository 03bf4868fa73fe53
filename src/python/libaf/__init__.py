"""What libaf adds to ArrayFire's Python bindings: sharing arrays through DLPack, with no copy.

It works with whichever binding is installed as `arrayfire`.
"""

import ctypes
from typing import Any

__all__ = ["from_dlpack", "to_dlpack"]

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


def _call(function: str, *arguments: Any) -> None:
    import arrayfire

    is_classic = hasattr(arrayfire, "from_ndarray")
    library = arrayfire.backend.get() if is_classic else arrayfire.get_backend().clib
    if getattr(library, function)(*arguments):
        text = ctypes.c_char_p()
        library.af_get_last_error(ctypes.byref(text), None)
        message = (text.value or b"").decode(errors="replace")
        library.af_free_host(text)
        raise BufferError(message)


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
    _call("afx_to_dlpack", ctypes.byref(address), array.arr)
    return _Export(address.value or 0)


def from_dlpack(source: Any) -> Any:
    """An `arrayfire.Array` over the memory of an object that has `__dlpack__`."""
    import arrayfire

    on_cuda = hasattr(source, "__dlpack_device__") and source.__dlpack_device__()[0] in _CUDA_MEMORY
    capsule = source.__dlpack__(stream=_LEGACY_STREAM) if on_cuda else source.__dlpack__()
    handle = ctypes.c_void_p()
    tensor = ctypes.c_void_p(_capsule_pointer(capsule, _FRESH))
    _call("afx_from_dlpack", ctypes.byref(handle), tensor)
    _rename_capsule(capsule, _USED)
    # Both bindings make an Array with a handle of their own, which is exchanged for ours.
    array = arrayfire.Array()
    _call("af_release_array", array.arr)
    # Not by assigning to `value`, an attribute that the wrapper overwrites in its handles' class.
    ctypes.memmove(ctypes.byref(array.arr), ctypes.byref(handle), ctypes.sizeof(handle))
    return array
