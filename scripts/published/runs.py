"""Runs graphrun on a published model, and judges its results and its memory."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from published.download import ROOT

PROGRAM = os.environ.get("GRAPHRUN_PROGRAM", ROOT / "build/graphrun")
TOLERANCE = 1e-3
MEMORY_ALLOWANCE = 1.3

Verdict = tuple[bool, str]


@dataclass
class Run:
    outputs: dict[str, NDArray[Any]]
    stats: dict[str, int]
    resident_bytes: int


def measured(arguments: list[str | Path], inputs: dict[str, NDArray[Any]]) -> tuple[Any, int]:
    """What a command prints as JSON, and the most bytes that it kept resident."""
    with tempfile.TemporaryDirectory() as scratch:
        # GNU time, since a child of this process would start with its high-water mark.
        command = ["time", "-f", "%M", "-o", f"{scratch}/memory", PROGRAM, *arguments, "--json"]
        for name, value in inputs.items():
            np.save(f"{scratch}/{name}.npy", value)
            command += ["-i", f"{name}={scratch}/{name}.npy"]
        printed = json.loads(subprocess.check_output(command))
        return printed, 1024 * int(Path(scratch, "memory").read_text())


def run(*arguments: str | Path, **inputs: NDArray[Any]) -> Run:
    printed, resident_bytes = measured(["run", *arguments, "--stats"], inputs)
    outputs = {name: np.array(x["value"]) for name, x in printed["outputs"].items()}
    return Run(outputs, printed["stats"], resident_bytes)


def close(what: str, got: NDArray[Any], want: ArrayLike) -> Verdict:
    want = np.asarray(want)
    if got.shape != want.shape:
        return False, f"{what} have the shape {got.shape}, and not {want.shape}"
    error = np.abs(got - want).max()
    return error <= TOLERANCE, f"{what} differ by {error:.1e} at most"


def frugal(resident_bytes: int, weights: Path, activation_bytes: int) -> Verdict:
    """The program's own code, which the smallest model needs too, is no copy of a weight."""
    _, idle_bytes = measured(["run", ROOT / "models/hello.yaml"], {})
    share = (resident_bytes - idle_bytes) / (weights.stat().st_size + activation_bytes)
    text = f"{resident_bytes / 1e6:.0f} MB resident at the peak; less the program's "
    text += f"{idle_bytes / 1e6:.0f} MB, that is {share:.2f} times"
    return share <= MEMORY_ALLOWANCE, f"{text} the weights and live activations"
