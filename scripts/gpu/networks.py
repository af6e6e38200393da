"""The inputs and weights of the networks that gpu-check times. They are drawn from a fixed seed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from peers.rows import Tensors

Shapes = dict[str, tuple[int, ...]]

WIDTH = 768
HEADS = 12
LAYERS = 12
VOCABULARY = 50257
PROMPT = 32
NEW_TOKENS = 96


@dataclass
class Network:
    model: str  # in models/
    inputs: Callable[[], Tensors]
    shapes: Callable[[], Shapes]
    settings: tuple[str, ...] = ()

    def weights(self) -> Tensors:
        """Scaled so that activations neither die out nor grow."""
        random = np.random.default_rng(0)
        weights = {}
        for name, shape in self.shapes().items():
            noise = random.standard_normal(shape, np.float32)
            if len(shape) > 1:
                weights[name] = noise * np.float32(np.prod(shape[1:]) ** -0.5)
            else:
                weights[name] = noise / 10 + name.endswith(("weight", "running_var"))
        return weights


def normal_input(*shape: int) -> Tensors:
    return {"x": np.random.default_rng(1).standard_normal(shape, np.float32)}


def layer(name: str, *weight: int, biased_axis: int = 0) -> Shapes:
    return {f"{name}.weight": weight, f"{name}.bias": (weight[biased_axis],)}


def resnet50_shapes() -> Shapes:
    def conv_norm(conv: str, norm: str, outputs: int, inputs: int, window: int) -> Shapes:
        parts = ("weight", "bias", "running_mean", "running_var")
        statistics: Shapes = {f"{norm}.{part}": (outputs,) for part in parts}
        return {f"{conv}.weight": (outputs, inputs, window, window), **statistics}

    shapes = conv_norm("conv1", "bn1", 64, 3, 7)
    channels = 64
    for stage, blocks in enumerate((3, 4, 6, 3)):
        width = 64 << stage
        shortcut = f"layer{stage + 1}.0.downsample"
        shapes |= conv_norm(f"{shortcut}.0", f"{shortcut}.1", 4 * width, channels, 1)
        for block in range(blocks):
            name = f"layer{stage + 1}.{block}"
            shapes |= conv_norm(f"{name}.conv1", f"{name}.bn1", width, channels, 1)
            shapes |= conv_norm(f"{name}.conv2", f"{name}.bn2", width, width, 3)
            shapes |= conv_norm(f"{name}.conv3", f"{name}.bn3", 4 * width, width, 1)
            channels = 4 * width
    return shapes | layer("fc", 1000, channels)


def transformer_shapes() -> Shapes:
    return {
        **layer("norm1", WIDTH),
        "self_attn.in_proj_weight": (3 * WIDTH, WIDTH),
        "self_attn.in_proj_bias": (3 * WIDTH,),
        **layer("self_attn.out_proj", WIDTH, WIDTH),
        **layer("norm2", WIDTH),
        **layer("linear1", 4 * WIDTH, WIDTH),
        **layer("linear2", WIDTH, 4 * WIDTH),
    }


def gpt2_shapes() -> Shapes:
    shapes: Shapes = {"wte.weight": (VOCABULARY, WIDTH), "wpe.weight": (1024, WIDTH)}
    for number in range(LAYERS):
        name = f"h.{number}"
        shapes |= layer(f"{name}.ln_1", WIDTH) | layer(f"{name}.ln_2", WIDTH)
        shapes |= layer(f"{name}.attn.c_attn", WIDTH, 3 * WIDTH, biased_axis=1)
        shapes |= layer(f"{name}.attn.c_proj", WIDTH, WIDTH, biased_axis=1)
        shapes |= layer(f"{name}.mlp.c_fc", WIDTH, 4 * WIDTH, biased_axis=1)
        shapes |= layer(f"{name}.mlp.c_proj", 4 * WIDTH, WIDTH, biased_axis=1)
    return shapes | layer("ln_f", WIDTH)


def prompt() -> Tensors:
    return {"ids": np.random.default_rng(1).integers(0, VOCABULARY, PROMPT)}


NETWORKS = {
    "resnet50_1": Network("resnet.yaml", partial(normal_input, 1, 3, 224, 224), resnet50_shapes),
    "resnet50_32": Network("resnet.yaml", partial(normal_input, 32, 3, 224, 224), resnet50_shapes),
    "transformer": Network(
        "transformer.yaml",
        partial(normal_input, 8, 512, WIDTH),
        transformer_shapes,
        ("batch=8", "length=512", f"width={WIDTH}", f"heads={HEADS}", f"hidden={4 * WIDTH}"),
    ),
    "gpt2": Network("gpt2.yaml", prompt, gpt2_shapes, (f"new_tokens={NEW_TOKENS}", "stop=-1")),
}
