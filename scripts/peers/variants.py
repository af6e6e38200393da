"""The models of models/bench/ at other sizes, over other axes and in float16.

`python3 -m peers.variants FOLDER`, from scripts/, writes them there for `graphrun bench`.
"""

import math
import re
import sys
from pathlib import Path

import yaml  # type: ignore[import-untyped, unused-ignore]

from peers import models

Edits = dict[str, str]  # pattern: replacement

FLOAT16: Edits = {r"\{shape": "{dtype: float16, shape"}
EDITS: dict[str, dict[str, Edits]] = {
    "odd": {
        "adam": {"4194304": "4194301"},
        "dispatch": {r"\[16": "[17"},
        "gelu": {"4096": "4099", "1024": "1021"},
        "layernorm": {"4096": "4099", "768": "771"},
        "mlp_step": {r"\[64": "[63", "784": "787", "512": "509"},
        "onehot": {"4, 1024": "1, 4099", "4096": "4099", "512": "509"},
        "per_sample_grad": {"128": "127", "256": "257"},
        "renorm": {"256, 128, 512": "257, 127, 509"},
        "renorm_vmap": {"64, 32, 24, 96": "63, 33, 23, 97"},
        "softmax": {"4096, 512": "4099, 509"},
    },
    "short": {
        "gelu": {"4096": "419430", "1024": "10"},
        "layernorm": {"4096": "314573", "768": "10"},
        "onehot": {"4, 1024": "5, 41943", "4096": "209715", "512": "10"},
        "renorm": {"256, 128, 512": "1677722, 2, 5"},
        "renorm_vmap": {"64, 32, 24, 96": "64, 32, 230, 10"},
        "softmax": {"4096, 512": "209715, 10"},
    },
    "outer": {
        "layernorm": {", -1,": ", 0,"},
        "renorm": {"dim=0": "dim=2"},
        "renorm_vmap": {"dim=0": "dim=1"},
        "softmax": {r"\(x\)": "(x, 0)"},
    },
    "float16": dict.fromkeys(models.NAMES, FLOAT16)
    | {"onehot": FLOAT16 | {r"1\.0, 0\.0": "Tensor(1, float16), Tensor(0, float16)"}},
}


def kinds_of(name: str) -> list[str]:
    return [kind for kind, edited in EDITS.items() if name in edited]


def variant_text(name: str, kind: str) -> str:
    text = models.model_text(name)
    for pattern, replacement in EDITS[kind][name].items():
        text, count = re.subn(pattern, replacement, text)
        if count == 0:
            raise ValueError(f"{name}.yaml has no {pattern}")
    return text


def elements(name: str, text: str) -> int:
    """What the work is proportional to: the largest tensor, for each sample that a weight meets."""
    model = yaml.safe_load(text)
    shapes = [tensor["shape"] for tensor in (model["inputs"] | model.get("params", {})).values()]
    samples = shapes[0][0] if name in ("mlp_step", "per_sample_grad") else 1
    return int(samples * max(map(math.prod, shapes)))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for kind, edited in EDITS.items():
        for name in edited:
            (folder / f"{name}.{kind}.yaml").write_text(variant_text(name, kind))
