"""Reductions, transposition and matrix products."""

from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af, integers, uniform

TARGET = 1.4

cv2 = Lazy("cv2")


def product(a: Any, b: Any) -> Any:
    """With the axes reversed, libaf's b * a is NumPy's a @ b."""
    return af.call("matmul", b, a, 0, 0)


PRODUCTS: dict[str, Callable[..., Any]] = {"libaf": product, "numpy": matmul, "torch": matmul}


def sums(dim: int, size: str, matrix: Callable[[], Inputs], margin: int = 0) -> Workload:
    """Sums of the matrix, or of the view that leaves out a margin."""

    def part(a: Any) -> Any:
        return a[margin:-margin, margin:-margin] if margin else a

    def by_product(a: Any) -> Any:
        view = part(a)
        ones = np.ones(view.shape[1 - dim], view.dtype)
        return ones @ view if dim else view @ ones

    return Workload(
        f"sum along dimension {dim}, {size}",
        matrix,
        {
            "libaf": lambda a: af.call("sum", part(a), dim),
            "torch": lambda a: (view := part(a)).sum(1 - dim, dtype=view.dtype),
            "numpy": lambda a: (view := part(a)).sum(1 - dim, dtype=view.dtype),
            "numpy by a product": by_product,
        },
        tolerance=1e-3,
    )


def transposition(size: str, matrix: Callable[[], Inputs]) -> Workload:
    return Workload(
        f"transpose, {size}",
        matrix,
        {
            "libaf": lambda a: af.call("transpose", a, False),
            "numpy": lambda a: a.T.copy(),
            "torch": lambda a: a.T.contiguous(),
            "opencv": lambda a: cv2.transpose(a),
        },
        tolerance=0,
    )


def workloads(
    dtype: type, shape: tuple[int, int], side: int, batch: tuple[int, int, int]
) -> list[Workload]:
    suffix = f"f{np.dtype(dtype).itemsize * 8}"
    size, matrix = f"{shape[1]}x{shape[0]} {suffix}", uniform(shape, dtype=dtype)
    return [
        sums(0, size, matrix),
        sums(1, size, matrix),
        Workload(
            f"argmax, {size}",
            matrix,
            {
                "libaf": lambda a: af.call_many("imax", 2, af.call("flat", a), 0)[1],
                "numpy": lambda a: a.argmax(),
                "torch": lambda a: a.argmax(),
            },
            tolerance=0,
        ),
        transposition(size, matrix),
        Workload(
            f"matmul, {side}x{side} {suffix}", uniform(*[(side, side)] * 2, dtype=dtype), PRODUCTS
        ),
        Workload(
            f"matmul, {batch[0]} of {batch[1]}x{batch[2]} {suffix}",
            uniform(batch, batch, dtype=dtype),
            PRODUCTS,
        ),
    ]


WORKLOADS = [
    *workloads(np.float32, (3000, 5000), 1536, (4096, 32, 32)),
    *workloads(np.float64, (2503, 3001), 1111, (5001, 13, 13)),
    sums(0, "3x3M f32", uniform((3_000_001, 3))),
    sums(1, "3x3M f32", uniform((3_000_001, 3))),
    sums(0, "a 2001x2001 view, f32", uniform((2201, 2201)), margin=100),
    sums(1, "701x701 f32", uniform((701, 701))),
    sums(1, "3001x3001 s32", integers((3001, 3001), dtype=np.int32, below=1000)),
    Workload(
        "maximum, 100M u8",
        integers((100_000_000,), dtype=np.uint8, below=250),
        {"libaf": lambda a: af.call("max", a, 0), "numpy": np.max, "torch": lambda a: a.max()},
        tolerance=0,
    ),
    Workload(
        "argmin along dimension 0, 10x500k f32",
        uniform((500_001, 10)),
        {
            "libaf": lambda a: af.call_many("imin", 2, a, 0)[1],
            "numpy": lambda a: a.argmin(1),
            "torch": lambda a: a.min(1).indices,
        },
        # Of equal values, the libraries pick different ones.
        summary=lambda _, inputs, found: [
            np.take_along_axis(inputs[0], found[0].reshape(-1, 1), 1)
        ],
    ),
    Workload(
        "dot, 7M f32",
        uniform((7_000_003,), (7_000_003,)),
        {"libaf": lambda a, b: af.call("dot", a, b, 0, 0), "numpy": matmul, "torch": matmul},
        tolerance=2e-3,
    ),
    transposition("3001x4001 u8", integers((4001, 3001), dtype=np.uint8, below=256)),
    transposition("3x3M f32", uniform((3_000_001, 3))),
    Workload("matmul, 257x257 f32", uniform((257, 257), (257, 257)), PRODUCTS),
    Workload("matmul, 10x33 by 33x200k f32", uniform((200_003, 33), (33, 10)), PRODUCTS),
    Workload("matmul, 3001x3001 by a vector, f32", uniform((1, 3001), (3001, 3001)), PRODUCTS),
]
