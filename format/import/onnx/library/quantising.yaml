# Products of quantised tensors. They are computed in float64, in which they are exact.

onnx_centred:
  doc: x less its zero point, which may be a vector along an axis.
  inputs: [x, zero, axis]
  nodes:
    - zero = Cast(0 if zero is none else zero, float64)
    - is_vector = zero.ndim == 1 and zero.size > 1
    - zero = Reshape(zero, [-1] + [1] * len(x.shape[axis:][1:])) if is_vector else zero
  outputs: ["Cast(x, float64) - (Reshape(zero, []) if zero.size == 1 else zero)"]

onnx_requantized:
  doc: The factor may be a vector along axis 1.
  inputs: [sums, factor, zero]
  nodes:
    - factor = Reshape(factor, [-1] + [1] * (sums.ndim - 2))
  outputs: ["Quantize(Cast(sums, float32) * factor, 1.0, zero)"]

onnx_MatMulInteger:
  inputs: [a, b, a_zero, b_zero]
  defaults: {a_zero: none, b_zero: none}
  outputs: ["Cast(Cast(onnx_centred(a, a_zero, -2) @ onnx_centred(b, b_zero, -1), int64), int32)"]

onnx_QLinearMatMul:
  inputs: [a, a_scale, a_zero, b, b_scale, b_zero, y_scale, y_zero]
  nodes:
    - a_scale, b_scale, y_scale = [Cast(scale, float32) for scale in [a_scale, b_scale, y_scale]]
    - a_scale = a_scale[:, none] if a_scale.ndim == 1 and a_scale.size > 1 else a_scale
    - sums = Cast(onnx_MatMulInteger(a, b, a_zero, b_zero), float32)
  outputs: ["Quantize(sums * (a_scale * b_scale / y_scale), 1.0, y_zero)"]

onnx_DynamicQuantizeLinear:
  inputs: [x]
  nodes:
    - low, high = Minimum(ReduceMin(x), 0), Maximum(ReduceMax(x), 0)
    - scale = Select(high == low, 1, (high - low) / 255)
    - zero = Cast(Round(-low / scale), uint8)
  outputs: ["Quantize(x, scale, zero)", scale, zero]
