# Resampling, and the operators of object detection.

onnx_Resize:
  inputs: [x, roi, scales, sizes, antialias, axes, coordinate_transformation_mode, cubic_coeff_a,
           exclude_outside, extrapolation_value, keep_aspect_ratio_policy, mode, nearest_mode,
           rounds_sizes, opset]
  defaults: {roi: none, scales: none, sizes: none, antialias: 0, axes: none,
             coordinate_transformation_mode: half_pixel, cubic_coeff_a: -0.75, exclude_outside: 0,
             extrapolation_value: 0.0, keep_aspect_ratio_policy: stretch, mode: nearest,
             nearest_mode: round_prefer_floor, rounds_sizes: false}
  nodes:
    - if: opset < 11
      then:
        - y = onnx_Upsample(x, roi, mode)
      else:
        - axes = range(x.ndim)[:] if axes is none else [range(x.ndim)[axis] for axis in axes]
        - order = [axis for axis in range(x.ndim) if axis not in axes] + axes
        - sizes = none if sizes is none or len(sizes) == 0 else onnx_ints(sizes)
        - if: rounds_sizes and not sizes
          then:
            - sizes = [int(Cast(scale, float32) * x.shape[axis]) for axis, scale in zip(axes, scales)]
        - scales = none if sizes else scales
        - if: sizes and keep_aspect_ratio_policy != 'stretch'
          then:
            - ratios = [size / x.shape[axis] for axis, size in zip(axes, sizes)]
            - ratio = min(ratios) if keep_aspect_ratio_policy == 'not_larger' else max(ratios)
            - sizes, scales = [int(ratio * x.shape[axis] + 0.5) for axis in axes], [ratio] * len(axes)
        - y = Resize(Transpose(x, order), sizes, scales, mode, coordinate_transformation_mode,
                     nearest_mode, antialias, exclude_outside, cubic_coeff_a,
                     roi if coordinate_transformation_mode == 'tf_crop_and_resize' else none,
                     extrapolation_value)
        - y = Transpose(y, [place for axis in range(x.ndim) for place, own in enumerate(order) if own == axis])
  outputs: [y]

onnx_Upsample:
  inputs: [x, scales, mode]
  defaults: {mode: nearest}
  nodes:
    - mode = 'nearest' if mode == 'nearest' else 'linear'
    - x = Resize(x, none, [min(float(scale), 1) for scale in scales], mode, 'asymmetric', 'ceil')
  outputs: ["Resize(x, none, [max(float(scale), 1) for scale in scales], mode, 'asymmetric', 'floor')"]

onnx_taps:
  doc: The places along one axis that a sample reads, each with its weight.
  inputs: [place, mode]
  nodes:
    - low = Floor(place)
    - t = place - low
    - if: mode in ['cubic', 'bicubic']
      then:
        - near = [(1.25 * d - 2.25) * d * d + 1 for d in [t, 1 - t]]
        - far = [-0.75 * d * (1 - d) * (1 - d) for d in [t, 1 - t]]
        - taps = zip([low - 1, low, low + 1, low + 2], [far[0], near[0], near[1], far[1]])
      else:
        - taps = [[Round(place), OnesLike(t)]] if mode == 'nearest' else [[low, 1 - t], [low + 1, t]]
  outputs: [taps]

onnx_padded_tap:
  inputs: [place, weight, size, padding, align_corners]
  nodes:
    - place = Cast(place, int64)
    - if: padding == 'reflection'
      then:
        - period = max(2 * size - 2, 1) if align_corners else 2 * size
        - place = place % period
        - place = Select(place < size, place, period - place - (0 if align_corners else 1))
    - held = Clip(place, 0, size - 1)
  outputs: [held, "Select(held == place, weight, 0) if padding == 'zeros' else weight"]

onnx_sample:
  doc: Reads [batch, channels, axes...] at places, which are one [batch, count] for each axis.
  inputs: [x, places, mode, padding, align_corners]
  nodes:
    - corners = [[0, 1]]
    - for: place, size
      in: zip(places, x.shape[2:])
      do:
        - taps = [onnx_padded_tap(*tap, size, padding, align_corners) for tap in onnx_taps(place, mode)]
        - corners = [[start * size + step, share * weight] for start, share in corners for step, weight in taps]
    - flat = Reshape(x, x.shape[:2] + [onnx_product(x.shape[2:])])
    - shape = x.shape[:2] + places[0].shape[1:]
  outputs:
    - "[GatherD(flat, 2, BroadcastTo(place[:, none], shape)) * weight[:, none] for place, weight in corners]"

