# Written by scripts/expected/write_operators.py: change that, not this.
doc: The random operators, against NumPy and PyTorch.
tests:
  - name: "the draws of seed 0 in step 1 never change"
    seed: 0
    steps: 1
    model:
      inputs:
        x: {dtype: float32, value: [1.0, 2.0, 3.0, 4.0, .nan, .inf, -.inf, .nan]}
      outputs:
        UniformReal_1: UniformReal((2, 3))
        StandardNormal_2: StandardNormal((2, 3))
        Dropout_3: Dropout(x)
        Dropout_4: grad(Dropout)(x, 0.8)
        Dropout_5: Dropout(x, keep_prob=1)
    expect:
      UniformReal_1: {dtype: float32, shape: [2, 3], value: [0.6524485, 0.7012121, 0.38712412, 0.6564137, 0.78792846, 0.14623463]}
      StandardNormal_2: {dtype: float32, shape: [2, 3], value: [-0.7952213, 0.10636453, -1.7857634, 0.047366053, 1.0383475, 0.3923135]}
      Dropout_3: {dtype: float32, value: [0.0, 0.0, 0.0, 8.0, .nan, 0.0, -.inf, 0.0]}
      Dropout_4: {dtype: float32, value: [1.25, 1.25, 1.25, 0.0, 1.25, 0.0, 1.25, 0.0]}
      Dropout_5: {dtype: float32, value: [1.0, 2.0, 3.0, 4.0, .nan, .inf, -.inf, .nan]}
  - name: "the draws of seed 7 in step 3 never change"
    seed: 7
    steps: 3
    model:
      inputs:
        x: {dtype: float32, value: [1.0, 2.0, 3.0, 4.0, .nan, .inf, -.inf, .nan]}
      outputs:
        UniformReal_1: UniformReal((2, 3))
        StandardNormal_2: StandardNormal((2, 3))
        Dropout_3: Dropout(x)
        Dropout_4: grad(Dropout)(x, 0.8)
        Dropout_5: Dropout(x, keep_prob=1)
    expect:
      UniformReal_1: {dtype: float32, shape: [2, 3], value: [0.1658498, 0.16714984, 0.05189234, 0.5169826, 0.3892336, 0.5535198]}
      StandardNormal_2: {dtype: float32, shape: [2, 3], value: [1.095712, -0.5099738, -0.15815079, -0.54366285, 0.31918454, -1.9657072]}
      Dropout_3: {dtype: float32, value: [2.0, 4.0, 0.0, 0.0, 0.0, 0.0, -.inf, 0.0]}
      Dropout_4: {dtype: float32, value: [1.25, 1.25, 1.25, 1.25, 0.0, 0.0, 0.0, 1.25]}
      Dropout_5: {dtype: float32, value: [1.0, 2.0, 3.0, 4.0, .nan, .inf, -.inf, .nan]}
  - name: "empty and rank 0"
    model:
      outputs:
        UniformReal_1: UniformReal(())
        StandardNormal_2: StandardNormal((2, 0))
    expect:
      UniformReal_1: {dtype: float32, shape: [], value: [0.6524485]}
      StandardNormal_2: {dtype: float32, shape: [2, 0], value: []}
  - name: "refuses Dropout(Ones(2), 0)"
    error: "keep_prob"
    model:
      outputs:
        Dropout_1: Dropout(Ones(2), 0)
  - name: "refuses Dropout(Ones(2), 1.5)"
    error: "keep_prob"
    model:
      outputs:
        Dropout_1: Dropout(Ones(2), 1.5)
  - name: "refuses UniformReal((-1,))"
    error: "-1"
    model:
      outputs:
        UniformReal_1: UniformReal((-1,))
