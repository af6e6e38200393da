"""Recipes for products, windows, norms, resampling, quantisation and recurrent layers."""

from functools import partial
from typing import Any

import numpy as np

from differential.arithmetic import large
from differential.draft import Draft, Value, recipes_for
from differential.oracles import is_float

# With the numbers that each takes: alpha, and beta.
ACTIVATIONS = {"Sigmoid": 0, "Tanh": 0, "Relu": 0, "Softsign": 0, "Softplus": 0}
ACTIVATIONS |= {"LeakyRelu": 1, "Elu": 1, "HardSigmoid": 2, "ScaledTanh": 2, "Affine": 2}


def positive(g: Draft, dtype: Any, shape: list[int]) -> Value:
    return g.given(g.numbers.uniform(0.3, 2, shape), dtype)


def matrix_product(g: Draft, op: str) -> list[str]:
    a = g.pick(op, 1)
    shape = [*g.stretchable(a.shape[:-2]), a.shape[-1], *g.shape(1, 1)]
    return g.node(op, a, g.tensor(a.dtype, shape if g.chance(0.85) else a.shape[-1:]))


def gemm(g: Draft, op: str) -> list[str]:
    a, turns_a, turns_b = g.pick(op, 2, 2), g.one_of(0, 1), g.one_of(0, 1)
    rows, inner = a.shape[::-1] if turns_a else a.shape
    columns = g.shape(1, 1)[0]
    b = g.tensor(a.dtype, [columns, inner] if turns_b else [inner, columns])
    c = g.tensor(a.dtype, g.stretchable([rows, columns])) if g.opset < 11 or g.chance() else None
    factors = [1.0, 2.0, 0.5] if is_float(a.dtype) else [1.0]
    alpha, beta = g.maybe(*factors), g.maybe(*factors)
    return g.node(op, a, b, c, alpha=alpha, beta=beta, transA=turns_a, transB=turns_b)


def einsum(g: Draft, op: str) -> list[str]:
    sizes, dtype = dict(zip("abcd", g.shape(4, 4))), g.dtype(op)
    terms = ["".join(g.random.choices("abcd", k=rank)) for rank in g.integers(1, 3, g.one_of(1, 2))]
    letters = sorted(set("".join(terms)))
    result = "->" + "".join(g.random.sample(letters, g.random.randint(0, len(letters))))
    operands = [g.tensor(dtype, [sizes[letter] for letter in term]) for term in terms]
    return g.node(op, *operands, equation=",".join(terms) + g.one_of(result, result, ""))


def determinant(g: Draft, op: str) -> list[str]:
    return g.node(op, g.tensor(g.dtype(op), g.integers(1, 2, g.one_of(0, 1)) + g.shape(1, 1) * 2))


def window(g: Draft, op: str, axes: int) -> dict[str, Any]:
    kernel, known = g.integers(1, 3, axes), g.schema(op).attributes
    attributes = {"kernel_shape": kernel, "strides": g.maybe(g.integers(1, 3, axes))}
    if g.chance(0.3):
        if op == "ConvTranspose" or op.endswith("Pool"):
            # Past the kernel, the oracles pad by a negative number, and ONNX's shapes do not.
            attributes["strides"] = [g.random.randint(1, size) for size in kernel]
        return attributes | {"auto_pad": g.one_of("SAME_UPPER", "SAME_LOWER", "VALID")}
    choices = {
        "pads": [g.random.randrange(size) for size in 2 * kernel],
        "dilations": g.integers(1, 2, axes),
        "ceil_mode": 1,
        "count_include_pad": 1,
        "storage_order": 1,
        "p": g.one_of(1, 3),
    }
    return attributes | {key: g.maybe(value) for key, value in choices.items() if key in known}


def images(g: Draft, op: str, channels: int, axes: int) -> Value:
    return g.tensor(g.dtype(op), [g.one_of(1, 2), channels, *g.integers(5, 7, axes)])


