"""Dtypes, sample values, and the bridge to PyTorch.

Floats of every dtype are held as float64: a result is computed in that, and rounded once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

Array = Any

FLOATS = ["float16", "bfloat16", "float32", "float64"]
SIGNED = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGERS = SIGNED + UNSIGNED
DTYPES = ["bool", *INTEGERS, *FLOATS]

NAN = float("nan")
INF = float("inf")
RANK_8 = (2, 1, 2, 1, 1, 3, 1, 2)


def rounded(values: Array, dtype: str) -> Array:
    """The values as this dtype holds them."""
    if dtype not in FLOATS:
        return np.asarray(values, dtype=dtype)
    wide = torch.tensor(np.array(values, dtype=np.float64))
    return wide.to(getattr(torch, dtype)).double().numpy()


def extremes(dtype: str) -> tuple[int, int]:
    limits = np.iinfo(dtype)
    return int(limits.min), int(limits.max)


def noise(*shape: int, seed: int = 0) -> Array:
    """Eighths from -2 to 2: short to write, and exact in every float dtype."""
    return np.random.RandomState([seed, *shape]).randint(-16, 17, size=shape) / 8


def counting(*shape: int) -> Array:
    return np.arange(np.prod(shape, dtype=int)).reshape(shape)


def _to_torch(argument: Any) -> Any:
    return torch.tensor(argument.copy()) if isinstance(argument, np.ndarray) else argument


def by_torch(function: Callable[..., Any], *arguments: Any, **settings: Any) -> Array:
    """Calls a function of PyTorch on NumPy's arrays."""
    converted = {name: _to_torch(setting) for name, setting in settings.items()}
    return function(*map(_to_torch, arguments), **converted).numpy()


def gradient(function: Callable[..., Any], position: int = 0) -> Callable[..., Any]:
    """The gradient of the sum of a function of PyTorch, as a function of PyTorch."""

    def total(*arguments: Any, **settings: Any) -> Any:
        return function(*arguments, **settings).sum()

    return torch.func.grad(total, argnums=position)
