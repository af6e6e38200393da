import numpy as np

from expected.suite import Case, Cases, refusals
from expected.values import INF, extremes, noise


def quantisation() -> Cases:
    for dtype in ("int8", "uint8", "int16"):
        case = Case(f"{dtype}: halves go to even, and the ends saturate", exact=True)
        x = case.input("x", [[0.25, 0.75, -1.25, 1e6], [-1e6, INF, 3, -0.1]])
        scales = case.input("scales", [0.5, 0.25])
        zeros = case.input("zeros", [3, 100], dtype)
        blocks = case.input("blocks", np.abs(noise(2, 2)) + 0.5)
        for arguments, scale, zero in (
            ("0.5, zeros[0]", 0.5, zeros[0]),
            ("scales, zeros, 0", scales[:, None], zeros[:, None]),
            ("blocks, zeros[1], block_size=3", blocks.repeat(3, 1)[:, :4], zeros[1]),
        ):
            steps = np.clip(np.round(x / scale) + zero, *extremes(dtype))
            call = f"Quantize(x, {arguments})"
            case.expect(call, steps.astype(dtype))
            case.expect(f"Dequantize({call}, {arguments})", (steps - zero) * scale)
        yield case
    yield from refusals(
        {
            "Quantize(Ones(2), 1.0, 0.5)": "must be integers",
            "Dequantize(Ones((2, 3), int8), [1.0, 2.0])": "does not broadcast",
        }
    )
