"""Holds published models in ONNX, and their conversions, against PyTorch and ONNX Runtime."""

import copy
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import timm
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn

from published.download import PIPER_VOICE, folder_of
from published.runs import PROGRAM, TOLERANCE, Verdict, close, frugal, measured, run

Inputs = dict[str, NDArray[Any]]


class FirstOutput(nn.Module):
    """A model of transformers, on plain tensors."""

    def __init__(self, net: nn.Module, names: list[str], **settings: Any) -> None:
        super().__init__()
        self.net, self.names, self.settings = net, names, settings
        self.eval()

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.net(**dict(zip(self.names, inputs, strict=True)), **self.settings)[0]


def by_pytorch(net: nn.Module) -> Callable[[Inputs], NDArray[Any]]:
    return lambda inputs: net(*map(torch.from_numpy, inputs.values())).numpy()


def by_runtime(file: Path) -> Callable[[Inputs], NDArray[Any]]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(file, options)
    return lambda inputs: session.run(None, inputs)[0]


def exported(name: str, net: nn.Module, sample: Inputs, free: list[list[int]], opset: int) -> Path:
    """Up to opset 17 by the TorchScript exporter, and from 18 by that of torch.export."""
    file = folder_of(name) / f"opset_{opset}.onnx"
    if file.exists():
        return file
    options: dict[str, Any] = {"input_names": list(sample), "opset_version": opset}
    if opset < 18:
        axes = [{axis: f"size_{axis}" for axis in own} for own in free]
        options |= {"dynamo": False, "dynamic_axes": dict(zip(sample, axes, strict=True))}
    else:
        shapes = tuple(dict.fromkeys(own, torch.export.Dim.DYNAMIC) for own in free)
        options["dynamic_shapes"] = (shapes,) if isinstance(net, FirstOutput) else shapes
        options |= {"external_data": False, "verbose": False}
    partial = file.with_suffix(".partial")
    torch.onnx.export(net, tuple(map(torch.from_numpy, sample.values())), partial, **options)
    return partial.rename(file)


def convert(file: Path, target: Path, *flags: str) -> Path:
    subprocess.run([PROGRAM, "convert", file, "-o", target, *flags], check=True)
    return target


def agreements(
    file: Path, samples: list[Inputs], expected: Callable[[Inputs], NDArray[Any]], *flags: str
) -> Iterator[Verdict]:
    """Of the first output, from the file and from its conversion to YAML."""
    with tempfile.TemporaryDirectory() as scratch:
        text = convert(file, Path(scratch, "converted.yaml"))
        for inputs in samples:
            want = expected(inputs)
            for model in (file, text):
                got = next(iter(run(model, *flags, **inputs).outputs.values()))
                yield close(f"the outputs {list(want.shape)} of {model.name}", got, want)


def frugal_benchmark(file: Path, inputs: Inputs, activation_bytes: int) -> Verdict:
    _, resident_bytes = measured(["bench", file, "--warmup", "1", "--runs", "2"], inputs)
    return frugal(resident_bytes, file, activation_bytes)


def gradient_agreement(file: Path, net: nn.Module, x: NDArray[Any]) -> Verdict:
    """Of the sum of the outputs' squares, for the input.

    Where rounding decides the side of a ReLU, the gradient jumps for the pixels behind it: for
    ResNet-18, PyTorch in float32 is 2% from itself in float64 there. So 1% of them may differ.
    """
    with torch.enable_grad():
        leaf = torch.from_numpy(x).double().requires_grad_()
        energy = copy.deepcopy(net).double()(leaf).square().sum()
        want = torch.autograd.grad(energy, leaf)[0].numpy()
    model = {
        "imports": ["net.yaml"],
        "weights": "net.safetensors",
        "inputs": ["x"],
        "functions": {"energy": {"inputs": ["x"], "outputs": ["ReduceSum(Square(forward(x)))"]}},
        "outputs": {"gradient": "grad(energy)(x)"},
    }
    with tempfile.TemporaryDirectory() as scratch:
        convert(file, Path(scratch, "net.yaml"), "--function", "forward")
        Path(scratch, "gradient.json").write_text(json.dumps(model))
        got = run(Path(scratch, "gradient.json"), x=x).outputs["gradient"]
    usual, worst = np.quantile(np.abs(got - want) / np.abs(want).max(), [0.99, 1])
    text = f"99% of the input's gradients are within {usual:.1e} of the largest, all within {worst:.1e}"
    return usual <= TOLERANCE, text


