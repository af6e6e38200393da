"""Times the workloads on the CPU, in turns with a peer, and prints a Markdown table."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from peers import measure, models

SCRIPTS = Path(__file__).resolve().parent.parent
ROOT = SCRIPTS.parent
PROGRAM = os.environ.get("GRAPHRUN_PROGRAM", str(ROOT / "build/graphrun"))
# A peer that frees its outputs would otherwise pay for page faults in every call.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def graphrun_ms(name: str, threads: int) -> float:
    mode = "pynative" if name == "dispatch" else "graph"
    command = [PROGRAM, "bench", str(ROOT / f"models/bench/{name}.yaml")]
    command += ["--json", "--mode", mode, "--threads", str(threads)]
    command += ["--warmup", str(measure.WARMUP), "--runs", str(measure.RUNS)]
    return float(json.loads(subprocess.check_output(command))["median_ms"])


def peer_ms(peer: str, name: str, threads: int) -> float:
    environment = os.environ | KEEP_FREED_MEMORY | {"OMP_NUM_THREADS": str(threads)}
    command = [sys.executable, "-m", "peers.measure", peer, name]
    return float(subprocess.check_output(command, cwd=SCRIPTS, env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", default=models.NAMES)
    parser.add_argument("--peer", choices=measure.COMPILE_MODES, default="torch")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3, help="the best median counts")
    options = parser.parse_args()

    print(f"| workload | graphrun, ms | {options.peer}, ms | times as fast |")
    print("| --- | ---: | ---: | ---: |")
    for name in options.workloads:
        ours, theirs = [], []
        for _ in range(options.rounds):
            ours.append(graphrun_ms(name, options.threads))
            theirs.append(peer_ms(options.peer, name, options.threads))
        ratio = min(theirs) / min(ours)
        print(f"| {name} | {min(ours):.2f} | {min(theirs):.2f} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()
