"""Writes testdata/onnx/rules/: the models of onnx_rules.onnxtxt, and a suite of their tests.

It is part of scripts/expected/write_onnx.py. Alone, it needs no PyTorch:

    PYTHONPATH=scripts python -m expected.onnx_rules
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from differential.oracles import Array, Arrays, by_reference, by_runtime

HERE = Path(__file__).resolve().parent
FOLDER = HERE.parents[1] / "testdata" / "onnx" / "rules"

# ONNX Runtime has few kernels for opset 6, so NumPy gives this one's outputs.
OPSET_6 = """<ir_version: 3, opset_import: ["" : 6]>
opset_6 (float[2, 2, 2] x, float[2] v, float[4, 2] w) => (y, z) {
  shifted = Add<broadcast = 1, axis = 1>(x, v)
  y = Mul<broadcast = 1>(shifted, v)
  kept = Dropout<is_test = 1>(x)
  flat = Flatten(kept)
  z = Gemm<broadcast = 1>(flat, w, v)
}"""

# In ONNX's test layout, with an initialiser that is given, and an output that is listed twice.
LISTED = """<ir_version: 9, opset_import: ["" : 17]>
listed (float[2] w = {1, 2}, float[2] x) => (y, y, z) {
  y = Sub(x, w)
  z = Neg(x)
}"""

# Its initialisers say by their first letter whether they are trained or constant.
TRAINED = """<ir_version: 9, opset_import: ["" : 17]>
trained (float[1, 2, 2] x) => (y)
    <float[2, 2] t_matrix = {1, 2, 3, 4}, float[1] t_offset = {3}, float[2] t_gain = {1, 1},
     float[1] t_slope = {0.25}, float[2] t_scale = {1, 1}, float[2] t_shift = {0, 0},
     float[2] c_centre = {0, 0}, float[2] c_spread = {1, 1}, float c_tiny = {1e-5},
     float[1] c_factor = {8}, float[2, 2] c_causal = {0, -1e9, 0, 0}, float[2] c_std = {2, 3},
     float[2, 2] c_lower = {1, 0, 1, 1}, float[2] c_steps = {0.1, 0.2},
     float[2] c_units = {0.3, 0.4}> {
  turned = Transpose(t_matrix)
  product = MatMul(x, turned)
  biased = Add(product, t_offset)
  gained = Mul(biased, t_gain)
  bent = PRelu(gained, t_slope)
  spread = Identity(c_spread)
  normal = BatchNormalization(bent, t_scale, t_shift, c_centre, spread)
  padded = Add(normal, c_tiny)
  scaled = Mul(padded, c_factor)
  hidden = Add(scaled, c_causal)
  standard = Div(hidden, c_std)
  lower = Mul(standard, c_lower)
  bytes = QuantizeLinear(lower, c_steps)
  restored = DequantizeLinear(bytes, c_steps)
  again, unit, zero = DynamicQuantizeLinear(restored)
  y = Mul(unit, c_units)
}"""


def written(arrays: Arrays) -> dict[str, Any]:
    return {
        name: {"dtype": x.dtype.name, "shape": x.shape, "value": json.loads(f"[{flat(x)}]")}
        for name, x in arrays.items()
    }


def flat(array: Array) -> str:
    """With the shortest digits of its dtype."""
    texts = [str(element).lower() for element in array.ravel()]
    return ", ".join(f'"{text}"' if text in ("nan", "inf", "-inf") else text for text in texts)


def inputs_of(graph: onnx.GraphProto, given: dict[str, Any]) -> Arrays:
    random = np.random.default_rng(0)
    stored = {tensor.name for tensor in graph.initializer}
    inputs = {}
    for value in graph.input:
        tensor = value.type.tensor_type
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        if value.name in given:
            inputs[value.name] = np.array(given[value.name], dtype)
        elif value.name not in stored:
            shape = [size.dim_value for size in tensor.shape.dim]
            inputs[value.name] = random.normal(0, 0.7, shape).round(2).astype(dtype)
    return inputs


def with_weights(model: onnx.ModelProto, values: dict[str, Any], file: str) -> onnx.ModelProto:
    """Also writes them to the file."""
    changed = onnx.ModelProto.FromString(model.SerializeToString())
    weights = {}
    for tensor in changed.graph.initializer:
        if tensor.name in values:
            dtype = helper.tensor_dtype_to_np_dtype(tensor.data_type)
            weights[tensor.name] = np.array(values[tensor.name], dtype)
            tensor.CopyFrom(numpy_helper.from_array(weights[tensor.name], tensor.name))
    (FOLDER / "weights").mkdir(exist_ok=True)
    np.savez(FOLDER / file, **weights)
    return changed


def test_of(name: str, inputs: Arrays, outputs: Arrays) -> dict[str, Any]:
    model = f"{name.split()[0]}.onnx"
    return {"name": name, "model": model, "inputs": written(inputs), "expect": written(outputs)}


def saved(text: str) -> onnx.ModelProto:
    model = onnx.parser.parse_model(text)
    onnx.save(model, FOLDER / f"{model.graph.name}.onnx")
    return model


def tests_of(text: str) -> list[dict[str, Any]]:
    model = saved(text)
    graph, tests = model.graph, []
    for number, line in enumerate(re.findall(r"^#> (.*)", text, re.MULTILINE), 1):
        given = json.loads(line)
        more = {"weights": f"weights/{graph.name}_{number}.npz"} if "weights" in given else {}
        changed = with_weights(model, given["weights"], more["weights"]) if more else model
        inputs = inputs_of(graph, given)
        results = (by_reference if given.get("by") == "reference" else by_runtime)(changed, inputs)
        outputs = {value.name: result for value, result in zip(graph.output, results, strict=True)}
        tests.append(test_of(f"{graph.name} {number}", inputs, outputs) | more)
    return tests


def opset_6_test() -> dict[str, Any]:
    inputs = inputs_of(saved(OPSET_6).graph, {})
    x, v, w = inputs.values()
    return test_of("opset_6", inputs, {"y": (x + v[:, None]) * v, "z": x.reshape(2, 4) @ w + v})


def write_listed() -> None:
    model = onnx.parser.parse_model(LISTED)
    inputs = inputs_of(model.graph, {"w": [5, 7]})
    data = FOLDER / "listed" / "test_data_set_0"
    data.mkdir(parents=True)
    onnx.save(model, data.parent / "model.onnx")
    for role, arrays in (("input", inputs.values()), ("output", by_runtime(model, inputs))):
        for number, array in enumerate(arrays):
            onnx.save_tensor(numpy_helper.from_array(array), data / f"{role}_{number}.pb")


def write_rules() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    texts = re.split(r"\n\n+", (HERE / "onnx_rules.onnxtxt").read_text())[1:]
    tests = [test for text in texts for test in tests_of(text)] + [opset_6_test()]
    lines = ",\n".join(json.dumps(test) for test in tests)
    (FOLDER / "suite.json").write_text(f'{{"tests": [\n{lines}\n]}}\n')
    write_listed()
    saved(TRAINED)


if __name__ == "__main__":
    write_rules()
