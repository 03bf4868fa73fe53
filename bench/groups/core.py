"""Reductions, transposition and matrix products."""

from operator import matmul
from typing import Any

import numpy as np

from workload import Workload, af, uniform

TARGET = 1.0


def product(a: Any, b: Any) -> Any:
    """With the axes reversed, libaf's b * a is NumPy's a @ b."""
    return af.call("matmul", b, a, 0, 0)


def workloads(
    dtype: type, shape: tuple[int, int], side: int, batch: tuple[int, int, int]
) -> list[Workload]:
    suffix = f"f{np.dtype(dtype).itemsize * 8}"
    size, matrix = f"{shape[1]}x{shape[0]} {suffix}", uniform(shape, dtype=dtype)
    products = {"libaf": product, "numpy": matmul, "torch": matmul}
    return [
        Workload(
            f"sum along dimension 0, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("sum", a, 0),
                "numpy": lambda a: a.sum(1),
                "torch": lambda a: a.sum(1),
            },
        ),
        Workload(
            f"sum along dimension 1, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("sum", a, 1),
                "numpy": lambda a: a.sum(0),
                "torch": lambda a: a.sum(0),
            },
        ),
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
        Workload(
            f"transpose, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("transpose", a, False),
                "numpy": lambda a: a.T.copy(),
                "torch": lambda a: a.T.contiguous(),
            },
            tolerance=0,
        ),
        Workload(
            f"matmul, {side}x{side} {suffix}", uniform(*[(side, side)] * 2, dtype=dtype), products
        ),
        Workload(
            f"matmul, {batch[0]} of {batch[1]}x{batch[2]} {suffix}",
            uniform(batch, batch, dtype=dtype),
            products,
        ),
    ]


WORKLOADS = [
    *workloads(np.float32, (3000, 5000), 1536, (4096, 32, 32)),
    *workloads(np.float64, (2503, 3001), 1111, (5001, 13, 13)),
]
