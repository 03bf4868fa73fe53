"""Dense factorisations and solves, integer products, and sparse conjugate gradients.

libaf sees each matrix transposed. The peers get the view `.mT`, which is the same matrix in the
column-major order that their LAPACK wants.
"""

import ctypes
from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af, centred, integers, prepared, torch, uniform

TARGET = 1.0

linalg = Lazy("scipy.linalg")
sparse = Lazy("scipy.sparse")

CG_STEPS = 50
CSR, UPPER = 1, 32


def system(a_shape: tuple[int, ...], columns: int, dtype: type) -> Callable[[], Inputs]:
    """A well-conditioned matrix whose rows need swapping, and a right-hand side."""

    def make() -> Inputs:
        a, b = uniform(a_shape, (*a_shape[:-1], columns), dtype=dtype)()
        rows, side = a_shape[-2:]
        a += np.sqrt(rows) * np.eye(rows, side)[::-1] - 0.5
        return [np.ascontiguousarray(a.mT), np.ascontiguousarray(b.mT)]

    return make


def definite(shape: tuple[int, ...], dtype: type) -> Callable[[], Inputs]:
    def make() -> Inputs:
        (a,), side = uniform(shape)(), shape[-1]
        return [(a + a.mT - 1 + 2 * np.sqrt(side) * np.eye(side)).astype(dtype)]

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
    kind = np.dtype(dtype)
    return f"{name}, {batch}{shape[-2]}x{shape[-1]} {kind.kind}{np.finfo(kind).bits}"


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


def solve_corner(side: int, margin: int, dtype: type) -> Workload:
    """A triangular system that is a view of a larger one."""
    corner = slice(side), slice(side)

    def inputs() -> Inputs:
        return definite((side + margin,) * 2, dtype)() + uniform((64, side), dtype=dtype)()

    return Workload(
        title("triangular solve of a view", (side, side), dtype),
        inputs,
        {
            "libaf": lambda a, b: af.call("solve", a[corner], b, UPPER),
            "scipy": lambda a, b: linalg.solve_triangular(a[corner].mT, b.mT, check_finite=False),
            "torch": lambda a, b: torch.linalg.solve_triangular(a[corner].mT, b.mT, upper=True),
        },
        summary=turned_back,
    )


def pseudo_inverse(shape: tuple[int, int], dtype: type) -> Workload:
    return Workload(
        title("pseudo-inverse", shape, dtype),
        system(shape, 1, dtype),
        {
            "libaf": lambda a, _: af.call("pinverse", a, 1e-9, 0),
            "numpy": lambda a, _: np.linalg.pinv(a.mT),
            "torch": lambda a, _: torch.linalg.pinv(a.mT),
        },
        summary=turned_back,
    )


def inverse(shape: tuple[int, ...], dtype: type) -> Workload:
    return Workload(
        title("inverse", shape, dtype),
        system(shape, 1, dtype),
        {
            "libaf": lambda a, _: af.call("inverse", a, 0),
            "scipy": lambda a, _: linalg.inv(a.mT, check_finite=False),
            "numpy": lambda a, _: np.linalg.inv(a.mT),
            "torch": lambda a, _: torch.linalg.inv(a.mT),
        },
        summary=turned_back,
    )


