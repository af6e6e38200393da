doc: A convolutional network with BatchNorm for the handwritten digits in data/digits.csv.
imports: [lib/layers.yaml]
constants:
  training: false
inputs:
  x: float32[N, 64]
  label: int64[N]
params:
  blocks.0.conv.weight: {shape: [16, 1, 3, 3], init: he_normal}
  blocks.0.norm.weight: {shape: [16], init: ones}
  blocks.0.norm.bias: {shape: [16], init: zeros}
  blocks.0.norm.running_mean: {shape: [16], init: zeros, trainable: false}
  blocks.0.norm.running_var: {shape: [16], init: ones, trainable: false}
  blocks.1.conv.weight: {shape: [32, 16, 3, 3], init: he_normal}
  blocks.1.norm.weight: {shape: [32], init: ones}
  blocks.1.norm.bias: {shape: [32], init: zeros}
  blocks.1.norm.running_mean: {shape: [32], init: zeros, trainable: false}
  blocks.1.norm.running_var: {shape: [32], init: ones, trainable: false}
  head.weight: {shape: [10, 512], init: xavier_uniform}
  head.bias: {shape: [10], init: zeros}
nodes:
  - h = Reshape(x / 16, (N, 1, 8, 8))
  - for: block
    in: blocks
    do:
      - h = ReLU(batch_norm(conv2d(h, block.conv, padding=1), block.norm, training))
  - logits = linear(Flatten(MaxPool(h, 2, strides=2)), head)
  - guess = Argmax(logits)
  - loss = cross_entropy(logits, label)
  - accuracy = ReduceMean(Cast(guess == label, float32))
outputs: [loss, accuracy, guess]
