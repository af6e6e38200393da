doc: >
  Layers as functions of an input and a group of parameters `p`. Weights have PyTorch's names and
  layouts, so a state dict saved as safetensors fits them.
functions:
  linear:
    doc: p has `weight` [out, in], and perhaps `bias`.
    inputs: [x, p]
    outputs: ["Dense(x, p.weight, p.bias if 'bias' in p else none)"]

  mlp:
    doc: A linear layer for each member of p, with an activation between them.
    inputs: [x, p, activation]
    nodes:
      - for: layer
        in: p[:-1]
        do:
          - x = activation(linear(x, layer))
    outputs: ["linear(x, p[-1])"]

  gelu:
    doc: The exact form, which is PyTorch's default.
    inputs: [x]
    outputs: ["GeLU(x, approximate=false)"]

  embedding:
    doc: p has `weight` [vocabulary, width].
    inputs: [ids, p]
    outputs: ["p.weight[ids]"]

  conv2d:
    doc: p has `weight` [out, in / groups, height, width], and perhaps `bias`.
    inputs: [x, p, stride, padding, groups]
    defaults: {stride: 1, padding: 0, groups: 1}
    nodes:
      - bias = p.bias if 'bias' in p else none
    outputs: ["Conv2D(x, p.weight, bias, stride=stride, pad=padding, group=groups)"]

  layer_norm:
    doc: p has `weight` and `bias`.
    inputs: [x, p, eps]
    defaults: {eps: 1.0e-5}
    outputs: ["LayerNorm(x, p.weight, p.bias, epsilon=eps)"]

  batch_norm:
    doc: p has `weight` and `bias`, and the buffers `running_mean` and `running_var`.
    inputs: [x, p, training]
    defaults: {training: false}
    outputs: ["BatchNorm(x, p.weight, p.bias, p.running_mean, p.running_var, training)"]

  dropout:
    doc: While training, drops each element with probability `rate`.
    inputs: [x, rate, training]
    outputs: ["Dropout(x, 1 - rate) if training else x"]

  lstm_cell:
    doc: >
      One step, in the form that `scan` takes: the new (h, c), and h. p has `weight_ih`
      [4 * width, in], `weight_hh` [4 * width, width], `bias_ih` and `bias_hh`.
    inputs: [state, x, p]
    nodes:
      - h, c = state
      - gates = Dense(x, p.weight_ih, p.bias_ih) + Dense(h, p.weight_hh, p.bias_hh)
      - i, f, g, o = Split(gates, -1, 4)
      - c = Sigmoid(f) * c + Sigmoid(i) * Tanh(g)
      - h = Sigmoid(o) * Tanh(c)
    outputs: ["(h, c)", h]

  self_attention:
    doc: >
      x is [batch, length, width]. p has `in_proj_weight` [3 * width, width], `in_proj_bias` and
      the linear layer `out_proj`.
    inputs: [x, p, heads, causal]
    defaults: {causal: false}
    nodes:
      - batch, length, width = x.shape
      - qkv = Dense(x, p.in_proj_weight, p.in_proj_bias)
      - q, k, v = Transpose(Reshape(qkv, (batch, length, 3, heads, width // heads)), (2, 0, 3, 1, 4))
      - mixed = Transpose(Attention(q, k, v, is_causal=causal), (0, 2, 1, 3))
    outputs: ["linear(Reshape(mixed, x.shape), p.out_proj)"]

  mse_loss:
    doc: Against an [N, 1] prediction, a target of [N] counts as [N, 1], and the reverse.
    inputs: [prediction, target]
    nodes:
      # Broadcasting would hold every prediction against every target.
      - if: prediction.shape == target.shape + (1,) or target.shape == prediction.shape + (1,)
        then:
          - target = Reshape(target, prediction.shape)
    outputs: [ReduceMean(Square(prediction - target))]

  cross_entropy:
    doc: The mean over the rows; labels are class numbers.
    inputs: [logits, labels]
    outputs: ["ReduceMean(SoftmaxCrossEntropyWithLogits(logits, labels))"]
