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


def bind(name: str, function: Function, options: dict[str, Any] | None = None) -> Function:
    """Supplies `xp`. A compiler must take the whole function, and may rely on the shapes."""

    def make() -> Function:
        xp = import_module(NAMESPACES[name])
        if name == "jax.jit":
            compiled: Function = jax.jit(partial(function, xp))
            return compiled
        if name == "torch.compile":
            torch.compiler.reset()
            import_module("torch._dynamo").config.recompile_limit = 64
            traced = torch.compile(function, fullgraph=True, dynamic=False, options=options)
            return partial(traced, xp)
        return partial(function, xp)

    return at_first_call(make)


def formula(function: Function, names: tuple[str, ...] = EAGER + COMPILERS) -> Implementations:
    return {name: bind(name, function) for name in names}


def recurrence(function: Function) -> Implementations:
    """A formula that uses each of a chain of values several times. PyTorch takes many minutes to
    compile one unless it is told to cut the chain sooner. It fuses the pieces again."""
    short = bind("torch.compile", function, {"realize_opcount_threshold": 12})
    return formula(function) | {"torch.compile": short}


def repeated(step: Function, count: int, fixed: int, names: tuple[str, ...]) -> Implementations:
    """A loop whose step reads the first `fixed` arguments, and returns the others' next values.
    Both compilers compile the step, and JAX also the whole loop."""

    def in_python(bound: Function, *arguments: Any) -> Any:
        state = arguments[fixed:]
        for _ in range(count):
            state = bound(*arguments[:fixed], *state)
        return state

    def in_jax(xp: Any, *arguments: Any) -> Any:
        def body(_: Any, state: Any) -> Any:
            return tuple(step(xp, *arguments[:fixed], *state))

        return jax.lax.fori_loop(0, count, body, arguments[fixed:])

    loops: Implementations = {name: partial(in_python, bind(name, step)) for name in names}
    return loops | {"jax.jit of the loop": bind("jax.jit", in_jax)}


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
