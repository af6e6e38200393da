"""The reductions, running sums and sorting."""

import numpy as np
import torch

from expected.suite import Case, Cases, refusals
from expected.unary import Functions
from expected.values import (
    DTYPES,
    FLOATS,
    INF,
    NAN,
    RANK_8,
    Array,
    by_torch,
    extremes,
    gradient,
    noise,
)

KEEPING_DTYPE: Functions = {"ReduceSum": np.sum, "ReduceProd": np.prod}
EXTREMES: Functions = {"ReduceMax": np.max, "ReduceMin": np.min}
LOGICAL: Functions = {"ReduceAll": np.all, "ReduceAny": np.any}


def awkward_rows(dtype: str) -> Array:
    """Ties, and whatever else the dtype has: NaN, infinities, or sums that wrap."""
    if dtype == "bool":
        return [[False, True, False, True], [True] * 4, [False] * 4]
    if dtype in FLOATS:
        return [[2, 0.5, 2, 0.5], [1, NAN, INF, NAN], [-INF, 3, 0, INF], [-INF] * 4]
    low, high = extremes(dtype)
    return [[2, 1, 2, 1], [high - 1, high, 3, high], [5, low + 1, low, low]]


def reduction() -> Cases:
    for dtype in DTYPES:
        case = Case(f"{dtype}, with ties and extreme values", dtype)
        x = case.input("x", awkward_rows(dtype))
        total_dtype = "int64" if dtype == "bool" else x.dtype
        case.expect("ReduceSum(x, 1)", x.sum(1, dtype=total_dtype))
        case.expect("ReduceProd(x, 1)", x.prod(1, dtype=x.dtype))
        case.expect("CumSum(x, 1)", x.cumsum(1, dtype=total_dtype))
        for name, function in EXTREMES.items():
            case.expect(f"{name}(x, 1)", function(x, 1))
        case.expect("Argmax(x)", x.argmax(-1), "int32")
        case.expect("Argmin(x)", x.argmin(-1), "int32")
        if dtype in FLOATS:
            case.expect("ReduceMean(x, 1)", x.mean(1))
        if dtype in ["bool", "float32"]:
            for name, function in LOGICAL.items():
                case.expect(f"{name}(x, 1)", function(x, 1))
        yield case

    case = Case("axes and attributes")
    x = case.input("x", noise(2, 3, 4))
    case.expect("ReduceSum(x)", x.sum())
    case.expect("ReduceSum(x, (-1, 0), keep_dims=true)", x.sum((-1, 0), keepdims=True))
    case.expect("ReduceMean(x, -2)", x.mean(-2))
    case.expect("ReduceMax(x, keep_dims=true)", x.max(keepdims=True))
    case.expect("ReduceMin(x, [0, 1])", x.min((0, 1)))
    case.expect("ReduceProd(x, 0)", x.prod(0))
    case.expect("Argmax(x, 0)", x.argmax(0), "int32")
    case.expect("Argmin(x, axis=-2)", x.argmin(-2), "int32")
    backward = np.flip(np.flip(x, 1).cumsum(1), 1)
    case.expect("CumSum(x, 0, exclusive=true)", x.cumsum(0) - x)
    case.expect("CumSum(x, -2, reverse=true)", backward)
    case.expect("CumSum(x, 1, exclusive=true, reverse=true)", backward - x)
    counts = case.input("counts", [[127, 126], [-7, 2]], "int8")
    case.expect("ReduceMean(counts, 1)", np.trunc(counts.mean(1)), "int8")
    yield case

    case = Case("empty, rank 0 and rank 8")
    empty = case.input("empty", noise(0, 3))
    for name, function in (KEEPING_DTYPE | LOGICAL).items():
        case.expect(f"{name}(empty, 0)", function(empty, 0))
    case.expect("ReduceMean(empty, 0)", empty.sum(0) / 0)
    case.expect("ReduceMax(empty, 1)", empty.max(1))
    case.expect("Argmax(empty)", empty.argmax(-1), "int32")
    case.expect("CumSum(empty, 0, exclusive=true)", empty.cumsum(0))
    scalar = case.input("scalar", 2.5)
    case.expect("ReduceMean(scalar)", scalar.mean())
    case.expect("Argmin(scalar)", scalar.argmin(-1), "int32")
    case.expect("CumSum(scalar, 0)", by_torch(torch.cumsum, scalar, 0))
    deep = case.input("deep", noise(*RANK_8))
    case.expect("ReduceSum(deep, (0, 3, -3))", deep.sum((0, 3, -3)))
    yield case

    for dtype in ["float16", "bfloat16"]:
        case = Case(f"long sums of {dtype} are rounded once", dtype, exact=True)
        case.sections["inputs"]["x"] = f"{{dtype: {dtype}, shape: [5120, 2], init: ones}}"
        x = np.ones((5120, 2))
        case.expect("ReduceSum(x, 0)", x.sum(0))
        case.expect("ReduceMean(x * 64, 0)", (x * 64).mean(0))
        case.expect("CumSum(x, 0)[-1]", x.cumsum(0)[-1])
        yield case

    case = Case("gradients at ties and zeros")
    x = case.input("x", [[2, 2, 1, 2], [0, 3, 0, 1], [4, 0, 2, 3]])
    functions: Functions = {
        "ReduceMax": torch.amax,
        "ReduceMin": torch.amin,
        "ReduceProd": torch.prod,
    }
    for name, function in functions.items():
        case.expect(f"grad({name})(x, 1)", by_torch(gradient(function), x, 1))
    case.expect("grad(grad(ReduceProd))(x, 1)", by_torch(gradient(gradient(torch.prod)), x, 1))
    yield case

    yield from refusals(
        {
            "ReduceSum(Ones((2, 3)), -3)": "axis -3 is out of range",
            "ReduceSum(Ones((2, 3)), (1, -1))": "twice",
            "ReduceMax(Ones((0, 3)), 0)": "empty",
            "Argmin(Ones((3, 0)))": "empty",
        }
    )


