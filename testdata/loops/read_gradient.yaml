doc: The gradient of a while that reads one row in each turn, in three ways.
constants: {n: 8}
functions:
  f:
    inputs: [x]
    nodes:
      - total = Zeros((64,))
      - k = Tensor(0)
      - while: k < n
        do:
          - total = total + x[k] * x[k] + GatherNd(x, Reshape(k, (1,)))
          - if: k % 2 == 1
            then: ["total = total + ReduceSum(x[k, :1])"]
          - k = k + 1
    outputs: [total]
outputs: {g: "grad(f)(Ones((n, 64)))[:2, :2]"}
tests:
  - name: 2 x + 1, and 64 more at the start of odd rows
    expect: {g: [[3, 3], [67, 3]]}