onnx_GridSample:
  inputs: [x, grid, align_corners, mode, padding_mode]
  defaults: {align_corners: 0, mode: linear, padding_mode: zeros}
  nodes:
    - units = [(Flatten(unit) + 1) / 2 for unit in Unstack(grid, -1)[::-1]]
    - places = [unit * (size - 1) if align_corners else unit * size - 0.5 for unit, size in zip(units, x.shape[2:])]
    - y = AddN(onnx_sample(x, places, mode, padding_mode, align_corners))
  outputs: ["Cast(Reshape(y, x.shape[:2] + grid.shape[1:-1]), x.dtype)"]

onnx_AffineGrid:
  inputs: [theta, size, align_corners]
  defaults: {align_corners: 0}
  nodes:
    - image = onnx_ints(size)[2:]
    - columns = [Ones(image, float64)]
    - for: axis, count
      in: enumerate(image)
      do:
        - steps = Cast(Reshape(Range(0, count), [-1] + [1] * (len(image) - 1 - axis)), float64)
        - unit = 2 * steps / max(count - 1, 1) - 1 if align_corners else (2 * steps + 1) / count - 1
        - columns = [BroadcastTo(unit, image)] + columns
    - points = MatMul(Reshape(Stack(columns, -1), [-1, len(columns)]), theta, transpose_b=true)
  outputs: ["Cast(Reshape(points, [len(theta), *image, len(image)]), theta.dtype)"]

onnx_window_places:
  doc: For each axis, where each cell of each window lies, as [window..., windows...].
  inputs: [image, window, strides, pads, dilations]
  nodes:
    - count = len(image)
    - strides, dilations, pads = strides or [1] * count, dilations or [1] * count, pads or [0] * (2 * count)
    - windows = [(image[axis] + pads[axis] + pads[count + axis] - (window[axis] - 1) * dilations[axis] - 1)
                 // strides[axis] + 1 for axis in range(count)]
    - shape = window + windows
    - steps = [Reshape(Range(0, size), [-1] + [1] * (len(shape) - 1 - axis)) for axis, size in enumerate(shape)]
  outputs:
    - "[BroadcastTo(steps[axis] * dilations[axis] + steps[count + axis] * strides[axis] - pads[axis], shape)
        for axis in range(count)]"

