"""The checks of gpu-check that ask whether results are right."""

import os
import shutil
import subprocess

from gpu import kit
from gpu.report import Report

SHOWN_LINES = 200


def judge(report: Report, title: str, result: subprocess.CompletedProcess[str]) -> None:
    lines = result.stdout.strip().splitlines() or [f"exit {result.returncode}"]
    if result.returncode != 0:
        troubles = [line for line in lines if not line.startswith("ok ")]
        print("\n".join(troubles[-SHOWN_LINES:]))
    report.add("passed" if result.returncode == 0 else "failed", f"{title}: {lines[-1]}")


def check_kernels(report: Report, step: kit.Step) -> None:
    if not (step.folder / kit.KERNEL_TESTS).exists():
        report.add("skipped", f"kernels: {kit.KERNEL_TESTS} is not built")
        return
    judge(report, "kernels against ref", step.run(kit.KERNEL_TESTS, ["--durations", "yes"]))


def check_cases(report: Report, step: kit.Step) -> None:
    # Most of the time goes into compiling.
    jobs = str(len(os.sched_getaffinity(0)))
    arguments = ["test", "models", "testdata", "--device", step.device, "-j", jobs]
    judge(report, f"cases on {step.device}", step.run(kit.PROGRAM, arguments))


def check_with_sanitizer(report: Report, step: kit.Step) -> None:
    name = "compute-sanitizer"
    sanitizer = shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin")
    if sanitizer is None:
        report.add("skipped", f"sanitizer: {name} is not installed")
        return
    training = ["run", "models/bench/mlp_step.yaml", "--device", "cuda", "--steps", "4"]
    runs = [("memcheck", kit.PROGRAM, training)]
    if (step.folder / kit.KERNEL_TESTS).exists():
        tools = ["memcheck", "racecheck", "synccheck"]
        runs += [(tool, kit.KERNEL_TESTS, ["[sanitize]"]) for tool in tools]
    for tool, program, arguments in runs:
        under = [sanitizer, "--tool", tool, "--error-exitcode", "1"]
        result = step.run(program, arguments, under)
        if "Device not supported" in result.stdout:
            report.add("skipped", f"sanitizer: {name} does not support this device")
            return
        judge(report, f"{tool} of {program}", result)
