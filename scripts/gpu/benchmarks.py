"""Times each workload beside its peers, and holds the times against the targets."""

import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from gpu import kit
from gpu.report import Report
from peers import measure, models

MULTIPLIERS = [1, 16]
PEER_SECONDS = 240
LEAST_SHARE_OF_COPY = 0.8
LEAST_GAIN_FROM_FUSION = 2

Times = dict[str, float]  # milliseconds, by contestant


class Benchmarks:
    def __init__(self, report: Report, folder: Path, device: str, peers: list[str]) -> None:
        self.report = report
        self.folder = folder
        self.device = device
        self.peers = [peer for peer in peers if self.is_installed(peer)]

    def is_installed(self, peer: str) -> bool:
        package = "jax" if peer == "jax" else "torch"
        if find_spec(package) is None:
            self.report.add("skipped", f"{peer}: the package {package} is not installed")
            return False
        return True

    def run(self, name: str) -> None:
        times = {multiplier: self.time_graphrun(name, multiplier) for multiplier in MULTIPLIERS}
        for peer in self.peers:
            if peer != "copy" or name in models.PASSES:
                for multiplier, ms in zip(MULTIPLIERS, self.time_peer(peer, name), strict=False):
                    times[multiplier][peer] = ms
        for multiplier, row in times.items():
            title = f"{name} x{multiplier}"
            print(f"{title}, in ms:", ", ".join(f"{who} {ms:.4f}" for who, ms in row.items()))
            if "graphrun" in row:
                self.judge(title, row)

    def time_graphrun(self, name: str, multiplier: int) -> Times:
        fusions = {"graphrun": "on", "unfused": "off"} if name == "onehot" else {"graphrun": "on"}
        times = {}
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as model:
            model.write(models.model_text(name, multiplier))
            model.flush()
            for who, fusion in fusions.items():
                arguments = ["bench", model.name, "--json", "--device", self.device]
                arguments += ["--graph-kernel", fusion]
                arguments += ["--warmup", str(measure.WARMUP), "--runs", str(measure.RUNS)]
                result = kit.run(self.folder, kit.PROGRAM, arguments)
                if result.returncode == 0:
                    times[who] = json.loads(result.stdout)["median_ms"]
                else:
                    self.report.add("failed", f"{name} x{multiplier}: {result.stderr.strip()}")
        return times

    def time_peer(self, peer: str, name: str) -> list[float]:
        """One time for each multiplier, as far as the peer got in a process of its own."""
        command = [sys.executable, "-m", "peers.measure", peer, name, "--device", self.device]
        command += ["--multipliers", *map(str, MULTIPLIERS)]
        try:
            result = subprocess.run(
                command,
                cwd=kit.ROOT / "scripts",
                capture_output=True,
                text=True,
                timeout=PEER_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            self.report.add("skipped", f"{peer} on {name}: it took over {PEER_SECONDS} s")
            return []
        if result.returncode != 0:
            reason = result.stderr.strip().rpartition("\n")[2]
            self.report.add("skipped", f"{peer} on {name}: {reason}")
        return [float(line) for line in result.stdout.split()]

    def judge(self, title: str, times: Times) -> None:
        def hold(rival_ms: float, least: float, rival: str) -> None:
            speed = rival_ms / times["graphrun"]
            text = f"{title}: {speed:.2f} times the speed of {rival} (target {least})"
            self.report.add("passed" if speed >= least else "missed", text)

        if compiled := [times[peer] for peer in ("torch.compile", "torch.graphs") if peer in times]:
            hold(min(compiled), 1, "torch.compile")
        if "copy" in times:
            hold(times["copy"], LEAST_SHARE_OF_COPY, "a copy of as many bytes")
        if "unfused" in times:
            hold(times["unfused"], LEAST_GAIN_FROM_FUSION, "no fusion")
