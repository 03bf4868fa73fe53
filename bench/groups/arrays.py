"""Sorting, selection, scans, statistics, data movement and random numbers."""

import ctypes
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from workload import Inputs, Workload, af, torch, uniform

TARGET = 2.0

AF_BINARY = {"add": 0, "max": 3}
AF_TOPK_MAX = 2
AF_VARIANCE_POPULATION = 2

Shape = tuple[int, ...]
f32, f64, s32, u8 = np.float32, np.float64, np.int32, np.uint8


def label(shape: Shape, dtype: type) -> str:
    kind = np.dtype(dtype).kind.replace("i", "s")
    return f"{'x'.join(map(str, shape[::-1]))} {kind}{np.dtype(dtype).itemsize * 8}"


def numbers(shape: Shape, dtype: type) -> Callable[[], Inputs]:
    """Floats from 0 to 1, or integers up to their type's greatest."""
    if np.issubdtype(dtype, np.floating):
        return uniform(shape, dtype=dtype)
    return lambda: [np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype)]


def on(name: str, shape: Shape, dtype: type, calls: dict[str, Any], **options: Any) -> Workload:
    return Workload(f"{name}, {label(shape, dtype)}", numbers(shape, dtype), calls, **options)


def moments(library: str, inputs: Inputs, results: Inputs) -> Inputs:
    """Each library has its own stream, so only the distributions can agree."""
    return [np.array([results[0].mean(dtype=f64), results[0].std(dtype=f64)])]


def with_picked(library: str, inputs: Inputs, results: Inputs) -> Inputs:
    """The peers' fastest sorts are not stable, so compare what the positions pick."""
    data = inputs[0]
    positions = results[-1].astype(np.int64).reshape(*data.shape[:-1], -1)
    return [np.take_along_axis(data, positions, -1)]


def numpy_top(a: Any) -> Any:
    positions = np.argpartition(a, -10, 1)[:, -10:]
    return np.take_along_axis(positions, np.argsort(-np.take_along_axis(a, positions, 1), 1), 1)


