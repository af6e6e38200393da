"""Cases that join the families of the elementwise, cumulative, padding and scattering operators."""

import numpy as np
import torch
from torch.nn import functional

from expected.suite import Case, Cases, refusals
from expected.values import FLOATS, INF, INTEGERS, NAN, by_torch, extremes, gradient, noise


def inverse_hyperbolic() -> Cases:
    for dtype in FLOATS:
        case = Case(f"{dtype}: inverse hyperbolic functions", dtype).with_unscaled_atol()
        x = case.input("x", [0, 1e-3, -0.5, 1, -1, 1.5, -300, 6e4, 1e30, -INF, INF, NAN])
        case.expect("Asinh(x)", np.arcsinh(x))
        case.expect("Acosh(x)", np.arccosh(x))
        case.expect("Atanh(x)", np.arctanh(x))
        case.expect("grad(Asinh)(x[:8])", by_torch(gradient(torch.asinh), x[:8]))
        yield case


def shifts() -> Cases:
    for dtype in INTEGERS:
        case = Case(f"{dtype}: shifts", dtype)
        low, high = extremes(dtype)
        x = case.input("x", [[low], [high], [5]])
        counts = case.input("counts", [0, 1, 7, 63, 64, 100])
        case.expect("LeftShift(x, counts)", np.left_shift(x, counts))
        case.expect("RightShift(x, counts)", np.right_shift(x, counts))
        yield case
    yield from refusals({"LeftShift(Ones(2), 1)": "integers"})


def running_products() -> Cases:
    case = Case("CumProd")
    x = case.input("x", [[2, -1, 0.5, 3, 4], [1.5, 0, 2, 2, -3]])
    case.expect("CumProd(x, 1)", np.cumprod(x, 1))
    later = np.cumprod(x[:, :0:-1], 1)[:, ::-1]
    case.expect("CumProd(x, -1, true, true)", np.pad(later, [(0, 0), (0, 1)], constant_values=1))
    case.expect("grad(CumProd)(x, 1)", by_torch(gradient(torch.cumprod), x, 1))
    yield case


def padding_modes() -> Cases:
    case = Case("Pad with elements of x")
    x = case.input("x", noise(1, 3))
    for mode in ("reflect", "edge", "wrap"):
        case.expect(f"Pad(x, [[1, 0], [5, 4]], mode='{mode}')", np.pad(x, [(1, 0), (5, 4)], mode))
    case.expect(
        "Pad(x, [[0, 0], [-1, 1]], mode='wrap')", np.pad(x[:, 1:], [(0, 0), (0, 1)], "wrap")
    )
    yield case
    yield from refusals({"Pad(Ones(0), [[1, 1]], mode='edge')": "is empty"})


def scattered_elements() -> Cases:
    for dtype in ("float32", "int32"):
        case = Case(f"{dtype}: TensorScatterElements", dtype)
        x = case.input("x", noise(3, 4) * 8)
        updates = case.input("updates", noise(2, 3, seed=1) * 8)
        index = case.input("index", [[1, 1, 3], [-1, 0, 3]], "int64") % 4
        call = "TensorScatterElements(x, index, updates, 1"
        case.expect(f"{call})", by_torch(torch.scatter, x, 1, index, updates))
        for ours, theirs in {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}.items():
            want = by_torch(torch.scatter_reduce, x, 1, index, updates, theirs)
            case.expect(f"{call}, '{ours}')", want)
        yield case
    yield from refusals({"TensorScatterElements(Ones(2), [2], [1.0])": "out of range"})


def group_norms() -> Cases:
    case = Case("GroupNorm and InstanceNorm")
    x = case.input("x", noise(2, 4, 3))
    gamma = case.input("gamma", noise(4))
    want = by_torch(functional.group_norm, x, 2, gamma, -gamma, 0.5)
    case.expect("GroupNorm(x, 2, gamma, -gamma, 0.5)", want)
    case.expect("InstanceNorm(x)", by_torch(functional.instance_norm, x))
    yield case
    yield from refusals({"GroupNorm(Ones((1, 4)), 3)": "3 groups"})
