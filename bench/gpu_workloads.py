"""What gpu.py times on large arrays. An implementation takes its library's module first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from groups.fused import black_scholes, options, polynomial, stencil
from workload import Inputs, Workload, af, uniform

FUSED, REDUCED = 0.85, 0.80
Function = Callable[..., Any]


@dataclass
class Case(Workload):
    """It is held to a share of the copy's bandwidth, or where that is 0 to the fastest peer."""

    share: float = 0
    moved: int = 0  # the bytes that must be read and written
    compiles: bool = True  # whether to time what torch.compile makes of "torch" too


def written(ours: Function, theirs: Function, cupy: Function | None = None) -> dict[str, Function]:
    return {"libaf": ours, "torch": theirs, "cupy": cupy or theirs}


def alike(formula: Function) -> dict[str, Function]:
    return dict.fromkeys(["libaf", "torch", "cupy"], lambda _, *inputs: formula(*inputs))


def from_scipy(module: Any, name: str) -> Any:
    """CuPy's copy of a part of SciPy, or the part itself where NumPy stands in for CuPy."""
    return import_module(("cupyx." if module.__name__ == "cupy" else "") + "scipy." + name)


def price_in_libaf(_: Any, *inputs: Any) -> Any:
    names = ["sqrt", "log", "exp", "erf"]
    return black_scholes(*(partial(af.call, name) for name in names))(*inputs)


def price(peer: Any, *inputs: Any) -> Any:
    erf = (peer if peer.__name__ == "torch" else from_scipy(peer, "special")).erf
    return black_scholes(peer.sqrt, peer.log, peer.exp, erf)(*inputs)


def squared(x: Any) -> Any:
    return x * x


def signals(shape: tuple[int, int], dtype: type) -> Callable[[], Inputs]:
    def make() -> Inputs:
        real, imaginary = uniform(shape, shape, dtype=dtype)()
        return [real - 0.5 + 1j * (imaginary - 0.5)]

    return make


def cases_of(dtype: type, rows: int, columns: int) -> list[Case]:
    count, item = rows * columns, np.dtype(dtype).itemsize
    size, shape = count * item, (rows, columns)
    matrix, vectors = uniform(shape, dtype=dtype), partial(uniform, (count,), (count,), dtype=dtype)
    cases = [
        Case("a*b + c*a - b", vectors((count,)), alike(polynomial), share=FUSED, moved=4 * size),
        Case(
            "Black-Scholes",
            options(count, dtype),
            written(price_in_libaf, price),
            share=FUSED,
            moved=4 * size,
        ),
        Case(
            "broadcast add, max with 0",
            lambda: [each - 0.5 for each in uniform(shape, (columns,), dtype=dtype)()],
            written(
                lambda _, x, bias: af.call("maxof", x + bias, x.like(0), False),
                lambda _, x, bias: (x + bias).relu_(),
                lambda cupy, x, bias: cupy.maximum(x + bias, 0),
            ),
            share=FUSED,
            moved=2 * size,
        ),
        Case("five-point stencil", matrix, alike(stencil), share=FUSED, moved=2 * size),
        Case(
            "sum((a-b)^2)",
            vectors(),
            written(
                lambda _, a, b: af.call("sum", squared(a - b), 0),
                lambda _, a, b: squared(a - b).sum(),
            ),
            tolerance=2e-3,
            share=REDUCED,
            moved=2 * size,
        ),
        *(
            Case(
                f"sum along dimension {d}",
                matrix,
                written(lambda _, a, d=d: af.call("sum", a, d), lambda _, a, d=d: a.sum(1 - d)),
                share=REDUCED,
                moved=size,
            )
            for d in range(2)
        ),
        Case(
            "argmax",
            lambda: [np.random.default_rng(0).standard_normal(count).astype(dtype)],
            written(lambda _, a: af.call_many("imax", 2, a, 0)[1], lambda _, a: a.argmax()),
            tolerance=0,
            share=REDUCED,
            moved=size,
        ),
        Case(
            "transpose",
            matrix,
            written(
                lambda _, a: af.call("transpose", a, False),
                lambda _, a: a.T.contiguous(),
                lambda cupy, a: cupy.ascontiguousarray(a.T),
            ),
            tolerance=0,
        ),
        Case(
            "matmul",
            uniform(shape, (columns, rows), dtype=dtype),
            written(lambda _, a, b: af.call("matmul", b, a, 0, 0), lambda _, a, b: a @ b),
            compiles=False,
        ),
        Case(
            "batched FFT",
            signals(shape, dtype),
            written(
                lambda _, a: af.call("fft", a, 1.0, af.Dim(0)),
                lambda peer, a: peer.fft.fft(a),
            ),
            compiles=False,
        ),
        Case(
            "2-D FFT",
            signals(shape, dtype),
            written(
                lambda _, a: af.call("fft2", a, 1.0, af.Dim(0), af.Dim(0)),
                lambda peer, a: peer.fft.fft2(a),
            ),
            compiles=False,
        ),
    ]
    for case in cases:
        case.name += f", {columns}x{rows} f{8 * item}"
    return cases


def cases(small: bool) -> list[Case]:
    """Each array is several times the size of a GPU's cache. The second shape is awkward."""
    if small:
        return cases_of(np.float32, 64, 64) + cases_of(np.float64, 45, 63)
    return cases_of(np.float32, 8192, 8192) + cases_of(np.float64, 6075, 6561)
