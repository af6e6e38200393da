"""GPT-2's two rows, for any peer that can run one forward pass with a past."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from peers.rows import FURTHER_TOKENS, PROMPT, Row
from peers.worker import Step

# From ids, positions and a mask in NumPy, and the peer's own past, to the logits and the new past.
Forward = Callable[[Any, Any, Any, Sequence[Any]], Sequence[Any]]


def gpt2_step(row: Row, forward: Forward, from_numpy: Callable[[Any], Any]) -> Step:
    ids = row.tensors()["ids"][None]
    causal = np.triu(np.full((1, 1, PROMPT, PROMPT), -np.inf, np.float32), 1)
    no_past = [from_numpy(np.zeros((1, 12, 0, 64), np.float32)) for _ in range(24)]

    def read_prompt() -> Sequence[Any]:
        return forward(ids, np.arange(PROMPT)[None], causal, no_past)

    if row.name == "gpt2_prompt":
        return lambda: read_prompt()[:1]
    first_logits, *prompt_past = read_prompt()

    def write_further() -> Sequence[Any]:
        tokens, past = [int(first_logits.argmax())], prompt_past
        for position in range(PROMPT, PROMPT + FURTHER_TOKENS):
            mask = np.zeros((1, 1, 1, position + 1), np.float32)
            logits, *past = forward(np.array([tokens[-1:]]), np.array([[position]]), mask, past)
            tokens.append(int(logits.argmax()))
        return [tokens]

    return write_further
