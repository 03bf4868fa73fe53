"""Dense factorisations and solves, integer products, and sparse conjugate gradients.

libaf sees each matrix transposed. The peers get the view `.mT`, which is the same matrix in the
column-major order that their LAPACK wants.
"""

import ctypes
from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af, torch, uniform

TARGET = 1.0

linalg = Lazy("scipy.linalg")
sparse = Lazy("scipy.sparse")

CG_STEPS = 50


def system(a_shape: tuple[int, ...], columns: int, dtype: type) -> Callable[[], Inputs]:
    """A well-conditioned matrix whose rows need swapping, and a right-hand side."""

    def make() -> Inputs:
        a, b = uniform(a_shape, (*a_shape[:-1], columns), dtype=dtype)()
        rows, side = a_shape[-2:]
        a += np.sqrt(rows) * np.eye(rows, side)[::-1] - 0.5
        return [np.ascontiguousarray(a.mT), np.ascontiguousarray(b.mT)]

    return make


def definite(side: int, dtype: type) -> Callable[[], Inputs]:
    def make() -> Inputs:
        (a,) = uniform((side, side))()
        return [(a + a.T - 1 + 2 * np.sqrt(side) * np.eye(side)).astype(dtype)]

    return make


def turned_back(library: str, inputs: Inputs, results: Inputs) -> Inputs:
    return [results[0].mT if library == "libaf" else results[0]]


def magnitudes(position: int, diagonal: bool = False) -> Callable[[str, Inputs, Inputs], Inputs]:
    """Compares one result, or its diagonal, since the others are unique only up to signs."""

    def summary(library: str, inputs: Inputs, results: Inputs) -> Inputs:
        result = np.squeeze(results[position])
        return [np.abs(np.diagonal(result) if diagonal else result)]

    return summary


def solve(a: Any, b: Any) -> Any:
    return af.call("solve", a, b, 0)


def title(name: str, shape: tuple[int, ...], dtype: type) -> str:
    batch = f"{shape[0]} of " if len(shape) > 2 else ""
    return f"{name}, {batch}{shape[-2]}x{shape[-1]} f{np.dtype(dtype).itemsize * 8}"


def square_solve(shape: tuple[int, ...], columns: int, dtype: type) -> Workload:
    return Workload(
        title("solve", shape, dtype),
        system(shape, columns, dtype),
        {
            "libaf": solve,
            "numpy": lambda a, b: np.linalg.solve(a.mT, b.mT),
            "torch": lambda a, b: torch.linalg.solve(a.mT, b.mT),
        },
        summary=turned_back,
    )


def least_squares(shape: tuple[int, int], dtype: type) -> Workload:
    return Workload(
        title("least squares", shape, dtype),
        system(shape, 4, dtype),
        {
            "libaf": solve,
            "scipy": lambda a, b: linalg.lstsq(a.mT, b.mT, check_finite=False)[0],
            "torch": lambda a, b: torch.linalg.lstsq(a.mT, b.mT, driver="gels")[0],
        },
        summary=turned_back,
    )


def inverse(side: int, dtype: type) -> Workload:
    return Workload(
        title("inverse", (side, side), dtype),
        system((side, side), 1, dtype),
        {
            "libaf": lambda a, _: af.call("inverse", a, 0),
            "scipy": lambda a, _: linalg.inv(a.mT, check_finite=False),
            "torch": lambda a, _: torch.linalg.inv(a.mT),
        },
        summary=turned_back,
    )


def cholesky(side: int, dtype: type) -> Workload:
    return Workload(
        title("Cholesky", (side, side), dtype),
        definite(side, dtype),
        {
            "libaf": lambda a: af.call("cholesky", ctypes.byref(ctypes.c_int()), a, False),
            "scipy": lambda a: linalg.cholesky(a.mT, lower=True, check_finite=False),
            "torch": lambda a: torch.linalg.cholesky(a.mT),
        },
        summary=turned_back,
    )


