"""Recipes for the operators that make, pick and move elements."""

import math
from functools import partial

import numpy as np
from onnx import helper

from differential.draft import Draft, Value, recipes_for


def plain(g: Draft, op: str) -> list[str]:
    return g.node(op, g.pick(op, 1))


def shape_of(g: Draft, op: str) -> list[str]:
    return g.node(op, g.pick(op), start=g.since(15, -5, -1, 1), end=g.since(15, -1, 2, 9))


def reshape(g: Draft, op: str) -> list[str]:
    x = g.pick(op)
    kept = g.random.randint(0, x.rank)
    sizes = [g.one_of(0, size) for size in x.shape[:kept]]
    sizes += [g.one_of(-1, math.prod(x.shape[kept:]))] + [1] * g.chance(0.2)
    if g.chance() or -1 in sizes[:-1]:
        allows_zero = None if 0 in sizes and -1 in sizes else g.since(14, 0, 0, 1)
        return g.node(op, x, g.given(sizes), allowzero=allows_zero)
    # The sizes of another tensor, as exporters write them.
    shape = g.call("Shape", g.tensor(np.float32, sizes[:-1]))
    return g.node(op, x, g.call("Concat", shape, g.given(sizes[-1:]), axis=0))


def arithmetic_on_sizes(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    value = g.call(op, x)
    if g.chance():
        value = g.call("Gather", value, g.given(g.one_of(0, [0], [x.rank - 1, 0])))
    for _ in range(g.random.randint(1, 3)):
        step = g.one_of("Add", "Sub", "Div", "Mod", "Min", "Max", "Mul")
        value = g.call(step, value, g.given(g.one_of(-3, 2, 7, 2**54 + 1, -(2**55) - 3)))
    if g.chance():
        is_chosen = g.call(g.one_of("Equal", "Less", "Greater"), value, g.given(g.one_of(-1, 2)))
        value = g.call("Where", g.call("Not", is_chosen), value, g.given(1))
    return [value]


def flatten(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    return g.node(op, x, axis=g.maybe(g.axis(x.rank), x.rank))


def squeeze(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axes = [axis for axis in g.axes(x.rank) if x.shape[axis] == 1]
    return g.with_list(op, x, "axes", axes or None, 13)


def unsqueeze(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 0, 3)
    return g.with_list(op, x, "axes", g.axes(x.rank + 1)[:2], 13)


def transpose(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 5)
    return g.node(op, x, perm=g.maybe(g.random.sample(range(x.rank), x.rank)))


def with_size(x: Value, axis: int, size: int) -> list[int]:
    shape = x.shape
    shape[axis] = size
    return shape


def concat(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axis = g.axis(x.rank)
    others = [g.tensor(x.dtype, with_size(x, axis, size)) for size in g.integers(0, 3, 2)]
    return g.node(op, x, *others[: g.random.randint(0, 2)], axis=axis)


def split(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axis, count = g.axis(x.rank), g.random.randint(1, 3)
    if g.chance():
        return g.node(op, x, count=count, axis=axis, num_outputs=count if g.opset >= 18 else None)
    cuts = [0, *sorted(g.integers(0, x.shape[axis], count - 1)), x.shape[axis]]
    return g.with_list(op, x, "split", np.diff(cuts).tolist(), 13, count=count, axis=axis)


def slice_of(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    axes = g.axes(x.rank)
    starts, ends = g.integers(-6, 6, len(axes)), g.integers(-6, 6, len(axes))
    if g.opset < 10:
        return g.node(op, x, starts=starts, ends=ends, axes=g.maybe(axes))
    dtype = g.one_of(np.int32, np.int64, np.int64)
    steps = [g.one_of(1, 1, 2, 3, -1, -2) for _ in axes]
    limits = np.iinfo(dtype)
    ends = [g.one_of(end, limits.max if step > 0 else limits.min) for end, step in zip(ends, steps)]
    lists = [starts, ends, g.maybe(axes), g.maybe(steps)]
    return g.node(op, x, *[None if own is None else g.given(own, dtype) for own in lists])


def expand(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 0, 3)
    sizes = g.shape(0, 1) + [g.one_of(1, 3 if size == 1 else size) for size in x.shape]
    return g.node(op, x, g.given(sizes[g.random.randint(0, 1) :]))


def tile(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    return g.node(op, x, g.given([g.one_of(0, 1, 1, 2, 2, 3) for _ in x.shape]))


def pad(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    mode = g.maybe("constant", "reflect", "edge", *["wrap"] * (g.opset >= 19))
    axes = g.since(18, g.axes(x.rank))
    least = -1 if mode in (None, "constant") and min(x.shape) > 1 else 0
    pads = g.integers(least, 2, 2 * len(axes or x.shape))
    if g.opset < 11:
        return g.node(op, x, pads=pads, mode=mode, value=g.maybe(1.5))
    value = g.tensor(x.dtype, []) if g.chance() else None
    return g.node(op, x, g.given(pads), value, axes and g.given(axes), mode=mode)


def center_crop_pad(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    axes = g.maybe(g.axes(x.rank))
    return g.node(op, x, g.given(g.integers(1, 6, len(axes or x.shape))), axes=axes)


def places(g: Draft, size: int, shape: list[int]) -> Value:
    numbers = g.numbers.integers(-size if g.opset >= 11 else 0, max(size, 1), shape)
    return g.given(numbers, g.one_of(np.int32, np.int64))


def gather(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    axis = g.axis(x.rank)
    shape = g.shape(0, 2) if op == "Gather" else [g.random.randint(0, size) for size in x.shape]
    return g.node(op, x, places(g, x.shape[axis], shape), axis=axis)


def gather_tuples(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1)
    batch = g.random.randrange(x.rank) if g.opset >= 12 else 0
    sizes = x.shape[batch : g.random.randint(batch + 1, x.rank)]
    shape = x.shape[:batch] + g.shape(0, 2) + [len(sizes)]
    indices = g.numbers.integers(np.negative(sizes), np.maximum(sizes, 1), shape)
    return g.node(op, x, g.given(indices), batch_dims=batch or None)


def combination(g: Draft) -> str | None:
    return g.since(16, "none", "add", "mul", *["max", "min"] * (g.opset >= 18))


def scatter(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    axis, reduction = g.axis(x.rank), combination(g)
    noise = g.numbers.random(x.shape)
    indices = noise * x.shape[axis] if reduction not in (None, "none") else noise.argsort(axis)
    indices = indices.take(range(g.random.randint(0, x.shape[axis])), axis)
    updates = g.tensor(x.dtype, indices.shape)
    return g.node(op, x, g.given(indices), updates, axis=axis, reduction=reduction)


def scatter_tuples(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    depth, reduction = g.random.randint(1, x.rank), combination(g)
    every = list(np.ndindex(*x.shape[:depth])) * (1 if reduction in (None, "none") else 2)
    indices = np.reshape(g.random.sample(every, min(len(every), 3)), [-1, depth])
    updates = g.tensor(x.dtype, [len(indices), *x.shape[depth:]])
    return g.node(op, x, g.given(indices), updates, reduction=reduction)


def compress(g: Draft, op: str) -> list[str]:
    x = g.pick(op, 1, 3)
    axis = g.maybe(g.axis(x.rank))
    size = x.array.size if axis is None else x.shape[axis]
    return g.node(op, x, g.tensor(bool, [g.random.randint(0, size)]), axis=axis)


def triangle(g: Draft, op: str) -> list[str]:
    k = g.given(g.random.randint(-4, 4)) if g.chance() else None
    return g.node(op, g.pick(op, 2), k, upper=g.maybe(0, 1))


def blocks(g: Draft, op: str) -> list[str]:
    size, (n, c, h, w) = g.one_of(1, 2, 3), g.shape(4, 4)
    if op == "SpaceToDepth":
        return g.node(op, g.tensor(g.dtype(op), [n, c, h * size, w * size]), blocksize=size)
    x = g.tensor(g.dtype(op), [n, c * size**2, h, w])
    return g.node(op, x, blocksize=size, mode=g.since(11, "DCR", "CRD"))


def reverse_sequence(g: Draft, op: str) -> list[str]:
    x, time = g.pick(op, 2), g.one_of(0, 1)
    lengths = g.given(g.integers(0, x.shape[time], x.shape[1 - time]))
    return g.node(op, x, lengths, time_axis=time, batch_axis=1 - time)


def one_hot(g: Draft, op: str) -> list[str]:
    depth, shape = g.random.randint(1, 5), g.shape(1, 3)
    indices = g.given(g.numbers.integers(-6 * (g.opset >= 11), 6, shape), g.one_of("i8", "f4"))
    values = g.tensor(g.one_of("i8", "f4", "i4"), [2])
    depths = g.given(g.one_of(depth, [depth]), g.one_of("i8", "f4"))
    return g.node(op, indices, depths, values, axis=g.maybe(g.axis(len(shape) + 1)))


def counting(g: Draft, op: str) -> list[str]:
    dtype, start = g.dtype(op), g.random.randint(-5, 5)
    start += 2**40 * (dtype == np.int64 and g.chance())
    delta = g.one_of(1, 3, -2, *[0.25] * (dtype.kind == "f"))
    return g.node(op, *[g.given(x, dtype) for x in (start, start + g.one_of(-7, 0, 8), delta)])


def filled(g: Draft, op: str) -> list[str]:
    value = g.tensor(g.one_of("f2", "f4", "f8", "i4", "i8", "u8", "?"), [1]).array
    return g.node(op, g.given(g.shape()), value=value if g.chance(0.8) else None)


def eye(g: Draft, op: str) -> list[str]:
    dtype = g.maybe(helper.np_dtype_to_tensor_dtype(g.dtype(op)))
    return g.node(op, g.pick(op, 2, 2), dtype=dtype, k=g.maybe(-2, 1, 5))


moving = partial(recipes_for, is_exact=True, only_moves=True)
making = partial(recipes_for, is_exact=True)

RECIPES = [
    *moving("Size", plain),
    *making("NonZero", plain),
    *moving("Shape", shape_of),
    *moving("Shape Shape", arithmetic_on_sizes),
    *moving("Reshape Reshape Reshape", reshape),
    *moving("Flatten", flatten),
    *moving("Squeeze", squeeze),
    *moving("Unsqueeze", unsqueeze),
    *moving("Transpose Transpose", transpose),
    *moving("Concat Concat", concat),
    *moving("Split", split),
    *moving("Slice Slice Slice", slice_of),
    *moving("Expand", expand),
    *moving("Tile", tile),
    *moving("Pad Pad", pad),
    *moving("CenterCropPad", center_crop_pad),
    *moving("Gather Gather GatherElements", gather),
    *moving("GatherND", gather_tuples),
    *recipes_for("Scatter ScatterElements", scatter, is_tame=True),
    *recipes_for("ScatterND", scatter_tuples, is_tame=True),
    *moving("Compress", compress),
    *moving("Trilu", triangle),
    *moving("DepthToSpace SpaceToDepth", blocks),
    *moving("ReverseSequence", reverse_sequence),
    *making("OneHot", one_hot),
    *making("Range", counting),
    *making("ConstantOfShape", filled),
    *making("EyeLike", eye),
]
