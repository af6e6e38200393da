inputs: [a, b]
outputs: {y: a @ b}
