"""What libaf adds to ArrayFire's Python bindings.

It works with whichever binding is installed as `arrayfire`.
"""

from ._dlpack import from_dlpack, to_dlpack
from ._files import load_image_stack, load_npy, save_npy

__all__ = [
    "from_dlpack",
    "load_image_stack",
    "load_npy",
    "save_npy",
    "to_dlpack",
]
