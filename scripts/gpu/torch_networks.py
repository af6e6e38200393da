"""The PyTorch twin of each network in networks.py. A step returns the model's first output."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from gpu.networks import HEADS, LAYERS, NETWORKS, NEW_TOKENS, PROMPT, WIDTH
from peers.workloads import finished

Weights = dict[str, Tensor]
Compile = Callable[[Any], Any]


def layer(w: Weights, name: str) -> tuple[Tensor, Tensor]:
    return w[f"{name}.weight"], w[f"{name}.bias"]


def layer_norm(w: Weights, name: str, x: Tensor) -> Tensor:
    return functional.layer_norm(x, (WIDTH,), *layer(w, name))


def resnet(w: Weights, x: Tensor) -> Tensor:
    def conv_norm(x: Tensor, conv: str, norm: str, stride: int = 1) -> Tensor:
        weight = w[f"{conv}.weight"]
        x = functional.conv2d(x, weight, stride=stride, padding=weight.shape[-1] // 2)
        statistics = w[f"{norm}.running_mean"], w[f"{norm}.running_var"]
        return functional.batch_norm(x, *statistics, *layer(w, norm))

    x = functional.max_pool2d(conv_norm(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for stage, blocks in enumerate((3, 4, 6, 3), 1):
        for block in range(blocks):
            name = f"layer{stage}.{block}"
            stride = 2 if stage > 1 and block == 0 else 1
            h = conv_norm(x, f"{name}.conv1", f"{name}.bn1").relu()
            h = conv_norm(h, f"{name}.conv2", f"{name}.bn2", stride).relu()
            if block == 0:
                x = conv_norm(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = (conv_norm(h, f"{name}.conv3", f"{name}.bn3") + x).relu()
    return functional.linear(x.mean((2, 3)), *layer(w, "fc"))


def transformer(w: Weights, x: Tensor) -> Tensor:
    projection = w["self_attn.in_proj_weight"], w["self_attn.in_proj_bias"]
    qkv = functional.linear(layer_norm(w, "norm1", x), *projection)
    q, k, v = qkv.reshape(*x.shape[:2], 3, HEADS, -1).permute(2, 0, 3, 1, 4)
    mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2)
    x = x + functional.linear(mixed.reshape(x.shape), *layer(w, "self_attn.out_proj"))
    hidden = functional.gelu(functional.linear(layer_norm(w, "norm2", x), *layer(w, "linear1")))
    return x + functional.linear(hidden, *layer(w, "linear2"))


def next_token(w: Weights, caches: list[Tensor], ids: Tensor, positions: Tensor) -> Tensor:
    """GPT-2, with keys and values of a fixed size that are updated in place."""

    def affine(name: str, x: Tensor) -> Tensor:
        return torch.addmm(w[f"{name}.bias"], x, w[f"{name}.weight"])

    x = w["wte.weight"][ids] + w["wpe.weight"][positions]
    visible = torch.arange(caches[0].shape[2], device=x.device) <= positions[:, None]
    for number in range(LAYERS):
        name, keys, values = f"h.{number}", caches[2 * number], caches[2 * number + 1]
        qkv = affine(f"{name}.attn.c_attn", layer_norm(w, f"{name}.ln_1", x))
        q, k, v = qkv.reshape(1, len(x), 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        keys.index_copy_(2, positions, k)
        values.index_copy_(2, positions, v)
        mixed = functional.scaled_dot_product_attention(q, keys, values, visible).transpose(1, 2)
        x = x + affine(f"{name}.attn.c_proj", mixed.reshape(x.shape))
        hidden = affine(f"{name}.mlp.c_fc", layer_norm(w, f"{name}.ln_2", x))
        x = x + affine(f"{name}.mlp.c_proj", functional.gelu(hidden, approximate="tanh"))
    return (layer_norm(w, "ln_f", x[-1:]) @ w["wte.weight"].T).argmax(-1)


def generation(w: Weights, ids: Tensor, compiled: Compile) -> Callable[[], Tensor]:
    """The prompt runs eagerly. No token is read by the host, since none can stop the text."""
    room = PROMPT + NEW_TOKENS - 1
    shape = (1, HEADS, room, WIDTH // HEADS)
    caches = [torch.zeros(shape, device=ids.device) for _ in range(2 * LAYERS)]
    for cache in caches:
        torch._dynamo.mark_static_address(cache)
    positions = torch.arange(room, device=ids.device)
    further = [position[None].clone() for position in positions[PROMPT:]]
    decode = compiled(lambda token, position: next_token(w, caches, token, position))

    def step() -> Tensor:
        tokens = [next_token(w, caches, ids, positions[:PROMPT])]
        for position in further:
            tokens.append(decode(tokens[-1], position).clone())
        return torch.cat(tokens)

    return step


def make_step(name: str, device: str, compile_mode: str | None) -> Callable[[], list[Tensor]]:
    def compiled(function: Any) -> Any:
        if compile_mode is None:
            return function
        return torch.compile(function, mode=compile_mode, dynamic=False)

    torch.set_grad_enabled(False)
    network = NETWORKS[name]
    w = {key: torch.from_numpy(array).to(device) for key, array in network.weights().items()}
    (x,) = (torch.from_numpy(array).to(device) for array in network.inputs().values())
    for tensor in (x, *w.values()):
        # Otherwise each replay of a CUDA graph starts by copying it.
        torch._dynamo.mark_static_address(tensor)
    if name == "gpt2":
        generate = generation(w, x, compiled)
        return lambda: [finished(generate())]
    forward = compiled(transformer if name == "transformer" else resnet)
    return lambda: [finished(forward(w, x))]
