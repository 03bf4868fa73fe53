"""What libaf adds to ArrayFire's Python bindings.

It works with whichever binding is installed as `arrayfire`.
"""

from ._dlpack import from_dlpack, to_dlpack
from ._files import load_image_stack, load_npy, save_npy
from ._functions import eig, eigh, eigvals, quantile, scatter, search_sorted
from ._memory import (
    collect_when_out_of_memory,
    memory_snapshot,
    memory_statistics,
    reset_memory_peaks,
    set_memory_limit,
)

__all__ = [
    "collect_when_out_of_memory",
    "eig",
    "eigh",
    "eigvals",
    "from_dlpack",
    "load_image_stack",
    "load_npy",
    "memory_snapshot",
    "memory_statistics",
    "quantile",
    "reset_memory_peaks",
    "save_npy",
    "scatter",
    "search_sorted",
    "set_memory_limit",
    "to_dlpack",
]
