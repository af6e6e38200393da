"""Matrix products, convolutions and pooling."""

import numpy as np
import torch
from torch.nn import functional

from expected.suite import Case, Cases, refusals
from expected.values import (
    FLOATS,
    INF,
    NAN,
    RANK_8,
    Array,
    by_torch,
    counting,
    extremes,
    gradient,
    noise,
)

PRODUCT_SHAPES = [
    ((3,), (3,)),
    ((3,), (2, 3, 2)),
    ((2, 2, 3), (3,)),
    ((2, 1, 2, 3), (3, 3, 1)),
    ((2, 1), (1, 3)),
    ((2, 0), (0, 3)),
    ((0, 2, 3), (3, 2)),
    (RANK_8, (2, 2)),
]

EQUATIONS: dict[str, list[tuple[int, ...]]] = {
    "bij,bjk->bik": [(2, 2, 3), (2, 3, 2)],
    "ji,jk": [(3, 2), (3, 2)],
    "ii->i": [(3, 3)],
    "ii": [(3, 3)],
    "...ij,...j->...i": [(2, 1, 2, 3), (2, 3)],
    "i,ij,j->": [(2,), (2, 3), (3,)],
    "i,j->ji": [(2,), (3,)],
    "ij,jk->ik": [(2, 0), (0, 3)],
}


