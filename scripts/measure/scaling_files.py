#!/usr/bin/env python3
"""Measures how the time and memory of a run grow with its files, from a tenth to the full size."""

import argparse
import json
import os
import random
import struct
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUM_OF_INPUT = "inputs: {x: float32}\noutputs: {y: ReduceSum(x)}\n"
SUM_OF_PARAMETERS = """\
nodes:
  - y = 0.0
  - {for: p, in: params, do: [y = y + ReduceSum(p)]}
outputs: [y]
"""

# Writes its files into a folder, at a share of the full size, and gives the model and its flags.
Job = Callable[[Path, float], tuple[str, list[str]]]


def write_rows(path: Path, size: float, layout: tuple[str, str, str]) -> None:
    start, between, end = layout
    dice = random.Random(0)
    rows = [",".join(f"{dice.gauss(0, 1):.6f}" for _ in range(20)) for _ in range(1000)]
    block = between.join(rows)
    with path.open("w") as file:
        file.write(start + block)
        file.writelines(between + block for _ in range(round(size / len(block)) - 1))
        file.write(end)


def write_weights(path: Path, count: int, size: int) -> None:
    entries = {
        f"h.{index}.w": {
            "dtype": "F32",
            "shape": [size // 4],
            "data_offsets": [index * size, (index + 1) * size],
        }
        for index in range(count)
    }
    header = json.dumps(entries).encode()
    header += b" " * (-len(header) % 8)
    with path.open("wb") as file:
        file.write(struct.pack("<Q", len(header)) + header)
        file.writelines([struct.pack("<f", 1) * (size // 4)] * count)


def csv_job(folder: Path, share: float) -> tuple[str, list[str]]:
    write_rows(folder / "x.csv", 100e6 * share, ("", "\n", "\n"))
    return SUM_OF_INPUT, ["-i", "x=x.csv"]


def json_job(folder: Path, share: float) -> tuple[str, list[str]]:
    write_rows(folder / "x.json", 50e6 * share, ("[[", "],[", "]]"))
    return SUM_OF_INPUT, ["-i", "x=x.json"]


def parameters_job(folder: Path, share: float) -> tuple[str, list[str]]:
    count = round(10_000 * share)
    write_weights(folder / "w.safetensors", count, 64)
    declarations = "".join(f"  h.{index}.w: float32[16]\n" for index in range(count))
    return f"params:\n{declarations}{SUM_OF_PARAMETERS}", ["--weights", "w.safetensors"]


def weights_job(folder: Path, share: float) -> tuple[str, list[str]]:
    write_weights(folder / "w.safetensors", round(100 * share), 20_000_000)
    return SUM_OF_PARAMETERS, ["--weights", "w.safetensors"]


JOBS: dict[str, Job] = {
    "100 MB of CSV": csv_job,
    "50 MB of JSON": json_job,
    "10,000 parameters": parameters_job,
    "2 GB of weights": weights_job,
}


def measure(program: Path, job: Job, share: float, rounds: int) -> tuple[float, float]:
    """The least processor time in seconds, and the peak resident memory in MB."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, flags = job(folder, share)
        (folder / "model.yaml").write_text(model)
        command = [str(program.resolve()), "run", "model.yaml", "--threads", "1", *flags]
        figures = []
        for _ in range(rounds):
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                raise SystemExit(f"{' '.join(command)} failed")
            figures.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6))
    return min(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/graphrun")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| file | a tenth | whole | ratio of times | ratio of memory |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, job in JOBS.items():
        small, large = (measure(options.program, job, share, options.rounds) for share in (0.1, 1))
        sizes = " | ".join(
            f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in (small, large)
        )
        print(f"| {name} | {sizes} | {large[0] / small[0]:.1f} | {large[1] / small[1]:.1f} |")


if __name__ == "__main__":
    main()
