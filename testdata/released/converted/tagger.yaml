doc: From ONNX opset 14, by 'pytorch'.
inputs: {x: "float32[N, T, 3]"}
weights: tagger.safetensors
params:
  gru.bias: float32[1, 18]
  gru.weight: float32[1, 9, 8]
  gru.weight_2: float32[1, 9, 3]
  lstm.bias: float32[2, 32]
  lstm.weight: float32[2, 16, 3]
  lstm.weight_2: float32[2, 16, 4]
functions:
  onnx_GRU:
    inputs: [x, w, r, b, lengths, h, direction, layout, linear_before_reset, hidden_size, activations, activation_alpha, activation_beta]
    defaults:
      b: none
      lengths: none
      h: none
      direction: forward
      layout: 0
      linear_before_reset: 0
      hidden_size: none
      activations: none
      activation_alpha: none
      activation_beta: none
    nodes:
      - results = [GRU(*onnx_one_direction(x, w, r, b, [h], way, layout, [1, 0, 2]), lengths, way == 1 or direction == 'reverse', linear_before_reset) for way in range(len(w))]
      - y, h = onnx_all_directions(results, layout)
    outputs: [y, h]
  onnx_one_direction:
    doc: The arguments that RNN, GRU and LSTM begin with.
    inputs: [x, w, r, b, states, direction, layout, order]
    nodes:
      - biases = [none, none] if b is none else Split(b, 1, 2)
      - weights = [onnx_gates(part, direction, order) for part in [w, r, *biases]]
      - states = [none if state is none else Gather(state, direction, layout) for state in states]
    outputs:
      - "[Transpose(x, [1, 0, 2]) if layout else x, *weights, *states]"
  onnx_gates:
    doc: One direction's weights, with their gates in another order.
    inputs: [weights, direction, order]
    nodes:
      - gates = [] if weights is none else Split(weights[direction], 0, len(order))
    outputs:
      - Concat([gates[gate] for gate in order]) if gates else none
  onnx_all_directions:
    inputs: [results, layout]
    nodes:
      - steps = Stack([result[0] for result in results], 1)
      - "states = [Stack(state, layout) for state in zip(*results)[1:]]"
    outputs:
      - "[Transpose(steps, [2, 0, 1, 3]) if layout else steps, *states]"
  onnx_LSTM:
    inputs: [x, w, r, b, lengths, h, c, p, direction, layout, input_forget, hidden_size, activations, activation_alpha, activation_beta]
    defaults:
      b: none
      lengths: none
      h: none
      c: none
      p: none
      direction: forward
      layout: 0
      input_forget: 0
      hidden_size: none
      activations: none
      activation_alpha: none
      activation_beta: none
    nodes:
      - if: input_forget
        then:
          - Assert(false, 'LSTM with input_forget is not supported')
      - results = [LSTM(*onnx_one_direction(x, w, r, b, [h, c], way, layout, [0, 2, 3, 1]), lengths, way == 1 or direction == 'reverse', onnx_gates(p, way, [0, 2, 1])) for way in range(len(w))]
      - y, h, c = onnx_all_directions(results, layout)
    outputs: [y, h, c]
nodes:
  - lstm_constantofshape = Fill(float32, [2, x.shape[0], 4], 0.0)
  - lstm_transpose = Transpose(x, [1, 0, 2])
  - lstm_out, _, _ = onnx_LSTM(lstm_transpose, lstm.weight, lstm.weight_2, lstm.bias, none, lstm_constantofshape, lstm_constantofshape, direction='bidirectional', hidden_size=4)
  - lstm_transpose_2 = Transpose(lstm_out, [0, 2, 1, 3])
  - "lstm_reshape = Reshape(lstm_transpose_2, [*lstm_transpose_2.shape[:2], -1])"
  - lstm_transpose_3 = Transpose(lstm_reshape, [1, 0, 2])
  - gru_constantofshape = Fill(float32, [1, lstm_transpose_3.shape[0], 3], 0.0)
  - gru_out, _ = onnx_GRU(lstm_reshape, gru.weight, gru.weight_2, gru.bias, none, gru_constantofshape, hidden_size=3, linear_before_reset=1)
  - gru_squeeze = Squeeze(gru_out, [1])
  - y = Transpose(gru_squeeze, [1, 0, 2])
outputs: [y]
