doc: For the tests of train. Its parameters are named as those of a torch.nn.Sequential.
imports: [layers]
inputs:
  x: float32[N, 16]
  label: int64[N]
weights: dense.npz
nodes:
  - logits = mlp(x, root, Tanh)
outputs:
  loss: SoftmaxCrossEntropyWithLogits(logits, label)
  accuracy: ReduceMean(Cast(Argmax(logits) == label, float32))
