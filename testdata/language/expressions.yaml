doc: Expressions and indexing mean what they do in Python and NumPy.
tests:
  - name: plain arithmetic
    model:
      outputs:
        whole: Stack((-7 // 2, 7 % -3, -2 ** 2, (-2) ** 63, true + true, 6 & 3, 6 | 3, ~5, 10 - 3 - 2))
        real: Stack((-7.5 // 2, -7.5 % 2, 2 ** -2, 1e3, .5, 2., 1_000.0, float(3)))
        cut: Stack((int(2.9), int(-2.9), int(true), min(3, 1, 2), max([4, 6, 5])))
        precise: Tensor(0.1 + 0.2, float64)
    rtol: 0
    atol: 0
    expect:
      whole: [-4, -2, -4, -9223372036854775808, 2, 2, 7, -6, 5]
      real: [-4, 0.5, 0.25, 1000, 0.5, 2, 1000, 3]
      cut: [2, -2, 1, 1, 6]
      precise: 0.30000000000000004
  - name: logic stops early, and gives an operand
    model:
      outputs:
        picked: Stack((0 or 5, 2 and 3, 0 and 1 // 0, 1 or 1 // 0, 7 if () else 8, None or 9))
        yes: >
          Stack((not 0, 'a' == "a", 2 in (1, 2), 3 not in range(3), none is None, 0 is not none,
          True, 1 == 1.0, (1, 2) == [1, 2], float32 != float16, nan != nan, not 1 == 2))
    expect:
      picked: [5, 3, 0, 1, 8, 9]
      yes: [true, true, true, true, true, true, true, true, true, true, true, true]
  - name: tuples, comprehensions and nested targets
    model:
      functions: {digits: {inputs: [a, b, c], outputs: [100 * a + 10 * b + c]}}
      nodes:
        - i = 50
        - t = (1,) + [2, 3] + ()
        - (a, (b, c)), d = (1, (2, 3)), 4
        - a, d = d, a
        - squares = [i * i for i in range(5, 0, -1) if i % 2]
      outputs:
        unpacked: digits(a, b, d)
        spread: digits(*t[:2], c=t[-1])
        squares: Stack(squares)
        outer_name: i
        paired: Stack([n * (p + q) for n, (p, q) in enumerate(zip(t, t[::-1]))])
        nested: Tensor([[r * k for k in t] for r in t[1:]])
        repeated: Stack((0,) * 2 + t[:1])
    expect:
      {unpacked: 421, spread: 123, squares: [25, 9, 1], outer_name: 50, paired: [0, 4, 8],
       nested: [[2, 4, 6], [3, 6, 9]], repeated: [0, 0, 1]}
  - name: a tensor describes itself, and is a sequence of its rows
    model:
      inputs: {x: {dtype: int16, shape: [2, 3], init: arange}}
      nodes:
        - top, bottom = x
        - total = 0
        - for: i, row
          in: enumerate(x.T)
          do: [total = total + i * row]
      outputs:
        facts: Stack(x.shape + (x.ndim, x.size, len(x)))
        typed: Ones(x.shape[1:], x.dtype)
        bottom: bottom
        total: total
    expect:
      facts: [2, 3, 2, 6, 2]
      typed: {dtype: int16, value: [1, 1, 1]}
      bottom: [3, 4, 5]
      total: {dtype: int16, value: [5, 14]}
  - name: lists and numbers stand for tensors
    model:
      inputs: {x: {dtype: float64, value: [1, 2]}}
      outputs:
        left: "[0.1, 0.2] * x"
        keyword: Sub(y=1, x=[3, 4])
        chosen: Select([true, false], 0.1, x)
        stacked: Stack((x[0], 0.1))
        listed: Tensor([x[1], 0.1])
    expect:
      left: {dtype: float64, value: [0.1, 0.4]}
      keyword: [2, 3]
      chosen: {dtype: float64, value: [0.1, 2]}
      stacked: {dtype: float64, value: [1, 0.1]}
      listed: {dtype: float64, value: [2, 0.1]}
  - name: slices
    model:
      inputs: {x: [0, 1, 2, 3, 4]}
      outputs:
        stepped: x[1:-1:2]
        backward: x[3:0:-2]
        clamped: x[99:-99:-3]
        empty: x[3:1]
        open: x[none:2]
        huge_step: x[::9223372036854775807]
        huge_step_back: x[::-9223372036854775807]
        whole: x[...]
        scalar: x[2][..., none]
    expect:
      {stepped: [1, 3], backward: [3, 1], clamped: [4, 1], empty: [], open: [0, 1], huge_step: [0],
       huge_step_back: [4], whole: [0, 1, 2, 3, 4], scalar: [2]}
  - name: an integer tensor among the other indices
    model:
      inputs:
        x: {dtype: int32, shape: [2, 3, 2], init: arange}
        ids: {dtype: uint8, value: [[1], [0]]}
        i: -1
      outputs:
        middle: x[1, ids, 0]
        last: x[..., 0, ids]
        apart: x[0, :, [1, 0]]
        lifted: x[none, i, ::2]
        two_scalars: x[i, i]
        nothing: x[0, 0, []]
    expect:
      middle: [[8], [6]]
      last: [[[1], [0]], [[7], [6]]]
      apart: [[1, 3, 5], [0, 2, 4]]
      lifted: [[[6, 7], [10, 11]]]
      two_scalars: [10, 11]
      nothing: []
  - name: indexing under grad and vmap
    model:
      inputs: {x: [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], i: [2, -3]}
      functions: {f: {inputs: [row, i], outputs: ["row[i] * row[::-2][[0, 0, 1]]"]}}
      outputs: {y: "vmap(f)(x, i)", slope: "vmap(grad(f))(x, i)"}
    expect: {y: [[9, 9, 3], [24, 24, 16]], slope: [[3, 0, 13], [20, 0, 8]]}
  - name: a loop indexes with its counter
    model:
      inputs: {x: [[1, 2], [3, 4]], n: 2}
      nodes:
        - i, trace = 0, 0
        - while: i < n
          do: ["i, trace = i + 1, trace + x[i, i]"]
      outputs: [trace]
    expect: {trace: 5}
