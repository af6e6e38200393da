"""The operators that read or write at indices."""

import numpy as np
import torch

from expected.suite import Case, Cases, refusals
from expected.values import INF, NAN, RANK_8, Array, by_torch, counting, gradient, noise

# Each is called with an input `at` of shape [1], on an axis of size 3.
INDEXED_CALLS = [
    "Gather(x, at)",
    "GatherD(x, 0, at)",
    "GatherNd(x, at)",
    "TensorScatterUpdate(x, at, 1)",
    "TensorScatterAdd(x, at, 1)",
    "InplaceUpdate(x, [1], at)",
    "InplaceAdd(x, [1], at)",
    "InplaceSub(x, [1], at)",
]


def replaced(x: Array, index: Array, updates: Array) -> Array:
    result = x.copy()
    result[index] = updates
    return result


def combined(operation: np.ufunc, x: Array, index: Array, updates: Array) -> Array:
    result = x.copy()
    operation.at(result, index, updates)
    return result


def index() -> Cases:
    samples = {
        "int8": [[127, -128], [1, 2], [100, -100]],
        "uint64": [[2**64 - 1, 2**53 + 1], [1, 2], [2**63, 5]],
        "float16": [[2048, NAN], [1, 2], [INF, 0.5]],
        "float32": [[0.5, NAN], [1, 2], [-INF, 3]],
    }
    for dtype, values in samples.items():
        case = Case(f"{dtype}, with repeated and negative indices", dtype, exact=True)
        x = case.input("x", values)
        v = case.input("v", [[1, 2], [30, 40], [1, 6]])
        at = case.input("at", [0, -1, 0], "int32")
        case.expect("Gather(x, at)", x[at])
        case.expect("InplaceUpdate(x, v, at)", replaced(x, at, v))
        case.expect("InplaceAdd(x, v, at)", combined(np.add, x, at, v))
        case.expect("InplaceSub(x, v, at)", combined(np.subtract, x, at, v))
        case.expect("x", x)
        yield case

    case = Case("axes and tuples of indices", "int32")
    x = case.input("x", counting(2, 3, 2))
    at = case.input("at", [[1, -1], [0, 1], [1, 2]], "int64")
    v = case.input("v", counting(3, 2) * 100)
    along = case.input("along", [[[2, 0]], [[-1, 1]]], "int8")
    points = tuple(at.T)
    case.expect("Gather(x, at, -2)", np.take(x, at, -2))
    case.expect("Gather(x, 1, axis=2)", np.take(x, 1, 2))
    case.expect("GatherD(x, -2, along)", np.take_along_axis(x, along, -2))
    case.expect("GatherNd(x, at)", x[points])
    case.expect("GatherNd(x, [1, -3, 1])", x[1, -3, 1])
    case.expect("TensorScatterUpdate(x, at, v)", replaced(x, points, v))
    case.expect("TensorScatterAdd(x, at, v)", combined(np.add, x, points, v))
    case.expect("InplaceAdd(x, x[:, :1], -1, axis=1)", combined(np.add, x, np.s_[:, 2:], x[:, :1]))
    case.expect("InplaceUpdate(v, v[:2], (2, 0))", replaced(v, [2, 0], v[:2]))
    yield case

    case = Case("OneHot, with indices out of range")
    at = case.input("at", [[0, 2], [-1, 3], [2**32 + 1, 1]], "int64")
    hot = at[..., None] == np.arange(3)
    case.expect("OneHot(at, 3)", hot, "float32")
    case.expect("OneHot(at, 3, 5, -1, axis=0)", np.moveaxis(np.where(hot, 5, -1), -1, 0))
    case.expect("OneHot(at, 3, 0.0, -inf)", np.where(hot, 0, -INF))
    case.expect("OneHot(at, 0)", hot[..., :0], "float32")
    case.expect("OneHot(1, 3)", np.eye(3)[1])
    yield case

    case = Case("sizes that depend on the data", exact=True)
    x = case.input("x", [[0, NAN, 2], [-0.0, 0, -1]])
    columns = case.input("columns", [True, False, True], "bool")
    case.expect("NonZero(x)", np.argwhere(x))
    case.expect("NonZero(x > 5)", np.argwhere(x > 5))
    case.expect("NonZero(x[0, 2])", np.argwhere(x[0, 2]))
    case.expect("MaskedSelect(x, columns)", by_torch(torch.masked_select, x, columns))
    case.expect("MaskedSelect(x, x > 5)", x[x > 5])
    yield case

    case = Case("empty and rank 8", exact=True)
    x = case.input("x", noise(3, 2))
    nowhere = case.input("nowhere", [], "int32")
    empty = case.input("empty", noise(0, 2))
    deep = case.input("deep", noise(*RANK_8))
    case.expect("Gather(x, nowhere)", x[nowhere])
    case.expect("Gather(empty, nowhere)", empty[nowhere])
    case.expect("Gather(empty, [1], 1)", empty[:, [1]])
    case.expect("InplaceAdd(x, empty, nowhere)", x)
    case.expect("NonZero(empty)", np.argwhere(empty))
    case.expect("Gather(deep, [2, 0], -3)", np.take(deep, [2, 0], -3))
    yield case

    case = Case("gradients of repeated indices")
    x = case.input("x", noise(3))
    at = case.input("at", [2, 2, 0], "int64")
    seed = case.input("seed", [1, 10, 100])
    weighted = gradient(lambda table, weights: table[at] * weights)
    case.expect("grad(Gather, sens_param=true)(x, at, seed)", by_torch(weighted, x, seed))
    # Only the last of the repeats reaches the result.
    case.expect_tuple(
        "grad(InplaceUpdate, (0, 1), sens_param=true)(x, x, at, seed)",
        [replaced(seed, at, 0), seed[at] * [0, 1, 1]],
    )
    yield case

    for call in INDEXED_CALLS:
        yield out_of_range(call, 3, "int32")
        yield out_of_range(call, -4, "int32")
    yield out_of_range("Gather(x, at)", 2**32, "int64")
    yield out_of_range("Gather(x, at)", 255, "uint8")
    yield from refusals(
        {
            "Gather(Ones(3), [1.0])": "must be integers",
            "Gather(Ones(0), [0])": "out of range",
            "GatherD(Ones((2, 2)), 0, [0])": "rank 2",
            "GatherNd(Ones(3), [0, 0])": "rank 1",
            "GatherNd(Ones((2, 3)), [0, 3])": "index 3",
            "TensorScatterAdd(Ones(3), [[0]], Ones(2))": "'updates'",
            "InplaceAdd(Ones((3, 2)), Ones((2, 2)), 0)": "one row for each index",
            "OneHot([0], -1)": "at least 0",
            "MaskedSelect(Ones(2), Ones(2))": "must be bool",
        }
    )


def out_of_range(call: str, position: int, dtype: str) -> Case:
    case = Case(f"refuses {call} at {position}")
    case.input("x", noise(3))
    case.input("at", [position], dtype)
    return case.refuse(call, f"index {position}")
