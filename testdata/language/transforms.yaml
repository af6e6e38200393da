doc: The arguments and results of grad, jvp, vmap and jit.
x-functions: &functions
  scaled: {inputs: [a, by], defaults: {by: 2}, outputs: [a * by]}
  both: {inputs: [a, b], outputs: [a * b, a + b]}
tests:
  - name: positions, several outputs and seeds
    model:
      functions: *functions
      inputs: {a: 2.0, b: 5.0}
      outputs:
        second: grad(both, 1)(a, b)
        swapped: grad(both, (1, 0))(a, b)
        same_tensor: grad(Mul, (0, 1))(a, a)
        seeded: grad(both, sens_param=true)(a, b, (10.0, 100.0))
        aux: value_and_grad(both, has_aux=true)(a, b)
        forward: jvp(both, (a, b), (1.0, 10.0))[1]
    expect:
      {second: 3, swapped.0: 3, swapped.1: 6, same_tensor.0: 2, same_tensor.1: 2, seeded: 150,
       aux.0.0: 10, aux.0.1: 7, aux.1: 5, forward.0: 25, forward.1: 11}
  - name: keywords are neither mapped nor differentiated
    model:
      functions: *functions
      inputs: {x: [1.0, 2.0]}
      outputs:
        mapped: vmap(scaled)(x, by=x)
        slope: grad(scaled)(x, by=x)
        of_operator: vmap(ReduceSum)(Ones((2, 3, 1)), axis=1)
    expect: {mapped: [[1, 2], [2, 4]], slope: [1, 2], of_operator: [[1, 1, 1], [1, 1, 1]]}
  - name: what does not depend on the argument gets zeros
    model:
      inputs: {x: {dtype: float16, value: [1, 2]}}
      outputs:
        stopped: grad(StopGradient)(x)
        integer: grad(Argmax)(x)
        forward: jvp(OnesLike, x, x)[1]
    expect: {stopped: {dtype: float16, value: [0, 0]}, integer: [0, 0], forward: [0, 0]}
  - name: nested derivatives keep their variables apart
    model:
      inputs: {x: 3.0}
      params: {w: 2.0}
      functions:
        outer: {inputs: [a], outputs: ["a * grad(Add, 1)(a, a)"]}
        cubic: {inputs: [a], outputs: [a * w ** 3]}
      outputs:
        y: grad(outer)(x)
        twice_by_weight: grad(grad(cubic, none, w), none, w)(x)
        mixed: grad(grad(cubic), none, w)(x)
        weight_as_argument: grad(cubic, 0, w)(w)
    expect: {y: 1, twice_by_weight: 36, mixed: 12, weight_as_argument.0: 8}
  - name: a tuple as an argument gets a tuple
    model:
      inputs: {a: [1.0, 2.0], b: [3.0, 4.0]}
      functions: {f: {inputs: [pair], outputs: ["pair[0] * pair[1]"]}}
      outputs: {slope: "grad(f)((a, b))", mapped: "vmap(f)((a, b))"}
    expect: {slope.0: [3, 4], slope.1: [1, 2], mapped: [3, 8]}
  - name: axes in and out
    model:
      functions: *functions
      inputs: {x: {shape: [2, 3], init: arange}, v: [10.0, 20.0]}
      outputs:
        columns: vmap(Add, (-1, none))(x, v)
        back: vmap(Add, (1, none), -1)(x, v)
        each: vmap(both, (1, none), (0, 1))(x, 2)
        constant: vmap(OnesLike)(v)
        outer: vmap(vmap(Mul, (none, 0)), (0, none))(v, x[0])
    expect:
      columns: [[10, 23], [11, 24], [12, 25]]
      back: [[10, 11, 12], [23, 24, 25]]
      each.0: [[0, 6], [2, 8], [4, 10]]
      each.1: [[2, 3, 4], [5, 6, 7]]
      constant: [1, 1]
      outer: [[0, 10, 20], [0, 20, 40]]
  - name: jit tells signatures apart
    model:
      functions:
        <<: *functions
        apply: {inputs: [f, x], jit: true, outputs: [f(x)]}
        read: {inputs: [p], jit: true, outputs: [p.w + 0]}
      inputs: {i: 3}
      params: {a.w: 1.0, b.w: 2.0}
      outputs:
        whole: jit(scaled)(i, 1)
        real: jit(scaled)(i, 1.0)
        zeros: Stack([1 / jit(scaled)(i, z) for z in (0.0, -0.0)])
        functions: Stack([apply(f, i) for f in (Neg, Square, scaled)])
        groups: Stack((read(a), read(b)))
    expect:
      whole: {dtype: int64, value: 3}
      real: {dtype: float32, value: 3}
      zeros: [inf, -inf]
      functions: [-3, 9, 6]
      groups: [1, 2]
  - name: jit leaves plain results plain
    model:
      inputs: {h: {dtype: float16, value: [1, 2]}}
      functions: {half: {inputs: [x], jit: true, outputs: [x.size / 4]}}
      outputs: {y: h * half(h)}
    expect: {y: {dtype: float16, value: [0.5, 1]}}
