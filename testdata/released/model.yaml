doc: A classifier with every kind of state. record.py has run it with the released program.
imports: [layers]
constants: {training: false}
inputs:
  x: float32[N, 4]
  label: int64[N]
weights: weights.safetensors
params:
  dense.weight: {shape: [3, 4], init: normal}
  mean: {shape: [3], init: zeros, trainable: false}
  variance: {shape: [3], init: ones, trainable: false}
queues:
  earlier: {shapes: [[3]]}
nodes:
  - h = linear(dropout(x, 0.2, training), dense)
  - h = BatchNorm(h, Ones((3,)), Zeros((3,)), mean, variance, training)
  - QueuePut(earlier, ReduceMean(h * h, 0))
  - if: QueueSize(earlier) > 2
    then:
      - h = h * QueuePop(earlier)[0]
outputs:
  loss: cross_entropy(h, label)
  guess: Argmax(h, 1)
  halves: (Cast(h, float16), Cast(h, bfloat16))
  positive: h > 0
tests:
  - {name: npz, inputs: data.npz, golden: goldens/model.npz}
  - {name: safetensors, inputs: data.npz, steps: 4, golden: goldens/model.safetensors}
  - {name: json, inputs: data.npz, set: {training: true}, seed: 7, golden: goldens/model.json}
  - {name: weights in npz, inputs: data.npz, weights: weights.npz, golden: goldens/model.npz}
  - {name: weights in json, inputs: data.npz, weights: weights.json, golden: goldens/model.npz}
