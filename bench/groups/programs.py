"""Whole programs, which mix small and large calls. Each is written as its library does it best."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from formula import COMPILERS, bind, repeated
from groups import applications
from workload import Implementations, Inputs, Workload, af, jax, torch, uniform

TARGET = 1.25

TRANSPOSED = 1  # AF_MAT_TRANS
F32, U32 = 0, 6

# k-means

CLUSTERS, ROUNDS = 12, 8


def clustered_points() -> Inputs:
    generator = np.random.default_rng(0)
    centres = generator.normal(size=(CLUSTERS, 17)) * 2
    points = centres[np.arange(100_003) % CLUSTERS] + generator.normal(size=(100_003, 17))
    return [points.astype(np.float32), points[:CLUSTERS].astype(np.float32)]


def kmeans(points: Any, centres: Any) -> Any:
    numbers = af.call("range", (CLUSTERS,), 0, U32)
    for _ in range(ROUNDS):
        halves = af.call("transpose", af.call("sum", centres * centres, 0), False) * 0.5
        products = af.call("matmul", centres, points, TRANSPOSED, 0)
        labels = af.call_many("imin", 2, halves - products, 0)[1]
        members = af.call("cast", af.call("eq", labels, numbers, False), F32)
        totals = af.call("matmul", points, members, 0, TRANSPOSED)
        centres = totals / af.call("transpose", af.call("sum", members, 1), False)
    return centres


def kmeans_in_numpy(points: Any, centres: Any) -> Any:
    for _ in range(ROUNDS):
        distances = points @ -centres.T
        distances += (centres * centres).sum(1) * 0.5
        labels = distances.argmin(1)
        members = np.eye(CLUSTERS, dtype=np.float32).take(labels, 0)
        centres = (members.T @ points) / np.bincount(labels).astype(np.float32)[:, None]
    return centres


def kmeans_in_torch(points: Any, centres: Any) -> Any:
    for _ in range(ROUNDS):
        halves = (centres * centres).sum(1) * 0.5
        labels = torch.addmm(halves, points, centres.T, alpha=-1).min(1).indices
        members = torch.eye(CLUSTERS).index_select(0, labels)
        centres = (members.T @ points) / labels.bincount()[:, None]
    return centres


def kmeans_round(xp: Any, points: Any, centres: Any) -> Any:
    labels = xp.argmin((centres * centres).sum(1) * 0.5 - points @ centres.T, 1)
    members = xp.where(labels[:, None] == xp.arange(CLUSTERS), 1.0, 0.0)
    return ((members.T @ points) / members.sum(0)[:, None],)


# Conjugate gradients on Poisson's equation, without a matrix

SIDE, STEPS = 701, 20


def poisson() -> Inputs:
    source = uniform((SIDE, SIDE), dtype=np.float64)()[0]
    return [source, np.pad(source, 1)]


def conjugate_gradients(dot: Callable[[Any, Any], Any], source: Any, padded: Any) -> Any:
    """`padded` is the source inside a border of zeros. The peers update their arrays in place."""
    x, r, p = source * 0, source * 1, padded * 1
    norm = dot(r, r)
    for _ in range(STEPS):
        q = p[1:-1, 1:-1] * 4
        q -= p[:-2, 1:-1]
        q -= p[2:, 1:-1]
        q -= p[1:-1, :-2]
        q -= p[1:-1, 2:]
        step = norm / dot(p[1:-1, 1:-1], q)
        x += p[1:-1, 1:-1] * step
        q *= step
        r -= q
        previous, norm = norm, dot(r, r)
        q = p[1:-1, 1:-1] * (norm / previous)
        q += r
        p[1:-1, 1:-1] = q
    return x


def gradient_step(xp: Any, x: Any, r: Any, p: Any, norm: Any) -> Any:
    inner = p[1:-1, 1:-1]
    q = inner * 4 - p[:-2, 1:-1] - p[2:, 1:-1] - p[1:-1, :-2] - p[1:-1, 2:]
    step = norm / (inner * q).sum()
    x, r = x + inner * step, r - q * step
    next_norm = (r * r).sum()
    direction = r + inner * (next_norm / norm)
    p = xp.pad(direction, 1) if hasattr(xp, "pad") else xp.nn.functional.pad(direction, (1,) * 4)
    return x, r, p, next_norm


def compiled_gradients() -> Implementations:
    def solve(steps: Any, source: Any, padded: Any) -> Any:
        return steps(source * 0, source, padded, source.ravel() @ source.ravel())[0]

    loops = repeated(gradient_step, STEPS, 0, COMPILERS)
    return {name: partial(solve, steps) for name, steps in loops.items()}


# A network of 784, 128 and 10 units, trained on batches of varying sizes

BATCHES = [17, 256, 64, 500, 33, 128, 301, 8, 97, 200] * 2
RATE = 0.01


def training_set() -> Inputs:
    images, first, second = uniform((sum(BATCHES), 784), (784, 128), (128, 10))()
    wanted = np.eye(10, dtype=np.float32)[np.arange(len(images)) % 10]
    biases = [np.zeros((1, units), np.float32) for units in (128, 10)]
    return [images, wanted, (first - 0.5) * 0.1, (second - 0.5) * 0.1, *biases]


def batches(images: Any, wanted: Any) -> Any:
    start = 0
    for size in BATCHES:
        yield images[start : start + size, :], wanted[start : start + size, :], RATE / size
        start += size


def train(images: Any, wanted: Any, w1: Any, w2: Any, b1: Any, b2: Any) -> Any:
    for x, y, rate in batches(images, wanted):
        hidden = af.call("maxof", af.call("matmul", w1, x, 0, 0) + b1, x.like(0), False)
        scores = af.call("matmul", w2, hidden, 0, 0) + b2
        powers = af.call("exp", scores - af.call("max", scores, 0))
        error = (powers / af.call("sum", powers, 0) - y) * rate
        back = af.call("matmul", w2, error, TRANSPOSED, 0) * (hidden > 0)
        w2 -= af.call("matmul", error, hidden, 0, TRANSPOSED)
        w1 -= af.call("matmul", back, x, 0, TRANSPOSED)
        b2 -= af.call("sum", error, 1)
        b1 -= af.call("sum", back, 1)
    return w1, w2, b1, b2


def train_in_numpy(images: Any, wanted: Any, *start: Any) -> Any:
    w1, w2, b1, b2 = (array.copy() for array in start)
    for x, y, rate in batches(images, wanted):
        hidden = np.maximum(x @ w1 + b1, 0)
        scores = hidden @ w2 + b2
        powers = np.exp(scores - scores.max(1, keepdims=True))
        error = (powers / powers.sum(1, keepdims=True) - y) * rate
        back = (error @ w2.T) * (hidden > 0)
        w2 -= hidden.T @ error
        w1 -= x.T @ back
        b2 -= error.sum(0)
        b1 -= back.sum(0)
    return w1, w2, b1, b2


def train_in_torch(images: Any, wanted: Any, *start: Any) -> Any:
    w1, w2, b1, b2 = (array.clone() for array in start)
    for x, y, rate in batches(images, wanted):
        hidden = torch.addmm(b1, x, w1).relu_()
        error = torch.addmm(b2, hidden, w2).softmax(1).sub_(y).mul_(rate)
        back = (error @ w2.T).mul_(hidden > 0)
        w2.addmm_(hidden.T, error, alpha=-1)
        w1.addmm_(x.T, back, alpha=-1)
        b2 -= error.sum(0)
        b1 -= back.sum(0)
    return w1, w2, b1, b2


def training_step(xp: Any, x: Any, y: Any, w1: Any, w2: Any, b1: Any, b2: Any) -> Any:
    hidden = xp.clip(x @ w1 + b1, min=0)
    scores = hidden @ w2 + b2
    powers = xp.exp(scores - xp.amax(scores, 1, keepdims=True))
    error = (powers / xp.sum(powers, 1, keepdims=True) - y) * (RATE / x.shape[0])
    back = (error @ w2.T) * (hidden > 0)
    return w1 - x.T @ back, w2 - hidden.T @ error, b1 - back.sum(0), b2 - error.sum(0)


def train_by(step: Callable[..., Any], images: Any, wanted: Any, *weights: Any) -> Any:
    for x, y, _ in batches(images, wanted):
        weights = step(x, y, *weights)
    return weights


# An Asian call option by Monte Carlo

PATHS, DATES = 200_003, 24
DRIFT, SPREAD, STRIKE = (0.02 - 0.3**2 / 2) / DATES, 0.3 / DATES**0.5, 0.9


def price() -> Any:
    spot = af.call("constant", 1.0, (PATHS,), F32)
    total = spot * 0
    for _ in range(DATES):
        spot *= af.call("exp", af.call("randn", (PATHS,), F32) * SPREAD + DRIFT)
        total += spot
    return af.call("mean", af.call("maxof", total / DATES - STRIKE, spot.like(0), False), af.Dim(0))


def price_in_numpy() -> Any:
    generator = np.random.Generator(np.random.SFC64())
    spot, total = np.ones(PATHS, np.float32), np.zeros(PATHS, np.float32)
    for _ in range(DATES):
        growth = generator.standard_normal(PATHS, np.float32)
        growth *= SPREAD
        growth += DRIFT
        spot *= np.exp(growth, out=growth)
        total += spot
    return np.maximum(total / DATES - STRIKE, 0).mean()


def price_in_torch() -> Any:
    spot, total, growth = torch.ones(PATHS), torch.zeros(PATHS), torch.empty(PATHS)
    for _ in range(DATES):
        spot *= growth.normal_(DRIFT, SPREAD).exp_()
        total += spot
    return (total / DATES - STRIKE).relu_().mean()


def next_date(xp: Any, noise: Any, spot: Any, total: Any) -> Any:
    spot = spot * xp.exp(noise * SPREAD + DRIFT)
    return spot, total + spot


def price_by(step: Callable[..., Any]) -> Any:
    """PyTorch draws normal numbers faster outside compiled code."""
    spot, total, noise = torch.ones(PATHS), torch.zeros(PATHS), torch.empty(PATHS)
    for _ in range(DATES):
        spot, total = step(noise.normal_(), spot, total)
    return (total / DATES - STRIKE).relu_().mean()


def price_in_jax(xp: Any, seed: int) -> Any:
    def step(state: Any, key: Any) -> Any:
        return next_date(xp, jax.random.normal(key, (PATHS,)), *state), None

    keys = jax.random.split(jax.random.key(seed), DATES)
    (_, total), _ = jax.lax.scan(step, (xp.ones(PATHS), xp.zeros(PATHS)), keys)
    return xp.maximum(total / DATES - STRIKE, 0).mean()


WORKLOADS = [
    Workload(
        f"k-means, 100k points of 17, {CLUSTERS} clusters, f32",
        clustered_points,
        {"libaf": kmeans, "numpy": kmeans_in_numpy, "torch": kmeans_in_torch}
        | repeated(kmeans_round, ROUNDS, 1, COMPILERS),
        tolerance=1e-3,
    ),
    Workload(
        f"conjugate gradients, {SIDE}x{SIDE} f64",
        poisson,
        {
            "libaf": partial(conjugate_gradients, lambda a, b: af.call("sum_all_array", a * b)),
            "numpy": partial(conjugate_gradients, lambda a, b: np.einsum("ij,ij", a, b)),
            "torch": partial(conjugate_gradients, lambda a, b: a.flatten() @ b.flatten()),
        }
        | compiled_gradients(),
    ),
    Workload(
        "a 784-128-10 network on batches of 8 to 500, f32",
        training_set,
        {
            "libaf": train,
            "numpy": train_in_numpy,
            "torch": train_in_torch,
            "torch.compile": partial(train_by, bind("torch.compile", training_step)),
            "jax.jit": bind("jax.jit", lambda xp, *a: train_by(partial(training_step, xp), *a)),
        },
        tolerance=1e-3,
    ),
    Workload(
        f"Monte Carlo, 200k paths of {DATES} steps, f32",
        list,
        {
            "libaf": price,
            "numpy": price_in_numpy,
            "torch": price_in_torch,
            "torch.compile": partial(price_by, bind("torch.compile", next_date)),
            "jax.jit": partial(bind("jax.jit", price_in_jax), 0),
        },
        tolerance=0.03,  # each library draws its own numbers
    ),
    *applications.WORKLOADS,
]
