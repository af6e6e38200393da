"""What gpu-check times: the ten small workloads at two sizes, and networks on generated weights."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu import networks
from gpu.kit import ROOT
from peers import models

NAMES = {"bench": models.NAMES, "networks": list(networks.NETWORKS)}
FRAMEWORKS = ["torch", "torch.compile", "torch.graphs"]
PEERS = [*FRAMEWORKS, "jax", "copy"]
MULTIPLIERS = [1, 16]
# Less than this may stay in the second-level cache, and then says nothing about bandwidth.
LEAST_BYTES_FOR_COPY = 200e6


@dataclass(frozen=True)
class Row:
    name: str
    multiplier: int = 1

    @property
    def title(self) -> str:
        return self.name if self.name in networks.NETWORKS else f"{self.name} x{self.multiplier}"

    def peers(self) -> list[str]:
        if self.name in networks.NETWORKS:
            return FRAMEWORKS
        if self.name == "dispatch":
            return ["torch"]
        traffic = self.name in models.PASSES and models.least_traffic(self.name, self.multiplier)
        return [peer for peer in PEERS if peer != "copy" or traffic >= LEAST_BYTES_FOR_COPY]

    def write_model(self, folder: Path) -> list[str | Path]:
        """Returns the arguments that run it."""
        if network := networks.NETWORKS.get(self.name):
            inputs, weights = (folder / f"{self.name}.{part}.npz" for part in ("inputs", "weights"))
            np.savez(inputs, allow_pickle=False, **network.inputs())
            np.savez(weights, allow_pickle=False, **network.weights())
            settings = [word for setting in network.settings for word in ("--set", setting)]
            return [ROOT / "models" / network.model, "-i", inputs, "--weights", weights, *settings]
        file = folder / f"{self.name}.{self.multiplier}.yaml"
        file.write_text(models.model_text(self.name, self.multiplier))
        return [file, "--mode", "pynative" if self.name == "dispatch" else "graph"]


def rows_of(name: str) -> list[Row]:
    return [Row(name, size) for size in ([1] if name in networks.NETWORKS else MULTIPLIERS)]
