"""A random graph, which grows step by step. The values of all that it holds are known."""

import contextlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from differential.oracles import BFLOAT16, Array, Refused, evaluate, is_float

OPSETS = [7, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 21, 22, 23, 24]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
# By their names in ONNX's schemas.
DTYPES = {f"tensor({name})": np.dtype(name) for name in ["bool", *INTEGERS, "float16", "double"]}
DTYPES |= {"tensor(float)": np.dtype("float32"), "tensor(bfloat16)": BFLOAT16}
SPECIAL_FLOATS = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 0.5, -2.5]


@dataclass
class Value:
    name: str
    array: Array
    # Whether every right program gives these very bits.
    is_exact: bool = True

    @property
    def shape(self) -> list[int]:
        return list(self.array.shape)

    @property
    def rank(self) -> int:
        return self.array.ndim

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.array.dtype


Operand = Value | str | None
Maker = Callable[["Draft", str], list[str]]


@dataclass
class Recipe:
    """`make` adds the nodes of one step, and returns the names of its results."""

    op: str
    make: Maker
    is_exact: bool = False
    # Without NaN, infinities and huge numbers, for which ONNX leaves the result open.
    is_tame: bool = False
    # Whether it only moves elements, so that its operands need not be exact.
    only_moves: bool = False
    # Whether the reference may stand in where ONNX Runtime lacks the kernel for a dtype.
    has_sound_reference: bool = False


def recipes_for(ops: str, make: Maker, **traits: bool) -> list[Recipe]:
    """An operator that is named twice is drawn twice as often."""
    return [Recipe(op, make, **traits) for op in ops.split()]


