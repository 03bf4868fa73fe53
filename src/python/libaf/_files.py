"""NumPy's files, and stacks of pictures."""

from __future__ import annotations

import os
from typing import Any

from ._binding import call, handle_of, make


def _encoded(path: str | os.PathLike[str]) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path has a null byte")
    return name


def load_npy(path: str | os.PathLike[str]) -> Any:
    """The array in a file from `numpy.save`, with the same indices."""
    return make("afx_load_npy", _encoded(path))


def save_npy(path: str | os.PathLike[str], array: Any) -> None:
    """Saves an array for `numpy.load`, under exactly this name. A failure keeps the old file."""
    call("afx_save_npy", _encoded(path), handle_of("array", array))


def load_image_stack(path: str | os.PathLike[str]) -> Any:
    """Every page of a TIFF, or frame of a GIF or WebP, as rows x columns x channels x pages."""
    return make("afx_load_image_stack", _encoded(path))