def convolution(g: Draft, op: str) -> list[str]:
    axes, group, (inner, outer) = g.one_of(1, 2, 2, 3), g.one_of(1, 1, 2), g.integers(1, 3, 2)
    x, attributes = images(g, op, group * inner, axes), window(g, op, axes)
    leading = [group * inner, outer] if op == "ConvTranspose" else [group * outer, inner]
    w = g.tensor(x.dtype, leading + attributes["kernel_shape"])
    if op == "ConvInteger":
        return g.node(op, x, w, g.tensor(x.dtype, []), group=group, **attributes)
    if op == "ConvTranspose" and attributes["strides"] and g.chance():
        attributes["output_padding"] = [g.random.randrange(s) for s in attributes["strides"]]
    bias = g.tensor(x.dtype, [group * outer]) if g.chance() else None
    return g.node(op, x, w, bias, group=group, **attributes)


def pooling(g: Draft, op: str) -> list[str]:
    axes = g.one_of(1, 2, 2, 3)
    count = g.one_of(1, 2) if op == "MaxPool" and g.opset > 7 else 1
    return g.node(op, images(g, op, g.one_of(1, 3), axes), count=count, **window(g, op, axes))


def global_pooling(g: Draft, op: str) -> list[str]:
    return g.node(op, images(g, op, 2, g.one_of(1, 2, 3)))


def channel_norm(g: Draft, op: str) -> list[str]:
    # GroupNormalization is defined in float32, whatever it is given.
    dtype = g.one_of("f2", "f4") if op == "GroupNormalization" else g.dtype(op)
    x = g.tensor(dtype, [g.one_of(1, 3), 4, *g.integers(3, 4, g.one_of(1, 2))])
    epsilon = g.maybe(1e-3)
    if op == "BatchNormalization":
        spatial = g.maybe(0, 1) if g.opset < 9 else None
        shape = x.shape[1:] if spatial == 0 else [4]
        operands = [g.tensor(x.dtype, shape) for _ in range(3)] + [positive(g, x.dtype, shape)]
        return g.node(op, x, *operands, epsilon=epsilon, spatial=spatial)
    groups = g.one_of(1, 2) if op == "GroupNormalization" else None
    vectors = [g.tensor(x.dtype, [4]) for _ in range(2)]
    return g.node(op, x, *vectors, epsilon=epsilon, num_groups=groups)


def layer_norm(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.dtype(op), g.integers(1, 3, g.one_of(0, 1, 2)) + g.integers(4, 9, 1))
    axis = g.axis(x.rank)
    gain = g.tensor(x.dtype, g.stretchable(x.shape) if g.chance(0.3) else x.shape[axis:])
    if op == "RMSNormalization":
        return g.node(op, x, gain, axis=axis, epsilon=g.maybe(1e-3))
    shift = g.tensor(x.dtype, gain.shape) if g.chance() else None
    return g.node(op, x, gain, shift, count=g.one_of(1, 3), axis=axis, epsilon=g.maybe(1e-3))


def lp_norm(g: Draft, op: str) -> list[str]:
    x = large(g, op, 1) if g.chance() else g.pick(op, 1)
    return g.node(op, x, axis=g.axis(x.rank), p=g.maybe(1, 2))


def response_norm(g: Draft, op: str) -> list[str]:
    x = images(g, op, g.one_of(2, 5), 2)
    x.array = x.array * g.one_of(1, 200) if x.dtype == np.float16 else x.array
    return g.node(op, x, size=g.one_of(1, 3, 5), alpha=g.maybe(0.1), beta=g.maybe(0.5))


def loss(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.dtype(op), [3, 4, *g.integers(1, 3, g.one_of(0, 1, 2))])
    labels = g.given(g.numbers.integers(0, 4, [3, *x.shape[2:]]), g.one_of("i4", "i8"))
    weights = positive(g, x.dtype, [4]) if g.chance() else None
    reduction = g.maybe("none", "sum", "mean")
    return g.node(op, x, labels, weights, ignore_index=g.maybe(1, -100), reduction=reduction)