class Draft:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.opset = self.random.choice(OPSETS)
        self.is_wild = self.chance(0.4)
        self.nodes: list[onnx.NodeProto] = []
        self.sources: list[Value] = []
        self.results: list[Value] = []
        self.ops: list[str] = []
        self._names = 0
        self._recipe = Recipe("", lambda *_: [])
        self._operands: list[Value] = []
        self._step_nodes: list[onnx.NodeProto] = []

    def add_step(self, recipe: Recipe, use_reference: bool) -> None:
        """Raises Refused, and then leaves the graph as it was."""
        self._recipe, self._operands, self._step_nodes = recipe, [], []
        if not onnx.defs.has(recipe.op, self.opset) or self.schema(recipe.op).deprecated:
            raise Refused(f"opset {self.opset} has no {recipe.op}")
        names = recipe.make(self, recipe.op)
        feed = {value.name: value.array for value in self._operands}
        try:
            arrays = evaluate(self._step_nodes, feed, names, self.opset, use_reference=False)
        except Refused as error:
            if not recipe.has_sound_reference or "NOT_IMPLEMENTED" not in str(error):
                raise
            arrays = evaluate(self._step_nodes, feed, names, self.opset, use_reference=True)
        if use_reference:
            with contextlib.suppress(Refused):
                arrays = evaluate(self._step_nodes, feed, names, self.opset, use_reference=True)
        is_exact = recipe.is_exact and all(value.is_exact for value in self._operands)
        known = {value.name for value in self.sources + self.results}
        self.sources += {x.name: x for x in self._operands if x.name not in known}.values()
        self.results += [
            Value(name, array, is_exact or not is_float(array.dtype))
            for name, array in zip(names, arrays, strict=True)
        ]
        self.nodes += self._step_nodes
        self.ops.append(recipe.op)

    # Chance.

    def chance(self, share: float = 0.5) -> bool:
        return self.random.random() < share

    def one_of(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def maybe(self, *choices: Any) -> Any:
        """None leaves an attribute or an input out."""
        return self.one_of(*choices) if self.chance(0.7) else None

    def since(self, opset: int, *choices: Any) -> Any:
        return self.maybe(*choices) if self.opset >= opset else None

    def integers(self, low: int, high: int, count: int) -> list[int]:
        return [self.random.randint(low, high) for _ in range(count)]

    def shape(self, least_rank: int = 0, most_rank: int = 4) -> list[int]:
        rank = self.random.randint(least_rank, most_rank)
        sizes = [1, 1, 2, 2, 3, 3, 4, 5] + ([0, 9, 17] if self.chance(0.15) else [])
        return [self.random.choice(sizes) for _ in range(rank)]

    def stretchable(self, shape: Sequence[int]) -> list[int]:
        """A shape that broadcasts to this one."""
        start = self.random.randint(0, len(shape)) if self.chance() else 0
        return [1 if self.chance(0.25) else size for size in shape[start:]]

    def axis(self, rank: int) -> int:
        return self.random.randrange(-rank if self.opset >= 11 else 0, rank)

    def axes(self, rank: int) -> list[int]:
        chosen = self.random.sample(range(rank), self.random.randint(1, rank))
        return [axis - rank if self.opset >= 11 and self.chance() else axis for axis in chosen]

    # Operands.

    def schema(self, op: str) -> onnx.defs.OpSchema:
        return onnx.defs.get_schema(op, self.opset)

    def dtypes(self, op: str, index: int = 0) -> list[np.dtype[Any]]:
        return [DTYPES[x] for x in sorted(self.schema(op).inputs[index].types) if x in DTYPES]

    def dtype(self, op: str, index: int = 0) -> np.dtype[Any]:
        allowed = self.dtypes(op, index)
        common = [dtype for dtype in allowed if dtype.name in ("float32", "float16", "int64")]
        return self.random.choice(allowed + 2 * common)

    def given(self, values: Any, dtype: Any = np.int64) -> Value:
        with np.errstate(all="ignore"):
            self._operands.append(Value(self.new_name(), np.asarray(values).astype(dtype)))
        return self._operands[-1]

    def tensor(self, dtype: Any, shape: Sequence[int]) -> Value:
        dtype = np.dtype(dtype)
        is_wild = self.is_wild and not self._recipe.is_tame
        if dtype.kind == "b":
            return self.given(self.numbers.random(shape) < 0.5, dtype)
        if not is_float(dtype):
            # Only exact operators say how an overflow ends.
            limits = np.iinfo(dtype)
            top = 6 if not is_wild else limits.max if self._recipe.is_exact else 5**dtype.itemsize
            numbers = self.numbers.integers(max(limits.min, -top - 1), top, shape, dtype, True)
            return self.given(numbers, dtype)
        values = self.numbers.normal(0, 1, shape)
        if is_wild and self.chance():
            is_special = self.numbers.random(shape) < self.one_of(0.05, 0.3)
            values = np.where(is_special, self.numbers.choice(SPECIAL_FLOATS, shape), values)
        elif is_wild and self._recipe.is_exact:
            values = values * self.one_of(1e-3, 300, 2e4)
        return self.given(values, dtype)

    def pick(self, op: str, least_rank: int = 0, most_rank: int = 4) -> Value:
        """A first operand: mostly an earlier result, if one fits."""
        fitting = [
            value
            for value in self.results
            if value.dtype in self.dtypes(op)
            and least_rank <= value.rank <= most_rank
            and value.array.size < 2000
            and self._is_usable(value)
        ]
        if fitting and self.chance(0.8):
            self._operands.append(self.random.choice(fitting))
            return self._operands[-1]
        return self.tensor(self.dtype(op), self.shape(least_rank, most_rank))

    def _is_usable(self, value: Value) -> bool:
        if self._recipe.only_moves:
            return True
        sizes = np.abs(value.array.astype(np.float64))
        if self._recipe.is_tame:
            return value.is_exact and bool(np.all(sizes < 10))
        # A huge operand magnifies the last bits of what an inexact operator computes.
        is_moderate = not np.any(np.isfinite(sizes) & (sizes > 10))
        return value.is_exact and (self._recipe.is_exact or is_moderate)

    # Nodes.

    def new_name(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def make_node(
        self, op: str, inputs: Sequence[Operand], count: int = 1, **attributes: Any
    ) -> onnx.NodeProto:
        names = [x.name if isinstance(x, Value) else x or "" for x in inputs]
        while names and not names[-1]:
            names.pop()
        tensors = {
            key: numpy_helper.from_array(value)
            for key, value in attributes.items()
            if isinstance(value, np.ndarray)
        }
        outputs = [self.new_name() for _ in range(count)]
        return helper.make_node(op, names, outputs, **attributes | tensors)

    def node(self, op: str, *inputs: Operand, count: int = 1, **attributes: Any) -> list[str]:
        self._step_nodes.append(self.make_node(op, inputs, count, **attributes))
        return list(self._step_nodes[-1].output)

    def call(self, op: str, *inputs: Operand, **attributes: Any) -> str:
        return self.node(op, *inputs, **attributes)[0]

    def with_list(
        self, op: str, x: Operand, key: str, numbers: list[int] | None, opset: int, **others: Any
    ) -> list[str]:
        """For a list that is an attribute before this opset, and an input since."""
        if self.opset < opset:
            others[key] = numbers
            return self.node(op, x, **others)
        return self.node(op, x, None if numbers is None else self.given(numbers), **others)
