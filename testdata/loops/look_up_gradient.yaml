doc: The gradient of an embedding that a scan looks up, with a repeated id in each turn.
constants: {n: 8}
params: {table: {shape: [n, 64], init: ones}}
functions:
  step: {inputs: [h, id], outputs: ["h + table[Stack((id, 0 * id))]", h]}
  f: {inputs: [], outputs: ["scan(step, Zeros((2, 64)), Range(0, n))[0]"]}
outputs: {g: "grad(f, grad_position=none, weights=table)()[:3, 0]"}
tests:
  - {name: row 0 is read in every turn, expect: {g: [9, 1, 1]}}
