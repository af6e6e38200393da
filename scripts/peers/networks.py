"""The published models in PyTorch. `python3 -m peers.networks NAME FILE` exports one to ONNX."""

import os
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from published.download import folder_of


def resnet() -> nn.Module:
    import timm

    weights = folder_of("resnet18") / "model.safetensors"
    return timm.create_model("resnet18", checkpoint_path=weights).eval()


def minilm() -> nn.Module:
    from transformers import BertModel

    return BertModel.from_pretrained(folder_of("minilm-torch"), add_pooling_layer=False).eval()


class Gpt2(nn.Module):
    """transformers' GPT-2 on plain tensors: the last position's logits, and then the longer past."""

    def __init__(self) -> None:
        from transformers import GPT2LMHeadModel

        super().__init__()
        self.net = GPT2LMHeadModel.from_pretrained(folder_of("gpt2"))
        self.eval()

    def forward(self, ids: Tensor, positions: Tensor, mask: Tensor, past: list[Tensor]) -> Any:
        from transformers import DynamicCache

        cache = DynamicCache(config=self.net.config)
        for layer, keys, values in zip(cache.layers, past[::2], past[1::2], strict=True):
            layer.lazy_initialization(keys, values)
            layer.keys, layer.values = keys, values
        # The cache goes by position, since its keyword differs between versions.
        options = {"position_ids": positions, "attention_mask": mask, "logits_to_keep": 1}
        logits = self.net(ids, cache, **options).logits
        return logits[0, 0], *(x for layer in cache.layers for x in (layer.keys, layer.values))


def export(name: str, file: Path) -> None:
    if name == "resnet18":
        net, arguments = resnet(), (torch.zeros(2, 3, 224, 224),)
        shapes: Any = ({0: "batch"},)
    else:
        ids = torch.arange(5)[None]
        past = [torch.zeros(1, 12, 3, 64) for _ in range(24)]
        net, arguments = Gpt2(), (ids, ids + 3, torch.zeros(1, 1, 5, 8), past)  # type: ignore[assignment]
        free = torch.export.Dim.DYNAMIC
        shapes = ({1: free}, {1: free}, {2: free, 3: free}, [{2: free}] * len(past))
    partial = file.with_suffix(".partial")
    torch.onnx.export(net, arguments, partial, dynamic_shapes=shapes, external_data=False)
    os.replace(partial, file)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
