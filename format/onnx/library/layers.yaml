# Convolution, normalisation and recurrent layers.

onnx_convolution:
  inputs: [weight, is_transposed]
  nodes:
    - choices = [Conv1DTranspose, Conv2DTranspose, Conv3DTranspose] if is_transposed else [Conv1D, Conv2D, Conv3D]
  outputs: ["choices[min(max(weight.ndim, 3), 5) - 3]"]

onnx_ConvTranspose:
  doc: For where the size of the result is given, and the padding follows from it.
  inputs: [x, w, b, auto_pad, dilations, group, kernel_shape, output_padding, output_shape, pads, strides]
  defaults: {b: none, auto_pad: NOTSET, dilations: none, group: 1, kernel_shape: none,
             output_padding: none, output_shape: none, pads: none, strides: none}
  nodes:
    - count = x.ndim - 2
    - strides, dilations = strides or [1] * count, dilations or [1] * count
    - pad, growth = [], []
    - for: axis, extra
      in: enumerate(output_padding or [0] * count)
      do:
        - size = x.shape[2 + axis]
        - whole = (size - 1) * strides[axis] + (w.shape[2 + axis] - 1) * dilations[axis] + 1
        - wanted = output_shape[axis - count] if output_shape else size * strides[axis]
        - total = max(whole + extra - wanted, 0)
        - before = total // 2 if auto_pad == 'SAME_UPPER' else total - total // 2
        - pad, growth = pad + [before, total - before], growth + [wanted - whole + total]
  outputs: ["onnx_convolution(w, true)(x, w, b, strides, 'pad', pad, dilations, group, growth)"]

onnx_with_places:
  doc: ONNX counts the places of maxima through the whole tensor.
  inputs: [x, values, places, is_column_major]
  nodes:
    - image = x.shape[2:]
    - size = onnx_product(image)
    - if: is_column_major
      then:
        - places = Reshape(Reshape(Range(0, size), image[::-1]).T, [size])[places]
    - starts = Reshape(Range(0, x.shape[0] * x.shape[1]) * size, x.shape[:2] + [1] * len(image))
  outputs: [values, starts + places]

onnx_MaxUnpool:
  inputs: [x, places, output_shape, kernel_shape, pads, strides]
  defaults: {output_shape: none, pads: none, strides: none}
  nodes:
    - count = x.ndim - 2
    - strides, pads = strides or [1] * count, pads or [0] * (2 * count)
    - shape = x.shape[:2] + [(x.shape[2 + axis] - 1) * strides[axis] + kernel_shape[axis]
                             - pads[axis] - pads[count + axis] for axis in range(count)]
    - zeros = Zeros([onnx_product(shape)], x.dtype)
    - y = Reshape(TensorScatterElements(zeros, Reshape(places, [-1]), Reshape(x, [-1])), shape)
    - wanted = shape if output_shape is none else onnx_ints(output_shape)
  outputs: ["Pad(y, [[0, size - own] for size, own in zip(wanted, shape)])"]

onnx_moments:
  doc: The mean, and the inverse of the standard deviation, over the axes from this one on.
  inputs: [x, axis, epsilon]
  nodes:
    - axes = range(x.ndim)[axis:]
    - x = x if x.dtype == float64 else Cast(x, float32)
    - mean = ReduceMean(x, axes, true)
  outputs: [mean, "Rsqrt(ReduceMean(Square(x - mean), axes, true) + epsilon)"]

onnx_batch_norm_training:
  inputs: [x, scale, bias, old_mean, old_variance, epsilon, momentum]
  nodes:
    - axes = [0] + range(x.ndim)[2:]
    - mean = ReduceMean(x, axes)
    - variance = ReduceMean(Square(BiasAdd(x, -mean)), axes)
  outputs:
    - BatchNorm(x, scale, bias, mean, variance, epsilon=epsilon)
    - momentum * old_mean + (1 - momentum) * mean
    - momentum * old_variance + (1 - momentum) * variance

onnx_GroupNormalization:
  inputs: [x, scale, bias, num_groups, epsilon, stash_type]
  defaults: {epsilon: 1.0e-5, stash_type: 1}
  nodes:
    # Before opset 21 there is one number for each group.
    - places = Range(0, x.shape[1]) // (x.shape[1] // len(scale))
  outputs: ["GroupNorm(x, num_groups, scale[places], bias[places], epsilon)"]