# PyTorch's sort always makes indices too, so it is no peer for the plain one.
SORT = {"libaf": lambda a: af.call("sort", a, 0, True), "numpy": np.sort}
SORT_BYTES = SORT | {"numpy": lambda a: np.sort(a, kind="stable")}  # which is a radix sort
SORT_INDEX = {
    "libaf": lambda a: af.call_many("sort_index", 2, a, 0, True),
    "numpy": np.argsort,
    "torch": lambda a: a.sort(),
}
UNIQUE = {"libaf": lambda a: af.call("set_unique", a, False), "numpy": np.unique}
# For odd lengths, because PyTorch does not average the middle two. NumPy's own median also
# selects the greatest, to find NaN, and so misses its vectorised selection.
MEDIAN = {
    "libaf": lambda a: af.call("median", a, 0),
    "numpy": lambda a: np.partition(a, middle := a.shape[1] // 2, 1)[:, middle],
    "torch": lambda a: a.median(1).values,
}
TOP = {
    "libaf": lambda a: af.call_many("topk", 2, a, 10, 0, AF_TOPK_MAX),
    "numpy": numpy_top,
    "torch": lambda a: a.topk(10, 1),
}
WHERE = {
    "libaf": lambda a: af.call("where", af.call("gt", a, a.like(0.5), False)),
    "numpy": lambda a: np.flatnonzero(a > 0.5),
    "torch": lambda a: (a.view(-1) > 0.5).nonzero(),
}
REORDER = {
    "libaf": lambda a: af.call("reorder", a, 2, 0, 1, 3),
    "numpy": lambda a: a.transpose(1, 2, 0).copy(),
    "torch": lambda a: a.permute(1, 2, 0).contiguous(),
}
SHIFT = {
    "libaf": lambda a: af.call("shift", a, 37, 11, 0, 0),
    "numpy": lambda a: np.roll(a, (11, 37), (0, 1)),
    "torch": lambda a: a.roll((11, 37), (0, 1)),
}


def cumulative_sum(dim: int) -> dict[str, Any]:
    return {
        "libaf": lambda a: af.call("accum", a, dim),
        "numpy": lambda a: a.cumsum(-1 - dim, a.dtype),
        "torch": lambda a: a.cumsum(-1 - dim, dtype=a.dtype),
    }


def variance(dim: int, margin: int = 0) -> dict[str, Any]:
    """With a margin, of a view that leaves out so many rows and columns."""

    def inner(a: Any) -> Any:
        return a[margin:, margin:] if margin else a

    def two_passes(a: Any) -> Any:
        deviations = inner(a) - inner(a).mean(-1 - dim, keepdim=True)
        return deviations.square_().mean(-1 - dim)

    return {
        "libaf": lambda a: af.call("var_v2", inner(a), AF_VARIANCE_POPULATION, dim),
        "numpy": lambda a: inner(a).var(-1 - dim),
        "torch": lambda a: inner(a).var(-1 - dim, correction=0),
        "torch in two passes": two_passes,
    }


def gather(name: str, shape: Shape, dtype: type, count: int) -> Workload:
    """Along the last dimension."""
    return Workload(
        f"gather {count} {name}, {label(shape, dtype)}",
        lambda: [*numbers(shape, dtype)(), np.random.default_rng(1).integers(0, shape[0], count)],
        {
            "libaf": lambda a, positions: af.call("lookup", a, positions, len(shape) - 1),
            "numpy": lambda a, positions: a.take(positions, 0),
            "torch": lambda a, positions: a.index_select(0, positions),
        },
        tolerance=0,
    )


def scatter(op: str, shape: Shape, dtype: type, count: int) -> Workload:
    """Along the last dimension, into a new array."""

    def inputs() -> Inputs:
        positions = np.random.default_rng(1).integers(0, shape[0], count)
        return [*uniform(shape, (count, *shape[1:]), dtype=dtype)(), positions]

    def in_numpy(a: Any, values: Any, positions: Any) -> Any:
        (np.add if op == "add" else np.maximum).at(a := a.copy(), positions, values)
        return a

    def in_torch(a: Any, values: Any, positions: Any) -> Any:
        if op == "add":
            return a.index_add(0, positions, values)
        return a.scatter_reduce(0, positions, values, "amax")

    def in_libaf(a: Any, values: Any, positions: Any) -> Any:
        return af.call("afx_scatter", a, positions, values, len(shape) - 1, AF_BINARY[op])

    calls: dict[str, Any] = {"libaf": in_libaf, "numpy": in_numpy, "torch": in_torch}
    return Workload(f"scatter {count} by {op}, {label(shape, dtype)}", inputs, calls)


def search(length: int, dtype: type, count: int, in_order: bool = False) -> Workload:
    def inputs() -> Inputs:
        table, values = uniform((length,), (count,), dtype=dtype)()
        return [np.sort(table), np.sort(values) if in_order else values]

    return Workload(
        f"search for {count}{' in order' if in_order else ''}, {label((length,), dtype)}",
        inputs,
        {
            "libaf": lambda table, values: af.call("afx_search_sorted", table, values, 0),
            "numpy": np.searchsorted,
            "torch": lambda table, values: torch.searchsorted(table, values),
        },
        tolerance=0,
    )


def quantiles(*q: float) -> dict[str, Any]:
    """Of each column."""
    fractions = (ctypes.c_double * len(q))(*q)
    return {
        "libaf": lambda a: af.call("afx_quantile", a, len(q), fractions, 0, 0, 0),
        "numpy": lambda a: np.quantile(a, q, -1).T,
        "torch": lambda a: a.quantile(torch.tensor(q, dtype=a.dtype), -1).movedim(0, -1),
    }


def drawn(name: str, count: int, dtype: type, draws: int = 1) -> Workload:
    """Each run has a new seed, so that it cannot profit from what the last one prepared."""
    generator = np.random.Generator(np.random.SFC64(0))  # NumPy's fastest
    normal, seeds = name == "normal", itertools.count()
    method: Any = generator.standard_normal if normal else generator.random

    def last_of(draw: Callable[[], Any]) -> Any:
        for _ in range(draws - 1):
            draw()
        return draw()

    def in_libaf(like: Any) -> Any:
        af.run("set_seed", ctypes.c_ulonglong(next(seeds)))
        kind = like.type
        return last_of(lambda: af.call("randn" if normal else "randu", (count,), kind))

    def in_torch(like: Any) -> Any:
        return last_of(lambda: (torch.randn if normal else torch.rand)(count, dtype=like.dtype))

    return Workload(
        f"{name}, {f'{draws} times ' if draws > 1 else ''}{label((count,), dtype)}",
        numbers((1,), dtype),
        {
            "libaf": in_libaf,
            "numpy": lambda like: last_of(lambda: method(count, dtype=dtype)),
            "torch": in_torch,
        },
        tolerance=max(1e-2, 8 / count**0.5),
        summary=moments,
    )


WORKLOADS = [
    on("sort", (1 << 22,), f32, SORT, tolerance=0),
    on("sort", (2_000_003,), f64, SORT, tolerance=0),
    on("sort", (3001,), s32, SORT, tolerance=0),
    on("sort", (1_000_003,), u8, SORT_BYTES, tolerance=0),
    on("sort columns", (200_003, 9), f32, SORT, tolerance=0),
    on("sort with indices", (1 << 22,), f32, SORT_INDEX, tolerance=0, summary=with_picked),
    on("sort with indices", (701, 1003), f64, SORT_INDEX, tolerance=0, summary=with_picked),
    on("unique", (1_000_003,), f32, UNIQUE, tolerance=0),
    on("median of columns", (3000, 1001), f32, MEDIAN),
    on("median of columns", (1, 4_000_001), f64, MEDIAN),
    on("quartiles", (2_000_003,), f64, quantiles(0.25, 0.5, 0.75)),
    on("percentiles", (1_000_003,), f32, quantiles(*np.linspace(0, 1, 101))),
    on("95th percentile of columns", (2000, 1001), f32, quantiles(0.95)),
    search(1000, f32, 1_000_000),
    search(2_000_003, f64, 500_000),
    search(100_003, f64, 1_000_000, in_order=True),
    on("top 10 of columns", (3000, 3000), f32, TOP, tolerance=0, summary=with_picked),
    on("cumulative sum of columns", (3000, 5000), f32, cumulative_sum(0)),
    on("cumulative sum", (5_000_011,), f64, cumulative_sum(0)),
    on("cumulative sum of rows", (700_001, 3), f64, cumulative_sum(1)),
    on("variance of columns", (3000, 5000), f32, variance(0)),
    on("variance of a view's rows", (2503, 3001), f64, variance(1, margin=5)),
    on("where", (3000, 5000), f32, WHERE, tolerance=0),
    gather("columns", (3000, 5000), f32, 2000),
    gather("columns", (1_000_003, 3), f64, 500_000),
    gather("elements", (1_000_003,), s32, 2_000_000),
    scatter("add", (1000,), f64, 2_000_000),
    scatter("max", (50_000,), f32, 1_000_000),
    scatter("add", (4_000_037,), f32, 1_000_000),
    scatter("add", (10_007, 64), f32, 50_000),
    on("reorder", (200, 250, 300), f32, REORDER, tolerance=0),
    on("shift", (1080, 1920), u8, SHIFT, tolerance=0),
    drawn("uniform", 15_000_000, f32),
    drawn("uniform", 10_007, f64, draws=50),
    drawn("normal", 15_000_000, f32),
    drawn("normal", 3_000_017, f64),
    drawn("normal", 100_003, f32, draws=50),
]
