doc: Models that the released program converted, and the goldens that hold one tensor.
model:
  inputs: {x: {file: data.npz}}
  outputs: {y: Softmax(x)}
tests:
  - {name: npy, golden: goldens/lone.npy}
  - {name: csv, golden: goldens/lone.csv}
  - {name: tsv, golden: goldens/lone.tsv}
  - name: converted to YAML
    model: converted/tagger.yaml
    inputs: {x: {shape: [2, 4, 3], init: normal}}
    golden: goldens/tagger.npz
  - name: converted to JSON
    model: converted/resnet.json
    inputs: {x: {shape: [1, 3, 12, 12], init: uniform}}
    golden: goldens/resnet.npz
