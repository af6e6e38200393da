"""The models in models/bench/, at any multiple of their size."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml  # type: ignore[import-untyped, unused-ignore]
from numpy.typing import NDArray

FOLDER = Path(__file__).resolve().parents[2] / "models" / "bench"

# For each model, the numbers in its text that grow with its size.
SIZES = {
    "adam": r"4194304",
    "dispatch": r"(?<=\[)16",
    "gelu": r"4096",
    "layernorm": r"4096",
    "mlp_step": r"(?<=\[)64",
    "onehot": r"4096|(?<=\[)4(?=,)",
    "per_sample_grad": r"128(?=, \d+\], init: normal)",
    "renorm": r"256",
    "renorm_vmap": r"(?<=\[)64",
    "softmax": r"4096",
}
NAMES = list(SIZES)

# For each model that memory limits, how often its largest tensor's worth must be read or written.
PASSES = {
    "adam": 7,
    "gelu": 2,
    "layernorm": 2,
    "onehot": 2,
    "renorm": 2,
    "renorm_vmap": 2,
    "softmax": 2,
}


def model_text(name: str, multiplier: int = 1) -> str:
    text = (FOLDER / f"{name}.yaml").read_text()
    return re.sub(SIZES[name], lambda size: str(int(size[0]) * multiplier), text)


def declarations(name: str, multiplier: int) -> dict[str, dict[str, Any]]:
    model = yaml.safe_load(model_text(name, multiplier))
    return {**model["inputs"], **model.get("params", {})}


def parameter_names(name: str) -> list[str]:
    return list(yaml.safe_load(model_text(name)).get("params", {}))


def least_traffic(name: str, multiplier: int) -> int:
    """The bytes that one step of a model in PASSES must move."""
    shapes = [tensor["shape"] for tensor in declarations(name, multiplier).values()]
    return PASSES[name] * 4 * max(int(np.prod(shape)) for shape in shapes)


def make_tensor(shape: list[int], init: str, random: np.random.Generator) -> NDArray[Any]:
    if init == "zeros":
        return np.zeros(shape, np.float32)
    if init == "uniform":
        return random.random(shape, np.float32)
    if bounds := re.fullmatch(r"randint\((\d+), (\d+)\)", init):
        return random.integers(int(bounds[1]), int(bounds[2]), shape, np.int32)
    deviation = {"normal": 1.0, "he_normal": (2 / shape[-1]) ** 0.5}[init]
    return random.standard_normal(shape, np.float32) * np.float32(deviation)


def make_tensors(name: str, multiplier: int = 1) -> list[NDArray[Any]]:
    """The inputs and then the parameters, drawn as the model says, though not with its values."""
    random = np.random.default_rng(0)
    tensors = declarations(name, multiplier).values()
    return [make_tensor(tensor["shape"], tensor["init"], random) for tensor in tensors]
