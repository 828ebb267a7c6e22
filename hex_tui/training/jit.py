"""Numba's decorators with our settings, and loops that run on the processor or on a CUDA GPU."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import torch
from torch import Tensor

Function = TypeVar("Function", bound=Callable[..., Any])
# A tensor in Python, which `for_each` hands to compiled code as an array.
Array = Any


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True, inline="always")(function))


def portable(function: Function) -> Function:
    """For code that `for_each` may run on a GPU. It cannot allocate, so it counts no references."""
    return cast(Function, numba.njit(fastmath=True, error_model="numpy", _nrt=False)(function))


def for_each(task: Callable[..., None], count: int, first: Array, *others: Any) -> None:
    """Call `task(index, first, *others)` for each index below `count`, on the device of `first`.

    Tensors, alone or in named tuples, arrive as arrays that share their memory.
    """
    arguments = tuple(map(_as_arrays, (first, *others)))
    if not first.is_cuda:
        _loop(task)(count, arguments)
        return
    from numba import cuda

    # Threads of a block wait for each other's branches, so spread them over the whole GPU.
    threads = min(128, 1 + count // 1024)
    stream = cuda.external_stream(torch.cuda.current_stream().cuda_stream)
    _cuda_kernel(task)[-(-count // threads), threads, stream](count, arguments)


def _as_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value)(*map(_as_arrays, value))
    if not isinstance(value, Tensor):
        return value
    if not value.is_cuda:
        return value.numpy()
    from numba import cuda

    return cuda.as_cuda_array(value, sync=False)


@cache
def _loop(task: Callable[..., None]) -> Callable[..., None]:
    @portable
    def loop(count: int, arguments: tuple[Any, ...]) -> None:
        for index in range(count):
            task(index, *arguments)

    return loop


@cache
def _cuda_kernel(task: Callable[..., None]) -> Any:
    from numba import cuda

    @cuda.jit
    def kernel(count: int, arguments: tuple[Any, ...]) -> None:
        index = cuda.grid(1)
        if index < count:
            task(index, *arguments)

    return kernel