def resize(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.dtype(op), [1, 2, *g.integers(1, 8, 2)])
    mode = g.maybe("nearest", *["linear", "cubic"][: 1 + (g.opset > 10)] * is_float(x.dtype))
    factors = [1, 1.5, 1.7, 2, 3] + [0.5, 0.6, 0.7] * (op == "Resize")
    scales = [1.0, 1.0, *[float(g.one_of(*factors)) for _ in range(2)]]
    if g.opset < 9:
        return g.node(op, x, mode=mode, scales=scales)
    if g.opset < 11:
        return g.node(op, x, g.given(scales, "f4"), mode=mode)
    coordinates = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]
    coordinates += ["half_pixel_symmetric"] * (g.opset >= 19)
    attributes = {"mode": mode, "coordinate_transformation_mode": g.maybe(*coordinates)}
    if mode in ("linear", "cubic"):
        attributes["antialias"] = g.since(18, 0, 0, 1)
        attributes["exclude_outside"] = g.maybe(0, 1) if mode == "cubic" else None
    else:
        attributes["nearest_mode"] = g.maybe("round_prefer_ceil", "floor", "ceil")
    nothing = g.given([], "f4") if g.opset < 13 else None
    if g.chance():
        return g.node(op, x, nothing, g.given(scales, "f4"), **attributes)
    return g.node(op, x, nothing, nothing, g.given([1, 2, *g.integers(1, 9, 2)]), **attributes)


def grid_sample(g: Draft, op: str) -> list[str]:
    x = images(g, op, 2, 2)
    grid = g.given(g.numbers.uniform(-1.4, 1.4, [x.shape[0], 2, 3, 2]), np.float32)
    mode = g.maybe("nearest", *(["linear", "cubic"] if g.opset >= 20 else ["bilinear", "bicubic"]))
    padding = g.maybe("zeros", "border", "reflection")
    return g.node(op, x, grid, mode=mode, padding_mode=padding, align_corners=g.maybe(0, 1))


def region_align(g: Draft, op: str) -> list[str]:
    x = images(g, op, 2, 2)
    corners = g.numbers.uniform(-1, 4, [3, 2])
    boxes = g.given(np.hstack([corners, corners + g.numbers.uniform(0.2, 4, [3, 2])]), x.dtype)
    attributes = {"output_height": 2, "output_width": g.maybe(3), "sampling_ratio": g.maybe(2)}
    attributes["coordinate_transformation_mode"] = g.since(16, "half_pixel", "output_half_pixel")
    samples = g.given(g.integers(0, x.shape[0] - 1, 3))
    return g.node(op, x, boxes, samples, mode=g.maybe("avg", "max"), **attributes)


def suppression(g: Draft, op: str) -> list[str]:
    boxes = g.given(g.numbers.uniform(0, 3, [2, 6, 4]), "f4")
    limits = [g.given([g.one_of(0, 2, 9)]), g.given([0.2], "f4"), g.given([-0.5], "f4")]
    operands = [boxes, g.tensor("f4", [2, 2, 6]), *limits[: g.one_of(1, 2, 3)]]
    return g.node(op, *operands, center_point_box=g.maybe(0, 1))


def quantisation(g: Draft, op: str) -> list[str]:
    integers = g.one_of("i1", "u1", *["i2", "u2"] * (g.opset >= 21))
    x = g.tensor("f4" if op == "QuantizeLinear" else integers, g.shape(1, 3))
    axis = g.since(13, g.axis(x.rank))
    shape = [] if axis is None else [x.shape[axis]]
    scale = g.given(g.numbers.choice([0.5, 0.013, 0.1], shape), "f4")
    return g.node(op, x, scale, g.tensor(integers, shape) if g.chance(0.8) else None, axis=axis)


def dynamic_quantisation(g: Draft, op: str) -> list[str]:
    return g.node(op, g.tensor("f4", g.integers(1, 4, 2)), count=3)


def integer_product(g: Draft, op: str) -> list[str]:
    rows, inner, columns = g.integers(1, 5, 3)
    a, b = g.tensor(g.dtype(op), [rows, inner]), g.tensor(g.dtype(op, 1), [inner, columns])
    return g.node(op, a, b, g.tensor(a.dtype, []), g.tensor(b.dtype, g.one_of([], [columns])))


def activations(g: Draft, count: int) -> dict[str, Any]:
    names = g.random.choices(list(ACTIVATIONS), k=count)
    alphas = [g.one_of(0.2, 0.3) for name in names if ACTIVATIONS[name] > 0]
    betas = [g.one_of(0.5, 0.4) for name in names if ACTIVATIONS[name] > 1]
    numbers = {"activation_alpha": alphas or None, "activation_beta": betas or None}
    return {"activations": names, **numbers}


