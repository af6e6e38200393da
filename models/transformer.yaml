doc: A causal transformer block that normalises first, with the names of PyTorch's encoder layer.
imports: [lib/layers.yaml]
constants: {batch: 2, length: 5, width: 8, heads: 2, hidden: 16}
inputs:
  x: {shape: [batch, length, width], init: normal}
params:
  norm1.weight: &ones {shape: [width], init: ones}
  norm1.bias: &zeros {shape: [width], init: zeros}
  self_attn.in_proj_weight: {shape: [3 * width, width], init: xavier_uniform}
  self_attn.in_proj_bias: {shape: [3 * width], init: zeros}
  self_attn.out_proj.weight: {shape: [width, width], init: xavier_uniform}
  self_attn.out_proj.bias: *zeros
  norm2.weight: *ones
  norm2.bias: *zeros
  linear1.weight: {shape: [hidden, width], init: xavier_uniform}
  linear1.bias: {shape: [hidden], init: zeros}
  linear2.weight: {shape: [width, hidden], init: xavier_uniform}
  linear2.bias: *zeros
nodes:
  - x = x + self_attention(layer_norm(x, norm1), self_attn, heads, causal=true)
  - y = x + mlp(layer_norm(x, norm2), (linear1, linear2), gelu)
outputs: [y]
tests:
  - name: agrees with PyTorch
    weights: expected/transformer.weights.npz
    inputs: expected/transformer.inputs.npz
    golden: expected/transformer.outputs.npz
