"""Writes the tiny weights of models/gpt2.yaml and models/resnet*.yaml, and what they must give.

    PYTHONPATH=scripts python -m expected.write_real_models

It needs torch, transformers and timm, whose own classes and preprocessing give the values.
"""

import numpy as np
import timm
import torch
from PIL import Image
from timm.models.resnet import BasicBlock, Bottleneck, ResNet
from torch import nn
from transformers import GPT2Config, GPT2LMHeadModel

from expected.write_models import normal, save

PROMPT = [3, 14, 15, 9, 2]
NEW_TOKENS = 12


def draw(module: nn.Module) -> None:
    """Gives every weight its own value, at a scale that keeps the signal alive."""
    for key, weight in module.state_dict().items():
        if not weight.is_floating_point():
            continue
        drawn = normal(*weight.shape)
        if weight.ndim == 4:
            drawn *= (2 / weight[0].numel()) ** 0.5
        elif weight.ndim == 1:
            drawn = drawn / 8 + (1 if key.endswith(("weight", "running_var")) else 0)
        weight.copy_(drawn.float())


def gpt2() -> None:
    sizes = {"vocab_size": 40, "n_positions": 16, "n_embd": 8, "n_layer": 2, "n_head": 2}
    net = GPT2LMHeadModel(GPT2Config(**sizes, bos_token_id=None, eos_token_id=None)).eval()
    draw(net)
    save("gpt2.weights", net.transformer.state_dict())
    save("gpt2_prefixed.weights", net.transformer.state_dict(prefix="transformer."))
    ids = torch.tensor([PROMPT])
    tokens = net.generate(ids, max_new_tokens=NEW_TOKENS, do_sample=False)[0, len(PROMPT) :]
    save("gpt2.outputs", {"tokens": tokens, "logits": net(ids).logits[0, -1]})
    print("GPT-2 continues with", tokens.tolist())


def tiny_resnet(name: str, block: type[nn.Module], layers: tuple[int, ...]) -> nn.Module:
    net = ResNet(block, layers, 10, channels=(4, 4, 5, 6))
    draw(net.eval())
    save(f"{name}.weights", net.state_dict())
    return net


def resnet() -> None:
    x = normal(2, 3, 21, 34)
    save("resnet.inputs", {"x": x})
    bottleneck = tiny_resnet("resnet_bottleneck", Bottleneck, (1, 2, 1, 1))
    save("resnet_bottleneck.outputs", {"logits": bottleneck(x)})
    net = tiny_resnet("resnet", BasicBlock, (2, 2, 2, 2))
    save("resnet.outputs", {"logits": net(x)})
    prepare = timm.data.create_transform(32, interpolation="bicubic", crop_pct=0.95)
    for name, shape in {"wide": (47, 74, 3), "small": (25, 18, 3)}.items():
        photo = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        probabilities, classes = net(prepare(Image.fromarray(photo))[None])[0].softmax(0).topk(5)
        save(f"resnet_{name}.inputs", {"x": torch.from_numpy(photo)})
        save(f"resnet_{name}.outputs", {"classes": classes.int(), "probabilities": probabilities})
        print(f"The {name} photo gives", probabilities.tolist())


def main() -> None:
    torch.set_default_dtype(torch.float64)
    for write in (gpt2, resnet):
        torch.manual_seed(0)
        write()


if __name__ == "__main__":
    main()
