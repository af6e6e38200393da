"""The unary operators, casts and activations."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from expected.suite import Case, Cases, refusals
from expected.values import (
    DTYPES,
    FLOATS,
    INF,
    INTEGERS,
    NAN,
    RANK_8,
    Array,
    by_torch,
    extremes,
    gradient,
    noise,
    rounded,
)

Functions = dict[str, Callable[..., Any]]

FLOAT_SAMPLES = [NAN, -INF, -100, -2.5, -1, -0.5, 0, 0.001, 0.75, 1, 1.5, 7, 300, INF]

FOR_ALL_NUMBERS: Functions = {
    "Neg": np.negative,
    "Abs": np.abs,
    "Sign": np.sign,
    "Square": np.square,
    "Floor": np.floor,
    "Ceil": np.ceil,
    "Round": np.round,
    "LogicalNot": np.logical_not,
    "Identity": np.copy,
    "StopGradient": np.copy,
}

# The dtype hardly matters to these, so few are tried.
DESCRIBING: Functions = {
    "IsNan": np.isnan,
    "IsInf": np.isinf,
    "IsFinite": np.isfinite,
    "OnesLike": np.ones_like,
    "ZerosLike": np.zeros_like,
}

FOR_FLOATS: Functions = {
    "Sqrt": torch.sqrt,
    "Rsqrt": torch.rsqrt,
    "Reciprocal": torch.reciprocal,
    "Exp": torch.exp,
    "Expm1": torch.expm1,
    "Log": torch.log,
    "Log1p": torch.log1p,
    "Sin": torch.sin,
    "Cos": torch.cos,
    "Tan": torch.tan,
    "Asin": torch.asin,
    "Acos": torch.acos,
    "Atan": torch.atan,
    "Sinh": torch.sinh,
    "Cosh": torch.cosh,
    "Tanh": torch.tanh,
    "Erf": torch.erf,
}

ACTIVATIONS: Functions = {
    "ReLU": functional.relu,
    "ReLU6": functional.relu6,
    "Sigmoid": torch.sigmoid,
    "SiLU": functional.silu,
    "Softplus": partial(functional.softplus, threshold=200),
    "HSwish": functional.hardswish,
    "HSigmoid": functional.hardsigmoid,
    "LeakyReLU": partial(functional.leaky_relu, negative_slope=0.2),
    "Elu": functional.elu,
    "GeLU": partial(functional.gelu, approximate="tanh"),
}


def integer_samples(dtype: str) -> list[int]:
    low, high = extremes(dtype)
    return [low, low + 1, low // 3, 0, 1, 7, high // 2 + 2, high]


def expect_each(case: Case, functions: Functions, x: Array) -> None:
    for name, function in functions.items():
        case.expect(f"{name}(x)", function(x))


def unary() -> Cases:
    for dtype in FLOATS:
        case = Case(f"{dtype}, with NaN, infinities and overflow", dtype).with_unscaled_atol()
        x = case.input("x", FLOAT_SAMPLES)
        expect_each(case, FOR_ALL_NUMBERS | DESCRIBING, x)
        for name, function in FOR_FLOATS.items():
            case.expect(f"{name}(x)", by_torch(function, x))
        yield case

    for dtype in INTEGERS:
        case = Case(f"{dtype} wraps", dtype)
        x = case.input("x", integer_samples(dtype))
        expect_each(case, FOR_ALL_NUMBERS | {"BitwiseNot": np.invert}, x)
        yield case

    case = Case("integers become float32, and bools stay")
    x = case.input("x", [0, 1, 4, -2], "int64")
    flags = case.input("flags", [True, False], "bool")
    expect_each(case, DESCRIBING, x)
    for name in ["Sqrt", "Reciprocal", "Exp"]:
        case.expect(f"{name}(x)", by_torch(FOR_FLOATS[name], x.astype(float)))
    case.expect("BitwiseNot(flags)", ~flags)
    case.expect("LogicalNot(flags)", ~flags)
    case.expect("Abs(flags)", np.abs(flags))
    yield case

    case = Case("small arguments keep their relative accuracy")
    case.settings["atol"] = "0"
    x = case.input("x", [1e-30, -1e-10, 1e-6, -1e-4] + [1e-3 * 1.5**step for step in range(10)])
    for name in ["Expm1", "Log1p", "Sin", "Tan", "Asin", "Atan", "Sinh", "Tanh", "Erf"]:
        case.expect(f"{name}(x)", by_torch(FOR_FLOATS[name], x))
    yield case

    case = Case("large arguments")
    case.settings["atol"] = "0"
    x = case.input("x", [1e30, -1e10, 1e6, 88.5, -87, 8388609] + [-(3.0**n) for n in range(7, 15)])
    for name in ["Sin", "Cos", "Tan", "Exp", "Sinh", "Cosh", "Tanh", "Atan", "Log", "Rsqrt"]:
        case.expect(f"{name}(x)", by_torch(FOR_FLOATS[name], x))
    yield case

    case = Case("empty, rank 0 and rank 8")
    for name, shape in {"empty": (2, 0), "scalar": (), "deep": RANK_8}.items():
        case.expect(f"Tanh({name})", np.tanh(case.input(name, noise(*shape))))
    yield case

    case = Case("gradients at corners and steps")
    x = case.input("x", [-1.5, 0, 2])
    case.expect("grad(Abs)(x)", by_torch(gradient(torch.abs), x))
    case.expect("grad(Floor)(x)", by_torch(gradient(torch.floor), x))
    case.expect("grad(Sign)(x)", by_torch(gradient(torch.sign), x))
    case.expect("grad(StopGradient)(x)", np.zeros_like(x))
    case.expect("grad(Cast)(x, dtype=float16)", np.ones_like(x))
    yield case

    yield from casts()
    yield from refusals(
        {
            "BitwiseNot(Ones(2))": "integers or bools",
            "Cast(Ones(2), 3)": "must be a dtype",
            "Sqrt('two')": "Sqrt",
        }
    )


def saturated(number: float, dtype: str) -> int:
    """NumPy leaves a float out of range undefined, so Python's exact integers stand in."""
    low, high = extremes(dtype)
    return 0 if np.isnan(number) else int(min(max(float(number), low), high))


