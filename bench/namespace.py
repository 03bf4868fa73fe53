"""libaf's functions under NumPy's names. Each is the call that a user of the C API would make.

Axes count from the end, so -1 is dimension 0. A reduction always keeps its axis.
"""

from collections.abc import Callable
from functools import partial

from binding import Array, Dim, call

abs = partial(call, "abs")
arcsin = partial(call, "asin")
conj = partial(call, "conjg")
cos = partial(call, "cos")
erf = partial(call, "erf")
exp = partial(call, "exp")
log = partial(call, "log")
sin = partial(call, "sin")
sqrt = partial(call, "sqrt")
tanh = partial(call, "tanh")
where = partial(call, "select")


def reduction(name: str) -> Callable[..., Array]:
    return lambda x, axis, keepdims=True: call(name, x, -1 - axis)


amax = reduction("max")
amin = reduction("min")
sum = reduction("sum")


def mean(x: Array, axis: int, keepdims: bool = True) -> Array:
    return call("mean", x, Dim(-1 - axis))


def roll(x: Array, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Array:
    by_axis = dict(zip(axes, shifts, strict=True))
    return call("shift", x, *(by_axis.get(-1 - dim, 0) for dim in range(4)))


def reshape(x: Array, shape: tuple[int, ...]) -> Array:
    return call("moddims", x, shape[::-1])


def swapaxes(x: Array, first: int, second: int) -> Array:
    order = [0, 1, 2, 3]
    order[-1 - first], order[-1 - second] = -1 - second, -1 - first
    return call("reorder", x, *order)