def recurrence(g: Draft, op: str) -> list[str]:
    gates, functions, states = {"RNN": (1, 1, 1), "GRU": (3, 2, 1), "LSTM": (4, 3, 2)}[op]
    dtype, (time, batch, features, width) = g.one_of("f4", "f4", "f2"), g.integers(1, 3, 4)
    direction = g.maybe("forward", "reverse", "bidirectional")
    ways = 2 if direction == "bidirectional" else 1

    def weights(*shape: int) -> Value:
        return g.given(g.numbers.normal(0, 0.5, [ways, *shape]), dtype)

    optional = [weights(2 * gates * width), g.given(g.integers(0, time, batch), "i4")]
    optional += [weights(batch, width) for _ in range(states)]
    optional += [weights(3 * width)] * (op == "LSTM")
    attributes = {"hidden_size": width, "direction": direction}
    if op != "RNN":
        attributes["input_forget" if op == "LSTM" else "linear_before_reset"] = g.maybe(0, 0, 1)
    if g.chance():
        attributes |= activations(g, ways * functions) | {"clip": g.one_of(None, 0.8)}
    x = g.tensor(dtype, [time, batch, features])
    operands = [x, weights(gates * width, features), weights(gates * width, width)]
    operands += [g.one_of(operand, None) for operand in optional]
    return g.node(op, *operands, count=1 + states, **attributes)


def attention(g: Draft, op: str) -> list[str]:
    dtype, (batch, heads, queries, keys) = g.one_of("f4", "f2"), g.integers(1, 3, 4)
    q = g.tensor(dtype, [batch, heads * g.one_of(1, 2), queries, 4])
    k, v = (g.tensor(dtype, [batch, heads, keys, width]) for width in (4, 2))
    mask = g.tensor(g.one_of(dtype, bool), [queries, keys]) if g.chance() else None
    if mask and mask.dtype == bool:
        # What a query gets that sees no key has changed from one version of ONNX to the next.
        mask.array[:, 0] = True
    return g.node(op, q, k, v, mask, is_causal=g.maybe(0, 1), scale=g.maybe(0.3))


def rotation(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.dtype(op), [2, g.one_of(1, 2), 3, 8])
    width = g.maybe(4, 8)
    tables = [g.tensor(x.dtype, [5, (width or 8) // 2]) for _ in range(2)]
    positions = g.given(g.numbers.integers(0, 5, [2, 3]))
    return g.node(op, x, *tables, positions, interleaved=g.maybe(1), rotary_embedding_dim=width)


tame = partial(recipes_for, is_tame=True)

RECIPES = [
    *recipes_for("MatMul MatMul", matrix_product, has_sound_reference=True),
    *recipes_for("Gemm Gemm", gemm, has_sound_reference=True),
    *tame("Einsum", einsum),
    *tame("Det", determinant),
    *tame("Conv Conv ConvTranspose ConvTranspose ConvInteger", convolution),
    *tame("MaxPool MaxPool AveragePool AveragePool LpPool", pooling),
    *tame("GlobalAveragePool GlobalMaxPool GlobalLpPool", global_pooling),
    *tame("BatchNormalization InstanceNormalization GroupNormalization", channel_norm),
    *recipes_for("LayerNormalization RMSNormalization", layer_norm),
    *recipes_for("LpNormalization", lp_norm),
    # ONNX Runtime keeps a running sum, which a NaN never leaves.
    *tame("LRN", response_norm),
    *tame("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss),
    *tame("Resize Resize Resize Upsample", resize),
    *tame("GridSample", grid_sample),
    *tame("RoiAlign", region_align),
    *tame("NonMaxSuppression", suppression),
    *tame("QuantizeLinear DequantizeLinear", quantisation, is_exact=True),
    *tame("DynamicQuantizeLinear", dynamic_quantisation),
    *recipes_for("MatMulInteger", integer_product),
    *tame("RNN GRU LSTM LSTM", recurrence),
    *tame("Attention", attention),
    *recipes_for("RotaryEmbedding", rotation),
]
