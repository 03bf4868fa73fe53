"""Sorting, selection, scans, statistics, data movement and random numbers."""

from typing import Any

import numpy as np

from workload import Inputs, Workload, af, torch, uniform

TARGET = 1.3

AF_TOPK_MAX = 2
AF_VARIANCE_POPULATION = 2


def moments(library: str, inputs: Inputs, results: Inputs) -> Inputs:
    """Each library has its own stream, so only the distributions can agree."""
    return [np.array([results[0].mean(dtype=np.float64), results[0].std(dtype=np.float64)])]


def with_picked(library: str, inputs: Inputs, results: Inputs) -> Inputs:
    """The peers' fastest sorts are not stable, so compare what the positions pick."""
    data = inputs[0]
    positions = results[-1].astype(np.int64).reshape(*data.shape[:-1], -1)
    return [np.take_along_axis(data, positions, -1)]


def numpy_top(a: Any) -> Any:
    positions = np.argpartition(a, -10, 1)[:, -10:]
    return np.take_along_axis(positions, np.argsort(-np.take_along_axis(a, positions, 1), 1), 1)


def ordering(
    dtype: type, length: int, columns: tuple[int, int], wide: tuple[int, int]
) -> list[Workload]:
    suffix = f"f{np.dtype(dtype).itemsize * 8}"
    vector = uniform((length,), dtype=dtype)
    return [
        Workload(
            f"sort, {length} {suffix}",
            vector,
            {
                "libaf": lambda a: af.call("sort", a, 0, True),
                "numpy": np.sort,
            },
            tolerance=0,
        ),
        Workload(
            f"sort with indices, {length} {suffix}",
            vector,
            {
                "libaf": lambda a: af.call_many("sort_index", 2, a, 0, True),
                "numpy": np.argsort,
                "torch": lambda a: a.sort(),
            },
            tolerance=0,
            summary=with_picked,
        ),
        Workload(
            f"median of columns, {columns[1]}x{columns[0]} {suffix}",
            uniform(columns, dtype=dtype),
            {
                "libaf": lambda a: af.call("median", a, 0),
                "numpy": lambda a: np.median(a, 1),
                "torch": lambda a: a.median(1).values,
            },
        ),
        Workload(
            f"top 10 of columns, {wide[1]}x{wide[0]} {suffix}",
            uniform(wide, dtype=dtype),
            {
                "libaf": lambda a: af.call_many("topk", 2, a, 10, 0, AF_TOPK_MAX),
                "numpy": numpy_top,
                "torch": lambda a: a.topk(10, 1),
            },
            tolerance=0,
            summary=with_picked,
        ),
    ]


def streaming(dtype: type, shape: tuple[int, int], block: tuple[int, int, int]) -> list[Workload]:
    suffix = f"f{np.dtype(dtype).itemsize * 8}"
    size, matrix = f"{shape[1]}x{shape[0]} {suffix}", uniform(shape, dtype=dtype)
    count, picked = shape[0] * shape[1], shape[0] * 2 // 3
    generator = np.random.default_rng(0)

    def drawn(name: str, method: Any) -> Workload:
        return Workload(
            f"{'uniform' if name == 'randu' else 'normal'}, {count} {suffix}",
            uniform((1,), dtype=dtype),
            {
                "libaf": lambda like: af.call(name, (count,), like.type),
                "numpy": lambda like: method(count, dtype=dtype),
                "torch": lambda like: getattr(torch, name.rstrip("u"))(count, dtype=like.dtype),
            },
            tolerance=1e-2,
            summary=moments,
        )

    return [
        Workload(
            f"cumulative sum of columns, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("accum", a, 0),
                "numpy": lambda a: a.cumsum(1),
                "torch": lambda a: a.cumsum(1),
            },
        ),
        Workload(
            f"variance of columns, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("var_v2", a, AF_VARIANCE_POPULATION, 0),
                "numpy": lambda a: a.var(1),
                "torch": lambda a: a.var(1, correction=0),
            },
        ),
        Workload(
            f"where, {size}",
            matrix,
            {
                "libaf": lambda a: af.call("where", af.call("gt", a, a.like(0.5), False)),
                "numpy": lambda a: np.flatnonzero(a > 0.5),
                "torch": lambda a: (a.view(-1) > 0.5).nonzero(),
            },
            tolerance=0,
        ),
        Workload(
            f"gather {picked} columns, {size}",
            lambda: [*matrix(), np.random.default_rng(1).integers(0, shape[0], picked)],
            {
                "libaf": lambda a, positions: af.call("lookup", a, positions, 1),
                "numpy": lambda a, positions: a.take(positions, 0),
                "torch": lambda a, positions: a.index_select(0, positions),
            },
            tolerance=0,
        ),
        Workload(
            f"reorder, {block[2]}x{block[1]}x{block[0]} {suffix}",
            uniform(block, dtype=dtype),
            {
                "libaf": lambda a: af.call("reorder", a, 2, 0, 1, 3),
                "numpy": lambda a: a.transpose(1, 2, 0).copy(),
                "torch": lambda a: a.permute(1, 2, 0).contiguous(),
            },
            tolerance=0,
        ),
        drawn("randu", generator.random),
        drawn("randn", generator.standard_normal),
    ]


# Columns of medians have odd lengths, because PyTorch does not average the middle two. Its sort
# always makes indices too, so it is no peer for the plain one.
WORKLOADS = [
    *ordering(np.float32, 1 << 22, (3000, 1001), (3000, 3000)),
    *streaming(np.float32, (3000, 5000), (200, 250, 300)),
    *ordering(np.float64, 2_000_003, (701, 2503), (2003, 2503)),
    *streaming(np.float64, (2503, 3001), (191, 199, 197)),
]
