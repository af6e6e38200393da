doc: The network of save.py, held against the outputs that PyTorch gave.
inputs:
  x: float32[N, 4]
weights: weights.npz
nodes:
  - h = Dense(x, layers.0.weight, layers.0.bias)
  - h = Tanh(h)
  - logits = Dense(h, layers.2.weight, layers.2.bias)
outputs: [logits]
tests:
  - name: as PyTorch
    inputs: inputs/five.npz
    expect:
      logits: {file: outputs/five.npz}
