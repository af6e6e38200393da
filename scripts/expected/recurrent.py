"""Recurrent layers, against those of torch.nn."""

import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from expected.suite import Case, Cases, refusals
from expected.values import Array, noise

WEIGHTS = ["weight_ih", "weight_hh", "bias_ih", "bias_hh"]
LENGTHS = [2, 3]


def members(steps: Array, last: Array, direction: int) -> list[Array]:
    states = last if isinstance(last, tuple) else (last,)
    parts = [steps.chunk(2, -1)[direction], *(state[direction] for state in states)]
    return [part.detach().numpy() for part in parts]


def layer_case(name: str, extra: str = "", **settings: str) -> Case:
    """Both directions of the layer get the same weights and first states."""
    case = Case(f"{name}{extra}")
    layer = getattr(torch.nn, name)(3, 2, bidirectional=True, dtype=torch.float64, **settings)
    for seed, weight in enumerate(WEIGHTS):
        values = case.input(weight, noise(*getattr(layer, f"{weight}_l0").shape, seed=seed) / 2)
        for suffix in ("_l0", "_l0_reverse"):
            getattr(layer, weight + suffix).data = torch.tensor(values)
    x = torch.tensor(case.input("x", noise(3, 2, 3)), requires_grad=True)
    names = ["h", "c"] if name == "LSTM" else ["h"]
    starts = [case.input(state, noise(2, 2, seed=seed)) for seed, state in enumerate(names)]
    states = tuple(torch.tensor(start).repeat(2, 1, 1) for start in starts)
    arguments = ", ".join(["x", *WEIGHTS])
    steps, last = layer(x)
    case.expect_tuple(f"{name}({arguments}{extra})", members(steps, last, 0))

    packed = pack_padded_sequence(x, LENGTHS, enforce_sorted=False)
    steps, last = layer(packed, states if name == "LSTM" else states[0])
    steps = pad_packed_sequence(steps)[0]
    arguments += f", {', '.join(names)}, {LENGTHS}"
    case.expect_tuple(f"{name}({arguments}{extra})", members(steps, last, 0))
    case.expect_tuple(f"{name}({arguments}, reverse=true{extra})", members(steps, last, 1))
    (slope,) = torch.autograd.grad(steps[..., :2].sum(), x)
    case.expect(f"grad({name}, has_aux=true)({arguments}{extra})[0]", slope.numpy())
    return case


def recurrent() -> Cases:
    yield from (layer_case(name) for name in ("RNN", "GRU", "LSTM"))
    yield layer_case("RNN", ", activation='relu'", nonlinearity="relu")
    yield from refusals(
        {
            "LSTM(Ones((3, 1, 2)), Ones((6, 2)), Ones((8, 2)))": "weight_ih must be [8, 2]",
            "GRU(Ones((3, 2)), Ones((6, 2)), Ones((6, 2)))": "rank 3",
        }
    )
