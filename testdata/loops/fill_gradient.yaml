doc: The gradient through a table that a while fills, two rows at a time.
constants: {n: 8}
functions:
  f:
    inputs: [x]
    nodes:
      - table = Zeros((2 * n, 64))
      - k = Tensor(0)
      - while: k < n
        do:
          - x = x + 1
          - table = InplaceUpdate(table, x * x, Stack((2 * k, 2 * k + 1)))
          - k = k + 1
    outputs: [ReduceSum(table)]
outputs: {g: "grad(f)(Zeros((2, 64)))[1, :2]"}
tests:
  - {name: the sum of 2 k for k from 1 to 8, expect: {g: [72, 72]}}
