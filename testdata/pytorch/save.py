"""Saves a small PyTorch network's weights, inputs and outputs beside this file."""

from pathlib import Path

import numpy as np
import torch
from torch import nn


def main() -> None:
    here = Path(__file__).parent
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 3)).eval()
    weights = network.state_dict(prefix="layers.")
    np.savez(here / "weights.npz", **{name: value.numpy() for name, value in weights.items()})
    (here / "inputs").mkdir(exist_ok=True)
    (here / "outputs").mkdir(exist_ok=True)
    for name, rows in [("one.npz", 1), ("five.npz", 5)]:
        x = torch.randn(rows, 4)
        np.savez(here / "inputs" / name, x=x.numpy())
        np.savez(here / "outputs" / name, logits=network(x).detach().numpy())


if __name__ == "__main__":
    main()
