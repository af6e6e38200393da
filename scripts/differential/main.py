"""Holds graphrun against ONNX Runtime, with no optimisations, on small random ONNX graphs.

A seed gives the same graph every time. Where graphrun differs, each step in turn is taken from
ONNX's reference instead; if graphrun agrees with that, the step is counted as settled. It fails if
anything else differs, and `--keep` then has those graphs, as folders for `graphrun test`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from differential.cases import write_case

BATCH = 500


class Writer:
    """Writes cases in another process, since some graphs crash ONNX Runtime."""

    def __init__(self) -> None:
        self.pool = ProcessPoolExecutor(1)

    def write(self, folder: Path, seed: int, step_by_reference: int | None = None) -> list[str]:
        try:
            return self.pool.submit(write_case, folder, seed, step_by_reference).result()
        except BrokenProcessPool:
            self.pool = ProcessPoolExecutor(1)
            return []


def messages_of(folder: Path, flags: list[str]) -> dict[str, str]:
    """For each case in the folder. That of one that passes is empty."""
    if not any(folder.glob("*")):
        return {}
    command = [os.environ.get("GRAPHRUN_PROGRAM", "graphrun"), "test", str(folder), "--json"]
    finished = subprocess.run([*command, *flags], stdout=subprocess.PIPE, check=False)
    if finished.returncode not in (0, 1):
        sys.exit(f"graphrun test ended with {finished.returncode}")
    return {
        case["name"]: "" if case["status"] == "passed" else case["message"]
        for case in json.loads(finished.stdout)["cases"]
    }


class Run:
    def __init__(self, keep: Path | None, flags: list[str]) -> None:
        self.keep, self.flags = keep, flags
        self.writer = Writer()
        self.agreed, self.differing, self.crashed = 0, 0, 0
        self.settled: dict[str, list[int]] = defaultdict(list)

    def check(self, seeds: range, scratch: Path) -> None:
        first, second = scratch / "runtime", scratch / "reference"
        ops = {seed: self.writer.write(first / str(seed), seed) for seed in seeds}
        messages = messages_of(first, self.flags)
        failed = sorted(int(name) for name, message in messages.items() if message)
        self.crashed += len(seeds) - len(messages)
        self.agreed += len(messages) - len(failed)
        for seed in failed:
            for step in range(len(ops[seed])):
                folder = second / f"{seed}_{step}"
                # Another value may have led to other steps, and then settles nothing.
                if self.writer.write(folder, seed, step) != ops[seed]:
                    shutil.rmtree(folder, ignore_errors=True)
        again = messages_of(second, self.flags)
        for seed in failed:
            settled = [op for step, op in enumerate(ops[seed]) if again.get(f"{seed}_{step}") == ""]
            if settled:
                self.settled[settled[0]].append(seed)
                continue
            self.differing += 1
            print(f"DIFFERS seed {seed}: {' '.join(ops[seed])}\n{messages[str(seed)]}", flush=True)
            if self.keep:
                shutil.copytree(first / str(seed), self.keep / str(seed), dirs_exist_ok=True)

    def report(self) -> None:
        for op, seeds in sorted(self.settled.items()):
            print(f"{len(seeds):5} settled by the reference: {op}, as in the seeds {seeds[:3]}")
        print(
            f"{self.agreed} agree, {sum(map(len, self.settled.values()))} settled by the reference, "
            f"{self.crashed} crashed ONNX Runtime, {self.differing} differ"
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/onnx-differential", description=__doc__)
    parser.add_argument("--count", type=int, default=20_000, help="how many graphs")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the graphs that differ")
    parser.epilog = "Other flags, such as -j N and --device, go to `graphrun test`."
    arguments, flags = parser.parse_known_args()
    run = Run(arguments.keep, flags)
    end = arguments.first + arguments.count
    for start in range(arguments.first, end, BATCH):
        with tempfile.TemporaryDirectory() as scratch:
            run.check(range(start, min(start + BATCH, end)), Path(scratch))
    run.report()
    return 1 if run.differing else 0


if __name__ == "__main__":
    sys.exit(main())
