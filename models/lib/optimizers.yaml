doc: >
  One step of each optimiser, as in PyTorch. `net` is a group or a tuple of parameters, and `grads`
  is what `grad(f, none, net)` gives. The caller declares the state:
  `{like: net, init: zeros}` for `velocity`, `m` and `v`, and `{value: 0, trainable: false}` for `t`.
  `lr` may be a tensor, for a schedule; `weight_decay` is a plain number.
functions:
  sgd:
    inputs: [net, grads, lr, weight_decay]
    defaults: {lr: 0.001, weight_decay: 0}
    nodes:
      - for: w, g
        in: zip(leaves(net), grads)
        do:
          - AssignSub(w, lr * with_decay(g, w, weight_decay))

  momentum:
    inputs: [net, grads, velocity, lr, beta, weight_decay, nesterov]
    defaults: {lr: 0.001, beta: 0.9, weight_decay: 0, nesterov: false}
    nodes:
      - for: w, g, v
        in: zip(leaves(net), grads, leaves(velocity, all=true))
        do:
          - g = with_decay(g, w, weight_decay)
          - Assign(v, beta * v + g)
          - AssignSub(w, lr * (g + beta * v if nesterov else v))

  adam:
    doc: For float16 weights, declare `m` and `v` as float32, or eps and small squares vanish.
    inputs: [net, grads, m, v, t, lr, betas, eps, weight_decay]
    defaults: {lr: 0.001, betas: [0.9, 0.999], eps: 1.0e-8, weight_decay: 0}
    nodes:
      - AssignAdd(t, 1)
      - beta1, beta2 = betas
      # In float32, 1 - 0.999 ** t would lose half of its digits.
      - bias1, bias2 = [1 - beta ** Cast(t, float64) for beta in betas]
      - for: w, g, mean, square
        in: zip(leaves(net), grads, leaves(m, all=true), leaves(v, all=true))
        do:
          - g = with_decay(g, w, weight_decay)
          - g = g if g.dtype == square.dtype else Cast(g, square.dtype)
          - Assign(mean, beta1 * mean + (1 - beta1) * g)
          - Assign(square, beta2 * square + (1 - beta2) * g * g)
          - spread = Sqrt(square / Cast(bias2, square.dtype)) + eps
          - change = lr / Cast(bias1, mean.dtype) * mean / spread
          - AssignSub(w, change if change.dtype == w.dtype else Cast(change, w.dtype))

  adamw:
    doc: Adam, with a decay that shrinks the weights and leaves the gradients alone.
    inputs: [net, grads, m, v, t, lr, betas, eps, weight_decay]
    defaults: {lr: 0.001, betas: [0.9, 0.999], eps: 1.0e-8, weight_decay: 0.01}
    nodes:
      - for: w
        in: leaves(net)
        do:
          - Assign(w, w * (1 - lr * weight_decay))
      - adam(net, grads, m, v, t, lr, betas, eps)

  with_decay:
    inputs: [g, w, weight_decay]
    outputs: [g + weight_decay * w if weight_decay else g]
