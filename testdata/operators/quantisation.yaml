# Written by scripts/expected/write_operators.py: change that, not this.
doc: The quantisation operators, against NumPy and PyTorch.
tests:
  - name: "int8: halves go to even, and the ends saturate"
    rtol: 0
    atol: 0
    model:
      inputs:
        x: {dtype: float32, shape: [2, 4], value: [0.25, 0.75, -1.25, 1000000.0, -1000000.0, .inf, 3.0, -0.1]}
        scales: {dtype: float32, value: [0.5, 0.25]}
        zeros: {dtype: int8, value: [3, 100]}
        blocks: {dtype: float32, shape: [2, 2], value: [1.0, 0.875, 1.875, 1.875]}
      outputs:
        Quantize_1: Quantize(x, 0.5, zeros[0])
        Dequantize_2: Dequantize(Quantize(x, 0.5, zeros[0]), 0.5, zeros[0])
        Quantize_3: Quantize(x, scales, zeros, 0)
        Dequantize_4: Dequantize(Quantize(x, scales, zeros, 0), scales, zeros, 0)
        Quantize_5: Quantize(x, blocks, zeros[1], block_size=3)
        Dequantize_6: Dequantize(Quantize(x, blocks, zeros[1], block_size=3), blocks, zeros[1], block_size=3)
    expect:
      Quantize_1: {dtype: int8, shape: [2, 4], value: [3, 5, 1, 127, -128, 127, 9, 3]}
      Dequantize_2: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 62.0, -65.5, 62.0, 3.0, 0.0]}
      Quantize_3: {dtype: int8, shape: [2, 4], value: [3, 5, 1, 127, -128, 127, 112, 100]}
      Dequantize_4: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 62.0, -57.0, 6.75, 3.0, 0.0]}
      Quantize_5: {dtype: int8, shape: [2, 4], value: [100, 101, 99, 127, -128, 127, 102, 100]}
      Dequantize_6: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 23.625, -427.5, 50.625, 3.75, 0.0]}
  - name: "uint8: halves go to even, and the ends saturate"
    rtol: 0
    atol: 0
    model:
      inputs:
        x: {dtype: float32, shape: [2, 4], value: [0.25, 0.75, -1.25, 1000000.0, -1000000.0, .inf, 3.0, -0.1]}
        scales: {dtype: float32, value: [0.5, 0.25]}
        zeros: {dtype: uint8, value: [3, 100]}
        blocks: {dtype: float32, shape: [2, 2], value: [1.0, 0.875, 1.875, 1.875]}
      outputs:
        Quantize_1: Quantize(x, 0.5, zeros[0])
        Dequantize_2: Dequantize(Quantize(x, 0.5, zeros[0]), 0.5, zeros[0])
        Quantize_3: Quantize(x, scales, zeros, 0)
        Dequantize_4: Dequantize(Quantize(x, scales, zeros, 0), scales, zeros, 0)
        Quantize_5: Quantize(x, blocks, zeros[1], block_size=3)
        Dequantize_6: Dequantize(Quantize(x, blocks, zeros[1], block_size=3), blocks, zeros[1], block_size=3)
    expect:
      Quantize_1: {dtype: uint8, shape: [2, 4], value: [3, 5, 1, 255, 0, 255, 9, 3]}
      Dequantize_2: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 126.0, -1.5, 126.0, 3.0, 0.0]}
      Quantize_3: {dtype: uint8, shape: [2, 4], value: [3, 5, 1, 255, 0, 255, 112, 100]}
      Dequantize_4: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 126.0, -25.0, 38.75, 3.0, 0.0]}
      Quantize_5: {dtype: uint8, shape: [2, 4], value: [100, 101, 99, 255, 0, 255, 102, 100]}
      Dequantize_6: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 135.625, -187.5, 290.625, 3.75, 0.0]}
  - name: "int16: halves go to even, and the ends saturate"
    rtol: 0
    atol: 0
    model:
      inputs:
        x: {dtype: float32, shape: [2, 4], value: [0.25, 0.75, -1.25, 1000000.0, -1000000.0, .inf, 3.0, -0.1]}
        scales: {dtype: float32, value: [0.5, 0.25]}
        zeros: {dtype: int16, value: [3, 100]}
        blocks: {dtype: float32, shape: [2, 2], value: [1.0, 0.875, 1.875, 1.875]}
      outputs:
        Quantize_1: Quantize(x, 0.5, zeros[0])
        Dequantize_2: Dequantize(Quantize(x, 0.5, zeros[0]), 0.5, zeros[0])
        Quantize_3: Quantize(x, scales, zeros, 0)
        Dequantize_4: Dequantize(Quantize(x, scales, zeros, 0), scales, zeros, 0)
        Quantize_5: Quantize(x, blocks, zeros[1], block_size=3)
        Dequantize_6: Dequantize(Quantize(x, blocks, zeros[1], block_size=3), blocks, zeros[1], block_size=3)
    expect:
      Quantize_1: {dtype: int16, shape: [2, 4], value: [3, 5, 1, 32767, -32768, 32767, 9, 3]}
      Dequantize_2: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 16382.0, -16385.5, 16382.0, 3.0, 0.0]}
      Quantize_3: {dtype: int16, shape: [2, 4], value: [3, 5, 1, 32767, -32768, 32767, 112, 100]}
      Dequantize_4: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 16382.0, -8217.0, 8166.75, 3.0, 0.0]}
      Quantize_5: {dtype: int16, shape: [2, 4], value: [100, 101, 99, 32767, -32768, 32767, 102, 100]}
      Dequantize_6: {dtype: float32, shape: [2, 4], value: [0.0, 1.0, -1.0, 28583.625, -61627.5, 61250.625, 3.75, 0.0]}
  - name: "refuses Quantize(Ones(2), 1.0, 0.5)"
    error: "must be integers"
    model:
      outputs:
        Quantize_1: Quantize(Ones(2), 1.0, 0.5)
  - name: "refuses Dequantize(Ones((2, 3), int8), [1.0, 2.0])"
    error: "does not broadcast"
    model:
      outputs:
        Dequantize_1: Dequantize(Ones((2, 3), int8), [1.0, 2.0])
