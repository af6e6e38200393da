doc: A library for declarations.yaml. It and quadruple.yaml import each other.
imports: [quadruple.yaml]
functions:
  double: {inputs: [x], outputs: [2 * x]}
