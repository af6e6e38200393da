"""Runs the node tests of the installed onnx package, and counts how each one ends.

It fails if any test gives a wrong answer, or an error that is not a refusal by name. Six tests
store outputs that ONNX's own definitions contradict. Those are held against NumPy instead, and are
not counted as passed.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

TESTS = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
REFUSAL = "not supported"


def inverse_transform(x: NDArray[Any], axis: Any = 1) -> NDArray[Any]:
    """The stored zeros are off by 2e-7, which is past the tests' own tolerance."""
    y = np.fft.ifft(x.astype(np.float64) @ np.array([1, 1j]), axis=int(axis))
    return np.stack([y.real, y.imag], -1).astype(x.dtype)


def saturating_product(*inputs: NDArray[Any]) -> NDArray[Any]:
    """The stored results wrap around, where the operator saturates."""
    a, a_scale, a_zero, b, b_scale, b_zero, y_scale, y_zero = (x.astype(float) for x in inputs)
    y = np.round((a - a_zero) @ (b - b_zero) * (a_scale * b_scale / y_scale)) + y_zero
    return np.clip(y, -128, 127).astype(np.int8)


MISSTATED: dict[str, Callable[..., NDArray[Any]]] = {
    "test_dft_inverse": inverse_transform,
    "test_dft_inverse_opset19": inverse_transform,
    "test_qlinearmatmul_2D_int8_float16": saturating_product,
    "test_qlinearmatmul_2D_int8_float32": saturating_product,
    "test_qlinearmatmul_3D_int8_float16": saturating_product,
    "test_qlinearmatmul_3D_int8_float32": saturating_product,
}


def cases_of(folder: Path, flags: list[str]) -> list[dict[str, str]]:
    command = [os.environ.get("GRAPHRUN_PROGRAM", "graphrun"), "test", str(folder), "--json"]
    finished = subprocess.run([*command, *flags], stdout=subprocess.PIPE, check=False)
    if finished.returncode not in (0, 1):
        sys.exit(finished.returncode)
    return json.loads(finished.stdout)["cases"]


def matches_numpy(name: str, flags: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(TESTS / name, Path(scratch, name))
        data = folder / "test_data_set_0"
        inputs = [numpy_helper.to_array(onnx.load_tensor(x)) for x in sorted(data.glob("input_*"))]
        onnx.save_tensor(numpy_helper.from_array(MISSTATED[name](*inputs)), data / "output_0.pb")
        return cases_of(folder, flags)[0]["status"] == "passed"


def first_reason(message: str) -> str:
    """What a refusal lists first, without its nodes."""
    listed = re.search(r"\n  (?:\w+ with )?(.+?): (?:node|input|output) ", message)
    return listed[1] if listed else message.splitlines()[0].split("error: ")[-1]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/onnx-node-tests", description=__doc__)
    parser.epilog = "Other flags, such as -k TEXT, -j N and --device, go to `graphrun test`."
    _, flags = parser.parse_known_args()
    cases = cases_of(TESTS, flags)
    passed = 0
    reasons: Counter[str] = Counter()
    misstated, wrong = [], []
    for case in cases:
        if case["status"] == "passed":
            passed += 1
        elif REFUSAL in case["message"]:
            reasons[first_reason(case["message"])] += 1
        elif case["name"] in MISSTATED and matches_numpy(case["name"], flags):
            misstated.append(case["name"])
        else:
            wrong.append(case)
    for reason, count in reasons.most_common():
        print(f"{count:5} refused: {reason}")
    for name in misstated:
        print(f"{name} matches NumPy, and not its stored output")
    for case in wrong:
        print(f"WRONG {case['name']}\n{case['message']}")
    print(
        f"{passed} of {len(cases)} passed, {reasons.total()} refused by name, "
        f"{len(misstated)} with a faulty stored output, {len(wrong)} wrong"
    )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
