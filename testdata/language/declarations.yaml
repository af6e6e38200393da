doc: >
  Tensors, symbols, constants, groups, weights and imports. files/weights.npz holds, in this order,
  h.10.w = 10.0, h.2.w = 2.0, h.2.count = 7, gain = float64 [1.5, 2.5] and m.2.w = -2.0.
tests:
  - name: the ways to write a tensor
    model:
      $schema: anything
      x-note: anything
      constants: {k: 3}
      inputs:
        flags: [true, false]
        mixed: [1, 2.5]
        flat: {shape: [2, k - 1], value: [1, 2, 3, 4]}
        filled: {dtype: uint8, shape: [k], value: 7.0}
        special: [.nan, .inf, -inf, NaN, -Infinity, "inf"]
        drawn: {shape: [2], init: "randint(4, 5)"}
        stored: {file: files/weights.npz, key: gain}
      outputs: [flags, mixed, flat, filled, special, drawn, stored]
    expect:
      flags: {dtype: bool, value: [true, false]}
      mixed: {dtype: float32, value: [1, 2.5]}
      flat: {dtype: int64, value: [[1, 2], [3, 4]]}
      filled: {dtype: uint8, value: [7, 7, 7]}
      special: [nan, inf, -inf, nan, -inf, inf]
      drawn: {dtype: int64, value: [4, 4]}
      stored: {dtype: float64, value: [1.5, 2.5]}
  - name: only a written dtype or shape constrains an input
    model:
      inputs: {free: 1.0, typed: float16, shaped: {shape: [-1, 1]}, anything: any}
      outputs: [free, typed, shaped, anything]
    inputs: {free: [1, 2], typed: [[3]], shaped: [[true]], anything: 4}
    expect:
      free: {dtype: int64, value: [1, 2]}
      typed: {dtype: float16, value: [[3]]}
      shaped: {dtype: bool, value: [[true]]}
      anything: 4
  - name: symbols are numbers, in functions too
    model:
      inputs: {a: "float32[N]", b: {shape: [N, M], init: ones}}
      functions: {cells: {jit: true, outputs: [N * M]}}
      outputs: {cells: cells(), b: b}
    inputs: {a: [1, 2]}
    dims: {M: 3}
    expect: {cells: 6, b: [[1, 1, 1], [1, 1, 1]]}
  - name: set overrides constants, where words mean what they do in an expression
    model:
      constants: {size: 1, kind: float32, top: 1, label: a}
      params: {w: {shape: [2 * size], init: arange}}
      functions: {floor: {inputs: [x, low], defaults: {low: -inf}, outputs: ["Maximum(x, low)"]}}
      nodes:
        - {op: Cast, inputs: ["Clip(w, max=top)"], attrs: {dtype: int8}, outputs: [small]}
        - {op: Split, inputs: [w], attrs: {output_num: 2}, outputs: [front, back]}
        - {op: floor, inputs: [-back], outputs: [y]}
      outputs: {small: small, y: "Cast(y, kind)", named: label == 'b'}
    set: {size: 2, kind: float64, top: none, label: b}
    expect:
      small: {dtype: int8, value: [0, 1, 2, 3]}
      y: {dtype: float64, value: [-2, -3]}
      named: true
  - name: random values differ by name, and keep their bounds
    model:
      params:
        a: &drawn {shape: [1000], init: "uniform(2, 3)"}
        b: *drawn
        c: {<<: *drawn, init: "normal(5, 0)"}
      outputs:
        bounded: ReduceAll((a >= 2) & (a < 3) & (c == 5))
        same: ReduceAll(a == b)
    expect: {bounded: true, same: false}
  - name: weights fill what is declared, and follow it in natural order
    model:
      weights: files/weights.npz
      params: {gain: "float16[2]", own: 9.0}
      outputs: {trained: params, count: "h[2].count", everything: "len(leaves(root, all=true))"}
    expect:
      trained.0: {dtype: float16, value: [1.5, 2.5]}
      trained.1: 9
      trained.2: 2
      trained.3: 10
      trained.4: -2
      count: {dtype: int64, value: 7}
      everything: 6
  - name: a pattern sets dtype and trainable on what weights bring
    weights: files/weights.npz
    model:
      params:
        "h.*.w": {dtype: bfloat16}
        "m.*": {trainable: false}
      outputs: {w: "h[10].w", trained: len(params)}
    expect: {w: {dtype: bfloat16, value: 10}, trained: 3}
  - name: like copies the trainable members, unless weights or init say otherwise
    model:
      weights: files/weights.npz
      params:
        m: {like: h}
        v: {like: params, init: ones}
      nodes: ["AssignAdd(h[10].w, 1)"]
      outputs:
        m: Stack(leaves(m, all=true))
        gain: v.gain
        w: v.h[2].w
        trained: len(params)
    expect: {m: [-2, 10], gain: {dtype: float64, value: [1, 1]}, w: 1, trained: 3}
  - name: weights of another shape
    model: {weights: files/weights.npz, params: {gain: "float32[3]"}, outputs: [gain]}
    error: gain
  - name: weights that are missing
    model: {weights: files/absent.npz, outputs: {y: "1"}}
    error: absent.npz
  - name: a pattern that matches nothing
    model: {params: {w: 1.0, "*.bais": {trainable: false}}, outputs: [w]}
    error: "*.bais"
  - name: like, of no group
    model: {params: {net.w: 1.0, m: {like: nett}}, outputs: {y: net.w}}
    error: nett
  - name: a name cannot be both a parameter and a group
    model: {params: {layer: 1.0, layer.w: 2.0}, outputs: [layer]}
    error: layer
  - name: a parameter with no value
    model: {params: {unfilled: "float32[2]"}, outputs: [unfilled]}
    error: unfilled
  - name: named members keep the order of the parameters
    model:
      params: {g.z: 1.0, other: 0.0, g.a: 2.0, g.m: {value: 3.0, trainable: false}}
      outputs:
        walked: Stack([p for p in g])
        trained: Stack(leaves(g))
        last: g[-1]
        asked: Stack(('a' in g, 'b' in g, 'g' in root, 'b' not in g))
    expect: {walked: [1, 2, 3], trained: [1, 2], last: 3, asked: [true, false, true, true]}
  - name: a gap in the numbers is no member
    model: {params: {h.0.w: 1.0, h.2.w: 2.0}, outputs: {y: "h[1].w"}}
    error: "no member '1'"
  - name: imports reach through files, each read once
    model:
      imports: [files/quadruple.yaml, files/../files/double.yaml]
      outputs: {y: quadruple(double(1))}
    expect: {y: 8}
  - name: a function cannot be defined twice
    model:
      imports: [files/double.yaml]
      functions: {double: {inputs: [x], outputs: [x]}}
      outputs: {y: double(1)}
    error: double
  - name: an import that is missing
    model: {imports: [files/absent.yaml], outputs: {y: "1"}}
    error: absent.yaml
  - name: locals hide globals, and the model hides operators and built-ins
    model:
      constants: {k: 1, len: 20}
      functions:
        ReLU: {inputs: [k], outputs: [k + len]}
        Add: {inputs: [a, b], outputs: [a * b]}
      outputs: {y: ReLU(-300) + k, sum: Tensor(2) + 3}
    expect: {y: -279, sum: 5}
  - name: a function does not see the inputs of the model
    model: {inputs: {outside: 1.0}, functions: {f: {outputs: [outside]}}, outputs: {y: f()}}
    error: outside
  - name: a number that does not fit its dtype
    model: {inputs: {pixel: uint8}, outputs: [pixel]}
    inputs: {pixel: 300}
    error: "300"
  - name: an input that is not given
    model: {inputs: {needed: "float32[2]"}, outputs: [needed]}
    error: needed
  - name: an unknown constant cannot be set
    model: {constants: {depth: 1}, outputs: [depth]}
    set: {dept: 2}
    error: dept
