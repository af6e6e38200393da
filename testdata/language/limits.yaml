doc: What is just within a limit runs, and what is past it is an error that names the limit.
x-functions: &functions
  depth: {inputs: [n], outputs: [depth(n - 1) + 1 if n else 1]}
tests:
  - name: calls 1,000 deep
    model: {functions: *functions, outputs: {y: depth(999)}}
    expect: {y: 1000}
  - name: calls 1,001 deep
    model: {functions: *functions, outputs: {y: depth(1000)}}
    error: limit of 1,000
  - name: rank 32
    model: {outputs: {y: "ReduceSum(Ones((1,) * 31 + (2,)))"}}
    expect: {y: 2}
  - name: rank 33
    model: {outputs: {y: "Ones((1,) * 33)"}}
    error: limit of 32
  - name: bytes past int64
    model: {outputs: {y: "Zeros((2 ** 31, 2 ** 31))"}}
    error: limit of int64
  - name: a long range is not a tuple
    model: {outputs: {y: "range(10 ** 18)[-1]"}}
    expect: {y: 999999999999999999}
  - name: a tuple too long
    model: {outputs: {y: "len((0,) * 10 ** 9)"}}
    error: limit of 16 million
  - name: a tuple that doubles by nesting
    model:
      nodes: [t = 1, {for: i, in: range(60), do: ["t = (t, t)"]}]
      outputs: [t]
    error: limit of 16 million
  - name: a tuple too deep
    model:
      nodes: [t = 1, {for: i, in: range(300), do: ["t = (t,)"]}]
      outputs: [t]
    error: limit of 256
  - name: transforms too deep
    model:
      nodes: [f = Neg, {for: i, in: range(300), do: [f = jit(f)]}]
      outputs: {y: f(1)}
    error: limit of 256
  - name: a comprehension too long
    model: {outputs: {y: "len([i for i in range(10 ** 9)])"}}
    error: limit of 16 million
