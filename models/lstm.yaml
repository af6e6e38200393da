doc: An LSTM. With `scan`, the graph has one size for any length. Try `--set length=1000`.
imports: [lib/layers.yaml]
constants: {length: 5, batch: 2, features: 3, width: 4}
inputs:
  xs: {shape: [length, batch, features], init: normal}
params:
  cell.weight_ih: {shape: [4 * width, features], init: xavier_uniform}
  cell.weight_hh: {shape: [4 * width, width], init: xavier_uniform}
  cell.bias_ih: {shape: [4 * width], init: zeros}
  cell.bias_hh: {shape: [4 * width], init: zeros}
functions:
  step:
    inputs: [state, x]
    outputs: ["lstm_cell(state, x, cell)"]
  lstm:
    inputs: [xs]
    nodes:
      - start = Zeros((batch, width), xs.dtype)
      - (h, c), hs = scan(step, (start, start), xs)
    outputs: [h, hs]
nodes:
  # How much each input moves the last state: back-propagation through time.
  - (last, hs), influence = value_and_grad(lstm, has_aux=true)(xs)
outputs: [hs, influence]
tests:
  - name: agrees with PyTorch
    weights: expected/lstm.weights.npz
    inputs: expected/lstm.inputs.npz
    golden: expected/lstm.outputs.npz
