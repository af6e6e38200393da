"""Recipes of several nodes: the layers that graphrun rewrites, near misses, and control flow."""

from typing import Any

import numpy as np
import onnx
from onnx import helper

from differential.draft import Draft, Operand, recipes_for


def either_way(g: Draft, op: str, a: Operand, b: Operand) -> str:
    return g.call(op, *g.random.sample([a, b], 2))


def number(g: Draft, value: float, dtype: Any) -> Operand:
    """Now and then a little off, or with axes."""
    value *= 1.01 if g.chance(0.03) else 1
    return g.given(np.full([1] * g.one_of(*[0] * 12, 1, 5), value), dtype)


def mask_for(g: Draft, dtype: Any, scores: list[int]) -> Operand:
    shape = [g.one_of(1, 3) if size == 1 else size for size in scores]
    shape = g.stretchable([2, *shape] if g.chance(0.1) else shape)
    hidden = g.one_of(-np.inf, -np.inf, np.finfo(dtype).min)
    kept = g.tensor(dtype, shape)
    kept.array = np.where(g.numbers.random(shape) < 0.4, hidden, kept.array).astype(dtype)
    return kept


def attention(g: Draft, _: str) -> list[str]:
    dtype, batch = g.one_of("f4", "f4", "f4", "f8"), g.shape(0, 2)
    queries, keys, width, values = g.shape(4, 4)
    q = g.tensor(dtype, [*g.stretchable(batch), queries, width]).name
    k = g.tensor(dtype, [*batch, keys, width])
    turned = g.call("Transpose", k, perm=[*range(len(batch)), k.rank - 1, k.rank - 2])
    if g.chance(0.3):
        q, turned = (g.call("Mul", side, number(g, 0.6, dtype)) for side in (q, turned))
    scores = g.call("MatMul", q, turned)
    if g.chance(0.7):
        scores = g.call(g.one_of("Mul", "Div"), scores, number(g, g.one_of(3, 3, -0.7), dtype))
    for _mask in range(g.one_of(0, 1, 1, 2)):
        scores = either_way(g, "Add", scores, mask_for(g, dtype, [*batch, queries, keys]))
    shares = g.call("Softmax", scores, axis=g.one_of(-1, -1, -1, k.rank - 1, 0))
    if g.chance(0.4):
        shares = g.call("Where", g.call("IsNaN", shares), number(g, 0, dtype), shares)
    rows = g.one_of(1, 3) if keys == 1 else keys
    return g.node("MatMul", shares, g.tensor(dtype, [*g.stretchable(batch), rows, values]))


def layer_norm(g: Draft, _: str) -> list[str]:
    dtype = g.one_of("f4", "f4", "f8")
    x = g.tensor(dtype, [*g.shape(0, 2), g.one_of(1, 4, 7)])

    def mean(value: Operand) -> str:
        axes = [g.one_of(*[-1, x.rank - 1] * 8, 0)]
        return g.with_list("ReduceMean", value, "axes", axes, 18)[0]

    def vector() -> Operand:
        size = 4 if x.shape[-1] == 1 else x.shape[-1]
        return g.tensor(dtype, g.one_of([size], [size], [size], [1], [1, size]))

    centred = g.call("Sub", x, mean(x))
    variance = mean(g.call("Pow", centred, number(g, 2, dtype)))
    padded = either_way(g, "Add", variance, number(g, g.one_of(1e-5, 1e-12, 0.1), dtype))
    normal = g.call("Div", centred, g.call("Sqrt", padded))
    return [either_way(g, "Add", either_way(g, "Mul", normal, vector()), vector())]


