doc: The rules that operators share, for types, ties, indices and padding.
tests:
  - name: promotion across and within kinds
    model:
      outputs:
        halves: Tensor(1, float16) + Tensor(1, bfloat16)
        kinds: Tensor(1, int64) + Tensor(1, float16)
        signs: Tensor(1, uint32) - Tensor(2, int8)
        counted: Tensor(true) + 1
        listed: Tensor(1, int8) + [1, 2]
        float_only: Sqrt(Tensor(4, int8))
        inverse: Reciprocal(Tensor(4))
        bools: ReduceSum([true, true])
        kept: ReduceSum(Tensor([100, 100], int8))
    expect:
      halves: {dtype: float32, value: 2}
      kinds: {dtype: float16, value: 2}
      signs: {dtype: int64, value: -1}
      counted: {dtype: int64, value: 2}
      listed: {dtype: int8, value: [2, 3]}
      float_only: {dtype: float32, value: 2}
      inverse: {dtype: float32, value: 0.25}
      bools: {dtype: int64, value: 2}
      kept: {dtype: int8, value: -56}
  - name: ties and NaN in orders
    model:
      inputs: {x: [2.0, nan, 1.0, 2.0, nan], t: [1.0, 3.0, 3.0, 1.0]}
      outputs:
        rising: Sort(x)[1]
        falling: Sort(x, descending=true)[1]
        top: TopK(t, 3)[1]
        first: Stack((Argmax(x), Argmin(x), Argmax(t), Argmin(t)))
        shared: grad(ReduceMax)(t)
        halved: grad(Maximum)(t, 3.0)
        pooled: grad(MaxPool)(t[none, none, none], (1, 4))[0, 0, 0]
        corners: Stack((grad(ReLU)(0.0), grad(Abs)(0.0), grad(ReLU6)(6.0)))
    expect:
      rising: {dtype: int32, value: [2, 0, 3, 1, 4]}
      falling: [1, 4, 0, 3, 2]
      top: [1, 2, 0]
      first: [1, 1, 1, 0]
      shared: [0, 0.5, 0.5, 0]
      halved: [0, 0.5, 0.5, 0]
      pooled: [0, 1, 0, 0]
      corners: [0, 0, 0]
  - name: repeated and negative indices in updates
    model:
      inputs: {x: [1.0, 2.0, 3.0], v: [10.0, 20.0]}
      outputs:
        last_wins: InplaceUpdate(x, v, (2, -1))
        added: InplaceAdd(x, v, (2, -1))
        scattered: TensorScatterUpdate(x, [[0], [-3]], v)
        slope: grad(InplaceUpdate, (0, 1))(x, v, (2, -1))
        hot: OneHot([-1, 1, 2], 2)
        untouched: x
    expect:
      last_wins: [1, 2, 20]
      added: [1, 2, 33]
      scattered: [20, 2, 3]
      slope.0: [1, 1, 0]
      slope.1: [0, 1]
      hot: [[0, 0], [0, 1], [0, 0]]
      untouched: [1, 2, 3]
  - name: padding
    model:
      inputs: {image: [[[[1.0, 2.0, 4.0]]]]}
      outputs:
        odd_cell_last: Conv2D(image, Ones((1, 1, 1, 2)), pad_mode='same')[0, 0, 0]
        not_counted: AvgPool(image, (1, 2), pad=(0, 0, 1, 0))[0, 0, 0]
        cropped: Pad(image[0, 0, 0], ((-1, 2),), 9)
        size_kept: BroadcastTo(image[0, 0], (2, -1))
    expect:
      odd_cell_last: [3, 6, 4]
      not_counted: [1, 1.5, 3]
      cropped: [2, 4, 9, 9]
      size_kept: [[1, 2, 4], [1, 2, 4]]
  - name: a bool mask keeps, and a float mask adds
    model:
      inputs: {q: [[0.0]], k: [[0.0], [0.0]], v: [[4.0], [8.0]]}
      outputs:
        kept: Attention(q, k, v, [[false, true]])
        added: Attention(q, k, v, Log([[3.0, 1.0]]))
    expect: {kept: [[8]], added: [[5]]}
  - name: a NaN in a hidden row of v reaches every query, and one in k reaches none
    model:
      nodes:
        - q = Ones((200, 2))
        - keys = Ones((600, 2))
        - spoiled = InplaceUpdate(keys, [[nan, 1.0]], [599])
        - seen = Range(0, 600) < 3
      outputs:
        causal: Attention(q, keys, spoiled, is_causal=true)[0]
        kept: Attention(q, keys, spoiled, seen)[0]
        added: Attention(q, keys, spoiled, Select(seen, 0.0, -inf))[0]
        blind: Attention(q, keys, spoiled, Range(0, 600) < 0)[0]
        in_k: Attention(q, spoiled, keys, seen)[0]
        in_k_causal: Attention(q, spoiled, keys, is_causal=true)[0]
    expect:
      {causal: [nan, 1], kept: [nan, 1], added: [nan, 1], blind: [nan, 0], in_k: [1, 1],
       in_k_causal: [1, 1]}
  - name: without safe_softmax, a query that sees no key gives NaN
    model:
      nodes:
        - q, k, v = Ones((2, 1)), Ones((2, 1)), Tensor([[2.0], [4.0]])
        - seen = Tensor([[false, false], [true, true]])
      outputs:
        kept: Attention(q, k, v, seen, safe_softmax=false)
        added: Attention(q, k, v, Select(seen, 0.0, -inf), safe_softmax=false)
    expect: {kept: [[nan], [3]], added: [[nan], [3]]}
  - name: an infinity stays one in a 3 by 3 convolution, and a large number stays finite
    model:
      nodes:
        - x = Pad(Tensor([[[[inf]]]]), ((0, 0), (0, 15), (3, 4), (3, 4)))
        - large = Pad(Tensor([[[[3.0e38, 0.0, -3.0e38]]]]), ((0, 0), (0, 15), (3, 4), (3, 2)))
        - weight = Ones((8, 16, 3, 3))
      outputs:
        y: Conv2D(x, weight, pad_mode='same')[0, 0, 2, 1:6]
        z: Conv2D(large, weight, pad_mode='same')[0, 0, 2, 1:7] / 3.0e38
    expect: {y: [0, inf, inf, inf, 0], z: [0, 1, 1, 0, -1, -1]}
  - name: the mean of bools is the share that is true
    model:
      outputs:
        all: ReduceMean(Tensor([true, false, true, true]))
        rows: ReduceMean(Tensor([[true, false], [true, true]]), 1)
    expect: {all: {dtype: float32, value: 0.75}, rows: {dtype: float32, value: [0.5, 1]}}
  - name: a table of rank 8 is ordinary
    model:
      inputs: {x: {shape: [2, 1, 1, 1, 1, 1, 1, 2], init: arange}}
      outputs: {y: "Squeeze(vmap(grad(Square))(Transpose(x)))"}
    expect: {y: [[0, 4], [2, 6]]}
