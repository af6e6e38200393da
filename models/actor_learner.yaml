doc: >
  An actor moves once in each step, and queues what happened. Every fourth step a learner drains
  the queue, and learns the value of each state by temporal differences. Try `--steps 50`.
imports: [lib/layers.yaml, lib/optimizers.yaml]
constants: {discount: 0.5}
inputs:
  push: [0.5, -0.25]
params:
  state: {value: [1.0, 0.0], trainable: false}
  critic.weight: [[0.1, -0.2]]
  critic.bias: [0.0]
queues:
  experience: {dtype: float32, shapes: [[2], [], [2]], size: 4}
functions:
  act:
    inputs: [push]
    nodes:
      - after = Tanh(state @ [[0.0, 1.0], [-1.0, 0.0]] + push)
      - reward = 1 - ReduceSum(Square(after))
      - QueuePut(experience, (state, reward, after))
      - Assign(state, after)
    outputs: [reward]
  surprise:
    inputs: [before, target]
    outputs: ["mse_loss(linear(before, critic), target)"]
  learn:
    nodes:
      - while: QueueSize(experience) > 0
        do:
          - before, reward, after = QueuePop(experience)
          - target = reward + discount * linear(after, critic)
          - sgd(critic, grad(surprise, none, critic)(before, target), lr=0.1)
nodes:
  - value = linear(state, critic)
  - reward = act(push)
  - if: QueueSize(experience) == 4
    then:
      - learn()
outputs: {value: value, reward: reward, waiting: QueueSize(experience)}
tests:
  - name: the learner waits for four moves
    steps: 3
    expect: {waiting: 3}
  - name: ten steps agree with PyTorch
    steps: 10
    golden: expected/actor_learner.outputs.npz
