"""Whole expressions, with shifts, reductions and several results, beside the compilers."""

import math
from typing import Any

import numpy as np

from formula import bind, formula, recurrence
from groups.fused import POLYNOMIAL, PRICES, SOFTMAX, options
from workload import Inputs, Workload, centred, integers, jax, torch, uniform

TARGET = 1.25


def gelu(xp: Any, x: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def normalise(xp: Any, x: Any, gain: Any, bias: Any, axis: int = -1) -> Any:
    deviation = x - xp.mean(x, axis, keepdims=True)
    variance = xp.mean(deviation * deviation, axis, keepdims=True)
    return deviation / xp.sqrt(variance + 1e-5) * gain + bias


def heat(xp: Any, u: Any) -> Any:
    across = xp.roll(u, (1,), (-1,)) + xp.roll(u, (-1,), (-1,))
    down = xp.roll(u, (1,), (-2,)) + xp.roll(u, (-1,), (-2,))
    return u + 0.1 * (across + down - 4 * u)


BODIES = 2500


def attraction(xp: Any, dx: Any, dy: Any, mass: Any) -> Any:
    squared = dx * dx + dy * dy + 1e-3
    pull = mass / (squared * xp.sqrt(squared))
    return xp.sum(dx * pull, -1), xp.sum(dy * pull, -1)


def gravity(xp: Any, x: Any, y: Any, mass: Any) -> Any:
    return attraction(xp, x - xp.reshape(x, (BODIES, 1)), y - xp.reshape(y, (BODIES, 1)), mass)


def gravity_by_body(xp: Any, x: Any, y: Any, mass: Any) -> Any:
    """Several times faster in JAX, which otherwise stores the terms of all pairs."""
    return jax.lax.map(lambda body: attraction(xp, x - body[0], y - body[1], mass), (x, y))


def plane() -> Inputs:
    return list(np.mgrid[-2:1:1000j, -1.5:1.5:1000j].astype(np.float32))


def mandelbrot(_: Any, cx: Any, cy: Any) -> Any:
    x, y, count = cx, cy, cx * 0
    for _ in range(8):
        x, y = x * x - y * y + cx, 2 * x * y + cy
        count = count + (x * x + y * y < 4)
    return count


VELOCITIES = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
WEIGHTS = [4 / 9, *[1 / 9] * 4, *[1 / 36] * 4]


def collide(f: Any) -> list[Any]:
    """The BGK collision on the D2Q9 lattice."""
    density = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8]
    ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / density
    uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / density
    rest = 1 - 1.5 * (ux * ux + uy * uy)
    relaxed = []
    for each, weight, (cx, cy) in zip(f, WEIGHTS, VELOCITIES, strict=True):
        along = cx * ux + cy * uy
        equilibrium = weight * density * (rest + 3 * along + 4.5 * along * along)
        relaxed.append(each + 1.2 * (equilibrium - each))
    return relaxed


def stream(xp: Any, f: Any) -> list[Any]:
    return [xp.roll(each, by, (-1, -2)) for each, by in zip(f, VELOCITIES, strict=True)]


def populations() -> Inputs:
    noise = uniform(*[(600, 600)] * 9)()
    return [weight * (1 + 0.1 * each) for weight, each in zip(WEIGHTS, noise, strict=True)]


def horner(_: Any, x: Any) -> Any:
    total = x / 32
    for power in range(31, 0, -1):
        total = (total + 1 / power) * x
    return total


def kepler(xp: Any, mean_anomaly: Any, eccentricity: Any) -> Any:
    anomaly = mean_anomaly
    for _ in range(4):
        error = anomaly - eccentricity * xp.sin(anomaly) - mean_anomaly
        anomaly = anomaly - error / (1 - eccentricity * xp.cos(anomaly))
    return anomaly


def orbits() -> Inputs:
    turn, shape = uniform((200_003,), (200_003,), dtype=np.float64)()
    return [turn * 2 * np.pi, shape * 0.6]


