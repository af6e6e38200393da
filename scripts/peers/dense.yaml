doc: The weights hold b.
inputs: [a]
outputs: {y: a @ b}
