"""Writes the files in this folder with NumPy, PyTorch and safetensors, for the readers' tests."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

HERE = Path(__file__).parent
GRID = np.arange(24).reshape(2, 3, 4)
INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
DTYPES = [*INTEGERS, "float16", "float32", "float64"]


def write_npy() -> None:
    np.save(HERE / "plain.npy", GRID.astype("<f4"))
    np.save(HERE / "fortran.npy", np.asfortranarray(GRID.astype("<i2")))
    np.save(HERE / "big_endian.npy", GRID.astype(">f8"))
    np.save(HERE / "scalar.npy", np.float64(2.5))
    np.save(HERE / "odd_bools.npy", np.array([0, 1, 2, 255], np.uint8).view(bool))
    np.save(HERE / "objects.npy", np.array([{}], dtype=object))
    np.save(HERE / "complex.npy", np.array([1j]))
    bfloat16 = torch.tensor([1.5, -2.0], dtype=torch.bfloat16)
    np.save(HERE / "bfloat16.npy", bfloat16.view(torch.int16).numpy().view("V2"))
    for major in (2, 3):
        with open(HERE / f"version{major}.npy", "wb") as file:
            np.lib.format.write_array(file, GRID.astype("<i4"), version=(major, 0))


def write_archives() -> None:
    np.savez(HERE / "stored.npz", grid=GRID, empty=np.zeros((0, 3), np.float32))
    np.savez_compressed(HERE / "deflated.npz", **{name: GRID.astype(name) for name in DTYPES})
    tensors = {
        "grid": torch.from_numpy(GRID).to(torch.bfloat16),
        "mask": torch.tensor([True, False, True]),
        "empty": torch.zeros(0, 3),
    }
    save_file(tensors, HERE / "mixed.safetensors", metadata={"format": "pt"})
    save_file({"a": torch.tensor([1.0, 2.0])}, HERE / "shard-1.safetensors")
    save_file({"b": torch.tensor(3)}, HERE / "shard-2.safetensors")
    index = {"metadata": {}, "weight_map": {"a": "shard-1.safetensors", "b": "shard-2.safetensors"}}
    (HERE / "shards.safetensors.index.json").write_text(json.dumps(index) + "\n")
    torch.save({"a": torch.ones(1)}, HERE / "pickled.pt")


if __name__ == "__main__":
    write_npy()
    write_archives()
