#!/usr/bin/env python3
"""Measures how graphrun's costs grow: with a model's length, and with a tensor used in a loop."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

ROW_UPDATES = """\
inputs: {{x: {{shape: [{rows}, 250], init: ones}}, turns: {turns}}}
nodes:
  - i = 0
  - while: i < turns
    do:
      - x = InplaceUpdate(x, x[i % 1000][none] + 1, (i + 1) % 1000)
      - i = i + 1
outputs: {{y: "x[5, 0]"}}
"""


def long_model(statements: int) -> str:
    dice = random.Random(0)
    lines = [
        "inputs: {v0: {shape: [8, 16], init: normal}, w: {shape: [16, 16], init: normal}}",
        "nodes:",
    ]
    for index in range(1, statements + 1):
        last = f"v{index - 1}"
        earlier = f"v{max(0, index - dice.randint(1, 20))}"
        choices = [
            f"{last} + {earlier}",
            f"{last} * {dice.random():.4f}",
            f"{last} @ w",
            f"{last} - ReduceMean({earlier}, 1, true)",
            f"Tanh({last})",
            f"Softmax({last})",
        ]
        lines.append(f"  - v{index} = {dice.choice(choices)}")
    return "\n".join([*lines, f"outputs: [v{statements}]", ""])


def bench(program: Path, model: str, runs: int, *options: str) -> dict[str, float]:
    """What `bench --json` prints, and the process's peak memory as `resident_mb`."""
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        file.write(model)
        file.flush()
        command = [str(program), "bench", file.name, "--json", "--warmup", "0", "--runs", str(runs)]
        with subprocess.Popen([*command, *options], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            figures: dict[str, float] = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    return figures | {"resident_mb": usage.ru_maxrss / 1024}


def report_compilation(program: Path, rounds: int) -> None:
    # Both sizes run for equally long, in turns, so that a drift in speed hits them alike.
    short_model, long_one = long_model(10_000), long_model(100_000)
    shorts, longs = [], []
    for _ in range(rounds):
        shorts += [bench(program, short_model, 1) for _ in range(10)]
        longs.append(bench(program, long_one, 1))
    for key in ("load_ms", "compile_ms", "resident_mb"):
        short, long = (statistics.mean(run[key] for run in runs) for runs in (shorts, longs))
        print(
            f"{key}: {short:.0f} at 10,000 statements, {long:.0f} at 100,000: {long / short:.1f}x"
        )


def report_row_updates(program: Path, rounds: int) -> None:
    cases = [(rows, turns) for rows in (1_000, 100_000) for turns in (1_000, 21_000)]
    times: dict[tuple[int, int], list[float]] = {case: [] for case in cases}
    for rows, turns in cases * 4 * rounds:
        model = ROW_UPDATES.format(rows=rows, turns=turns)
        times[rows, turns].append(bench(program, model, 5)["min_ms"])
    for rows in (1_000, 100_000):
        # The difference of two lengths leaves out the one copy of the input.
        each = (min(times[rows, 21_000]) - min(times[rows, 1_000])) / 20
        print(f"a row update in {rows // 1000} MB: {each:.2f} microseconds a turn")


def report_loops(program: Path, rounds: int) -> None:
    sizes = (2_000, 20_000)
    for file in sorted((ROOT / "testdata/loops").glob("*.yaml")):
        for mode in ("graph", "pynative"):
            runs: dict[int, list[dict[str, float]]] = {size: [] for size in sizes}
            for size in sizes * rounds:
                options = ["--mode", mode, "--set", f"n={size}"]
                runs[size].append(bench(program, file.read_text(), 3, *options))
            short, long = (min(run["min_ms"] for run in runs[size]) for size in sizes)
            small, large = (runs[size][0]["peak_bytes"] for size in sizes)
            print(
                f"{file.stem}, {mode}: {short:.1f} ms at 2,000 rows, {long:.1f} at 20,000: "
                f"{long / short:.1f}x, and {large / small:.1f}x the memory"
            )


REPORTS = {"compilation": report_compilation, "rows": report_row_updates, "loops": report_loops}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/graphrun")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=REPORTS)
    options = parser.parse_args()
    for name in [options.only] if options.only else REPORTS:
        REPORTS[name](options.program, options.rounds)


if __name__ == "__main__":
    main()