onnx_Col2Im:
  inputs: [x, image_shape, block_shape, dilations, pads, strides]
  defaults: {dilations: none, pads: none, strides: none}
  nodes:
    - image, window = onnx_ints(image_shape), onnx_ints(block_shape)
    - flat, is_inside = 0, true
    - for: place, size
      in: zip(onnx_window_places(image, window, strides, pads, dilations), image)
      do:
        - flat, is_inside = flat * size + place, is_inside & (place >= 0) & (place < size)
    - cells = onnx_product(image)
    - rows = Reshape(x, [len(x) * (x.shape[1] // onnx_product(window)), flat.size])
    # What lies in the padding goes to one more cell.
    - places = Reshape(Select(is_inside, flat, cells), [-1])
    - sums = InplaceAdd(Zeros([len(rows), cells + 1], x.dtype), rows, places, 1)
  outputs: ["Reshape(sums[:, :cells], [len(x), x.shape[1] // onnx_product(window), *image])"]

onnx_DeformConv:
  inputs: [x, w, offset, b, mask, dilations, group, kernel_shape, offset_group, pads, strides]
  defaults: {b: none, mask: none, dilations: none, group: 1, kernel_shape: none, offset_group: 1,
             pads: none, strides: none}
  nodes:
    - image, cells, count = x.shape[2:], onnx_product(w.shape[2:]), onnx_product(offset.shape[2:])
    - batch = len(x) * offset_group
    - shifts = Unstack(Reshape(offset, [batch, cells, len(image), count]), 2)
    - plain = onnx_window_places(image, w.shape[2:], strides, pads, dilations)
    - places = [Flatten(shift + Reshape(place, [cells, count])) for shift, place in zip(shifts, plain)]
    - patches = AddN(onnx_sample(Reshape(x, [batch, -1, *image]), places, 'linear', 'zeros', 0))
    - patches = patches if mask is none else patches * Reshape(mask, [batch, 1, cells * count])
    - y = Reshape(w, [group, len(w) // group, -1]) @ Reshape(patches, [len(x), group, -1, count])
    - y = Reshape(y, [len(x), len(w), *offset.shape[2:]])
  outputs: ["y if b is none else BiasAdd(y, b)"]

onnx_aligned_region:
  inputs: [x, starts, extents, bins, sampling_ratio, mode]
  nodes:
    - counts = [sampling_ratio or max(int(Ceil(extent / size)), 1) for extent, size in zip(extents, bins)]
    - rows, columns = [start + (Range(0, size * count) + 0.5) * (extent / (size * count))
                       for start, extent, size, count in zip(starts, extents, bins, counts)]
    - places = [Reshape(BroadcastTo(place, [len(rows), len(columns)]), [1, -1]) for place in [rows[:, none], columns]]
    - is_near = ReduceAll([(place >= -1) & (place <= size) for place, size in zip(places, x.shape[1:])], 0)
    - places = [Clip(place, 0, size - 1) for place, size in zip(places, x.shape[1:])]
    - corners = onnx_sample(x[none], places, 'linear', 'border', 0)
    - samples = Select(is_near, AddN(corners) if mode == 'avg' else max(corners), 0)
    - samples = Reshape(samples, [len(x), bins[0], counts[0], bins[1], counts[1]])
  outputs: ["(ReduceMean if mode == 'avg' else ReduceMax)(samples, [2, 4])"]

onnx_RoiAlign:
  inputs: [x, rois, batch_indices, coordinate_transformation_mode, mode, output_height, output_width,
           sampling_ratio, spatial_scale, opset]
  defaults: {coordinate_transformation_mode: none, mode: avg, output_height: 1, output_width: 1,
             sampling_ratio: 0, spatial_scale: 1.0}
  nodes:
    - is_centred = opset >= 16 and coordinate_transformation_mode != 'output_half_pixel'
    - boxes = rois * spatial_scale - (0.5 if is_centred else 0)
    - starts, extents = boxes[:, 1::-1], boxes[:, :1:-1] - boxes[:, 1::-1]
    - extents = extents if is_centred else Maximum(extents, 1)
    - bins = [output_height, output_width]
    - regions = [onnx_aligned_region(x[sample], start, extent, bins, sampling_ratio, mode)
                 for sample, start, extent in zip(batch_indices, starts, extents)]
  outputs: ["Cast(Stack(regions) if regions else Zeros([0, x.shape[1], *bins]), x.dtype)"]

onnx_kept_boxes:
  doc: The best boxes in falling order, none of which overlaps a better one too much.
  inputs: [low, high, scores, most, overlap, least_score]
  nodes:
    - areas = ReduceProd(high - low, 1)
    - is_left = Ones(scores.shape, bool) if least_score is none else scores > Reshape(least_score, [])
    - kept, count = Fill(int64, [most], -1), Tensor(0)
    - while: ReduceAny(is_left) & (count < most)
      do:
        - best = Cast(Argmax(Select(is_left, scores, -inf)), int64)
        - shared = ReduceProd(ReLU(Minimum(high, high[best]) - Maximum(low, low[best])), 1)
        - is_left = is_left & ~(shared / (areas + areas[best] - shared) > overlap) & (Range(0, len(scores)) != best)
        - kept, count = InplaceUpdate(kept, best[none], count), count + 1
  outputs: [kept]

onnx_NonMaxSuppression:
  inputs: [boxes, scores, most, overlap, least_score, center_point_box]
  defaults: {most: none, overlap: none, least_score: none, center_point_box: 0}
  nodes:
    - most = max(min(0 if most is none else int(Tensor(most)), scores.shape[2]), 0)
    - overlap = 0 if overlap is none else Reshape(overlap, [])
    - a, b = boxes[..., :2], boxes[..., 2:]
    - low, high = [a - b / 2, a + b / 2] if center_point_box else [Minimum(a, b), Maximum(a, b)]
    - if: most * scores.size > 0
      then:
        - kept = Stack([vmap(onnx_kept_boxes, [none, none, 0, none, none, none])(*sample, most, overlap, least_score)
                        for sample in zip(low, high, scores)])
        - places = NonZero(kept >= 0)
        - found = Concat([places[:, :2], GatherNd(kept, places)[:, none]], 1)
      else:
        - found = Zeros([0, 3], int64)
  outputs: [found]
