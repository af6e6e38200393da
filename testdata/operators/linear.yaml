# Written by scripts/expected/write_operators.py: change that, not this.
doc: The linear operators, against NumPy and PyTorch.
tests:
  - name: "float16: zero times infinity, and one rounding"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float16, shape: [3, 4], value: [2048.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, .nan, 0.0, 0.0, 0.0]}
        b: {dtype: float16, shape: [4, 2], value: [1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.0, .inf]}
      outputs:
        MatMul_1: MatMul(a, b)
        Dense_2: Dense(a, b.T, b[2])
    expect:
      MatMul_1: {dtype: float16, shape: [3, 2], value: [2050.0, .nan, 1.0, .nan, .nan, .nan]}
      Dense_2: {dtype: float16, shape: [3, 2], value: [2052.0, .nan, 2.0, .nan, .nan, .nan]}
  - name: "bfloat16: zero times infinity, and one rounding"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: bfloat16, shape: [3, 4], value: [2050.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, .nan, 0.0, 0.0, 0.0]}
        b: {dtype: bfloat16, shape: [4, 2], value: [1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.0, .inf]}
      outputs:
        MatMul_1: MatMul(a, b)
        Dense_2: Dense(a, b.T, b[2])
    expect:
      MatMul_1: {dtype: bfloat16, shape: [3, 2], value: [2050.0, .nan, 1.0, .nan, .nan, .nan]}
      Dense_2: {dtype: bfloat16, shape: [3, 2], value: [2050.0, .nan, 2.0, .nan, .nan, .nan]}
  - name: "float32: zero times infinity, and one rounding"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [3, 4], value: [2048.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, .nan, 0.0, 0.0, 0.0]}
        b: {dtype: float32, shape: [4, 2], value: [1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.0, .inf]}
      outputs:
        MatMul_1: MatMul(a, b)
        Dense_2: Dense(a, b.T, b[2])
    expect:
      MatMul_1: {dtype: float32, shape: [3, 2], value: [2050.0, .nan, 1.0, .nan, .nan, .nan]}
      Dense_2: {dtype: float32, shape: [3, 2], value: [2051.0, .nan, 2.0, .nan, .nan, .nan]}
  - name: "float64: zero times infinity, and one rounding"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float64, shape: [3, 4], value: [2048.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, .nan, 0.0, 0.0, 0.0]}
        b: {dtype: float64, shape: [4, 2], value: [1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.0, .inf]}
      outputs:
        MatMul_1: MatMul(a, b)
        Dense_2: Dense(a, b.T, b[2])
    expect:
      MatMul_1: {dtype: float64, shape: [3, 2], value: [2050.0, .nan, 1.0, .nan, .nan, .nan]}
      Dense_2: {dtype: float64, shape: [3, 2], value: [2051.0, .nan, 2.0, .nan, .nan, .nan]}
  - name: "int8 products wrap"
    model:
      inputs:
        a: {dtype: int8, shape: [2, 2], value: [127, 3, -127, 42]}
      outputs:
        y_1: a @ a
    expect:
      y_1: {dtype: int8, shape: [2, 2], value: [-124, -5, 41, 103]}
  - name: "int32 products wrap"
    model:
      inputs:
        a: {dtype: int32, shape: [2, 2], value: [2147483647, 3, -2147483647, 715827882]}
      outputs:
        y_1: a @ a
    expect:
      y_1: {dtype: int32, shape: [2, 2], value: [-2147483644, -5, 715827881, 1670265063]}
  - name: "int64 products wrap"
    model:
      inputs:
        a: {dtype: int64, shape: [2, 2], value: [9223372036854775807, 3, -9223372036854775807, 3074457345618258602]}
      outputs:
        y_1: a @ a
    expect:
      y_1: {dtype: int64, shape: [2, 2], value: [-9223372036854775804, -5, 3074457345618258601, -5124095576030431001]}
  - name: "uint64 products wrap"
    model:
      inputs:
        a: {dtype: uint64, shape: [2, 2], value: [18446744073709551615, 3, 1, 6148914691236517205]}
      outputs:
        y_1: a @ a
    expect:
      y_1: {dtype: uint64, shape: [2, 2], value: [4, 18446744073709551612, 6148914691236517204, 10248191152060862012]}
  - name: "vectors, batches, empty and rank 8"
    rtol: 0
    atol: 0
    model:
      inputs:
        a0: {dtype: float32, value: [0.625, 1.25, -1.75]}
        b0: {dtype: float32, value: [0.875, -1.5, 1.625]}
        a1: {dtype: float32, value: [0.625, 1.25, -1.75]}
        b1: {dtype: float32, shape: [2, 3, 2], value: [-0.375, 1.5, -0.25, -0.25, 0.5, -1.625, 0.125, -1.0, 0.375, 1.625, -1.125, 0.375]}
        a2: {dtype: float32, shape: [2, 2, 3], value: [-1.25, 1.875, 1.5, -0.5, 2.0, 1.125, -0.25, -1.375, -0.5, -1.5, 0.125, -1.5]}
        b2: {dtype: float32, value: [0.875, -1.5, 1.625]}
        a3: {dtype: float32, shape: [2, 1, 2, 3], value: [-0.875, 0.5, -1.0, 1.5, -0.25, 0.875, -0.25, 1.875, -0.875, -1.0, -0.75, 0.375]}
        b3: {dtype: float32, shape: [3, 3, 1], value: [1.125, 1.0, 1.625, -1.5, -2.0, 0.125, 0.25, -0.25, 1.125]}
        a4: {dtype: float32, shape: [2, 1], value: [-0.25, -0.625]}
        b4: {dtype: float32, shape: [1, 3], value: [1.0, 0.875, 1.625]}
        a5: {dtype: float32, shape: [2, 0], value: []}
        b5: {dtype: float32, shape: [0, 3], value: []}
        a6: {dtype: float32, shape: [0, 2, 3], value: []}
        b6: {dtype: float32, shape: [3, 2], value: [-1.25, -0.875, 1.875, -2.0, -0.75, -1.875]}
        a7: {dtype: float32, shape: [2, 1, 2, 1, 1, 3, 1, 2], value: [0.75, 0.125, -0.625, 0.75, 0.5, 0.75, 0.5, 0.75, -1.5, 1.25, 1.75, 1.0, -2.0, -1.25, -0.375, -2.0, 1.25, -0.125, -0.75, 1.75, 0.5, -1.125, 1.375, -0.875]}
        b7: {dtype: float32, shape: [2, 2], value: [-1.875, -1.375, -0.5, -1.25]}
      outputs:
        MatMul_1: MatMul(a0, b0)
        MatMul_2: MatMul(a1, b1)
        MatMul_3: MatMul(a2, b2)
        MatMul_4: MatMul(a3, b3)
        MatMul_5: MatMul(a4, b4)
        MatMul_6: MatMul(a5, b5)
        MatMul_7: MatMul(a6, b6)
        MatMul_8: MatMul(a7, b7)
    expect:
      MatMul_1: {dtype: float32, shape: [], value: [-4.171875]}
      MatMul_2: {dtype: float32, shape: [2, 2], value: [-1.421875, 3.46875, 2.515625, 0.75]}
      MatMul_3: {dtype: float32, shape: [2, 2], value: [-1.46875, -1.609375, 1.03125, -3.9375]}
      MatMul_4: {dtype: float32, shape: [2, 3, 2, 1], value: [-2.109375, 2.859375, 0.1875, -1.640625, -1.46875, 1.421875, 0.171875, -1.265625, -3.484375, 3.046875, -1.515625, 0.359375]}
      MatMul_5: {dtype: float32, shape: [2, 3], value: [-0.25, -0.21875, -0.40625, -0.625, -0.546875, -1.015625]}
      MatMul_6: {dtype: float32, shape: [2, 3], value: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]}
      MatMul_7: {dtype: float32, shape: [0, 2, 2], value: []}
      MatMul_8: {dtype: float32, shape: [2, 1, 2, 1, 1, 3, 1, 2], value: [-1.46875, -1.1875, 0.796875, -0.078125, -1.3125, -1.625, -1.3125, -1.625, 2.1875, 0.5, -3.78125, -3.65625, 4.375, 4.3125, 1.703125, 3.015625, -2.28125, -1.5625, 0.53125, -1.15625, -0.375, 0.71875, -2.140625, -0.796875]}
  - name: "transposes and biases"
    rtol: 0
    atol: 0
    model:
      inputs:
        x: {dtype: float32, shape: [2, 3, 2], value: [-1.125, 2.0, -0.875, 0.375, 0.625, -0.5, 1.5, -1.125, -0.125, 1.625, -0.375, 0.375]}
        w: {dtype: float32, shape: [3, 2], value: [-1.0, 1.5, -0.875, 2.0, -0.75, -1.0]}
        bias: {dtype: float32, value: [0.625, 1.25, -1.75]}
      outputs:
        MatMul_1: MatMul(x, w, transpose_a=true)
        BatchMatMul_2: BatchMatMul(x, x, transpose_b=true)
        Dense_3: Dense(x, w, bias)
        Dense_4: Dense(w[0], w)
        BiasAdd_5: BiasAdd(x, bias)
    expect:
      MatMul_1: {dtype: float32, shape: [2, 2, 2], value: [1.421875, -4.0625, -1.953125, 4.25, -1.109375, 2.375, -0.578125, 1.1875]}
      BatchMatMul_2: {dtype: float32, shape: [2, 3, 3], value: [5.265625, 1.734375, -1.703125, 1.734375, 0.90625, -0.734375, -1.703125, -0.734375, 0.640625, 3.515625, -2.015625, -0.984375, -2.015625, 2.65625, 0.65625, -0.984375, 0.65625, 0.28125]}
      Dense_3: {dtype: float32, shape: [2, 3, 3], value: [4.75, 6.234375, -2.90625, 2.0625, 2.765625, -1.46875, -0.75, -0.296875, -1.71875, -2.5625, -2.3125, -1.75, 3.1875, 4.609375, -3.28125, 1.5625, 2.328125, -1.84375]}
      Dense_4: {dtype: float32, value: [3.25, 3.875, -0.75]}
      BiasAdd_5: {dtype: float32, shape: [2, 3, 2], value: [-0.5, 2.625, 0.375, 1.625, -1.125, -2.25, 2.125, -0.5, 1.125, 2.875, -2.125, -1.375]}
  - name: "Einsum bij,bjk->bik"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [2, 2, 3], value: [-1.125, 1.0, -1.5, -0.75, 0.0, 1.875, 1.5, 2.0, 0.25, 0.125, 1.5, 0.0]}
        b: {dtype: float32, shape: [2, 3, 2], value: [0.875, 1.375, 1.25, -1.875, 1.125, -1.375, -0.5, -1.125, 0.25, -1.625, 1.875, -1.0]}
      outputs:
        Einsum_1: Einsum('bij,bjk->bik', [a, b])
    expect:
      Einsum_1: {dtype: float32, shape: [2, 2, 2], value: [-1.421875, -1.359375, 1.453125, -3.609375, 0.21875, -5.1875, 0.3125, -2.578125]}
  - name: "Einsum ji,jk"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [3, 2], value: [0.25, -0.875, 1.75, 1.75, -0.625, -0.875]}
        b: {dtype: float32, shape: [3, 2], value: [-1.875, 1.75, 0.75, 0.25, -1.5, 0.875]}
      outputs:
        Einsum_1: Einsum('ji,jk', [a, b])
    expect:
      Einsum_1: {dtype: float32, shape: [2, 2], value: [1.78125, 0.328125, 4.265625, -1.859375]}
  - name: "Einsum ii->i"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [3, 3], value: [-1.875, 0.875, -0.125, 1.875, 1.875, 0.5, 0.375, -0.75, -1.375]}
      outputs:
        Einsum_1: Einsum('ii->i', [a])
    expect:
      Einsum_1: {dtype: float32, value: [-1.875, 1.875, -1.375]}
  - name: "Einsum ii"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [3, 3], value: [-1.875, 0.875, -0.125, 1.875, 1.875, 0.5, 0.375, -0.75, -1.375]}
      outputs:
        Einsum_1: Einsum('ii', [a])
    expect:
      Einsum_1: {dtype: float32, shape: [], value: [-1.375]}
  - name: "Einsum ...ij,...j->...i"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [2, 1, 2, 3], value: [1.5, -2.0, 0.875, -1.75, 0.5, -0.625, -1.125, 1.375, 0.125, 1.75, -1.5, -0.25]}
        b: {dtype: float32, shape: [2, 3], value: [-1.375, 1.0, -1.25, 0.0, 1.875, 0.625]}
      outputs:
        Einsum_1: Einsum('...ij,...j->...i', [a, b])
    expect:
      Einsum_1: {dtype: float32, shape: [2, 2, 2], value: [-5.15625, 3.6875, -3.203125, 0.546875, 2.765625, -3.59375, 2.65625, -2.96875]}
  - name: "Einsum i,ij,j->"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, value: [-1.75, -2.0]}
        b: {dtype: float32, shape: [2, 3], value: [-1.375, 1.0, -1.25, 0.0, 1.875, 0.625]}
        c: {dtype: float32, value: [0.875, -1.875, 0.375]}
      outputs:
        Einsum_1: Einsum('i,ij,j->', [a, b, c])
    expect:
      Einsum_1: {dtype: float32, shape: [], value: [12.769531]}
  - name: "Einsum i,j->ji"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, value: [-1.75, -2.0]}
        b: {dtype: float32, value: [2.0, 1.375, 1.375]}
      outputs:
        Einsum_1: Einsum('i,j->ji', [a, b])
    expect:
      Einsum_1: {dtype: float32, shape: [3, 2], value: [-3.5, -4.0, -2.40625, -2.75, -2.40625, -2.75]}
  - name: "Einsum ij,jk->ik"
    rtol: 0
    atol: 0
    model:
      inputs:
        a: {dtype: float32, shape: [2, 0], value: []}
        b: {dtype: float32, shape: [0, 3], value: []}
      outputs:
        Einsum_1: Einsum('ij,jk->ik', [a, b])
    expect:
      Einsum_1: {dtype: float32, shape: [2, 3], value: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]}
  - name: "refuses Ones((8, 4)) @ Ones((3, 2))"
    error: "inner sizes differ"
    model:
      outputs:
        Ones_1: Ones((8, 4)) @ Ones((3, 2))
  - name: "refuses Ones((2, 1, 3)) @ Ones((3, 3, 2))"
    error: "float32[2, 1, 3]"
    model:
      outputs:
        Ones_1: Ones((2, 1, 3)) @ Ones((3, 3, 2))
  - name: "refuses MatMul(Ones(()), Ones(1))"
    error: "rank 1"
    model:
      outputs:
        MatMul_1: MatMul(Ones(()), Ones(1))
  - name: "refuses Dense(Ones((2, 3)), Ones((3, 2)))"
    error: "[out, 3]"
    model:
      outputs:
        Dense_1: Dense(Ones((2, 3)), Ones((3, 2)))
  - name: "refuses BiasAdd(Ones((2, 3)), Ones(2))"
    error: "'bias'"
    model:
      outputs:
        BiasAdd_1: BiasAdd(Ones((2, 3)), Ones(2))
  - name: "refuses Einsum('ij,jk', [Ones((2, 3)), Ones((2, 3))])"
    error: "'j' is both"
    model:
      outputs:
        Einsum_1: Einsum('ij,jk', [Ones((2, 3)), Ones((2, 3))])
  - name: "refuses Einsum('i->j', [Ones(2)])"
    error: "'j'"
    model:
      outputs:
        Einsum_1: Einsum('i->j', [Ones(2)])
  - name: "refuses Einsum('i,i', [Ones(2)])"
    error: "2 tensors"
    model:
      outputs:
        Einsum_1: Einsum('i,i', [Ones(2)])
  - name: "refuses Einsum('ii', [Ones((1, 3))])"
    error: "diagonal"
    model:
      outputs:
        Einsum_1: Einsum('ii', [Ones((1, 3))])