def qr(side: int, dtype: type) -> Workload:
    return Workload(
        title("QR", (side, side), dtype),
        system((side, side), 1, dtype),
        {
            "libaf": lambda a, _: af.call_many("qr", 3, a),
            "scipy": lambda a, _: linalg.qr(a.mT, check_finite=False),
            "torch": lambda a, _: torch.linalg.qr(a.mT),
        },
        summary=magnitudes(1, diagonal=True),
    )


def svd(side: int, dtype: type) -> Workload:
    return Workload(
        title("SVD", (side, side), dtype),
        uniform((side, side), dtype=dtype),
        {
            "libaf": lambda a: af.call_many("svd", 3, a),
            "scipy": lambda a: linalg.svd(a.mT, check_finite=False),
            "torch": lambda a: torch.linalg.svd(a.mT),
        },
        summary=magnitudes(1),
    )


def eigh(side: int, dtype: type) -> Workload:
    return Workload(
        title("eigh", (side, side), dtype),
        definite(side, dtype),
        {
            "libaf": lambda a: af.call_many("afx_eigh", 2, a, 0),
            "scipy": lambda a: linalg.eigh(a.mT, driver="evd", check_finite=False),
            "torch": lambda a: torch.linalg.eigh(a.mT),
        },
        summary=magnitudes(0),
    )


def poisson(side: int, dtype: type) -> Callable[[], Inputs]:
    """The five-point Laplacian on a square grid, as CSR parts, and a right-hand side."""

    def make() -> Inputs:
        line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
        a = sparse.kronsum(line, line, format="csr")
        indices = [a.indptr.astype(np.int32), a.indices.astype(np.int32)]
        return [a.data.astype(dtype), *indices, *uniform((side * side,), dtype=dtype)()]

    return make


def conjugate_gradients(apply: Callable[[Any], Any], dot: Callable[[Any, Any], Any], b: Any) -> Any:
    x, residual, direction, size = b * 0.0, b, b, dot(b, b)
    for _ in range(CG_STEPS):
        image = apply(direction)
        step = size / dot(direction, image)
        x, residual = x + direction * step, residual - image * step
        previous, size = size, dot(residual, residual)
        direction = residual + direction * (size / previous)
    return x


def solve_with_libaf(side: int) -> Callable[..., Any]:
    def run(values: Any, offsets: Any, columns: Any, b: Any) -> Any:
        n = af.Dim(side * side)
        a = af.call("create_sparse_array", n, n, values, offsets, columns, 1)
        return conjugate_gradients(
            lambda v: af.call("matmul", a, v, 0, 0), lambda u, v: af.call("dot", u, v, 0, 0), b
        )

    return run


def solve_with_scipy(values: Any, offsets: Any, columns: Any, b: Any) -> Any:
    a = sparse.csr_array((values, columns, offsets))
    return sparse.linalg.cg(a, b, rtol=0, maxiter=CG_STEPS)[0]


def sparse_solve(side: int, dtype: type) -> Workload:
    return Workload(
        f"sparse conjugate gradients, {CG_STEPS} steps, {side * side} unknowns f{np.dtype(dtype).itemsize * 8}",
        poisson(side, dtype),
        {"libaf": solve_with_libaf(side), "scipy": solve_with_scipy},
        tolerance=1e-3,
    )


def small_integers() -> Inputs:
    return [(each * 2000 - 1000).astype(np.int32) for each in uniform((500, 500), (500, 500))()]


WORKLOADS = [
    square_solve((1536, 1536), 8, np.float32),
    square_solve((1201, 1201), 8, np.float64),
    square_solve((100, 100), 1, np.float64),
    square_solve((10000, 8, 8), 1, np.float32),
    square_solve((601, 45, 45), 1, np.float64),
    least_squares((4096, 256), np.float32),
    least_squares((100_003, 20), np.float64),
    inverse(512, np.float32),
    cholesky(1201, np.float64),
    qr(512, np.float32),
    svd(451, np.float64),
    eigh(512, np.float32),
    sparse_solve(451, np.float64),
    Workload(
        "integer matmul, 500x500 s32",
        small_integers,
        {"libaf": lambda a, b: af.call("matmul", b, a, 0, 0), "numpy": matmul, "torch": matmul},
        tolerance=0,
    ),
]
