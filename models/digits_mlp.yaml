doc: A perceptron for the handwritten digits in data/digits.csv. docs/training.md trains it.
imports: [lib/layers.yaml]
inputs:
  x: float32[N, 64]
  label: int64[N]
params:
  net.0.weight: {shape: [128, 64], init: he_normal}
  net.0.bias: {shape: [128], init: zeros}
  net.1.weight: {shape: [10, 128], init: xavier_uniform}
  net.1.bias: {shape: [10], init: zeros}
nodes:
  - logits = mlp(x / 16, net, ReLU)
  - guess = Argmax(logits)
  - loss = cross_entropy(logits, label)
  - accuracy = ReduceMean(Cast(guess == label, float32))
outputs: [loss, accuracy, guess]
