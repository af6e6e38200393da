"""Recipes for the rarer operators, and for the rarer forms of common ones."""

import math
from functools import partial

import numpy as np

from differential.draft import Draft, Value, recipes_for
from differential.layers import images, positive, window
from differential.oracles import Refused


def sized_transposed_convolution(g: Draft, op: str) -> list[str]:
    axes = g.one_of(1, 2)
    x, kernel, strides = images(g, op, 2, axes), g.integers(2, 4, axes), g.integers(1, 3, axes)
    whole = [(size - 1) * step + k for size, step, k in zip(x.shape[2:], strides, kernel)]
    shape = [size - g.random.randint(0, 3) for size in whole]
    mode = g.maybe("SAME_UPPER", "SAME_LOWER")
    w = g.tensor(x.dtype, [2, 1, *kernel])
    return g.node(op, x, w, strides=strides, output_shape=shape, auto_pad=mode)


def wide_convolution(g: Draft, op: str) -> list[str]:
    """Large enough for the fast methods, and with special values."""
    channels, size = g.one_of(8, 16), g.one_of(1, 3)
    x, group = images(g, op, channels, 2), g.one_of(1, 1, channels)
    w = g.given(g.numbers.normal(0, 0.2, [channels, channels // group, size, size]), x.dtype)
    return g.node(op, x, w, group=group, pads=g.maybe([1] * 4))


def quantised_layer(g: Draft, op: str) -> list[str]:
    dtype = g.one_of("u1", "i1")

    def with_scale(shape: list[int], scale: float | list[float]) -> list[Value]:
        return [g.tensor(dtype, shape), g.given(scale, "f4"), g.given(np.ones_like(scale), dtype)]

    scales = g.one_of(0.25, [0.25, 0.5, 0.125])
    result = [g.given(0.5, "f4"), g.tensor(dtype, [])]
    if op == "QLinearMatMul":
        return g.node(op, *with_scale([2, 4], 0.5), *with_scale([4, 3], scales), *result)
    attributes = window(g, op, 2)
    weights = with_scale([3, 2, *attributes["kernel_shape"]], scales)
    bias = g.tensor("i4", [3]) if g.chance() else None
    return g.node(op, *with_scale([1, 2, 6, 5], 0.5), *weights, *result, bias, **attributes)


def block_quantisation(g: Draft, op: str) -> list[str]:
    if g.opset < 21:
        raise Refused("blocks came with opset 21")
    real, size, block = g.one_of("f2", "f4"), g.one_of(4, 5), g.one_of(2, 3)
    shape = [2, math.ceil(size / block)]
    x = g.tensor(real if op == "QuantizeLinear" else "i1", [2, size])
    scale = g.given(g.numbers.choice([0.5, 0.013, 0.003], shape), real)
    return g.node(op, x, scale, g.tensor("i1", shape), axis=g.maybe(1, -1), block_size=block)


def partial_resize(g: Draft, op: str) -> list[str]:
    if g.opset < 18:
        raise Refused("axes came with opset 18")
    x = g.tensor("f4", [1, 2, *g.integers(2, 7, 2)])
    # Both oracles mistake negative axes.
    attributes = {"mode": g.one_of("nearest", "linear"), "axes": g.one_of([2, 3], [3, 2])}
    sizes = g.given(g.integers(2, 9, 2))
    if g.chance():
        policy = g.one_of("not_larger", "not_smaller")
        return g.node(op, x, None, None, sizes, keep_aspect_ratio_policy=policy, **attributes)
    region = g.given([*g.numbers.uniform(-0.2, 0.4, 2), *g.numbers.uniform(0.6, 1.2, 2)], "f4")
    attributes["coordinate_transformation_mode"] = "tf_crop_and_resize"
    return g.node(op, x, region, None, sizes, extrapolation_value=g.maybe(7.0), **attributes)


def unpooling(g: Draft, op: str) -> list[str]:
    x = images(g, "MaxPool", 2, g.one_of(1, 2))
    kernel = g.integers(1, 2, x.rank - 2)
    x.array = x.array[(..., *[slice(4)] * len(kernel))]
    pooled = g.node("MaxPool", x, count=2, kernel_shape=kernel, strides=kernel)
    return g.node(op, *pooled, kernel_shape=kernel, strides=kernel)


def columns_to_image(g: Draft, op: str) -> list[str]:
    image, block, strides, pad = g.integers(4, 6, 2), g.integers(1, 3, 2), g.integers(1, 2, 2), 1
    counts = [(size + 2 * pad - k) // step + 1 for size, k, step in zip(image, block, strides)]
    x = g.tensor(g.one_of("f2", "f4"), [2, 2 * math.prod(block), math.prod(counts)])
    return g.node(op, x, g.given(image), g.given(block), strides=strides, pads=[pad] * 4)


def affine_grid(g: Draft, op: str) -> list[str]:
    axes = g.one_of(2, 3)
    size = g.given([2, 1, *g.integers(2, 4, axes)])
    return g.node(op, g.tensor("f4", [2, axes, axes + 1]), size, align_corners=g.maybe(1))


def standardisation(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f2", "f4"), [4, 2, 3, 4])
    return g.node(op, x, axes=g.maybe([0, 3], [1, 2, 3]))


def fourier(g: Draft, op: str) -> list[str]:
    parts = g.one_of(1, 2)
    x = g.tensor(g.one_of("f4", "f2"), [2, *g.integers(2, 8, 2), parts])
    length, axis = g.given(g.one_of(4, 5, 9)) if g.chance() else None, g.one_of(1, 2, -2)
    flags = g.one_of({}, {"inverse": 1}, {"onesided": 2 - parts})
    if g.opset < 20:
        return g.node(op, x, length, axis=axis, **flags)
    return g.node(op, x, length, g.given(axis), **flags)


def short_fourier(g: Draft, op: str) -> list[str]:
    length = g.one_of(4, 5, 8)
    weights = positive(g, "f4", [length]) if g.chance() else None
    operands = [g.tensor("f4", [2, 17, 1]), g.given(g.one_of(2, 3)), weights, g.given(length)]
    return g.node(op, *operands, onesided=g.maybe(0, 1))


def cosine_window(g: Draft, op: str) -> list[str]:
    return g.node(op, g.given(g.random.randint(2, 9)), periodic=g.maybe(0, 1))


def cached_attention(g: Draft, op: str) -> list[str]:
    dtype, (batch, queries, keys, past) = g.one_of("f4", "f2"), g.integers(1, 3, 4)
    shapes = [[batch, queries, 16], [batch, keys, 8], [batch, keys, 8]]
    mask = g.tensor(dtype, [queries, past + keys]) if g.chance() else None
    softcap = g.maybe(0.0, 1.5)
    if mask and softcap:
        # ONNX 1.21 adds the mask before the cap, and ONNX Runtime after it. Hiding is the same.
        mask.array = np.where(mask.array > 0, -6e4, 0).astype(dtype)
        mask.array[:, 0] = 0
    cache = [g.tensor(dtype, [batch, 2, past, 4]) for _ in range(2)]
    operands = [*[g.tensor(dtype, shape) for shape in shapes], mask, *cache]
    # ONNX Runtime lets a lone query see all keys.
    is_causal = g.maybe(0, 1) if queries > 1 or keys == 1 else None
    attributes = {"q_num_heads": 4, "kv_num_heads": 2, "is_causal": is_causal}
    return g.node(op, *operands, count=3, softcap=softcap, **attributes)


def einsum_with_ellipsis(g: Draft, op: str) -> list[str]:
    batch, dtype = g.shape(0, 2), g.dtype(op)
    a = g.tensor(dtype, [*batch, 2, 3])
    b = g.tensor(dtype, [*[g.one_of(1, size) for size in batch], 3, 2])
    equation = g.one_of("...ij,...jk->...ik", "...ij, ...ji -> ...", "...Bj,...ja")
    return g.node(op, a, b, equation=equation)


def sequence(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f4", "i8"), g.integers(1, 4, g.one_of(1, 2, 3)))
    axis, sizes = g.axis(x.rank), g.given(g.one_of(1, 2)) if g.chance() else None
    items = g.call(op, x, sizes, axis=axis)
    if g.chance():
        item = g.call("SequenceAt", items, g.given(g.one_of(0, -1)))
        items = g.call("SequenceInsert", items, item, g.given(g.one_of(0, 1, -1)))
        items = g.call("SequenceErase", items, g.given(0)) if g.chance() else items
    return [g.call("ConcatFromSequence", items, axis=axis), g.call("SequenceLength", items)]


def steep_function(g: Draft, op: str) -> list[str]:
    """Far enough out for an exponential to overflow."""
    values = g.numbers.normal(0, g.one_of(10, 100, 1e4), g.shape(2, 3))
    return g.node(op, g.given(values, g.one_of("f2", "f4")))


def dropout(g: Draft, op: str) -> list[str]:
    return g.node(op, g.pick(op), count=g.one_of(1, 2) if g.opset >= 12 else 1)


tame = partial(recipes_for, is_tame=True)

RECIPES = [
    *tame("ConvTranspose", sized_transposed_convolution),
    *recipes_for("Conv", wide_convolution),
    *tame("QLinearConv QLinearMatMul", quantised_layer),
    *tame("QuantizeLinear DequantizeLinear", block_quantisation, is_exact=True),
    *tame("Resize", partial_resize),
    *tame("MaxUnpool", unpooling),
    *recipes_for("Col2Im", columns_to_image),
    *tame("AffineGrid", affine_grid),
    *tame("MeanVarianceNormalization", standardisation),
    *tame("DFT", fourier),
    *tame("STFT", short_fourier),
    *tame("HannWindow HammingWindow BlackmanWindow", cosine_window),
    *tame("Attention", cached_attention),
    *tame("Einsum", einsum_with_ellipsis),
    *recipes_for("SplitToSequence", sequence, is_exact=True),
    *tame("Sigmoid Tanh Softplus Softsign Elu Selu Celu Mish HardSwish Gelu", steep_function),
    *tame("Softmax LogSoftmax ReduceLogSumExp ReduceL2 Asinh Erf", steep_function),
    *recipes_for("Dropout", dropout, is_exact=True),
]
