doc: A function, and its slope at three points.
inputs:
  x: [1.0, 2.0, 3.0]
functions:
  cube:
    inputs: [x]
    outputs: [x ** 3]
outputs:
  y: cube(x)
  slope: grad(cube)(x)
tests:
  - name: the slope is three times the square
    expect: {y: [1, 8, 27], slope: [3, 12, 27]}
