"""Writes models/expected/ and models/lib/expected/: weights, inputs and outputs from PyTorch.

    PYTHONPATH=scripts python -m expected.write_models

It needs torch and numpy. Weights and inputs are float32; outputs are computed from them in
float64 and then rounded. Use this, not `graphrun test --update`, after changing an example:
the values are worth having because they come from another program.
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MODELS = Path(__file__).resolve().parents[2] / "models"

OPTIMIZERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "sgd": torch.optim.SGD,
    "sgd_with_decay": partial(torch.optim.SGD, weight_decay=0.1),
    "momentum": partial(torch.optim.SGD, momentum=0.9),
    "nesterov_with_decay": partial(torch.optim.SGD, momentum=0.9, nesterov=True, weight_decay=0.1),
    "adam": torch.optim.Adam,
    "adam_with_decay": partial(torch.optim.Adam, weight_decay=0.1),
    "adamw": torch.optim.AdamW,
}


def save(name: str, tensors: Mapping[str, Tensor]) -> None:
    arrays = {
        key: (x.float() if x.is_floating_point() else x).detach().numpy()
        for key, x in tensors.items()
    }
    model = MODELS / name
    folder = model.parent / "expected"
    folder.mkdir(exist_ok=True)
    np.savez(folder / f"{model.name}.npz", allow_pickle=False, **arrays)


def normal(*shape: int) -> Tensor:
    """Draws that float32 holds exactly."""
    return torch.randn(shape, dtype=torch.float32).double()


def draw_weights(name: str, module: nn.Module, prefix: str = "") -> None:
    """Gives every weight its own value, biases and scales too, so that a mix-up shows."""
    weights = {k: x for k, x in module.state_dict(prefix=prefix).items() if x.is_floating_point()}
    for key, weight in weights.items():
        drawn = normal(*weight.shape) / 2
        weight.copy_(drawn.abs() if key.endswith("running_var") else drawn)
    save(f"{name}.weights", weights)


def perceptron() -> None:
    net = nn.ModuleList([nn.Linear(2, 8), nn.Linear(8, 2)])
    draw_weights("perceptron", net, "net.")
    x = torch.tensor([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    optimizer = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)
    for _ in range(30):
        logits = net[1](net[0](x).tanh())
        loss = functional.cross_entropy(logits, torch.tensor([0, 1, 1, 0]))
        descend(optimizer, loss)
    save("perceptron.outputs", {"loss": loss, "guess": logits.argmax(-1).int()})


def descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def lstm() -> None:
    cell = nn.LSTMCell(3, 4)
    draw_weights("lstm", cell, "cell.")
    xs = normal(5, 2, 3).requires_grad_()
    state = (torch.zeros(2, 4), torch.zeros(2, 4))
    hs = []
    for x in xs:
        state = cell(x, state)
        hs.append(state[0])
    (influence,) = torch.autograd.grad(hs[-1].sum(), xs)
    save("lstm.inputs", {"xs": xs})
    save("lstm.outputs", {"hs": torch.stack(hs), "influence": influence})


def transformer() -> None:
    block = nn.TransformerEncoderLayer(
        8, 2, 16, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
    )
    draw_weights("transformer", block)
    x = normal(2, 5, 8)
    save("transformer.inputs", {"x": x})
    save("transformer.outputs", {"y": block(x, nn.Transformer.generate_square_subsequent_mask(5))})


def per_sample_gradients() -> None:
    net = nn.ModuleList([nn.Linear(3, 5), nn.Linear(5, 2)])
    draw_weights("per_sample_gradients", net, "net.")
    x, target = normal(4, 3), normal(4, 2)
    losses = [functional.mse_loss(net[1](net[0](a).tanh()), b) for a, b in zip(x, target)]
    rows = [torch.autograd.grad(loss, list(net.parameters())) for loss in losses]
    grads = {f"grads.{i}": torch.stack(column) for i, column in enumerate(zip(*rows))}
    norms = torch.cat([g.flatten(1) for g in grads.values()], 1).norm(dim=1)
    save("per_sample_gradients.inputs", {"x": x, "target": target})
    save("per_sample_gradients.outputs", {**grads, "norms": norms})


def actor_learner() -> None:
    critic = nn.Linear(2, 1)
    critic.load_state_dict({"weight": torch.tensor([[0.1, -0.2]]), "bias": torch.zeros(1)})
    optimizer = torch.optim.SGD(critic.parameters(), lr=0.1)
    state = torch.tensor([1.0, 0.0])
    queue = []
    for _ in range(10):
        value = critic(state)
        moved = (torch.stack([-state[1], state[0]]) + torch.tensor([0.5, -0.25])).tanh()
        reward = 1 - moved.square().sum()
        queue.append((state, reward, moved))
        state = moved
        if len(queue) == 4:
            for before, earned, after in queue:
                target = earned + 0.5 * critic(after).detach()
                descend(optimizer, functional.mse_loss(critic(before), target))
            queue.clear()
    waiting = torch.tensor(len(queue))
    save("actor_learner.outputs", {"value": value, "reward": reward, "waiting": waiting})


def layers() -> None:
    net = nn.ModuleDict(
        {
            "conv": nn.Conv2d(2, 4, 3, stride=2, padding=1, groups=2),
            "norm": nn.BatchNorm2d(4),
            "table": nn.Embedding(3, 4),
            "head": nn.Linear(4, 2, bias=False),
        }
    )
    draw_weights("lib/layers", net)
    image = normal(2, 2, 4, 4)
    save("lib/layers.inputs", {"image": image})
    for name, training in (("inference", False), ("training", True)):
        net.train(training)
        outputs = {
            "features": net["norm"](net["conv"](image)),
            "projected": net["head"](net["table"](torch.tensor([2, 0]))),
            "dropped": functional.dropout(image, 0.0 if training else 0.5, training),
        }
        save(f"lib/layers_{name}.outputs", outputs)


def optimizers() -> None:
    def objective(w: Tensor, b: Tensor) -> Tensor:
        return (w.sin() + b).square().sum()

    for name, make in OPTIMIZERS.items():
        w = torch.tensor([[1.0, -2.0], [0.5, 3.0]], requires_grad=True)
        b = torch.tensor([0.25, -1.0], requires_grad=True)
        optimizer = make([w, b], lr=0.05)
        for _ in range(10):
            descend(optimizer, objective(w, b))
        save(f"lib/{name}.outputs", {"loss": objective(w, b), "w": w, "b": b})


def main() -> None:
    torch.set_default_dtype(torch.float64)
    examples = (perceptron, lstm, transformer, per_sample_gradients, actor_learner)
    for write in (*examples, layers, optimizers):
        torch.manual_seed(0)
        write()


if __name__ == "__main__":
    main()
