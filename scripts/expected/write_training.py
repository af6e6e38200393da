"""Writes testdata/training/: data, weights, and what ten steps of PyTorch's optimisers make of them.

    PYTHONPATH=scripts python -m expected.write_training [build/graphrun]

It needs torch and numpy. From graphrun it takes only the order of the rows.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn, optim
from torch.nn import functional

FOLDER = Path(__file__).resolve().parents[2] / "testdata" / "training"
ROWS = 38
BATCHES = "--batch-size 8 --epochs 2"

# A model, graphrun's flags, and the same in PyTorch.
CASES: list[tuple[str, str, Callable[..., optim.Optimizer]]] = [
    ("dense", "", optim.Adam),
    ("dense", "--lr 0.02 --weight-decay 0.1", partial(optim.Adam, lr=0.02, weight_decay=0.1)),
    ("dense", "--optimizer adamw --lr 0.05", partial(optim.AdamW, lr=0.05)),
    ("dense", "--optimizer sgd --lr 0.3", partial(optim.SGD, lr=0.3)),
    (
        "dense",
        "--optimizer sgd --lr 0.1 --momentum 0.9 --weight-decay 0.05",
        partial(optim.SGD, lr=0.1, momentum=0.9, weight_decay=0.05),
    ),
    (
        "conv",
        "--optimizer adamw --lr 0.02 --weight-decay 0.3",
        partial(optim.AdamW, lr=0.02, weight_decay=0.3),
    ),
]


def make_network(name: str) -> nn.Module:
    torch.manual_seed(1)
    if name == "dense":
        return nn.Sequential(nn.Linear(16, 6), nn.Tanh(), nn.Linear(6, 3))
    image = [nn.Unflatten(1, (1, 4, 4)), nn.Conv2d(1, 3, 3, bias=False), nn.BatchNorm2d(3)]
    return nn.Sequential(*image, nn.ReLU(), nn.Flatten(), nn.Linear(12, 3))


def save(name: str, tensors: dict[str, Tensor]) -> None:
    arrays = {
        key: (x.float() if x.is_floating_point() else x).numpy()
        for key, x in tensors.items()
        if not key.endswith("num_batches_tracked")
    }
    np.savez(FOLDER / name, allow_pickle=False, **arrays)


def batches_of(program: str) -> list[list[int]]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [program, "train", str(FOLDER / "rows.yaml"), "-o", f"{scratch}/w.npz"]
        command += f"-i row=arange --dim N={ROWS} --optimizer none {BATCHES}".split()
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return [[int(row) for row in line.split()] for line in printed.splitlines()]


def main() -> None:
    batches = batches_of(sys.argv[1] if len(sys.argv) > 1 else "build/graphrun")
    assert len(batches) == 10
    torch.manual_seed(0)
    x, label = torch.randn(ROWS, 16), torch.randint(3, (ROWS,))
    save("data.npz", {"x": x, "label": label})
    cases = []
    for number, (model, flags, make_optimizer) in enumerate(CASES):
        network = make_network(model)
        save(f"{model}.npz", network.state_dict())
        optimizer = make_optimizer(network.double().parameters())
        losses = []
        for rows in batches:
            optimizer.zero_grad()
            loss = functional.cross_entropy(network(x[rows].double()), label[rows])
            loss.backward()
            optimizer.step()
            losses.append(loss.item() * len(rows))
        validation = functional.cross_entropy(network.eval()(x.double()), label).item()
        save(f"trained{number}.npz", network.state_dict())
        case = {"model": f"{model}.yaml", "flags": f"{BATCHES} {flags}"}
        last_losses = [sum(losses[5:]) / ROWS, validation]
        cases.append(case | {"weights": f"trained{number}.npz", "last_losses": last_losses})
    (FOLDER / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
