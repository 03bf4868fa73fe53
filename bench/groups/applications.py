"""Programs for the `programs` group that lean on indexing, batches and keys."""

import math
from typing import Any

import numpy as np

from formula import COMPILERS, EAGER, assigned, bind, formula, repeated
from groups.expressions import VELOCITIES, WEIGHTS, collide, gelu, normalise, stream
from groups.fused import softmax
from workload import Function, Inputs, Workload, af, centred, integers, jax, torch, uniform

TRANSPOSED = 1  # AF_MAT_TRANS
F32 = 0

# A transformer block

TOKENS, WIDTH, HEADS = 256, 384, 6
HEAD = WIDTH // HEADS


def block_inputs() -> Inputs:
    matrices = [*[(WIDTH, WIDTH)] * 4, (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)]
    x, *weights = centred((TOKENS, WIDTH), *matrices, dtype=np.float32)()
    return [x, *(each * 0.2 for each in weights), *uniform(*[(WIDTH,)] * 4)()]


def block(xp: Any, x: Any, *weights: Any) -> Any:
    queries, keys, values, mix, up, down, gain1, bias1, gain2, bias2 = weights
    h = normalise(xp, x, gain1, bias1)
    q, k, v = (
        xp.swapaxes(xp.reshape(h @ each, (TOKENS, HEADS, HEAD)), -2, -3)
        for each in (queries, keys, values)
    )
    scores = af.call("matmul", k, q, TRANSPOSED, 0) if xp.__name__ == "namespace" else q @ k.mT
    attended = softmax(xp, scores / math.sqrt(HEAD)) @ v
    x = x + xp.reshape(xp.swapaxes(attended, -2, -3), (TOKENS, WIDTH)) @ mix
    return x + gelu(xp, normalise(xp, x, gain2, bias2) @ up) @ down


def block_in_torch(xp: Any, x: Any, *weights: Any) -> Any:
    queries, keys, values, mix, up, down, gain1, bias1, gain2, bias2 = weights
    nn = xp.nn.functional
    h = nn.layer_norm(x, (WIDTH,), gain1, bias1)
    heads = [(h @ w).view(1, TOKENS, HEADS, HEAD).transpose(1, 2) for w in (queries, keys, values)]
    attended = nn.scaled_dot_product_attention(*heads)
    x = xp.addmm(x, attended.transpose(1, 2).reshape(TOKENS, WIDTH), mix)
    hidden = nn.gelu(nn.layer_norm(x, (WIDTH,), gain2, bias2) @ up, approximate="tanh")
    return xp.addmm(x, hidden, down)


# Flow past a cylinder in a channel, by the lattice Boltzmann method

LENGTH, HEIGHT, FLOW_STEPS, SPEED = 400, 160, 40, 0.08
OPPOSITE = [VELOCITIES.index((-cx, -cy)) for cx, cy in VELOCITIES]


def channel() -> Inputs:
    """What is solid, the populations that flow in, and those at the start."""
    y, x = np.indices((HEIGHT, LENGTH))
    solid = (np.hypot(x - 80, y - 77) < 18) | (y == 0) | (y == HEIGHT - 1)
    inflow = [
        weight * (1 + 3 * cx * SPEED + (4.5 * cx * cx - 1.5) * SPEED**2)
        for weight, (cx, _) in zip(WEIGHTS, VELOCITIES, strict=True)
    ]
    shapes = (HEIGHT, 1), (HEIGHT, LENGTH)
    return [solid, *(np.full(shape, each, np.float32) for shape in shapes for each in inflow)]


def flow_step(xp: Any, solid: Any, *arrays: Any) -> Any:
    inflow, f = arrays[:9], arrays[9:]
    relaxed = collide(f)
    moved = stream(xp, [xp.where(solid, f[OPPOSITE[i]], relaxed[i]) for i in range(9)])
    for i in range(9):
        moved[i] = assigned(xp, moved[i], (slice(None), slice(0, 1)), inflow[i])
        moved[i] = assigned(xp, moved[i], (slice(None), slice(-1, None)), moved[i][:, -2:-1])
    return moved


