doc: Assignments, queues, assertions and random draws happen once and in order, under every transform.
tests:
  - name: one effect for each call, whatever wraps it
    model:
      inputs: {x: 2.0}
      params: {calls: 0}
      functions:
        f:
          inputs: [a]
          nodes: ["AssignAdd(calls, 1)"]
          outputs: [a ** 3]
      nodes:
        - jit(f)(x)
        - jit(f)(x)
        - grad(f)(x)
        - second = grad(jit(grad(jit(f))))(x)
        - mixed = jvp(grad(f), x, 1.0)[1]
      outputs: [calls, second, mixed]
    expect: {calls: 5, second: 12, mixed: 12}
  - name: a derivative uses a weight as it was read
    model:
      inputs: {x: 2.0}
      params: {w: 3.0}
      functions:
        f:
          inputs: [a]
          nodes:
            - y = a * w * w
            - Assign(w, 10 * w)
          outputs: [y + a * w]
      nodes:
        - first = grad(f, 0, w)(x)
        - second = grad(jit(f), 0, w)(x)
      outputs: [first, second, w]
    expect: {first.0: 39, first.1: 12, second.0: 1200, second.1: 120, w: 300}
  - name: a weight keeps its gradient when the branch that assigns it is not taken
    model:
      inputs: {x: 2.0}
      params: {w: 3.0}
      functions:
        f:
          inputs: [a]
          nodes:
            - if: a < 0
              then: ["Assign(w, 5 * w)"]
          outputs: [a * w]
      nodes:
        - kept = grad(f, none, w)(x)
        - cut = grad(f, none, w)(-x)
      outputs: [kept, cut, w]
    expect: {kept: 2, cut: 0, w: 15}
  - name: a weight that a loop assigns has a gradient from the first turn alone
    model:
      inputs: {xs: [2.0, 5.0]}
      params: {w: 3.0}
      functions:
        step:
          inputs: [total, x]
          nodes:
            - total = total + x * w
            - AssignAdd(w, 1)
          outputs: [total, x]
        f: {inputs: [xs], outputs: ["scan(step, 0.0, xs)[0]"]}
      nodes:
        - total, slope = value_and_grad(f, 0, w)(xs)
      outputs: [total, slope, w]
    expect: {total: 26, slope.0: [3, 4], slope.1: 2, w: 5}
  - name: a loop reads a queue once under a derivative
    model:
      inputs: {x: 2.0}
      queues: {q: {dtype: float32, shapes: [[]]}}
      functions:
        fill:
          nodes:
            - for: v
              in: (3.0, 5.0, 7.0)
              do: ["QueuePut(q, (v,))"]
        drain:
          inputs: [a]
          nodes:
            - y = Tensor(1.0)
            - while: QueueSize(q) > 0
              do: ["y = y * a * QueuePop(q)[0]"]
          outputs: [y]
        step: {inputs: [y, a], outputs: ["y * a * QueuePop(q)[0]", a]}
        scanned: {inputs: [a], outputs: ["scan(step, 1.0, Stack((a, a, a)))[0]"]}
      nodes:
        - fill()
        - reverse = value_and_grad(drain)(x)
        - fill()
        - forward = jvp(jit(drain), x, 1.0)[1]
        - fill()
        - second = grad(grad(scanned))(x)
      outputs: {reverse: reverse, forward: forward, second: second, left: QueueSize(q)}
    expect: {reverse.0: 840, reverse.1: 1260, forward: 1260, second: 1260, left: 0}
  - name: no gradient passes through a queue, and a put copies
    model:
      inputs: {x: 2.0}
      params: {w: 1.0}
      queues: {q: {dtype: float32, shapes: [[], []]}}
      functions:
        f:
          inputs: [a]
          nodes:
            - QueuePut(q, (a, w))
            - Assign(w, 100)
            - b, old = QueuePop(q)
          outputs: [a * b + old]
      outputs: {r: value_and_grad(f)(x), forward: "jvp(f, x, 1.0)"}
    expect: {r.0: 5, r.1: 2, forward.0: 104, forward.1: 2}
  - name: an effect in the condition of a loop happens once for each test
    model:
      queues: {q: {dtype: int64, shapes: [[]]}}
      nodes:
        - for: v
          in: (4, 2, 0, 9)
          do: ["QueuePut(q, (v,))"]
        - turns = 0
        - while: QueuePop(q)[0] > 0
          do: [turns = turns + 1]
      outputs: {turns: turns, next: "QueueGet(q)[0]"}
    expect: {turns: 2, next: 9}
  - name: a parameter stays a reference through names, tuples and calls
    model:
      params: {w: 1.0}
      functions:
        bump:
          inputs: [p]
          jit: true
          nodes: ["AssignAdd(p, 1)"]
          outputs: [p * 10]
      nodes:
        - alias, snapshot = w, Identity(w)
        - seen = bump(alias)
        - w = w - 100
      outputs: {alias: alias, snapshot: snapshot, seen: seen, local: w, real: root.w}
    expect: {alias: 2, snapshot: 1, seen: 20, local: -98, real: 2}
  - name: a parameter stays a reference through a branch on a tensor
    model:
      inputs: {x: 1.0}
      params: {w: 1.0}
      nodes:
        - if: x > 0
          then:
            - for: p
              in: params
              do: ["AssignAdd(p, 1)"]
        - while: w < 5
          do:
            - p = w
            - AssignAdd(p, 2)
      outputs: [w]
    expect: {w: 6}
  - name: an assignment broadcasts and casts
    model:
      params: {w: {dtype: float16, shape: [2, 2], init: zeros}}
      nodes: ["Assign(w, Tensor([1, 2]))", "AssignSub(w, Tensor(0.5, float64))"]
      outputs: [w]
    expect: {w: {dtype: float16, value: [[0.5, 1.5], [0.5, 1.5]]}}
  - name: a mapped function may read a parameter and a queue
    model:
      inputs: {x: [1.0, 2.0]}
      params: {w: 0.0}
      queues: {q: {dtype: float32, shapes: [[]]}}
      functions:
        f: {inputs: [a], outputs: ["a * QueueGet(q)[0] + w + QueueSize(q)"]}
      nodes: ["QueuePut(q, (10.0,))", "Assign(w, 100)", y = vmap(f)(x), QueueClear(q)]
      outputs: {y: y, left: QueueSize(q)}
    expect: {y: [111, 121], left: 0}
  - name: a mapped function may not change a parameter
    model:
      params: {tally: 0.0}
      functions: {f: {inputs: [a], nodes: ["AssignAdd(tally, a)"], outputs: [a]}}
      outputs: {y: "vmap(jit(f))([1.0, 2.0])"}
    error: tally
  - name: a mapped function may not change a queue
    model:
      queues: {inbox: {dtype: float32, shapes: [[]]}}
      functions: {f: {inputs: [a], nodes: ["QueuePut(inbox, (a,))"], outputs: [a]}}
      outputs: {y: "vmap(f)([1.0, 2.0])"}
    error: inside a mapped function
  - name: an assertion holds under the transforms, though nothing uses it
    model:
      inputs: {x: [1.0, -2.0]}
      functions: {f: {inputs: [a], nodes: ["Assert(a > 0, 'not positive')"], outputs: [a]}}
      nodes: [vmap(grad(jit(f)))(x)]
      outputs: [x]
    error: not positive
  - name: of two failing effects, the first is reported
    model:
      inputs: {x: 1.0}
      queues: {q: {dtype: float32, shapes: [[]]}}
      nodes: ["Assert(Exp(x) < 0, 'came first')", QueuePop(q)]
      outputs: [x]
    error: came first
  - name: an empty queue does not block
    model:
      queues: &inbox {inbox: {dtype: float32, shapes: [[2]]}}
      nodes: [QueueGet(inbox)]
      outputs: {y: "1"}
    error: "QueueGet: the queue 'inbox' is empty"
  - name: a closed queue cannot be used
    model: {queues: *inbox, nodes: [QueueClose(inbox)], outputs: {y: QueueSize(inbox)}}
    error: inbox
  - name: a queue refuses another shape
    model: {queues: *inbox, nodes: ["QueuePut(inbox, (Ones((3,)),))"], outputs: {y: "1"}}
    error: inbox
  - name: a queue refuses another dtype
    model: {queues: *inbox, nodes: ["QueuePut(inbox, (Ones((2,), int32),))"], outputs: {y: "1"}}
    error: int32[2]
  - name: draws differ by call, slice, turn and step
    steps: 2
    model:
      params: {previous: {value: [0.0, 0.0], trainable: false}}
      functions:
        draw: {inputs: [a], outputs: [UniformReal(())]}
        step: {inputs: [c, a], outputs: [c, draw(a)]}
        scanned: {inputs: [xs], outputs: ["scan(step, 0, xs)[1]"]}
        branched:
          inputs: [a]
          nodes:
            - if: a == 0
              then: [a = draw(a)]
          outputs: [a]
      nodes:
        - z = Zeros((2, 2))
        - now = UniformReal((2,))
        - parts = [now, previous, jit(draw)(0), jit(draw)(0), vmap(vmap(draw))(z), scanned(z)]
        - parts = parts + [vmap(scanned)(z), vmap(branched)(z[0]), vmap(jit(draw))(z)]
        - all = Concat([Reshape(part, (-1,)) for part in parts])
        - Assign(previous, now)
      outputs: {count: all.size, equal_pairs: "ReduceSum(all[:, none] == all)"}
    expect: {count: 20, equal_pairs: 20}
  - name: a derivative uses the mask that was drawn
    model:
      inputs: {x: {shape: [3, 16], init: ones}}
      functions:
        step: {inputs: [c, a], outputs: [c, Dropout(a)]}
        scanned: {inputs: [xs], outputs: ["scan(step, 0, xs)[1]"]}
        looped:
          inputs: [a]
          nodes:
            - i = Tensor(0)
            - while: i < 2
              do: ["a, i = Dropout(a), i + 1"]
          outputs: [a]
        agree: {inputs: [y, slope], outputs: [ReduceAll(y == slope)]}
      nodes:
        - fs = (Dropout, jit(Dropout), vmap(Dropout), scanned, looped, vmap(looped))
      outputs:
        reverse: Stack([agree(*value_and_grad(f)(x)) for f in fs])
        forward: Stack([agree(*jvp(f, x, x)) for f in fs])
    expect:
      reverse: [true, true, true, true, true, true]
      forward: [true, true, true, true, true, true]
  - name: draws are the same in each mode, whatever path leads to them
    doc: With nothing expected, each mode is held against the ref device.
    seed: 7
    steps: 2
    model:
      inputs: {n: [1, 3]}
      functions:
        walk:
          inputs: [n]
          nodes:
            - y = 0.0
            - while: n > 0
              do:
                - if: n % 2 == 0
                  then: [y = y + StandardNormal(())]
                - y, n = y + UniformReal(()), n - 1
          outputs: [y]
        step: {inputs: [c, n], outputs: [c + walk(n), c]}
      nodes:
        - UniformReal((5,))
      outputs:
        plain: walk(n[1])
        compiled: jit(walk)(n[1])
        mapped: vmap(walk)(n)
        scanned: scan(step, 0.0, n)
        afterwards: UniformReal((2,))
