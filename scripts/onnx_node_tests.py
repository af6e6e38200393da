"""Runs the node tests of the installed onnx package, and counts how each one ends.

It fails if any test gives a wrong answer, or an error that is not a refusal by name.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

REFUSAL = "not supported"


def tests_folder() -> Path:
    package = find_spec("onnx")
    if package is None or package.origin is None:
        sys.exit("the Python package onnx is not installed")
    return Path(package.origin).parent / "backend" / "test" / "data" / "node"


def first_reason(message: str) -> str:
    """What a refusal lists first, without its nodes."""
    listed = re.search(r"\n  (?:\w+ with )?(.+?): (?:node|input|output) ", message)
    return listed[1] if listed else message.splitlines()[0].split("error: ")[-1]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/onnx-node-tests", description=__doc__)
    parser.epilog = "Other flags, such as -k TEXT, -j N and --device, go to `graphrun test`."
    _, flags = parser.parse_known_args()
    program = os.environ.get("GRAPHRUN_PROGRAM", "graphrun")
    command = [program, "test", str(tests_folder()), "--json", *flags]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if finished.returncode not in (0, 1):
        return 2
    cases = json.loads(finished.stdout)["cases"]
    others = [case for case in cases if case["status"] != "passed"]
    wrong = [case for case in others if REFUSAL not in case["message"]]
    reasons = Counter(first_reason(case["message"]) for case in others if case not in wrong)
    for reason, count in reasons.most_common():
        print(f"{count:5} refused: {reason}")
    for case in wrong:
        print(f"WRONG {case['name']}\n{case['message']}")
    print(
        f"{len(cases) - len(others)} of {len(cases)} passed, "
        f"{reasons.total()} refused by name, {len(wrong)} wrong"
    )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
