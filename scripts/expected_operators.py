"""Writes testdata/operators/: a suite for each family, with values from NumPy and PyTorch.

Run it as `python3 scripts/expected_operators.py`, with both installed, and commit the result.
"""

from pathlib import Path

import numpy as np

from expected import arranging, binary, indexing, layers, products, reductions, state, unary
from expected.suite import suite_text

FAMILIES = {
    "unary": unary.unary,
    "activation": unary.activation,
    "binary": binary.binary,
    "choice": binary.choice,
    "reduction": reductions.reduction,
    "order": reductions.order,
    "shape": arranging.shape,
    "index": indexing.index,
    "creation": arranging.creation,
    "random": state.random,
    "linear": products.linear,
    "image": products.image,
    "normalisation": layers.normalisation,
    "attention": layers.attention,
    "loss": layers.loss,
    "effect": state.effect,
    "queue": state.queue,
}


def main() -> None:
    folder = Path(__file__).resolve().parent.parent / "testdata" / "operators"
    # Overflow, NaN and division by zero are what many of the cases are about.
    with np.errstate(all="ignore"):
        for family, cases in FAMILIES.items():
            (folder / f"{family}.yaml").write_text(suite_text(family, cases()))


if __name__ == "__main__":
    main()
