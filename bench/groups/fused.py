"""Chains of element-wise operations, which libaf runs as one pass."""

from collections.abc import Callable
from typing import Any

import numpy as np

from formula import COMPILERS, erf, formula
from workload import Implementations, Inputs, Workload, af, count_phrase, integers, torch, uniform

TARGET = 1.25

Function = Callable[[Any], Any]


def everywhere(function: Callable[..., Any]) -> Implementations:
    """The implementations of a formula that uses only operators."""
    return formula(lambda _, *arrays: function(*arrays))


def polynomial(a: Any, b: Any, c: Any) -> Any:
    return a * b + c * a - b


def black_scholes(
    sqrt: Function, log: Function, exp: Function, erf: Function
) -> Callable[..., Any]:
    def price(spot: Any, strike: Any, years: Any) -> Any:
        rate, volatility = 0.02, 0.3
        spread = sqrt(years) * volatility
        d1 = (log(spot / strike) + years * (rate + volatility**2 / 2)) / spread
        n1 = erf(d1 * 0.5**0.5) * 0.5 + 0.5
        n2 = erf((d1 - spread) * 0.5**0.5) * 0.5 + 0.5
        return spot * n1 - strike * exp(years * -rate) * n2

    return price


def prices(xp: Any, *arrays: Any) -> Any:
    return black_scholes(xp.sqrt, xp.log, xp.exp, lambda x: erf(xp, x))(*arrays)


POLYNOMIAL, PRICES = everywhere(polynomial), formula(prices)


def options(count: int, dtype: type) -> Callable[[], Inputs]:
    def make() -> Inputs:
        spot, strike, years = uniform((count,), (count,), (count,), dtype=dtype)()
        return [spot * 25 + 5, strike * 99 + 1, years * 10 + 0.25]

    return make


def squared_distance(a: Any, b: Any) -> Any:
    difference = a - b
    return af.call("sum", difference * difference, 0)


def peer_squared_distance(a: Any, b: Any) -> Any:
    difference = a - b
    return difference @ difference


def stencil(u: Any) -> Any:
    return (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) * 0.25 - u[1:-1, 1:-1]


def rectify_in_numpy(x: Any, bias: Any) -> Any:
    total = x + bias
    return np.maximum(total, 0, out=total)


def softmax(xp: Any, x: Any) -> Any:
    powers = xp.exp(x - xp.amax(x, -1, keepdims=True))
    return powers / xp.sum(powers, -1, keepdims=True)


def softmax_in_numpy(x: Any) -> Any:
    powers = x - x.max(1, keepdims=True)
    np.exp(powers, out=powers)
    return np.divide(powers, powers.sum(1, keepdims=True), out=powers)


SOFTMAX = formula(softmax) | {"numpy": softmax_in_numpy, "torch": lambda x: x.softmax(1)}


def workloads(
    dtype: type, long: int, count: int, layer: tuple[int, int], side: int
) -> list[Workload]:
    suffix = f"f{np.dtype(dtype).itemsize * 8}"
    return [
        Workload(
            f"a*b + c*a - b, {long / 1e6:.0f}M {suffix}",
            uniform(*[(long,)] * 3, dtype=dtype),
            POLYNOMIAL,
        ),
        Workload(
            f"Black-Scholes, {count / 1e6:.0f}M {suffix}",
            options(count, dtype),
            PRICES,
        ),
        Workload(
            f"sum((a-b)^2), {long / 1e6:.0f}M {suffix}",
            uniform((long,), (long,), dtype=dtype),
            {
                "libaf": squared_distance,
                "numpy": peer_squared_distance,
                "torch": peer_squared_distance,
            }
            | formula(lambda xp, a, b: xp.sum((a - b) ** 2), COMPILERS),
            tolerance=2e-3,
        ),
        Workload(
            f"broadcast add, max with 0, {layer[1]}x{layer[0]} {suffix}",
            lambda: [array - 0.5 for array in uniform(layer, layer[1:], dtype=dtype)()],
            {
                "libaf": lambda x, bias: af.call("maxof", x + bias, x.like(0), False),
                "numpy": rectify_in_numpy,
                "torch": lambda x, bias: torch.add(x, bias).relu_(),
            }
            | formula(lambda xp, x, bias: xp.clip(x + bias, min=0), COMPILERS),
        ),
        Workload(
            f"five-point stencil, {side}x{side} {suffix}",
            uniform((side, side), dtype=dtype),
            everywhere(stencil),
        ),
    ]


WORKLOADS = [
    *workloads(np.float32, 15_000_000, 4_000_000, (2500, 3000), 3000),
    *workloads(np.float64, 7_000_003, 2_000_001, (1931, 2047), 2039),
    *(
        Workload(
            f"a*b + c*a - b, {count_phrase(count)} f32",
            uniform(*[(count,)] * 3),
            POLYNOMIAL,
        )
        for count in (200_003, 1_000_003, 100_000_000)
    ),
    *(
        Workload(
            f"a*b + c*a - b, 15M {name}",
            integers(*[(15_000_001,)] * 3, dtype=dtype, below=100),
            POLYNOMIAL,
            tolerance=0,
        )
        for name, dtype in [("s32", np.int32), ("u8", np.uint8)]
    ),
    Workload(
        "scale and shift points, 3x3M f32",
        uniform((3_000_001, 3), (3,), (3,)),
        everywhere(lambda points, scale, shift: points * scale + shift),
    ),
    Workload(
        "select(a > b, a - b, 2b), 7M f32",
        uniform((7_000_003,), (7_000_003,)),
        formula(lambda xp, a, b: xp.where(a > b, a - b, b * 2)),
    ),
    Workload(
        "softmax of columns, 1001x4001 f32",
        uniform((4001, 1001)),
        SOFTMAX,
    ),
]
