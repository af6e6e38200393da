doc: The gradient of each sample's own loss, and its norm, in one batched pass.
imports: [lib/layers.yaml]
constants: {batch: 4}
inputs:
  x: {shape: [batch, 3], init: normal}
  target: {shape: [batch, 2], init: normal}
params:
  net.0.weight: {shape: [5, 3], init: xavier_uniform}
  net.0.bias: {shape: [5], init: zeros}
  net.1.weight: {shape: [2, 5], init: xavier_uniform}
  net.1.bias: {shape: [2], init: zeros}
functions:
  loss:
    doc: Of one sample.
    inputs: [x, target]
    outputs: ["mse_loss(mlp(x, net, Tanh), target)"]
nodes:
  - grads = vmap(grad(loss, grad_position=none, weights=net))(x, target)
  - norms = Sqrt(AddN([vmap(ReduceSum)(g * g) for g in grads]))
outputs: [grads, norms]
tests:
  - name: agrees with PyTorch, one sample at a time
    weights: expected/per_sample_gradients.weights.npz
    inputs: expected/per_sample_gradients.inputs.npz
    golden: expected/per_sample_gradients.outputs.npz