def linear() -> Cases:
    for dtype in FLOATS:
        case = Case(f"{dtype}: zero times infinity, and one rounding", dtype, exact=True)
        a = case.input("a", [[2048, 1, 1, 0], [0, 0, 1, 0], [NAN, 0, 0, 0]])
        b = case.input("b", [[1, 0], [1, 1], [1, 2], [0, INF]])
        case.expect("MatMul(a, b)", a @ b)
        case.expect("Dense(a, b.T, b[2])", a @ b + b[2])
        yield case

    for dtype in ["int8", "int32", "int64", "uint64"]:
        case = Case(f"{dtype} products wrap", dtype)
        low, high = extremes(dtype)
        a = case.input("a", [[high, 3], [low + 1, high // 3]])
        case.expect("a @ a", a @ a)
        yield case

    case = Case("vectors, batches, empty and rank 8", exact=True)
    for number, (left, right) in enumerate(PRODUCT_SHAPES):
        a = case.input(f"a{number}", noise(*left))
        b = case.input(f"b{number}", noise(*right, seed=1))
        case.expect(f"MatMul(a{number}, b{number})", a @ b)
    yield case

    case = Case("transposes and biases", exact=True)
    x = case.input("x", noise(2, 3, 2))
    w = case.input("w", noise(3, 2))
    bias = case.input("bias", noise(3))
    case.expect("MatMul(x, w, transpose_a=true)", x.mT @ w)
    case.expect("BatchMatMul(x, x, transpose_b=true)", x @ x.mT)
    case.expect("Dense(x, w, bias)", by_torch(functional.linear, x, w, bias))
    case.expect("Dense(w[0], w)", by_torch(functional.linear, w[0], w))
    case.expect("BiasAdd(x, bias)", x + bias[:, None])
    yield case

    for equation, shapes in EQUATIONS.items():
        case = Case(f"Einsum {equation}", exact=True)
        names = "abc"[: len(shapes)]
        xs = [case.input(name, noise(*shape, seed=ord(name))) for name, shape in zip(names, shapes)]
        case.expect(f"Einsum('{equation}', [{', '.join(names)}])", np.einsum(equation, *xs))
        yield case

    yield from refusals(
        {
            "Ones((8, 4)) @ Ones((3, 2))": "inner sizes differ",
            "Ones((2, 1, 3)) @ Ones((3, 3, 2))": "float32[2, 1, 3]",
            "MatMul(Ones(()), Ones(1))": "rank 1",
            "Dense(Ones((2, 3)), Ones((3, 2)))": "[out, 3]",
            "BiasAdd(Ones((2, 3)), Ones(2))": "'bias'",
            "Einsum('ij,jk', [Ones((2, 3)), Ones((2, 3))])": "'j' is both",
            "Einsum('i->j', [Ones(2)])": "'j'",
            "Einsum('i,i', [Ones(2)])": "2 tensors",
            "Einsum('ii', [Ones((1, 3))])": "diagonal",
        }
    )


def padded(x: Array, pad: tuple[int, int, int, int], value: float = 0) -> Array:
    return np.pad(x, [(0, 0), (0, 0), pad[:2], pad[2:]], constant_values=value)


def convolutions() -> Cases:
    def convolve(*arguments: Array, **settings: Array) -> Array:
        return by_torch(functional.conv2d, *arguments, **settings)

    def spread(*arguments: Array, **settings: Array) -> Array:
        return by_torch(functional.conv_transpose2d, *arguments, **settings)

    case = Case("Conv2D")
    x = case.input("x", noise(2, 2, 4, 5))
    w = case.input("w", noise(2, 2, 3, 2))
    bias = case.input("bias", noise(2))
    case.expect("Conv2D(x, w, bias)", convolve(x, w, bias))
    case.expect("Conv2D(x, w, stride=(2, 3), pad=1)", convolve(x, w, stride=(2, 3), padding=1))
    case.expect("Conv2D(x, w, pad=(0, 1, 2, 0))", convolve(padded(x, (0, 1, 2, 0)), w))
    case.expect("Conv2D(x, w, dilation=(1, 3))", convolve(x, w, dilation=(1, 3)))
    case.expect("Conv2D(x, w[:, :1], group=2)", convolve(x, w[:, :1], groups=2))
    case.expect(
        "Conv2D(x, w, stride=2, pad_mode='same')", convolve(padded(x, (0, 1, 0, 1)), w, stride=2)
    )
    case.expect("Conv2D(x[:0], w)", convolve(x[:0], w))
    yield case

    case = Case("Conv2DTranspose")
    x = case.input("x", noise(1, 2, 2, 3))
    w = case.input("w", noise(2, 2, 3, 2))
    bias = case.input("bias", noise(2))
    case.expect("Conv2DTranspose(x, w, bias)", spread(x, w, bias))
    case.expect("Conv2DTranspose(x, w, stride=2, pad=1)", spread(x, w, stride=2, padding=1))
    case.expect("Conv2DTranspose(x, w, dilation=2, group=2)", spread(x, w, dilation=2, groups=2))
    case.expect(
        "Conv2DTranspose(x, w, stride=2, pad_mode='same')", spread(x, w, stride=2)[:, :, :-1]
    )
    yield case

    for dtype in FLOATS:
        case = Case(f"{dtype} images with NaN and infinities", dtype)
        x = case.input("x", [[[[1, 2, NAN, 0, 1, 3], [-3, 4, 0, 0, -INF, 2]]]])
        w = case.input("w", [[[[1, 0], [0.5, -1]]]])
        case.expect("Conv2D(x, w, stride=2)", convolve(x, w, stride=2))
        case.expect("MaxPool(x, 2, 2)", by_torch(functional.max_pool2d, x, 2, 2))
        case.expect("AvgPool(x, 2, 2)", by_torch(functional.avg_pool2d, x, 2, 2))
        yield case


def pooling() -> Cases:
    max_pool = functional.max_pool2d
    average_pool = functional.avg_pool2d

    case = Case("padding is neither the largest nor counted")
    x = case.input("x", noise(1, 2, 3, 5) - 3)
    odd_cell = (0, 1, 0, 1)
    case.expect("MaxPool(x, (2, 3))", by_torch(max_pool, x, (2, 3), 1))
    case.expect("MaxPool(x, 3, 2, pad=1)", by_torch(max_pool, x, 3, 2, 1))
    case.expect("MaxPool(x, 2, 2, 'same')", by_torch(max_pool, padded(x, odd_cell, -INF), 2, 2))
    case.expect("AvgPool(x, 2, (1, 2))", by_torch(average_pool, x, 2, (1, 2)))
    case.expect(
        "AvgPool(x, 3, 2, pad=1)", by_torch(average_pool, x, 3, 2, 1, count_include_pad=False)
    )
    case.expect("AvgPool(x, 2, 2, 'same')", by_torch(average_pool, x, 2, 2, ceil_mode=True))
    small = case.input("small", [[[[-128, -5], [-7, -128]]]], "int8")
    case.expect(
        "MaxPool(small, 2, pad=1)", by_torch(max_pool, small.astype(float), 2, 1, 1), "int8"
    )
    yield case

    case = Case("the first of ties gets the gradient of MaxPool")
    x = case.input("x", [[[[1, 2, 2], [2, 2, 0], [0, 2, 2]]]])
    case.expect("grad(MaxPool)(x, 2)", by_torch(gradient(max_pool), x, 2, 1))
    along = case.input("along", counting(1, 1, 3, 3))
    winners = max_pool(torch.tensor(x), 2, 1, return_indices=True)[1].numpy()
    case.sections["functions"] = {"pool": '{inputs: [x], outputs: ["MaxPool(x, 2)"]}'}
    case.expect("jvp(pool, x, along)[1]", along.take(winners))
    yield case


def image() -> Cases:
    yield from convolutions()
    yield from pooling()
    x = "Ones((1, 2, 3, 3))"
    yield from refusals(
        {
            f"Conv2D({x}, Ones((1, 3, 2, 2)))": "3 channels",
            f"Conv2D({x}, Ones((1, 2, 4, 4)))": "does not fit",
            f"Conv2D({x}, Ones((3, 1, 2, 2)), group=2)": "2 divides",
            f"Conv2D({x}, Ones((1, 2, 2, 2)), stride=0)": "'stride'",
            f"Conv2DTranspose({x}, Ones((2, 1, 2, 2)), pad=3)": "padding is larger",
            f"MaxPool({x}, 2, pad_mode='full')": "pad_mode",
            f"AvgPool({x}, 2, pad=-1)": "'pad'",
            "MaxPool(Ones((3, 3)), 2)": "rank 4",
        }
    )
