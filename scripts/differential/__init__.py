"""Small random ONNX graphs, on which graphrun is held against ONNX Runtime."""
