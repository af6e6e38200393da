"""Those who take turns at a row. Each `turn` gives a median in milliseconds."""

import json
import math
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.rows import Limit
from peers.worker import LEAST_RUNS

FOLDER = Path(__file__).resolve().parent
Command = Sequence[str | Path]

# A peer that frees its outputs would otherwise pay for page faults in every call.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}


class CannotRun(Exception):
    """Says why."""


def output_of(command: Command) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        lines = (result.stderr + result.stdout).strip().splitlines()
        errors = [line for line in lines if "error" in line.lower()]
        raise CannotRun([*errors, *lines, f"exit code {result.returncode}"][0][:200])
    return result.stdout


def run_counts(seconds: float, ms: float) -> list[str]:
    """The options for as long a warm-up and as many runs as a peer's turn has."""
    runs = 1000 * seconds / ms
    return ["--warmup", str(math.ceil(runs / 4)), "--runs", str(max(LEAST_RUNS, math.ceil(runs)))]


@dataclass
class Steady:
    """`graphrun bench`, in a new process for each turn."""

    command: Command
    ms: float | None = None

    def turn(self, seconds: float) -> float:
        self.ms = self.ms or self.measure(["--warmup", "1", "--runs", "1"])
        self.ms = self.measure(run_counts(seconds, self.ms))
        return self.ms

    def measure(self, counts: list[str]) -> float:
        return float(json.loads(output_of([*self.command, "--json", *counts]))["median_ms"])


@dataclass
class FromShell(Steady):
    """A whole process. hyperfine starts it, since Python would add its own cost to each."""

    def measure(self, counts: list[str]) -> float:
        options = ["--shell=none", "--style=none", "--export-json=/dev/stdout", *counts]
        printed = output_of(["hyperfine", *options, shlex.join(map(str, self.command))])
        # Some versions print the results twice.
        return 1000 * float(json.JSONDecoder().raw_decode(printed)[0]["results"][0]["median"])


@dataclass
class Machine:
    """The least time that the machine needs for a row's bytes or FLOPs."""

    program: Path
    limit: Limit

    @staticmethod
    def build(folder: Path) -> Path:
        options = ["-O3", "-march=native", "-ffp-contract=fast", "-fopenmp"]
        output_of(["g++", *options, FOLDER / "limits.cc", "-o", folder / "limits"])
        return folder / "limits"

    def turn(self, seconds: float) -> float:
        return float(output_of([self.program, *map(str, self.limit), str(seconds / 2)]))


class Peer:
    """A worker that lives for the whole run, and is stopped between questions, so it cannot spin."""

    def __init__(self, name: str, folder: Path, log: Path, worker: str = "peers.worker") -> None:
        self.name = name
        self.worker = worker
        self.folder = folder
        self.log = log
        self.process: subprocess.Popen[str] | None = None

    def start(self) -> subprocess.Popen[str]:
        python = sys.executable
        if self.name == "mindspore":
            python = os.environ.get("GRAPHRUN_MINDSPORE_PYTHON") or python
        with self.log.open("a") as log:
            return subprocess.Popen(
                [python, "-m", self.worker, self.name],
                cwd=self.folder,
                env=os.environ | KEEP_FREED_MEMORY,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                process_group=0,
            )

    def ask(self, *question: object) -> Any:
        process = self.process = self.process or self.start()
        assert process.stdin and process.stdout
        os.killpg(process.pid, signal.SIGCONT)
        print(json.dumps(question), file=process.stdin, flush=True)
        line = process.stdout.readline()
        if not line:
            self.close()
            raise CannotRun(f"its process ended, with exit code {process.returncode}")
        os.killpg(process.pid, signal.SIGSTOP)
        answer = json.loads(line)
        if "error" in answer:
            raise CannotRun(answer["error"])
        return answer["result"]

    def turn(self, seconds: float) -> float:
        return float(self.ask("time", seconds))

    def close(self) -> None:
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
