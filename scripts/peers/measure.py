"""Prints a peer's median milliseconds for one step of a workload.

Run it from scripts/, as `python3 -m peers.measure torch.compile gelu --device cuda`.
"""

import argparse
import statistics
import time
from collections.abc import Callable

from peers import models

WARMUP = 10
RUNS = 50
COMPILE_MODES = {"torch": None, "torch.compile": "default", "torch.graphs": "reduce-overhead"}
PEERS = [*COMPILE_MODES, "jax", "copy"]


def make_step(peer: str, name: str, device: str, multiplier: int) -> Callable[[], object]:
    # A process imports only the framework that it times.
    if peer == "jax":
        from peers import jax_workloads

        return jax_workloads.make_step(name, device, multiplier)
    from peers import workloads

    if peer == "copy":
        return workloads.make_copy(models.least_traffic(name, multiplier), device)
    return workloads.make_step(name, device, multiplier, COMPILE_MODES[peer])


def median_ms(step: Callable[[], object]) -> float:
    times = []
    for _ in range(WARMUP + RUNS):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[WARMUP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("workload", choices=models.NAMES)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--multipliers", type=int, nargs="+", default=[1], help="one line for each")
    options = parser.parse_args()
    for multiplier in options.multipliers:
        step = make_step(options.peer, options.workload, options.device, multiplier)
        print(median_ms(step), flush=True)


if __name__ == "__main__":
    main()
