"""Seeing and limiting the active backend's memory. A `device` of -1 is the active one."""

from __future__ import annotations

import ctypes
import gc
import json
import operator
from typing import Any

from ._binding import call, library

# In the order of afx_statistic.
_STATISTICS = (
    "live",
    "reserved",
    "peak_live",
    "peak_reserved",
    "limit",
    "free",
    "total",
    "driver_allocations",
    "driver_frees",
    "live_buffers",
    "pinned",
    "live_handles",
)


def memory_statistics(device: int = -1) -> dict[str, int]:
    """Each afx_statistic by its name: `AFX_MEM_PEAK_LIVE` is "peak_live"."""
    value = ctypes.c_size_t()
    found = {}
    for number, name in enumerate(_STATISTICS):
        call("afx_mem_statistic", ctypes.byref(value), operator.index(device), number)
        found[name] = value.value
    return found


def reset_memory_peaks(device: int = -1) -> None:
    """Starts the peaks again from the present figures."""
    call("afx_mem_reset_peaks", operator.index(device))


def memory_snapshot() -> dict[str, Any]:
    """The live buffers and handles, and with AF_LEAK_REPORT=1 the lines that made them."""
    text = ctypes.c_char_p()
    call("afx_mem_snapshot", ctypes.byref(text))
    try:
        snapshot: dict[str, Any] = json.loads(text.value or b"")
    finally:
        library().af_free_host(text)
    return snapshot


def set_memory_limit(limit: int | None, device: int = -1) -> None:
    """Limits the bytes that are reserved. None or 0 restores AF_MEM_LIMIT, or the device's size."""
    size = 0 if limit is None else operator.index(limit)
    if ctypes.c_size_t(size).value != size:
        raise ValueError(f"limit is {size}, which is not a number of bytes")
    call("afx_mem_set_limit", operator.index(device), ctypes.c_size_t(size))


def _collect(device: int, size: int, context: int | None) -> None:
    gc.collect()


_HOOK = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p)(_collect)

# libaf may call the hook for as long as the process lasts, and so after this module has gone.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_HOOK))


def collect_when_out_of_memory(enabled: bool = True) -> None:
    """Has libaf run Python's collector, and try again, before a call fails for want of memory."""
    call("afx_mem_set_out_of_memory_hook", _HOOK if enabled else None, None)
