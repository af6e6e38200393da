doc: The gradient of a while in which each row of a table follows from the one before.
constants: {n: 8, order: 1}
functions:
  last_row:
    inputs: [x]
    nodes:
      - table = InplaceUpdate(Zeros((n, 64)), x, [0])
      - k = Tensor(1)
      - while: k < n
        do:
          - table = InplaceUpdate(table, table[k - 1] * x, Reshape(k, (1,)))
          - k = k + 1
    outputs: ["table[-1]"]
outputs:
  g: (grad(last_row) if order == 1 else grad(grad(last_row)))(Ones((1, 64)))[0, :2]
tests:
  - {name: the derivative of x ** 8, expect: {g: [8, 8]}}
  - {name: its second derivative, set: {order: 2}, expect: {g: [56, 56]}}