def adam(xp: Any, weights: Any, gradient: Any, first: Any, second: Any) -> Any:
    first = 0.9 * first + 0.1 * gradient
    second = 0.999 * second + 0.001 * gradient**2
    change = (first / (1 - 0.9**10)) / (xp.sqrt(second / (1 - 0.999**10)) + 1e-8)
    return weights - 0.01 * change, first, second


def wiener(xp: Any, signal: Any, response: Any) -> Any:
    conjugate = xp.conj(response)
    return signal * conjugate / (response * conjugate + 0.01)


def swiglu(xp: Any, gate: Any, value: Any) -> Any:
    return gate / (1 + xp.exp(-gate)) * value


def murmur(_: Any, h: Any) -> Any:
    """MurmurHash3's finaliser."""
    h = (h ^ (h >> 16)) * 0x85EBCA6B
    h = (h ^ (h >> 13)) * 0xC2B2AE35
    return h ^ (h >> 16)


def signed_murmur(_: Any, h: Any) -> Any:
    """The same bits for PyTorch, which has no arithmetic on u32."""
    h = (h ^ ((h >> 16) & 0xFFFF)) * (0x85EBCA6B - 2**32)
    h = (h ^ ((h >> 13) & 0x7FFFF)) * (0xC2B2AE35 - 2**32)
    return h ^ ((h >> 16) & 0xFFFF)


def murmur_in_jax(xp: Any, h: Any) -> Any:
    """JAX takes a plain number for an s32."""
    h = (h ^ (h >> 16)) * xp.uint32(0x85EBCA6B)
    h = (h ^ (h >> 13)) * xp.uint32(0xC2B2AE35)
    return h ^ (h >> 16)


def as_signed(name: str) -> Any:
    bound = bind(name, signed_murmur)
    return lambda h: bound(h.view(torch.int32)).view(torch.uint32)


def unit_vectors(xp: Any, v: Any) -> Any:
    return v / xp.sqrt(xp.sum(v * v, -1, keepdims=True))


def log_sum_exp(xp: Any, x: Any) -> Any:
    greatest = xp.amax(x, -1, keepdims=True)
    return greatest + xp.log(xp.sum(xp.exp(x - greatest), -1, keepdims=True))


def statistics(xp: Any, x: Any) -> Any:
    return xp.amin(x, -1), xp.amax(x, -1), xp.sum(x, -1), xp.sum(x * x, -1)


SAMPLES = 2_000_003


def regression(xp: Any, x: Any, y: Any) -> Any:
    sx, sy, sxx, sxy = xp.sum(x, -1), xp.sum(y, -1), xp.sum(x * x, -1), xp.sum(x * y, -1)
    slope = (SAMPLES * sxy - sx * sy) / (SAMPLES * sxx - sx * sx)
    return slope, (sy - slope * sx) / SAMPLES


def lorenz(_: Any, *state: Any) -> Any:
    """One step of the classic Runge-Kutta method."""

    def slope(x: Any, y: Any, z: Any) -> Any:
        return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z

    def moved(by: Any, time: float) -> Any:
        return [state[i] + time * by[i] for i in range(3)]

    k1 = slope(*state)
    k2 = slope(*moved(k1, 0.005))
    k3 = slope(*moved(k2, 0.005))
    k4 = slope(*moved(k3, 0.01))
    return moved([k1[i] + 2 * (k2[i] + k3[i]) + k4[i] for i in range(3)], 0.01 / 6)


def haversine(xp: Any, latitude: Any, longitude: Any) -> Any:
    north, east = xp.sin((latitude - 0.9) / 2), xp.sin((longitude + 0.3) / 2)
    return 12742 * xp.arcsin(xp.sqrt(north**2 + math.cos(0.9) * xp.cos(latitude) * east**2))


