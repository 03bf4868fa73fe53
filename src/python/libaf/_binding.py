"""Calls to libaf, through whichever binding is installed as `arrayfire`."""

import ctypes
from typing import Any


def library() -> Any:
    """The library that the binding is using."""
    import arrayfire

    is_classic = hasattr(arrayfire, "from_ndarray")
    return arrayfire.backend.get() if is_classic else arrayfire.get_backend().clib


def call(function: str, *arguments: Any, error: type[Exception] = RuntimeError) -> None:
    """Calls a C function, and raises `error` with libaf's message if it fails."""
    active = library()
    if getattr(active, function)(*arguments):
        text = ctypes.c_char_p()
        active.af_get_last_error(ctypes.byref(text), None)
        message = (text.value or b"").decode(errors="replace")
        active.af_free_host(text)
        raise error(message)


def adopt(handle: ctypes.c_void_p) -> Any:
    """An `arrayfire.Array` that owns the handle."""
    import arrayfire

    # Both bindings make an Array with a handle of their own, which is exchanged for ours.
    array = arrayfire.Array()
    call("af_release_array", array.arr)
    # Not by assigning to `value`, an attribute that the wrapper overwrites in its handles' class.
    ctypes.memmove(ctypes.byref(array.arr), ctypes.byref(handle), ctypes.sizeof(handle))
    return array


def make(function: str, *arguments: Any, error: type[Exception] = RuntimeError) -> Any:
    """The array that a C function gives in its first argument."""
    handle = ctypes.c_void_p()
    call(function, ctypes.byref(handle), *arguments, error=error)
    return adopt(handle)


def handle_of(name: str, array: Any) -> Any:
    """The handle of the argument `name`."""
    if not hasattr(array, "arr"):
        raise TypeError(f"{name} is of type {type(array).__name__}; it must be an arrayfire.Array")
    return array.arr
