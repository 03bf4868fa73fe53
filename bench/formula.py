"""Turns a formula into an implementation for each library and compiler.

A formula's first argument, `xp`, is the module whose functions it calls. They have NumPy's names.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from workload import Function, Implementations, jax, torch

NAMESPACES = {
    "libaf": "namespace",
    "numpy": "numpy",
    "torch": "torch",
    "torch.compile": "torch",
    "jax.jit": "jax.numpy",
}
EAGER, COMPILERS = ("libaf", "numpy", "torch"), ("torch.compile", "jax.jit")


def at_first_call(make: Callable[[], Function]) -> Function:
    """Only the process that times an implementation should import its library."""
    made = cache(make)
    return lambda *arguments: made()(*arguments)


def bind(name: str, function: Function) -> Function:
    """Supplies `xp`. A compiler must take the whole function, and may rely on the shapes."""

    def make() -> Function:
        xp = import_module(NAMESPACES[name])
        if name == "jax.jit":
            compiled: Function = jax.jit(partial(function, xp))
            return compiled
        if name == "torch.compile":
            torch.compiler.reset()
            import_module("torch._dynamo").config.recompile_limit = 64
            return partial(torch.compile(function, fullgraph=True, dynamic=False), xp)
        return partial(function, xp)

    return at_first_call(make)


def formula(function: Function, names: tuple[str, ...] = EAGER + COMPILERS) -> Implementations:
    return {name: bind(name, function) for name in names}


def repeated(step: Function, count: int, fixed: int, names: tuple[str, ...]) -> Implementations:
    """A loop whose step reads the first `fixed` arguments, and returns the others' next values.
    PyTorch compiles the step, and JAX the loop."""

    def in_python(bound: Function, *arguments: Any) -> Any:
        state = arguments[fixed:]
        for _ in range(count):
            state = bound(*arguments[:fixed], *state)
        return state

    def in_jax(xp: Any, *arguments: Any) -> Any:
        def body(_: Any, state: Any) -> Any:
            return tuple(step(xp, *arguments[:fixed], *state))

        return jax.lax.fori_loop(0, count, body, arguments[fixed:])

    return {
        name: bind(name, in_jax) if name == "jax.jit" else partial(in_python, bind(name, step))
        for name in names
    }


# What the libraries spell differently.


def erf(xp: Any, x: Any) -> Any:
    if xp.__name__ == "jax.numpy":
        return jax.lax.erf(x)
    return (import_module("scipy.special") if xp.__name__ == "numpy" else xp).erf(x)


def assigned(xp: Any, array: Any, index: Any, values: Any) -> Any:
    """`array[index] = values`, for JAX too."""
    if xp.__name__ == "jax.numpy":
        return array.at[index].set(values)
    array[index] = values
    return array
