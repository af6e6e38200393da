doc: Fills a table row by row, directly, through a function, and as the carry of a scan.
constants: {n: 8}
functions:
  put: {inputs: [table, k], outputs: ["InplaceAdd(table, Ones((1, 64)), Reshape(k, (1,)))"]}
  step: {inputs: [table, k], outputs: ["put(table, k) if n > 0 else table", k]}
nodes:
  - table = Zeros((n, 64))
  - k = Tensor(0)
  - while: k < n
    do: ["table = InplaceUpdate(table, Ones((1, 64)), Reshape(k, (1,)))", k = k + 1]
  - table, counts = scan(step, table, Range(0, n))
outputs: {y: ReduceSum(table)}
tests:
  - {name: each element is 2, expect: {y: 1024}}
