"""What gpu.py times beyond the streaming calls: those that need a GPU algorithm of their own."""

import ctypes
import math
from operator import matmul
from typing import Any

import numpy as np

from contest import library_of
from gpu_workloads import Case, Function, from_scipy, written
from groups import arrays, image, linalg, signal
from workload import Inputs, Workload, af, centred, integers, prepared, uniform

AF_RANDOM_ENGINE_MERSENNE = 300
f32 = np.float32
Shape = tuple[int, ...]


def adopted(workload: Workload, cupy: Function | None = None, compiles: bool = False) -> Case:
    """One of the processor's workloads, with CuPy in the place of its other peers."""

    def ignoring_module(function: Function) -> Function:
        return lambda _, *inputs: function(*inputs)

    implementations = {
        name: ignoring_module(function)
        for name, function in workload.implementations.items()
        if library_of(name) in ("libaf", "torch")
    }
    if cupy:
        implementations["cupy"] = cupy
    name, inputs, tolerance = workload.name, workload.inputs, workload.tolerance
    return Case(name, inputs, implementations, tolerance, workload.summary, compiles=compiles)


def turned(a: Any) -> Any:
    return a.swapaxes(-1, -2)


def batches(count: int) -> list[Case]:
    tiny, small = (count, 3, 3), (count, 32, 32)
    return [
        adopted(linalg.svd(tiny, f32), lambda xp, a: tuple(xp.linalg.svd(turned(a)))),
        adopted(linalg.eigh(tiny, f32)),
        adopted(
            linalg.square_solve(small, 1, f32),
            lambda xp, a, b: xp.linalg.solve(turned(a), turned(b)),
        ),
        adopted(linalg.cholesky(small, f32), lambda xp, a: xp.linalg.cholesky(turned(a))),
        adopted(linalg.inverse(small, f32), lambda xp, a, _: xp.linalg.inv(turned(a))),
        product("matmul along dimension 3", (count, 1, 32, 32), f32, 1e-4),
        Case(
            f"transpose, {100 * count} of 4x4 f32",
            uniform((100 * count, 4, 4)),
            written(
                lambda _, a: af.call("transpose", a, False),
                lambda _, a: a.mT.contiguous(),
                lambda xp, a: xp.ascontiguousarray(turned(a)),
            ),
            tolerance=0,
        ),
    ]


def product(name: str, shape: Shape, dtype: type, tolerance: float) -> Case:
    return Case(
        f"{name}, {arrays.label(shape, dtype)}",
        centred(shape, shape, dtype=dtype),
        written(lambda _, a, b: a @ b, lambda _, a, b: a @ b),
        tolerance=tolerance,
        compiles=False,
    )


def transposed_sparse_product(side: int) -> Case:
    def prepare(xp: Any, values: Any, offsets: Any, columns: Any, _: Any, dense: Any) -> Any:
        matrix = from_scipy(xp, "sparse").csr_matrix((values, columns, offsets), (side, side))
        return matrix.T, dense[:, 0]

    return adopted(linalg.sparse_product(side, 32, 1, True, f32), prepared(prepare, matmul))


def histogram(count: int, bins: int) -> Case:
    """No value lies on an edge."""
    return Case(
        f"histogram in {bins} bins, {count} f32",
        lambda: [integers((count,), dtype=f32, below=bins)()[0] + 0.5],
        written(
            lambda _, a: af.call("histogram", a, bins, 0.0, float(bins)),
            lambda torch, a: torch.histc(a, bins, 0, bins),
            lambda xp, a: xp.histogram(a, bins, (0, bins))[0],
        ),
        tolerance=0,
        compiles=False,
    )


