"""The binary operators, promotion, and the choices."""

import numpy as np
import torch

from expected.suite import Case, Cases, refusals
from expected.unary import Functions
from expected.values import (
    FLOATS,
    INF,
    INTEGERS,
    NAN,
    RANK_8,
    SIGNED,
    Array,
    by_torch,
    extremes,
    gradient,
    noise,
    rounded,
)

# One rounding of the true result gives these to the last bit.
EXACT: Functions = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "FloorDiv": np.floor_divide,
    "FloorMod": np.mod,
    "Mod": np.fmod,
    "Equal": np.equal,
    "Less": np.less,
    "LessEqual": np.less_equal,
}
MIRRORED: Functions = {
    "NotEqual": np.not_equal,
    "Greater": np.greater,
    "GreaterEqual": np.greater_equal,
    "LogicalAnd": np.logical_and,
    "LogicalOr": np.logical_or,
}
BITWISE: Functions = {
    "BitwiseAnd": np.bitwise_and,
    "BitwiseOr": np.bitwise_or,
    "BitwiseXor": np.bitwise_xor,
}

FLOAT_PAIRS = [
    *[(7, 2), (-7, 2), (7, -2), (-7, -2), (1, 0.1), (3, 3), (-8, 0.5), (400, 400), (2049, 1)],
    *[(1, 0), (-1, 0), (0, 0), (0, -1), (NAN, 1), (1, NAN), (NAN, 0)],
    *[(INF, 2), (-INF, 3), (2, INF), (-2, INF), (INF, INF), (INF, 0), (0.5, -INF)],
]

PROMOTIONS = [
    ("bool", "uint8", "uint8"),
    ("int8", "int32", "int32"),
    ("uint16", "uint64", "uint64"),
    ("int8", "uint8", "int16"),
    ("int8", "uint16", "int32"),
    ("int32", "uint32", "int64"),
    ("int64", "float16", "float16"),
    ("float16", "bfloat16", "float32"),
    ("float32", "float64", "float64"),
]


def integer_pairs(dtype: str) -> list[tuple[int, int]]:
    low, high = extremes(dtype)
    pairs = [(7, 2), (3, 3), (5, 0), (0, 0), (high, 2), (high, high - 1), (low, 1), (3, high)]
    if dtype in SIGNED:
        pairs += [(-7, 2), (7, -2), (-7, -2), (low, -1), (2, -1), (-1, -3), (1, -2), (0, -1)]
    return pairs


def truncated_quotient(x: Array, y: Array) -> Array:
    return (x - np.fmod(x, y)) // y


def integer_power(x: Array, y: Array) -> Array:
    """NumPy refuses a negative exponent, and PyTorch lacks most unsigned dtypes."""
    return by_torch(torch.pow, x, y) if x.dtype.kind == "i" else np.power(x, y)


def pair_inputs(case: Case, pairs: Array) -> tuple[Array, Array]:
    left, right = zip(*pairs)
    return case.input("x", left), case.input("y", right)


def expect_each(case: Case, functions: Functions, x: Array, y: Array) -> None:
    for name, function in functions.items():
        case.expect(f"{name}(x, y)", function(x, y))


