"""What libaf adds to ArrayFire's Python bindings.

It works with whichever binding is installed as `arrayfire`.
"""

from ._dlpack import from_dlpack, to_dlpack

__all__ = [
    "from_dlpack",
    "to_dlpack",
]
