"""Times each workload in turns with its peers, and holds the times against the targets."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

import numpy as np

from gpu import kit
from gpu.networks import NETWORKS
from gpu.report import Report
from gpu.rows import Row, rows_of
from peers.contestants import CannotRun, Command, Peer, Steady, output_of
from peers.race import OURS, Contestant, Result, disagreement, take_turns

ROUNDS = 2
TURN_SECONDS = 0.2
LEAST_SHARE_OF_COPY = 0.85
LEAST_GAIN_FROM_FUSION = 2
# Compiling takes most of the time, so the peers of several workloads get ready side by side.
WORKLOADS_AT_ONCE = max(1, len(os.sched_getaffinity(0)) // 4)
SHARING_THE_MACHINE = {
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "TORCHINDUCTOR_COMPILE_THREADS": "1",
    "PYTHONPATH": str(kit.ROOT / "scripts"),
}


@dataclass
class Entrant:
    peer: Peer
    row: Row

    def turn(self, seconds: float) -> float:
        return float(self.peer.ask("time", self.row.multiplier, seconds))


class Workload:
    """The rows of one workload, and a process for each of its peers."""

    def __init__(self, name: str, peers: list[str], step: kit.Step, folder: Path) -> None:
        self.step = step
        self.folder = folder
        self.results = {row: Result() for row in rows_of(name)}
        self.peers = {
            peer: Peer(peer, folder, step.log, "gpu.worker")
            for peer in peers
            if any(peer in row.peers() for row in self.results)
        }

    def close(self) -> None:
        for peer in self.peers.values():
            peer.close()

    def prepare(self, peer: str) -> None:
        for row, result in self.results.items():
            try:
                if peer in row.peers():
                    self.peers[peer].ask("prepare", row.name, row.multiplier, self.step.device)
            except CannotRun as reason:
                result.absent[peer] = str(reason)

    def command(self, name: str, arguments: Command) -> Command:
        limit = ["--timeout", f"{max(self.step.seconds_left(), 1):.0f}"]
        program = self.step.folder / kit.PROGRAM
        return [program, name, *arguments, "--device", self.step.device, *limit]

    def race(self, row: Row, report: Report) -> None:
        result = self.results[row]
        arguments = row.write_model(self.folder)
        present = [peer for peer in self.peers if peer in row.peers() and peer not in result.absent]
        contestants: dict[str, Contestant] = {OURS: Steady(self.command("bench", arguments))}
        if row.name == "onehot":
            unfused = [*arguments, "--graph-kernel", "off"]
            contestants["unfused"] = Steady(self.command("bench", unfused))
        contestants |= {peer: Entrant(self.peers[peer], row) for peer in present}
        take_turns(contestants, result, ROUNDS, TURN_SECONDS)
        for who, reason in result.absent.items():
            report.add(
                "skipped" if who in self.peers else "failed", f"{row.title}, {who}: {reason}"
            )
        times = ", ".join(f"{who} {ms:.4f}" for who, ms in result.ms.items())
        print(f"{row.title}, in ms: {times}", flush=True)
        if OURS in result.ms:
            judge(report, row, result.ms)
            self.log_profile(arguments)
        if row.name in NETWORKS and OURS in result.ms and "torch" in result.ms:
            self.check_output(row, arguments, report)

    def log_profile(self, arguments: Command) -> None:
        counts = ["--warmup", "1", "--runs", "3"]
        printed = output_of(self.command("bench", [*arguments, "--profile", "--json", *counts]))
        with self.step.log.open("a") as log:
            print(json.dumps({"model": str(arguments[0])} | json.loads(printed)), file=log)

    def check_output(self, row: Row, arguments: Command, report: Report) -> None:
        ours, theirs = self.folder / "ours.npz", self.folder / "theirs.npy"
        # The third step is the first that only replays a CUDA graph.
        output_of(self.command("run", [*arguments, "--steps", "3", "-o", ours]))
        self.peers["torch"].ask("save_output", row.multiplier, str(theirs))
        name, output = next(iter(np.load(ours).items()))
        fault = disagreement(name, output, np.load(theirs))
        report.add("failed" if fault else "passed", f"{row.title}: {fault or 'torch agrees'}")


def judge(report: Report, row: Row, times: dict[str, float]) -> None:
    def hold(rival: str, least: float) -> None:
        speed = times[rival] / times[OURS]
        text = f"{row.title}: {speed:.2f} times the speed of {rival} (target {least})"
        report.add("passed" if speed >= least else "missed", text)

    if frameworks := set(times) - {OURS, "copy", "unfused"}:
        hold(min(frameworks, key=times.__getitem__), 1)
    if "copy" in times:
        hold("copy", LEAST_SHARE_OF_COPY)
    if "unfused" in times:
        hold("unfused", LEAST_GAIN_FROM_FUSION)


def run_together(report: Report, step: kit.Step, names: list[str], peers: list[str]) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        workloads = [Workload(name, peers, step, folder) for name in names]
        for workload in workloads:
            stack.callback(workload.close)
            watchdog = Timer(step.seconds_left(), workload.close)
            stack.callback(watchdog.cancel)
            watchdog.start()
        entries = [(workload, peer) for workload in workloads for peer in workload.peers]
        with ThreadPoolExecutor(max(1, len(entries))) as pool:
            list(pool.map(lambda entry: Workload.prepare(*entry), entries))
        for workload in workloads:
            for row in workload.results:
                try:
                    workload.race(row, report)
                except CannotRun as reason:
                    report.add("failed", f"{row.title}: {reason}")


def run(report: Report, step: kit.Step, names: list[str], peers: list[str]) -> None:
    os.environ |= SHARING_THE_MACHINE
    for first in range(0, len(names), WORKLOADS_AT_ONCE):
        if step.seconds_left() <= 0:
            report.add("failed", f"{step.name}: no time was left for {', '.join(names[first:])}")
            return
        run_together(report, step, names[first : first + WORKLOADS_AT_ONCE], peers)
