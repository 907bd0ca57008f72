"""Decorators that compile with numba and keep the machine code between runs."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import intrinsic, register_jitable
from platformdirs import user_cache_path

from facelab.version import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering lets sums use SIMD. NaN and infinity keep their meaning.
OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}


def _cached(compiler: Callable[..., Any], function: Function, **options: Any) -> Any:
    # numba notices edits to a kernel's own file only, so the folder's name covers the files it calls into.
    stamp = (
        source_digest(Path(__file__).parent)[:8] + source_digest(Path(inspect.getfile(function)).parent)[:8]
    )
    folder = Path(os.environ.get("FACELAB_CACHE") or user_cache_path("facelab")) / stamp
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return compiler(cache=True, **OPTIONS, **options)(function)
    except RuntimeError:  # no folder is writable
        return compiler(**OPTIONS, **options)(function)
    finally:
        numba.config.CACHE_DIR = previous


def kernel(function: Function) -> Function:
    """Compile on the first call from Python.

    Always call a kernel with the same types: two processes that store different signatures at once
    can mix them up in numba's cache.
    """
    return _cached(numba.njit, function, nogil=True, no_cfunc_wrapper=True)


def c_function(function: Callable[..., Any], signature: Any) -> Any:
    return _cached(lambda **options: numba.cfunc(signature, **options), function)


def helper(function: Function) -> Function:
    """Make a function callable from kernels."""
    return register_jitable(**OPTIONS, no_cfunc_wrapper=True)(function)


def inlined(function: Function) -> Function:
    """A helper that is small enough to be copied into its caller's loop."""
    return register_jitable(**OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function)


def strict(function: Function) -> Function:
    """A helper that rounds after every operation, in the order written."""
    return register_jitable(fastmath=False, error_model="numpy", no_cfunc_wrapper=True)(function)


@intrinsic
def use_wide_vectors(typing_context: Any) -> Any:
    """Let the calling kernel use 512-bit registers, which LLVM otherwise avoids on Intel processors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')
        return context.get_dummy_value()

    return numba.none(), generate
