doc: For the tests of train.
imports: [layers]
constants:
  training: false
inputs:
  x: float32[N, 16]
  label: int64[N]
weights: conv.npz
params:
  "*.running_*": {trainable: false}
nodes:
  - h = batch_norm(conv2d(Reshape(x, (N, 1, 4, 4)), root[1]), root[2], training)
outputs:
  loss: cross_entropy(linear(Flatten(ReLU(h)), root[5]), label)
