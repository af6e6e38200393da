"""The PyTorch twin of each model in models/bench/. Parameters are updated in place."""

from collections.abc import Callable
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from peers.models import make_tensors, parameter_names


def adam(g: Tensor, w: Tensor, m: Tensor, v: Tensor) -> Tensor:
    m.copy_(0.9 * m + 0.1 * g)
    v.copy_(0.999 * v + 0.001 * g * g)
    w.sub_(0.001 * m / (v.sqrt() + 1e-8))
    return w[0]


def dispatch(x: Tensor, y: Tensor) -> Tensor:
    for _ in range(1000):
        x = x * y + y
    return x


def gelu(x: Tensor, bias: Tensor) -> Tensor:
    h = x + bias
    return 0.5 * h * (1 + torch.tanh(0.7978845608 * (h + 0.044715 * h * h * h)))


def layernorm(x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    centred = x - x.mean(-1, keepdim=True)
    variance = (centred * centred).mean(-1, keepdim=True)
    return centred * torch.rsqrt(variance + 1e-5) * gamma + beta


def mlp_step(x: Tensor, labels: Tensor, *parameters: Tensor) -> Tensor:
    def mean_loss(weights: tuple[Tensor, ...]) -> Tensor:
        h = functional.linear(x, weights[0], weights[1]).relu()
        h = functional.linear(h, weights[2], weights[3]).relu()
        return functional.cross_entropy(functional.linear(h, weights[4], weights[5]), labels.long())

    gradients, loss = torch.func.grad_and_value(mean_loss)(parameters)
    for parameter, gradient in zip(parameters, gradients, strict=True):
        parameter.sub_(gradient, alpha=0.0001)
    return cast(Tensor, loss)


def onehot(x: Tensor, y: Tensor, indices: Tensor) -> Tensor:
    return functional.one_hot(indices.reshape(-1).long(), 512).float() * x + y


def per_sample_grad(x: Tensor, target: Tensor, w: Tensor) -> Tensor:
    def loss(w: Tensor, x: Tensor, target: Tensor) -> Tensor:
        return (torch.tanh(w @ x) - target).square().sum()

    each = torch.vmap(torch.func.grad(loss), in_dims=(None, 0, 0))(w, x, target)
    return torch.renorm(each, 2, 0, 1.0).mean(0)


def renorm(x: Tensor) -> Tensor:
    return torch.renorm(x, 2, 0, 10.0)


def renorm_vmap(x: Tensor) -> Tensor:
    # Under vmap, PyTorch would loop over the slices. This is what the two maps come to.
    return torch.renorm(x.reshape(-1, x.shape[-1]), 1, 0, 10.0).reshape(x.shape)


def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


TWINS: dict[str, Callable[..., Tensor]] = {
    "adam": adam,
    "dispatch": dispatch,
    "gelu": gelu,
    "layernorm": layernorm,
    "mlp_step": mlp_step,
    "onehot": onehot,
    "per_sample_grad": per_sample_grad,
    "renorm": renorm,
    "renorm_vmap": renorm_vmap,
    "softmax": softmax,
}


def finished(result: Tensor) -> Tensor:
    if result.is_cuda:
        torch.cuda.synchronize()
    return result


def make_step(
    name: str, device: str = "cpu", multiplier: int = 1, compile_mode: str | None = None
) -> Callable[[], list[Tensor]]:
    """One step that waits for the device: eager, or in one of torch.compile's modes."""
    tensors = [torch.from_numpy(array).to(device) for array in make_tensors(name, multiplier)]
    twin = TWINS[name]
    if compile_mode is not None:
        torch.compiler.reset()
        twin = torch.compile(twin, mode=compile_mode, dynamic=False)
        for tensor in tensors:
            # Otherwise each replay of a CUDA graph starts by copying its inputs.
            torch._dynamo.mark_static_address(tensor)
    parameters = tensors[len(tensors) - len(parameter_names(name)) :]
    return lambda: [finished(twin(*tensors)), *parameters]


def make_copy(total_bytes: int, device: str) -> Callable[[], Tensor]:
    """A plain copy that reads half of these bytes and writes the other half."""
    source = torch.ones(total_bytes // 8, device=device)
    target = torch.empty_like(source)
    return lambda: finished(target.copy_(source))