def sorted_along(x: Array, axis: int, descending: bool = False) -> list[Array]:
    """The values and their positions. Ranks stand in for the dtypes that PyTorch cannot sort."""
    keys = x if x.dtype.kind == "f" else np.unique(x, return_inverse=True)[1]
    positions = by_torch(torch.argsort, keys, dim=axis, descending=descending, stable=True)
    return [np.take_along_axis(x, positions, axis), positions.astype("int32")]


def order() -> Cases:
    for dtype in ["bool", "int8", "uint32", "int64", "uint64", *FLOATS]:
        case = Case(f"{dtype} sorts stably", dtype, exact=True)
        x = case.input("x", awkward_rows(dtype))
        case.expect_tuple("Sort(x)", sorted_along(x, -1))
        case.expect_tuple("TopK(x, 3)", [part[:, :3] for part in sorted_along(x, -1, True)])
        yield case

    case = Case("axes, signed zeros, empty and rank 8", exact=True)
    x = case.input("x", noise(3, 4))
    case.expect_tuple("Sort(x, 0, descending=true)", sorted_along(x, 0, True))
    case.expect_tuple("TopK(x, 0)", [part[:, :0] for part in sorted_along(x, -1)])
    case.expect_tuple("Sort(zeros)", sorted_along(case.input("zeros", [0.0, -0.0, 0.0]), 0))
    case.expect_tuple("Sort(empty)", sorted_along(case.input("empty", noise(2, 0)), -1))
    case.expect_tuple("Sort(deep, -3)", sorted_along(case.input("deep", noise(*RANK_8)), -3))
    yield case

    yield from refusals(
        {
            "TopK(Ones(3), 4)": "k is 4",
            "TopK(Ones(3), -1)": "at least 0",
            "Sort(Ones(3), 1)": "axis 1 is out of range",
        }
    )