def drawn(count: int, normal: bool) -> Case:
    """Normal numbers, or uniform ones by the Mersenne twister. The peers use their defaults."""

    def twister(*_: Any) -> Any:
        engine, seed = ctypes.c_void_p(), ctypes.c_ulonglong(1)
        af.run("create_random_engine", ctypes.byref(engine), AF_RANDOM_ENGINE_MERSENNE, seed)
        return [engine]

    def in_libaf(*_: Any) -> Any:
        return af.call("randn", (count,), 0)

    by_twister = prepared(twister, lambda engine: af.call("random_uniform", (count,), 0, engine))
    method = "standard_normal" if normal else "random"
    return Case(
        f"{'normal' if normal else 'Mersenne'} numbers, {count} f32",
        uniform((1,)),
        written(
            in_libaf if normal else by_twister,
            lambda torch, a: (torch.randn if normal else torch.rand)(count, device=a.device),
            prepared(
                lambda xp, _: [getattr(xp.random.default_rng(0), method)],
                lambda draw: draw(count, dtype=f32),
            ),
        ),
        tolerance=max(1e-2, 8 / math.sqrt(count)),
        summary=arrays.moments,
        compiles=False,
    )


def lines(side: int) -> list[Case]:
    count = side * side
    vector, square, short = (count,), (side, side), (count // 4, 4)

    def recursion() -> Inputs:
        b, a = np.array([0.2, 0.3, 0.1], f32), np.array([1, -0.9, 0.3], f32)
        return [b, a, *centred(vector, dtype=f32)()]

    def where(xp: Any, a: Any) -> Any:
        return xp.flatnonzero(a > 0.5)

    median = {
        "libaf": lambda a: af.call("median", a, 0),
        "torch": lambda a: a.sort(1).values[:, 1:3].mean(1),
    }
    sort = {"libaf": arrays.SORT["libaf"], "torch": lambda a: a.sort().values}
    top = {
        "libaf": lambda a: af.call_many("topk", 2, a, 10, 0, arrays.AF_TOPK_MAX)[0],
        "torch": lambda a: a.topk(10, 1).values,
    }
    return [
        histogram(count, 256),
        histogram(count, 65536),
        adopted(arrays.on("sort", vector, f32, sort, tolerance=0), lambda xp, a: xp.sort(a)),
        adopted(arrays.on("medians", short, f32, median), lambda xp, a: xp.median(a, 1), True),
        adopted(arrays.on("top 10 of columns", square, f32, top, tolerance=0)),
        adopted(
            arrays.on("cumulative sum", vector, f32, arrays.cumulative_sum(0), tolerance=1e-3),
            lambda _, a: a.cumsum(),
            True,
        ),
        adopted(arrays.on("where", vector, f32, arrays.WHERE, tolerance=0), where),
        Case(
            f"IIR filter of order 2, {count} f32",
            recursion,
            {
                "libaf": lambda _, b, a, x: af.call("iir", b, a, x),
                "cupy": lambda xp, b, a, x: from_scipy(xp, "signal").lfilter(b, a, x),
            },
        ),
        drawn(count, normal=True),
        drawn(count, normal=False),
    ]


def median_filter(window: int, shape: Shape) -> Case:
    return adopted(
        image.median(window, shape, f32),
        lambda xp, a: from_scipy(xp, "ndimage").median_filter(a, window),
    )


def images(side: int) -> list[Case]:
    square, half = (side, side), (side // 2, side // 2)
    convolution = adopted(
        signal.filter_image(5, square, f32),
        lambda xp, a, k: from_scipy(xp, "ndimage").convolve(a, k, mode="constant"),
        True,
    )
    convolution.implementations["torch"] = lambda torch, a, k: torch.conv2d(
        a[None, None], k.flip(0, 1)[None, None], padding=2
    )
    convolution.tolerance = 5e-3  # cuDNN rounds to TF32
    return [
        median_filter(7, half),
        median_filter(15, half),
        convolution,
        adopted(
            image.regions(square),
            lambda xp, a: from_scipy(xp, "ndimage").label(a, np.ones((3, 3)))[0],
        ),
        adopted(image.canny(square)),  # neither peer has it
        adopted(image.neighbours(side, side, 64, f32)),
    ]


def cases(small: bool) -> list[Case]:
    side = 64 if small else 4096
    layer = adopted(signal.layer(3, 1, (2, 4, 9, 9) if small else (32, 64, 56, 56), 64, f32))
    layer.tolerance = 5e-3
    return [
        *batches(10 if small else 10_000),
        product("matmul", (2 * side, 2 * side), np.float16, 1e-2),
        transposed_sparse_product(side * side // 16),
        layer,
        *lines(side),
        *images(side),
    ]