onnx_RMSNormalization:
  inputs: [x, scale, axis, epsilon, stash_type]
  defaults: {axis: -1, epsilon: 1.0e-5, stash_type: 1}
  nodes:
    - gamma = Reshape(scale, scale.shape[-len(x.shape[axis:]):])
  outputs: ["Cast(RmsNorm(x, BroadcastTo(gamma, x.shape[axis:]), epsilon), scale.dtype)"]

onnx_MeanVarianceNormalization:
  inputs: [x, axes]
  defaults: {axes: [0, 2, 3]}
  nodes:
    - centred = x - ReduceMean(x, axes, true)
  outputs: ["centred / (Sqrt(ReduceMean(Square(centred), axes, true)) + 1e-9)"]

onnx_LpNormalization:
  inputs: [x, axis, p]
  defaults: {axis: -1, p: 2}
  nodes:
    - total = ReduceSum(Abs(x) ** p, axis, true)
  outputs: ["x / Select(total == 0, 1, total) ** (1 / p)"]

onnx_LRN:
  inputs: [x, size, alpha, beta, bias]
  defaults: {alpha: 0.0001, beta: 0.75, bias: 1.0}
  nodes:
    - squares = Reshape(Square(x), [x.shape[0], 1, x.shape[1], onnx_product(x.shape[2:])])
    - means = AvgPool(squares, [size, 1], pad_mode='same', count_include_pad=true)
  outputs: ["x / (bias + alpha * Reshape(means, x.shape)) ** beta"]

onnx_gates:
  doc: One direction's weights, with their gates in another order.
  inputs: [weights, direction, order]
  nodes:
    - gates = [] if weights is none else Split(weights[direction], 0, len(order))
  outputs: ["Concat([gates[gate] for gate in order]) if gates else none"]

onnx_one_direction:
  doc: The arguments that RNN, GRU and LSTM begin with.
  inputs: [x, w, r, b, states, direction, layout, order]
  nodes:
    - biases = [none, none] if b is none else Split(b, 1, 2)
    - weights = [onnx_gates(part, direction, order) for part in [w, r, *biases]]
    - states = [none if state is none else Gather(state, direction, layout) for state in states]
  outputs: ["[Transpose(x, [1, 0, 2]) if layout else x, *weights, *states]"]

onnx_all_directions:
  inputs: [results, layout]
  nodes:
    - steps = Stack([result[0] for result in results], 1)
    - states = [Stack(state, layout) for state in zip(*results)[1:]]
  outputs: ["[Transpose(steps, [2, 0, 1, 3]) if layout else steps, *states]"]

onnx_RNN:
  inputs: [x, w, r, b, lengths, h, direction, layout, hidden_size, activations, activation_alpha,
           activation_beta]
  defaults: {b: none, lengths: none, h: none, direction: forward, layout: 0, hidden_size: none,
             activations: [Tanh], activation_alpha: none, activation_beta: none}
  nodes:
    - results = [RNN(*onnx_one_direction(x, w, r, b, [h], way, layout, [0]), lengths,
                     way == 1 or direction == 'reverse', 'relu' if 'Relu' in activations else 'tanh')
                 for way in range(len(w))]
    - y, h = onnx_all_directions(results, layout)
  outputs: [y, h]

onnx_GRU:
  inputs: [x, w, r, b, lengths, h, direction, layout, linear_before_reset, hidden_size, activations,
           activation_alpha, activation_beta]
  defaults: {b: none, lengths: none, h: none, direction: forward, layout: 0, linear_before_reset: 0,
             hidden_size: none, activations: none, activation_alpha: none, activation_beta: none}
  nodes:
    - results = [GRU(*onnx_one_direction(x, w, r, b, [h], way, layout, [1, 0, 2]), lengths,
                     way == 1 or direction == 'reverse', linear_before_reset) for way in range(len(w))]
    - y, h = onnx_all_directions(results, layout)
  outputs: [y, h]

onnx_LSTM:
  inputs: [x, w, r, b, lengths, h, c, p, direction, layout, input_forget, hidden_size, activations,
           activation_alpha, activation_beta]
  defaults: {b: none, lengths: none, h: none, c: none, p: none, direction: forward, layout: 0,
             input_forget: 0, hidden_size: none, activations: none, activation_alpha: none,
             activation_beta: none}
  nodes:
    - if: input_forget
      then: ["Assert(false, 'LSTM with input_forget is not supported')"]
    - results = [LSTM(*onnx_one_direction(x, w, r, b, [h, c], way, layout, [0, 2, 3, 1]), lengths,
                      way == 1 or direction == 'reverse', onnx_gates(p, way, [0, 2, 1]))
                 for way in range(len(w))]
    - y, h, c = onnx_all_directions(results, layout)
  outputs: [y, h, c]
