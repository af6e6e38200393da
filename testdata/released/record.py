"""Writes this folder's files with the graphrun on the PATH, which must be a release.

The files here are from commit 3ff3848. Do not write them again to make a test pass: they stand for
the files and scripts that users already have.
"""

import shutil

from interface import CALLS, HERE, TRAIN, facts, shell

DATA = "-i x=normal -i 'label=randint(0, 3)' --dim N=12 -o data.npz"

STEPS = (
    f"(sed -n /^inputs/,/label/p model.yaml; echo 'outputs: [x, label]') | graphrun run - {DATA}",
    "sed /^weights:/d model.yaml | graphrun run - -i data.npz --save-params weights.safetensors",
    "graphrun convert weights.safetensors -o weights.npz",
    "graphrun convert weights.safetensors -o weights.json",
    "graphrun convert ../onnx/tagger_opset_14/model.onnx -o converted/tagger.yaml",
    "graphrun convert ../onnx/resnet_opset_11/model.onnx -o converted/resnet.json",
    "graphrun test model.yaml suite.yaml --update",
    f"{TRAIN} -o trained.safetensors --epochs 2",
    f"{TRAIN} -o resumed.safetensors --epochs 3 && rm resumed.safetensors.state",
)


def main() -> None:
    for folder in ("converted", "goldens"):
        shutil.rmtree(HERE / folder, ignore_errors=True)
        (HERE / folder).mkdir()
    for step in STEPS:
        done = shell(step, HERE)
        if done.returncode != 0:
            raise SystemExit(f"{step}\n{done.stdout}{done.stderr}")
    found = facts()
    for name, (code, command) in CALLS.items():
        if f"exit {code} {name}" not in found:
            raise SystemExit(f"this did not exit with {code}: {command}")
    (HERE / "interface.txt").write_text("\n".join(found) + "\n")


if __name__ == "__main__":
    main()
