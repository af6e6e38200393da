"""Times an epoch on the digits beside eager PyTorch, and a comparison on one rank and on two.

    python scripts/measure/training.py [build/graphrun] [--only mlp|cnn|ranks]

It needs torch and numpy, and mpirun. The contestants take turns, and the best round counts.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

MODELS = Path(__file__).resolve().parents[2] / "models"
DIGITS = MODELS / "data" / "digits.csv"
BATCH_SIZE = 32
EPOCHS = 8


def median_gap_ms(moments: list[float]) -> float:
    return 1000 * statistics.median(end - start for start, end in pairwise(moments))


def graphrun_epoch_ms(program: str, name: str, threads: int) -> float:
    """From one printed line to the next, which includes writing both files."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [program, "train", str(MODELS / f"digits_{name}.yaml"), "--jsonl"]
        command += ["-i", f"x={DIGITS}:0..63", "-i", f"label={DIGITS}:label"]
        command += ["-o", f"{scratch}/w.safetensors", f"--epochs={EPOCHS}", f"--threads={threads}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
            assert run.stdout
            lines = [(time.perf_counter(), line) for line in run.stdout]
    assert run.returncode == 0 and json.loads(lines[-1][1])["metrics"]["accuracy"] > 0.9
    return median_gap_ms([moment for moment, _ in lines])


def make_network(name: str) -> nn.Module:
    if name == "mlp":
        return nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Linear(128, 10))
    layers: list[nn.Module] = [nn.Unflatten(1, (1, 8, 8))]
    for before, after in ((1, 16), (16, 32)):
        convolution = nn.Conv2d(before, after, 3, padding=1, bias=False)
        layers += [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.MaxPool2d(2), nn.Flatten(), nn.Linear(512, 10))


def torch_epoch_ms(name: str, threads: int) -> float:
    """Its best case: the fused Adam, no DataLoader, no metrics, and nothing written."""
    torch.set_num_threads(threads)
    table = torch.from_numpy(np.loadtxt(DIGITS, delimiter=",", skiprows=1))
    x, label = table[:, :64].float() / 16, table[:, 64].long()
    network = make_network(name)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    moments = []
    for _ in range(EPOCHS):
        order = torch.randperm(len(x))
        for rows, labels in zip(x[order].split(BATCH_SIZE), label[order].split(BATCH_SIZE)):
            optimizer.zero_grad()
            functional.cross_entropy(network(rows), labels).backward()
            optimizer.step()
        moments.append(time.perf_counter())
    return median_gap_ms(moments)


def comparison_ms(program: str, ranks: int) -> float:
    """The whole command, with the start of MPI. One rank runs without it."""
    command = [program, "compare", str(MODELS / "digits_cnn.yaml"), "--jsonl", "--threads=1"]
    command += ["--dim=N=32", "--trials=200"]
    launcher = (
        ["mpirun", "-n", str(ranks), "--oversubscribe", "--allow-run-as-root"] if ranks > 1 else []
    )
    start = time.perf_counter()
    subprocess.run(launcher + command, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def report(title: str, ours: list[float], peer: str, theirs: list[float]) -> None:
    ratio = min(theirs) / min(ours)
    print(f"{title}: {min(ours):.1f} ms, {peer} {min(theirs):.1f} ms, {ratio:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/graphrun")
    parser.add_argument("--only", choices=["mlp", "cnn", "ranks"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name in [options.only] if options.only else ["mlp", "cnn", "ranks"]:
        ours, theirs = [], []
        for _ in range(options.rounds):
            if name == "ranks":
                ours.append(comparison_ms(options.program, 2))
                theirs.append(comparison_ms(options.program, 1))
                continue
            for threads in {1, len(os.sched_getaffinity(0))}:
                ours.append(graphrun_epoch_ms(options.program, name, threads))
                theirs.append(torch_epoch_ms(name, threads))
        report(name, ours, "one rank" if name == "ranks" else "PyTorch", theirs)


if __name__ == "__main__":
    main()
