"""Recipes for elementwise operators, reductions and order."""

from functools import partial

import numpy as np
from onnx import helper

from differential.draft import Draft, Value, recipes_for
from differential.oracles import Array, Refused, is_float

FLOAT_ATTRIBUTES = ("alpha", "beta", "gamma", "bias", "lambd")


def unary(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    if x.dtype == np.float64 and op in ("Gelu", "HardSwish"):
        raise Refused("both oracles round the constants of its formula to float32")
    if op == "Gelu":
        return g.node(op, x, approximate=g.maybe("none", "tanh"))
    names = [name for name in FLOAT_ATTRIBUTES if name in g.schema(op).attributes]
    return g.node(op, x, **{name: g.maybe(0.1, 0.75, 2.0) for name in names})


def large(g: Draft, op: str, least_rank: int = 0) -> Value:
    """Positive, and so large that a square or a sum leaves float16, or the integers of float32."""
    dtype = g.dtype(op)
    top = g.one_of(500, 6e4) if is_float(dtype) else min(np.iinfo(dtype).max / 64, 2**26)
    return g.given(g.numbers.uniform(top / 2, top, g.shape(least_rank, 2)), dtype)


def partner(g: Draft, x: Value) -> Value:
    return g.tensor(x.dtype, g.shape(0, 1) + x.shape if g.chance(0.1) else g.stretchable(x.shape))


def binary(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    operands = [x, x if g.chance(0.05) else partner(g, x)]
    g.random.shuffle(operands)
    return g.node(op, *operands)


def division(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    y = partner(g, x)
    if not is_float(x.dtype):
        # Dividing by 0, or the least integer by -1, has no result.
        y.array = np.where((y.array == 0) | (y.array == -1), 3, y.array).astype(y.dtype)
    fmod = None if op == "Div" else 1 if is_float(x.dtype) else g.maybe(0, 1)
    return g.node(op, x, y, fmod=fmod)


def shift(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    places = g.numbers.integers(0, 8 * x.dtype.itemsize, g.stretchable(x.shape))
    return g.node(op, x, g.given(places, x.dtype), direction=g.one_of("LEFT", "RIGHT"))


def power(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    dtype, shape = g.dtype(op, 1) if g.opset >= 12 else x.dtype, g.stretchable(x.shape)
    if is_float(x.dtype):
        choices = [0, 1, 2, 3] + [-1, -2] * (dtype.kind != "u") + [0.5, 1.7] * is_float(dtype)
        return g.node(op, x, g.given(g.numbers.choice(choices, shape), dtype))
    # A power that does not fit has no result.
    base = g.given(g.numbers.integers(-7, 8, x.shape), x.dtype)
    return g.node(op, base, g.given(g.numbers.integers(0, 2 * x.dtype.itemsize + 3, shape), dtype))


def variadic(g: Draft, op: str) -> list[str]:
    x = large(g, op) if g.chance(0.2) else g.pick(op)
    count = g.random.randint(0, 2)
    return g.node(
        op, x, *[partner(g, x) if g.opset > 7 and g.chance() else x for _ in range(count)]
    )


def parametric_relu(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    return g.node(op, x, g.tensor(x.dtype, g.stretchable(x.shape)))


def choice(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.dtype(op, 1), g.shape())
    return g.node(op, g.tensor(bool, g.stretchable(x.shape)), partner(g, x), x)


def clip(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    low, high = g.maybe(0.0, 0.3, 2.0), g.maybe(0.7, 1.0, 6.0)
    if g.opset < 11:
        return g.node(op, x, min=low, max=high)
    if x.dtype == np.float16 and g.opset < 12 and None in (low, high):
        raise Refused("ONNX Runtime takes the limits of float32, and the reference takes none")
    return g.node(op, x, *[None if end is None else g.given(end, x.dtype) for end in (low, high)])


def cast(g: Draft, op: str) -> list[str]:
    x, dtype = g.pick(op), g.dtype(op)
    if is_float(x.dtype) and dtype.kind in "iu":
        wide = x.array.astype(np.float64)
        if not np.all((wide >= np.iinfo(dtype).min) & (wide < np.iinfo(dtype).max)):
            raise Refused("a float that does not fit has no result")
    if op == "CastLike":
        return g.node(op, x, g.tensor(dtype, []))
    return g.node(op, x, to=helper.np_dtype_to_tensor_dtype(dtype))


def is_infinite(g: Draft, op: str) -> list[str]:
    return g.node(op, g.pick(op), detect_negative=g.maybe(0, 1), detect_positive=g.maybe(0, 1))


def has_integer_result(op: str, x: Array) -> bool:
    if op == "ReduceProd":
        return bool(np.log2(np.abs(x.astype(float)).clip(1)).sum() < 31)
    if op == "ReduceLogSumExp" and x.dtype.kind == "u":
        # ONNX Runtime subtracts the largest element, which wraps.
        return False
    return op not in ("ReduceLogSum", "ReduceLogSumExp") or bool(x.size and np.all(x > 0))


def reduction(g: Draft, op: str) -> list[str]:
    x = large(g, op) if op in ("ReduceL2", "ReduceMean", "ReduceLogSum") and g.chance() else None
    x = x or g.pick(op)
    if not is_float(x.dtype) and not has_integer_result(op, x.array):
        raise Refused("the result may not fit the dtype")
    since = 13 if op == "ReduceSum" else 18
    axes = g.axes(x.rank) if x.rank and g.chance(0.8) else [] if g.opset >= since else None
    flags = {"keepdims": g.maybe(0, 1), "noop_with_empty_axes": g.since(since, 0, 1)}
    return g.with_list(op, x, "axes", axes, since, **flags)


def along_axis(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    if x.dtype == np.float64 and op == "LogSoftmax" and not np.all(np.isfinite(x.array)):
        raise Refused("ONNX Runtime turns NaN into numbers, and the reference has only opset 13")
    return g.node(op, x, axis=g.maybe(g.axis(x.rank)) if x.rank > 1 else 0)


def place_of_extreme(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    last = g.since(12, 0, 1)
    return g.node(op, x, axis=g.axis(x.rank), keepdims=g.maybe(0, 1), select_last_index=last)


def running_sum(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axis = g.given(g.axis(x.rank), g.one_of(np.int32, np.int64))
    return g.node(op, x, axis, exclusive=g.maybe(0, 1), reverse=g.maybe(0, 1))


def top_k(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axis = g.axis(x.rank)
    k = g.random.randint(0, x.shape[axis])
    if g.opset < 10:
        return g.node(op, x, count=2, axis=axis, k=k)
    return g.node(op, x, g.given([k]), count=2, axis=axis, largest=g.since(11, 0, 1))


def unique(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    return g.node(op, x, count=4, axis=g.maybe(g.axis(x.rank)), sorted=g.maybe(0, 1))


recipes = partial(recipes_for, has_sound_reference=True)

RECIPES = [
    *recipes("Abs Neg Sign Floor Ceil Round Relu Not BitwiseNot IsNaN", unary, is_exact=True),
    *recipes("ThresholdedRelu Identity", unary, is_exact=True),
    *recipes("Sqrt Reciprocal Exp Log Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh", unary),
    *recipes("Asinh Acosh Atanh Sigmoid Softplus Softsign Elu Selu Celu LeakyRelu", unary),
    *recipes("HardSigmoid HardSwish Mish Swish Shrink Gelu", unary),
    *recipes("Add Sub Mul Add Sub Mul Equal Less LessOrEqual Greater", binary, is_exact=True),
    *recipes("GreaterOrEqual And Or Xor BitwiseAnd BitwiseOr BitwiseXor", binary, is_exact=True),
    *recipes("Div Mod", division, is_exact=True),
    *recipes("BitShift", shift, is_exact=True),
    *recipes("Pow Pow", power),
    *recipes("Max Min", variadic, is_exact=True),
    *recipes("Sum Mean", variadic),
    *recipes("PRelu", parametric_relu, is_exact=True),
    *recipes("Where", choice, is_exact=True),
    *recipes("Clip", clip, is_exact=True),
    *recipes("Cast Cast CastLike", cast, is_exact=True),
    *recipes("IsInf", is_infinite, is_exact=True),
    *recipes("ReduceSum ReduceMean ReduceProd ReduceL1 ReduceSumSquare", reduction),
    *recipes("ReduceLogSum", reduction),
    *recipes("ReduceMax ReduceMin", reduction, is_exact=True),
    *recipes("ArgMax ArgMin", place_of_extreme, is_exact=True, is_tame=True),
    *recipes("CumSum", running_sum),
    *recipes("TopK", top_k, is_exact=True, is_tame=True),
    # The reference takes Erf in float32, lets integers overflow, has only the newest softmax, and
    # mistakes the axis of Unique.
    *recipes_for("Unique", unique, is_exact=True, is_tame=True),
    *recipes_for("Erf", unary),
    *recipes_for("ReduceL2 ReduceLogSumExp", reduction),
    *recipes_for("Softmax LogSoftmax", along_axis),
    *recipes_for("Hardmax", along_axis, is_exact=True, is_tame=True),
]
