doc: A perceptron with one hidden layer learns XOR. Try `--steps 100`.
imports: [lib/layers.yaml, lib/optimizers.yaml]
inputs:
  x: {dtype: float32, shape: [N, 2], value: [[0, 0], [0, 1], [1, 0], [1, 1]]}
  label: {dtype: int64, shape: [N], value: [0, 1, 1, 0]}
params:
  net.0.weight: {shape: [8, 2], init: normal}
  net.0.bias: {shape: [8], init: zeros}
  net.1.weight: {shape: [2, 8], init: xavier_uniform}
  net.1.bias: {shape: [2], init: zeros}
  velocity: {like: net, init: zeros}
functions:
  forward:
    inputs: [x, label]
    nodes:
      - logits = mlp(x, net, Tanh)
    outputs: ["cross_entropy(logits, label)", Argmax(logits)]
nodes:
  - (loss, guess), grads = value_and_grad(forward, none, net, has_aux=true)(x, label)
  - momentum(net, grads, velocity, lr=0.1)
outputs: [loss, guess]
tests:
  - name: learns XOR
    steps: 100
    expect: {guess: [0, 1, 1, 0]}
  - name: thirty steps agree with PyTorch
    steps: 30
    weights: expected/perceptron.weights.npz
    golden: expected/perceptron.outputs.npz