def binary() -> Cases:
    for dtype in FLOATS:
        case = Case(f"{dtype}, with NaN, infinities and zero divisors", dtype, exact=True)
        x, y = pair_inputs(case, FLOAT_PAIRS)
        expect_each(case, EXACT | MIRRORED | {"RealDiv": np.divide, "Div": np.divide}, x, y)
        yield case

        case = Case(f"{dtype} powers and angles", dtype).with_unscaled_atol()
        x, y = pair_inputs(case, FLOAT_PAIRS)
        expect_each(case, {"Pow": np.power, "Atan2": np.arctan2}, x, y)
        yield case

        yield chain(dtype)

    for dtype in INTEGERS:
        case = Case(f"{dtype} wraps, and never traps", dtype)
        x, y = pair_inputs(case, integer_pairs(dtype))
        expect_each(case, EXACT | {"Div": truncated_quotient, "Pow": integer_power}, x, y)
        if dtype in ["int8", "uint32", "int64", "uint64"]:
            expect_each(case, MIRRORED | BITWISE, x, y)
        case.expect("(x + y) // y", (x + y) // y)
        yield case

    case = Case("bools", "bool")
    x, y = pair_inputs(case, [(False, False), (False, True), (True, False), (True, True)])
    expect_each(case, MIRRORED | BITWISE, x, y)
    expect_each(case, {name: EXACT[name] for name in ["Add", "Mul", "Maximum", "Less"]}, x, y)
    yield case

    case = Case("small whole powers are exact", exact=True)
    x = case.input("x", [-3, 0.5, 2, 5, 10, 0])
    case.expect("x ** 3", x**3)
    case.expect("x ** y", x ** case.input("y", [5, -3, 24, 10, 7, 0]))
    yield case

    case = Case("rewritten powers keep their special values")
    x = case.input("x", [-INF, -2, 0, 4, INF, NAN])
    for exponent in [0, 1, 2, -1, 0.5]:
        # With a scalar exponent, NumPy itself takes a short cut through the square root.
        case.expect(f"x ** {exponent}", np.power(x, np.full_like(x, exponent)))
    yield case

    case = Case("broadcasts, empty, rank 0 and rank 8")
    row = case.input("row", [0.5, -2])
    for name, shape in {"column": (3, 1), "empty": (0, 1), "scalar": (), "deep": RANK_8}.items():
        case.expect(f"{name} - row", case.input(name, noise(*shape)) - row)
    yield case

    yield promotion()
    yield gradients()
    yield from refusals(
        {
            "Ones((2, 3)) + Ones((2,))": "float32[2, 3]",
            "Ones(2, uint64) + Ones(2, int8)": "uint64",
            "Ones(2, uint8) + 300": "300",
            "BitwiseAnd(Ones(2), Ones(2))": "integers or bools",
        }
    )


def chain(dtype: str) -> Case:
    case = Case(f"{dtype} is rounded after each operator of a chain", dtype, exact=True)
    x, y = pair_inputs(case, FLOAT_PAIRS)
    square = rounded(x * x, dtype)
    case.expect("x * x / x", square / x)
    case.expect("x + y - x", rounded(x + y, dtype) - x)
    case.expect("y * y - Square(y)", rounded(y * y, dtype) - rounded(y * y, dtype))
    case.expect("x - x", x - x)
    case.expect("x * 0", x * 0)
    case.expect("x / 3", x / 3)
    return case


def promotion() -> Case:
    case = Case("promotion", exact=True)
    mentioned = dict.fromkeys(dtype for row in PROMOTIONS for dtype in row[:2])
    held = {dtype: case.input(f"of_{dtype}", [100, 0], dtype) for dtype in mentioned}
    for left, right, result in PROMOTIONS:
        case.expect(f"of_{left} + of_{right}", held[left].astype(float) + held[right], result)
    case.expect("of_int8 + 100", held["int8"] + 100)
    case.expect("of_int8 + [1, 2]", [101, 2], "int8")
    case.expect("of_int8 + 0.5", held["int8"] + 0.5, "float32")
    case.expect("of_bool + 2", held["bool"] + 2, "int64")
    case.expect("of_float64 + 0.1", held["float64"] + 0.1, "float64")
    case.expect("of_int32 / 8", held["int32"] / 8, "float32")
    case.expect("of_int32 / 0", held["int32"] / 0, "float32")
    case.expect("of_uint8 < 300", held["uint8"] < 300)
    case.expect("of_uint64 > -1", held["uint64"] > -1)
    return case


def gradients() -> Case:
    case = Case("gradients at ties and at zero")
    x, y = pair_inputs(case, [(0, 0), (0, 1), (0, 3), (2, 2), (3, 0)])
    functions: Functions = {"Maximum": torch.maximum, "Minimum": torch.minimum, "Pow": torch.pow}
    for name, function in functions.items():
        members = [by_torch(gradient(function, position), x, y) for position in (0, 1)]
        case.expect_tuple(f"grad({name}, (0, 1))(x, y)", members)
    # PyTorch gives NaN at (0, 0), so these come from differentiating the polynomials.
    bends = [np.polynomial.Polynomial.basis(int(n)).deriv(2)(base) for base, n in zip(x, y)]
    case.expect("grad(grad(Pow))(x, y)", bends)
    return case


def choice() -> Cases:
    for dtype in ["float16", "float32", "int8", "uint64"]:
        case = Case(dtype, dtype, exact=True)
        x, y = pair_inputs(case, FLOAT_PAIRS if dtype in FLOATS else integer_pairs(dtype))
        case.expect("Select(x < y, x, y)", np.where(x < y, x, y))
        case.expect("Clip(x, 1, 5)", np.clip(x, 1, 5))
        case.expect("Clip(x, max=y)", np.clip(x, None, y))
        case.expect("AddN((x, y, x))", x + y + x)
        yield case

    case = Case("broadcasts, plain numbers and bounds", exact=True)
    x = case.input("x", noise(2, 3))
    rows = case.input("rows", [[True], [False]], "bool")
    case.expect("Select(rows, x * (1 / 7), -inf)", np.where(rows, x * np.float32(1 / 7), -INF))
    case.expect("Select(rows, 1, [2, 3])", np.where(rows, 1, [2, 3]))
    case.expect("Clip(x, min=0)", np.clip(x, 0, None))
    case.expect("Clip(x, 1, -1)", np.clip(x, 1, -1))
    case.expect("Clip(x)", x)
    case.expect("AddN((x,))", x)
    case.expect("grad(Select, 1)(rows, x, nan)", np.where(rows, np.ones_like(x), 0))
    yield case

    yield from refusals(
        {
            "AddN(())": "at least one",
            "Select(Ones(3, bool), Ones(2), 0)": "bool[3]",
        }
    )
