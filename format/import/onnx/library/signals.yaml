# Windows and Fourier transforms. A transform is a product with a matrix, in float64.

onnx_cosine_window:
  inputs: [size, periodic, weights]
  nodes:
    - size = int(size)
    - angles = Cast(Range(0, size), float64) * (6.283185307179586 / (size if periodic else max(size - 1, 1)))
  outputs: ["weights[0] - weights[1] * Cos(angles) + weights[2] * Cos(2 * angles)"]

onnx_fourier:
  doc: From [..., values, real or complex] to [..., count, complex], with this period.
  inputs: [x, period, count, sign]
  nodes:
    - turns = Range(0, count)[:, none] * Range(0, x.shape[-2]) % period
    - angles = Cast(turns, float64) * (sign * 6.283185307179586 / period)
    - x = Pad(Cast(x, float64), [[0, 0]] * (x.ndim - 1) + [[0, 2 - x.shape[-1]]])
    - real = Dense(x[..., 0], Cos(angles)) - Dense(x[..., 1], Sin(angles))
    - imaginary = Dense(x[..., 0], Sin(angles)) + Dense(x[..., 1], Cos(angles))
  outputs: ["Stack([real, imaginary], -1)"]

onnx_DFT:
  inputs: [x, dft_length, axis, inverse, onesided, opset]
  defaults: {dft_length: none, axis: none, inverse: 0, onesided: 0}
  nodes:
    - axis = (-2 if opset >= 20 else 1) if axis is none else int(axis)
    - signal = onnx_move_axis(x, axis, -2)
    - size = signal.shape[-2]
    - length = (2 * size - 2 if inverse and onesided else size) if dft_length is none else int(dft_length)
    - half = length // 2 + 1
    - if: inverse and onesided
      then:
        # Each frequency but the first and the middle one stands for its mirror image too.
        - places = Range(0, min(size, half))[:, none]
        - signal = signal[..., :half, :] * Cast(Select(places * 2 % length == 0, 1, 2), x.dtype)
        - y = onnx_fourier(signal, length, length, 1)[..., :1]
      else:
        - y = onnx_fourier(signal[..., :length, :], length, half if onesided else length, 1 if inverse else -1)
  outputs: ["Cast(onnx_move_axis(y / length if inverse else y, -2, axis), x.dtype)"]

onnx_STFT:
  inputs: [x, frame_step, window, frame_length, onesided]
  defaults: {window: none, frame_length: none, onesided: 1}
  nodes:
    - length = len(window) if frame_length is none else int(Tensor(frame_length))
    - starts = Range(0, x.shape[1] - length + 1, int(Tensor(frame_step)))
    - frames = (x if x.ndim == 3 else x[..., none])[:, starts[:, none] + Range(0, length)]
    - frames = frames if window is none else frames * window[:, none]
  outputs: ["Cast(onnx_fourier(frames, length, length // 2 + 1 if onesided else length, -1), x.dtype)"]

onnx_MelWeightMatrix:
  inputs: [count, dft_length, sample_rate, low, high]
  nodes:
    - count, length = int(count), int(dft_length)
    - low, high = [Log1p(Cast(edge, float64) / 700) for edge in [low, high]]
    - hertz = 700 * Expm1(low + Cast(Range(0, count + 2), float64) * ((high - low) / (count + 2)))
    - edges = Floor((length + 1) * hertz / int(sample_rate))
    - left, middle, right = edges[:-2], edges[1:-1], edges[2:]
    - bins = Range(0, length // 2 + 1)[:, none]
    - slopes = Select(bins < middle, (bins - left) / (middle - left), (right - bins) / (right - middle))
  outputs: ["Cast(Select(bins == middle, 1, Maximum(slopes, 0)), float32)"]