def activation(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f4", "f8"), g.shape())

    def with_number(step: str, value: Operand, other: float) -> str:
        return g.call(step, value, number(g, other, x.dtype))

    if op == "Sigmoid":
        return [either_way(g, "Mul", x, g.call(op, x))]
    if op == "Erf":
        inner = with_number("Div", x, np.sqrt(2))
    else:
        cubic = g.call("Add", x, with_number("Mul", with_number("Pow", x, 3), 0.044715))
        inner = with_number("Mul", cubic, np.sqrt(2 / np.pi))
    gate = with_number("Add", g.call(op, inner), 1)
    if g.chance():
        return [with_number("Mul", either_way(g, "Mul", x, gate), 0.5)]
    return [either_way(g, "Mul", with_number("Mul", x, 0.5), gate)]


def linear(g: Draft, op: str) -> list[str]:
    x, columns = g.tensor(g.one_of("f4", "f8", "i8"), g.shape(1, 3)), g.one_of(1, 3)
    product = g.call(op, x, g.tensor(x.dtype, [x.shape[-1], columns]))
    return [either_way(g, "Add", product, g.tensor(x.dtype, [g.one_of(1, 3)]))]


def subgraph(nodes: list[onnx.NodeProto], inputs: list[Any], outputs: list[str]) -> onnx.GraphProto:
    results = [onnx.ValueInfoProto(name=name) for name in outputs]
    return helper.make_graph(nodes, "body", inputs, results)


def scalar(g: Draft, element: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(g.new_name(), element, [])


def branch(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f4", "f8", "i8"), g.shape(1, 3))
    sides = [g.make_node("Neg", [x]), g.make_node("Mul", [x, g.tensor(x.dtype, [])])]
    sides += [g.make_node("Concat", [x, x], axis=0), g.make_node("Flatten", [x])]
    first, second = (subgraph([node], [], [node.output[0]]) for node in g.random.sample(sides, 2))
    return g.node(op, g.tensor(bool, g.one_of([], [1])), then_branch=first, else_branch=second)


def loop(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f4", "i8"), g.shape(1, 2))
    turn, running = scalar(g, onnx.TensorProto.INT64), scalar(g, onnx.TensorProto.BOOL)
    state = onnx.ValueInfoProto(name=g.new_name())
    more = g.make_node("Less", [turn.name, g.given(g.one_of(0, 1, 9))])
    grown = g.make_node("Concat", [state.name, x], axis=0)
    step = g.one_of(grown, g.make_node(g.one_of("Add", "Mul"), [state.name, x]))
    seen = [g.make_node("Neg", [state.name])] * (step is not grown and g.chance())
    nodes = [more, step, *seen]
    body = subgraph(nodes, [turn, running, state], [node.output[0] for node in nodes])
    turns = g.given(g.random.randint(len(seen), 3))
    return g.node(op, turns, g.given(True, bool), x, count=1 + len(seen), body=body)


def scan(g: Draft, op: str) -> list[str]:
    x = g.tensor(g.one_of("f4", "i8"), g.integers(1, 3, g.one_of(1, 2, 3)))
    axis = g.axis(x.rank)
    start = g.tensor(x.dtype, np.delete(x.shape, axis).tolist())
    inputs = [onnx.ValueInfoProto(name=g.new_name()) for _ in range(2)]
    total = g.make_node("Add", [value.name for value in inputs])
    seen = g.make_node("Mul", [total.output[0], start])
    attributes = {
        "body": subgraph([total, seen], inputs, [total.output[0], seen.output[0]]),
        "scan_input_axes": [axis],
        "scan_output_axes": g.maybe([g.axis(x.rank)]),
        "scan_input_directions": g.maybe([1]),
        "scan_output_directions": g.maybe([1]),
    }
    return g.node(op, start, x, count=2, num_scan_inputs=1, **attributes)


RECIPES = [
    *recipes_for("Softmax " * 10, attention),
    *recipes_for("ReduceMean " * 3, layer_norm),
    *recipes_for("Erf Tanh Sigmoid", activation),
    *recipes_for("MatMul", linear),
    *recipes_for("If", branch, is_exact=True),
    *recipes_for("Loop", loop, is_exact=True),
    *recipes_for("Scan", scan, is_exact=True),
]
