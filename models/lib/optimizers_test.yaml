doc: Ten steps of each optimiser on one small problem, against PyTorch.
imports: [optimizers.yaml]
constants: {optimizer: sgd, decay: 0, nesterov: false}
params:
  net.w: [[1.0, -2.0], [0.5, 3.0]]
  net.b: [0.25, -1.0]
  m: {like: net, init: zeros}
  v: {like: net, init: zeros}
  t: {value: 0, trainable: false}
functions:
  objective:
    outputs: [ReduceSum(Square(Sin(net.w) + net.b))]
nodes:
  - loss, grads = value_and_grad(objective, none, net)()
  - w, b = Identity(net.w), Identity(net.b)
  - if: optimizer == 'sgd'
    then: ["sgd(net, grads, 0.05, weight_decay=decay)"]
  - if: optimizer == 'momentum'
    then: ["momentum(net, grads, m, 0.05, weight_decay=decay, nesterov=nesterov)"]
  - if: optimizer == 'adam'
    then: ["adam(net, grads, m, v, t, 0.05, weight_decay=decay)"]
  - if: optimizer == 'adamw'
    then: ["adamw(net, grads, m, v, t, 0.05)"]
# The outputs are from before the update, so the eleventh step shows the work of ten.
outputs: [loss, w, b]
tests:
  - name: sgd
    steps: 11
    set: {optimizer: sgd}
    golden: expected/sgd.outputs.npz
  - name: sgd with decay
    steps: 11
    set: {optimizer: sgd, decay: 0.1}
    golden: expected/sgd_with_decay.outputs.npz
  - name: momentum
    steps: 11
    set: {optimizer: momentum}
    golden: expected/momentum.outputs.npz
  - name: nesterov with decay
    steps: 11
    set: {optimizer: momentum, decay: 0.1, nesterov: true}
    golden: expected/nesterov_with_decay.outputs.npz
  - name: adam
    steps: 11
    set: {optimizer: adam}
    golden: expected/adam.outputs.npz
  - name: adam with decay
    steps: 11
    set: {optimizer: adam, decay: 0.1}
    golden: expected/adam_with_decay.outputs.npz
  - name: adamw
    steps: 11
    set: {optimizer: adamw}
    golden: expected/adamw.outputs.npz
