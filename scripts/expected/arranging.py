"""The operators that rearrange tensors, and those that make them."""

import numpy as np

from expected.suite import Case, Cases, refusals
from expected.values import INF, NAN, RANK_8, counting, extremes, noise


def shape() -> Cases:
    case = Case("views", "int32")
    x = case.input("x", counting(2, 3, 2))
    case.expect("Reshape(x, (-1, 4))", x.reshape(-1, 4))
    case.expect("Flatten(x)", x.reshape(2, -1))
    case.expect("Transpose(x)", x.T)
    case.expect("Transpose(x, (1, -1, 0))", x.transpose(1, -1, 0))
    case.expect("ExpandDims(x, -1)", np.expand_dims(x, -1))
    case.expect("Reverse(x, (0, -2))", np.flip(x, (0, -2)))
    case.expect("StridedSlice(x, (0, -1), (9, -9), (1, -2))", x[0:9, -1:-9:-2])
    case.expect("StridedSlice(x, (1, 2, 0), (2, 1, 2), (1, 1, 1))", x[1:2, 2:1, 0:2])
    case.expect("Tril(x)", np.tril(x))
    case.expect("Triu(x, -1)", np.triu(x, -1))
    case.expect("Triu(x, diagonal=7)", np.triu(x, 7))
    column = case.input("column", counting(1, 2, 1))
    case.expect("Squeeze(column)", column.squeeze())
    case.expect("Squeeze(column, -1)", column.squeeze(-1))
    case.expect("BroadcastTo(column, (2, 1, -1, 3))", np.broadcast_to(column, (2, 1, 2, 3)))
    case.expect("Tile(column, (2, 3))", np.tile(column, (2, 3)))
    case.expect("Tile(column, (2, 1, 0, 1))", np.tile(column, (2, 1, 0, 1)))
    yield case

    case = Case("joining, splitting and padding", exact=True)
    x = case.input("x", noise(2, 4))
    y = case.input("y", counting(2, 1), "int8")
    case.expect("Concat((x, y, x), -1)", np.concatenate((x, y, x), -1))
    case.expect("Concat([x, -x])", np.concatenate([x, -x]))
    case.expect("Stack((x, -x), -1)", np.stack((x, -x), -1))
    case.expect_tuple("Unstack(x)", x)
    case.expect_tuple("Split(x, -1, 2)", np.split(x, 2, -1))
    case.expect("Pad(x, [[1, 0], [0, 2]], 7)", np.pad(x, [[1, 0], [0, 2]], constant_values=7))
    case.expect("Pad(x, [[0, -1], [-1, 1]])", np.pad(x[:-1, 1:], [[0, 0], [0, 1]]))
    case.expect("Pad(1 / x, [[0, 0], [1, 0]])", np.pad(1 / x, [[0, 0], [1, 0]]))
    case.expect("1 / Pad(x, [[0, 0], [1, 0]])", 1 / np.pad(x, [[0, 0], [1, 0]]))
    yield case

    specials = {
        "bool": [[True, True], [False, True]],
        "uint64": [[2**64 - 1, 2**53 + 1], [0, 2**63]],
        "bfloat16": [[NAN, INF], [-INF, 0.1]],
        "float64": [[0.1, NAN], [INF, 1e300]],
    }
    for dtype, values in specials.items():
        case = Case(f"{dtype} is moved bit for bit", dtype, exact=True)
        x = case.input("x", values)
        case.expect("Concat((x, x.T))", np.concatenate((x, x.T)))
        case.expect("Pad(x, [[0, 0], [1, 0]], false)", np.pad(x, [[0, 0], [1, 0]]))
        case.expect("Tril(x)", np.tril(x))
        yield case

    case = Case("empty, rank 0 and rank 8", "int32")
    empty = case.input("empty", counting(0, 2))
    case.expect("Reshape(empty, (2, -1))", empty.reshape(2, -1))
    case.expect("Flatten(empty)", empty)
    case.expect("Concat((empty, [[1, 2]]))", np.concatenate((empty, [[1, 2]])), "int32")
    case.expect("Pad(empty, [[1, 0], [0, 1]], 5)", np.full((1, 3), 5), "int32")
    case.expect("Reverse(empty, 0)", np.flip(empty, 0))
    case.expect_tuple("Split(empty, 1, 2)", np.split(empty, 2, 1))
    scalar = case.input("scalar", 3)
    case.expect("Transpose(scalar)", scalar.T)
    case.expect("Stack((scalar, 4))", np.stack((scalar, 4)), "int32")
    case.expect("Tile(scalar, (2,))", np.tile(scalar, (2,)))
    case.expect("Pad(scalar, [])", scalar)
    deep = case.input("deep", counting(*RANK_8))
    case.expect("Transpose(deep)", deep.T)
    case.expect("Concat((deep, deep), 4)", np.concatenate((deep, deep), 4))
    yield case

    yield from refusals(
        {
            "Reshape(Ones(6), (4, -1))": "cannot take the shape",
            "Reshape(Ones(6), (-1, -1))": "cannot take the shape",
            "Reshape(Ones(6), (-2, -3))": "cannot take the shape",
            "Transpose(Ones((2, 3)), (0,))": "each axis",
            "Squeeze(Ones((2, 3)), 0)": "size 2",
            "BroadcastTo(Ones(2), (3,))": "does not broadcast",
            "Tile(Ones(2), (-1,))": "'multiples'",
            "Concat((Ones((2, 3)), Ones((3, 2))))": "only along axis 0",
            "Stack((Ones(2), Ones(3)))": "shapes differ",
            "Split(Ones(5), 0, 2)": "equal parts",
            "StridedSlice(Ones(5), (0,), (5,), (0,))": "cannot be 0",
            "Pad(Ones(2), [[-2, -1]])": "cannot take the padding",
            "Pad(Ones((2, 2)), [[1, 1]])": "one pair for each axis",
            "Tril(Ones(2))": "rank 2",
        }
    )


def creation() -> Cases:
    case = Case("values and dtypes", exact=True)
    case.expect("Tensor([[1, 2], [3, 4]])", [[1, 2], [3, 4]])
    case.expect("Tensor([1, 0.1, true])", [1, 0.1, 1])
    case.expect("Tensor(0.1, float64)", 0.1, "float64")
    case.expect(f"Tensor({2**63 - 1})", extremes("int64")[1])
    case.expect("Zeros((2, 0))", np.zeros((2, 0)))
    case.expect("Zeros((), bool)", np.zeros((), bool))
    case.expect(f"Ones({RANK_8}, uint8)", np.ones(RANK_8, "uint8"))
    case.expect("Fill(float16, (2,), -inf)", np.full(2, -INF), "float16")
    case.expect(f"Fill(int64, (1, 2), {2**53 + 1})", np.full((1, 2), 2**53 + 1))
    case.expect("Eye(2)", np.eye(2))
    case.expect("Eye(2, 3, bool)", np.eye(2, 3, dtype=bool))
    case.expect("Eye(0, 2)", np.eye(0, 2))
    for bounds in [(0, 5), (5, -4, -3), (3, 1), (0, 1, 0.3), (2**62, 2**62 + 3)]:
        case.expect(f"Range{bounds}", np.arange(*bounds))
    yield case

    yield from refusals(
        {
            "Tensor(300, uint8)": "does not fit",
            "Tensor([[1, 2], [3]])": "Tensor",
            "Zeros((2, -1))": "-1",
            "Fill(int32, (2,), 1.5)": "does not fit",
            "Range(0, 5, 0)": "no finite range",
            "Range(0, inf)": "no finite range",
            "Eye(-1)": "at least 0",
        }
    )
