doc: A library for declarations.yaml.
imports: [double.yaml]
functions:
  quadruple: {inputs: [x], outputs: [double(double(x))]}
