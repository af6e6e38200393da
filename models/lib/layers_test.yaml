doc: The layers that no example uses, against PyTorch.
imports: [layers.yaml]
constants: {training: false}
weights: expected/layers.weights.npz
inputs:
  image: {file: expected/layers.inputs.npz, key: image}
params:
  "*.running_*": {trainable: false}
nodes:
  - features = batch_norm(conv2d(image, conv, stride=2, padding=1, groups=2), norm, training)
outputs:
  features: features
  projected: linear(embedding([2, 0], table), head)
  dropped: dropout(image, 0.0 if training else 0.5, training)
tests:
  - name: inference
    golden: expected/layers_inference.outputs.npz
  - name: training
    set: {training: true}
    golden: expected/layers_training.outputs.npz
  - name: mse_loss pairs a column with a flat target
    model:
      imports: [layers.yaml]
      inputs: {column: [[1.0], [2.0]], flat: [1.0, 4.0]}
      outputs: {one: "mse_loss(column, flat)", other: "mse_loss(flat, column)"}
    expect: {one: 2, other: 2}