def casts() -> Cases:
    edges = [2.0**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64)]
    for source in FLOATS:
        case = Case(f"casts from {source} truncate and saturate", source, exact=True)
        x = case.input("x", [NAN, -INF, -3e9, -129, -1.9, 0, 0.9, 1 / 3, 2049, *edges, INF])
        for target in INTEGERS:
            whole = np.array([saturated(number, target) for number in x], target)
            case.expect(f"Cast(x, {target})", whole)
        for target in ["bool", *FLOATS]:
            case.expect(f"Cast(x, {target})", x, target)
        for target in ["float16", "bfloat16"]:
            case.expect(f"Cast(Cast(x, {target}), {source})", rounded(x, target))
        yield case

    for source in ["int8", "uint32", "int64", "uint64"]:
        case = Case(f"casts from {source} wrap and round", source, exact=True)
        x = case.input("x", integer_samples(source))
        for target in DTYPES:
            case.expect(f"Cast(x, {target})", x if target in FLOATS else x.astype(target), target)
        case.expect(f"Cast(Cast(x, uint8), {source})", x.astype("uint8").astype(source))
        yield case

    case = Case("casts to float16 round once, halves to even", "float16", exact=True)
    x = case.input("x", [2049, 2051, 2049.0000001, 65519.9, 65520, 3e-8, 2.9e-8], "float64")
    case.expect("Cast(x, float16)", x.astype(np.float16))
    yield case


def activation() -> Cases:
    for dtype in FLOATS:
        case = Case(f"{dtype}, with NaN and infinities", dtype).with_unscaled_atol()
        x = case.input("x", FLOAT_SAMPLES)
        for name, function in ACTIVATIONS.items():
            case.expect(f"{name}(x)", by_torch(function, x))
        rows = case.input("rows", [[1, 2, 3], [-INF, 0, 1], [3e4, -3e4, 3e4], [0, NAN, 1]])
        case.expect("Softmax(rows)", by_torch(torch.softmax, rows, -1))
        case.expect("LogSoftmax(rows)", by_torch(torch.log_softmax, rows, -1))
        yield case

    case = Case("attributes, axes and ranks")
    x = case.input("x", noise(2, 3, 2))
    case.expect("LeakyReLU(x, alpha=1.5)", by_torch(functional.leaky_relu, x, 1.5))
    case.expect("Elu(x, alpha=0.5)", by_torch(functional.elu, x, 0.5))
    case.expect("GeLU(x, approximate=false)", by_torch(functional.gelu, x))
    case.expect("Softmax(x, 0)", by_torch(torch.softmax, x, 0))
    case.expect("LogSoftmax(x, axis=-2)", by_torch(torch.log_softmax, x, -2))
    case.expect("Softmax(x * 1e12)", by_torch(torch.softmax, x * 1e12, -1))
    for name, shape in {"empty": (2, 0), "scalar": (), "deep": RANK_8}.items():
        case.expect(
            f"Softmax({name})", by_torch(torch.softmax, case.input(name, noise(*shape)), -1)
        )
    yield case

    case = Case("integers")
    x = case.input("x", [-128, 0, 3, 127], "int8")
    case.expect("ReLU(x)", by_torch(functional.relu, x))
    case.expect("ReLU6(x)", by_torch(functional.relu6, x))
    case.expect("Sigmoid(x)", by_torch(torch.sigmoid, x))
    yield case

    case = Case("gradients at corners and in saturation")
    x = case.input("x", [-1e15, -100, -1, 0, 2, 6, 100, 1e15])
    for name, function in ACTIVATIONS.items():
        case.expect(f"grad({name})(x)", by_torch(gradient(function), x))
    bend = gradient(gradient(torch.sigmoid))
    case.expect("grad(grad(Sigmoid))(x)", by_torch(bend, x))
    case.expect("grad(grad(Softplus))(x)", by_torch(gradient(torch.sigmoid), x))
    yield case

    yield from refusals(
        {
            "Softmax(Ones((2, 3)), 2)": "axis 2 is out of range",
            "Elu(Ones(2), alpha='one')": "'alpha'",
        }
    )