def noise(*shape: int) -> NDArray[Any]:
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def texts(batch: int, length: int) -> Inputs:
    """Each is a token shorter than the one before, and is padded."""
    mask = np.arange(length) < length - np.arange(batch)[:, None]
    ids = np.random.default_rng(length).integers(1000, 20000, (batch, length))
    return {"input_ids": ids * mask, "attention_mask": mask.astype(np.int64)}


def sentences(batch: int, length: int) -> Inputs:
    return texts(batch, length) | {"token_type_ids": np.zeros((batch, length), np.int64)}


def check_resnet18() -> Iterator[Verdict]:
    weights = folder_of("resnet18") / "model.safetensors"
    net = timm.create_model("resnet18.a1_in1k", checkpoint_path=weights).eval()
    samples = [{"x": noise(batch, 3, 224, 224)} for batch in (2, 1, 16)]
    for opset in (17, 20):
        file = exported("resnet18", net, samples[0], [[0]], opset)
        yield from agreements(file, samples[1:], by_pytorch(net))
        yield gradient_agreement(file, net, samples[1]["x"])
    for inputs in samples[1:]:
        # The input, and the first convolution's result before and after pooling.
        x = inputs["x"]
        yield frugal_benchmark(file, inputs, x.nbytes + 4 * len(x) * 64 * (112**2 + 56**2))


def check_minilm() -> Iterator[Verdict]:
    file = folder_of("minilm") / "onnx/model.onnx"
    sizes = [(1, 1), (1, 16), (3, 37), (8, 128), (1, 512)]
    yield from agreements(file, [sentences(*size) for size in sizes], by_runtime(file))
    for batch, length in ((1, 16), (32, 128)):
        # The residual, the hidden layer and the result of one perceptron.
        yield frugal_benchmark(file, sentences(batch, length), 4 * batch * length * 384 * 6)


def check_quantised_minilm() -> Iterator[Verdict]:
    """A sum's last bit can move a later value by a whole step, so no two programs agree closely."""
    file = folder_of("minilm-int8") / "onnx/model_quantized.onnx"
    inputs = sentences(3, 37)
    want = by_runtime(file)(inputs)
    error = np.abs(run(file, **inputs).outputs["last_hidden_state"] - want).mean()
    loss = np.abs(by_runtime(folder_of("minilm") / "onnx/model.onnx")(inputs) - want).mean()
    yield error < loss / 2, f"the mean error is {error:.1e}, and that of quantising {loss:.1e}"


def check_distilbert() -> Iterator[Verdict]:
    loaded = transformers.DistilBertForSequenceClassification.from_pretrained(
        folder_of("distilbert")
    )
    samples = [texts(2, 9), texts(1, 64), texts(5, 20)]
    net = FirstOutput(loaded, list(samples[0]))
    file = exported("distilbert", net, samples[0], [[0, 1], [0, 1]], 17)
    yield from agreements(file, samples[1:], by_pytorch(net))


def check_dinov2() -> Iterator[Verdict]:
    net = FirstOutput(transformers.AutoModel.from_pretrained(folder_of("dinov2")), ["pixel_values"])
    samples = [{"x": noise(batch, 3, 224, 224)} for batch in (2, 1)]
    file = exported("dinov2", net, samples[0], [[0]], 20)
    yield from agreements(file, samples, by_pytorch(net))
    yield gradient_agreement(file, net, samples[1]["x"])


def check_whisper() -> Iterator[Verdict]:
    loaded = transformers.WhisperForConditionalGeneration.from_pretrained(folder_of("whisper"))
    samples = [
        {"input_features": noise(1, 80, 3000), "decoder_input_ids": texts(1, length)["input_ids"]}
        for length in (3, 6)
    ]
    net = FirstOutput(loaded, list(samples[0]), use_cache=False)
    file = exported("whisper", net, samples[0], [[], [1]], 18)
    yield from agreements(file, samples[1:], by_pytorch(net))


def check_piper() -> Iterator[Verdict]:
    file = folder_of("piper") / PIPER_VOICE
    phonemes = np.random.default_rng(0).integers(1, 60, (1, 20))
    # The first and the last scale are those of the noise.
    scales = np.array([0, 1, 0], np.float32)
    inputs = {"input": phonemes, "input_lengths": np.array([20]), "scales": scales}
    yield from agreements(file, [inputs], by_runtime(file), "--mode", "pynative")


CHECKS = {
    "onnx-resnet18": check_resnet18,
    "onnx-minilm": check_minilm,
    "onnx-minilm-int8": check_quantised_minilm,
    "onnx-distilbert": check_distilbert,
    "onnx-dinov2": check_dinov2,
    "onnx-whisper": check_whisper,
    "onnx-piper": check_piper,
}
