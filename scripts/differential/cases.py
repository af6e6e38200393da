"""From a seed to a folder in ONNX's test layout."""

import contextlib
import json
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from differential import arithmetic, arranging, layers, rarer, spelled_out
from differential.draft import Draft, Value
from differential.oracles import Refused, declared, model_of

RECIPES = [x for part in (arithmetic, arranging, layers, rarer, spelled_out) for x in part.RECIPES]
MOST_STEPS = 4
# graphrun's own defaults, as rtol and atol.
TOLERANCES = {
    "float64": (1e-9, 1e-12),
    "float32": (1e-4, 1e-5),
    "float16": (1e-2, 1e-3),
    "bfloat16": (5e-2, 1e-2),
}


def drafted(seed: int, step_by_reference: int | None) -> Draft:
    draft = Draft(seed)
    steps = draft.random.randint(1, MOST_STEPS)
    while len(draft.ops) < steps:
        with contextlib.suppress(Refused):
            draft.add_step(draft.random.choice(RECIPES), len(draft.ops) == step_by_reference)
    return draft


def loosely_declared(draft: Draft, value: Value) -> onnx.ValueInfoProto:
    """Its sizes may be open, or have names that other sizes have too."""
    info = declared(value.name, value.array)
    if draft.chance(0.15):
        info.type.tensor_type.ClearField("shape")
    for dimension in info.type.tensor_type.shape.dim:
        if draft.chance(0.3):
            dimension.dim_param = draft.one_of("N", "T", "?")
    return info


def graph_of(draft: Draft, outputs: list[Value]) -> tuple[onnx.GraphProto, list[Value]]:
    """With the values to feed. The graph has the faults of form that ONNX Runtime takes."""
    nodes, inputs, fed, initializers = list(draft.nodes), [], [], []
    for value in draft.sources:
        role = draft.one_of(*["input", "initialiser", "constant"] * 3, "default", "overridden")
        stored = np.zeros_like(value.array) if role == "overridden" else value.array
        tensor = numpy_helper.from_array(stored, draft.one_of("", "val_") + value.name)
        if role == "constant" and draft.opset >= 13:
            nodes.insert(0, helper.make_node("Constant", [], [value.name], value=tensor))
            continue
        if role != "input":
            initializers.append(tensor)
        if role in ("input", "default", "overridden"):
            tensor.name = value.name
            inputs.append(loosely_declared(draft, value))
        elif tensor.name != value.name:
            nodes.insert(0, helper.make_node("Identity", [tensor.name], [value.name]))
        if role in ("input", "overridden"):
            fed.append(value)
    if draft.chance(0.2):
        draft.random.shuffle(nodes)
    stale = [declared(value.name, np.empty(draft.shape(), value.dtype)) for value in draft.results]
    results = [onnx.ValueInfoProto(name=value.name) for value in outputs]
    graph = helper.make_graph(nodes, "random", inputs, results, initializers, value_info=stale)
    return graph, fed


def tolerances_of(value: Value) -> tuple[float, float]:
    if value.is_exact:
        return 0, 0
    rtol, atol = TOLERANCES[value.dtype.name]
    wide = value.array.astype(np.float64)
    finite = wide[np.isfinite(wide)]
    return rtol, atol * max(1, float(np.sqrt(np.mean(finite**2))) if finite.size else 1)


def write_case(folder: Path, seed: int, step_by_reference: int | None = None) -> list[str]:
    """Returns the operator of each step."""
    draft = drafted(seed, step_by_reference)
    read = {name for node in draft.nodes for name in node.input}
    outputs = [value for value in draft.results if value.name not in read or draft.chance(0.3)]
    graph, fed = graph_of(draft, outputs)
    data = folder / "test_data_set_0"
    data.mkdir(parents=True)
    for role, values in (("input", fed), ("output", outputs)):
        for number, value in enumerate(values):
            tensor = numpy_helper.from_array(value.array, value.name)
            (data / f"{role}_{number}.pb").write_bytes(tensor.SerializeToString())
    limits = {
        key: {value.name: tolerances_of(value)[index] for value in outputs}
        for index, key in enumerate(("rtol", "atol"))
    }
    (folder / "data.json").write_text(json.dumps(limits))
    (folder / "model.onnx").write_bytes(model_of(graph, draft.opset).SerializeToString())
    return draft.ops
