# Written by scripts/expected/write_operators.py: change that, not this.
doc: The loss operators, against NumPy and PyTorch.
tests:
  - name: "float16, with huge and infinite logits"
    atol: 0.001
    model:
      inputs:
        logits: {dtype: float16, shape: [4, 3], value: [1.0, 2.0, 3.0, 10000.0, -10000.0, 0.0, -.inf, 0.0, 1.0, 0.0, .nan, 1.0]}
        labels: {dtype: int32, value: [2, 1, 1, 0]}
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(logits, labels)
    expect:
      SoftmaxCrossEntropyWithLogits_1: {dtype: float16, value: [0.4077, 20000.0, 1.313, .nan]}
  - name: "bfloat16, with huge and infinite logits"
    atol: 0.01
    model:
      inputs:
        logits: {dtype: bfloat16, shape: [4, 3], value: [1.0, 2.0, 3.0, 10000.0, -10000.0, 0.0, -.inf, 0.0, 1.0, 0.0, .nan, 1.0]}
        labels: {dtype: int32, value: [2, 1, 1, 0]}
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(logits, labels)
    expect:
      SoftmaxCrossEntropyWithLogits_1: {dtype: bfloat16, value: [0.408, 20000.0, 1.31, .nan]}
  - name: "float32, with huge and infinite logits"
    atol: 1e-05
    model:
      inputs:
        logits: {dtype: float32, shape: [4, 3], value: [1.0, 2.0, 3.0, 10000.0, -10000.0, 0.0, -.inf, 0.0, 1.0, 0.0, .nan, 1.0]}
        labels: {dtype: int32, value: [2, 1, 1, 0]}
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(logits, labels)
    expect:
      SoftmaxCrossEntropyWithLogits_1: {dtype: float32, value: [0.40760598, 20000.0, 1.3132616, .nan]}
  - name: "float64, with huge and infinite logits"
    atol: 1e-12
    model:
      inputs:
        logits: {dtype: float64, shape: [4, 3], value: [1.0, 2.0, 3.0, 10000.0, -10000.0, 0.0, -.inf, 0.0, 1.0, 0.0, .nan, 1.0]}
        labels: {dtype: int32, value: [2, 1, 1, 0]}
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(logits, labels)
    expect:
      SoftmaxCrossEntropyWithLogits_1: {dtype: float64, value: [0.4076059644443804, 20000.0, 1.3132616875182228, .nan]}
  - name: "distributions, ranks and gradients"
    model:
      inputs:
        logits: {dtype: float32, shape: [2, 3], value: [0.0, -0.25, 0.375, 1.625, 1.5, 1.625]}
        shares: {dtype: float32, shape: [2, 3], value: [0.25, 0.75, 0.0, 0.5, 0.25, 0.25]}
        ruled_out: {dtype: float32, shape: [2, 3], value: [0.0, 1.0, -.inf, 100.0, 0.0, -100.0]}
        labels: {dtype: int64, value: [1, 2]}
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(logits, shares)
        SoftmaxCrossEntropyWithLogits_2: SoftmaxCrossEntropyWithLogits(logits[0], labels[0])
        SoftmaxCrossEntropyWithLogits_3: SoftmaxCrossEntropyWithLogits(logits[none], labels[none])
        SoftmaxCrossEntropyWithLogits_4: SoftmaxCrossEntropyWithLogits(logits[:0], labels[:0])
        SoftmaxCrossEntropyWithLogits_5: grad(SoftmaxCrossEntropyWithLogits)(ruled_out, labels)
        SoftmaxCrossEntropyWithLogits_6: grad(SoftmaxCrossEntropyWithLogits)(ruled_out, shares)
    expect:
      SoftmaxCrossEntropyWithLogits_1: {dtype: float32, value: [1.3611555, 1.0899069]}
      SoftmaxCrossEntropyWithLogits_2: {dtype: float32, shape: [], value: [1.4236555]}
      SoftmaxCrossEntropyWithLogits_3: {dtype: float32, shape: [1, 2], value: [1.4236555, 1.0586569]}
      SoftmaxCrossEntropyWithLogits_4: {dtype: float32, value: []}
      SoftmaxCrossEntropyWithLogits_5: {dtype: float32, shape: [2, 3], value: [0.26894143, -0.26894143, 0.0, 1.0, 3.8e-44, -1.0]}
      SoftmaxCrossEntropyWithLogits_6: {dtype: float32, shape: [2, 3], value: [0.018941421, -0.018941421, 0.0, 0.5, -0.25, -0.25]}
  - name: "refuses SoftmaxCrossEntropyWithLogits(Ones((1, 3)), [3])"
    error: "index 3"
    model:
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(Ones((1, 3)), [3])
  - name: "refuses SoftmaxCrossEntropyWithLogits(Ones((1, 3)), [-1])"
    error: "index -1"
    model:
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(Ones((1, 3)), [-1])
  - name: "refuses SoftmaxCrossEntropyWithLogits(Ones((2, 3)), Ones(2))"
    error: "labels must be"
    model:
      outputs:
        SoftmaxCrossEntropyWithLogits_1: SoftmaxCrossEntropyWithLogits(Ones((2, 3)), Ones(2))
