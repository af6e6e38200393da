# Arithmetic whose steps depend on the dtype.

onnx_is_float:
  inputs: [x]
  outputs: ["x.dtype in [float16, bfloat16, float32, float64]"]

onnx_widened:
  doc: x as a node computes with it.
  inputs: [x]
  outputs: ["Cast(x, float32) if x.dtype in [float16, bfloat16] else x"]

onnx_real:
  doc: Integers as float64, for a root or a logarithm.
  inputs: [x]
  outputs: ["x if onnx_is_float(x) else Cast(x, float64)"]

onnx_beside:
  doc: A float attribute as an operand beside x. A whole one leaves integers exact.
  inputs: [number, x]
  nodes:
    - if: not onnx_is_float(x)
      then:
        - exact = Cast(Tensor(number, float32), float64)
        - number = Cast(Cast(exact, int64), x.dtype) if number % 1 == 0 else exact
  outputs: [number]

onnx_quotient:
  doc: Of plain integers, truncated.
  inputs: [a, b]
  outputs: ["0 if b == 0 else a // b + (1 if a % b != 0 and (a < 0) != (b < 0) else 0)"]

onnx_power:
  doc: The result has the dtype of the base.
  inputs: [x, y]
  nodes:
    - if: onnx_is_float(x) != onnx_is_float(y)
      then:
        - power = Cast(x, float64) ** Cast(y, float64)
      else:
        - power = x ** y if onnx_is_float(x) else Cast(x, int64) ** Cast(y, int64)
  outputs: ["Cast(power, x.dtype)"]

onnx_clip:
  doc: A bound that is left out is the last finite number.
  inputs: [x, low, high]
  nodes:
    - limits = [[float16, 65504.0], [bfloat16, 3.3895313892515355e+38], [float32, 3.4028234663852886e+38],
                [float64, 1.7976931348623157e+308]]
    - for: limit
      in: "[limit for dtype, limit in limits if dtype == x.dtype]"
      do:
        - low, high = -limit if low is none else low, limit if high is none else high
  outputs: ["Clip(x, low, high)"]

onnx_Shrink:
  inputs: [x, bias, lambd]
  defaults: {bias: 0.0, lambd: 0.5}
  nodes:
    - raised, lowered = [Cast(move(x, onnx_beside(bias, x)), x.dtype) for move in [Add, Sub]]
  outputs: ["Select(onnx_real(x) < -lambd, raised, Select(onnx_real(x) > lambd, lowered, 0))"]

onnx_legacy_Align:
  doc: Before opset 7, the axes of b begin at this one of a.
  inputs: [a, b, axis]
  outputs: ["Reshape(b, b.shape + [1] * (len(a.shape[axis:]) - b.ndim))"]
