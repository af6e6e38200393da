"""Lists what scripts may rely on in the graphrun on the PATH, as one fact a line.

A later program is compatible if its facts include those of the released one.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Only a hang takes this long.
PATIENCE = 300

MODEL = "model.yaml -i data.npz"
TRAIN = f"graphrun train {MODEL} --batch-size 4 --lr 0.05 --validate 0.25"
AS_RELEASED = "graphrun diff resumed.safetensors trained.safetensors --atol 1e-3"
DIFFERING = "weights.npz resumed.safetensors"

# Each has the exit code that the manual promises.
CALLS = {
    "version": (0, "graphrun --version"),
    "manual": (0, "graphrun --man && graphrun --completion bash && graphrun --completion zsh"),
    "goldens": (0, "graphrun test ."),
    "resuming": (0, f"{TRAIN} -o trained.safetensors --epochs 3 --resume && {AS_RELEASED}"),
    "converting": (0, "graphrun convert weights.npz -o w.yaml && graphrun diff w.yaml weights.npz"),
    "checking": (0, "graphrun check model.yaml && graphrun show model.yaml"),
    "failed test": (1, "echo 0 >goldens/lone.csv; graphrun test suite.yaml"),
    "difference": (1, f"graphrun diff {DIFFERING}"),
    "unknown command": (2, "graphrun fly"),
    "unknown option": (2, f"graphrun run {MODEL} --fly"),
    "missing file": (2, "graphrun run missing.yaml"),
    "missing input": (2, "graphrun run model.yaml"),
    "no test case": (2, "graphrun test . -k 'no such case'"),
    "missing device": (3, f"graphrun run {MODEL} --device cuda:99"),
    "unwritable path": (3, f"graphrun run {MODEL} -o missing/y.npz"),
    "out of memory": (3, "graphrun run model.yaml --random-inputs --dim N=999999 --max-memory 1M"),
    "Ctrl-C": (130, "mkfifo pipe; graphrun run pipe & exec 3>pipe; kill -INT $!; wait $!"),
    "closed pipe": (
        141,
        "set -o pipefail; graphrun run model.yaml --random-inputs --dim N=99999 --json | head -c 1",
    ),
}

JSON_REPORTS = {
    "run": f"graphrun run {MODEL} --output loss --json --stats",
    "test": "echo 0 >goldens/lone.csv; graphrun test suite.yaml -k csv --json",
    "compare": f"graphrun compare {MODEL} --config weights=resumed.safetensors --jsonl",
    "diff": f"graphrun diff {DIFFERING} --jsonl",
    "bench": f"graphrun bench {MODEL} --runs 2 --warmup 1 --profile --json",
    "train": f"{TRAIN} -o new.safetensors --jsonl",
    "ops": "graphrun ops --json",
    "devices": "graphrun devices --json",
}

CSV_REPORTS = {
    "compare": f"graphrun compare {MODEL} --csv",
    "diff": f"graphrun diff {DIFFERING} --csv",
}


def shell(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=os.environ | {"NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def in_copy(command: str) -> subprocess.CompletedProcess[str]:
    """Runs the command in a copy of this folder, which it may change."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        return shell(command, Path(folder))


def flag_facts() -> Iterator[str]:
    commands = in_copy("graphrun --help").stdout.split("Commands:")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        yield f"command {command}"
        help_text = in_copy(f"graphrun {command} --help").stdout
        for names, value in re.findall(r"^  (-\S+)( \S)?", help_text, re.MULTILINE):
            for name in names.split(","):
                yield f"flag {command} {name}{' VALUE' if value else ''}"


def exit_facts() -> Iterator[str]:
    for name, (_, command) in CALLS.items():
        yield f"exit {in_copy(command).returncode} {name}"


def key_facts(path: str, value: object) -> Iterator[str]:
    """With each key's place, since new ones must come last, and its type where it has a value."""
    if isinstance(value, dict):
        for place, (key, member) in enumerate(value.items()):
            yield f"key {path}.{key} {place}"
            yield from key_facts(f"{path}.{key}", member)
    elif isinstance(value, list):
        for item in value:
            yield from key_facts(f"{path}[]", item)
    elif value is not None:
        kind = {bool: "bool", str: "text"}.get(type(value), "number")
        yield f"type {path} {kind}"


def report_facts() -> Iterator[str]:
    for name, command in JSON_REPORTS.items():
        for line in in_copy(command).stdout.splitlines():
            yield from key_facts(name, json.loads(line))
    for name, command in CSV_REPORTS.items():
        header = in_copy(command).stdout.split("\n")[0]
        for place, column in enumerate(header.split(",")):
            yield f"column {name} {column} {place}"


def operator_facts() -> Iterator[str]:
    """Each beginning of a signature that holds all its required parameters would still work."""
    for operator in json.loads(in_copy("graphrun ops --json").stdout)["operators"]:
        name, _, listed = operator["signature"].removesuffix(")").partition("(")
        parameters = listed.split(", ")
        for count in range(len(parameters), -1, -1):
            yield f"operator {name}({', '.join(parameters[:count])})"
            if "=" not in parameters[count - 1]:
                break


def schema_facts() -> Iterator[str]:
    def words(schema: object) -> Iterator[str]:
        if isinstance(schema, dict):
            yield from schema.get("properties", {})
            schema = list(schema.values())
        if isinstance(schema, list):
            for part in schema:
                yield from words(part)

    for word in words(json.loads(in_copy("graphrun schema").stdout)):
        yield f"model key {word}"


def facts() -> list[str]:
    sources = (flag_facts, exit_facts, report_facts, operator_facts, schema_facts)
    return list(dict.fromkeys(fact for source in sources for fact in source()))