# Noisy logistic growth of many populations, with the whole history kept

SERIES, TIMES = 8000, 250


def grown(_: Any, x: Any, shock: Any) -> Any:
    return x + 0.1 * x * (1 - x) + 0.05 * x * shock


def fill(step: Function, history: Any, start: Any, shocks: Any) -> Any:
    history[0, :] = start
    for t in range(TIMES - 1):
        x = history[t, :]
        history[t + 1, :] = step(x, shocks[t, :])
    return history


def series_in_jax(xp: Any, start: Any, shocks: Any) -> Any:
    return jax.lax.scan(lambda x, shock: (grown(xp, x, shock), x), start, shocks)[1]


def series(name: str) -> Function:
    step = bind(name, grown)
    if name == "libaf":
        return lambda *inputs: fill(step, af.call("constant", 0.0, (SERIES, TIMES), F32), *inputs)
    xp = np if name == "numpy" else torch
    return lambda start, shocks: fill(step, xp.empty_like(shocks), start, shocks)


# The count, mean and greatest value for each key

ROWS, KEYS = 1_000_003, 5000
BINARY_ADD, BINARY_MAX = 0, 3


def table() -> Inputs:
    return integers((ROWS,), dtype=np.int32, below=KEYS)() + uniform((ROWS,))()


def group_by(keys: Any, values: Any) -> Any:
    def by_key(start: float, terms: Any, op: int) -> Any:
        return af.call("afx_scatter", af.call("constant", start, (KEYS,), F32), keys, terms, 0, op)

    counts = by_key(0.0, values.like(1), BINARY_ADD)
    return counts, by_key(0.0, values, BINARY_ADD) / counts, by_key(-math.inf, values, BINARY_MAX)


def group_by_in_numpy(keys: Any, values: Any) -> Any:
    keys = keys.astype(np.intp)
    counts, greatest = np.bincount(keys), np.full(KEYS, -np.inf, values.dtype)
    np.maximum.at(greatest, keys, values)
    return counts, np.bincount(keys, values) / counts, greatest


def group_by_in_torch(xp: Any, keys: Any, values: Any) -> Any:
    keys = keys.long()
    counts = xp.zeros(KEYS).scatter_add_(0, keys, xp.ones_like(values))
    greatest = xp.full((KEYS,), -math.inf).scatter_reduce_(0, keys, values, "amax")
    return counts, xp.zeros(KEYS).scatter_add_(0, keys, values) / counts, greatest


def group_by_in_jax(xp: Any, keys: Any, values: Any) -> Any:
    counts = xp.bincount(keys, length=KEYS)
    means = jax.ops.segment_sum(values, keys, KEYS) / counts
    return counts, means, jax.ops.segment_max(values, keys, KEYS)


TORCHES = ("torch", "torch.compile")

WORKLOADS = [
    Workload(
        f"transformer block, {TOKENS} tokens of {WIDTH}, {HEADS} heads, f32",
        block_inputs,
        formula(block) | formula(block_in_torch, TORCHES),
    ),
    Workload(
        f"lattice Boltzmann flow, {FLOW_STEPS} steps of {LENGTH}x{HEIGHT} f32",
        channel,
        repeated(flow_step, FLOW_STEPS, 10, EAGER + COMPILERS),
    ),
    Workload(
        f"time series filled by columns, {SERIES}x{TIMES} f32",
        lambda: [*uniform((SERIES,))(), *centred((TIMES, SERIES), dtype=np.float32)()],
        {name: series(name) for name in ("libaf", "numpy", *TORCHES)}
        | formula(series_in_jax, ("jax.jit",)),
    ),
    Workload(
        f"group-by, 1M rows with {KEYS} keys, f32",
        table,
        {"libaf": group_by, "numpy": group_by_in_numpy}
        | formula(group_by_in_torch, TORCHES)
        | formula(group_by_in_jax, ("jax.jit",)),
    ),
]