WORKLOADS = [
    Workload("a*b + c*a - b, 9M f32", uniform(*[(9_000_000,)] * 3), POLYNOMIAL),
    Workload("Black-Scholes, 2M f32", options(2_000_000, np.float32), PRICES),
    Workload(
        "GELU by tanh, 2M f32",
        lambda: [centred((2_000_000,), dtype=np.float32)()[0] * 8],
        formula(gelu) | {"torch": lambda x: torch.nn.functional.gelu(x, approximate="tanh")},
    ),
    Workload(
        "softmax of 3000 lines of 1200, f32",
        uniform((3000, 1200)),
        SOFTMAX,
    ),
    Workload(
        "layer normalisation of 4000 lines of 768, f32",
        uniform((4000, 768), (768,), (768,)),
        formula(normalise) | {"torch": lambda x, *affine: torch.layer_norm(x, (768,), *affine)},
    ),
    Workload(
        "periodic heat step, 2000x1500 f64",
        uniform((1500, 2000), dtype=np.float64),
        formula(heat),
        tolerance=1e-12,
    ),
    Workload(
        f"gravity between {BODIES} bodies, f32",
        uniform(*[(BODIES,)] * 3),
        formula(gravity) | {"jax.jit by body": bind("jax.jit", gravity_by_body)},
    ),
    Workload(
        "eight Mandelbrot steps, 1M f32",
        plane,
        recurrence(mandelbrot),
        tolerance=1e-3,
        # Rounding decides the step at which a few points escape.
        summary=lambda _, __, results: [results[0].mean(-1)],
    ),
    Workload(
        "D2Q9 lattice Boltzmann step, 600x600 f32",
        populations,
        formula(lambda xp, *f: collide(stream(xp, f))),
    ),
    Workload("Horner's rule of degree 32, 1M f32", uniform((1_000_003,)), formula(horner)),
    Workload("four Newton steps on Kepler's equation, 200k f64", orbits, recurrence(kepler), 1e-12),
    Workload("Adam update, 3M f32", uniform(*[(3_000_017,)] * 4), formula(adam)),
    Workload(
        "Wiener filter, 1M c32", centred(*[(1_000_003,)] * 2, dtype=np.complex64), formula(wiener)
    ),
    Workload(
        "SwiGLU, 3M f16",
        centred(*[(3_000_017,)] * 2, dtype=np.float16),
        formula(swiglu) | {"torch": lambda gate, value: torch.nn.functional.silu(gate).mul_(value)},
        tolerance=4e-3,
    ),
    Workload(
        "MurmurHash3's finaliser, 4M u32",
        integers((4_000_037,), dtype=np.uint32, below=2**32),
        formula(murmur)
        | {name: as_signed(name) for name in ("torch", "torch.compile")}
        | formula(murmur_in_jax, ("jax.jit",)),
        tolerance=0,
    ),
    Workload("unit vectors, 1M lines of 3, f32", uniform((1_000_003, 3)), formula(unit_vectors)),
    Workload(
        "log-sum-exp of 200k lines of 10, f32",
        uniform((200_003, 10)),
        formula(log_sum_exp) | {"torch": lambda x: x.logsumexp(-1)},
    ),
    Workload(
        "batch normalisation across 8000 lines of 300, f32",
        uniform((8000, 300), (300,), (300,)),
        formula(lambda xp, x, gain, bias: normalise(xp, x, gain, bias, -2))
        | {
            "torch": lambda x, *affine: torch.nn.functional.batch_norm(x, None, None, *affine, True)
        },
    ),
    Workload(
        "four statistics of 2500 lines of 2000, f32", uniform((2500, 2000)), formula(statistics)
    ),
    Workload(
        "regression line from four sums, 2M f64",
        uniform((SAMPLES,), (SAMPLES,), dtype=np.float64),
        formula(regression),
        tolerance=1e-6,
    ),
    Workload(
        "Runge-Kutta step of Lorenz's system, 50k f32",
        uniform(*[(50_021,)] * 3),
        recurrence(lorenz),
    ),
    Workload("haversine distances, 30k f32", uniform(*[(30_011,)] * 2), formula(haversine)),
]