def cholesky(shape: tuple[int, ...], dtype: type) -> Workload:
    return Workload(
        title("Cholesky", shape, dtype),
        definite(shape, dtype),
        {
            "libaf": lambda a: af.call("cholesky", ctypes.byref(ctypes.c_int()), a, False),
            "scipy": lambda a: linalg.cholesky(a.mT, lower=True, check_finite=False),
            "numpy": lambda a: np.linalg.cholesky(a.mT),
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


def svd(shape: tuple[int, ...], dtype: type) -> Workload:
    return Workload(
        title("SVD", shape, dtype),
        uniform(shape, dtype=dtype),
        {
            "libaf": lambda a: af.call_many("svd", 3, a),
            "numpy": lambda a: np.linalg.svd(a.mT),
            "torch": lambda a: torch.linalg.svd(a.mT),
        },
        summary=magnitudes(1),
    )


def eigh(shape: tuple[int, ...], dtype: type) -> Workload:
    return Workload(
        title("eigh", shape, dtype),
        definite(shape, dtype),
        {
            "libaf": lambda a: af.call_many("afx_eigh", 2, a, 0),
            "numpy": lambda a: np.linalg.eigh(a.mT),
            "torch": lambda a: torch.linalg.eigh(a.mT),
        },
        summary=magnitudes(0),
    )


def eig(shape: tuple[int, ...], dtype: type) -> Workload:
    def spectrum(library: str, inputs: Inputs, results: Inputs) -> Inputs:
        return [np.sort(np.abs(np.squeeze(results[0])))]

    return Workload(
        title("eig", shape, dtype),
        centred(shape, dtype=dtype),
        {
            "libaf": lambda a: af.call_many("afx_eig", 2, a, 0),
            "numpy": lambda a: np.linalg.eig(a.mT),
            "torch": lambda a: torch.linalg.eig(a.mT),
        },
        tolerance=1e-3,
        summary=spectrum,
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
        a = af.call("create_sparse_array", n, n, values, offsets, columns, CSR)
        return conjugate_gradients(
            lambda v: af.call("matmul", a, v, 0, 0), lambda u, v: af.call("dot", u, v, 0, 0), b
        )

    return run


def solve_with_scipy(values: Any, offsets: Any, columns: Any, b: Any) -> Any:
    a = sparse.csr_array((values, columns, offsets))
    return sparse.linalg.cg(a, b, rtol=0, maxiter=CG_STEPS)[0]


def torch_matrix(values: Any, offsets: Any, columns: Any) -> Any:
    side = len(offsets) - 1
    return torch.sparse_csr_tensor(offsets, columns, values, (side, side), check_invariants=False)


def solve_with_torch(values: Any, offsets: Any, columns: Any, b: Any) -> Any:
    a = torch_matrix(values, offsets, columns)
    x, residual, direction, size = torch.zeros_like(b), b.clone(), b.clone(), float(b @ b)
    for _ in range(CG_STEPS):
        image = a @ direction
        step = size / float(direction @ image)
        x.add_(direction, alpha=step)
        residual.sub_(image, alpha=step)
        previous, size = size, float(residual @ residual)
        torch.add(residual, direction, alpha=size / previous, out=direction)
    return x


def sparse_solve(side: int, dtype: type) -> Workload:
    bits = np.dtype(dtype).itemsize * 8
    return Workload(
        f"sparse conjugate gradients, {CG_STEPS} steps, {side * side} unknowns f{bits}",
        poisson(side, dtype),
        {"libaf": solve_with_libaf(side), "scipy": solve_with_scipy, "torch": solve_with_torch},
        tolerance=1e-3,
    )


def sparse_product(side: int, per_row: int, width: int, transposed: bool, dtype: type) -> Workload:
    """Entries at random places. Each library makes its matrix once, and has its own layout."""

    def inputs() -> Inputs:
        values, dense = uniform((side * per_row,), (width, side), dtype=dtype)()
        (columns,) = integers((side, per_row), dtype=np.int32, below=side)()
        offsets = np.arange(side + 1, dtype=np.int32) * per_row
        return [values, offsets, np.sort(columns).ravel(), dense, np.ascontiguousarray(dense.T)]

    def for_libaf(values: Any, offsets: Any, columns: Any, dense: Any, _: Any) -> Any:
        n = af.Dim(side)
        return af.call("create_sparse_array", n, n, values, offsets, columns, CSR), dense

    def for_scipy(values: Any, offsets: Any, columns: Any, _: Any, dense: Any) -> Any:
        matrix = sparse.csr_array((values, columns, offsets), shape=(side, side))
        return matrix.T if transposed else matrix, dense

    def for_torch(values: Any, offsets: Any, columns: Any, _: Any, dense: Any) -> Any:
        matrix = torch_matrix(values, offsets, columns)
        return matrix.t() if transposed else matrix, dense

    name = "transposed " * transposed + f"sparse product, {per_row} entries a row, by"
    return Workload(
        title(name, (side, width), dtype).replace("by,", "by"),
        inputs,
        {
            "libaf": prepared(for_libaf, lambda a, b: af.call("matmul", a, b, int(transposed), 0)),
            "scipy": prepared(for_scipy, matmul),
            "torch": prepared(for_torch, matmul),
        },
        summary=turned_back,
    )


def small_integers() -> Inputs:
    return [(each * 2000 - 1000).astype(np.int32) for each in uniform((500, 500), (500, 500))()]


WORKLOADS = [
    square_solve((1536, 1536), 8, np.float32),
    square_solve((1201, 1201), 8, np.float64),
    square_solve((500, 500), 4, np.complex128),
    square_solve((100, 100), 1, np.float64),
    square_solve((10, 10), 1, np.float64),
    square_solve((10000, 8, 8), 1, np.float32),
    square_solve((601, 45, 45), 1, np.float64),
    least_squares((4096, 256), np.float32),
    least_squares((100_003, 20), np.float64),
    least_squares((100, 5003), np.float64),
    solve_corner(1001, 99, np.float64),
    pseudo_inverse((5003, 60), np.float64),
    inverse((512, 512), np.float32),
    inverse((100_000, 4, 4), np.float64),
    cholesky((1201, 1201), np.float64),
    cholesky((10_000, 6, 6), np.float32),
    qr(512, np.float32),
    svd((451, 451), np.float64),
    svd((5000, 3, 3), np.float32),
    eigh((512, 512), np.float32),
    eigh((50, 50), np.float64),
    eig((300, 300), np.float64),
    eig((200, 200), np.complex64),
    eig((50, 50), np.float64),
    eig((1000, 6, 6), np.float64),
    sparse_solve(451, np.float64),
    sparse_product(100_003, 20, 16, False, np.float32),
    sparse_product(200_003, 10, 1, True, np.float64),
    Workload(
        "integer matmul, 500x500 s32",
        small_integers,
        {
            "libaf": lambda a, b: af.call("matmul", b, a, 0, 0),
            "numpy": matmul,
            "torch": matmul,
            "numpy through f64": lambda a, b: (a.astype(float) @ b.astype(float)).astype(a.dtype),
        },
        tolerance=0,
    ),
]
