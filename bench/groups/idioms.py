"""Ordinary ways of writing things that could hide a cliff. A peer named "libaf ..." is libaf
itself, on the rewriting that a user would otherwise have to find."""

from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from formula import EAGER, formula
from workload import Function, Inputs, Lazy, Workload, af, centred, prepared, torch, uniform

TARGET = 0.67

special = Lazy("scipy.special")

F32 = 0
LONG, SQUARE = (3_000_017,), (2000, 2000)


def borders(_: Any, a: Any) -> Any:
    a[:, 0] = a[:, 1]
    a[:, -1] = a[:, -2]
    a[0, :] = a[1, :]
    a[-1, :] = a[-2, :]
    return a


def columns(xp: Any, u: Any) -> Any:
    for t in range(49):
        x = u[t, :]
        u[t + 1, :] = 0.9 * x + 0.1 * xp.sin(x)
    return u


def increments(a: Any, x: Any) -> Any:
    """The view lives until the assignment is over, as it does in C++."""
    for i in range(20):
        element = a[97 * i, 89 * i]
        a[97 * i, 89 * i] = element + x
    return a


def increments_without_views(a: Any, x: Any) -> Any:
    for i in range(20):
        a[97 * i, 89 * i] = evaluated(a[97 * i, 89 * i] + x)
    return a


def evaluated(x: Any) -> Any:
    af.finish([x])
    return x


def row_major(name: str, own: Function, theirs: Function, *more: tuple[int, ...]) -> Workload:
    return Workload(
        f"{name}, row-major 2000x3000 f32 from DLPack",
        uniform((2000, 3000), *more),
        {"libaf": own, "numpy": theirs, "torch": theirs},
        summary=lambda library, _, results: [results[0].T if library == "libaf" else results[0]],
        by_dlpack=True,
    )


def power(exponent: float, least: float, rewritten: Function) -> Workload:
    return Workload(
        f"x ** {exponent} from {least} to 2, 3M f32",
        lambda: [uniform(LONG)()[0] * (2 - least) + least],
        formula(lambda _, x: x**exponent, EAGER) | {"libaf rewritten": rewritten},
    )


def product(name: str, *shapes: tuple[int, ...]) -> Workload:
    """The shapes are NumPy's, so the second is libaf's left operand."""
    return Workload(f"{name}, f32", uniform(*shapes), dict.fromkeys(EAGER, matmul))


def half(name: str, function: Function, *shapes: tuple[int, ...]) -> Workload:
    """NumPy computes in f16 one element at a time, so it is no peer."""
    calls = formula(function, ("libaf", "torch"))
    return Workload(name, uniform(*shapes, dtype=np.float16), calls, tolerance=4e-3)


def widened(*arrays: Any) -> list[Any]:
    return [evaluated(af.call("cast", each, F32)) for each in arrays]


def flags(share: float) -> Callable[[], Inputs]:
    """The first is true."""
    return lambda: [np.append(True, uniform((20_000_000,))()[0] < share)]


WORKLOADS = [
    Workload("four borders, 2000x2000 f32", uniform(SQUARE), formula(borders, EAGER), tolerance=0),
    Workload(
        "each column from a view of the last, 40000x50 f32",
        uniform((50, 40_000)),
        formula(columns, EAGER),
    ),
    # Against NumPy, this would time only ctypes.
    Workload(
        "A(i, j) += x, 20 times in 2000x2000 f32",
        uniform(SQUARE, (1,)),
        {"libaf": increments, "libaf rewritten": increments_without_views},
        summary=lambda _, __, results: [np.squeeze(results[0])[::97, ::89]],
    ),
    row_major("sum of all", lambda a: af.call("sum_all_array", a), lambda a: a.sum()),
    row_major("sums of rows", lambda a: af.call("sum", a, 1), lambda a: a.sum(1)),
    row_major("a + 1", lambda a: a + 1, lambda a: a + 1),
    row_major("matrix by a vector", lambda a, x: af.call("matmul", a, x, 0, 0), matmul, (3000,)),
    power(3, -2, lambda x: x * x * x),
    power(0.5, 0.1, lambda x: af.call("sqrt", x)),
    power(-0.5, 0.1, lambda x: af.call("rsqrt", x)),
    power(-1, 0.1, lambda x: 1 / x),
    product("512x512 by a batch of 200 of 512x4", (200, 4, 512), (512, 512)),
    product("3000x3000 by two columns", (2, 3000), (3000, 3000)),
    Workload(
        "4096x4096 f16 weights by a vector",
        centred((1, 4096), (4096, 4096), dtype=np.float16),
        {
            "libaf": matmul,
            "libaf in f32": prepared(widened, matmul),
            "torch": prepared(lambda x, weights: (weights.T.contiguous(), x[0]), matmul),
        },
        tolerance=4e-3,
    ),
    half("a*b + c, 3M f16", lambda _, a, b, c: a * b + c, LONG, LONG, LONG),
    half("sums of columns, 2000x3000 f16", lambda xp, a: xp.sum(a, -1), (3000, 2000)),
    Workload(
        "any true, decided by the first of 20M b8",
        flags(0),
        {
            "libaf": lambda a: af.call("any_true", a, 0),
            "numpy": lambda a: a.any(),
        },
        tolerance=0,
    ),
    Workload(
        "count, 20M b8",
        flags(0.5),
        {
            "libaf": lambda a: af.call("count", a, 0),
            "numpy": np.count_nonzero,
            "torch": lambda a: torch.count_nonzero(a),
        },
        tolerance=0,
    ),
    Workload(
        "sin near 100,000, 3M f32",
        lambda: [uniform(LONG)()[0] * 20_000 + 90_000],
        formula(lambda xp, x: xp.sin(x), EAGER),
    ),
    Workload(
        "lgamma from 0.1 to 20, 1M f32",
        lambda: [uniform((1_000_003,))()[0] * 19.9 + 0.1],
        {
            "libaf": lambda x: af.call("lgamma", x),
            "scipy": lambda x: special.gammaln(x),
            "torch": lambda x: x.lgamma(),
        },
    ),
]
